use glam::{DVec3, Vec2, Vec3, Vec3Swizzles};
use grass::{
    Answers, Camera, Frame, Head, Limits, Mesh, Raster, Settings, Shape, Species, View,
    ViewSettings,
};

use crate::strips::{self, Reader, Strip};
use crate::support::*;

fn within(half_side: f32) -> impl Fn(Vec3) -> bool {
    move |root| root.xz().abs().max_element() < half_side
}

#[test]
fn the_defaults_grow_400_blades_a_square_metre_underfoot_in_64_megabytes() {
    let stage = stage(Answers::default(), Settings::default());
    let mut view = View::new(&stage.field, ViewSettings::default()).unwrap();
    let down = grass_stage::camera(Vec3::Y * 5.0, 0.0, -90.0, 60.0, [1920, 1080]);
    let strips = Reader::new(&stage).look(&stage, &mut view, &down);
    assert!(strips::count(&strips, |root| within(2.0)(root) && root.y == 0.0) >= 16 * 400);

    stage.look(
        &mut view,
        &grass_stage::camera(Vec3::Y * 1.7, 0.0, -5.0, 60.0, [1920, 1080]),
    );
    let stats = view.stats().unwrap();
    assert_eq!((stats.overflow, stats.range), (0, 150.0));
    assert!(stats.gpu_bytes < 64_000_000);
}

#[test]
fn species_grow_in_the_ratio_of_their_weights() {
    let species = |weight| Species {
        weight,
        ..blades().species[0]
    };
    let settings = Settings {
        species: [40.0, 40.0, 10.0, 10.0].map(species).to_vec(),
        ..blades()
    };
    let mut strips = strips::seen(&stage(calm(), settings), &from_above(Vec3::ZERO, 6.0));
    strips.retain(|strip| within(5.0)(strip.root()));
    for (index, share) in [0.4, 0.4, 0.1, 0.1].into_iter().enumerate() {
        let count = strips.iter().filter(|strip| strip.species == index).count();
        assert!(
            (count as f32 / (share * 120.0 * 100.0) - 1.0).abs() < 0.03,
            "{count} of species {index}"
        );
    }
}

#[test]
fn roots_lie_on_steep_coarse_triangles() {
    let folded = |xz: Vec2| {
        0.8 * ((xz.x + xz.y) / 3.0)
            .rem_euclid(2.0)
            .min(2.0 - ((xz.x + xz.y) / 3.0).rem_euclid(2.0))
            * 2.0
    };
    let answers = Answers {
        ground: ground(
            "1.6 * (1.0 - abs(2.0 * fract((xz.x + xz.y) / 6.0) - 1.0))",
            "1.0",
            0.8,
        ),
        ..calm()
    };
    let strips = strips::seen(&stage(answers, blades()), &from_above(Vec3::ZERO, 4.0));
    assert!(strips.len() > 5000);
    assert!(
        strips
            .iter()
            .all(|strip| (strip.root().y - folded(strip.root().xz())).abs() < 1e-3)
    );
}

#[test]
fn wind_bends_every_shape_without_stretching_it_or_moving_its_root() {
    let head = Head::default();
    let shapes = [
        Shape::Blade,
        Shape::Tuft,
        Shape::Flower(head),
        Shape::SeedHead(head),
    ];
    let settings = Settings {
        species: shapes
            .map(|shape| Species {
                shape,
                ..blades().species[0]
            })
            .to_vec(),
        ..blades()
    };
    let [still, blown] = [0.0, 15.0].map(|speed| {
        let stage = stage(steady_wind(Vec3::X * speed), settings.clone());
        let mut strips = strips::seen(&stage, &from_above(Vec3::ZERO, 3.0));
        strips.retain(|strip| strip.root().y == 0.0 && within(1.5)(strip.root()));
        strips
    });
    let identities = |strips: &[Strip]| strips.iter().map(Strip::identity).collect::<Vec<_>>();
    assert_eq!(identities(&still), identities(&blown));
    for (before, after) in still.iter().zip(&blown) {
        assert!(
            (after.length / before.length - 1.0).abs() < 0.015,
            "{before:?} {after:?}"
        );
    }
    for species in 0..shapes.len() {
        let moves: Vec<f32> = still
            .iter()
            .zip(&blown)
            .filter(|pair| pair.0.species == species)
            .map(|(before, after)| after.tip().x - before.tip().x)
            .collect();
        assert!(moves.iter().sum::<f32>() / moves.len() as f32 > 0.15);
    }
}

