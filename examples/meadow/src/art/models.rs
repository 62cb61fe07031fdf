//! Trees and rocks, as quads at several levels of detail.
//!
//! A crown is a cloud of cards that face the viewer and are lit as if they lay on its lobes. With
//! distance the last cards shrink away while the first grow and close in, so the outline holds and
//! a coarser level is only a shorter prefix: no card is visible at the moment it is dropped.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use super::between;
use super::textures::Layer;

/// Models of each kind, as in `prop.wgsl`. Trees from [`FIRST_CONIFER`] on are conifers.
pub const VARIANTS: u32 = 6;
pub const FIRST_CONIFER: u32 = 4;
/// Half the width, and the height, of a box round any tree of scale 1 in any wind.
pub const TREE_EXTENT: Vec2 = vec2(8.0, 16.0);
/// No point of a rock of scale 1 is farther from its centre.
pub const ROCK_RADIUS: f32 = 1.0;

/// The distances, in metres for a model of scale 1, at which each level of detail starts.
pub const TREE_LEVELS: [f32; 4] = [0.0, 110.0, 300.0, 700.0];
pub const ROCK_LEVELS: [f32; 2] = [0.0, 70.0];

/// Metres by which a limb runs into the next, so that no gap opens at a bend.
const OVERLAP: f32 = 0.12;
const CARDS: usize = 420;
const FEWEST_CARDS: usize = 4;
const FULL_DETAIL_METRES: f32 = 40.0;
const THINNING_POWER: f32 = 1.6;

/// `Corner` in `props.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Corner {
    near: Vec3,
    vanishes_at: f32,
    far: Vec3,
    layer: u32,
    normal: Vec3,
    openness: f32,
    card_direction: Vec2,
    card_sizes: Vec2,
}

/// Corners in the order (0, 0), (1, 0), (0, 1), (1, 1), anticlockwise from outside.
pub type Quad = [Corner; 4];
const QUAD_UVS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

/// A rounded mass of foliage.
struct Lobe {
    centre: Vec3,
    radii: Vec3,
}

pub fn tree(variant: u32, level: usize) -> Vec<Quad> {
    let random = &mut Rng::with_seed(u64::from(variant) + 40);
    let conifer = variant >= FIRST_CONIFER;
    let (lobes, fork, layer) = if conifer {
        (conifer_lobes(random), vec3(0.0, 12.0, 0.0), Layer::Needles)
    } else {
        let fork = vec3(random.f32() - 0.5, 3.6, random.f32() - 0.5);
        (broad_lobes(random), fork, Layer::Leaves)
    };
    let cards = (0..CARDS).map(|rank| card(rank, &lobes, layer, random));
    let mut quads: Vec<_> = cards
        .filter(|card| card[0].vanishes_at > TREE_LEVELS[level])
        .collect();

    let root = vec3(0.0, -1.5, 0.0);
    if level > 1 {
        quads.push(distant_trunk(root, fork + Vec3::Y));
        return quads;
    }
    let knee = fork * vec3(-0.1, 0.2, 0.1);
    let sides = [8, 4][level];
    quads.extend(limb([root, knee], [0.62, 0.36], sides));
    quads.extend(limb([knee, fork], [0.36, 2.6 / (8.0 + fork.y)], sides));
    for lobe in lobes.iter().take(if conifer { 0 } else { [9, 3][level] }) {
        let start = fork.lerp(knee, (8.0 - lobe.centre.y).max(0.0) * 0.12);
        let elbow = start.lerp(lobe.centre, 0.5) + (lobe.centre - start).with_y(-1.0) * 0.12;
        quads.extend(limb([start, elbow], [0.17, 0.1], 4));
        quads.extend(limb([elbow, lobe.centre], [0.1, 0.035], 3));
    }
    quads
}

fn broad_lobes(random: &mut Rng) -> Vec<Lobe> {
    const LOBES: usize = 13;
    let spread = between(random, 3.2, 4.2);
    let lobe = |index: usize| {
        // The top first, then round and round, so that any few of them outline the crown.
        let height = 1.0 - (index * 5 % LOBES) as f32 / LOBES as f32 * 1.1;
        let reach = spread * (1.0 - height * height).sqrt() * between(random, 0.75, 1.1);
        let round = Vec2::from_angle((index * 5 % LOBES) as f32 * 2.4 + random.f32() * 0.5) * reach;
        Lobe {
            centre: vec3(round.x, 5.0 + 4.6 * height, round.y),
            radii: vec3(1.0, 0.68, 1.0) * between(random, 1.4, 2.1),
        }
    };
    (0..LOBES).map(lobe).collect()
}

fn conifer_lobes(random: &mut Rng) -> Vec<Lobe> {
    let tier = |height: f32| {
        let radius = 3.1 * (1.06 - height) * between(random, 0.85, 1.1);
        Lobe {
            centre: vec3(0.0, 3.0 + 11.0 * height, 0.0),
            radii: vec3(radius, 0.55, radius),
        }
    };
    let heights = [0.1, 0.4, 0.66, 0.86, 0.25, 0.53, 1.0, 0.0, 0.77, 0.94];
    heights.map(tier).into()
}

