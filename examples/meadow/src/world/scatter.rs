//! Where the trees and rocks stand.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fastnoise_lite::FractalType;
use fastrand::Rng;
use glam::{DVec2, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};
use terrain_hzb::Instance;

use super::hills::{self, Noise};
use super::land::Land;
use crate::art::models::{FIRST_CONIFER, ROCK_RADIUS, TREE_EXTENT, VARIANTS};
use crate::art::{between, smoothstep};

/// Props stand within this many metres of where the camera starts.
const RADIUS: f32 = 2200.0;
/// Metres between the places that are offered to a tree or a rock.
const SPACING: f32 = 6.5;
pub const TREE_RANGE: f32 = 3200.0;
const ROCK_RANGE_PER_METRE: f32 = 260.0;

const GREEN: Vec3 = vec3(0.07, 0.13, 0.022);
const LIME: Vec3 = vec3(0.15, 0.19, 0.025);
const GOLD: Vec3 = vec3(0.46, 0.27, 0.018);
const RED: Vec3 = vec3(0.3, 0.06, 0.018);
const PINE: Vec3 = vec3(0.04, 0.088, 0.03);
const STONE: Vec3 = vec3(0.2, 0.19, 0.175);

/// `Prop` in `prop.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Prop {
    /// From the centre of the map.
    pub position: Vec3,
    pub scale: f32,
    color: Vec3,
    variant: u32,
    turn: Vec2,
    /// A rock's height over its width.
    pub stretch: f32,
    /// The farthest that it is drawn, in metres.
    pub range: f32,
}

impl Prop {
    fn tree(position: Vec3, scale: f32, color: Vec3, variant: u32, random: &mut Rng) -> Self {
        Self {
            position,
            scale,
            color: color * between(random, 0.8, 1.2),
            variant,
            turn: Vec2::from_angle(random.f32() * TAU),
            stretch: 1.0,
            range: TREE_RANGE,
        }
    }

    fn rock(position: Vec3, scale: f32, stretch: f32, random: &mut Rng) -> Self {
        Self {
            stretch,
            range: (ROCK_RANGE_PER_METRE * scale * stretch.max(1.0)).min(TREE_RANGE),
            ..Self::tree(position, scale, STONE, random.u32(..VARIANTS), random)
        }
    }
}

/// Trees first, then rocks.
#[derive(Default)]
pub struct Props {
    pub all: Vec<Prop>,
    pub tree_count: usize,
    /// Those that have moved since the last frame was drawn.
    pub moved: Vec<usize>,
}

impl Props {
    /// Scatters them round `start`, a place on the map, and leaves a clearing there.
    pub fn scatter(land: &Land, start: Vec2) -> Self {
        let woods = Noise::new(21, 420.0, 3, FractalType::FBm);
        let autumn = Noise::new(5, 170.0, 2, FractalType::FBm);
        let random = &mut Rng::with_seed(1);
        let (mut trees, mut rocks) = landmarks(land, random);

        // A valley looks the same from wherever one starts in it.
        let middle = if land.is_valley { Vec2::ZERO } else { start };
        let steps = (RADIUS / SPACING) as i32;
        let grid =
            (-steps..steps).flat_map(|z| (-steps..steps).map(move |x| vec2(x as f32, z as f32)));
        for step in grid {
            let offset = (step + vec2(random.f32(), random.f32())) * SPACING;
            let place = middle + offset;
            if offset.length() > RADIUS || is_kept_clear(land, place, offset) {
                continue;
            }
            let Some(position) = land.ground_at(place) else {
                continue;
            };
            let noise_at = DVec2::from(place);
            let upland = smoothstep(350.0, 1100.0, offset.length());
            let wooded = smoothstep(0.3, 0.48, woods.at(noise_at) + 0.3 * upland);
            let chance = random.f32();
            if land.is_under_water(position.y - 0.8) {
                continue;
            } else if chance > 0.93 {
                let scale = 0.35 + 2.0 * random.f32().powi(5);
                rocks.push(Prop::rock(
                    position,
                    scale,
                    between(random, 0.55, 0.9),
                    random,
                ));
            } else if chance < 0.003 + 0.78 * wooded && land.normal_at(place).y > 0.8 {
                let (color, variant) = species(autumn.at(noise_at), upland, random);
                let scale = between(random, 0.75, 1.35);
                trees.push(Prop::tree(position, scale, color, variant, random));
            }
        }
        Self {
            tree_count: trees.len(),
            all: [trees, rocks].concat(),
            moved: Vec::new(),
        }
    }

    /// A box round prop `index`, from the centre of the map.
    pub fn bounds(&self, index: usize) -> Instance {
        let prop = &self.all[index];
        let (low, high) = if index < self.tree_count {
            (-TREE_EXTENT.xyx().with_y(1.5), TREE_EXTENT.xyx())
        } else {
            let half = vec3(1.0, prop.stretch, 1.0) * ROCK_RADIUS;
            (-half, half)
        };
        Instance::from_box(
            prop.position + low * prop.scale,
            prop.position + high * prop.scale,
        )
    }

    /// Stands every prop within `radius` of `place` on the ground again.
    pub fn settle(&mut self, land: &Land, place: Vec2, radius: f32) {
        for (index, prop) in self.all.iter_mut().enumerate() {
            if prop.position.xz().distance(place) < radius {
                prop.position = land.ground_at(prop.position.xz()).unwrap_or(prop.position);
                self.moved.push(index);
            }
        }
    }
}

fn is_kept_clear(land: &Land, place: Vec2, from_start: Vec2) -> bool {
    let near_landmark = || (land.landmarks.iter()).any(|mark| mark.place.distance(place) < 26.0);
    let hides_lake = (place.x - 35.0).abs() < 60.0 && (hills::LAKE.y..-120.0).contains(&place.y);
    let in_the_way = || hides_lake || hills::beyond_pitch(place) < 14.0 || near_landmark();
    from_start.length() < 14.0 || land.is_valley && in_the_way()
}

fn species(autumn: f32, upland: f32, random: &mut Rng) -> (Vec3, u32) {
    let mood = autumn + between(random, -0.3, 0.3);
    if mood < 0.7 * upland - 0.55 {
        return (PINE, random.u32(FIRST_CONIFER..VARIANTS));
    }
    let color = match mood - 0.3 * upland {
        0.82.. => RED,
        0.6.. => GOLD.lerp(LIME, random.f32() * 0.6),
        _ => GREEN.lerp(LIME, random.f32() * (0.5 + mood).max(0.0)),
    };
    (color, random.u32(..FIRST_CONIFER))
}

/// The golden tree and the ring of stones.
fn landmarks(land: &Land, random: &mut Rng) -> (Vec<Prop>, Vec<Prop>) {
    const STONES: u32 = 9;
    if !land.is_valley {
        return Default::default();
    }
    let tree = land
        .ground_at(hills::KNOLL)
        .map(|at| Prop::tree(at, 1.9, GOLD, 1, random));
    let stone = |index| {
        let place = hills::STONES + Vec2::from_angle(index as f32 * TAU / STONES as f32) * 9.0;
        Some(Prop::rock(
            land.ground_at(place)?,
            1.5,
            between(random, 3.2, 4.4),
            random,
        ))
    };
    (
        Vec::from_iter(tree),
        (0..STONES).filter_map(stone).collect(),
    )
}
