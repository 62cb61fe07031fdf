//! Settings and a frame, in the form that `field.wgsl` reads.

use encase::ShaderType;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::mesh::MeshGround;
use crate::maps::Placement;
use crate::patches::PATCHES_PER_REPEAT;
use crate::{Frame, Limits, MAX_SPECIES, Palette, Settings, Shape, Species, Style};

/// `GRASS_TIME_WRAP`.
const TIME_WRAP: f64 = 128.0;
/// The most that `plant.wgsl` multiplies a size by.
const GREATEST_GIRTH: f32 = 1.3;
/// A kind wider than the commonest thins as if it were at most this much wider...
const LATEST_THINNING: f32 = 1.1;
/// ...unless it is this much wider than that, when its survivors could not widen enough.
const WIDEST_FOR_ITS_THINNING: f32 = 1.6;
/// The most that a spine lengthens when its segments are moved to straddle it.
const STRADDLING: f32 = 1.03;
/// `GRASS_HEAD_GROWTH`.
const HEAD_GROWTH: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct PaletteUniform {
    root: Vec3,
    tip: Vec3,
}

impl From<Palette> for PaletteUniform {
    fn from(Palette { root, tip }: Palette) -> Self {
        Self { root, tip }
    }
}

#[derive(Clone, Copy, Debug, Default, ShaderType)]
pub(crate) struct SpeciesUniform {
    lush: PaletteUniform,
    dry: PaletteUniform,
    head: PaletteUniform,
    height: Vec2,
    head_size: Vec2,
    head_spread: f32,
    shape: u32,
    strips: u32,
    share: f32,
    patchiness: f32,
    width: f32,
    visible_width: f32,
    lean: f32,
    curl: f32,
    stiffness: f32,
}

/// An angle as the length of a bend in `pose.wgsl`.
fn bend(angle: f32) -> f32 {
    2.0 * (0.5 * angle).tan()
}

impl SpeciesUniform {
    fn new(species: &Species, total_weight: f32) -> Self {
        let (shape, strips, visible_width) = match species.shape {
            Shape::Blade => (0, 1, species.width),
            Shape::Tuft => (1, 3, species.width),
            Shape::Flower(head) => (2, 1 + head.count, species.width.max(head.length)),
            Shape::SeedHead(head) => (3, 1 + head.count, species.width.max(head.width)),
        };
        let head = species.head();
        Self {
            lush: species.lush.into(),
            dry: species.dry.into(),
            head: head.map(|head| head.colours.into()).unwrap_or_default(),
            height: species.height.into(),
            head_size: head.map_or(Vec2::ZERO, |head| Vec2::new(head.length, head.width)),
            head_spread: head.map_or(0.0, |head| bend(head.spread)),
            shape,
            strips,
            share: species.weight / total_weight,
            patchiness: species.patchiness,
            width: species.width,
            visible_width,
            lean: bend(species.lean),
            curl: bend(species.curl),
            stiffness: species.stiffness,
        }
    }

    fn reach(&self) -> f32 {
        (self.height.y + self.head_size.x * GREATEST_GIRTH * HEAD_GROWTH) * STRADDLING
    }

    fn leaf_area(&self) -> f32 {
        self.share * self.visible_width * self.height.element_sum()
    }
}

#[derive(Debug, Default, ShaderType)]
pub(crate) struct FieldUniform {
    species: [SpeciesUniform; MAX_SPECIES],
    map_transform: Vec4,
    patch_transform: Vec4,
    gravity: Vec4,
    sun_direction: Vec3,
    density: f32,
    sun_colour: Vec3,
    reach: f32,
    sky_colour: Vec3,
    canopy_height: f32,
    bounce_colour: Vec3,
    typical_width: f32,
    mesh_offset: Vec3,
    mesh_tiles: u32,
    origin_cell: IVec2,
    origin_fraction: Vec2,
    slope_limit: Vec2,
    altitude_limit: Vec2,
    altitude_fade: f32,
    widest: f32,
    coarseness: f32,
    arching: f32,
    origin_altitude: f32,
    species_count: u32,
    commonest: u32,
    seed: u32,
    clump_frequency: u32,
    clump_size: f32,
    clump_likeness: f32,
    clump_pull: f32,
    dryness: f32,
    variation: f32,
    thatch: f32,
    sheen: f32,
    roughness: f32,
    translucency: f32,
    stylised: u32,
    time: f32,
    time_step: f32,
}

fn transform(scale: f64, offset: DVec2) -> Vec4 {
    (Vec2::splat(scale as f32), offset.as_vec2()).into()
}

