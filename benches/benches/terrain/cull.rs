//! Every way to cull the same instances. A time is one frame's, averaged over eight cameras at eye
//! height in random places, and includes whatever must be built for the camera.

use std::time::Instant;

use benches::{Case, Row};
use fastrand::Rng;
use glam::{DVec3, UVec2, Vec2, Vec3};
use rayon::prelude::*;
use terrain_hzb::{
    CullPipelines, Culler, GpuCuller, GpuHeightfield, GpuVisibility, GridRect, Heightfield,
    Instance, Occluders, Tier, View, Visibility,
};
use test_support::Gpu;

use crate::oracle::Oracle;
use crate::scenery::{above, camera, standing_box};
use crate::{march, somewhere, wake_gpu};

const CAMERAS: u32 = 8;
const ORIGIN: DVec3 = DVec3::ZERO;
/// The oracle is slow, so it judges no more than this many instances for each camera.
const JUDGED: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
enum Truth {
    OutOfView,
    Hidden,
    Visible,
}

struct Shot {
    eye: Vec3,
    view: View,
    truth: Vec<Truth>,
}

pub struct Scene<'a> {
    field: &'a Heightfield,
    instances: Vec<Instance>,
    shots: Vec<Shot>,
}

impl<'a> Scene<'a> {
    /// Boxes 1 to 5 m wide and 1 to 9 m tall, all over the map, in random order.
    pub fn props(field: &'a Heightfield, count: usize) -> Self {
        let mut rng = Rng::with_seed(1);
        let prop = |_| {
            let xz = somewhere(field, 0.99, &mut rng);
            standing_box(
                field,
                ORIGIN,
                xz,
                1.0 + rng.f64() * 4.0,
                1.0 + rng.f64() * 8.0,
            )
        };
        Self::new(field, (0..count).map(prop).collect())
    }

    /// The whole map in boxes 16 cells wide that reach 1 m over the ground.
    pub fn tiles(field: &'a Heightfield) -> Self {
        let tiles = GridRect::new(UVec2::ZERO, field.size() / 16).points();
        let middles = tiles.map(|at| field.placement().to_world(at.as_dvec2() * 16.0 + 8.0));
        Self::new(
            field,
            middles
                .map(|xz| standing_box(field, ORIGIN, xz, 15.99, 1.0))
                .collect(),
        )
    }

    fn new(field: &'a Heightfield, instances: Vec<Instance>) -> Self {
        let mut rng = Rng::with_seed(2);
        let shot = |_| {
            let eye = above(field, somewhere(field, 0.5, &mut rng), 1.7).as_vec3();
            let heading = Vec2::from_angle(rng.f32() * std::f32::consts::TAU);
            let view = View {
                range: field.extent().1.x as f32,
                ..camera(eye, Vec3::new(heading.x, 0.0, heading.y))
            };
            let oracle = Oracle::new(field, ORIGIN, &view);
            let judge = |instance: &Instance| {
                let gap = ((instance.centre - eye).abs() - instance.half_extent).max(Vec3::ZERO);
                if gap.length() > view.range || !oracle.frames(instance, ORIGIN) {
                    Truth::OutOfView
                } else if oracle.sees(instance, ORIGIN) {
                    Truth::Visible
                } else {
                    Truth::Hidden
                }
            };
            let truth = instances.par_iter().take(JUDGED).map(judge).collect();
            Shot { eye, view, truth }
        };
        let shots = (0..CAMERAS).map(shot).collect();
        Self {
            field,
            instances,
            shots,
        }
    }

    pub fn time_all(&self, case: &mut Case) {
        self.time_cpu(case, 0);
        self.time_gpu(case);
    }

    pub fn time_on_one_thread(&self, case: &mut Case) {
        self.time_cpu(case, 1);
    }

