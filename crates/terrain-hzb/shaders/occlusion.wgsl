// One view's answers. Positions are metres from the render origin.

@group(HZB_GROUP) @binding(0) var<uniform> hzb_view: HzbView;
@group(HZB_GROUP) @binding(1) var<storage, read> hzb_horizon: array<vec4f>;
@group(HZB_GROUP) @binding(2) var<storage, read> hzb_pyramid: array<f32>;

const HZB_SLACK_PER_METRE = 1e-5;
const HZB_ROUNDING = 5e-7;
const HZB_LARGEST = 1e18;

// A box grown by a radius, in metres from the eye.
struct HzbBounds {
    centre: vec3f,
    radius: f32,
    half: vec3f,
}

// `centre` counts from `anchor`. The radius grows by more than all the rounding in the tests.
fn hzb_bounds(anchor: vec3f, centre: vec3f, half: vec3f, radius: f32) -> HzbBounds {
    let from_eye = centre + (anchor - hzb_view.eye);
    let slack = (abs(from_eye) + half + radius) * HZB_SLACK_PER_METRE
        + (abs(anchor) + abs(hzb_view.eye)) * HZB_ROUNDING;
    return HzbBounds(from_eye, radius + slack.x + slack.y + slack.z, half);
}

fn hzb_box_bounds(low: vec3f, high: vec3f) -> HzbBounds {
    return hzb_bounds(vec3f(0.0), (low + high) / 2.0, abs(high - low) / 2.0, 0.0);
}

// How far the box reaches to the inside of a plane.
fn hzb_inside(bounds: HzbBounds, plane: vec4f) -> f32 {
    return dot(plane.xyz, bounds.centre) + dot(abs(plane.xyz), bounds.half) + plane.w;
}

fn hzb_is_out_of_view(bounds: HzbBounds) -> bool {
    let distance = length(max(abs(bounds.centre) - bounds.half, vec3f(0.0))) - bounds.radius;
    let planes = hzb_view.planes;
    let across = min(hzb_inside(bounds, planes[0]), hzb_inside(bounds, planes[1]));
    let upright = min(hzb_inside(bounds, planes[2]), hzb_inside(bounds, planes[3]));
    let deep = min(hzb_inside(bounds, planes[4]), hzb_inside(bounds, planes[5]));
    return distance * hzb_view.inverse_range > 1.0 || min(min(across, upright), deep) < -bounds.radius;
}

fn hzb_is_occluded(bounds: HzbBounds) -> bool {
    // The slack has carried any infinity or NaN into the radius. Bits compare reliably where floats may not.
    if bitcast<u32>(bounds.radius) > bitcast<u32>(f32(HZB_LARGEST)) {
        return false;
    }
    let half = bounds.half + bounds.radius;
    return hzb_horizon_hides(bounds.centre, half) || hzb_depth_hides(bounds.centre, half);
}

// True only if no pixel of the view can show any of the box, by the horizon or the depth pyramid.
fn occlusion_hides_box(low: vec3f, high: vec3f) -> bool {
    return hzb_is_occluded(hzb_box_bounds(low, high));
}

// Every test of the view's tier: distance, frustum and occlusion.
fn occlusion_culls_box(low: vec3f, high: vec3f) -> bool {
    let bounds = hzb_box_bounds(low, high);
    return hzb_is_out_of_view(bounds) || hzb_is_occluded(bounds);
}

fn occlusion_culls_sphere(centre: vec3f, radius: f32) -> bool {
    let bounds = hzb_bounds(vec3f(0.0), centre, vec3f(0.0), radius);
    return hzb_is_out_of_view(bounds) || hzb_is_occluded(bounds);
}
