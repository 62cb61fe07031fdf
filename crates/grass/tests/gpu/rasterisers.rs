use glam::camera::rh::proj::directx;
use glam::{Vec3, Vec4};
use grass::{Answers, Camera, Compaction, Frame, Pass, Pipeline, Raster, Settings, Tier};
use grass_stage::{Image, Stage, Target};
use test_support::Gpu;

use crate::support::*;

fn assert_alike(first: &Image, second: &Image, bound: f32) {
    let flip = first.picture().flip(&second.picture());
    assert!(flip < bound, "FLIP is {flip}");
    assert!(first.coverage() > 0.3 && (first.coverage() - second.coverage()).abs() < 0.004);
}

#[test]
fn every_rasteriser_gives_the_same_picture_from_every_kind_of_camera() {
    let mut stage = stage(Answers::default(), Settings::default());
    let with = |projection| Camera {
        projection,
        ..eye_level()
    };
    let aspect = SIZE[0] as f32 / SIZE[1] as f32;
    let cameras = [
        eye_level(),
        with(directx::perspective(1.0, aspect, 0.1, 30.0)),
        with(directx::perspective_infinite(1.0, aspect, 2.0)),
        with(directx::orthographic(-1.6, 1.6, -1.5, 0.3, 0.0, 40.0)),
        with(directx::orthographic(-1.6, 1.6, -1.5, 0.3, 40.0, 0.0)),
        grass_stage::camera(Vec3::Y * 0.3, 0.0, 10.0, 70.0, SIZE),
    ];
    for (camera, samples) in cameras
        .into_iter()
        .zip([4, 1, 1, 1, 1, 1])
        .chain([(eye_level(), 1)])
    {
        let [hardware, split, compute] = [Raster::Hardware, Raster::Split(2.0), Raster::Compute]
            .map(|raster| {
                let mut view = view_with(&stage, |settings| {
                    (settings.raster, settings.samples) = (raster, samples)
                });
                stage.photograph(&mut view, &camera, samples)
            });
        assert_alike(&hardware, &split, 0.04);
        // With four samples, compute lights a pixel once where the hardware lights each blade in it.
        assert_alike(&hardware, &compute, if samples == 1 { 0.04 } else { 0.06 });
    }
}

#[test]
fn lighting_in_compute_gives_the_same_picture_but_takes_no_hook() {
    let mut stage = stage(Answers::default(), Settings::default());
    for samples in [1, 4] {
        let mut views = [false, true].map(|light_in_compute| {
            view_with(&stage, |settings| {
                (settings.samples, settings.light_in_compute) = (samples, light_in_compute)
            })
        });
        let [drawn, computed] = views
            .each_mut()
            .map(|view| stage.photograph(view, &eye_level(), samples));
        // With four samples, compute lights each of them.
        assert_alike(&drawn, &computed, if samples == 1 { 0.005 } else { 0.06 });

        let target = Target::new(stage.gpu, &eye_level(), samples);
        let hooked = stage.per_pixel_pipeline(&target);
        let refused = stage
            .gpu
            .run(|encoder| views[1].draw(&mut target.begin(encoder), &hooked));
        assert_eq!(refused, Err(grass::DrawError::AlreadyLit));
    }
}

#[test]
fn every_compaction_gives_the_same_blades_and_picture() {
    let mut stage = stage(Answers::default(), Settings::default());
    for raster in [Raster::Hardware, Raster::Compute] {
        let mut view = view(&stage, raster);
        let [auto, atomic, blelloch] = [Compaction::Auto, Compaction::Atomic, Compaction::Blelloch]
            .map(|compaction| {
                view.set_settings(grass::ViewSettings {
                    compaction,
                    ..*view.settings()
                })
                .unwrap();
                (
                    stage.photograph(&mut view, &eye_level(), 1),
                    view.stats().unwrap().total,
                )
            });
        assert!(auto == blelloch && auto.1 == atomic.1);
        // Only the hardware breaks an exact tie in depth by the order of drawing.
        let allowed = if raster == Raster::Hardware {
            1e-4
        } else {
            0.0
        };
        assert!(auto.0.share_changed(&atomic.0, 0.0) <= allowed);
    }
}

