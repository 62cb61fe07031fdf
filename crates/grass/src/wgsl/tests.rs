//! Needs no GPU.

use std::fmt::Debug;

use encase::ShaderType;
use naga::valid::Capabilities;
use test_support::{validate_wgsl, validate_wgsl_with};
use wgpu::TextureFormat;

use super::*;
use crate::field::trampling::{StampUniform, TramplingUniform};
use crate::field::uniform::{FieldUniform, PaletteUniform, SpeciesUniform};
use crate::view::buffers::{BLADE_BYTES, FIT_BYTES, MOTION_BYTES, TILE_BYTES};
use crate::view::stats::Counts;
use crate::view::uniform::ViewUniform;

const PORTABLE: Capabilities =
    Capabilities::MULTISAMPLED_SHADING.union(Capabilities::SHADER_FLOAT16_IN_FLOAT32);

fn portable(source: &str) -> naga::Module {
    validate_wgsl(source, PORTABLE)
}

fn growing() -> String {
    grow_blades() + FLAT_GROUND + STEADY_WIND
}

#[test]
fn every_compute_shader_is_valid() {
    portable(&bake_canopy());
    portable(&(trample() + FLAT_GROUND));
    portable(&(cull_tiles() + FLAT_GROUND + NOTHING_HIDDEN));
    portable(&fit_tiles());
    portable(&(trim_tiles() + FLAT_GROUND + STEADY_WIND));
    for is_plain in [0.0, 1.0] {
        validate_wgsl_with(&growing(), PORTABLE, None, &[("GRASS_IS_PLAIN", is_plain)]);
    }
    portable(&tally());
    portable(&clear_samples());
    portable(&light_pixels());
    portable(&rasterise(false));
    validate_wgsl(&rasterise(true), Capabilities::all());
}

#[test]
fn every_draw_shader_is_valid() {
    let colour = || Some(TextureFormat::Rgba16Float.into());
    portable(&draw(0, &[]));
    portable(&(draw(0, &[colour()]) + SHADE_LIT));
    portable(&(draw(0, &[colour(), colour()]) + SHADE_PREPASS));
    portable(&(draw(0, &[None, colour()]) + SHADE_LIT));
    let identity = Some(TextureFormat::R32Uint.into());
    let hook = "fn grass_shade(surface: GrassSurface) -> GrassOutput { return GrassOutput(); }";
    portable(&(draw(2, &[colour(), identity]) + hook));
    let lit = draw(0, &[colour()]) + SHADE_LIT;
    for (samples, blends) in [(1.0, 1.0), (2.0, 0.0), (4.0, 0.0), (4.0, 1.0), (8.0, 1.0)] {
        let constants = [
            ("GRASS_TARGET_SAMPLES", samples),
            ("GRASS_TARGET_BLENDS", blends),
            ("GRASS_MOTION_VECTORS", 0.0),
            ("GRASS_ONE_SAMPLE", f64::from(samples == 1.0)),
        ];
        validate_wgsl_with(&lit, PORTABLE, None, &constants);
    }
    portable(&turf(3));
    portable(&vertex());
}

/// The struct's size and its members' names.
fn declared(module: &naga::Module, name: &str) -> (u64, Vec<String>) {
    let found = module
        .types
        .iter()
        .find(|(_, ty)| ty.name.as_deref() == Some(name));
    let Some(naga::TypeInner::Struct { members, span }) = found.map(|(_, ty)| &ty.inner) else {
        panic!("no struct {name}");
    };
    let names = members.iter().filter_map(|member| member.name.clone());
    (u64::from(*span), names.collect())
}

/// The names of the fields that `{:#?}` prints at the first level.
fn field_names<T: Debug + Default>() -> Vec<String> {
    let printed = format!("{:#?}", T::default());
    let fields = printed
        .lines()
        .filter_map(|line| line.strip_prefix("    ")?.split_once(':'));
    fields
        .map(|(name, _)| name.to_owned())
        .filter(|name| !name.starts_with(' '))
        .collect()
}

fn mirrored<T: ShaderType + Debug + Default>() -> (u64, Vec<String>) {
    (T::min_size().get(), field_names::<T>())
}

#[test]
fn rust_and_wgsl_agree_on_shared_structs() {
    let module = portable(&growing());
    let declared = |name| declared(&module, name);
    assert_eq!(declared("GrassPalette"), mirrored::<PaletteUniform>());
    assert_eq!(declared("GrassSpecies"), mirrored::<SpeciesUniform>());
    assert_eq!(declared("GrassField"), mirrored::<FieldUniform>());
    assert_eq!(declared("GrassView"), mirrored::<ViewUniform>());
    assert_eq!(declared("GrassStamp"), mirrored::<StampUniform>());
    let trampling = (
        TramplingUniform::full_size(),
        field_names::<TramplingUniform>(),
    );
    assert_eq!(declared("GrassTrampling"), trampling);
    assert_eq!(declared("GrassTile").0, TILE_BYTES);
    assert_eq!(declared("GrassBlade").0, BLADE_BYTES);
    assert_eq!(declared("GrassBladeMotion").0, MOTION_BYTES);
    assert_eq!(declared("GrassFit").0, FIT_BYTES);
    let (counts, _) = self::declared(&portable(&tally()), "Counts");
    assert_eq!(counts, Counts::BYTES);
}

#[test]
fn shaders_that_meet_a_hosts_text_take_only_prefixed_names() {
    let colour = [Some(TextureFormat::Rgba16Float.into())];
    for source in [
        trample(),
        cull_tiles(),
        trim_tiles(),
        grow_blades(),
        draw(0, &colour),
        turf(0),
    ] {
        let keywords = ["fn ", "const ", "struct ", "override ", "alias "];
        let declarations = source.lines().filter_map(|line| {
            let variable = || line.split_once(':')?.0.rsplit(' ').next();
            let is_variable = line.starts_with("@group") || line.starts_with("var");
            let named = keywords
                .iter()
                .find_map(|keyword| line.strip_prefix(keyword));
            named.or_else(|| variable().filter(|_| is_variable))
        });
        for name in declarations.map(str::to_lowercase) {
            assert!(
                name.starts_with("grass") || name.starts_with("gpuscan"),
                "{name}"
            );
        }
    }
}
