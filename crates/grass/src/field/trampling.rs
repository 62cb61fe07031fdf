//! Trails. They belong to the world, not to blades, so they recover by the time elapsed whether
//! or not anyone looks.
//!
//! On ordinary ground they live in a texture that scrolls with the focus. Its two layers take turns,
//! which keeps the last frame for motion vectors. On a mesh, a list of recent stamps stands in for it.

use encase::{ShaderSize, ShaderType};
use glam::{DVec2, DVec3, I64Vec2, IVec2, UVec2, Vec3, Vec3Swizzles, Vec4};
use wgpu::{TextureUsages, TextureView, TextureViewDimension};

use super::{Frame, MAX_TRAMPLERS, Trampler};
use crate::layouts::TRAIL_FORMAT;
use crate::{Trampling, gpu};

const TEXELS: u32 = 512;
pub(super) const WORKGROUPS: u32 = TEXELS / 16;
/// Seconds of one trampler's path that share a listed stamp.
const LONGEST_STAMP: f64 = 0.2;

/// `GrassStamp` in `stamp.wgsl`.
#[derive(Debug, Default, ShaderType)]
pub(crate) struct StampUniform {
    start: Vec3,
    radius: f32,
    axis: Vec3,
    age: f32,
    motion: Vec3,
    duration: f32,
}

/// `GrassTrampling` in `stamp.wgsl`.
#[derive(Debug, Default, ShaderType)]
pub(crate) struct TramplingUniform {
    corners: Vec4,
    scroll: IVec2,
    texel_size: f32,
    recovery: f32,
    layer: u32,
    in_use: u32,
    count: u32,
    #[shader(size(runtime))]
    stamps: Vec<StampUniform>,
}

impl TramplingUniform {
    pub fn full_size() -> u64 {
        Self::min_size().get() + StampUniform::SHADER_SIZE.get() * (MAX_TRAMPLERS as u64 - 1)
    }
}

#[derive(Clone, Copy, Debug)]
struct Stamp {
    sweep: Trampler,
    ended: f64,
    duration: f64,
}

impl Stamp {
    /// Takes `next` in, if it is the same capsule carrying straight on.
    fn extend(&mut self, next: &Self) -> bool {
        let (sweep, onward) = (self.sweep, next.sweep);
        let whole = sweep.motion + onward.motion;
        let along = (sweep.motion.dot(whole) / whole.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let is_straight = sweep.motion.distance(whole * along) <= 0.2 * sweep.radius;
        let is_standing = whole.length() <= 0.01 * sweep.radius;
        let carries_on = is_straight
            && (is_standing || self.duration + next.duration <= LONGEST_STAMP)
            && (next.ended - next.duration - self.ended).abs() < 1e-6
            && (onward.position - onward.motion.as_dvec3()).distance(sweep.position) < 1e-3
            && (sweep.radius, sweep.axis) == (onward.radius, onward.axis);
        if carries_on {
            self.sweep.position = onward.position;
            self.sweep.motion += onward.motion;
            self.ended = next.ended;
            self.duration += next.duration;
        }
        carries_on
    }

    fn uniform(&self, frame: &Frame) -> StampUniform {
        StampUniform {
            start: (self.sweep.position - frame.origin).as_vec3(),
            radius: self.sweep.radius,
            axis: self.sweep.axis,
            age: (frame.time - self.ended) as f32,
            motion: self.sweep.motion,
            duration: self.duration as f32,
        }
    }
}

#[derive(Debug)]
pub(super) struct Trails {
    pub uniform: wgpu::Buffer,
    pub both_layers: TextureView,
    pub layers: [TextureView; 2],
    /// That holds this frame.
    pub layer: usize,
    /// In texels of the world.
    corner: I64Vec2,
    texel_size: f64,
    focus: DVec3,
    /// The most pressing that is left anywhere, this frame and the last.
    deepest: [f64; 2],
    stamps: Vec<Stamp>,
    /// Where each of the last frame's tramplers has its newest stamp.
    newest: Vec<usize>,
}

impl Trails {
    pub fn new(device: &wgpu::Device) -> Self {
        let mut descriptor =
            gpu::texture_descriptor("grass trails", UVec2::splat(TEXELS), TRAIL_FORMAT);
        descriptor.size.depth_or_array_layers = 2;
        descriptor.usage |= TextureUsages::STORAGE_BINDING;
        let texture = device.create_texture(&descriptor);
        let layer = |base_array_layer| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Self {
            uniform: gpu::uniform_buffer(device, "grass trampling", TramplingUniform::full_size()),
            both_layers: texture.create_view(&Default::default()),
            layers: [0, 1].map(layer),
            layer: 0,
            corner: I64Vec2::ZERO,
            texel_size: 0.0,
            focus: DVec3::ZERO,
            deepest: [0.0; 2],
            stamps: Vec::new(),
            newest: Vec::new(),
        }
    }