#[test]
fn no_switch_of_budget_or_compaction_compiles() {
    let stage = stage(Answers::default(), Settings::default());
    // Only the debug text shows gpu-scan's cache.
    let pipelines = || format!("{:?}", stage.grass).matches("Recipe {").count();
    let ready = pipelines();
    assert!(ready > 0);
    for compaction in [Compaction::Auto, Compaction::Atomic, Compaction::Blelloch] {
        let tiers = Tier::ALL.map(|tier| tier.quality().budget);
        for budget in tiers
            .into_iter()
            .chain([1025, 200_000, 1_000_000, 2_500_000])
        {
            view_with(&stage, |settings| {
                (settings.compaction, settings.quality.budget) = (compaction, budget);
            });
            assert_eq!(pipelines(), ready, "{compaction:?} at {budget}");
        }
    }
}

/// Its bindings are too small for a whole visibility buffer of four samples.
fn banding_gpu() -> &'static Gpu {
    let limits = wgpu::Limits {
        max_storage_buffer_binding_size: 740_000,
        ..Default::default()
    };
    Box::leak(Box::new(Gpu::new(wgpu::Features::empty(), limits)))
}

#[test]
fn wide_atomics_and_bands_change_nothing() {
    // Room for the tiles, and for 45 of the 144 rows.
    let [plain, full, banded] = [Gpu::baseline(), Gpu::full(), banding_gpu()].map(|gpu| {
        let mut stage = Stage::new(
            gpu,
            Answers::default(),
            Settings {
                density: 20.0,
                ..blades()
            },
        );
        stage.advance(&Frame::default());
        let mut view = view_with(&stage, |settings| {
            (settings.raster, settings.samples, settings.quality.budget) =
                (Raster::Compute, 4, 15_000)
        });
        let camera = grass_stage::camera(Vec3::Y * 1.7, 0.0, -12.0, 60.0, [512, 144]);
        (
            stage.photograph(&mut view, &camera, 4),
            view.stats().unwrap().draw_calls,
        )
    });
    assert_eq!((plain.1, banded.1), (6, 9));
    assert!(plain.0.coverage() > 0.3 && plain.0 == banded.0);
    assert!(plain.0.share_changed(&full.0, 0.01) < 1e-3);
}

#[test]
fn no_frame_leaves_anything_in_the_next() {
    let sparse = Settings {
        density: 20.0,
        ..blades()
    };
    let mut stage = Stage::new(banding_gpu(), Answers::default(), sparse);
    stage.advance(&Frame::default());
    for (samples, light_in_compute) in [(1, true), (4, false)] {
        let new_view = |stage: &Stage| {
            view_with(stage, |settings| {
                (settings.raster, settings.quality.budget) = (Raster::Compute, 15_000);
                (settings.samples, settings.light_in_compute) = (samples, light_in_compute);
            })
        };
        let mut turning = new_view(&stage);
        // The grass fills the frame, its foot, none of it, and the frame again.
        for pitch in [-45.0, 15.0, 70.0, -40.0] {
            let camera = grass_stage::camera(Vec3::Y * 1.7, pitch, pitch, 60.0, [256, 144]);
            let mut fresh = new_view(&stage);
            let [turned, first] =
                [&mut turning, &mut fresh].map(|view| stage.photograph(view, &camera, samples));
            assert!(turned == first, "at {pitch} with {samples} samples");
            assert_eq!(turned.coverage() > 0.0, pitch < 70.0);
        }
    }
}

