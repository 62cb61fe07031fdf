//! Calls a gust over flat ground and saves the frame 2.5 s later, without a window.
//!
//! Usage: `cargo run -p wind-field --example guiding_gust [FILE.png]`

use std::error::Error;
use std::fs::File;
use std::time::Duration;

use glam::camera::rh::{proj::directx, view};
use glam::{DVec3, Vec3};
use wind_field::{
    Camera, EffectFrame, EffectPipelines, EffectTarget, EffectView, Effects, GpuWind, Wind,
};

const SIZE: wgpu::Extent3d = wgpu::Extent3d {
    width: 1280,
    height: 720,
    depth_or_array_layers: 1,
};
const DUSK: wgpu::Color = wgpu::Color {
    r: 0.02,
    g: 0.04,
    b: 0.07,
    a: 1.0,
};

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let target = EffectTarget {
        colour_format: wgpu::TextureFormat::Rgba8UnormSrgb,
        depth_stencil: None,
        sample_count: 1,
    };
    let mut wind = Wind::default();
    let mut gpu_wind = GpuWind::new(&device);
    let pipelines = EffectPipelines::new(&device, &target, &gpu_wind, None)?;
    let mut effects = Effects::new(&device, &pipelines, Default::default())?;
    let mut view = EffectView::new(&device, &pipelines);

    let (player, origin) = (DVec3::ZERO, DVec3::ZERO);
    wind.guide(player, DVec3::new(100.0, 0.0, -100.0))?;
    for _ in 0..150 {
        wind.advance(Duration::from_secs(1) / 60);
        gpu_wind.prepare(&queue, &wind, origin)?;
        let frame = EffectFrame {
            wind: &wind,
            gpu_wind: &gpu_wind,
            ground: None,
            player,
            origin,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        effects.prepare(&queue, &mut encoder, &frame)?;
        queue.submit([encoder.finish()]);
    }

    let camera = Camera {
        view: view::look_at_mat4(Vec3::new(0.0, 2.5, 7.0), Vec3::Y * 1.8, Vec3::Y),
        projection: directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1),
        viewport_height: SIZE.height,
        light: Vec3::ONE,
        to_sun: Vec3::new(0.3, 0.2, -1.0),
    };
    view.prepare(&queue, &camera)?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: target.colour_format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(DUSK),
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    });
    effects.draw(&mut pass, &view);
    drop(pass);

    let pixels = copy_to_buffer(&device, &mut encoder, &texture);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let path = std::env::args().nth(1).unwrap_or("guiding_gust.png".into());
    let mut png = png::Encoder::new(File::create(&path)?, SIZE.width, SIZE.height);
    png.set_color(png::ColorType::Rgba);
    let mut writer = png.write_header()?;
    writer.write_image_data(&pixels.get_mapped_range(..)?)?;
    println!("wrote {path}");
    Ok(())
}

/// A buffer that holds the texture, and is mapped, once `encoder` has run.
fn copy_to_buffer(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> wgpu::Buffer {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIZE.width * SIZE.height),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let destination = wgpu::TexelCopyBufferInfo {
        buffer: &buffer,
        layout: wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * SIZE.width),
            ..Default::default()
        },
    };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, SIZE);
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    buffer
}
