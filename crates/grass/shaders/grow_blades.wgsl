// Grows each candidate, or finds early that it need not, and chooses its list.
//
// A strip is stored at its candidate's number, not at its place in a list. The number is the same
// whichever compaction runs, so it can break ties in depth, and the list is chosen from the strip's
// real curve and width instead of a guess.

@group(0) @binding(20) var<storage> grass_tiles: array<GrassTile>;
@group(0) @binding(21) var<storage> grass_tile_ends: array<u32>;
@group(0) @binding(22) var<storage, read_write> grass_blades: array<GrassBlade>;
@group(0) @binding(23) var<storage, read_write> grass_motions: array<GrassBladeMotion>;
// 0 for a candidate that is not drawn, or its bin plus one.
@group(0) @binding(24) var<storage, read_write> grass_choices: array<u32>;

const GRASS_DROPPED = 0u;
const GRASS_GROW_THREADS = 64u;

struct GrassCandidate {
    tile: u32,
    species: u32,
    // Of the plant among its species in the tile, and of the strip in the plant.
    number: u32,
    strip: u32,
}

fn grass_find_candidate(id: u32) -> GrassCandidate {
    var low = 0u;
    var high = grass_view.tile_count - 1u;
    var first = 0u;
    while low < high {
        let middle = (low + high) / 2u;
        let end = grass_tile_ends[middle];
        high = select(high, middle, id < end);
        low = select(middle + 1u, low, id < end);
        first = select(end, first, id < end);
    }
    let in_tile = id - first;
    let ends = grass_tiles[low].ends;
    let passed = array(ends[0] <= vec4u(in_tile), ends[1] <= vec4u(in_tile));
    let species = dot(vec4u(passed[0]) + vec4u(passed[1]), vec4u(1u));
    let starts = max(select(vec4u(0u), ends[0], passed[0]), select(vec4u(0u), ends[1], passed[1]));
    let in_species = in_tile - max(max(starts.x, starts.y), max(starts.z, starts.w));
    let strips = grass_field.species[species].strips;
    return GrassCandidate(low, species, in_species / strips, in_species % strips);
}

struct GrassRoot {
    position: vec3f,
    normal: vec3f,
    presence: f32,
    clump: GrassClump,
    seed: u32,
}

fn grass_root_on_ground(tile: GrassTile, candidate: GrassCandidate) -> GrassRoot {
    let spot = grass_spot_in_tile(tile.cell, tile.ring, candidate.number, candidate.species);
    let clump = grass_clump(spot.cell, spot.within);
    let xz = grass_relative_xz(spot.cell, spot.within - clump.offset * grass_field.clump_size * grass_field.clump_pull);
    return GrassRoot(vec3f(xz.x, ground_height(xz), xz.y), ground_normal(xz), ground_presence(xz), clump, spot.seed);
}

fn grass_root_on_triangle(candidate: GrassCandidate) -> GrassRoot {
    let triangle = grass_triangle(candidate.tile);
    let spot = grass_spot_in_cell(vec2i(i32(candidate.tile), 0), candidate.number, candidate.species);
    let folded = select(spot.within, 1.0 - spot.within, spot.within.x + spot.within.y > 1.0);
    let weights = vec3f(1.0 - folded.x - folded.y, folded);
    let local = triangle.corners * weights;
    let normal = grass_triangle_normal(triangle, weights);
    // Clumps lie in whichever axis plane is closest to the surface.
    let facing = abs(normal);
    let plane = select(select(local.xy, local.zy, facing.x > facing.z), local.xz, facing.y >= max(facing.x, facing.z));
    let clump = grass_clump(vec2i(floor(plane)), fract(plane));
    return GrassRoot(local + grass_field.mesh_offset, normal, 1.0, clump, spot.seed);
}

fn grass_choose_bin(shape: GrassShape) -> u32 {
    let spine = shape.spine;
    let half_width = max(grass_half_width(shape.half_widths, 0.4), shape.half_widths.x) * length(shape.side);
    let centre = spine.root + 0.5 * spine.tip;
    let radius = max(0.5 * length(spine.tip), distance(spine.control, 0.5 * spine.tip)) + 1.2 * half_width;
    if shape.start >= 1.0 || !grass_in_frustum(centre, vec3f(0.0), radius) {
        return GRASS_DROPPED;
    }

    // The compute rasteriser does not clip, so what may cross the near plane goes to the hardware.
    let near = grass_view.near_plane;
    let nearest = (grass_view.clip_from_world * vec4f(centre - near.xyz * radius, 1.0)).w;
    let pixel_size = max(grass_view.own_pixel_size * nearest, 1e-9);
    let size = 2.0 * vec2f(half_width, radius * (1.0 - shape.start)) / pixel_size;
    if dot(near, vec4f(centre, 1.0)) > radius && size.x < grass_view.compute_below {
        return 1u + grass_compute_bin(size);
    }
    // The hardware's strips end in a point, so a blunt end takes one more segment.
    let segments = grass_segment_count(shape) + u32(shape.half_widths.z > 0.0);
    return 1u + grass_hardware_bin(segments, pixel_size);
}