fn random_direction(random: &mut Rng) -> Vec3 {
    let y = between(random, -1.0, 1.0);
    let round = Vec2::from_angle(random.f32() * TAU) * (1.0 - y * y).sqrt();
    vec3(round.x, y, round.y)
}

fn card(rank: usize, lobes: &[Lobe], layer: Layer, random: &mut Rng) -> Quad {
    let lobe = &lobes[rank % lobes.len()];
    let outward = random_direction(random);
    let near = lobe.centre + outward * lobe.radii * between(random, 0.6, 1.0);
    let (core, far, sizes) = match layer {
        Layer::Needles => {
            let sizes = vec2(0.5 + 0.25 * lobe.radii.x, 1.5 + 1.15 * lobe.radii.x);
            (lobe.centre - Vec3::Y, lobe.centre, sizes)
        }
        _ => {
            let core = vec3(0.0, 6.2, 0.0);
            let sizes = vec2(between(random, 0.9, 1.3), 5.2);
            (core, core.lerp(lobe.centre, 0.55), sizes)
        }
    };
    let from_core = near - core;
    let vanishes_at = match rank {
        0..FEWEST_CARDS => f32::MAX,
        _ => FULL_DETAIL_METRES * 1.25 * (CARDS as f32 / rank as f32).powf(1.0 / THINNING_POWER),
    };
    let turn = Vec2::from_angle(random.f32() * TAU);
    let corner = Corner {
        near,
        vanishes_at,
        far,
        layer: layer as u32,
        normal: (from_core.normalize() + outward * 0.8).normalize(),
        openness: (0.15 + 0.12 * from_core.length() + 0.25 * outward.y + 0.02 * near.y).min(1.0),
        card_direction: Vec2::ZERO,
        card_sizes: sizes,
    };
    QUAD_UVS.map(|uv| Corner {
        card_direction: turn.rotate(uv * 2.0 - 1.0).normalize(),
        ..corner
    })
}

fn solid_corner(position: Vec3, normal: Vec3) -> Corner {
    Corner {
        near: position,
        vanishes_at: f32::MAX,
        far: position,
        layer: Layer::Bark as u32,
        normal,
        openness: 0.75,
        ..Corner::default()
    }
}

fn limb(ends: [Vec3; 2], radii: [f32; 2], sides: u32) -> impl Iterator<Item = Quad> {
    let axis = (ends[1] - ends[0]).normalize();
    let across = axis.cross(Vec3::Z).normalize();
    (0..sides).map(move |side| {
        QUAD_UVS.map(|uv| {
            let normal = across.rotate_axis(axis, (side as f32 + uv.x) / sides as f32 * TAU);
            let radius = radii[0].lerp(radii[1], uv.y);
            solid_corner(
                ends[0].lerp(ends[1], uv.y) + axis * (uv.y * OVERLAP) + normal * radius,
                normal,
            )
        })
    })
}

fn distant_trunk(root: Vec3, top: Vec3) -> Quad {
    QUAD_UVS.map(|uv| Corner {
        card_direction: vec2(uv.x * 2.0 - 1.0, 0.0),
        card_sizes: Vec2::splat(0.4.lerp(0.2, uv.y)),
        ..solid_corner(root.lerp(top, uv.y), Vec3::Y * 0.3)
    })
}

/// A sphere with flat faces split off it.
pub fn rock(variant: u32, level: usize) -> Vec<Quad> {
    let random = &mut Rng::with_seed(u64::from(variant) + 7);
    let cuts: Vec<_> = (0..22)
        .map(|_| (random_direction(random), between(random, 0.55, 0.85)))
        .collect();
    let corner = |direction: Vec3| {
        let reach =
            |&(normal, offset): &(Vec3, f32)| (offset / direction.dot(normal).max(1e-3), normal);
        let nearest = cuts.iter().map(reach).min_by(|a, b| a.0.total_cmp(&b.0));
        let (radius, normal) = nearest.expect("there are cuts");
        let normal = (normal + direction * 0.35).normalize();
        solid_corner(direction * radius.min(ROCK_RADIUS), normal)
    };
    cube([7, 2][level])
        .map(|points| points.map(|point| corner(point.normalize())))
        .collect()
}

/// The surface of the cube from -1 to 1, with `divisions` quads along each edge.
pub fn cube(divisions: u32) -> impl Iterator<Item = [Vec3; 4]> {
    let normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    normals.flat_map(move |normal| {
        let right = vec3(normal.y, normal.z, normal.x);
        let up = normal.cross(right);
        (0..divisions * divisions).map(move |index| {
            let cell = vec2((index % divisions) as f32, (index / divisions) as f32);
            QUAD_UVS.map(|uv| {
                let on_face = (cell + uv) * 2.0 / divisions as f32 - 1.0;
                normal + right * on_face.x + up * on_face.y
            })
        })
    })
}

/// Two triangles for each of `quads` quads.
pub fn quad_indices(quads: usize) -> Vec<u16> {
    let triangles = |quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner);
    (0..quads as u16).flat_map(triangles).collect()
}
