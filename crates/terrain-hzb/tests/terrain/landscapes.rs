//! Generated terrains and random places on them.

use fastrand::Rng;
use glam::{DVec2, DVec3, UVec2};
use proptest::prelude::*;
use terrain_hzb::{GridRect, Heightfield, Placement};

use crate::scenery::{rough, unit_square};

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        failure_persistence: None,
        ..Default::default()
    }
}

/// A world position on the map, or up to `beyond` of its width outside.
pub fn place(field: &Heightfield, beyond: f64, rng: &mut Rng) -> DVec2 {
    let (low, high) = field.extent();
    low + (high - low) * (unit_square(rng) * (1.0 + 2.0 * beyond) - beyond)
}

pub fn rect_in(size: UVec2, longest: u32, rng: &mut Rng) -> GridRect {
    let min = UVec2::new(rng.u32(..size.x), rng.u32(..size.y));
    let end = min + UVec2::new(rng.u32(1..=longest), rng.u32(1..=longest));
    GridRect {
        min,
        end: end.min(size),
    }
}

/// Any shape up to `longest` a side, near or far from the world's origin, half of them with holes.
pub fn any_landscape(longest: u32) -> impl Strategy<Value = (Heightfield, Rng)> {
    (2..=longest, 2..=longest, any::<bool>(), any::<u64>()).prop_map(|(x, z, holes, seed)| {
        let mut rng = Rng::with_seed(seed);
        let size = UVec2::new(x, z);
        let scale = [0.25, 1.0, 30.0][rng.usize(..3)];
        let placement = Placement {
            corner: DVec3::new(1e6, 700.0, -1e6) * f64::from(rng.u8(..2)),
            cell_size: (unit_square(&mut rng) + 0.5) * scale,
        };
        let slope = scale as f32 * rng.f32();
        let mut field = rough(size, placement, 4.0 + rng.f32() * 60.0, slope, seed);
        for _ in 0..rng.u32(1..6) * u32::from(holes) {
            field
                .edit(rect_in(size, 4, &mut rng), |_, _| f32::NAN)
                .unwrap();
        }
        (field, rng)
    })
}
