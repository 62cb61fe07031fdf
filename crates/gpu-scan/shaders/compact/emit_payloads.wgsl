@group(0) @binding(111) var<storage> compact_payloads: array<CompactPart>;

fn compact_fetch(part: u32) -> CompactPart {
    return compact_payloads[part];
}
