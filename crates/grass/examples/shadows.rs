//! Grass casts and receives: standing stones throw their shadows across the field, and blades throw
//! theirs on a path. Writes `shadows.png`.

#[allow(unused, reason = "each example uses a part")]
mod host;

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{DVec2, UVec2, Vec3};
use grass::{
    Answers, Camera, Field, Frame, Grass, Hook, Lighting, Maps, Pass, Pipeline, Settings, Shading,
    Texel, View, ViewSettings,
};
use host::{DEPTH, Host, NEARER, Picture, Result, SCENE_WGSL, Scene, Sky, Target};

const EYE: Vec3 = Vec3::new(0.3, 3.4, 9.0);
const SUBJECT: Vec3 = Vec3::new(0.0, 1.0, -3.0);
const EVENING: Lighting = Lighting {
    sun_direction: Vec3::new(-1.0, 0.42, -0.1),
    sun_colour: Vec3::new(3.0, 2.35, 1.5),
    sky_colour: Vec3::new(0.3, 0.42, 0.62),
    bounce_colour: Vec3::new(0.14, 0.17, 0.08),
};
/// Metres from the subject to the edge of the shadow map.
const REACH: f32 = 20.0;
const STONES: u32 = 5;

/// What is drawn into the shadow map.
#[derive(Clone, Copy)]
struct Casters {
    stones: bool,
    grass: bool,
}

fn main() -> Result {
    let casters = Casters {
        stones: true,
        grass: true,
    };
    render(&Host::new()?, host::SIZE, casters)?.save("shadows.png")
}

/// Bare earth that winds away from the camera.
fn path() -> Result<Maps> {
    let corner = DVec2::new(-8.0, -54.0);
    let mut maps = Maps::new(corner, 0.125, UVec2::new(128, 512), Texel::GROWN)?;
    maps.paint(corner, -corner, |at, texel| {
        let from_middle = (at.x - 0.9 * (at.y / 3.5).sin()).abs() as f32;
        texel.density = (from_middle - 0.9) * 3.0;
        texel.height = from_middle - 0.5;
    });
    Ok(maps)
}

fn render(host: &Host, size: UVec2, casters: Casters) -> Result<Picture> {
    let camera = host::look(EYE, SUBJECT, size);
    let to_sun = EVENING.sun_direction.normalize();
    let sun = Camera {
        // The same plants as the eye sees, culled by the sun's own frustum.
        detail: Some(&camera),
        ..Camera::new(
            look_at_mat4(SUBJECT + to_sun * REACH, SUBJECT, Vec3::Y),
            directx::orthographic(-REACH, REACH, -REACH / 2.0, REACH / 2.0, 3.0 * REACH, 0.0),
            [2048, 1024],
        )
    };
    let [scene, sun_scene] = [&camera, &sun].map(|camera| Scene::bind(host, camera, &EVENING));
    let shadow_map = host.texture(sun.size, DEPTH, 1);
    let sampler = host.device.create_sampler(&wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare: Some(NEARER),
        ..Default::default()
    });
    let comparing = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
    let shadow = host.bind(&[
        host::sampled(&shadow_map),
        (comparing, wgpu::BindingResource::Sampler(&sampler)),
    ]);

    let grass = Grass::new(&host.device, &host.queue, Answers::default())?;
    let mut field = Field::new(&grass, Settings::default())?;
    field.set_maps(Some(path()?));
    let view_settings = ViewSettings {
        samples: host::SAMPLES,
        ..ViewSettings::default()
    };
    let mut view = View::new(&field, view_settings)?;
    let mut caster = View::new(&field, ViewSettings::shadow(2.0 * REACH))?;

    let depth_only = Pass::depth_only(DEPTH, NEARER);
    let lookup = [SCENE_WGSL, include_str!("shaders/shadow_hook.wgsl")].concat();
    let hook = Hook {
        wgsl: &[&lookup, SHADE].concat(),
        layouts: &[&scene.layout, &sun_scene.layout, &shadow.layout],
        ..Hook::default()
    };
    let forward = Pass {
        shading: Shading::Hook(hook),
        ..Target::pass()
    };
    let casting_blades = Pipeline::new(&grass, &depth_only)?;
    let blades = Pipeline::new(&grass, &forward)?;

    let wgsl = grass::wgsl::turf(0) + &lookup + include_str!("shaders/shadows.wgsl");
    let groups = [&[grass.turf_layout()], hook.layouts].concat();
    let casting_stones = host.pipeline(&wgsl, &["stone_vertex"], &groups[..2], &depth_only);
    let stones = host.pipeline(
        &wgsl,
        &["stone_vertex", "stone_fragment"],
        &groups,
        &forward,
    );
    let land = host.pipeline(&wgsl, &["plain_vertex", "land_fragment"], &groups, &forward);

    let (target, mut encoder) = (Target::new(host, size), host.encoder());
    let frame = Frame {
        lighting: EVENING,
        ..Frame::default()
    };
    field.prepare(&mut encoder, &frame)?;
    view.prepare(&mut encoder, &field, &camera)?;
    caster.prepare(&mut encoder, &field, &sun)?;

    let mut pass = host::begin(&mut encoder, &[], None, Some(&shadow_map));
    if casters.grass {
        caster.draw(&mut pass, &casting_blades)?;
    }
    if casters.stones {
        pass.set_pipeline(&casting_stones);
        pass.set_bind_group(0, caster.turf_bind_group(), &[]);
        pass.set_bind_group(1, &sun_scene.group, &[]);
        pass.draw(0..36, 0..STONES);
    }
    drop(pass);

    let mut pass = target.begin(&mut encoder);
    for (index, bindings) in (1..).zip([&scene, &sun_scene, &shadow]) {
        pass.set_bind_group(index, &bindings.group, &[]);
    }
    view.draw(&mut pass, &blades)?;
    pass.set_bind_group(0, view.turf_bind_group(), &[]);
    pass.set_pipeline(&stones);
    pass.draw(0..36, 0..STONES);
    pass.set_pipeline(&land);
    pass.draw(0..6, 0..1);
    Sky::new(host, &scene).draw(&mut pass, &scene);
    drop(pass);
    target.finish(host, encoder)
}

const SHADE: &str = "
fn grass_shade(surface: GrassSurface) -> GrassOutput {
    return GrassOutput(vec4f(haze(shadowed_grass(surface), surface.position), surface.coverage));
}";

#[test]
fn grass_receives_the_stones_shadows_and_casts_its_own() -> Result {
    let host = Host::new()?;
    let camera = host::look(EYE, SUBJECT, host::TEST_SIZE);
    let picture = |stones, grass| render(&host, camera.size, Casters { stones, grass });
    let (neither, stones, both) = (
        picture(false, false)?,
        picture(true, false)?,
        picture(true, true)?,
    );
    let dimming = |picture: &Picture, position| {
        picture.patch(&camera, position).colour.y / neither.patch(&camera, position).colour.y
    };
    let (behind_stone, in_the_open) = (Vec3::new(-2.5, 0.5, 1.2), Vec3::new(-3.0, 0.6, 3.5));
    let path_edge = Vec3::new(-0.05, 0.0, 3.1);
    assert!(stones.patch(&camera, behind_stone).is_green());
    assert!(dimming(&stones, behind_stone) < 0.8);
    assert!(dimming(&stones, path_edge) > 0.99 && dimming(&both, path_edge) < 0.85);
    assert!(dimming(&both, in_the_open) > 0.9, "grass is darkened twice");
    Ok(())
}
