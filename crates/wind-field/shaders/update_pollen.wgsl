// Carries each mote on the wind, in a square of air that follows the player.

struct MoteState {
    // From the player, so that moving the render origin changes nothing.
    offset: vec3f,
    // Metres above or below its usual height.
    lift: f32,
    // In cycles.
    flutter: f32,
    generation: u32,
}

@group(0) @binding(1) var<storage, read_write> motes: array<Mote>;
@group(0) @binding(2) var<storage, read_write> mote_states: array<MoteState>;

const MOTE_SETTLING_SECONDS = 1.5;
const MOTE_FLUTTER_METRES = 0.07;
const MOTE_LOWEST = 0.05;
// The share of the gust's rise that one mote takes to scale in.
const MOTE_SCALE_IN = 0.25;

// Motes that all followed the wind exactly would jam in its lulls. So each has its own pace, its own
// slant, and its own share of the gusts.
fn mote_drift(wind: vec3f, mean: vec2f, manner: vec4f) -> vec3f {
    let slant = mix(-0.15, 0.15, manner.x);
    let steady = vec3f(mean.x - slant * mean.y, 0.0, mean.y + slant * mean.x);
    return mix(0.5, 0.95, manner.y) * mix(steady, wind, mix(0.3, 0.8, manner.z));
}

// Heun's method, which keeps paths alike at low and high frame rates.
fn mote_velocity(position: vec3f, manner: vec4f) -> vec3f {
    let before = mote_drift(wind_velocity_previous(position), wind_field.previous.mean, manner);
    let after = mote_drift(wind_velocity(position + before * effects.seconds), wind_field.current.mean, manner);
    return 0.5 * (before + after);
}

// A mote that blows out of the square comes back in on the far, upwind side, somewhere new.
fn mote_respawned(index: u32, blown: MoteState, range: f32) -> MoteState {
    var state = blown;
    let side = 2.0 * range;
    let outside = abs(state.offset.xz) > vec2f(range);
    if any(outside) {
        state.generation += 1u;
        let sidestep = side * effects_random(index, state.generation, 0u).xy;
        let xz = state.offset.xz + select(sidestep, vec2f(), outside);
        let wrapped = xz - side * round(xz / side);
        state.offset = vec3f(wrapped.x, state.offset.y, wrapped.y);
    }
    return state;
}

// `rim` is 0 at the player and 1 at the mote's range.
fn mote_scale(turn: f32, rim: f32) -> f32 {
    let fill = effects.pollen.fill * (1.0 + MOTE_SCALE_IN);
    return smoothstep(turn, turn + MOTE_SCALE_IN, fill) * (1.0 - smoothstep(0.75, 1.0, rim));
}

@compute @workgroup_size(64)
fn update_pollen(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= effects.pollen.count {
        return;
    }
    let nature = effects_random(index, 0u, 1u);
    let looks = effects_random(index, 0u, 2u);
    let manner = effects_random(index, 1u, 2u);
    // Squares of many sizes leave no edge, and put more motes where they can be seen.
    let range = effects.pollen.range * mix(0.55, 1.0, nature.x);
    var state = mote_states[index];
    if effects.pollen.restart != 0u {
        let start = effects_random(index, 0u, 0u);
        let xz = (2.0 * start.xy - 1.0) * range;
        // Starting where the air has carried it by now, stills taken at different times show motion.
        let drift = effects.pollen.drift;
        let carried = mote_drift(vec3f(drift.x, 0.0, drift.y), drift, manner);
        state = mote_respawned(index, MoteState(vec3f(xz.x, 0.0, xz.y) + carried, 0.0, start.z, 0u), range);
    }

    state.offset -= effects.player_moved;
    let velocity = mote_velocity(effects.player + state.offset, manner);
    state.offset += velocity * effects.seconds;
    let settled = exp(-effects.seconds / MOTE_SETTLING_SECONDS);
    state.lift = mix(velocity.y * MOTE_SETTLING_SECONDS, state.lift, settled);
    state.flutter = fract(state.flutter + effects.seconds * mix(0.12, 0.3, nature.y));
    state = mote_respawned(index, state, range);

    let flutter = sin(EFFECTS_TAU * (state.flutter * vec4f(2.0, 1.0, 3.0, 5.0) + looks));
    let xz = effects.player.xz + state.offset.xz + MOTE_FLUTTER_METRES * flutter.xz;
    // Most pollen keeps low, just over the grass that it came from.
    let usual = effects.pollen.height * mix(0.15, 1.0, nature.z * nature.z);
    let height = max(usual + state.lift + MOTE_FLUTTER_METRES * flutter.y, MOTE_LOWEST);
    let position = vec3f(xz.x, ground_height(xz) + height, xz.y);
    state.offset.y = position.y - effects.player.y;
    mote_states[index] = state;

    let size = mix(0.55, 1.8, looks.x * looks.x * looks.x);
    let glint = 0.5 + 0.5 * flutter.w;
    let brightness = mix(0.7, 1.0, looks.y) + 0.8 * glint * glint * glint;
    let scale = size * mote_scale(nature.w, length(state.offset.xz) / range);
    motes[index] = Mote(position, scale, velocity, brightness);
}
