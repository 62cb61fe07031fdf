use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Parses and validates `source` without a GPU, and panics with naga's report if it is wrong.
pub fn validate_wgsl(source: &str, capabilities: Capabilities) -> naga::Module {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    Validator::new(ValidationFlags::all(), capabilities)
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
}
