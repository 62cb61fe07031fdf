fn compact_flags(quad: u32, length: u32) -> vec4u {
    var flags = vec4u();
    for (var part = 0u; part < 4u; part++) {
        if quad * 4u + part < length {
            flags = select(flags, vec4u(u32(keep(quad * 4u + part))), vec4u(0u, 1u, 2u, 3u) == vec4u(part));
        }
    }
    return flags;
}
