//! The reference picture: every blade at full density and detail, with 16 samples a pixel.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec3, Vec4};
use grass::{Camera, Quality, Raster, View, ViewSettings};

use crate::{Image, Stage};

/// Each way, on top of 4x MSAA.
const SUPERSAMPLING: u32 = 2;
/// Fits a binding at WebGPU's default limits.
const BUDGET: u32 = 2_700_000;

impl Stage {
    /// The camera that sees only these columns of `camera`'s picture.
    pub fn crop<'a>(camera: &Camera<'a>, columns: Range<u32>) -> Camera<'a> {
        let (width, whole) = (columns.len() as f32, camera.size.x as f32);
        let centre = (columns.start + columns.end) as f32 / whole - 1.0;
        let zoom = Mat4::from_scale(Vec3::new(whole / width, 1.0, 1.0));
        Camera {
            projection: zoom * Mat4::from_translation(Vec3::NEG_X * centre) * camera.projection,
            size: UVec2::new(columns.len() as u32, camera.size.y),
            ..*camera
        }
    }

    /// A view that thins nothing out to `range`.
    pub fn reference_view(&self, range: f32) -> View {
        let settings = ViewSettings {
            quality: Quality {
                range,
                density: 1.0,
                thinnest: 0.001,
                curve_error: 0.25,
                max_segments: 12,
                max_lines: 65_536,
                budget: BUDGET,
            },
            raster: Raster::Hardware,
            ..ViewSettings::default()
        };
        View::new(&self.field, settings).expect("the reference's settings are in range")
    }

    /// Draws with a [`reference_view`](Self::reference_view), in strips narrow enough for its budget.
    pub fn reference(&mut self, view: &mut View, camera: &Camera) -> Image {
        let size = camera.size;
        let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
        let mut strips = Vec::from_iter(std::iter::once(0..size.x));
        while let Some(columns) = strips.pop() {
            let mut strip = Self::crop(camera, columns.clone());
            strip.size *= SUPERSAMPLING;
            self.look(view, &strip);
            if view.stats().expect("the submission has finished").overflow > 0 {
                assert!(
                    columns.len() > 1,
                    "one column has more blades than the budget"
                );
                let middle = columns.start.midpoint(columns.end);
                strips.extend([columns.start..middle, middle..columns.end]);
                continue;
            }
            let large = self.photograph(view, &strip, 4);
            for y in 0..large.size.y {
                for x in 0..large.size.x {
                    let index = y / SUPERSAMPLING * size.x + columns.start + x / SUPERSAMPLING;
                    pixels[index as usize] += large.at(x, y) / SUPERSAMPLING.pow(2) as f32;
                }
            }
        }
        Image { size, pixels }
    }
}
