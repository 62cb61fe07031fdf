use std::sync::Arc;

use bevy::camera::Exposure;
use bevy::math::DVec2;
use bevy::prelude::*;
use grass_bevy::grass::{Maps, Texel};

use crate::stage::*;

fn nightfall(stage: &mut Stage) {
    stage.game.world().despawn(stage.sun);
    stage.game.world().insert_resource(GlobalAmbientLight::NONE);
}

/// Bevy takes several frames to light anything with a new lamp, its own meshes too.
fn switch_on(stage: &mut Stage, lamp: impl Bundle) {
    stage.game.world().spawn(lamp);
    stage.game.picture();
}

fn cube(stage: &mut Stage, size: f32, place: Vec3) {
    let cube = stage.game.mesh(Cuboid::from_length(size), Color::WHITE);
    stage
        .game
        .world()
        .spawn((cube, Transform::from_translation(place)));
}

#[test]
fn a_cube_casts_its_shadow_on_the_grass() {
    on_stage(|stage| {
        let sunny = stage.look([LEFT, RIGHT]);
        assert!(sunny.into_iter().all(is_grass), "{sunny:?}");
        cube(stage, 1.2, LEFT + Vec3::new(-4.0, 4.0, 0.0));
        let shaded = stage.look([LEFT, RIGHT]);
        assert_ratio(shaded[0], sunny[0], 0.0..0.25);
        assert_ratio(shaded[1], sunny[1], 0.95..1.05);
    });
}

#[test]
fn grass_casts_on_bare_ground_and_is_not_darkened_twice() {
    on_stage(|stage| {
        let corner = DVec2::splat(-8.0);
        let mut maps = Maps::new(corner, 0.0625, UVec2::splat(256), Texel::GROWN).unwrap();
        maps.paint(corner.with_x(0.0), -corner, |_, texel| texel.density = 0.0);
        stage.edit(|field| field.maps = Some(Arc::new(maps)));
        let low = Transform::default().looking_to(Vec3::new(1.0, -0.3, 0.0), Vec3::Y);
        stage.insert(stage.sun, low);
        let places = [LEFT, Vec3::X * 0.7];
        let casting = stage.look(places);
        stage.edit(|field| field.shadow_range = None);
        let plain = stage.look(places);
        assert!(
            casting[1].x < 0.8 * plain[1].x,
            "{casting:?} against {plain:?}"
        );
        assert_ratio(casting[0], plain[0], 0.8..1.01);
    });
}

#[test]
fn a_point_light_shows_the_grass_at_night_until_a_cube_hides_it() {
    on_stage(|stage| {
        nightfall(stage);
        assert_eq!(stage.look([LEFT]), [Vec3::ZERO]);
        let lamp = PointLight {
            intensity: 600_000.0,
            shadow_maps_enabled: true,
            ..default()
        };
        switch_on(
            stage,
            (lamp, Transform::from_translation(LEFT + Vec3::Y * 1.8)),
        );
        let [near, far] = stage.look([LEFT, RIGHT]);
        assert!(is_grass(near), "{near}");
        assert_ratio(far, near, 0.02..0.4);
        cube(stage, 0.3, LEFT + Vec3::Y * 1.4);
        assert_ratio(stage.look([LEFT])[0], near, 0.0..0.1);
    });
}

#[test]
fn a_spot_light_keeps_to_its_cone() {
    on_stage(|stage| {
        nightfall(stage);
        let lamp = SpotLight {
            outer_angle: 0.5,
            shadow_maps_enabled: true,
            ..default()
        };
        let above = Transform::from_translation(RIGHT + Vec3::Y * 2.5).looking_at(RIGHT, Vec3::Z);
        switch_on(stage, (lamp, above));
        let [outside, inside] = stage.look([LEFT, RIGHT]);
        assert!(
            is_grass(inside) && outside == Vec3::ZERO,
            "{inside}, {outside}"
        );
    });
}

#[test]
fn an_environment_map_lights_it_like_the_same_ambient_light() {
    on_stage(|stage| {
        nightfall(stage);
        stage.insert(
            stage.camera,
            AmbientLight {
                brightness: 1000.0,
                ..default()
            },
        );
        let [ambient] = stage.look([LEFT]);
        assert!(is_grass(ambient), "{ambient}");
        let images = &mut stage.game.world().resource_mut::<Assets<Image>>();
        let sky = EnvironmentMapLight::solid_color(images, Color::WHITE).with_intensity(1000.0);
        stage.insert(
            stage.camera,
            (
                sky,
                AmbientLight {
                    brightness: 0.0,
                    ..default()
                },
            ),
        );
        assert_ratio(stage.look([LEFT])[0], ambient, 0.85..1.15);
    });
}

#[test]
fn exposure_and_fog_apply() {
    on_stage(|stage| {
        let [clear] = stage.look([LEFT]);
        let ev100 = Exposure::default().ev100 + 1.0;
        stage.insert(stage.camera, Exposure { ev100 });
        assert_ratio(stage.look([LEFT])[0], clear, 0.47..0.53);
        let falloff = FogFalloff::Exponential { density: 2.0 };
        let color = Color::linear_rgb(0.0, 0.0, 0.5);
        stage.insert(
            stage.camera,
            DistanceFog {
                color,
                falloff,
                ..default()
            },
        );
        let [foggy] = stage.look([LEFT]);
        assert!(foggy.abs_diff_eq(Vec3::Z * 0.5, 0.01), "{foggy}");
    });
}
