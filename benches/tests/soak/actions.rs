//! What a restless player does.

use fastrand::Rng;
use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles};
use grass::{Compaction, Maps, Mesh, Preset, Raster, Texel, Tier, ViewSettings};
use terrain_hzb::GridRect;
use wind_field::{EffectSettings, Source};

use crate::world::{CENTRE, Controls, SIDE, World, hill_height};

/// It gets the number of times that it has been done, so that a short run still makes every choice.
pub type Action = fn(&mut World, &mut Rng, usize);

pub const ALL: [Action; 14] = [
    teleport,
    shift_origin,
    resize,
    switch_tier,
    switch_rasteriser,
    switch_compaction,
    switch_culling,
    switch_preset,
    replace_maps,
    paint,
    switch_mesh,
    trample,
    dig,
    stir_wind,
];

/// Returns to one state, in which memory can be compared. Caches and history are left as they are.
pub fn go_home(world: &mut World) {
    world.controls = Controls::default();
    let field = &mut world.stage.field;
    field.set_settings(&Default::default()).unwrap();
    field.set_maps(None);
    field.set_mesh(None).unwrap();
    world.view.set_settings(ViewSettings::default()).unwrap();
    set_effects(world, EffectSettings::default());
    let under_home = GridRect::new(UVec2::splat(SIDE / 2 - 32), UVec2::splat(64));
    let mended = world.terrain.edit(under_home, |at, _| hill_height(at));
    mended.unwrap();
}

fn nth<T: Copy>(choices: &[T], turn: usize) -> T {
    choices[turn % choices.len()]
}

fn within(rng: &mut Rng, metres: f64) -> DVec2 {
    (DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0) * metres
}

fn change_view(world: &mut World, change: impl FnOnce(&mut ViewSettings)) {
    let mut settings = *world.view.settings();
    change(&mut settings);
    world.view.set_settings(settings).unwrap();
}

fn set_effects(world: &mut World, settings: EffectSettings) {
    let device = &world.stage.gpu.device;
    world.effects.set_settings(device, settings).unwrap();
}

/// Sometimes off the map.
fn teleport(world: &mut World, rng: &mut Rng, _: usize) {
    world.controls.position = CENTRE.xz() + within(rng, f64::from(SIDE) * 0.55);
    world.controls.yaw = rng.f32() * 360.0;
    world.view.cut();
}

fn shift_origin(world: &mut World, rng: &mut Rng, _: usize) {
    world.controls.origin = world.on_ground(world.controls.position + within(rng, 1000.0));
}

/// Sometimes to nothing, as when a window is minimised.
fn resize(world: &mut World, rng: &mut Rng, turn: usize) {
    let size = UVec2::new(rng.u32(1..128), rng.u32(1..72));
    let samples = nth(&[4, 1], turn);
    world.controls.size = nth(&[size, size, UVec2::ZERO, size, size], turn);
    world.controls.samples = samples;
    change_view(world, |view| view.samples = samples);
}

fn switch_tier(world: &mut World, rng: &mut Rng, turn: usize) {
    change_view(world, |view| {
        view.quality = nth(&Tier::ALL, turn).quality();
        view.motion_vectors = rng.bool();
    });
}

fn switch_rasteriser(world: &mut World, rng: &mut Rng, turn: usize) {
    let split = Raster::Split(rng.f32() * 16.0);
    change_view(world, |view| {
        view.raster = nth(&[Raster::Compute, Raster::Hardware, split], turn);
        view.light_in_compute = nth(&[true, false], turn);
    });
}

fn switch_compaction(world: &mut World, _: &mut Rng, turn: usize) {
    let strategies = [Compaction::Atomic, Compaction::Blelloch, Compaction::Auto];
    change_view(world, |view| view.compaction = nth(&strategies, turn));
}

fn switch_culling(world: &mut World, _: &mut Rng, turn: usize) {
    world.controls.culling = nth(&terrain_hzb::Tier::ALL, turn);
}

fn switch_preset(world: &mut World, _: &mut Rng, turn: usize) {
    let settings = nth(&Preset::ALL, turn).settings();
    world.stage.field.set_settings(&settings).unwrap();
}

fn replace_maps(world: &mut World, rng: &mut Rng, _: usize) {
    let size = UVec2::new(rng.u32(1..200), rng.u32(1..200));
    let corner = world.controls.position - size.as_dvec2() / 2.0;
    let maps = Maps::new(corner, 1.0, size, Texel::GROWN).unwrap();
    world.stage.field.set_maps(Some(maps));
}

fn paint(world: &mut World, rng: &mut Rng, turn: usize) {
    if world.stage.field.maps().is_none() {
        replace_maps(world, rng, turn);
    }
    let (centre, radius) = (
        world.controls.position + within(rng, 10.0),
        rng.f64() * 20.0,
    );
    let colour = Texel {
        height: rng.f32(),
        density: rng.f32(),
        species: rng.bool().then(|| rng.u8(..10)),
        ..Texel::GROWN
    };
    let (field, brush) = (&mut world.stage.field, |_, texel: &mut _| *texel = colour);
    field
        .paint(centre - radius, centre + radius, brush)
        .unwrap();
}

fn switch_mesh(world: &mut World, rng: &mut Rng, turn: usize) {
    let reach = 1.0 + rng.f32() * 20.0;
    let roof = Mesh {
        positions: &[Vec3::Z, Vec3::X - Vec3::Z, -Vec3::X - Vec3::Z].map(|corner| corner * reach),
        triangles: &[[0, 1, 2]],
        offset: world.on_ground(world.controls.position),
        ..Mesh::default()
    };
    let mesh = nth(&[Some(&roof), None, None, None], turn);
    world.stage.field.set_mesh(mesh).unwrap();
}

fn trample(world: &mut World, _: &mut Rng, turn: usize) {
    world.controls.tramplers = nth(&[grass::MAX_TRAMPLERS as u32, 0, 3, 1, 20, 2, 8], turn);
}

/// Digs a pit, cuts a hole, or mends the ground.
fn dig(world: &mut World, rng: &mut Rng, turn: usize) {
    let centre = world.controls.position + within(rng, 20.0);
    let first = world.terrain.placement().to_grid(centre).as_uvec2();
    let rect = GridRect::new(
        first.min(UVec2::splat(SIDE - 32)),
        UVec2::splat(rng.u32(..32)),
    );
    let depth = nth(&[4.0, f32::NAN, 0.0, 0.0], turn);
    let dug = world.terrain.edit(rect, |at, _| hill_height(at) - depth);
    dug.unwrap();
}

fn stir_wind(world: &mut World, rng: &mut Rng, _: usize) {
    let player = world.on_ground(world.controls.position);
    let shrine = player + DVec3::X * 50.0 + within(rng, 40.0).extend(0.0).xzy();
    world.wind.guide(player, shrine).unwrap();
    let blast = Source::blast(player, 12.0, 25.0);
    world.wind.add_source(blast).unwrap();
    let mut settings = EffectSettings::default();
    settings.pollen.count = rng.u32(..4096);
    set_effects(world, settings);
}
