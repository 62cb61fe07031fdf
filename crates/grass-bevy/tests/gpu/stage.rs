//! One app that the tests take turns with, since Bevy takes long to compile its shaders.

use std::sync::{LazyLock, mpsc};

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use grass_bevy::wind_field::{self, WindSettings};
use grass_bevy::{GrassField, GrassPlugin, Preset, Tier, Wind};

use crate::headless::Headless;

pub const SIZE: UVec2 = UVec2::new(256, 192);
pub const EYE: Vec3 = Vec3::new(0.0, 5.0, 4.0);
/// Two places at the height of the blades, either side of the picture's middle.
pub const LEFT: Vec3 = Vec3::new(-1.5, 0.3, 0.0);
pub const RIGHT: Vec3 = Vec3::new(1.5, 0.3, 0.0);

/// A still meadow on red ground, under a sun from the left.
pub struct Stage<'a> {
    pub game: &'a mut Headless,
    pub camera: Entity,
    pub sun: Entity,
    pub field: Entity,
}

pub fn meadow() -> GrassField {
    let mut field = GrassField::new(Preset::Meadow);
    field.quality = Tier::Low.quality();
    field.quality.thinnest = 0.5;
    field.quality.range = 20.0;
    field.settings.variation = 0.0;
    field.settings.dryness = 0.0;
    field
}

pub fn sunlight() -> DirectionalLight {
    DirectionalLight {
        illuminance: 5000.0,
        shadow_maps_enabled: true,
        ..default()
    }
}

pub fn wind(speed: f32) -> Wind {
    Wind(wind_field::Wind::new(WindSettings { speed, ..default() }).unwrap())
}

/// Runs `test` on the thread that owns the app.
pub fn on_stage(test: fn(&mut Stage)) {
    type Turn = (fn(&mut Stage), mpsc::Sender<std::thread::Result<()>>);
    static TURNS: LazyLock<mpsc::Sender<Turn>> = LazyLock::new(|| {
        let (sender, turns) = mpsc::channel::<Turn>();
        std::thread::spawn(move || {
            let mut game = Headless::new(SIZE, GrassPlugin);
            for (test, verdict) in turns {
                let run = std::panic::AssertUnwindSafe(|| test(&mut Stage::new(&mut game)));
                verdict.send(std::panic::catch_unwind(run)).unwrap();
            }
        });
        sender
    });
    let (sender, verdict) = mpsc::channel();
    TURNS.send((test, sender)).unwrap();
    if let Err(failure) = verdict.recv().unwrap() {
        panic!("{:?}", failure.downcast::<String>());
    }
}

impl<'a> Stage<'a> {
    fn new(game: &'a mut Headless) -> Self {
        let world = game.world();
        let mut props = world.query_filtered::<Entity, With<Transform>>();
        for prop in props.iter(world).collect::<Vec<_>>() {
            world.despawn(prop);
        }
        world.insert_resource(wind(0.0));
        world.insert_resource(ClearColor(Color::BLACK));
        world.insert_resource(GlobalAmbientLight::default());
        world.insert_resource(bevy::light::DirectionalLightShadowMap { size: 512 });
        world.insert_resource(bevy::light::PointLightShadowMap { size: 128 });
        let from_the_left = Transform::default().looking_to(Vec3::new(1.0, -1.0, 0.0), Vec3::Y);
        let sun = world.spawn((sunlight(), from_the_left)).id();
        let ground = game.mesh(
            Plane3d::new(Vec3::Y, Vec2::splat(50.0)),
            Color::srgb(0.6, 0.0, 0.0),
        );
        let field = game.world().spawn((meadow(), ground)).id();
        let camera = game.camera(EYE, Vec3::ZERO).insert(linear()).id();
        Self {
            game,
            camera,
            sun,
            field,
        }
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.game.world().entity_mut(entity).insert(bundle);
    }

    pub fn edit(&mut self, edit: impl FnOnce(&mut GrassField)) {
        edit(&mut self.game.world().get_mut(self.field).unwrap());
    }

    /// The mean linear colour round each place, in a new picture.
    pub fn look<const N: usize>(&mut self, places: [Vec3; N]) -> [Vec3; N] {
        let picture = self.game.picture();
        places.map(|place| self.colour(&picture, self.camera, place))
    }

    pub fn colour(&mut self, picture: &Image, camera: Entity, place: Vec3) -> Vec3 {
        let camera = self.game.world().entity(camera);
        let (camera, transform) = camera.components::<(&Camera, &GlobalTransform)>();
        let corner = camera
            .world_to_viewport(transform, place)
            .unwrap()
            .as_uvec2()
            - 8;
        let pixels = (0..256)
            .map(|index| picture.get_color_at(corner.x + index % 16, corner.y + index / 16));
        pixels
            .map(|pixel| pixel.unwrap().to_linear().to_vec3())
            .sum::<Vec3>()
            / 256.0
    }
}

/// For a camera whose picture is proportional to the light.
pub fn linear() -> impl Bundle {
    (Hdr, Tonemapping::Linear, DebandDither::Disabled)
}

pub fn is_grass(colour: Vec3) -> bool {
    colour.y > 0.01 && colour.y > 0.8 * colour.x
}

pub fn is_bare(colour: Vec3) -> bool {
    colour.x > 10.0 * colour.y
}

#[track_caller]
pub fn assert_ratio(one: Vec3, other: Vec3, range: std::ops::Range<f32>) {
    assert!(range.contains(&(one.y / other.y)), "{one} against {other}");
}
