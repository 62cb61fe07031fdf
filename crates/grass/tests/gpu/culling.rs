use glam::{Mat4, Vec2, Vec3};
use grass::{Answer, Answers, Camera, Raster, Settings, Species};
use grass_stage::{Image, Stage};

use crate::strips::{self, Reader};
use crate::support::*;

/// The same rays in the middle of a picture three times as wide and tall, whose culling is far from them.
fn assert_nothing_culled(stage: &mut Stage, camera: &Camera) {
    let surround = Camera {
        projection: Mat4::from_scale(Vec3::new(1.0 / 3.0, 1.0 / 3.0, 1.0)) * camera.projection,
        size: camera.size * 3,
        detail: Some(camera),
        ..*camera
    };
    let mut view = view_with(stage, |settings| settings.quality.budget = 600_000);
    let picture = stage.photograph(&mut view, camera, 1);
    let large = stage.photograph(&mut view, &surround, 1);
    assert_eq!(view.stats().unwrap().overflow, 0);
    let [width, height] = camera.size.to_array();
    let middle = Image {
        size: camera.size,
        pixels: (0..width * height)
            .map(|index| large.at(width + index % width, height + index / width))
            .collect(),
    };
    assert!(picture.coverage() > 0.3);
    // Edges round differently in a larger viewport, which changes a few lone pixels.
    let changed = picture.share_changed(&middle, 0.02);
    assert!(changed < 0.01, "{changed} of the pixels differ");
}

#[test]
fn blades_blown_into_view_from_outside_it_are_drawn() {
    let settings = Settings {
        density: 15.0,
        species: vec![Species {
            height: [3.0, 4.0],
            width: 0.06,
            stiffness: 0.0,
            ..Species::default()
        }],
        ..blades()
    };
    // From the left, and from behind the camera.
    for wind in [Vec3::X, Vec3::NEG_Z] {
        let mut stage = stage(steady_wind(wind * 12.0), settings.clone());
        let camera = grass_stage::camera(Vec3::new(0.0, 2.5, 0.0), 0.0, -20.0, 40.0, [128, 72]);
        assert_nothing_culled(&mut stage, &camera);
    }
}

#[test]
fn no_tile_vanishes_while_orbiting_raised_ground() {
    let answers = Answers {
        ground: ground("300.0 + 6.0 * exp(-dot(xz, xz) / 80.0)", "1.0", 0.7),
        ..calm()
    };
    let mut stage = stage(answers, blades());
    for degrees in [0.0_f32, 100.0, 215.0] {
        let around = Vec2::from_angle(degrees.to_radians()) * 7.0;
        let eye = Vec3::new(-around.y, 307.0, around.x);
        assert_nothing_culled(
            &mut stage,
            &grass_stage::camera(eye, degrees, -25.0, 50.0, [128, 72]),
        );
    }
}

#[test]
fn a_longer_range_leaves_the_foreground_alone_and_costs_little() {
    let mut stage = stage(calm(), blades());
    let camera = grass_stage::camera(Vec3::Y * 1.7, 0.0, -12.0, 60.0, [480, 270]);
    let [(near, few), (far, many)] = [50.0, 500.0].map(|range| {
        let mut view = view_with(&stage, |settings| settings.quality.range = range);
        (
            stage.photograph(&mut view, &camera, 1),
            view.stats().unwrap(),
        )
    });
    let foreground = 480 * 110..;
    assert!(near.pixels[foreground.clone()] == far.pixels[foreground]);
    assert_eq!((few.range, many.range, many.overflow), (50.0, 500.0, 0));
    assert!(
        many.total.candidates < 2 * few.total.candidates,
        "{many:?} {few:?}"
    );
}

#[test]
fn zooming_in_brings_blades_back() {
    let stage = stage(calm(), blades());
    let [wide, narrow] = [60.0, 8.0].map(|fov| {
        let camera = grass_stage::camera(Vec3::Y * 10.0, 0.0, -18.0, fov, SIZE);
        strips::count(&strips::seen(&stage, &camera), |root| {
            root.distance(Vec3::NEG_Z * 31.0) < 2.0
        })
    });
    assert!(narrow > 10 * wide.max(1), "{narrow} against {wide}");
}

