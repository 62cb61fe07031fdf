use glam::Vec3;
use grass::{Answers, Camera, Frame, Raster, Settings, Shape, Species};
use grass_stage::{Image, Stage};

use crate::strips::{self, Reader, Strip};
use crate::support::*;

/// A narrow strip of a 1080p picture, so that a pixel is as small as users' are.
fn narrow(eye: Vec3, yaw: f32, pitch: f32) -> Camera<'static> {
    Stage::crop(
        &grass_stage::camera(eye, yaw, pitch, 60.0, [1920, 1080]),
        928..992,
    )
}

/// The most that any visible strip changes between two frames, in pixels, apart from the camera's own motion.
fn greatest_pop(before: &[Strip], after: &[Strip], cameras: [&Camera; 2]) -> f32 {
    let eye = cameras[1].view.inverse().w_axis.truncate();
    let pixels_per_metre =
        |strip: &Strip| 0.5 * 1080.0 * cameras[1].projection.y_axis.y / eye.distance(strip.root());
    let width = |strip: &Strip| {
        let sideways = (strip.tip() - strip.root())
            .cross(strip.root() - eye)
            .normalize();
        strip.across.dot(sideways).abs()
    };
    let difference = |strip: &Strip, other: &Strip| {
        let moves = strip
            .points
            .iter()
            .zip(other.points)
            .map(|(a, b)| a.distance(b));
        moves.fold((width(strip) - width(other)).abs(), f32::max)
    };
    // A tuft's quads and a flower's petals share a root, so a strip is matched with the likest there.
    let change = |strip: &Strip, others: &[Strip]| {
        let namesakes = strips::with_root_of(others, strip).iter();
        let least = namesakes
            .map(|other| difference(strip, other))
            .reduce(f32::min);
        least.unwrap_or(width(strip)) * pixels_per_metre(strip)
    };
    let is_visible = |strip: &&Strip| {
        cameras
            .iter()
            .all(|camera| on_screen(camera, strip.points[2]).is_some())
    };
    let greatest = |strips: &[Strip], others| {
        strips
            .iter()
            .filter(is_visible)
            .map(|strip| change(strip, others))
            .fold(0.0, f32::max)
    };
    greatest(before, after).max(greatest(after, before))
}

fn assert_no_popping(path: impl Iterator<Item = Camera<'static>>) {
    let mut settings = Settings::default();
    settings.species.push(Species {
        weight: 5.0,
        shape: Shape::Tuft,
        ..Species::default()
    });
    let stage = stage(calm(), settings);
    // Hidden strips may come and go.
    let mut view = view_with(&stage, |settings| {
        (settings.raster, settings.trim_hidden) = (Raster::Hardware, false);
    });
    let reader = Reader::new(&stage);
    let frames: Vec<_> = path
        .map(|camera| (reader.look(&stage, &mut view, &camera), camera))
        .collect();
    for pair in frames.windows(2) {
        assert!(pair[0].0.len() > 10_000);
        let pop = greatest_pop(&pair[0].0, &pair[1].0, [&pair[0].1, &pair[1].1]);
        assert!(pop < 1.0, "a strip changed by {pop} pixels");
    }
}

#[test]
fn nothing_pops_on_a_walk_across_the_point_where_every_ring_shifts() {
    // The five rings' centres snap at odd multiples of 1, 2, 4, 8 and 16 metres.
    for crossing in [1.0, 2.0, 4.0, 8.0, 16.0] {
        let step = |frame: i32| {
            narrow(
                Vec3::new(0.3, 1.7, -crossing + 0.03 - 0.025 * frame as f32),
                0.0,
                -5.0,
            )
        };
        assert_no_popping((0..3).map(step));
    }
}

#[test]
fn nothing_pops_when_the_camera_shakes() {
    let shake = |frame: i32| {
        let [x, y, z] = [2.4, 1.7, 3.1].map(|rate| (rate * frame as f32).sin());
        narrow(
            Vec3::new(1.0 + 0.02 * x, 1.7 + 0.02 * y, 1.0 + 0.02 * z),
            0.5 * y,
            -5.0 + x,
        )
    };
    assert_no_popping((0..6).map(shake));
}

#[test]
fn distant_grass_shimmers_far_less_than_it_would_at_full_detail() {
    let mut stage = stage(Answers::default(), Settings::default());
    let camera = |frame: u32| {
        grass_stage::camera(
            Vec3::new(0.0, 4.0, -0.025 * frame as f32),
            0.0,
            -15.0,
            60.0,
            SIZE,
        )
    };
    for samples in [1, 4] {
        let mut film = |thinnest: f32| {
            let mut view = view_with(&stage, |settings| {
                (
                    settings.quality.thinnest,
                    settings.quality.range,
                    settings.quality.budget,
                ) = (thinnest, 40.0, 900_000);
                settings.samples = samples;
            });
            let frames = [0, 1].map(|frame| {
                stage.advance(&Frame {
                    time: f64::from(frame) / 60.0,
                    ..Frame::default()
                });
                stage.photograph(&mut view, &camera(frame), samples)
            });
            // Blades there are under a tenth of a pixel wide, so the true picture barely changes.
            let distances = stage.distances(&view, &camera(0));
            let is_far = |index: usize| {
                distances[index].is_some_and(|distance| (15.0..24.0).contains(&distance))
            };
            Image::flicker(&frames, &[frames[0].clone(), frames[0].clone()], is_far)
        };
        let (ours, unfiltered) = (film(small().quality.thinnest), film(0.001));
        assert!(
            ours < 0.25 * unfiltered && ours < 0.015,
            "{ours} against {unfiltered} with {samples} samples"
        );
    }
}
