use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use grass_bevy::{Heightfield, Placement, Preset, Trampler, Turf, ground_mesh};

use crate::stage::*;

/// How much two pictures differ round `place`, pixel by pixel, against its brightness.
fn change(stage: &mut Stage, [before, after]: [&Image; 2], place: Vec3) -> f32 {
    let mut difference = before.clone();
    for (x, y) in (0..SIZE.x).flat_map(|x| (0..SIZE.y).map(move |y| (x, y))) {
        let [old, new] = [before, after]
            .map(|picture| picture.get_color_at(x, y).unwrap().to_linear().to_vec3());
        difference
            .set_color_at(x, y, LinearRgba::from_vec3((new - old).abs()).into())
            .unwrap();
    }
    stage.colour(&difference, stage.camera, place).y / stage.colour(before, stage.camera, place).y
}

#[test]
fn a_trampler_leaves_a_trail_and_a_teleport_does_not() {
    on_stage(|stage| {
        let standing = stage.game.picture();
        let walker = stage.game.world().spawn(Trampler::sphere(0.5)).id();
        let path = [(LEFT, -4.0), (LEFT, 4.0), (RIGHT, 20.0), (RIGHT, -20.0)];
        for (lane, along) in path {
            stage.insert(walker, Transform::from_translation(lane.with_z(along)));
            stage.game.step();
        }
        let trodden = stage.game.picture();
        let changes = [LEFT, RIGHT].map(|lane| change(stage, [&standing, &trodden], lane));
        assert!(changes[0] > 0.3 && changes[1] < 0.05, "{changes:?}");
    });
}

#[test]
fn the_wind_resource_moves_the_blades() {
    on_stage(|stage| {
        let [calm, still_calm] = [(); 2].map(|()| stage.game.picture());
        stage.game.world().insert_resource(wind(10.0));
        let windy = stage.game.picture();
        let changes = [&still_calm, &windy].map(|later| change(stage, [&calm, later], LEFT));
        assert!(changes[0] < 0.05 && changes[1] > 0.2, "{changes:?}");
    });
}

#[test]
fn settings_change_live_and_a_bad_one_only_hides_the_field() {
    on_stage(|stage| {
        let [green] = stage.look([LEFT]);
        stage.edit(|field| field.settings = Preset::Wheat.settings());
        let [golden] = stage.look([LEFT]);
        assert!(
            golden.x / golden.y > 1.3 * green.x / green.y,
            "{golden}, {green}"
        );
        stage.edit(|field| field.settings.density = f32::NAN);
        assert!(is_bare(stage.look([LEFT])[0]));
        stage.edit(|field| *field = meadow());
        assert_ratio(stage.look([LEFT])[0], green, 0.98..1.02);
    });
}

#[test]
fn a_field_follows_its_heightmap_and_its_translation() {
    on_stage(|stage| {
        // Ground only to the left of its own origin, and a metre up.
        let placement = Placement {
            corner: DVec3::new(-8.0, 0.0, -4.0),
            cell_size: DVec2::ONE,
        };
        let shelf = Heightfield::from_fn(UVec2::splat(9), placement, |_| 1.0).unwrap();
        let ground = stage
            .game
            .mesh(ground_mesh(&shelf), Color::srgb(0.6, 0.0, 0.0));
        stage.insert(stage.field, (meadow().on(shelf), ground));
        let places = [LEFT + Vec3::Y, RIGHT + Vec3::Y];
        let [on, off] = stage.look(places);
        assert!(is_grass(on) && off == Vec3::ZERO, "{on}, {off}");
        stage.insert(stage.field, Transform::from_xyz(8.0, 0.0, 0.0));
        let [off, on] = stage.look(places);
        assert!(is_grass(on) && off == Vec3::ZERO, "{on}, {off}");
    });
}

#[test]
fn turf_covers_the_meshes_that_ask_for_it_beyond_the_blades() {
    on_stage(|stage| {
        stage.edit(|field| field.quality.range = 1.0);
        stage
            .game
            .world()
            .entity_mut(stage.field)
            .remove::<Mesh3d>();
        let chunk = stage
            .game
            .mesh(Plane3d::default(), Color::srgb(0.6, 0.0, 0.0));
        let at = |place| Transform::from_translation(place).with_scale(Vec3::new(2.0, 1.0, 3.0));
        stage
            .game
            .world()
            .spawn((chunk.clone(), at(LEFT), Turf(stage.field)));
        stage.game.world().spawn((chunk, at(RIGHT)));
        let [turfed, plain] = stage.look([LEFT, RIGHT]);
        assert!(is_grass(turfed) && is_bare(plain), "{turfed}, {plain}");
    });
}

#[test]
fn despawning_frees_the_memory() {
    on_stage(|stage| {
        let bytes = |stage: &mut Stage| {
            stage.game.picture();
            let device = stage.game.world().resource::<RenderDevice>().wgpu_device();
            let counters = device.get_internal_counters().hal;
            counters.buffer_memory.read() + counters.texture_memory.read()
        };
        let before = bytes(stage);
        let second = stage.game.world().spawn(meadow()).id();
        let taken = bytes(stage) - before;
        stage.game.world().despawn(second);
        let kept = bytes(stage) - before;
        assert!(
            taken > 10_000_000 && kept < taken / 50,
            "{kept} of {taken} bytes"
        );
    });
}
