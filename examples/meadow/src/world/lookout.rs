//! Finds somewhere to start on a map that nobody has seen before.

use glam::{DVec2, DVec3, UVec2, Vec3, Vec3Swizzles, uvec2};
use terrain_hzb::{GridRect, Heightfield, Ray};

use super::camera::direction;

const CANDIDATES: UVec2 = uvec2(21, 21);
/// Across the view, and down it.
const RAYS: UVec2 = uvec2(7, 8);
const EYE_HEIGHT: f64 = 1.7;
/// Metres. Haze hides what lies farther off.
const FARTHEST: f64 = 4000.0;

/// The world X and Z of a gentle, sunny spot with much land in view to the north.
pub fn find(heights: &Heightfield, to_sun: Vec3) -> DVec2 {
    let (low, high) = heights.extent();
    let spacing = (high - low) * 0.7 / CANDIDATES.as_dvec2();
    let grid = GridRect::new(UVec2::ZERO, CANDIDATES).points();
    let spots =
        grid.map(|at| low.midpoint(high) + (at.as_dvec2() - (CANDIDATES / 2).as_dvec2()) * spacing);
    let scored = spots.filter_map(|spot| Some((merit(heights, spot, to_sun)?, spot)));
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(low.midpoint(high), |(_, spot)| spot)
}

fn merit(heights: &Heightfield, spot: DVec2, to_sun: Vec3) -> Option<f64> {
    let eye = DVec3::new(spot.x, heights.height(spot)? + EYE_HEIGHT, spot.y);
    let hit = |direction: Vec3| {
        heights.cast_ray(&Ray {
            max_distance: FARTHEST,
            ..Ray::new(eye, direction.into())
        })
    };
    let fan = GridRect::new(UVec2::ZERO, RAYS).points();
    let hits = fan.filter_map(|at| {
        hit(direction(
            at.x as f32 * 12.0 - 36.0,
            4.0 - at.y as f32 * 2.0,
        ))
    });
    let view: f64 = hits.map(|hit| hit.distance.sqrt()).sum();

    // Grass should fill the bottom of the picture, on a slope that the sun reaches.
    let foreground = hit(direction(0.0, -16.0)).filter(|hit| hit.distance < 25.0);
    let normal = foreground
        .and_then(|hit| heights.normal(hit.position.xz()))
        .unwrap_or_default();
    let is_pleasant =
        normal.y > 0.93 && normal.dot(to_sun) > 0.6 * to_sun.y && hit(to_sun).is_none();
    Some(if is_pleasant { view } else { view * 1e-3 })
}
