use benches::Suite;
use glam::{DVec3, Vec4};
use test_support::Gpu;
use wind_field::GpuWind;

use crate::gusting;

const SIDE: u32 = 1024;
const SPACING: f64 = 0.125;

const SAMPLE_GRID: &str = "
@group(0) @binding(0) var<storage, read_write> velocities: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let position = vec3f(f32(id.x), 0.0, f32(id.y)) * 0.125;
    velocities[id.y * 1024u + id.x] = vec4f(wind_velocity(position), 0.0);
}";

/// A million calls of `wind_velocity`, each written out.
pub fn run(suite: &mut Suite) {
    for (name, rotors) in [("ambient", 0), ("4-sources", 4), ("32-sources", 32)] {
        suite.case(&format!("shader-2^20/{name}"), |case| {
            let (Gpu { device, queue }, wind) = (Gpu::full(), gusting(rotors));
            let mut gpu_wind = GpuWind::new(device);
            let prepared = gpu_wind.prepare(queue, &wind, DVec3::ZERO);
            prepared.expect("a finite origin");
            let velocities = Gpu::full().storage(&vec![Vec4::NAN; (SIDE * SIDE) as usize]);
            let (pipeline, output) = sampler(Gpu::full(), &gpu_wind, &velocities);
            case.gpu("wind-field", |encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &output, &[]);
                pass.set_bind_group(1, gpu_wind.bind_group(), &[]);
                pass.dispatch_workgroups(SIDE / 64, SIDE, 1);
            });
            let mut worst = 0.0_f32;
            for (index, velocity) in (0..).zip(Gpu::full().read::<Vec4>(&velocities)) {
                let at = DVec3::new((index % SIDE).into(), 0.0, (index / SIDE).into()) * SPACING;
                let error = (velocity.truncate() - wind.velocity(at))
                    .abs()
                    .max_element();
                assert!(error < 2e-4, "{error} m/s from the CPU's answer at {at}");
                worst = worst.max(error);
            }
            case.row("wind-field").figure("worst_error", worst);
        });
    }
}

fn sampler(
    gpu: &Gpu,
    wind: &GpuWind,
    velocities: &wgpu::Buffer,
) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    let output = gpu.storage_layout(wgpu::ShaderStages::COMPUTE, 1);
    let groups = [Some(&output), Some(wind.layout())];
    let pipeline = gpu.compute_pipeline(&(wind.wgsl(1) + SAMPLE_GRID), &groups);
    (pipeline, gpu.bind_buffers(&output, &[velocities]))
}
