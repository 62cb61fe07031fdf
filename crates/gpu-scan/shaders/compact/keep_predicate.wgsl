fn compact_flags(quad: u32, length: u32) -> vec4u {
    var flags = vec4u();
    for (var part = 0u; part < 4u; part++) {
        if quad * 4u + part < length {
            flags[part] = u32(keep(quad * 4u + part));
        }
    }
    return flags;
}
