use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

/// An 8-bit sRGB picture.
#[derive(Clone, PartialEq)]
pub struct Picture {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Rows from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// The contents of an `Rgba8Unorm` or `Rgba8UnormSrgb` texture.
    pub fn from_texture(gpu: &crate::Gpu, texture: &wgpu::Texture) -> Self {
        let texels = gpu.read_texture::<[u8; 4]>(texture);
        Self {
            size: [texture.width(), texture.height()],
            pixels: texels.iter().map(|&[r, g, b, _]| [r, g, b]).collect(),
        }
    }

    /// Reads an 8-bit RGB or RGBA PNG.
    pub fn open(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let file = File::open(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let decoder = png::Decoder::new(BufReader::new(file));
        let mut reader = decoder.read_info().expect("a PNG");
        let mut bytes = vec![0; reader.output_buffer_size().expect("a PNG that fits")];
        let frame = reader.next_frame(&mut bytes).expect("a whole PNG");
        let texels = bytes.chunks(frame.color_type.samples());
        Self {
            size: [frame.width, frame.height],
            pixels: texels.map(|rgb| [rgb[0], rgb[1], rgb[2]]).collect(),
        }
    }

    /// Writes a PNG.
    pub fn save(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let file = File::create(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut encoder = png::Encoder::new(BufWriter::new(file), self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()))
            .expect("the PNG is written");
    }

    /// The mean FLIP error (Andersson et al., 2020) against `reference`: 0 when they look the same.
    pub fn flip(&self, reference: &Self) -> f32 {
        assert_eq!(self.size, reference.size);
        let image = |Self { size, pixels }: &Self| {
            nv_flip::FlipImageRgb8::with_data(size[0], size[1], pixels.as_flattened())
        };
        let pixels_per_degree = nv_flip::DEFAULT_PIXELS_PER_DEGREE;
        let errors = nv_flip::flip(image(reference), image(self), pixels_per_degree);
        nv_flip::FlipPool::from_image(&errors).mean()
    }
}
