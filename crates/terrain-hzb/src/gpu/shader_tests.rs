//! Every shader is valid WebGPU, and lays out its structs as Rust does. No GPU is needed.

use encase::ShaderType;
use naga::valid::Capabilities;
use test_support::validate_wgsl;

use super::culler::{FencesUniform, ViewUniform};
use super::depth_pyramid::PyramidUniform;
use super::ground::GroundUniform;
use super::pipelines::{cull_wgsl, horizon_wgsl, pyramid_wgsl};
use super::visibility::BatchUniform;
use crate::cull::Instance;

fn size_in(source: &str, name: &str) -> u64 {
    let module = validate_wgsl(source, Capabilities::default());
    let mut types = module.types.iter();
    let (_, found) = types
        .find(|(_, ty)| ty.name.as_deref() == Some(name))
        .unwrap();
    found.inner.size(module.to_ctx()).into()
}

#[test]
fn shaders_validate_and_struct_sizes_agree() {
    for (source, name, size) in [
        (horizon_wgsl(), "HzbGround", GroundUniform::min_size().get()),
        (horizon_wgsl(), "HzbFences", FencesUniform::min_size().get()),
        (
            pyramid_wgsl(false),
            "HzbPyramid",
            PyramidUniform::min_size().get(),
        ),
        (pyramid_wgsl(true), "HzbView", ViewUniform::min_size().get()),
        (cull_wgsl(), "Batch", BatchUniform::min_size().get()),
        (cull_wgsl(), "Instance", size_of::<Instance>() as u64),
    ] {
        assert_eq!(size_in(&source, name), size, "{name}");
    }
}
