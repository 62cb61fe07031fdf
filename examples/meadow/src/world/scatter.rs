//! Where the trees and rocks stand.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use fastnoise_lite::FractalType;
use fastrand::Rng;
use glam::{DVec3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, ivec2, vec2, vec3};
use terrain_hzb::Instance;

use super::hills::{self, Noise};
use super::land::Land;
use crate::art::models::{FIRST_CONIFER, ROCK_RADIUS, TREE_EXTENT, VARIANTS};
use crate::art::{between, smoothstep};

/// Props stand within this many metres of where the camera starts.
const RADIUS: f32 = 2200.0;
/// Metres between the places that are offered to a tree or a rock.
const SPACING: f32 = 6.5;
/// Metres round the start with no props at all.
const CLEARING: f32 = 20.0;
/// Spreads the seeds of neighbouring places apart.
const SEED_MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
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
    pub fn is_tree(&self) -> bool {
        self.variant < VARIANTS
    }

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
            ..Self::tree(
                position,
                scale,
                STONE,
                VARIANTS + random.u32(..VARIANTS),
                random,
            )
        }
    }
}

#[derive(Default)]
pub struct Props {
    /// From the nearest to `start` to the farthest.
    pub all: Vec<Prop>,
    start: Vec2,
    /// Those that have moved since the last frame was drawn.
    pub moved: Vec<usize>,
}

impl Props {
    /// Scatters them round `start`, a place on the map. A place gets the same prop whatever the
    /// start, but for a clearing there.
    pub fn scatter(land: &Land, start: Vec2) -> Self {
        let woods = Noise::new(21, 420.0, 3, FractalType::FBm);
        let autumn = Noise::new(5, 170.0, 2, FractalType::FBm);
        let mut all = landmarks(land, &mut Rng::with_seed(1));

        // The home valley is laid out round its centre, and stays so.
        let is_home = land.is_valley && land.centre == DVec3::ZERO;
        let start = if is_home { Vec2::ZERO } else { start };
        let steps = (RADIUS / SPACING) as i32;
        for step in (-steps..steps).flat_map(|z| (-steps..steps).map(move |x| ivec2(x, z))) {
            let cell = (start / SPACING).as_ivec2().wrapping_add(step);
            let random =
                &mut Rng::with_seed(bytemuck::cast::<_, u64>(cell).wrapping_mul(SEED_MIXER));
            let place = (cell.as_vec2() + vec2(random.f32(), random.f32())) * SPACING;
            let from_start = place.distance(start);
            if !(CLEARING..RADIUS).contains(&from_start) || is_kept_clear(land, place) {
                continue;
            }
            let Some(position) = land
                .ground_at(place)
                .filter(|at| !land.is_under_water(at.y - 0.8))
            else {
                continue;
            };
            let upland = if land.is_valley {
                smoothstep(350.0, 1100.0, place.length())
            } else {
                0.5
            };
            let wooded = smoothstep(0.3, 0.48, woods.at(place.into()) + 0.3 * upland);
            let tree_share = 0.003 + 0.78 * wooded * smoothstep(70.0, 110.0, from_start);
            let chance = random.f32();
            if chance > 0.93 {
                let scale = 0.35 + 2.0 * random.f32().powi(5);
                all.push(Prop::rock(
                    position,
                    scale,
                    between(random, 0.55, 0.9),
                    random,
                ));
            } else if chance < tree_share && land.normal_at(place).y > 0.8 {
                let (color, variant) = species(autumn.at(place.into()), upland, random);
                let scale = between(random, 0.75, 1.35);
                all.push(Prop::tree(position, scale, color, variant, random));
            }
        }
        all.sort_by_cached_key(|prop| prop.position.xz().distance(start).to_bits());
        Self {
            all,
            start,
            moved: Vec::new(),
        }
    }

    /// No prop after this many is within `range` of `place`.
    pub fn count_near(&self, place: Vec2, range: f32) -> u32 {
        let reach = place.distance(self.start) + range;
        self.all
            .partition_point(|prop| prop.position.xz().distance(self.start) <= reach) as u32
    }

    /// A box round prop `index`, from the centre of the map.
    pub fn bounds(&self, index: usize) -> Instance {
        let prop = &self.all[index];
        let (low, high) = if prop.is_tree() {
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
            if prop.position.xz().distance(place) < radius
                && let Some(ground) = land.ground_at(prop.position.xz())
                && ground != prop.position
            {
                prop.position = ground;
                self.moved.push(index);
            }
        }
    }
}

fn is_kept_clear(land: &Land, place: Vec2) -> bool {
    let near_landmark = (land.landmarks.iter()).any(|mark| mark.place.distance(place) < 26.0);
    let hides_lake = (place.x - 25.0).abs() < 65.0 && (hills::LAKE.y..0.0).contains(&place.y);
    land.is_valley && (near_landmark || hides_lake || hills::beyond_pitch(place) < 14.0)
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
fn landmarks(land: &Land, random: &mut Rng) -> Vec<Prop> {
    const STONES: u32 = 9;
    if !land.is_valley {
        return Vec::new();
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
    (0..STONES).filter_map(stone).chain(tree).collect()
}
