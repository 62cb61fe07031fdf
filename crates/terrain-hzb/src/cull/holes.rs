//! A ray can dive through a hole and pass under every fence beyond it, so a sector's horizon stops
//! growing at its first hole.

use glam::{UVec2, Vec2};

use super::fences::{Fences, GROUPS};
use super::footprint::footprint;
use super::view::SLACK_PER_METRE;
use crate::grid::GridRect;
use crate::heightfield::Heightfield;

/// A node this many times farther away than it is wide is taken to be all hole.
const DISTANT: f32 = 64.0;

/// For each group of sectors, from the first in view, the depth in cells of the nearest hole.
pub(crate) type HoleDepths = [f32; GROUPS as usize];

pub(crate) fn hole_depths(field: &Heightfield, fences: &Fences) -> HoleDepths {
    let mut depths = [0.0; GROUPS as usize];
    depths[..fences.sector_count as usize / 4].fill(f32::MAX);
    visit(field, fences, field.pyramid.top(), UVec2::ZERO, &mut depths);
    depths
}

fn visit(field: &Heightfield, fences: &Fences, level: u32, node: UVec2, depths: &mut HoleDepths) {
    let has_hole = || match level {
        0 => field.cell(node).is_hole(),
        _ => field.pyramid.level(level).has_hole(node),
    };
    if (node << level).cmpge(field.cells()).any() || !has_hole() {
        return;
    }
    let width = (1 << level) as f32;
    let corner = (node << level).as_ivec2() - fences.eye_vertex.as_ivec2();
    let centre = corner.as_vec2() + width / 2.0 - fences.eye_in_cell;
    let slack = (centre.abs().max_element() + width) * SLACK_PER_METRE;
    match footprint(centre, width / 2.0 + slack) {
        Some((near, first, last)) => {
            let mut groups =
                (first / 4..=last / 4).map(|group| fences.slot(group * 4) as usize / 4);
            if level == 0 || width * DISTANT <= near {
                groups.for_each(|group| depths[group] = depths[group].min(near));
                return;
            }
            if groups.all(|group| depths[group] <= near) {
                return;
            }
        }
        None if level == 0 => return depths.fill(0.0),
        None => {}
    }
    // The child nearest the eye goes first, so that it shadows the others.
    let nearest = UVec2::from(centre.cmplt(Vec2::ZERO));
    for child in GridRect::new(UVec2::ZERO, UVec2::splat(2)).points() {
        visit(
            field,
            fences,
            level - 1,
            node * 2 + (child ^ nearest),
            depths,
        );
    }
}
