//! The reference picture: every blade at full density and detail, with 16 samples a pixel.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec3, Vec4};
use grass::{Camera, Hook, Pass, Pipeline, Quality, Raster, Shading, View, ViewSettings};

use crate::{Image, Stage, Target};

/// Each way, on top of 4x MSAA.
const SUPERSAMPLING: u32 = 2;
/// The share of a view's range at which its blades start to give way to turf.
const FADE_START: f32 = 0.6;
/// Metres. Beyond this, one column of pixels can hold more blades than any budget.
const FARTHEST: f32 = 600.0;
const BLADE_BYTES: u64 = 48;
const GREATEST_BUDGET: u64 = 4_000_000;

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

    /// A view that thins nothing out to `range`, or to 360 m if that is nearer.
    pub fn reference_view(&self, range: f32) -> View {
        let settings = ViewSettings {
            quality: Quality {
                range: (range / FADE_START).min(range.max(FARTHEST)),
                density: 1.0,
                thinnest: 0.001,
                curve_error: 0.06,
                max_segments: 12,
                lines: [1, 65_536],
                budget: GREATEST_BUDGET
                    .min(self.gpu.device.limits().max_storage_buffer_binding_size / BLADE_BYTES)
                    as u32,
            },
            raster: Raster::Hardware,
            trim_hidden: false,
            ..ViewSettings::default()
        };
        View::new(&self.field, settings).expect("the reference's settings are in range")
    }

    /// The built-in lighting as a hook, which the hardware runs for each pixel and not each vertex.
    pub fn per_pixel_pipeline(&self, target: &Target) -> Pipeline {
        let wgsl = "fn grass_shade(surface: GrassSurface) -> GrassOutput {
            return GrassOutput(vec4f(grass_light(surface, 1.0), 1.0));
        }";
        let pass = Pass {
            shading: Shading::Hook(Hook {
                wgsl,
                ..Hook::default()
            }),
            ..target.forward()
        };
        Pipeline::new(&self.grass, &pass).expect("the hook compiles")
    }

    /// Draws with a [`reference_view`](Self::reference_view), in strips narrow enough for its budget.
    pub fn reference(&mut self, view: &mut View, camera: &Camera) -> Image {
        let size = camera.size;
        let mut pixels = vec![Vec4::ZERO; size.element_product() as usize];
        let mut strips = Vec::from_iter(std::iter::once(0..size.x));
        let mut pipeline = None;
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
            let target = Target::new(self.gpu, &strip, 4);
            let pipeline = pipeline.get_or_insert_with(|| self.per_pixel_pipeline(&target));
            let large = self.expose(view, &target, |pass| {
                view.draw(pass, pipeline).expect("no motion is read")
            });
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