    /// Adds this frame's stamps to the remembered ones, and forgets the oldest.
    fn remember(&mut self, sweeps: impl Iterator<Item = Stamp>, now: f64, recovery: f64) {
        let newest = std::mem::take(&mut self.newest);
        for (index, stamp) in sweeps.enumerate() {
            let extended = newest.get(index).filter(|&&at| {
                self.stamps
                    .get_mut(at)
                    .is_some_and(|last| last.extend(&stamp))
            });
            self.newest.push(extended.copied().unwrap_or_else(|| {
                self.stamps.push(stamp);
                self.stamps.len() - 1
            }));
        }
        let is_over = |stamp: &&Stamp| !(0.0..=recovery).contains(&(now - stamp.ended));
        let over = self.stamps.iter().take_while(is_over).count();
        let forgotten = over.max(self.stamps.len().saturating_sub(MAX_TRAMPLERS));
        self.stamps.drain(..forgotten);
        for at in &mut self.newest {
            *at = at.wrapping_sub(forgotten);
        }
    }

    /// Seconds of trail that the list can hold at the rate it is filling. Grass must stand again
    /// within that, or it would snap upright when its stamp is forgotten.
    fn memory(&self, now: f64) -> f32 {
        let oldest = self.stamps.first().map_or(0.0, |stamp| {
            now - stamp.ended + stamp.duration.min(LONGEST_STAMP)
        });
        if oldest > LONGEST_STAMP {
            (oldest * MAX_TRAMPLERS as f64 / self.stamps.len() as f64).max(LONGEST_STAMP) as f32
        } else {
            f32::MAX
        }
    }

    /// Writes the uniform, and returns whether the texture needs its pass this frame.
    pub fn advance(
        &mut self,
        queue: &wgpu::Queue,
        settings: &Trampling,
        frame: &Frame,
        time_step: f64,
        on_mesh: bool,
    ) -> bool {
        let recovery = f64::from(settings.recovery);
        let sweeps = frame.tramplers.iter().map(|&sweep| Stamp {
            sweep,
            ended: frame.time,
            duration: time_step,
        });
        if on_mesh {
            self.remember(sweeps, frame.time, recovery);
        } else {
            self.stamps.clear();
            self.stamps.extend(sweeps);
        }

        let is_pressed = !on_mesh && !frame.tramplers.is_empty();
        let in_use = is_pressed || self.deepest != [0.0; 2];
        let left = (self.deepest[0] - time_step / recovery).max(0.0);
        self.deepest = [if is_pressed { 1.0 } else { left }, self.deepest[0]];
        self.layer ^= usize::from(in_use);

        let first = frame.tramplers.first().map(|trampler| trampler.position);
        self.focus = frame.focus.or(first).unwrap_or(self.focus);
        let texel_size = 2.0 * f64::from(settings.range) / f64::from(TEXELS);
        let corner = (self.focus.xz() / texel_size).round().as_i64vec2() - i64::from(TEXELS / 2);
        let off_the_texture = I64Vec2::splat(TEXELS.into());
        let scroll = if texel_size == self.texel_size {
            (corner - self.corner).clamp(-off_the_texture, off_the_texture)
        } else {
            off_the_texture
        };
        let relative =
            |corner: I64Vec2| -> DVec2 { corner.as_dvec2() * texel_size - frame.origin.xz() };
        let uniform = TramplingUniform {
            corners: (relative(corner).as_vec2(), relative(self.corner).as_vec2()).into(),
            scroll: scroll.as_ivec2(),
            texel_size: texel_size as f32,
            recovery: settings.recovery.min(self.memory(frame.time)),
            layer: self.layer as u32,
            in_use: in_use.into(),
            count: self.stamps.len() as u32,
            stamps: self
                .stamps
                .iter()
                .map(|stamp| stamp.uniform(frame))
                .collect(),
        };
        queue.write_buffer(&self.uniform, 0, &gpu::encode(&uniform));
        (self.corner, self.texel_size) = (corner, texel_size);
        in_use
    }

    pub fn bytes(&self) -> u64 {
        self.uniform.size() + gpu::texture_bytes(&self.both_layers)
    }
}
