// What the update and the drawing of pollen and streaks share. Positions are from the render origin.

struct PollenLook {
    colour: vec3f,
    count: u32,
    range: f32,
    height: f32,
    size: f32,
    // The share of the motes that shows now.
    fill: f32,
    // How far the air has moved in all, wrapped.
    drift: vec2f,
    // Not 0 when there is no last frame to go on from.
    restart: u32,
}

struct StreakLook {
    colour: vec3f,
    opacity: f32,
    length: f32,
    width: f32,
    range: f32,
    height: f32,
    sway: f32,
    clearance: f32,
    // Not 0 when the last frame had no streaks of this gust to go on from.
    restart: u32,
}

struct EffectsStep {
    pollen: PollenLook,
    streaks: StreakLook,
    player: vec3f,
    seconds: f32,
    player_moved: vec3f,
    // Where the latest gust was called to.
    gust_direction: vec2f,
    // Where it pulls now, times its strength.
    gust_bearing: vec2f,
    // Metres that the air has moved since the gust rose.
    gust_run: f32,
    gust_number: u32,
    seed: u32,
    // The world's y = 0.
    sea_level: f32,
}

struct Mote {
    position: vec3f,
    scale: f32,
    velocity: vec3f,
    brightness: f32,
}

struct StreakPoint {
    position: vec3f,
    opacity: f32,
}

@group(0) @binding(0) var<uniform> effects: EffectsStep;

const STREAK_SEGMENTS = 24u;
const STREAK_POINTS = STREAK_SEGMENTS + 1u;
const EFFECTS_TAU = 6.2831853;