fn grass_pack_offset(offset: vec3f) -> vec2u {
    return vec2u(pack2x16float(offset.xy), pack2x16float(vec2f(offset.z, 0.0)));
}

fn grass_motion_between(before: GrassSpine, now: GrassSpine) -> GrassBladeMotion {
    return GrassBladeMotion(
        grass_pack_offset(now.root - before.root),
        grass_pack_offset(now.control - before.control),
        grass_pack_offset(now.tip - before.tip),
    );
}

fn grass_grow(id: u32) -> u32 {
    let candidate = grass_find_candidate(id);
    let tile = grass_tiles[candidate.tile];
    var root: GrassRoot;
    if grass_is_on_mesh() {
        root = grass_root_on_triangle(candidate);
    } else {
        root = grass_root_on_ground(tile, candidate);
    }

    let distance = grass_distance(root.position);
    let habitat = grass_habitat(root.position, root.normal, root.presence);
    let density = grass_field.density * grass_view.density * grass_species_share(habitat, candidate.species);
    let rank = (f32(candidate.number) + tile.phase) / (tile.area * max(density, 1e-12));
    let width = grass_field.species[candidate.species].visible_width;
    let elevation = grass_elevation_of_top(root.position, root.normal, habitat.height);
    let canopy = grass_canopy(habitat, elevation, 1.0);
    let thinning = grass_thinning(width, grass_sight(habitat, elevation, canopy), distance, grass_fit.scale);
    if !(rank < min(thinning.cut, 1.0) && habitat.height > 0.0) {
        return GRASS_DROPPED;
    }

    let plant = grass_plant(candidate.species, root.seed, root.clump, habitat.noise.y);
    let widening = min(thinning.widening, grass_greatest_width(distance) / grass_strip_width(plant, candidate.strip));
    let size = grass_strip_size(plant, candidate.strip, habitat, widening * grass_narrowing(rank, thinning.cut));
    let up = grass_up(root.position);
    let to_viewer = grass_towards(grass_view.detail_viewer, root.position);
    let stance = GrassStance(root.position, up, root.normal, to_viewer, size.scale);
    let forces = GrassForces(
        wind_velocity(root.position),
        grass_field.time,
        grass_press(root.position, up, tile.stamps, false),
    );
    let pose = grass_pose(plant, candidate.strip, stance, forces);
    let segments = grass_segments(pose.spine, size.half_widths, grass_pixel_size(distance), thinning.cut);
    var shape = grass_strip_shape(plant, candidate.strip, pose, to_viewer, size.half_widths, segments);
    shape.start = grass_first_seen(shape, stance, grass_hidden_at(tile, grass_standing(habitat, forces.press)));
    let choice = grass_choose_bin(shape);
    if choice == GRASS_DROPPED {
        return GRASS_DROPPED;
    }

    let site = GrassSite(stance, habitat, elevation, canopy, forces.wind, forces.press.w);
    let paint = grass_paint(plant, candidate.strip, site, shape, thinning);
    let canopy_top = grass_field.canopy_height * habitat.height - dot(shape.spine.root - root.position, up);
    grass_blades[id] = grass_pack_blade(shape, paint, canopy_top, candidate.species, tile.ring);
    if !GRASS_IS_PLAIN && grass_view.motion_vectors != 0u {
        let time = grass_field.time - grass_field.time_step;
        let before = GrassForces(
            wind_velocity_previous(root.position),
            time,
            grass_press(root.position, up, tile.stamps, true),
        );
        grass_motions[id] = grass_motion_between(grass_pose(plant, candidate.strip, stance, before).spine, pose.spine);
    }
    return choice;
}

@compute @workgroup_size(GRASS_GROW_THREADS)
fn grass_grow_blades(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < grass_fit.candidates; index += groups.x * GRASS_GROW_THREADS) {
        grass_choices[index] = grass_grow(index);
    }
}
