//! Screenshots, reports and recordings, without a window.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::{FloatExt, UVec2, Vec2, Vec3Swizzles, uvec2};
use indicatif::ProgressBar;
use serde_json::json;

use crate::args::Args;
use crate::files;
use crate::gpu::Gpu;
use crate::render::timings::FrameTimes;
use crate::render::{Display, Inspection, Renderer};
use crate::settings::Settings;
use crate::world::World;
use crate::world::camera::direction;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const GLIDE_SPEED: f32 = 7.0;
const RECORDED_FRAMES: u32 = 600;

pub fn run(args: &Args) -> Result<()> {
    let started = Instant::now();
    // Each phase of starting, and the milliseconds from the start to its end.
    let mut start_up = Vec::new();
    let mut lap = |phase| start_up.push((phase, started.elapsed().as_secs_f64() * 1e3));
    let settings = &Settings::from_args(args)?;
    let world = World::grow(args, settings)?;
    if let Some(folder) = &args.record {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
    }
    for path in args.screenshot.iter().chain(&args.report) {
        // Better now than after a long render.
        let has_folder = std::path::absolute(path)?
            .parent()
            .is_some_and(Path::is_dir);
        ensure!(
            has_folder,
            "cannot write {}: there is no such folder",
            path.display()
        );
    }
    let gpu = pollster::block_on(Gpu::new(&Gpu::instance(), None))?;
    lap("device");
    let (mut world, maps) = world.finish()?;
    lap("world");
    let display = Display {
        size: args.size.unwrap_or(uvec2(1920, 1080)),
        format: wgpu::TextureFormat::Rgba8Unorm,
        samples: args.samples.unwrap_or(4),
    };
    world.camera.aspect = display.size.x as f32 / display.size.y as f32;
    let mut renderer = Renderer::new(&gpu, &world, maps, settings, display)?;
    let picture = gpu.target("picture", display.size, 1, display.format, 1);
    let target = picture.create_view(&Default::default());
    lap("renderer");
    let mut draw = |world: &World| -> Result<Option<FrameTimes>> {
        renderer.render(world, settings, &Inspection::default(), &target, |_| {})?;
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(renderer.take_times())
    };

    if args.report.is_some() {
        // Drivers finish compiling at first use, which is no part of a frame's time.
        draw(&world)?;
        lap("first_frame");
    }
    let (frames, progress) = if args.record.is_some() {
        let frames = args.frames.unwrap_or(RECORDED_FRAMES);
        (frames, ProgressBar::new(frames.into()))
    } else {
        (args.frames.unwrap_or(1), ProgressBar::hidden())
    };
    let mut passes = BTreeMap::<String, Vec<f64>>::new();
    for frame in 0..frames {
        if frame > 0 {
            world.step(FRAME, Vec2::ZERO);
            world.advance(FRAME, 1.0);
            if args.record.is_some() {
                glide(&mut world);
            }
        }
        if let Some(times) = draw(&world)?.filter(|_| args.report.is_some()) {
            let total = ("total".into(), times.total.as_secs_f64() * 1e3);
            for (pass, ms) in times.passes.into_iter().chain([total]) {
                passes.entry(pass).or_default().push(ms);
            }
        }
        if let Some(folder) = &args.record {
            files::write(
                &folder.join(format!("{frame:05}.png")),
                &read_png(&gpu, &picture)?,
            )?;
        }
        progress.inc(1);
    }
    progress.finish();

    if let Some(path) = &args.screenshot {
        files::write(path, &read_png(&gpu, &picture)?)?;
    }
    if let Some(path) = &args.report {
        files::write(
            path,
            format!("{:#}\n", report(&gpu, &mut renderer, passes, &start_up)).as_bytes(),
        )?;
    }
    Ok(())
}

/// Carries the camera one frame along a slow curve, low over the grass and then climbing.
fn glide(world: &mut World) {
    let (seconds, camera) = (FRAME.as_secs_f32(), &mut world.camera);
    let swing = (world.wind.time().as_secs_f64() * 0.2).cos();
    camera.yaw -= 2.0 * swing as f32 * seconds;
    camera.eye += (direction(camera.yaw, 0.0) * GLIDE_SPEED * seconds).as_dvec3();
    let ground = world.land.standing_at(camera.eye.xz()).y;
    let eased = camera
        .eye
        .y
        .lerp(ground + 2.0 + 5.0 * (1.0 - swing), f64::from(2.0 * seconds));
    camera.eye.y = eased.max(ground + 1.0);
}

/// The counts are the last frame's, and each time is a median over the frames that had that pass.
fn report(
    gpu: &Gpu,
    renderer: &mut Renderer,
    passes: BTreeMap<String, Vec<f64>>,
    start_up: &[(&str, f64)],
) -> serde_json::Value {
    let median = |(pass, mut ms): (_, Vec<f64>)| {
        ms.sort_by(f64::total_cmp);
        (pass, ms[ms.len() / 2])
    };
    let (adapter, stats) = (gpu.adapter.get_info(), renderer.stats());
    json!({
        "adapter": adapter.name,
        "driver": format!("{} {}", adapter.driver, adapter.driver_info),
        "tiles": stats.grass.total.tiles,
        "candidates": stats.grass.total.candidates,
        "blades": stats.grass.total.blades,
        "triangles": stats.grass.total.triangles,
        "draw_calls": stats.grass.draw_calls,
        "overflow": stats.grass.overflow,
        "gpu_bytes": stats.grass.gpu_bytes,
        "range": stats.grass.range,
        "raster": stats.raster,
        "props": stats.props,
        "props_considered": stats.props_considered,
        "culling": format!("{:?}", stats.tier).to_lowercase(),
        "device_bytes": gpu.device.generate_allocator_report().map(|report| report.total_allocated_bytes),
        "first_frame_ms": start_up.last().map(|(_, ms)| ms),
        "start_up_ms": BTreeMap::from_iter(start_up.iter().copied()),
        "gpu_ms": BTreeMap::from_iter(passes.into_iter().map(median)),
    })
}

fn read_png(gpu: &Gpu, picture: &wgpu::Texture) -> Result<Vec<u8>> {
    let size = UVec2::new(picture.width(), picture.height());
    let pitch = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = &gpu.buffer(
        "read-back",
        wgpu::BufferUsages::MAP_READ,
        u64::from(pitch) * u64::from(size.y),
    );
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(pitch),
        ..Default::default()
    };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        picture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows as the error of `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    let padded = buffer.get_mapped_range(..)?;
    let texels = padded
        .chunks(pitch as usize)
        .flat_map(|row| row.chunks(4).take(size.x as usize));
    let rgb: Vec<u8> = texels.flat_map(|texel| &texel[..3]).copied().collect();

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&rgb)?;
    Ok(bytes)
}
