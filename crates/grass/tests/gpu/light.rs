use glam::Vec3;
use grass::{Answers, Frame, Head, Lighting, MAX_SPECIES, Raster, Settings, Shape, Species};

use crate::support::*;

fn luminance(pixel: glam::Vec4) -> f32 {
    pixel.truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

#[test]
fn a_low_sun_on_the_tips_gives_no_nan_and_no_lone_bright_pixel() {
    let mut stage = stage(
        Answers::default(),
        Settings {
            roughness: 0.3,
            ..blades()
        },
    );
    let lighting = Lighting {
        sun_direction: Vec3::new(0.0, 0.08, -1.0),
        sun_colour: Vec3::splat(20.0),
        ..Lighting::default()
    };
    stage.advance(&Frame {
        lighting,
        ..Frame::default()
    });
    for raster in [Raster::Hardware, Raster::Compute] {
        let mut view = view_with(&stage, |settings| {
            (settings.raster, settings.samples) = (raster, 4)
        });
        let image = stage.photograph(
            &mut view,
            &grass_stage::camera(Vec3::Y * 1.2, 0.0, -22.0, 40.0, [384, 216]),
            4,
        );
        assert!(
            image
                .pixels
                .iter()
                .all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0)
        );
        let mean = image.luminance();
        for (x, y) in (1..383).flat_map(|x| (1..215).map(move |y| (x, y))) {
            let around = [0, 1, 2, 3, 5, 6, 7, 8]
                .map(|index| luminance(image.at(x + index % 3 - 1, y + index / 3 - 1)));
            let brightest = around.into_iter().fold(mean, f32::max);
            assert!(
                luminance(image.at(x, y)) < (4.0 * brightest).min(lighting.sun_colour.y),
                "{} among {around:?} with {raster:?}",
                image.at(x, y)
            );
        }
    }
}

#[test]
fn grass_is_as_dark_as_the_night() {
    let mut stage = stage(Answers::default(), Settings::default());
    let mut view = view(&stage, Raster::default());
    let lighting = Lighting {
        sun_direction: Vec3::new(0.3, -0.4, 1.0),
        sky_colour: Vec3::splat(0.002),
        bounce_colour: Vec3::ZERO,
        ..Lighting::default()
    };
    stage.advance(&Frame {
        lighting,
        ..Frame::default()
    });
    let image = stage.photograph(
        &mut view,
        &grass_stage::camera(Vec3::Y * 1.7, 0.0, -40.0, 60.0, SIZE),
        1,
    );
    assert!(image.coverage() > 0.5 && image.luminance() > 0.0);
    assert!(image.pixels.iter().all(|&pixel| luminance(pixel) <= 0.002));
}

/// The longest bake there is, which a software driver would cut short if it looped too often.
#[test]
fn eight_copies_of_the_fullest_flower_make_the_same_turf_as_one() {
    let flower = Species {
        shape: Shape::Flower(Head {
            count: 12,
            ..Head::default()
        }),
        ..Species::default()
    };
    let [one, eight] = [1, MAX_SPECIES].map(|copies| {
        let mut stage = stage(
            calm(),
            Settings {
                species: vec![flower; copies],
                ..Settings::default()
            },
        );
        let mut view = view_with(&stage, |settings| settings.quality.range = 1.0);
        stage.photograph(&mut view, &eye_level(), 1).luminance()
    });
    assert!((eight / one - 1.0).abs() < 0.02, "{eight}, not {one}");
}

/// The benchmark's `--pictures` does this at 1080p. Here the meadow is drawn small, and ends sooner.
#[test]
fn thinning_leaves_no_ring_and_no_step_where_blades_end() {
    let mut stage = stage(Answers::default(), Settings::default());
    let range = 40.0;
    let camera = grass_stage::camera(Vec3::Y * 5.0, 0.0, -25.0, 60.0, [320, 270]);
    let mut view = view_with(&stage, |settings| settings.quality.range = range);
    let ours = stage.photograph(&mut view, &camera, 1);
    let distances = stage.distances(&view, &camera);
    let mut every_blade = stage.reference_view(1.1 * range);
    let reference = stage.reference(&mut every_blade, &camera);
    for edges in [0.0, 8.0, 12.0, 17.0, 24.0, 32.0, 45.0].windows(2) {
        let [ours, reference] =
            [&ours, &reference].map(|image| image.band(&distances, edges[0]..edges[1]).luminance);
        assert!(
            (ours / reference - 1.0).abs() < 0.05,
            "{ours} against {reference} from {} m",
            edges[0]
        );
    }
}
