use glam::{DVec3, Vec2, Vec3, Vec4, Vec4Swizzles};
use grass::{
    Answers, Camera, DrawError, Frame, Hook, Pass, Pipeline, Raster, Settings, Shading, Species,
    Trampler, View,
};
use grass_stage::{Image, Stage, Target};

use crate::support::*;

const SIZE: [u32; 2] = [384, 216];

/// Writes what a hook makes of the surface, where there is grass, with an alpha of 1.
fn probe(stage: &Stage, view: &View, camera: &Camera, expression: &str) -> Image {
    let wgsl = format!(
        "fn grass_shade(surface: GrassSurface) -> GrassOutput {{ return GrassOutput(vec4f({expression}, 1.0)); }}"
    );
    let target = Target::new(stage.gpu, camera, 1);
    let hook = Hook {
        wgsl: &wgsl,
        layouts: &[],
        motion_vectors: true,
    };
    let pipeline = Pipeline::new(
        &stage.grass,
        &Pass {
            shading: Shading::Hook(hook),
            ..target.forward()
        },
    )
    .unwrap();
    stage
        .gpu
        .run(|encoder| view.draw(&mut target.begin(encoder), &pipeline))
        .unwrap();
    Image::read(stage.gpu, &target.colour)
}

fn motion_in_pixels(stage: &Stage, view: &View, camera: &Camera) -> Image {
    probe(
        stage,
        view,
        camera,
        "surface.motion * vec2f(grass_view.size), 1.0 / surface.pixel.w",
    )
}

fn moving_view(stage: &Stage, raster: Raster) -> View {
    view_with(stage, |settings| {
        (settings.raster, settings.motion_vectors) = (raster, true)
    })
}

fn pixel_centre(index: usize) -> Vec2 {
    Vec2::new(
        (index as u32 % SIZE[0]) as f32,
        (index as u32 / SIZE[0]) as f32,
    ) + 0.5
}

#[test]
fn without_wind_motion_is_the_cameras_alone_across_tiles_and_origins() {
    let mut stage = stage(calm(), blades());
    for raster in [Raster::Hardware, Raster::Compute] {
        let mut view = moving_view(&stage, raster);
        stage.advance(&Frame::default());
        let before = grass_stage::camera(Vec3::new(0.96, 1.7, 1.03), 0.0, -12.0, 60.0, SIZE);
        stage.look(&mut view, &before);
        let origin = Vec3::new(5.0, 0.0, -3.0);
        stage.advance(&Frame {
            time: 0.1,
            origin: origin.as_dvec3(),
            ..Frame::default()
        });
        let now = grass_stage::camera(Vec3::new(1.04, 1.7, 0.97) - origin, 1.0, -12.0, 60.0, SIZE);
        stage.look(&mut view, &now);

        let motions = motion_in_pixels(&stage, &view, &now);
        assert!(motions.coverage() > 0.5);
        for (index, motion) in motions
            .pixels
            .iter()
            .enumerate()
            .filter(|(_, pixel)| pixel.w > 0.0)
        {
            let unit = (pixel_centre(index) / now.size.as_vec2() - 0.5) * Vec2::new(2.0, -2.0);
            let ray =
                (unit / Vec2::new(now.projection.x_axis.x, now.projection.y_axis.y)).extend(-1.0);
            let position = now.view.inverse().transform_point3(ray * motion.z) + origin;
            if let Some(was) = on_screen(&before, position) {
                assert!(
                    motion.xy().distance(pixel_centre(index) - was) < 0.05,
                    "{motion} with {raster:?}"
                );
            }
        }

        view.cut();
        stage.look(&mut view, &before);
        let after_cut = motion_in_pixels(&stage, &view, &before);
        assert!(
            after_cut
                .pixels
                .iter()
                .all(|pixel| pixel.w == 0.0 || pixel.xy().length() < 0.01)
        );
    }
}

#[test]
fn reprojecting_the_last_frame_gives_this_one_in_wind_and_under_a_trampler() {
    let settings = Settings {
        density: 25.0,
        sheen: 0.0,
        species: vec![Species {
            width: 0.09,
            stiffness: 0.0,
            ..Species::default()
        }],
        ..blades()
    };
    let camera = grass_stage::camera(Vec3::Y * 2.5, 0.0, -50.0, 35.0, SIZE);
    let ball = |x: f64| DVec3::new(x, 0.75, -2.0);
    for (raster, answers) in [
        (Raster::Hardware, Answers::default()),
        (Raster::Compute, Answers::default()),
        (Raster::Compute, calm()),
    ] {
        let is_calm = answers.wind.is_some();
        let mut stage = stage(answers, settings.clone());
        let mut view = moving_view(&stage, raster);
        // Each blade has its own colour, which changes along it.
        let [before, now] = [0.0, 1.0].map(|step| {
            let rolling = [Trampler::sphere(
                ball(0.08 * (step - 1.0)),
                ball(0.08 * step),
                0.5,
            )];
            let tramplers = if is_calm { &rolling[..] } else { &[] };
            stage.advance(&Frame {
                time: 1.0 + 0.07 * step,
                tramplers,
                ..Frame::default()
            });
            stage.look(&mut view, &camera);
            probe(
                &stage,
                &view,
                &camera,
                "surface.albedo.rg / surface.albedo.b, 1.0 / surface.pixel.w",
            )
        });
        let motions = motion_in_pixels(&stage, &view, &camera);

        let share_matching = |follow: f32| {
            let moved = (0..now.pixels.len()).filter(|&index| {
                now.pixels[index].w > 0.0 && motions.pixels[index].xy().length() > 3.0
            });
            let earlier = |index: usize| -> Option<(Vec4, Vec4)> {
                let was = (pixel_centre(index) - motions.pixels[index].xy() * follow)
                    .floor()
                    .as_ivec2();
                let is_inside = was.min_element() >= 0 && was.cmplt(camera.size.as_ivec2()).all();
                is_inside.then(|| (before.at(was.x as u32, was.y as u32), now.pixels[index]))
            };
            // A nearer blade there means that this point was hidden.
            let visible: Vec<_> = moved
                .filter_map(earlier)
                .filter(|(before, now)| before.w == 0.0 || before.z > now.z - 0.08)
                .collect();
            assert!(visible.len() > 1000, "{}", visible.len());
            let matching = visible
                .iter()
                .filter(|(before, now)| (before.xy() / now.xy() - 1.0).abs().max_element() < 0.03);
            matching.count() as f32 / visible.len() as f32
        };
        let (followed, ignored) = (share_matching(1.0), share_matching(0.0));
        assert!(
            followed > 0.85 && ignored < 0.7,
            "{followed} against {ignored} with {raster:?}"
        );
    }
}

#[test]
fn a_prepass_refuses_a_view_that_keeps_no_motion() {
    let stage = stage(calm(), blades());
    let target = Target::new(stage.gpu, &eye_level(), 1);
    let prepass = Pass {
        targets: vec![Some(grass_stage::COLOUR.into()); 2],
        shading: Shading::Prepass,
        ..target.forward()
    };
    let pipeline = Pipeline::new(&stage.grass, &prepass).unwrap();
    let view = view(&stage, Raster::default());
    let drawn = stage
        .gpu
        .run(|encoder| view.draw(&mut target.begin(encoder), &pipeline));
    assert_eq!(drawn, Err(DrawError::NoMotionVectors));
}
