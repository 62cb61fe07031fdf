use std::fmt::Debug;

use naga::back::{hlsl, msl, pipeline_constants::process_overrides, spv};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

/// Checks without a GPU that `source` is valid, and translates for Vulkan, Metal and Direct3D.
/// Panics with naga's report if not.
pub fn validate_wgsl(source: &str, capabilities: Capabilities) -> naga::Module {
    validate_wgsl_with(source, capabilities, None, &[])
}

/// As [`validate_wgsl`], for one entry point if given, and with values for the overrides.
pub fn validate_wgsl_with(
    source: &str,
    capabilities: Capabilities,
    only: Option<&str>,
    constants: &[(&str, f64)],
) -> naga::Module {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let everywhere = spv::supported_capabilities()
        & msl::supported_capabilities()
        & hlsl::supported_capabilities();
    let info = Validator::new(ValidationFlags::all(), capabilities & everywhere)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let constants = constants.iter().map(|&(name, value)| (name.into(), value));
    let constants = constants.collect();
    let translate_for = |entry_point| {
        let (resolved, info) = process_overrides(&module, &info, entry_point, &constants)
            .expect("the overrides have usable values");
        translate(&resolved, &info);
    };
    if module.entry_points.is_empty() {
        translate_for(None);
    }
    let is_wanted = |entry: &&naga::EntryPoint| only.is_none_or(|name| name == entry.name);
    for entry_point in module.entry_points.iter().filter(is_wanted) {
        translate_for(Some((entry_point.stage, &entry_point.name)));
    }
    module
}

fn translate(module: &naga::Module, info: &ModuleInfo) {
    let options = spv::Options {
        lang_version: (1, 3),
        ..Default::default()
    };
    spv::write_vec(module, info, &options, None).expect("it translates to SPIR-V");

    let options = msl::Options {
        lang_version: (2, 4),
        ..Default::default()
    };
    let (_, written) = msl::write_string(module, info, &options, &Default::default())
        .expect("it translates to MSL");
    assert_all_written("MSL", written.entry_point_names);

    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        ..Default::default()
    };
    let written = hlsl::Writer::new(String::new(), &options, &Default::default())
        .write(module, info, None)
        .expect("it translates to HLSL");
    assert_all_written("HLSL", written.entry_point_names);
}

fn assert_all_written(language: &str, entry_points: Vec<Result<String, impl Debug>>) {
    for entry_point in entry_points {
        entry_point.unwrap_or_else(|error| panic!("no {language} for an entry point: {error:?}"));
    }
}
