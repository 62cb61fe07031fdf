//! Brushes that mow, plant and sculpt.

use anyhow::Result;
use clap::ValueEnum;
use glam::{DVec2, DVec3, FloatExt, Vec3Swizzles};
use grass::{Field, Texel};

use crate::art::smoothstep;
use crate::world::World;
use crate::world::garden::MOWN_HEIGHT;
use crate::world::sculpture::Dab;

/// How quickly grass takes the brush, each second.
const PAINT_RATE: f32 = 14.0;
/// Metres a second at the middle of the brush, for each metre of its radius.
const SCULPT_RATE: f32 = 0.35;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Tool {
    None,
    Mow,
    Plant,
    Raise,
    Lower,
}

pub struct Brush {
    pub tool: Tool,
    /// In metres.
    pub radius: f32,
    /// What it plants: an index into the species, or their natural mix.
    pub species: Option<u8>,
}

impl Brush {
    /// Its radius on this land: sculpting needs to reach a few vertices.
    pub fn reach(&self, world: &World) -> f32 {
        let cell = world.land.heights.placement().cell_size.max_element() as f32;
        match self.tool {
            Tool::Raise | Tool::Lower => self.radius.max(2.0 * cell),
            _ => self.radius,
        }
    }

    /// Presses it on the ground at `centre` for `seconds`.
    pub fn apply(
        &self,
        centre: DVec3,
        seconds: f32,
        world: &mut World,
        field: &mut Field,
    ) -> Result<()> {
        let (centre, reach) = (centre.xz(), self.reach(world));
        let (low, high) = (centre - f64::from(reach), centre + f64::from(reach));
        let weight = |at: DVec2| smoothstep(reach, 0.7 * reach, at.distance(centre) as f32);
        let share = |at| weight(at) * (1.0 - (-PAINT_RATE * seconds).exp());
        let dab = |sign: f32| Dab {
            centre,
            radius: reach,
            rise: sign * SCULPT_RATE * reach * seconds,
        };
        if matches!(self.tool, Tool::Mow | Tool::Plant) {
            let is_mapped = field.maps().is_some_and(|maps| {
                let texel = (centre - maps.corner()) / maps.texel_size();
                texel.min_element() >= 0.0 && texel.cmplt(maps.size().as_dvec2()).all()
            });
            anyhow::ensure!(
                is_mapped,
                "The painted maps do not reach this far from the start."
            );
        }
        match self.tool {
            Tool::None => {}
            Tool::Mow => field.paint(low, high, |at, texel| {
                texel.height = texel.height.lerp(MOWN_HEIGHT, share(at))
            })?,
            Tool::Plant => field.paint(low, high, |at, texel| {
                texel.height = texel.height.lerp(Texel::GROWN.height, share(at));
                texel.density = texel.density.lerp(Texel::GROWN.density, share(at));
                if weight(at) > 0.5 {
                    texel.species = self.species;
                }
            })?,
            Tool::Raise => world.sculpt(dab(1.0))?,
            Tool::Lower => world.sculpt(dab(-1.0))?,
        }
        Ok(())
    }
}
