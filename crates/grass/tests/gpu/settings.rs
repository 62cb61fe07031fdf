use glam::{DVec3, Vec3};
use grass::{
    Answer, Answers, Camera, Error, Field, Frame, Grass, Mesh, Preset, Raster, Settings, Tier,
    View, ViewSettings,
};
use grass_stage::Stage;
use test_support::Gpu;

use crate::support::*;

#[test]
fn presets_and_tiers_are_in_range() {
    assert!(
        Preset::ALL
            .iter()
            .all(|preset| preset.settings().check().is_ok())
    );
    assert!(Tier::ALL.iter().all(|tier| {
        ViewSettings {
            quality: tier.quality(),
            ..small()
        }
        .check()
        .is_ok()
    }));
    assert_eq!(ViewSettings::shadow(30.0).check(), Ok(()));
    assert_eq!(Tier::Ultra.quality().range, 600.0);
}

#[test]
fn a_bad_setting_is_named_with_its_range_and_changes_nothing() {
    let mut stage = stage(calm(), blades());
    let mut bad = Settings::default();
    bad.species[1].lush.tip.y = 2.0;
    let message = stage.field.set_settings(&bad).unwrap_err().to_string();
    assert_eq!(
        message,
        "`species[1].lush.tip` is 2, but must be from 0 to 1"
    );
    assert_eq!(stage.field.settings(), &blades());

    let mut view = view(&stage, Raster::default());
    assert_eq!(
        view.set_settings(ViewSettings {
            samples: 8,
            ..small()
        }),
        Err(Error::Samples(8))
    );
    let mut huge = small();
    huge.quality.budget = 4_000_000;
    let message = view.set_settings(huge).unwrap_err().to_string();
    assert!(
        message.contains("`max_storage_buffer_binding_size`"),
        "{message}"
    );
    assert_eq!(view.settings(), &small());
}

#[test]
fn objects_used_out_of_turn_say_so() {
    let stage = stage(calm(), blades());
    let gpu = stage.gpu;
    let mut view = view(&stage, Raster::default());
    let mut prepare =
        |field: &Field, camera: &Camera| gpu.run(|encoder| view.prepare(encoder, field, camera));
    let fresh = Field::new(&stage.grass, blades()).unwrap();
    assert_eq!(prepare(&fresh, &eye_level()), Err(Error::FieldNotPrepared));
    assert_eq!(
        prepare(&crate::support::stage(calm(), blades()).field, &eye_level()),
        Err(Error::ForeignField)
    );
    let layout = gpu.storage_layout(wgpu::ShaderStages::COMPUTE, 0);
    let group = gpu.bind_buffers(&layout, &[]);
    assert_eq!(
        prepare(
            &stage.field,
            &Camera {
                occlusion: Some(&group),
                ..eye_level()
            }
        ),
        Err(Error::UnansweredOcclusion)
    );

    let wind = Some(Answer::new(calm().wind.unwrap().wgsl, &layout));
    let grass = Grass::new(
        &gpu.device,
        &gpu.queue,
        Answers {
            wind,
            ..Answers::default()
        },
    )
    .unwrap();
    let mut field = Field::new(&grass, blades()).unwrap();
    assert_eq!(
        gpu.run(|encoder| field.prepare(encoder, &Frame::default())),
        Err(Error::MissingBindGroup("wind"))
    );
}

#[test]
fn a_frame_that_is_never_submitted_leaves_no_mark() {
    let [clean, abandoned] = [false, true].map(|abandons| {
        let mut stage = Stage::new(Gpu::baseline(), calm(), blades());
        if abandons {
            let mut encoder = stage.gpu.device.create_command_encoder(&Default::default());
            stage
                .field
                .prepare(&mut encoder, &Frame::default())
                .unwrap();
        }
        stage.advance(&Frame::default());
        let mut view = view(&stage, Raster::default());
        stage.photograph(&mut view, &eye_level(), 1)
    });
    assert!(clean.coverage() > 0.3 && clean == abandoned);
}

#[test]
fn bad_meshes_are_refused() {
    let mut stage = stage(calm(), blades());
    let mut error = |far: f32, last: u32| {
        let positions = [Vec3::ZERO, Vec3::Z * far, Vec3::X * far];
        stage
            .field
            .set_mesh(Some(&Mesh {
                positions: &positions,
                triangles: &[[0, 1, last]],
                ..Mesh::default()
            }))
            .unwrap_err()
    };
    assert!(matches!(error(1.0, 3), Error::MeshIndex { vertex: 3, .. }));
    assert!(matches!(error(f32::NAN, 2), Error::OutOfRange { .. }));
    assert!(matches!(error(1e6, 2), Error::MeshTooLarge(_)));
}