#[test]
fn a_small_budget_thins_the_distance_and_says_so() {
    let stage = stage(calm(), blades());
    let reader = Reader::new(&stage);
    let camera = grass_stage::camera(Vec3::Y * 1.7, 0.0, -12.0, 60.0, [960, 540]);
    let mut ample = view_with(&stage, |settings| settings.quality.budget = 400_000);
    let whole = reader.look(&stage, &mut ample, &camera);
    let wanted = ample.stats().unwrap().total.candidates;
    let mut tight = view_with(&stage, |settings| settings.quality.budget = wanted / 3);
    let thinned = reader.look(&stage, &mut tight, &camera);

    let stats = tight.stats().unwrap();
    assert_eq!(ample.stats().unwrap().overflow, 0);
    assert_eq!(stats.overflow, wanted - stats.total.candidates);
    assert!((wanted / 3 * 98 / 100..=wanted / 3).contains(&stats.total.candidates));
    let near = |root: Vec3| root.length() < 3.0;
    assert_eq!(strips::count(&thinned, near), strips::count(&whole, near));
    for (left, far) in [(true, 20.0), (false, 20.0), (true, 60.0), (false, 60.0)] {
        let sector =
            |root: Vec3| (root.x < 0.0) == left && (far..2.0 * far).contains(&root.length());
        let share = strips::count(&thinned, sector) as f32 / strips::count(&whole, sector) as f32;
        assert!((0.1..0.6).contains(&share), "{share} kept at {far} m");
    }
}

#[test]
fn occlusion_hides_tiles_from_the_eye_but_not_from_a_shadow() {
    let wall = "fn occlusion_hides_box(low: vec3f, high: vec3f) -> bool { return high.z < -6.0; }";
    let answers = Answers {
        occlusion: Some(Answer::unbound(wall)),
        ..calm()
    };
    let stage = stage(answers, blades());
    let eye = eye_level();
    let behind = |root: Vec3| root.z < -11.0;
    assert_eq!(strips::count(&strips::seen(&stage, &eye), behind), 0);
    let sun = Camera {
        detail: Some(&eye),
        ..from_above(Vec3::NEG_Z * 12.0, 3.0)
    };
    assert!(strips::count(&strips::seen(&stage, &sun), behind) > 50);
}

#[test]
fn jitter_shifts_the_picture_but_not_what_is_grown() {
    let mut stage = stage(calm(), blades());
    let jittered = Camera {
        jitter: Vec2::new(1.0, 0.0),
        ..eye_level()
    };
    assert!(strips::seen(&stage, &eye_level()) == strips::seen(&stage, &jittered));
    for raster in [Raster::Hardware, Raster::Compute] {
        let mut view = view(&stage, raster);
        let [still, shifted] =
            [eye_level(), jittered].map(|camera| stage.photograph(&mut view, &camera, 1));
        let same = (0..SIZE[0] - 1)
            .filter(|&x| still.at(x, 120).abs_diff_eq(shifted.at(x + 1, 120), 0.01));
        assert!(same.count() > 245);
    }
}

#[test]
fn frozen_culling_keeps_the_same_blades_while_the_camera_flies_on() {
    let stage = stage(calm(), blades());
    let frozen = eye_level();
    let flown = Camera {
        detail: Some(&frozen),
        frustum: Some(&frozen),
        ..grass_stage::camera(Vec3::new(9.0, 6.0, -4.0), 150.0, -30.0, 60.0, SIZE)
    };
    let expected = strips::seen(&stage, &frozen);
    assert!(expected.len() > 1000 && expected == strips::seen(&stage, &flown));
}

#[test]
fn stats_add_up_over_the_rings() {
    let stage = stage(calm(), blades());
    let mut view = view(&stage, Raster::default());
    assert_eq!(view.stats(), None);
    let strips = Reader::new(&stage).look(&stage, &mut view, &eye_level());
    let stats = view.stats().unwrap();
    assert_eq!(stats.total.blades as usize, strips.len());
    assert!(
        stats.rings[..3]
            .iter()
            .all(|ring| ring.tiles > 0 && ring.blades > 0)
    );
    assert!(
        stats
            .rings
            .iter()
            .all(|ring| ring.blades <= ring.candidates && ring.triangles >= ring.blades)
    );
    assert!(stats.rings[0].blades as usize >= strips::count(&strips, |root| root.length() < 14.0));
    assert_eq!((stats.tiles_considered, stats.draw_calls), (4096, 6));
    assert_eq!(stats.gpu_bytes, view.gpu_bytes() + stage.field.gpu_bytes());
}
