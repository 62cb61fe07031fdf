//! The ground and the places on it. A *place* is X and Z in metres from the centre of the map.

use anyhow::{Result, anyhow};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, dvec3};
use terrain_hzb::Heightfield;
use terrain_hzb::import::{Heightmap, Options, Scale};

use super::hills;
use crate::args::Args;

/// Somewhere that the guiding wind can lead to.
pub struct Landmark {
    pub name: &'static str,
    pub place: Vec2,
}

pub struct Land {
    pub heights: Heightfield,
    /// The middle of the map, at height 0.
    pub centre: DVec3,
    /// Whether this is the generated valley, with its lake and pitch, and not someone's heightmap.
    pub is_valley: bool,
    pub landmarks: Vec<Landmark>,
}

impl Land {
    /// The generated valley nearest to `position`.
    pub fn valley(position: DVec2) -> Self {
        let landmarks = [
            ("Golden tree", hills::KNOLL),
            ("Lake gate", hills::GATE),
            ("Standing stones", hills::STONES),
            ("Pitch", hills::PITCH),
        ];
        Self {
            is_valley: true,
            landmarks: landmarks
                .map(|(name, place)| Landmark { name, place })
                .into(),
            ..Self::from_heights(hills::generate(hills::nearest_valley(position)))
        }
    }

    /// The heightmap that `args` name, if any.
    pub fn import(args: &Args) -> Result<Option<Self>> {
        let Some(path) = &args.heightmap else {
            return Ok(None);
        };
        let options = Options {
            encoding: args.encoding,
            raw_size: args.raw_size,
            ..Options::default()
        };
        let scale = Scale {
            cell_size: args.cell_size.map(DVec2::splat),
            height_scale: args.height_scale.map(|scale| scale as f32),
        };
        let heights = Heightmap::open(path, &options).and_then(|map| map.into_heightfield(scale));
        let heights = heights.map_err(|error| anyhow!("cannot use {}: {error}", path.display()))?;
        Ok(Some(Self::from_heights(heights)))
    }

    pub fn from_heights(heights: Heightfield) -> Self {
        let (low, high) = heights.extent();
        let centre = low.midpoint(high);
        let stored = (0..)
            .zip(heights.heights())
            .filter(|(_, height)| !height.is_nan());
        let summit = stored
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map_or(0, |(index, _)| index);
        let summit = glam::uvec2(summit % heights.size().x, summit / heights.size().x);
        let summit = (heights.placement().to_world(summit.as_dvec2()) - centre).as_vec2();
        let landmarks = [("Summit", summit), ("Centre of the map", Vec2::ZERO)];
        Self {
            heights,
            centre: dvec3(centre.x, 0.0, centre.y),
            is_valley: false,
            landmarks: landmarks
                .map(|(name, place)| Landmark { name, place })
                .into(),
        }
    }

    /// The world X and Z of a place.
    pub fn world_xz(&self, place: Vec2) -> DVec2 {
        self.centre.xz() + place.as_dvec2()
    }

    /// The place under a world position.
    pub fn place_of(&self, position: DVec3) -> Vec2 {
        (position - self.centre).xz().as_vec2()
    }

    /// The ground at a place, from the centre of the map; `None` in a hole or off the map.
    pub fn ground_at(&self, place: Vec2) -> Option<Vec3> {
        let height = self.heights.height(self.world_xz(place))?;
        Some(Vec3::new(place.x, height as f32, place.y))
    }

    /// The world position of the ground at a world X and Z. Where there is none, it takes the
    /// greatest height on the map, from which the rest can be seen.
    pub fn standing_at(&self, xz: DVec2) -> DVec3 {
        let highest = || {
            self.heights
                .height_range()
                .map_or(0.0, |(_, highest)| highest)
        };
        dvec3(xz.x, self.heights.height(xz).unwrap_or_else(highest), xz.y)
    }

    pub fn normal_at(&self, place: Vec2) -> Vec3 {
        self.heights.normal(self.world_xz(place)).unwrap_or(Vec3::Y)
    }

    pub fn water_level(&self) -> Option<f32> {
        self.is_valley.then_some(hills::WATER_LEVEL)
    }

    pub fn is_under_water(&self, height: f32) -> bool {
        self.water_level().is_some_and(|level| height < level)
    }
}
