//! Sculpted ground, kept as the dabs of the brush. They lie in the world as the painted maps do, so
//! a saved sculpture suits any heightmap.

use anyhow::{Result, ensure};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use terrain_hzb::{GridRect, Heightfield};

use crate::art::smoothstep;
use crate::settings::check;

/// One frame of raising or lowering, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dab {
    /// A world X and Z.
    pub centre: DVec2,
    pub radius: f32,
    /// At the centre. It eases to nothing at the rim.
    pub rise: f32,
}

impl Dab {
    pub fn validate(&self) -> Result<()> {
        ensure!(self.centre.is_finite(), "`centre` must be finite");
        check("radius", self.radius, 1e-3..=1e6)?;
        check("rise", self.rise, -1e6..=1e6)
    }

    fn press(self, heights: &mut Heightfield) -> Result<()> {
        let placement = heights.placement();
        let corner = |offset: f32| placement.to_grid(self.centre + f64::from(offset));
        let [min, end] = [-self.radius, self.radius].map(|to| corner(to).ceil().as_uvec2());
        let rect = GridRect { min, end }.intersect(heights.vertices());
        if !rect.is_empty() {
            heights.edit(rect, |vertex, height| {
                let distance = placement.to_world(vertex.as_dvec2()).distance(self.centre);
                height + self.rise * smoothstep(self.radius, 0.0, distance as f32)
            })?;
        }
        Ok(())
    }
}

/// The dabs that a heightfield has taken, oldest first.
#[derive(Default)]
pub struct Sculpture(Vec<Dab>);

impl Sculpture {
    pub fn dabs(&self) -> &[Dab] {
        &self.0
    }

    pub fn add(&mut self, heights: &mut Heightfield, dab: Dab) -> Result<()> {
        dab.press(heights)?;
        self.0.push(dab);
        Ok(())
    }

    /// Takes back the dabs that `wanted` lacks, to within rounding, and adds the rest.
    pub fn replace(&mut self, heights: &mut Heightfield, wanted: &[Dab]) -> Result<()> {
        let pairs = self.0.iter().zip(wanted);
        let common = pairs.take_while(|(have, want)| have == want).count();
        while let Some(&last) = self.0[common..].last() {
            let rise = -last.rise;
            Dab { rise, ..last }.press(heights)?;
            self.0.pop();
        }
        (wanted[common..].iter()).try_for_each(|&dab| self.add(heights, dab))
    }
}
