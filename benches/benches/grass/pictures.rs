//! The picture rule: how far each variant is from the reference over a short walk.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use benches::Row;
use glam::Vec4;
use grass_stage::{Band, Image, Stage, Target};
use rayon::prelude::*;

use crate::variant::Variant;
use crate::world::World;

const FRAMES: usize = 8;
/// Columns in the middle that are judged on a software adapter.
const STRIP: u32 = 96;
/// Metres.
const BAND_EDGES: [f32; 10] = [0.0, 6.0, 12.0, 22.0, 32.0, 45.0, 70.0, 110.0, 180.0, 280.0];
/// A band with fewer pixels holds too few blades for its means to say anything.
const FEWEST_PIXELS: usize = 2000;

pub struct Reference {
    columns: Range<u32>,
    frames: Vec<Image>,
    distances: Vec<Option<f32>>,
    /// Where blades are a quarter of a pixel wide.
    judged_to: f32,
}

fn cropped(image: &Image, columns: &Range<u32>) -> Image {
    let rows = image.pixels.chunks(image.size.x as usize);
    Image {
        size: image.size.with_x(columns.len() as u32),
        pixels: rows
            .flat_map(|row| &row[columns.start as usize..columns.end as usize])
            .copied()
            .collect(),
    }
}

/// Named for the settings, and for this build, which holds every shader.
fn cache_path(world: &World, columns: &Range<u32>) -> std::path::PathBuf {
    let build = std::env::current_exe()
        .and_then(std::fs::read)
        .expect("the benchmark can read itself");
    let mut hasher = DefaultHasher::new();
    (
        format!("{:?}", world.scene),
        columns,
        benches::adapter_name(),
        build,
    )
        .hash(&mut hasher);
    std::env::temp_dir().join(format!("grass-reference-{:016x}", hasher.finish()))
}

/// How one variant compares with the reference.
pub struct Verdict {
    flip: f32,
    flicker: Option<f32>,
    /// The worst of any band.
    coverage_error: f32,
    contrast_ratio: f32,
    /// Of every band, from near to far.
    luminance_errors: Vec<f32>,
}

impl Verdict {
    /// Whether a ratio over `rival` counts.
    fn is_no_worse(&self, rival: Option<&Self>) -> bool {
        let is_close_to = |rival: &Self| {
            self.flip <= 1.05 * rival.flip
                && self.flicker <= rival.flicker.map(|flicker| 1.05 * flicker)
        };
        self.coverage_error <= 0.03 && self.contrast_ratio >= 0.8 && rival.is_none_or(is_close_to)
    }

    pub fn report(&self, row: &mut Row, rival: Option<&Self>) {
        let percents: Vec<_> = self
            .luminance_errors
            .iter()
            .map(|error| format!("{:+.1}", 100.0 * error))
            .collect();
        row.figure("flip", self.flip);
        if let Some(flicker) = self.flicker {
            row.figure("flicker", flicker);
        }
        row.figure("coverage_error", self.coverage_error)
            .figure("contrast_ratio", self.contrast_ratio)
            .figure("luminance_percent", percents.join(" "))
            .figure("no_worse", self.is_no_worse(rival));
    }
}

impl Reference {
    pub fn new(world: &mut World) -> Self {
        let (size, range) = (world.scene.size, world.scene.view.quality.range);
        let width = if benches::software_adapter() {
            STRIP
        } else {
            size.x
        };
        let columns = (size.x - width) / 2..(size.x + width) / 2;
        // Flicker is compared only with a rival's, and takes the whole walk.
        let frames = if world.scene.rival_side.is_some() {
            FRAMES
        } else {
            1
        };
        let mut view = world.stage.reference_view(range);
        let path = cache_path(world, &columns);
        let pixels: Vec<Vec4> = std::fs::read(&path).map_or_else(
            |_| {
                world.rewind();
                let mut pixels = Vec::new();
                for _ in 0..frames {
                    world.step();
                    let camera = Stage::crop(&world.camera(), columns.clone());
                    pixels.extend(world.stage.reference(&mut view, &camera).pixels);
                }
                let unfinished = path.with_extension(std::process::id().to_string());
                std::fs::write(&unfinished, bytemuck::cast_slice(&pixels))
                    .and_then(|()| std::fs::rename(&unfinished, &path))
                    .expect("the temporary folder is writable");
                pixels
            },
            |bytes| bytemuck::pod_collect_to_vec(&bytes),
        );

        world.rewind();
        world.step();
        let camera = Stage::crop(&world.camera(), columns.clone());
        world.stage.look(&mut view, &camera);
        let image = |pixels: &[Vec4]| Image {
            size: camera.size,
            pixels: pixels.to_vec(),
        };
        let pixels_per_radian = 0.5 * size.y as f32 * camera.projection.y_axis.y;
        Self {
            frames: pixels.chunks(pixels.len() / frames).map(image).collect(),
            distances: world.stage.distances(&view, &camera),
            judged_to: 4.0 * world.scene.settings.species[0].width * pixels_per_radian,
            columns,
        }
    }

    /// Ours and the reference's, in each band out to `reach`.
    fn bands(&self, image: &Image, reach: f32) -> Vec<[Band; 2]> {
        let edges = BAND_EDGES.windows(2).filter(|edges| edges[0] < reach);
        let measure = |edges: &[f32]| {
            [image, &self.frames[0]]
                .map(|image| image.band(&self.distances, edges[0]..edges[1].min(reach)))
        };
        edges
            .map(measure)
            .filter(|[band, _]| band.pixels >= FEWEST_PIXELS)
            .collect()
    }

    pub fn photograph(
        &self,
        world: &mut World,
        variant: &mut Variant,
        target: &Target,
    ) -> Vec<Image> {
        world.rewind();
        let photograph = |_| {
            world.step();
            cropped(&variant.photograph(world, target), &self.columns)
        };
        self.frames.iter().map(photograph).collect()
    }

    pub fn judge(&self, frames: &[Image]) -> Verdict {
        // FLIP takes seconds a picture, and neighbouring frames score alike.
        let flip = |index: usize| frames[index].picture().flip(&self.frames[index].picture());
        let flips = [0, frames.len() - 1].into_par_iter().map(flip);
        let judged = self.bands(&frames[0], self.judged_to);
        let all = self.bands(&frames[0], f32::MAX);
        let coverage_errors = judged
            .iter()
            .map(|[ours, truth]| (ours.coverage - truth.coverage).abs());
        let contrast_ratios = judged
            .iter()
            .map(|[ours, truth]| ours.contrast / truth.contrast);
        let luminance_errors = all
            .iter()
            .map(|[ours, truth]| ours.luminance / truth.luminance - 1.0);
        Verdict {
            flip: flips.sum::<f32>() / 2.0,
            flicker: (frames.len() > 1).then(|| Image::flicker(frames, &self.frames, |_| true)),
            coverage_error: coverage_errors.fold(0.0, f32::max),
            contrast_ratio: contrast_ratios.fold(f32::MAX, f32::min),
            luminance_errors: luminance_errors.collect(),
        }
    }
}
