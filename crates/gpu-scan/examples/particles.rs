//! Drops the dead from a million particles, with the test fused into the pass, and prints the draw it leaves.

use gpu_scan::{
    Arguments, Compaction, CompactionDescriptor, Emit, Keep, Kernels, Predicate, Report,
};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};

const COUNT: u32 = 1_000_000;

/// A position and the seconds left to live.
type Particle = [f32; 4];

const IS_ALIVE: &str = "
    @group(0) @binding(0) var<storage> particles: array<vec4f>;
    fn keep(index: u32) -> bool { return particles[index].w > 0.0; }";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let particle = |index| [index as f32, 0.0, 0.0, (index % 4) as f32];
    let particles: Vec<Particle> = (0..COUNT).map(particle).collect();
    let [all, alive] = ["all", "alive"].map(|label| {
        device.create_buffer_init(&BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(&particles),
            usage: BufferUsages::STORAGE,
        })
    });
    let reports = Report::buffer(&device, 1);

    let read_only = wgpu::BufferBindingType::Storage { read_only: true };
    let keep = Keep::Predicate(Predicate {
        wgsl: IS_ALIVE,
        buffers: &[(read_only, all.slice(..))],
        groups: &[],
    });
    let descriptor = CompactionDescriptor {
        emit: Emit::Payloads {
            payloads: all.slice(..),
            item_size: size_of::<Particle>() as u32,
        },
        bins: &[Arguments::Draw {
            vertex_count: 6,
            first_vertex: 0,
            items_per_instance: 1,
        }],
        ..CompactionDescriptor::new(COUNT, keep, alive.slice(..), reports.slice(..))
    };
    let compaction = Compaction::new(&Kernels::new(&device), &descriptor)?;

    let mut encoder = device.create_command_encoder(&Default::default());
    compaction.record(&mut encoder.begin_compute_pass(&Default::default()));
    queue.submit([encoder.finish()]);

    // A renderer would call `draw_indirect(&reports, 0)` and never read the count back.
    DownloadBuffer::read_buffer(&device, &queue, &reports.slice(..), |bytes| {
        let report: Report = bytemuck::pod_read_unaligned(&bytes.expect("the buffer maps"));
        println!("{} of {COUNT} particles live: {report:?}", report.count);
    });
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(())
}
