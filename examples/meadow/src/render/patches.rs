//! Chooses the ground's patches: rings round the eye, each with cells twice the size of the last.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec2, Vec3Swizzles, dvec3, uvec2};
use rayon::prelude::*;
use terrain_hzb::{Culler, GridRect, Heightfield, Instance, Revision};

/// `PATCH_CELLS` in `ground_mesh.wgsl`.
const CELLS: u32 = 16;
/// A ring's reach, in its own patches. Under 5.7, a patch could meet one that has begun to blend.
const REACH_LIMITS: (f64, f64) = (6.0, 16.0);
/// The share of its reach at which a ring starts to blend into the next.
const BLEND_START: f64 = 0.75;
/// The drawn triangles are exact to this distance, unless the cells are tiny.
const EXACT_METRES: f64 = 200.0;
/// Measuring visits every cell, which for a larger patch would drop a frame.
const HIGHEST_MEASURED_LEVEL: u32 = 4;

/// `Patch` in `ground_mesh.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Patch {
    first_cell: Vec2,
    stride: f32,
    reach: f32,
}

/// A patch that a view draws.
pub struct Chosen {
    /// Its cells.
    rect: GridRect,
    level: u32,
    /// From the eye, along the ground.
    pub distance: f64,
    /// From its lowest point to its highest.
    relief: f32,
}

impl Chosen {
    pub fn patch(&self, heights: &Heightfield) -> Patch {
        Patch {
            first_cell: self.rect.min.as_vec2(),
            stride: (1 << self.level) as f32,
            reach: reach(heights, self.level) as f32,
        }
    }

    /// It is drawn somewhere between its own mesh and the next ring's.
    fn error(&self, heights: &Heightfield) -> f32 {
        if self.level > HIGHEST_MEASURED_LEVEL {
            return self.relief;
        }
        let vertices =
            GridRect::new(self.rect.min, self.rect.size() + 1).intersect(heights.vertices());
        let error = |stride| {
            heights
                .mesh(vertices, stride, DVec3::ZERO)
                .map_or(self.relief, |mesh| mesh.height_error)
        };
        error(1 << self.level).max(error(2 << self.level))
    }
}

/// The triangles of a patch, split along the heightfield's own diagonal.
pub fn indices() -> Vec<u16> {
    let cell = |at: UVec2| {
        let (near, below) = (at.y * (CELLS + 1) + at.x, (at.y + 1) * (CELLS + 1) + at.x);
        [near, below, near + 1, near + 1, below, below + 1].map(|index| index as u16)
    };
    let cells = GridRect::new(UVec2::ZERO, UVec2::splat(CELLS));
    cells.points().flat_map(cell).collect()
}

fn reach(heights: &Heightfield, level: u32) -> f64 {
    let side = heights.placement().cell_size.max_element() * f64::from(CELLS);
    let (least, most) = REACH_LIMITS;
    (EXACT_METRES / BLEND_START).clamp(least * side, most * side) * f64::from(1 << level)
}

fn top_level(heights: &Heightfield) -> u32 {
    let patches = (heights.size().max_element() - 1).div_ceil(CELLS);
    patches.next_power_of_two().ilog2()
}

/// The patches of `window` that a view can see, nearest first.
pub fn select(heights: &Heightfield, window: GridRect, eye: DVec3, view: &Culler) -> Vec<Chosen> {
    let cells = GridRect::new(window.min, window.size() - 1);
    let mut chosen = Vec::new();
    let mut open = vec![(UVec2::ZERO, top_level(heights))];
    while let Some((first, level)) = open.pop() {
        let rect = GridRect::new(first, UVec2::splat(CELLS << level));
        if rect.intersect(cells).is_empty() {
            continue;
        }
        let [low, high] =
            [rect.min, rect.end].map(|at| heights.placement().to_world(at.as_dvec2()));
        let Some((bottom, top)) = heights.bounds(low, high) else {
            continue;
        };
        let corners = [dvec3(low.x, bottom, low.y), dvec3(high.x, top, high.y)];
        let [near, far] = corners.map(|corner| (corner - eye).as_vec3());
        if !view.may_see(&Instance::from_box(near, far), eye) {
            continue;
        }
        let distance = eye.xz().clamp(low, high).distance(eye.xz());
        if level > 0 && distance < reach(heights, level - 1) {
            let quarters = [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)];
            open.extend(quarters.map(|at| (first + at * (CELLS << (level - 1)), level - 1)));
        } else {
            chosen.push(Chosen {
                rect,
                level,
                distance,
                relief: (top - bottom) as f32,
            });
        }
    }
    chosen.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    chosen
}

/// How far patches stray from the heightfield. The horizon must know, or it would hide things that
/// show over a coarsely drawn ridge.
pub struct Errors {
    measured: HashMap<(UVec2, u32), f32>,
    revision: Revision,
}

impl Errors {
    pub fn new(heights: &Heightfield) -> Self {
        Self {
            measured: HashMap::new(),
            revision: heights.revision(),
        }
    }

    /// The most that these patches stray, in metres for each metre from the eye.
    pub fn per_metre(&mut self, heights: &Heightfield, patches: &[Chosen]) -> f32 {
        for edit in heights.edits_since(self.revision) {
            let untouched = |&(first, level): &(UVec2, u32)| {
                GridRect::new(first, UVec2::splat((CELLS << level) + 1))
                    .intersect(edit)
                    .is_empty()
            };
            self.measured.retain(|patch, _| untouched(patch));
        }
        self.revision = heights.revision();

        // A quick turn brings a hundred or more new patches into view at once.
        let key = |patch: &Chosen| (patch.rect.min, patch.level);
        let is_new = |patch: &&Chosen| !self.measured.contains_key(&key(patch));
        let new = Vec::from_iter(patches.iter().filter(is_new));
        let measure = |patch| (key(patch), Chosen::error(patch, heights));
        self.measured.par_extend(new.into_par_iter().map(measure));

        let slope = |patch: &Chosen| {
            let error = self.measured[&key(patch)];
            // Nothing nearer than this is coarse.
            error / patch.distance.max(reach(heights, 0) * BLEND_START) as f32
        };
        patches.iter().map(slope).fold(0.0, f32::max)
    }
}
