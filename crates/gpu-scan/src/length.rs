//! How many items there are, and how many workgroups that takes.
//!
//! No dispatch is indirect, since wgpu validates each of those with a dispatch of its own. Kernels loop over
//! their tiles instead, so any number of workgroups covers any length, and spare ones return at once.

use crate::binding::Binding;
use crate::error::check_range;
use crate::{Error, Kernels, MAX_CAPACITY};

/// Enough to fill the largest GPUs, and few enough that launching idle ones costs next to nothing.
const RESIDENT_WORKGROUPS: u32 = 2048;
/// With fewer workgroups than this, a large GPU is waiting on latency.
const BUSY_WORKGROUPS: u32 = 512;
/// A CPU pays dearly for each workgroup, but lavapipe cuts short the loops of one that runs too long.
const SOFTWARE_TILES_EACH: u32 = 16;
const SOFTWARE_WORKGROUPS: u32 = 32;

/// A descriptor's `capacity` and `length`.
#[derive(Clone, Debug)]
pub(crate) struct Length {
    pub capacity: u32,
    pub stored: Option<Binding>,
}

impl Length {
    pub fn new(
        kernels: &Kernels,
        capacity: u32,
        stored: Option<wgpu::BufferSlice>,
    ) -> Result<Self, Error> {
        check_range("capacity", capacity, 0..=MAX_CAPACITY)?;
        let bind = |slice| Binding::ending_with_word(&kernels.limits, "length", slice);
        let stored = stored.map(bind).transpose()?;
        Ok(Self { capacity, stored })
    }

    /// The most tiles that there can be. An empty input has one.
    pub fn tiles(&self, tile_items: u32) -> u32 {
        self.capacity.div_ceil(tile_items).max(1)
    }

    /// A workgroup for each tile if the host knows the length, and otherwise a bounded number.
    pub fn grid(&self, kernels: &Kernels, tile_items: u32) -> Grid {
        let mut grid = self.bounded_grid(kernels, tile_items);
        if self.stored.is_none() {
            grid.max_workgroups = self.tiles(tile_items);
        }
        grid
    }

    pub fn bounded_grid(&self, kernels: &Kernels, tile_items: u32) -> Grid {
        let tiles = self.tiles(tile_items);
        let wanted = if kernels.software {
            (tiles / SOFTWARE_TILES_EACH).max(SOFTWARE_WORKGROUPS)
        } else {
            tiles
        };
        Grid {
            tile_items,
            max_workgroups: wanted.min(RESIDENT_WORKGROUPS),
            max_shares: 1,
        }
    }
}

/// The shape of a dispatch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    tile_items: u32,
    pub max_workgroups: u32,
    /// The most workgroups, along y, that may share a tile when there are too few tiles to fill the GPU.
    pub max_shares: u32,
}

impl Grid {
    pub const SINGLE: Self = Self {
        tile_items: u32::MAX,
        max_workgroups: 1,
        max_shares: 1,
    };

    pub fn within(self, limits: &wgpu::Limits) -> Self {
        let widest = limits.max_compute_workgroups_per_dimension;
        Self {
            max_workgroups: self.max_workgroups.min(widest),
            max_shares: self.max_shares.min(widest),
            ..self
        }
    }

    /// Workgroups along x and y.
    pub fn workgroups(self, length: u32) -> [u32; 2] {
        let columns = length
            .div_ceil(self.tile_items)
            .clamp(1, self.max_workgroups);
        [
            columns,
            (BUSY_WORKGROUPS / columns).clamp(1, self.max_shares),
        ]
    }
}
