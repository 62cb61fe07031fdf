//! The lowest and highest ground under each square of 2, 4, 8... cells.
//!
//! A node covers its cells' corners, so neighbours share their edge vertices and a node bounds the
//! drawn triangles. Level 0, single cells, is not stored: it would be three quarters of the memory,
//! and four heights give it back.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use rayon::prelude::*;

use crate::cell::Cell;
use crate::grid::{GridRect, flat_index};

/// Work on fewer nodes than this is not worth another thread.
const NODES_PER_TASK: u32 = 4096;

/// A range of stored heights.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    pub low: f32,
    pub high: f32,
}

impl Span {
    /// No ground. Finite, because shaders may assume that infinities do not occur.
    pub const EMPTY: Self = Self {
        low: f32::MAX,
        high: f32::MIN,
    };

    #[inline]
    pub fn of(height: f32) -> Self {
        Self {
            low: height,
            high: height,
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// Plain comparisons are one instruction each; `f32::min` also pays for NaN, which no span holds.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        Self {
            low: lesser(self.low, other.low),
            high: greater(self.high, other.high),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Level {
    pub size: UVec2,
    spans: Vec<Span>,
    has_hole: Vec<bool>,
}

impl Level {
    #[inline]
    pub fn span(&self, node: UVec2) -> Span {
        self.spans[flat_index(node, self.size.x)]
    }

    /// That node's span and all that follow it, row by row.
    #[cfg(feature = "gpu")]
    pub fn spans_from(&self, node: UVec2) -> &[Span] {
        &self.spans[flat_index(node, self.size.x)..]
    }

    #[inline]
    pub fn has_hole(&self, node: UVec2) -> bool {
        self.has_hole[flat_index(node, self.size.x)]
    }

    /// Recomputes `nodes` from a finer level of `finer_size`.
    fn reduce(
        &mut self,
        nodes: GridRect,
        finer_size: UVec2,
        finer: impl Fn(UVec2) -> (Span, bool) + Sync,
    ) {
        let width = self.size.x as usize;
        let rows = nodes.min.y as usize * width..nodes.end.y as usize * width;
        let spans = self.spans[rows.clone()].par_chunks_mut(width);
        spans
            .zip(self.has_hole[rows].par_chunks_mut(width))
            .zip(nodes.min.y..nodes.end.y)
            .with_min_len(NODES_PER_TASK.div_ceil(nodes.size().x) as usize)
            .for_each(|((spans, has_hole), row)| {
                for col in nodes.min.x..nodes.end.x {
                    let first = UVec2::new(col, row) * 2;
                    let last = (first + 1).min(finer_size - 1);
                    let (a, b) = (finer(first), finer(first.with_x(last.x)));
                    let (c, d) = (finer(last.with_x(first.x)), finer(last));
                    spans[col as usize] = a.0.union(b.0).union(c.0.union(d.0));
                    has_hole[col as usize] = a.1 | b.1 | c.1 | d.1;
                }
            });
    }
}

#[derive(Clone)]
pub(crate) struct Pyramid {
    cells: UVec2,
    /// From level 1 to the single node on top.
    levels: Vec<Level>,
}

impl Pyramid {
    pub fn new(cells: UVec2, cell: impl Fn(UVec2) -> Cell + Sync) -> Self {
        let top = cells.max_element().next_power_of_two().ilog2().max(1);
        let levels = (1..=top).map(|level| {
            let size = ((cells - 1) >> level) + 1;
            let count = size.element_product() as usize;
            Level {
                size,
                spans: bytemuck::zeroed_vec(count),
                has_hole: vec![false; count],
            }
        });
        let mut pyramid = Self {
            cells,
            levels: levels.collect(),
        };
        pyramid.refresh(GridRect::new(UVec2::ZERO, cells), cell);
        pyramid
    }

    /// Recomputes the nodes above `changed` cells.
    pub fn refresh(&mut self, changed: GridRect, cell: impl Fn(UVec2) -> Cell + Sync) {
        self.levels[0].reduce(changed.coarser(1), self.cells, |at| {
            let cell = cell(at);
            (cell.span(), cell.is_hole())
        });
        for index in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(index);
            let finer = &below[index - 1];
            above[0].reduce(changed.coarser(index as u32 + 1), finer.size, |at| {
                (finer.span(at), finer.has_hole(at))
            });
        }
    }

    /// The level with a single node.
    #[inline]
    pub fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    /// A stored level, from 1 to `top`.
    #[inline]
    pub fn level(&self, level: u32) -> &Level {
        &self.levels[level as usize - 1]
    }

    #[inline]
    pub fn whole(&self) -> Span {
        self.level(self.top()).span(UVec2::ZERO)
    }
}
