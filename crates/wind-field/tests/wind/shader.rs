use glam::Vec4;
use test_support::{Gpu, Probe};
use wind_field::{GpuWind, MAX_SOURCES, Source};

use crate::*;

/// Runs `main` of `source` once for each item, in place. Other groups follow the items' group 0.
pub fn map_on_gpu(source: &str, items: &[Vec4], wind: Option<&GpuWind>) -> Vec<Vec4> {
    let source =
        format!("@group(0) @binding(0) var<storage, read_write> items: array<vec4f>;{source}");
    let probe = Probe::new(Gpu::baseline(), &source, 1, wind.map(GpuWind::layout));
    probe.map(items, wind.map(GpuWind::bind_group), items.len() as u32)
}

/// Compares both frames at points within `reach` of the origin.
fn assert_agreement(wind: &Wind, origin: DVec3, reach: f64, tolerance: f32) {
    let gpu = Gpu::baseline();
    let mut gpu_wind = GpuWind::new(&gpu.device);
    gpu_wind.prepare(&gpu.queue, wind, origin).unwrap();
    let source = gpu_wind.wgsl(1)
        + "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
            let at = items[id.x].xyz;
            items[id.x] = vec4f(select(wind_velocity(at), wind_velocity_previous(at), id.x % 2 == 1), 0);
        }";
    let points = scatter(DVec3::ZERO, reach, 4000).into_iter();
    let points: Vec<Vec4> = points.map(|at| at.as_vec3().extend(0.0)).collect();
    let answers = map_on_gpu(&source, &points, Some(&gpu_wind));
    for (index, (point, answer)) in points.iter().zip(answers).enumerate() {
        let sample = [Wind::velocity, Wind::velocity_previous][index % 2];
        let expected = sample(wind, origin + point.truncate().as_dvec3());
        assert_near(answer.truncate(), expected, tolerance);
    }
}

#[test]
fn wgsl_agrees_with_rust_after_days_and_far_from_the_worlds_origin() {
    let mut wind = Wind::default();
    for (days, origin) in [(0, DVec3::ZERO), (7, DVec3::new(1e7, 900.0, -3e6))] {
        wind.advance(Duration::from_hours(24 * days));
        wind.advance(FRAME);
        assert_agreement(&wind, origin, 150.0, 1e-4);
        assert_agreement(&wind, origin, 1500.0, 1e-3);
    }
}

#[test]
fn wgsl_agrees_with_rust_in_a_gust_with_every_source_in_use() {
    let (mut wind, origin) = (Wind::default(), DVec3::splat(1e5));
    wind.guide(origin, DVec3::ZERO).unwrap();
    let places = scatter(origin, 40.0, MAX_SOURCES);
    for (index, &at) in places.iter().enumerate() {
        let kind = [Source::blast, Source::downwash][index % 2];
        wind.add_source(kind(at, 12.0, 10.0)).unwrap();
    }
    // In the last of these, half the sources exist only in the previous frame.
    for delta in [0.5, 0.1, 0.6] {
        wind.advance(seconds(delta));
        assert_agreement(&wind, origin, 50.0, 1e-4);
    }
}

#[test]
fn every_name_in_the_wgsl_has_the_prefix() {
    let source = GpuWind::new(&Gpu::baseline().device).wgsl(3);
    let module = test_support::validate_wgsl(&source, Default::default());
    let names = (module.functions.iter().map(|(_, item)| &item.name))
        .chain(module.constants.iter().map(|(_, item)| &item.name))
        .chain(module.global_variables.iter().map(|(_, item)| &item.name))
        .chain(module.types.iter().map(|(_, item)| &item.name));
    assert!(
        names
            .flatten()
            .all(|name| name.to_lowercase().starts_with("wind"))
    );
    assert!(module.entry_points.is_empty());
}
