//! Generated terrain, cameras and boxes. The benchmarks use this file too.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use fastrand::Rng;
use glam::camera::rh::{proj::directx, view};
use glam::{DVec2, DVec3, UVec2, Vec3};
use terrain_hzb::{Heightfield, Instance, Placement, View};

pub fn unit_square(rng: &mut Rng) -> DVec2 {
    DVec2::new(rng.f64(), rng.f64())
}

/// Fractal noise with features from `wavelength` cells down to 2. Each octave rises about `slope`
/// metres in a cell.
pub fn rough(
    size: UVec2,
    placement: Placement,
    wavelength: f32,
    slope: f32,
    seed: u64,
) -> Heightfield {
    let mut noise = FastNoiseLite::with_seed(seed as i32);
    noise.set_noise_type(Some(NoiseType::Perlin));
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(wavelength.log2() as i32));
    noise.set_frequency(Some(wavelength.recip()));
    let height = |at: UVec2| {
        let at = at.as_dvec2() + 0.37;
        noise.get_noise_2d(at.x, at.y) * wavelength * slope * 2.0
    };
    Heightfield::from_fn(size, placement, height).unwrap()
}

/// The world position `lift` metres over the ground, or over the highest ground where there is none.
pub fn above(field: &Heightfield, xz: DVec2, lift: f64) -> DVec3 {
    let highest = field.height_range().map_or(0.0, |range| range.1);
    DVec3::new(xz.x, field.height(xz).unwrap_or(highest) + lift, xz.y)
}

/// A 16:9 camera with a vertical field of view of 60 degrees and reversed Z.
pub fn camera(eye: Vec3, direction: Vec3) -> View {
    let projection = directx::perspective_infinite_reverse(60f32.to_radians(), 16.0 / 9.0, 0.1);
    View::new(
        view::look_to_mat4(eye, direction.normalize(), Vec3::Y),
        projection,
    )
}

/// A box `width` metres square at `xz`, from the lowest ground under it to `tall` over the highest.
pub fn standing_box(
    field: &Heightfield,
    anchor: DVec3,
    xz: DVec2,
    width: f64,
    tall: f64,
) -> Instance {
    let (low, high) = (xz - width / 2.0, xz + width / 2.0);
    let level = above(field, xz, 0.0).y;
    let (lowest, highest) = field.bounds(low, high).unwrap_or((level, level));
    let corner = |xz: DVec2, y| (DVec3::new(xz.x, y, xz.y) - anchor).as_vec3();
    Instance::from_box(corner(low, lowest), corner(high, highest + tall))
}