    /// Zero `threads` means one for each core.
    fn time_cpu(&self, case: &mut Case, threads: usize) {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let field = self.field;
        let by_march = |eye, to| march::is_clear(field, eye, to);
        let by_pyramid = |eye: Vec3, to: Vec3| field.line_of_sight(eye.as_dvec3(), to.as_dvec3());
        type Sight<'s> = &'s (dyn Fn(Vec3, Vec3) -> bool + Sync);
        let variants: [(_, _, Option<(usize, Sight)>); 6] = [
            ("distance", Tier::Distance, None),
            ("frustum", Tier::Frustum, None),
            ("march", Tier::Frustum, Some((1, &by_march))),
            ("march-5", Tier::Frustum, Some((5, &by_march))),
            ("march-pyramid", Tier::Frustum, Some((1, &by_pyramid))),
            ("horizon", Tier::Horizon, None),
        ];
        for (variant, tier, rays) in variants {
            let (mut culler, mut visibility) = (Culler::default(), Visibility::default());
            let mut frame = |shot: &Shot, bits: &mut Vec<u32>| {
                culler
                    .prepare(ORIGIN, &View { tier, ..shot.view }, Some(field))
                    .unwrap();
                visibility.cull(&[&culler], &self.instances, ORIGIN);
                visibility.bits().clone_into(bits);
                if let Some((rays, is_clear)) = rays {
                    self.cull_further(bits, |instance| {
                        march::top_points(instance)[..rays]
                            .iter()
                            .any(|&to| is_clear(shot.eye, to))
                    });
                }
            };
            let mut results = vec![Vec::new(); self.shots.len()];
            let row = case.custom(variant, |iterations| {
                pool.install(|| {
                    let start = Instant::now();
                    for _ in 0..iterations {
                        self.shots
                            .iter()
                            .zip(&mut results)
                            .for_each(|(shot, bits)| frame(shot, bits));
                    }
                    start.elapsed() / CAMERAS
                })
            });
            let false_culls = self.judge(row, &results);
            assert!(
                rays.is_some() || false_culls == 0,
                "{variant} culled what is visible"
            );
        }
    }

    fn cull_further(&self, bits: &mut [u32], is_visible: impl Fn(&Instance) -> bool + Sync) {
        let words = bits.par_iter_mut().zip(self.instances.par_chunks(32));
        words.for_each(|(word, instances)| {
            for (bit, instance) in instances.iter().enumerate() {
                if *word >> bit & 1 != 0 && !is_visible(instance) {
                    *word ^= 1 << bit;
                }
            }
        });
    }

    fn time_gpu(&self, case: &mut Case) {
        let gpu = Gpu::full();
        let pipelines = CullPipelines::new(&gpu.device);
        let mut ground = GpuHeightfield::new(&gpu.device, self.field);
        ground
            .prepare(&gpu.queue, self.field, ORIGIN, Vec3::ZERO)
            .unwrap();
        let occluders = Occluders {
            terrain: Some((self.field, &ground)),
            depth: None,
        };
        // A copy for each camera, so that a frame does not find its instances in the cache.
        let per_view = |_| {
            let culler = GpuCuller::new(&pipelines, Default::default()).unwrap();
            (
                culler,
                GpuVisibility::new(&pipelines, &gpu.storage(&self.instances)).unwrap(),
            )
        };
        let mut views: Vec<_> = self.shots.iter().map(per_view).collect();
        let count = self.instances.len() as u32;
        for (variant, tier) in [("gpu-frustum", Tier::Frustum), ("gpu", Tier::Horizon)] {
            let mut record = |encoder: &mut wgpu::CommandEncoder| {
                for ((culler, visibility), shot) in views.iter_mut().zip(&self.shots) {
                    let view = View { tier, ..shot.view };
                    culler
                        .prepare(&gpu.queue, encoder, ORIGIN, &view, occluders)
                        .unwrap();
                    visibility
                        .cull(&gpu.queue, encoder, &[culler], count, ORIGIN)
                        .unwrap();
                }
            };
            wake_gpu(&mut record);
            let row = case.gpu_frames(variant, record);
            row.median_us /= f64::from(CAMERAS);
            let results: Vec<_> = views.iter().map(|view| gpu.read(view.1.bits())).collect();
            assert_eq!(
                self.judge(row, &results),
                0,
                "{variant} culled what is visible"
            );
        }
    }

    /// Adds the shares culled, of everything and of what the terrain hides, and the false culls.
    fn judge(&self, row: &mut Row, results: &[Vec<u32>]) -> usize {
        let (mut all, mut culled) = ([0; 3], [0; 3]);
        for (shot, bits) in self.shots.iter().zip(results) {
            for (index, &truth) in shot.truth.iter().enumerate() {
                all[truth as usize] += 1;
                culled[truth as usize] += usize::from(bits[index / 32] >> (index % 32) & 1 == 0);
            }
        }
        let percent =
            |part: usize, whole: usize| (1e4 * part as f64 / whole as f64).round() / 100.0;
        let (hidden, visible) = (Truth::Hidden as usize, Truth::Visible as usize);
        row.figure(
            "culled_percent",
            percent(culled.iter().sum(), all.iter().sum()),
        )
        .figure(
            "hidden_culled_percent",
            percent(culled[hidden], all[hidden]),
        )
        .figure("false_culls", culled[visible])
        .figure("visible", all[visible]);
        culled[visible]
    }
}
