// Each streak is a strip of even width, on which a bright thread and two faint ones are painted.
// Tapering in paint keeps the tips sharp, and lets a thread thinner than a pixel fade, not flicker.

@group(0) @binding(2) var<storage, read> streak_points: array<StreakPoint>;

// Each thread's share of the streak's width and opacity, and how far it strays, in widths.
const THREAD_WIDTHS = vec3f(1.0, 0.45, 0.35);
const THREAD_OPACITIES = vec3f(1.0, 0.55, 0.4);
const THREAD_STRAYS = vec3f(0.0, 2.2, 3.0);
const STRIP_HALF_WIDTHS = 3.4;
const LEAST_THREAD_PIXELS = 1.3;

struct StreakVertex {
    @builtin(position) clip: vec4f,
    // 0 at the head, 1 at the tail.
    @location(0) along: f32,
    // In metres, as is `pixel`.
    @location(1) across: f32,
    @location(2) pixel: f32,
    @location(3) opacity: f32,
    @location(4) @interpolate(flat, either) weave: f32,
}

@vertex
fn streak_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) streak: u32) -> StreakVertex {
    let point = vertex / 2u;
    let first = streak * STREAK_POINTS;
    let centre = to_view(streak_points[first + point].position);
    // At either end, the one segment there stands in for both.
    let ends = first + clamp(vec2u(point, point + 1u), vec2u(1u), vec2u(STREAK_SEGMENTS));
    let edge = ribbon_edge(streak_segment(ends.x), streak_segment(ends.y), line_of_sight(centre));

    let pixel = pixel_metres(centre);
    let half_width = STRIP_HALF_WIDTHS * effects.streaks.width + LEAST_THREAD_PIXELS * pixel;
    let across = select(-half_width, half_width, vertex % 2u == 1u);
    // Close by, a streak is wide on screen, and should look like air and not like a ribbon.
    let airy = mix(0.25, 1.0, smoothstep(2.0, 10.0, length(centre))) * clear_of_lens(centre);
    let opacity = streak_points[first + point].opacity * edge.opacity * airy;
    let along = f32(point) / f32(STREAK_SEGMENTS);
    let weave = 2.4 * f32(streak);
    return StreakVertex(to_clip(centre + across * edge.offset), along, across, pixel, opacity, weave);
}

fn streak_segment(end: u32) -> vec3f {
    return (camera.view * vec4f(streak_points[end].position - streak_points[end - 1u].position, 0.0)).xyz;
}

@fragment
fn streak_fragment(in: StreakVertex) -> @location(0) vec4f {
    let look = effects.streaks;
    // The faint threads start further back. Each swells quickly and thins to a long tail.
    let along = saturate((in.along - vec3f(0.0, 0.12, 0.25)) / vec3f(1.0, 0.8, 0.75));
    let taper = 2.6 * sqrt(along) * (1.0 - along) * smoothstep(vec3f(), vec3f(0.08), along);
    let strays = sin(in.weave * vec3f(0.0, 1.0, 1.7) + in.along * vec3f(0.0, 6.5, -4.5));
    let middles = look.width * THREAD_STRAYS * strays * smoothstep(0.0, 0.5, in.along);

    let true_widths = look.width * THREAD_WIDTHS * taper;
    let least = LEAST_THREAD_PIXELS * max(in.pixel, 1e-6);
    let widths = sqrt(true_widths * true_widths + least * least);
    let offsets = (in.across - middles) / widths;
    let inside = saturate(1.0 - offsets * offsets);
    let threads = dot(inside * inside * true_widths / widths, THREAD_OPACITIES);
    let tail = 1.0 - 0.6 * saturate(in.along);
    return premultiplied(look.colour, look.opacity * saturate(in.opacity) * tail * threads);
}