#[test]
fn a_tuft_is_three_quads_at_sixty_degrees_square_to_the_ground() {
    let tuft = Species {
        shape: Shape::Tuft,
        lean: 0.0,
        curl: 0.0,
        ..blades().species[0]
    };
    let answers = Answers {
        ground: ground("0.5 * xz.x", "1.0", 0.5),
        ..calm()
    };
    let settings = Settings {
        species: vec![tuft],
        ..blades()
    };
    let normal = Vec3::new(-0.5, 1.0, 0.0).normalize();
    let mut camera = from_above(Vec3::ZERO, 2.0);
    camera.view = glam::camera::rh::view::look_to_mat4(normal * 50.0, -normal, Vec3::NEG_Z);
    let mut strips = strips::seen(&stage(answers, settings), &camera);
    strips.retain(|strip| within(1.0)(strip.root()));
    assert!(strips.len() > 1000);
    for quads in strips.chunks(3) {
        for (quad, next) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (quads[a], quads[b])) {
            assert_eq!(quad.root(), next.root());
            assert!(
                (quad.across.normalize().dot(next.across.normalize()).abs() - 0.5).abs() < 0.04
            );
            assert!((quad.tip() - quad.root()).normalize().dot(normal) > 0.999);
        }
    }
}

#[test]
fn moving_the_origin_moves_no_blade_even_far_out() {
    let mut stage = stage(Answers::default(), Settings::default());
    let mut view = view(&stage, Raster::default());
    let place = DVec3::new(1e6 + 0.3, 0.0, -1e6 + 0.7);
    let mut photograph = |origin: DVec3| {
        stage.advance(&Frame {
            origin,
            time: 5.0,
            ..Frame::default()
        });
        let camera = grass_stage::camera(
            (place - origin).as_vec3() + Vec3::Y * 1.7,
            0.0,
            -12.0,
            60.0,
            SIZE,
        );
        stage.photograph(&mut view, &camera, 1)
    };
    let near = photograph(place);
    // A host 100 km away, whose origin then follows the camera here.
    photograph(place + DVec3::X * 1e5);
    let moved = photograph(place + DVec3::new(-11.37, 3.0, 7.91));
    assert!(near.coverage() > 0.5);
    assert!(
        near.share_changed(&moved, 0.02) < 0.02,
        "{}",
        near.share_changed(&moved, 0.02)
    );
    assert!(near == photograph(place));
}

#[test]
fn two_eyes_in_one_submission_see_the_same_blades() {
    let stage = stage(Answers::default(), blades());
    let middle = eye_level();
    let eyes = [-0.032, 0.032].map(|x| Camera {
        detail: Some(&middle),
        ..grass_stage::camera(Vec3::new(x, 1.7, 0.0), 0.0, -12.0, 60.0, SIZE)
    });
    let mut views = [(); 2].map(|()| view(&stage, Raster::default()));
    stage.gpu.run(|encoder| {
        for (view, eye) in views.iter_mut().zip(&eyes) {
            view.prepare(encoder, &stage.field, eye).unwrap();
        }
    });
    let reader = Reader::new(&stage);
    let [left, right] = views.map(|view| reader.read(&stage, &view));
    assert!(left.len() > 1000 && left != right);
    for (strips, other, other_eye) in [(&left, &right, &eyes[1]), (&right, &left, &eyes[0])] {
        for strip in strips
            .iter()
            .filter(|strip| on_screen(other_eye, strip.tip()).is_some())
        {
            assert_eq!(strips::find(other, strip), Some(strip));
        }
    }
}

#[test]
fn grass_grows_outwards_all_over_a_planet() {
    let positions = [
        Vec3::X,
        Vec3::Y,
        Vec3::Z,
        Vec3::NEG_X,
        Vec3::NEG_Y,
        Vec3::NEG_Z,
    ]
    .map(|corner| corner * 5.0);
    let triangles = [
        [0, 1, 2],
        [2, 1, 3],
        [3, 1, 5],
        [5, 1, 0],
        [2, 4, 0],
        [3, 4, 2],
        [5, 4, 3],
        [0, 4, 5],
    ];
    let mut stage = stage(
        calm(),
        Settings {
            limits: Limits {
                slope: 1.5,
                ..Limits::default()
            },
            ..blades()
        },
    );
    let mesh = Mesh {
        positions: &positions,
        triangles: &triangles,
        centre_of_gravity: Some(Vec3::ZERO),
        ..Mesh::default()
    };
    stage.field.set_mesh(Some(&mesh)).unwrap();
    stage.advance(&Frame::default());
    let strips = strips::seen(&stage, &from_above(Vec3::ZERO, 7.0));
    let area = 3_f32.sqrt() * 100.0;
    assert!(
        (strips.len() as f32 / (120.0 * area) - 1.0).abs() < 0.01,
        "{}",
        strips.len()
    );
    assert!(
        strips
            .iter()
            .all(|strip| (strip.root().abs().element_sum() - 5.0).abs() < 1e-3)
    );
    let outwards = |strip: &Strip| {
        (strip.tip() - strip.root())
            .normalize()
            .dot(strip.root().normalize())
    };
    assert!(strips::mean(&strips, |root| root.y < -2.0, outwards) > 0.7);
}
