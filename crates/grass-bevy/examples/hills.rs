//! A ball rolls through a meadow on rolling hills, by day and then by lantern light. Needs no
//! window, and writes `hills_day.png` and `hills_night.png`.

mod headless;

use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::Hdr;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use grass_bevy::{GrassField, GrassPlugin, Heightfield, Placement, Preset, Trampler, ground_mesh};
use headless::Headless;

const SKY: Color = Color::srgb(0.62, 0.75, 0.9);
const NIGHT_SKY: Color = Color::srgb(0.02, 0.03, 0.07);
const RADIUS: f32 = 0.55;

/// Level in the middle, where the ball rolls.
fn hills() -> Result<Heightfield> {
    let size = UVec2::splat(161);
    let placement = Placement::centred(DVec3::ZERO, size, DVec2::splat(3.0));
    Ok(Heightfield::from_fn(size, placement, |vertex| {
        let at = (vertex.as_vec2() - 80.0) * 3.0;
        let swell = (at.x / 31.0 + 1.0).sin() * (at.y / 43.0).cos()
            + 0.4 * (at.x / 13.0 + at.y / 17.0).sin();
        (swell + 0.8) * 0.07 * (at.length() - 12.0).max(0.0)
    })?)
}

fn fog(color: Color) -> DistanceFog {
    let falloff = FogFalloff::Exponential { density: 0.003 };
    DistanceFog {
        color,
        falloff,
        ..default()
    }
}

fn save(game: &mut Headless, name: &str) -> Result {
    Ok(game.picture().try_into_dynamic()?.to_rgb8().save(name)?)
}

fn main() -> Result {
    let mut game = Headless::new(UVec2::new(1280, 720), GrassPlugin);
    let hills = hills()?;
    let ground = game.mesh(ground_mesh(&hills), Color::srgb(0.3, 0.22, 0.14));
    let stone = game.mesh(Cuboid::new(1.2, 3.0, 1.2), Color::srgb(0.6, 0.58, 0.55));
    let ball = game.mesh(Sphere::new(RADIUS), Color::srgb(0.8, 0.2, 0.12));
    let camera = game
        .camera(Vec3::new(0.0, 2.6, 7.5), Vec3::new(0.0, 0.9, 0.0))
        .insert((Hdr, fog(SKY)))
        .id();

    let world = game.world();
    world.spawn((GrassField::new(Preset::Meadow).on(hills), ground));
    world.spawn((stone, Transform::from_xyz(-3.0, 1.5, -0.5)));
    let ball = world.spawn((ball, Trampler::sphere(RADIUS))).id();
    let sunlight = DirectionalLight {
        shadow_maps_enabled: true,
        illuminance: 10_000.0,
        ..default()
    };
    let sun = world
        .spawn((
            sunlight,
            Transform::default().looking_to(Vec3::new(0.8, -0.5, -0.15), Vec3::Y),
        ))
        .id();
    world.insert_resource(GlobalAmbientLight {
        color: SKY,
        brightness: 900.0,
        ..default()
    });
    world.insert_resource(ClearColor(SKY));

    for step in 0..=6 {
        let along = step as f32;
        let place = Transform::from_xyz(0.3 * along * along / 6.0, RADIUS, 5.5 - along);
        game.world().entity_mut(ball).insert(place);
        game.settle();
    }
    save(&mut game, "hills_day.png")?;

    let world = game.world();
    world
        .entity_mut(camera)
        .insert((Msaa::Off, TemporalAntiAliasing::default(), fog(NIGHT_SKY)));
    world.entity_mut(sun).insert(DirectionalLight {
        color: SKY,
        illuminance: 120.0,
        ..sunlight
    });
    world.resource_mut::<GlobalAmbientLight>().brightness = 15.0;
    world.insert_resource(ClearColor(NIGHT_SKY));
    let lantern = PointLight {
        color: Color::srgb(1.0, 0.75, 0.45),
        intensity: 900_000.0,
        shadow_maps_enabled: true,
        ..default()
    };
    world.spawn((lantern, Transform::from_xyz(-0.6, 2.0, 1.0)));
    // For the anti-aliasing to gather its history.
    (0..6).for_each(|_| game.step());
    save(&mut game, "hills_night.png")
}
