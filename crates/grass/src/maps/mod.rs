//! Painted maps, on the CPU.

#[cfg(feature = "png")]
mod file;
mod textures;

#[cfg(feature = "png")]
pub use file::MapsFileError;
use glam::{DVec2, UVec2, Vec3};
pub(crate) use textures::MapTextures;

use crate::Error;
use crate::error::{check, check_position};

/// The most texels along one side of the [`Maps`].
pub const MAX_MAP_SIDE: u32 = 4096;

/// What the maps say at one place. Each number is clamped to its range and stored in eight bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texel {
    /// Multiplies the plants' height, from 0 to 1. Below 0.7, flowers and seeds are mown off.
    pub height: f32,
    /// Multiplies the field's density, from 0 to 1.
    pub density: f32,
    /// A baked shadow: 0 in shade and 1 in the sun.
    pub sunlight: f32,
    /// Multiplies the colour, each channel from 0 to just under 2.
    pub tint: Vec3,
    /// An index into the settings' species, which then grows alone. `None`, or an index that the
    /// settings lack, grows the natural mix.
    pub species: Option<u8>,
}

impl Texel {
    /// Grass as the settings give it.
    pub const GROWN: Self = Self {
        height: 1.0,
        density: 1.0,
        sunlight: 1.0,
        tint: Vec3::ONE,
        species: None,
    };

    /// No grass.
    pub const BARE: Self = Self {
        density: 0.0,
        ..Self::GROWN
    };

    const UNTINTED: f32 = 128.0;

    /// As in `habitat.wgsl`: the amounts, then the tint.
    fn pack(self) -> [[u8; 4]; 2] {
        let [height, density, sunlight] =
            [self.height, self.density, self.sunlight].map(|amount| (amount * 255.0).round() as u8);
        let species = self.species.map_or(0, |index| index.saturating_add(1));
        let tint = (self.tint * Self::UNTINTED).round().as_u8vec3().extend(0);
        [[height, density, sunlight, species], tint.to_array()]
    }

    fn unpack([[height, density, sunlight, species], [red, green, blue, _]]: [[u8; 4]; 2]) -> Self {
        Self {
            height: f32::from(height) / 255.0,
            density: f32::from(density) / 255.0,
            sunlight: f32::from(sunlight) / 255.0,
            tint: Vec3::from([red, green, blue].map(f32::from)) / Self::UNTINTED,
            species: species.checked_sub(1),
        }
    }
}

/// Where maps lie in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    corner: DVec2,
    pub texel_size: f64,
}

impl Placement {
    pub fn stored_position(self, position: DVec2) -> DVec2 {
        (position - self.corner) / self.texel_size + 1.0
    }
}

/// Height, density, shadow, tint and species, painted over a rectangle of the world's x and z.
/// Values are blended between texel centres.
#[derive(Clone, Debug, PartialEq)]
pub struct Maps {
    placement: Placement,
    /// With a border of one texel that holds what lies outside, which a clamping sampler extends for ever.
    stored_size: UVec2,
    amounts: Vec<[u8; 4]>,
    tints: Vec<[u8; 4]>,
}

impl Maps {
    /// Maps of `size` texels from `corner`, their lowest x and z. They start as `everywhere`, which
    /// is also what lies outside them.
    pub fn new(
        corner: DVec2,
        texel_size: f64,
        size: UVec2,
        everywhere: Texel,
    ) -> Result<Self, Error> {
        check_position("corner", corner.extend(0.0))?;
        check("texel_size", texel_size as f32, 0.001..=10_000.0)?;
        check("size.x", size.x as f32, 1.0..=MAX_MAP_SIDE as f32)?;
        check("size.y", size.y as f32, 1.0..=MAX_MAP_SIDE as f32)?;
        let stored_size = size + 2;
        let [amounts, tints] = everywhere
            .pack()
            .map(|texel| vec![texel; stored_size.element_product() as usize]);
        Ok(Self {
            placement: Placement { corner, texel_size },
            stored_size,
            amounts,
            tints,
        })
    }

    /// What a field without maps uses.
    pub(crate) fn unpainted() -> Self {
        Self::new(DVec2::ZERO, 1.0, UVec2::ONE, Texel::GROWN).expect("one texel is in range")
    }

    /// The lowest x and z that they cover.
    pub fn corner(&self) -> DVec2 {
        self.placement.corner
    }

    /// Metres along a texel's side.
    pub fn texel_size(&self) -> f64 {
        self.placement.texel_size
    }

    /// Texels along x and z.
    pub fn size(&self) -> UVec2 {
        self.stored_size - 2
    }

    /// The texel that holds a world x and z.
    pub fn at(&self, position: DVec2) -> Texel {
        let texel = self.placement.stored_position(position).as_uvec2();
        self.texel(self.index(texel.min(self.stored_size - 1)))
    }

    /// Calls `brush` with each texel whose centre lies from `low` to `high`, and that centre.
    /// Once a field holds the maps, use [`Field::paint`](crate::Field::paint).
    pub fn paint(&mut self, low: DVec2, high: DVec2, mut brush: impl FnMut(DVec2, &mut Texel)) {
        let Some([first, end]) = self.texels_within(low, high) else {
            return;
        };
        for y in first.y..end.y {
            for x in first.x..end.x {
                let stored = UVec2::new(x, y);
                let index = self.index(stored);
                let mut texel = self.texel(index);
                brush(
                    self.corner() + (stored.as_dvec2() - 0.5) * self.texel_size(),
                    &mut texel,
                );
                [self.amounts[index], self.tints[index]] = texel.pack();
            }
        }
    }

    /// The first stored texel and the one past the last, if there are any.
    pub(crate) fn texels_within(&self, low: DVec2, high: DVec2) -> Option<[UVec2; 2]> {
        let first = (self.placement.stored_position(low) - 0.5)
            .ceil()
            .as_uvec2()
            .max(UVec2::ONE);
        let end = (self.placement.stored_position(high) + 0.5)
            .floor()
            .as_uvec2()
            .min(self.stored_size - 1);
        (low.cmple(high).all() && first.cmplt(end).all()).then_some([first, end])
    }

    fn index(&self, stored: UVec2) -> usize {
        (stored.y * self.stored_size.x + stored.x) as usize
    }

    fn texel(&self, index: usize) -> Texel {
        Texel::unpack([self.amounts[index], self.tints[index]])
    }
}
