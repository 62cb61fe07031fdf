//! The wind on the CPU and in WGSL, and its effects.

mod ambient;
mod bad_input;
#[cfg(feature = "gpu")]
mod drawing;
#[cfg(feature = "gpu")]
mod effects;
mod guide;
#[cfg(feature = "gpu")]
mod scene;
#[cfg(feature = "gpu")]
mod shader;
mod sources;

use std::time::Duration;

use glam::{DVec3, Vec3};
use wind_field::Wind;

const FRAME: Duration = Duration::from_nanos(16_666_667);

fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

/// Random points within `reach` metres of `centre`, near its height.
fn scatter(centre: DVec3, reach: f64, count: usize) -> Vec<DVec3> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut offset = || DVec3::from_array([(); 3].map(|()| 2.0 * random.f64() - 1.0));
    let extent = DVec3::new(reach, 2.0, reach);
    (0..count).map(|_| centre + extent * offset()).collect()
}

/// The root mean square change at `points` over the last frame, in metres a second.
fn change(wind: &Wind, points: &[DVec3]) -> f32 {
    let squared = |&at: &DVec3| (wind.velocity(at) - wind.velocity_previous(at)).length_squared();
    (points.iter().map(squared).sum::<f32>() / points.len() as f32).sqrt()
}

/// The largest [`change`] over the next `frames`.
fn largest_change(wind: &mut Wind, points: &[DVec3], frames: u32) -> f32 {
    let changes = (0..frames).map(|_| {
        wind.advance(FRAME);
        change(wind, points)
    });
    changes.max_by(f32::total_cmp).unwrap()
}

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3, tolerance: f32) {
    let near = actual.abs_diff_eq(expected, tolerance);
    assert!(near, "{actual} is not {expected}");
}
