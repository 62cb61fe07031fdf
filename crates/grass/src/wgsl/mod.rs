//! WGSL to join to your own shaders. Every name in it begins with `grass` or `gpu_scan`, in some
//! style of capitals. A shader can hold one of these texts, not both.

#[cfg(test)]
mod tests;

use wgpu::TextureSampleType;

/// Joins files of `shaders/`.
macro_rules! shaders {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),+)
    };
}

const HABITAT: &str = shaders!("habitat", "canopy_table", "canopy", "breeze");
const SURFACE: &str = shaders!("surface", "light");
const TILES: &str = shaders!("place", "tile", "stamp");
const PLANTS: &str = shaders!("clump", "plant", "pose");

pub(crate) const FLAT_GROUND: &str = shaders!("flat_ground");
pub(crate) const STEADY_WIND: &str = shaders!("steady_wind");
pub(crate) const NOTHING_HIDDEN: &str = shaders!("nothing_hidden");
pub(crate) const SHADE_LIT: &str = shaders!("shade_lit", "light_vertices", "draw_lit");
pub(crate) const SHADE_PREPASS: &str = shaders!("shade_prepass");

fn module(group: u32, parts: &[&str]) -> String {
    let common = shaders!("hash", "field", "view", "thinning");
    format!("const GRASS_GROUP = {group};\n{common}{}", parts.concat())
}

/// For the host's ground, so that nobody can tell where blades end. Bind
/// [`View::turf_bind_group`](crate::View::turf_bind_group) at `group`.
///
/// ```wgsl
/// // `wind` is the velocity there. With no wind of your own, pass `grass_breeze(position, 0.0)`.
/// fn grass_turf(position: vec3f, normal: vec3f, wind: vec3f) -> GrassTurf // `surface` and `amount`
/// fn grass_light(surface: GrassSurface, shadow: f32) -> vec3f
/// ```
///
/// Light the surface exactly as the blades are lit, and mix it over your own ground by the amount.
pub fn turf(group: u32) -> String {
    module(group, &[HABITAT, SURFACE, shaders!("fit", "turf")])
}

/// For an engine's own pipelines, with [`Grass::draw_layout`](crate::Grass::draw_layout) at group 0
/// and drawn by [`View::draw_strips`](crate::View::draw_strips).
///
/// ```wgsl
/// fn grass_vertex(vertex_index: u32, instance_index: u32) -> GrassVertex
/// fn grass_vertex_surface(vertex: GrassVertex) -> GrassSurface // in the fragment shader
/// fn grass_light(surface: GrassSurface, shadow: f32) -> vec3f
/// ```
///
/// To read the strips themselves, as `GrassBlade` and `GrassShape`:
///
/// ```wgsl
/// grass_shape(grass_blades[grass_listed(bin, slot)]) // for slot < grass_bin_count(bin), bin < GRASS_BINS
/// grass_species(blade) // its index in the settings
/// ```
///
/// Only what a view draws is listed. With `trim_hidden`, that is the upper parts of some of the strips.
pub fn vertex() -> String {
    vertex_at(0)
}

fn vertex_at(group: u32) -> String {
    lists(group, &[shaders!("light", "vertex")])
}

fn lists(group: u32, parts: &[&str]) -> String {
    let lists = shaders!("surface", "blade", "bins", "lists", "visibility");
    module(group, &[gpu_scan::wgsl::REPORT, lists, &parts.concat()])
}

pub(crate) fn bake_canopy() -> String {
    let own = shaders!("surface", "blade", "canopy_table", "bake_canopy");
    module(0, &[PLANTS, own])
}

pub(crate) fn trample() -> String {
    module(0, &[shaders!("stamp", "trample")])
}

pub(crate) fn cull_tiles() -> String {
    module(
        0,
        &[HABITAT, TILES, shaders!("mesh", "candidates", "cull_tiles")],
    )
}

pub(crate) fn fit_tiles() -> String {
    let scan = gpu_scan::wgsl::workgroup_scan(false);
    module(0, &[&scan, shaders!("tile", "candidates", "fit_tiles")])
}

pub(crate) fn trim_tiles() -> String {
    module(
        0,
        &[
            HABITAT,
            TILES,
            shaders!("fit", "trampled", "screen", "trim_tiles"),
        ],
    )
}

pub(crate) fn grow_blades() -> String {
    let strips = shaders!(
        "fit",
        "surface",
        "blade",
        "bins",
        "trampled",
        "outline",
        "trim_strip",
        "paint"
    );
    module(
        0,
        &[
            HABITAT,
            TILES,
            PLANTS,
            strips,
            shaders!("mesh", "grow_blades"),
        ],
    )
}

pub(crate) fn tally() -> String {
    lists(0, &[shaders!("tile", "tally")])
}

pub(crate) fn clear_samples() -> String {
    lists(0, &[shaders!("clear_samples")])
}

pub(crate) fn rasterise(wide_atomics: bool) -> String {
    let nearest = if wide_atomics {
        shaders!("nearest_64")
    } else {
        shaders!("nearest_32")
    };
    lists(0, &[nearest, shaders!("fill_segment", "rasterise")])
}

pub(crate) fn light_pixels() -> String {
    lists(0, &[shaders!("light", "resolve", "light_pixels")])
}

/// With no targets, the passes write depth alone. Otherwise a hook must be joined to this.
pub(crate) fn draw(group: u32, targets: &[Option<wgpu::ColorTargetState>]) -> String {
    let entries = if targets.iter().all(Option::is_none) {
        shaders!("draw_depth").to_owned()
    } else {
        outputs(targets) + shaders!("draw_shaded")
    };
    vertex_at(group) + shaders!("resolve", "composite") + &entries
}

/// WGSL cannot nest one output struct in another, so the one with depth repeats the fields.
fn outputs(targets: &[Option<wgpu::ColorTargetState>]) -> String {
    let (mut fields, mut values) = (String::new(), String::new());
    for (index, target) in targets.iter().enumerate() {
        let Some(target) = target else { continue };
        let kind = match target.format.sample_type(None, None) {
            Some(TextureSampleType::Uint) => "vec4u",
            Some(TextureSampleType::Sint) => "vec4i",
            _ => "vec4f",
        };
        fields += &format!("@location({index}) target{index}: {kind}, ");
        values += &format!("output.target{index}, ");
    }
    format!(
        "struct GrassOutput {{ {fields} }}
struct GrassOutputAtDepth {{ {fields} @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32 }}
fn grass_at_depth(output: GrassOutput, depth: f32, mask: u32) -> GrassOutputAtDepth {{
    return GrassOutputAtDepth({values} depth, mask);
}}
"
    )
}
