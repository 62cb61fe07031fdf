// One thread for each slot of a square field that wraps round the player.

struct Draw {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: u32,
    first_instance: u32,
}

// Whether each slot's blade was kept last frame.
@group(3) @binding(0) var<storage, read_write> was_kept: array<u32>;
@group(3) @binding(1) var<storage, read_write> survivors: array<GrassBlade>;
@group(3) @binding(2) var<storage, read_write> draws: array<Draw, 3>;

const HYSTERESIS = 0.11;
const SEGMENTS = vec3f(8.0, 4.0, 2.0);

fn keep_probability(distance: f32, projected_height: f32) -> f32 {
    let falloff = saturate((distance * distance - 16.0 * 16.0) / (75.0 * 75.0 - 16.0 * 16.0));
    return mix(1.0, 0.1, falloff) * smoothstep(0.004, 0.022, projected_height);
}

fn wrapped_cell(slot_cell: vec2i) -> vec2i {
    let corner = grass_view.centre_cell - SIDE / 2;
    return corner + ((slot_cell - corner) % SIDE + SIDE) % SIDE;
}

@compute @workgroup_size(64)
fn grow_slots(@builtin(global_invocation_id) id: vec3u) {
    let slot = id.y * u32(SIDE) * RANKS + id.x;
    if id.x >= u32(SIDE) * RANKS {
        return;
    }
    let rank = id.x % RANKS;
    let cell = wrapped_cell(vec2i(vec2u(id.x / RANKS, id.y)));
    let spot = grass_spot_in_cell(cell, rank, 0u);
    let unclumped = grass_relative_xz(cell, spot.within);
    let height = grass_field.species[0].height;
    let middle = vec3f(unclumped.x, ground_height(unclumped) + 0.4 * height.y, unclumped.y);
    if !grass_in_frustum(middle, vec3f(0.0), height.y) {
        return;
    }
    // A fractional density fills its last rank in only some cells: the same ones as ours.
    if f32(rank + 1u) > grass_field.density && f32(rank) + grass_tile_phase(cell, 0u) >= grass_field.density {
        return;
    }

    let distance = grass_distance(middle);
    let focal_length = 2.0 / (grass_view.own_pixel_size * f32(grass_view.size.y));
    let projected_height = focal_length * 0.5 * (height.x + height.y) / distance;
    let threshold = saturate(f32(spot.seed >> 8u) / 16777216.0 + select(HYSTERESIS, -HYSTERESIS, was_kept[slot] != 0u));
    let probability = keep_probability(length(unclumped - grass_view.centre.xz), projected_height);
    let is_kept = probability >= max(threshold, 1e-6);
    was_kept[slot] = u32(is_kept);
    if !is_kept {
        return;
    }

    let clump = grass_clump(cell, spot.within);
    let xz = unclumped - clump.offset * grass_field.clump_size * grass_field.clump_pull;
    let root = vec3f(xz.x, ground_height(xz), xz.y);
    let normal = ground_normal(xz);
    let habitat = grass_habitat(root, normal, ground_presence(xz));
    let plant = grass_plant(0u, spot.seed, clump, habitat.noise.y);
    let widening = mix(1.0, 4.0, smoothstep(15.0, 45.0, distance));
    let size = grass_strip_size(plant, 0u, habitat, widening);
    let to_viewer = grass_towards(grass_view.viewer, root);
    let stance = GrassStance(root, grass_up(root), normal, to_viewer, size.scale);
    let forces = GrassForces(wind_velocity(root), grass_field.time, vec4f(0.0));
    let level = u32(distance > 15.0) + u32(distance > 35.0);
    let shape = grass_strip_shape(
        plant,
        0u,
        grass_pose(plant, 0u, stance, forces),
        to_viewer,
        size.half_widths,
        SEGMENTS[level],
    );
    let elevation = grass_elevation_of_top(root, normal, habitat.height);
    let site = GrassSite(stance, habitat, elevation, grass_canopy(habitat, elevation, 1.0), forces.wind, 0.0);
    let paint = grass_paint(plant, 0u, site, shape, GrassThinning(probability, widening, 1.0));
    survivors[STARTS[level] + atomicAdd(&draws[level].instance_count, 1u)] = grass_pack_blade(
        shape,
        paint,
        grass_field.canopy_height,
        0u,
        0u,
    );
}
