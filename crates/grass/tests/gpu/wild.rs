//! Whatever it is given, grass answers with a typed error or a sane picture. A validation error panics.

use std::cell::{Cell, RefCell};

use glam::camera::rh::proj::directx;
use glam::{DVec3, Mat4, Vec2, Vec3};
use grass::{Answers, Camera, Frame, Preset, Raster, Settings, Trampler, ViewSettings};
use grass_stage::Target;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestRunner};

use crate::support::*;

/// Everything that one frame is made from.
#[derive(Clone, Debug)]
struct Inputs {
    settings: Settings,
    view: ViewSettings,
    time: f32,
    origin: Vec3,
    sun: Vec3,
    trampler: (Vec3, Vec3, f32),
    eye: Vec3,
    pitch: f32,
    /// Vertical field of view, near and far.
    lens: Vec3,
    size: [f32; 2],
    jitter: Vec2,
    stretch: f32,
    budget: f32,
    split: f32,
}

impl Inputs {
    fn numbers(&mut self) -> Vec<&mut f32> {
        let Settings {
            density,
            patch_size,
            dryness,
            roughness,
            clumps,
            limits,
            trampling,
            species,
            ..
        } = &mut self.settings;
        let quality = &mut self.view.quality;
        let mut numbers = vec![
            density,
            patch_size,
            dryness,
            roughness,
            &mut clumps.size,
            &mut clumps.pull,
            &mut limits.slope,
            &mut limits.altitude_fade,
            &mut trampling.recovery,
            &mut trampling.range,
            &mut quality.range,
            &mut quality.density,
            &mut quality.thinnest,
            &mut quality.curve_error,
            &mut self.time,
            &mut self.trampler.2,
            &mut self.pitch,
            &mut self.jitter.x,
            &mut self.stretch,
            &mut self.budget,
            &mut self.split,
        ];
        let first = &mut species[0];
        numbers.extend([
            &mut first.weight,
            &mut first.width,
            &mut first.lean,
            &mut first.curl,
            &mut first.stiffness,
        ]);
        numbers.extend(first.height.iter_mut().chain(&mut self.size));
        for vector in [
            &mut self.origin,
            &mut self.sun,
            &mut self.trampler.0,
            &mut self.trampler.1,
            &mut self.eye,
            &mut self.lens,
        ] {
            numbers.extend(AsMut::<[f32; 3]>::as_mut(vector));
        }
        numbers
    }

    fn camera(&self, is_orthographic: bool) -> Camera<'static> {
        let [fov, near, far] = self.lens.to_array();
        let projection = if is_orthographic {
            directx::orthographic(-fov, fov, -fov, fov, near, far)
        } else {
            directx::perspective(fov, 1.5, near, far)
        };
        let turn = Mat4::from_scale(Vec3::new(self.stretch, 1.0, 1.0))
            * Mat4::from_rotation_x(-self.pitch.to_radians());
        // Sizes between these and the device's limit are sane, but too slow to draw here.
        let size = self.size.map(|side| {
            if side > 9000.0 {
                side as u32
            } else {
                side.min(96.0) as u32
            }
        });
        Camera {
            jitter: self.jitter,
            ..Camera::new(turn * Mat4::from_translation(-self.eye), projection, size)
        }
    }
}

fn inputs() -> impl Strategy<Value = Inputs> {
    let odd = [
        f32::NAN,
        f32::INFINITY,
        f32::MAX,
        -f32::MAX,
        1e9,
        1e6,
        1e4,
        1800.0,
        1e-3,
        1e-30,
        0.0,
        -1.0,
        -90.0,
        90.0,
        1.0,
        8.0,
    ];
    let value = prop_oneof![select(odd.to_vec()), 0.0_f32..1.0, -3.0_f32..20.0];
    let changes = prop::collection::vec((any::<prop::sample::Index>(), value), 0..4);
    (select(Preset::ALL.to_vec()), any::<bool>(), changes).prop_map(
        |(preset, motion_vectors, changes)| {
            let mut inputs = Inputs {
                settings: preset.settings(),
                view: ViewSettings {
                    motion_vectors,
                    ..small()
                },
                time: 1.0,
                origin: Vec3::ZERO,
                sun: Vec3::ONE,
                trampler: (Vec3::NEG_Z, Vec3::X, 0.5),
                eye: Vec3::Y,
                pitch: -20.0,
                lens: Vec3::new(1.0, 0.1, 500.0),
                size: [48.0, 32.0],
                jitter: Vec2::ZERO,
                stretch: 1.0,
                budget: 4000.0,
                split: 8.0,
            };
            for (index, value) in changes {
                **index.get_mut(&mut inputs.numbers()) = value;
            }
            inputs.view.quality.budget = inputs.budget as u32;
            inputs.view.raster = Raster::Split(inputs.split);
            inputs
        },
    )
}

#[test]
fn wild_settings_and_cameras_give_an_error_or_a_sane_picture() {
    let stage = stage(Answers::default(), blades());
    let view = view(&stage, Raster::default());
    let state = RefCell::new((stage, view));
    let [refused, drawn] = [Cell::new(0), Cell::new(0)];
    let mut runner = TestRunner::new(Config {
        failure_persistence: None,
        max_shrink_iters: 40,
        ..Config::default()
    });
    let outcome = runner.run(&(inputs(), any::<bool>()), |(inputs, is_orthographic)| {
        let (stage, view) = &mut *state.borrow_mut();
        let (position, motion, radius) = inputs.trampler;
        let mut frame = Frame {
            time: inputs.time.into(),
            origin: inputs.origin.into(),
            tramplers: &[Trampler {
                position: DVec3::from(position),
                axis: Vec3::ZERO,
                radius,
                motion,
            }],
            ..Frame::default()
        };
        frame.lighting.sun_direction = inputs.sun;
        let camera = inputs.camera(is_orthographic);
        let prepared = stage.gpu.run(|encoder| {
            stage.field.set_settings(&inputs.settings)?;
            view.set_settings(inputs.view)?;
            stage.field.prepare(encoder, &frame)?;
            view.prepare(encoder, &stage.field, &camera)
        });
        if prepared.is_err() {
            refused.set(refused.get() + 1);
            return Ok(());
        }
        let target = Target::new(stage.gpu, &camera, 1);
        let pipeline = stage.pipeline(&target);
        stage
            .gpu
            .run(|encoder| view.draw(&mut target.begin(encoder), &pipeline))
            .unwrap();
        let image = grass_stage::Image::read(stage.gpu, &target.colour);
        prop_assert!(image.pixels.iter().all(|pixel| pixel.is_finite()
            && pixel.min_element() >= 0.0
            && pixel.max_element() < 20.0));
        drawn.set(drawn.get() + u32::from(image.coverage() > 0.0));
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(
        refused.get() > 20 && drawn.get() > 20,
        "{refused:?} refused, {drawn:?} drawn"
    );
}