#[test]
fn four_samples_smooth_a_one_sample_target_and_blend_its_outline() {
    let mut stage = stage(calm(), blades());
    let camera = grass_stage::camera(Vec3::Y * 0.7, 0.0, 0.0, 60.0, SIZE);
    let mut view = view_with(&stage, |settings| {
        (settings.raster, settings.samples) = (Raster::Compute, 4)
    });
    let multisampled = stage.photograph(&mut view, &camera, 4);
    let dithered = stage.photograph(&mut view, &camera, 1);
    assert!((dithered.coverage() - multisampled.coverage()).abs() < 0.005);
    assert!(
        dithered
            .pixels
            .iter()
            .all(|pixel| pixel.w == 0.0 || pixel.w == 1.0)
    );

    let target = Target::new(stage.gpu, &camera, 1);
    let mut pass = target.forward();
    pass.targets[0].as_mut().unwrap().blend = Some(wgpu::BlendState::ALPHA_BLENDING);
    let blending = Pipeline::new(&stage.grass, &pass).unwrap();
    stage.expose(&view, &target, |_| {});
    stage
        .gpu
        .run(|encoder| view.draw(&mut target.resume(encoder), &blending))
        .unwrap();
    let blended = Image::read(stage.gpu, &target.colour);
    let error = |image: &Image| -> f32 {
        let pairs = image.pixels.iter().zip(&multisampled.pixels);
        let outline = pairs.filter(|(_, smooth)| smooth.z > 0.2 && smooth.w > 0.0);
        outline
            .map(|(pixel, smooth)| (pixel.z - smooth.z).abs())
            .sum()
    };
    assert!(
        error(&blended) < 0.2 * error(&dithered),
        "{} {}",
        error(&blended),
        error(&dithered)
    );
}

#[test]
fn a_viewport_holds_the_same_picture_anywhere_in_the_target() {
    let mut stage = stage(calm(), blades());
    let mut view = view(&stage, Raster::Split(2.0));
    stage.look(&mut view, &eye_level());
    let [alone, inset] = [(SIZE, 0), ([400, 300], 37)].map(|(size, offset)| {
        let target = Target::new(
            stage.gpu,
            &Camera {
                size: size.into(),
                ..eye_level()
            },
            1,
        );
        let pipeline = stage.pipeline(&target);
        stage.gpu.run(|encoder| {
            let mut pass = target.begin(encoder);
            pass.set_viewport(
                offset as f32,
                offset as f32,
                SIZE[0] as f32,
                SIZE[1] as f32,
                0.0,
                1.0,
            );
            view.draw(&mut pass, &pipeline).unwrap();
        });
        let image = Image::read(stage.gpu, &target.colour);
        let pixels: Vec<Vec4> = (0..SIZE[0] * SIZE[1])
            .map(|index| image.at(offset + index % SIZE[0], offset + index / SIZE[0]))
            .collect();
        Image {
            size: SIZE.into(),
            pixels,
        }
    });
    assert!(alone.coverage() > 0.3 && alone.share_changed(&inset, 0.02) < 0.01);
}

#[test]
fn both_rasterisers_write_the_same_depth() {
    let stage = stage(calm(), blades());
    let camera = Camera {
        projection: directx::perspective(1.0, 1.8, 0.5, 50.0),
        ..eye_level()
    };
    let pipeline = Pipeline::new(
        &stage.grass,
        &Pass::depth_only(grass_stage::DEPTH, wgpu::CompareFunction::Less),
    )
    .unwrap();
    let [hardware, compute] = [Raster::Hardware, Raster::Compute].map(|raster| {
        let mut view = view(&stage, raster);
        stage.look(&mut view, &camera);
        let map = stage.gpu.target(SIZE, grass_stage::DEPTH, 1);
        let map_view = map.create_view(&Default::default());
        stage
            .gpu
            .run(|encoder| view.draw(&mut grass_stage::depth_pass(encoder, &map_view), &pipeline))
            .unwrap();
        stage.gpu.read_texture::<f32>(&map)
    });
    let metres = |depth: f32| {
        -camera
            .projection
            .inverse()
            .project_point3(Vec3::Z * depth)
            .z
    };
    let drawn = hardware.iter().filter(|&&depth| depth < 1.0).count();
    let apart = hardware
        .iter()
        .zip(&compute)
        .filter(|(a, b)| (metres(**a) / metres(**b) - 1.0).abs() > 0.01);
    assert!(drawn > 15_000 && apart.count() < drawn / 25);
}

