// The one vertex function behind every pass that the hardware draws.

@group(GRASS_GROUP) @binding(16) var<storage> grass_motions: array<GrassBladeMotion>;

override GRASS_MOTION_VECTORS = true;

const GRASS_STRIPS_PER_INSTANCE = 64u;
const GRASS_TIP_VERTEX = 31u;

struct GrassVertex {
    @builtin(position) @invariant clip: vec4f,
    // From the view's centre, which keeps it small enough to interpolate well, with the way along the
    // strip in w. Centroids keep a thin triangle's values inside it under MSAA.
    @location(0) @interpolate(perspective, centroid) offset: vec4f,
    // Not normalised, with the depth below the canopy in w.
    @location(1) @interpolate(perspective, centroid) normal: vec4f,
    @location(2) @interpolate(flat, either) paint: vec4u,
    // Under the ring, in the top four bits.
    @location(3) @interpolate(flat, either) blade: u32,
    // The offset from the spine, and half the width. Their ratio is exact on a tapering strip.
    @location(4) @interpolate(perspective, centroid) across: vec2f,
}

// Corners run left, right, left from the root.
fn grass_corner(blade: GrassBlade, id: u32, corner: u32) -> GrassVertex {
    let shape = grass_shape(blade);
    let rung = grass_rung(shape, corner / 2u);
    let across = select(f32(corner & 1u) * 2.0 - 1.0, 0.0, corner == GRASS_TIP_VERTEX);
    let position = rung.centre + shape.side * (across * rung.half_width);
    return GrassVertex(
        grass_view.clip_from_world * vec4f(position, 1.0),
        vec4f(position - grass_view.centre, rung.along),
        vec4f(grass_shape_normal(shape, rung.along), grass_below_canopy(blade, position)),
        blade.paint,
        id | (grass_ring(blade) << 28u),
        vec2f(across, 1.0) * rung.half_width,
    );
}

// An index holds a bin, a strip of the instance and a corner of the strip: see `bins.rs`.
fn grass_vertex(index: u32, instance: u32) -> GrassVertex {
    let bin = index >> 11u;
    let slot = instance * GRASS_STRIPS_PER_INSTANCE + ((index >> 5u) & 63u);
    let count = grass_bin_count(bin);
    let id = grass_listed(bin, min(slot, count - 1u));
    var vertex = grass_corner(grass_blades[id], id, index & 31u);
    // The last instance's spare strips collapse to a point outside the view.
    vertex.clip = select(vec4f(2.0, 2.0, 2.0, 1.0), vertex.clip, slot < count);
    return vertex;
}

fn grass_unpack_offset(words: vec2u) -> vec3f {
    return vec3f(unpack2x16float(words.x), unpack2x16float(words.y).x);
}

fn grass_motion(blade: u32, position: vec3f, along: f32) -> vec2f {
    if !GRASS_MOTION_VECTORS {
        return vec2f(0.0);
    }
    let packed = grass_motions[blade * grass_view.motion_vectors];
    let moved = GrassSpine(
        grass_unpack_offset(packed.root),
        grass_unpack_offset(packed.control),
        grass_unpack_offset(packed.tip),
    );
    let now = grass_view.steady_clip_from_world * vec4f(position, 1.0);
    let before = grass_view.previous_clip_from_world * vec4f(position - grass_spine_point(moved, along), 1.0);
    return (now.xy / now.w - before.xy / max(before.w, 1e-6)) * vec2f(0.5, -0.5);
}

fn grass_across(offset_and_half_width: vec2f) -> f32 {
    return clamp(offset_and_half_width.x / max(offset_and_half_width.y, 1e-9), -1.0, 1.0);
}

fn grass_vertex_surface(vertex: GrassVertex) -> GrassSurface {
    // Interpolation over a sliver can divide by zero.
    let position = grass_view.centre + clamp(vertex.offset.xyz, vec3f(-1e9), vec3f(1e9));
    let along = saturate(vertex.offset.w);
    let normal = clamp(vertex.normal, vec4f(-32.0), vec4f(32.0));
    var surface = grass_surface(
        grass_look(vertex.paint, position, normal.xyz, along, grass_across(vertex.across)),
        position,
    );
    surface.below_canopy = normal.w;
    surface.motion = grass_motion(vertex.blade & 0xfffffffu, position, along);
    surface.pixel = vertex.clip;
    surface.ring = vertex.blade >> 28u;
    return surface;
}
