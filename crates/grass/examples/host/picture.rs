//! Reading a texture back, saving it, and measuring it in tests.

use std::fs::File;

use glam::{U8Vec4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use grass::Camera;

use super::{Host, Result};

/// Texels, row by row: by default, sRGB colours.
pub struct Picture<Texel = U8Vec4> {
    pub size: UVec2,
    pub texels: Vec<Texel>,
}

impl<Texel: bytemuck::Pod> Picture<Texel> {
    /// A row must be a multiple of 256 bytes.
    pub fn read(host: &Host, view: &wgpu::TextureView) -> Result<Self> {
        let texture = view.texture();
        let size = UVec2::new(texture.width(), texture.height());
        let row_bytes = size.x * size_of::<Texel>() as u32;
        let buffer = &host.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row_bytes * size.y).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes),
            ..Default::default()
        };
        let mut encoder = host.encoder();
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., |mapped| mapped.unwrap());
        host.queue.submit([encoder.finish()]);
        host.device.poll(wgpu::PollType::wait_indefinitely())?;
        let texels = bytemuck::cast_slice(&buffer.get_mapped_range(..)?).to_vec();
        Ok(Self { size, texels })
    }

    pub fn at(&self, pixel: UVec2) -> Texel {
        let pixel = pixel.min(self.size - 1);
        self.texels[(pixel.y * self.size.x + pixel.x) as usize]
    }

    pub fn pixels(&self) -> impl Iterator<Item = UVec2> + use<Texel> {
        let size = self.size;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
    }
}

impl Picture {
    /// To the path on the command line, or else to `default_path`.
    pub fn save(&self, default_path: &str) -> Result {
        let path = std::env::args().nth(1).unwrap_or(default_path.into());
        let file = File::create(&path).map_err(|error| format!("{path}: {error}"))?;
        let mut png = png::Encoder::new(file, self.size.x, self.size.y);
        png.set_color(png::ColorType::Rgba);
        let bytes = bytemuck::cast_slice(&self.texels);
        png.write_header()?.write_image_data(bytes)?;
        println!("wrote {path}");
        Ok(())
    }

    /// Each channel from 0 to 255.
    pub fn colour(&self, pixel: UVec2) -> Vec3 {
        self.at(pixel).xyz().as_vec3()
    }

    /// The 7 x 7 pixels round where `camera` sees `position`.
    pub fn patch(&self, camera: &Camera, position: Vec3) -> Patch {
        let clip = (camera.projection * camera.view).project_point3(position);
        assert!(clip.xy().abs().max_element() < 1.0, "{position} is in view");
        let centre = (clip.xy() * Vec2::new(0.5, -0.5) + 0.5) * self.size.as_vec2();
        let mut patch = Patch::default();
        for index in 0..49 {
            let pixel = (centre - 3.0).as_uvec2() + UVec2::new(index % 7, index / 7);
            let colour = self.colour(pixel);
            patch.colour += colour / 49.0;
            patch.grain += colour.distance(self.colour(pixel + UVec2::X)) / 49.0;
        }
        patch
    }
}

#[derive(Debug, Default)]
pub struct Patch {
    /// The mean.
    pub colour: Vec3,
    /// The mean difference between neighbours, which blades have and ground and sky do not.
    pub grain: f32,
}

impl Patch {
    pub fn is_green(&self) -> bool {
        self.colour.max_position() == 1
    }

    pub fn is_blue(&self) -> bool {
        self.colour.max_position() == 2
    }

    pub fn has_blades(&self) -> bool {
        self.grain > 8.0
    }
}