#[test]
fn grass_behind_a_wall_stays_hidden_round_the_blades_in_front_of_it() {
    let mut stage = stage(
        calm(),
        Settings {
            density: 12.0,
            ..Settings::default()
        },
    );
    let camera = grass_stage::camera(Vec3::Y * 0.5, 0.0, -3.0, 30.0, SIZE);
    let target = Target::new(stage.gpu, &camera, 4);
    let wall = format!(
        "@vertex fn wall_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
            return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, {:?}, 1.0);
        }}
        @fragment fn wall_fragment() -> @location(0) vec4f {{ return vec4f(0.0); }}",
        camera.projection.project_point3(Vec3::NEG_Z * 4.0).z
    );
    let triangles = wgpu::PrimitiveTopology::TriangleList;
    let wall =
        grass_stage::render_pipeline(stage.gpu, wall, "wall", &[], triangles, &target.forward());
    let pipeline = stage.pipeline(&target);
    let [hardware, compute] = [Raster::Hardware, Raster::Compute].map(|raster| {
        let mut view = view_with(&stage, |settings| {
            (settings.raster, settings.samples) = (raster, 4)
        });
        stage.look(&mut view, &camera);
        let image = stage.expose(&view, &target, |pass| {
            view.draw(pass, &pipeline).unwrap();
            pass.set_pipeline(&wall);
            pass.draw(0..3, 0..1);
        });
        image.coverage()
    });
    assert!(
        hardware > 0.05 && (compute / hardware - 1.0).abs() < 0.06,
        "{compute} against {hardware}"
    );
}

#[test]
fn an_engines_own_pipeline_draws_what_ours_does() {
    let mut stage = stage(calm(), blades());
    let target = Target::new(stage.gpu, &eye_level(), 1);
    let source = grass::wgsl::vertex()
        + "@vertex fn own_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> GrassVertex {
            return grass_vertex(index, instance);
        }
        @fragment fn own_fragment(vertex: GrassVertex) -> @location(0) vec4f {
            return vec4f(grass_light(grass_vertex_surface(vertex), 1.0), 1.0);
        }";
    let (groups, triangles) = (
        [Some(stage.grass.draw_layout())],
        wgpu::PrimitiveTopology::TriangleList,
    );
    let own = grass_stage::render_pipeline(
        stage.gpu,
        source,
        "own",
        &groups,
        triangles,
        &target.forward(),
    );
    let (ours, indices) = (
        stage.per_pixel_pipeline(&target),
        stage.grass.indices().clone(),
    );
    let mut view = view(&stage, Raster::Hardware);
    stage.look(&mut view, &eye_level());

    let expected = stage.expose(&view, &target, |pass| view.draw(pass, &ours).unwrap());
    let by_the_view = stage.expose(&view, &target, |pass| {
        pass.set_pipeline(&own);
        view.draw_strips(pass);
    });
    let by_hand = stage.expose(&view, &target, |pass| {
        pass.set_pipeline(&own);
        pass.set_bind_group(0, view.draw_bind_group(), &[]);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        for bin in (2..8).rev() {
            pass.draw_indexed_indirect(view.indirect_arguments(), gpu_scan::Report::offset(bin));
        }
    });
    assert!(expected.coverage() > 0.3 && expected == by_the_view && expected == by_hand);
    assert_eq!(view.blades().size(), 48 * u64::from(small().quality.budget));
}

#[test]
fn usual_colour_and_depth_formats_all_build() {
    use wgpu::TextureFormat::*;
    let stage = stage(calm(), blades());
    let formats = [
        (Bgra8UnormSrgb, Depth24PlusStencil8),
        (Rgb10a2Unorm, Depth16Unorm),
        (Rgba32Float, Depth24Plus),
        (R8Unorm, Depth32Float),
    ];
    for (colour, depth) in formats {
        let built = Pipeline::new(
            &stage.grass,
            &Pass::forward(colour, depth, wgpu::CompareFunction::LessEqual),
        );
        assert!(built.is_ok(), "{built:?}");
    }
}
