//! What is timed.

use glam::{UVec2, Vec3};
use grass::{Compaction, Preset, Settings, Species, Tier, ViewSettings};

/// A camera walking through a meadow.
#[derive(Clone, Debug)]
pub struct Scene {
    pub name: String,
    pub settings: Settings,
    pub view: ViewSettings,
    /// With y above the ground.
    pub eye: Vec3,
    pub pitch: f32,
    pub fov: f32,
    pub size: UVec2,
    pub has_hills: bool,
    pub tramplers: usize,
    /// Metres across the `wrapped-field` rival, where it competes.
    pub rival_side: Option<u32>,
}

fn plain(density: f32, height: [f32; 2], width: f32) -> Settings {
    Settings {
        density,
        species: vec![Species {
            height,
            width,
            ..Species::default()
        }],
        ..Settings::default()
    }
}

impl Scene {
    pub fn eye() -> Self {
        Self {
            name: "eye".into(),
            settings: plain(400.0, [0.4, 0.9], 0.012),
            view: ViewSettings::default(),
            eye: Vec3::new(0.0, 1.7, 0.0),
            pitch: -5.0,
            fov: 60.0,
            size: UVec2::new(1920, 1080),
            has_hills: false,
            tramplers: 0,
            rival_side: None,
        }
    }

    fn with(&self, name: impl Into<String>, change: impl FnOnce(&mut Self)) -> Self {
        let mut scene = self.clone();
        scene.name = name.into();
        change(&mut scene);
        scene
    }
}

fn fly(scene: &mut Scene) {
    (scene.eye.y, scene.pitch) = (18.0, -25.0);
}

/// The cases with a rival, which the picture rule applies to.
pub fn contests() -> Vec<Scene> {
    let eye = Scene::eye().with("eye", |scene| scene.rival_side = Some(150));
    let peer_eye = Scene::eye().with("peer-eye", |scene| {
        scene.settings = plain(100.0, [0.55, 1.0], 0.075);
        scene.view.quality.range = 600.0;
    });
    let overhead = eye.with("overhead", |scene| {
        scene.settings = plain(47.5, [0.6, 4.6], 0.125);
        // Whole out to 65 m, since blades this large would be missed.
        scene.view.quality.range = 108.0;
        scene.eye = Vec3::new(0.0, 16.0, 20.0);
        scene.pitch = -15_f32.atan2(20.0).to_degrees();
        scene.fov = 45.0;
        scene.rival_side = Some(130);
    });
    let flyover = eye.with("flyover", fly);
    let hills = eye.with("hills", |scene| scene.has_hills = true);
    let peer_flyover = peer_eye.with("peer-flyover", fly);
    vec![eye, flyover, hills, overhead, peer_eye, peer_flyover]
}

/// The default meadow at eye level, with one thing changed at a time.
pub fn survey() -> Vec<Scene> {
    let meadow = Scene::eye().with("", |scene| scene.settings = Settings::default());
    let changed =
        |name: &str, change: &dyn Fn(&mut Scene)| meadow.with(format!("survey/{name}"), change);
    let presets = Preset::ALL
        .map(|preset| changed(preset.name(), &|scene| scene.settings = preset.settings()));
    let tiers = [Tier::Low, Tier::Medium, Tier::Ultra]
        .map(|tier| changed(tier.name(), &|scene| scene.view.quality = tier.quality()));
    let others = [
        changed("range-600", &|scene| {
            scene.view.quality.range = 600.0;
            scene.view.quality.budget *= 2;
        }),
        changed("720p", &|scene| scene.size = UVec2::new(1280, 720)),
        changed("4k", &|scene| scene.size = UVec2::new(3840, 2160)),
        changed("msaa", &|scene| scene.view.samples = 4),
        changed("keeping-motion", &|scene| scene.view.motion_vectors = true),
        changed("zoom", &|scene| (scene.fov, scene.pitch) = (10.0, -2.0)),
        changed("straight-down", &|scene| {
            (scene.eye.y, scene.pitch) = (8.0, -90.0)
        }),
        changed("inside", &|scene| (scene.eye.y, scene.pitch) = (0.35, 5.0)),
        changed("256-tramplers", &|scene| scene.tramplers = 256),
        changed("atomic", &|scene| {
            scene.view.compaction = Compaction::Atomic
        }),
        changed("blelloch", &|scene| {
            scene.view.compaction = Compaction::Blelloch
        }),
    ];
    presets.into_iter().chain(tiers).chain(others).collect()
}
