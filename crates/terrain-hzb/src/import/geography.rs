//! Spacing on the WGS 84 ellipsoid.

use glam::DVec2;

const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// The metres east and north that a step of longitude and latitude covers at `latitude`.
pub fn degrees_to_metres(step: DVec2, latitude: f64) -> DVec2 {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let squash = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let prime_vertical = EQUATORIAL_RADIUS / squash.sqrt();
    let meridian = prime_vertical * (1.0 - ECCENTRICITY_SQUARED) / squash;
    step.map(f64::to_radians) * DVec2::new(prime_vertical * cos, meridian)
}

/// The metres on the ground in one Web Mercator metre, at `northing`.
pub fn web_mercator_scale(northing: f64) -> f64 {
    (northing / EQUATORIAL_RADIUS).cosh().recip()
}

/// Whether a grid that names no coordinate system is in degrees: its cells are under a tenth of a
/// unit, and its corner is a longitude and latitude other than the zero of a local survey.
pub fn looks_like_degrees(step: DVec2, corner: DVec2) -> bool {
    let on_globe = corner.abs().cmple(DVec2::new(360.0, 90.1)).all();
    step.max_element() < 0.1 && on_globe && corner.abs().cmpgt(step).any()
}