#[test]
fn a_mesh_is_the_same_however_its_vertices_are_listed() {
    let [a, b, c, d] =
        [(-9.0, -9.0), (-9.0, 9.0), (9.0, -9.0), (9.0, 9.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let mut stage = stage(calm(), blades());
    let mut picture = |positions: &[Vec3], normals: &[Vec3], triangles: &[[u32; 3]]| {
        let mesh = Mesh {
            positions,
            normals,
            triangles,
            ..Mesh::default()
        };
        stage.field.set_mesh(Some(&mesh)).unwrap();
        stage.advance(&Frame::default());
        let mut view = view(&stage, Raster::Hardware);
        stage.photograph(&mut view, &eye_level(), 1)
    };
    let apart = picture(&[a, b, c, c, b, d], &[], &[[0, 1, 2], [3, 4, 5]]);
    let (with_a_stray, shared) = ([d, Vec3::NAN, c, b, a], [[4, 3, 2], [2, 3, 0]]);
    let upright = picture(&with_a_stray, &[Vec3::Y * 3.0; 5], &shared);
    let tilted = picture(&with_a_stray, &[Vec3::new(0.4, 1.0, 0.0); 5], &shared);
    assert!(apart.coverage() > 0.3 && apart.share_changed(&upright, 0.01) < 1e-3);
    assert!(apart.share_changed(&tilted, 0.01) > 0.1);
}

#[test]
fn a_view_switched_at_run_time_draws_what_a_new_one_would() {
    let mut stage = stage(Answers::default(), Settings::default());
    let mut switched = view(&stage, Raster::Hardware);
    for (tier, samples, raster) in [
        (Tier::Low, 4, Raster::Compute),
        (Tier::Ultra, 1, Raster::default()),
        (Tier::Medium, 4, Raster::Hardware),
    ] {
        let settings = ViewSettings {
            quality: tier.quality(),
            samples,
            raster,
            ..small()
        };
        switched.set_settings(settings).unwrap();
        let mut fresh = View::new(&stage.field, settings).unwrap();
        assert!(
            stage.photograph(&mut switched, &eye_level(), samples)
                == stage.photograph(&mut fresh, &eye_level(), samples)
        );
        assert_eq!(switched.gpu_bytes(), fresh.gpu_bytes());
    }
}

#[test]
fn a_field_is_rebuilt_from_its_settings_and_maps_after_the_device_is_lost() {
    let doomed: &Gpu = Box::leak(Box::new(Gpu::new(
        wgpu::Features::empty(),
        Default::default(),
    )));
    let photograph = |stage: &mut Stage| {
        stage.advance(&Frame {
            time: 2.0,
            origin: DVec3::X,
            ..Frame::default()
        });
        let mut view = view(stage, Raster::default());
        stage.photograph(&mut view, &eye_level(), 1)
    };
    let mut lost = Stage::new(doomed, Answers::default(), Preset::Alpine.settings());
    lost.field.set_maps(
        grass::Maps::new([-8.0; 2].into(), 0.5, [32; 2].into(), grass::Texel::GROWN).ok(),
    );
    lost.field
        .paint([0.0, -8.0].into(), [2.0, 0.0].into(), |_, texel| {
            texel.density = 0.0
        })
        .unwrap();
    let before = photograph(&mut lost);

    // A host may carry on for a frame before it hears of the loss, and wgpu reports errors meanwhile.
    doomed.device.on_uncaptured_error(std::sync::Arc::new(drop));
    doomed.device.destroy();
    drop(View::new(&lost.field, small()));
    let mut rebuilt = Stage::new(
        Gpu::baseline(),
        Answers::default(),
        lost.field.settings().clone(),
    );
    rebuilt.field.set_maps(lost.field.maps().cloned());
    assert!(before.coverage() > 0.1 && before == photograph(&mut rebuilt));
}

#[cfg(feature = "serde")]
#[test]
fn settings_come_back_from_a_file_and_a_misspelt_key_is_named() {
    for settings in Preset::ALL.map(Preset::settings) {
        assert_eq!(
            toml::from_str(&toml::to_string(&settings).unwrap()),
            Ok(settings)
        );
    }
    let view = ViewSettings {
        compaction: grass::Compaction::Atomic,
        ..ViewSettings::shadow(9.0)
    };
    assert_eq!(toml::from_str(&toml::to_string(&view).unwrap()), Ok(view));
    assert_eq!(
        toml::from_str("density = 50"),
        Ok(Settings {
            density: 50.0,
            ..Settings::default()
        })
    );
    for (text, key) in [
        ("densty = 50", "densty"),
        ("[[species]]\nshape.flower.cuont = 3", "cuont"),
        ("clumps.pul = 0", "pul"),
    ] {
        assert!(
            toml::from_str::<Settings>(text)
                .unwrap_err()
                .message()
                .contains(key)
        );
    }
    assert!(
        toml::from_str::<grass::Quality>("rnage = 1")
            .unwrap_err()
            .message()
            .contains("rnage")
    );
}
