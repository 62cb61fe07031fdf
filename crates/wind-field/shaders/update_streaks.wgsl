// Slides each streak along a swaying course that is fixed in the world: a workgroup for each streak,
// an invocation for each point. Progress follows from how far the air has moved, not from frames.

struct StreakState {
    // The start of the course and the height of the glide, from the player.
    start: vec3f,
    direction: vec2f,
    lap: i32,
}

@group(0) @binding(3) var<storage, read_write> streak_points: array<StreakPoint>;
@group(0) @binding(4) var<storage, read_write> streak_states: array<StreakState>;

var<workgroup> streak_ground: array<f32, STREAK_POINTS>;

const STREAK_GLIDE_SECONDS = 0.35;
// Metres over which a point eases from gliding to being lifted by the ground.
const STREAK_LIFT_SOFTNESS = 0.4;
// How much of a lap the last streak waits before its first.
const STREAK_STAGGER = 0.55;

fn streak_launched(streak: u32, lap: i32, place: vec4f) -> StreakState {
    let direction = effects.gust_direction;
    // Golden-ratio lanes spread any number of streaks evenly from side to side.
    let lane = 2.0 * fract(0.618034 * f32(streak) + 0.3 * place.x) - 1.0;
    let behind = mix(0.15, 0.35, place.y);
    let xz = effects.streaks.range * (0.25 * lane * vec2f(-direction.y, direction.x) - behind * direction);
    return StreakState(vec3f(xz.x, 0.0, xz.y), direction, lap);
}

// Sideways and upward, `distance` metres along the course.
fn streak_sway(distance: f32, shape: vec4f) -> vec2f {
    let cycles = distance / (effects.streaks.length * mix(0.9, 1.5, shape.x));
    let waves = sin(EFFECTS_TAU * (cycles * vec3f(1.0, 0.43, 0.81) + shape.yzw));
    return effects.streaks.sway * vec2f(0.6 * waves.x + 0.9 * waves.y, 0.45 * waves.z);
}

// Never less than either, and without a kink where they cross.
fn streak_lifted(height: f32, lowest: f32) -> f32 {
    let overlap = max(STREAK_LIFT_SOFTNESS - abs(height - lowest), 0.0);
    return max(height, lowest) + overlap * overlap / (4.0 * STREAK_LIFT_SOFTNESS);
}

fn streak_mean_ground() -> f32 {
    var sum = 0.0;
    for (var point = 0u; point < STREAK_POINTS; point++) {
        sum += streak_ground[point];
    }
    return sum / f32(STREAK_POINTS);
}

@compute @workgroup_size(STREAK_POINTS)
fn update_streaks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) point: u32) {
    let streak = group.x;
    let look = effects.streaks;
    let nature = effects_random(streak, effects.gust_number, 3u);
    // A lap ends when the tail reaches the end of the course. Laps below 0 are the wait to begin.
    let lap_metres = look.range + look.length;
    let wait = STREAK_STAGGER * fract(0.754878 * f32(streak));
    let laps = effects.gust_run * mix(1.3, 2.0, nature.x) / lap_metres - wait;
    let lap = i32(floor(laps));
    let place = effects_random(streak, bitcast<u32>(lap), 4u + 2u * effects.gust_number);
    let shape = effects_random(streak, bitcast<u32>(lap), 5u + 2u * effects.gust_number);

    var state = streak_states[streak];
    state.start -= effects.player_moved;
    let launching = look.restart != 0u || state.lap != lap;
    if launching {
        state = streak_launched(streak, lap, place);
    }

    let behind_head = look.length * mix(0.65, 1.0, place.z) * f32(point) / f32(STREAK_SEGMENTS);
    let distance = fract(laps) * lap_metres - behind_head;
    let sway = streak_sway(distance, shape);
    let across = vec2f(-state.direction.y, state.direction.x);
    let xz = effects.player.xz + state.start.xz + distance * state.direction + sway.x * across;
    let ground = ground_height(xz);
    streak_ground[point] = ground;
    workgroupBarrier();
    storageBarrier();

    let wanted = streak_mean_ground() + look.height * mix(0.45, 1.55, place.w) - effects.player.y;
    let kept = select(exp(-effects.seconds / STREAK_GLIDE_SECONDS), 0.0, launching);
    state.start.y = mix(wanted, state.start.y, kept);
    if point == 0u {
        streak_states[streak] = state;
    }

    let y = streak_lifted(effects.player.y + state.start.y + sway.y, ground + look.clearance);
    let course = distance / look.range;
    let on_course = smoothstep(0.0, 0.12, course) * (1.0 - smoothstep(0.7, 1.0, course));
    // A streak shows while the gust pulls its way, so it fades when the gust dies or turns.
    let pulled = smoothstep(0.1, 0.8, dot(state.direction, effects.gust_bearing));
    let opacity = select(0.0, on_course * pulled, lap >= 0);
    streak_points[streak * STREAK_POINTS + point] = StreakPoint(vec3f(xz.x, y, xz.y), opacity);
}
