//! Everything the demo draws is generated here at start-up: it ships no assets.

pub mod models;
pub mod textures;

/// Eases from 0 at `from` to 1 at `to`. Either may be the larger.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A random number from `low` to `high`.
pub fn between(random: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}