/// The strips in view go as density times the square of width. Past a meadow's, they mostly hide one
/// another, and thinning starts early enough that a tier costs about the same in any field.
fn coarseness(density: f32, width: f32) -> f32 {
    const MEADOW: f32 = 0.055;
    (density * width * width / MEADOW)
        .powf(0.55)
        .clamp(1.0, 4.5)
}

/// Of the slopes at which grass starts to thin and is gone.
fn slope_cosines(limits: &Limits) -> Vec2 {
    let gone = limits.slope.cos();
    let whole = (limits.slope - limits.slope_fade).max(0.0).cos();
    Vec2::new(whole.max(gone + 1e-5), gone)
}

impl FieldUniform {
    pub(super) fn new(
        settings: &Settings,
        maps: Placement,
        mesh: &MeshGround,
        frame: &Frame,
        time_step: f64,
    ) -> Self {
        let Settings { clumps, limits, .. } = settings;
        let total_weight = settings.species.iter().map(|species| species.weight).sum();
        let mut species = [SpeciesUniform::default(); MAX_SPECIES];
        for (uniform, given) in species.iter_mut().zip(&settings.species) {
            *uniform = SpeciesUniform::new(given, total_weight);
        }
        let (commonest_index, commonest) = (0..)
            .zip(species)
            .max_by(|(_, a), (_, b)| a.leaf_area().total_cmp(&b.leaf_area()))
            .expect("the array is not empty");

        // Wider kinds thin with the commonest, or a few broad leaves would use up the budget.
        let widest_thinned = commonest.visible_width * LATEST_THINNING;
        let species = species.map(|species| SpeciesUniform {
            visible_width: widest_thinned.clamp(
                species.visible_width / WIDEST_FOR_ITS_THINNING,
                species.visible_width,
            ),
            ..species
        });
        let greatest =
            |measure: fn(&SpeciesUniform) -> f32| species.iter().map(measure).fold(0.0, f32::max);

        let mut random = fastrand::Rng::with_seed(settings.seed.into());
        let origin = frame.origin.xz();
        let patch_scale = 1.0 / f64::from(settings.patch_size * PATCHES_PER_REPEAT as f32);
        let patch_offset = origin * patch_scale + DVec2::new(random.f64(), random.f64());
        let mesh_offset = mesh.offset - frame.origin;
        let centre_of_gravity = mesh
            .centre_of_gravity
            .map(|centre| centre.as_dvec3() + mesh_offset);
        Self {
            species,
            map_transform: transform(1.0 / maps.texel_size, maps.stored_position(origin)),
            patch_transform: transform(patch_scale, patch_offset.fract_gl()),
            gravity: centre_of_gravity.map_or(Vec4::NEG_Y, |centre| centre.as_vec3().extend(1.0)),
            sun_direction: frame.lighting.sun_direction.normalize(),
            density: settings.density,
            sun_colour: frame.lighting.sun_colour,
            reach: greatest(SpeciesUniform::reach),
            sky_colour: frame.lighting.sky_colour,
            canopy_height: commonest.height.y,
            bounce_colour: frame.lighting.bounce_colour,
            typical_width: commonest.visible_width,
            mesh_offset: mesh_offset.as_vec3(),
            mesh_tiles: mesh.tiles,
            origin_cell: origin.floor().as_ivec2(),
            origin_fraction: origin.fract_gl().as_vec2(),
            slope_limit: slope_cosines(limits),
            altitude_limit: limits.altitude.into(),
            altitude_fade: limits.altitude_fade,
            widest: greatest(|species| species.width.max(species.head_size.y)) * GREATEST_GIRTH,
            coarseness: coarseness(settings.density, commonest.visible_width),
            arching: (commonest.lean + commonest.curl).clamp(0.25, 1.0),
            origin_altitude: frame.origin.y as f32,
            species_count: settings.species.len() as u32,
            commonest: commonest_index,
            seed: random.u32(..),
            clump_frequency: (65_536.0 / clumps.size) as u32,
            clump_size: clumps.size,
            clump_likeness: clumps.likeness,
            clump_pull: clumps.pull,
            dryness: settings.dryness,
            variation: settings.variation,
            thatch: settings.thatch,
            sheen: settings.sheen,
            roughness: settings.roughness,
            translucency: settings.translucency,
            stylised: (settings.style == Style::Stylised).into(),
            time: frame.time.rem_euclid(TIME_WRAP) as f32,
            time_step: time_step as f32,
        }
    }
}
