//! The heightfield on the GPU.
//!
//! It lives in textures rather than a storage buffer: they cache well along both axes, take a
//! rectangle in one upload, and leave the host's storage bindings free. Each vertex carries its normal
//! and which cells round it are solid, so height, normal and presence share three loads.

use encase::ShaderType;
use glam::{DVec2, DVec3, IVec2, UVec2, UVec4, Vec2, Vec3, Vec3Swizzles};

use super::ring::{Ring, uncovered};
use super::vertices::pack_row;
use super::{GpuError, bindings};
use crate::grid::GridRect;
use crate::heightfield::{Heightfield, Revision};

const VERTEX_BYTES: u64 = 8;
const MAX_LEVELS: usize = Heightfield::MAX_SIDE.ilog2() as usize;
const SMALLEST_WINDOW: u32 = 16;
/// The window moves once the camera is this fraction of its side from the middle.
const WINDOW_SLACK: u32 = 128;
/// Metres over which `ground_presence` eases, where cells are large enough.
const SOFT_EDGE: f64 = 0.5;

#[derive(ShaderType)]
pub(super) struct GroundUniform {
    cells_per_metre: Vec2,
    origin_from_anchor: Vec2,
    anchor: IVec2,
    first: Vec2,
    last: Vec2,
    ring: UVec2,
    first_texel: UVec2,
    edges_per_cell: Vec2,
    height_offset: f32,
    levels: [UVec4; MAX_LEVELS],
}

/// A [`Heightfield`] for shaders: `ground_height`, `ground_normal`, `ground_presence` and
/// `ground_bounds`. It binds one uniform buffer and two textures, and serves every view.
///
/// A map too large for the device is held as a window that follows the camera. Beyond the window,
/// as off the map, there is no ground and the height is that of the nearest edge.
pub struct GpuHeightfield {
    field_size: UVec2,
    window: GridRect,
    uploaded: Option<Revision>,
    uploaded_bytes: u64,
    vertices: wgpu::Texture,
    pyramid: wgpu::Texture,
    /// Where each level of the pyramid, from 1, lies in its texture.
    levels: Vec<Ring>,
    uniform: wgpu::Buffer,
    layout: wgpu::BindGroupLayout,
    bind_group: wgpu::BindGroup,
}

impl GpuHeightfield {
    /// Makes room for as much of `field` as the device allows: `max_texture_dimension_2d` vertices a
    /// side and `max_buffer_size` bytes of them. At WebGPU's defaults that is 5,792 x 5,792.
    /// The first [`prepare`](Self::prepare) uploads it.
    pub fn new(device: &wgpu::Device, field: &Heightfield) -> Self {
        Self::with_window(device, field, u32::MAX)
    }

    /// Like [`new`](Self::new), but holds at most `max_side` vertices a side (16 or more).
    pub fn with_window(device: &wgpu::Device, field: &Heightfield, max_side: u32) -> Self {
        let size = window_size(field.size(), max_side, &device.limits());
        let levels = lay_out_levels(field, size);
        let ends = levels.iter().map(|ring| ring.corner + ring.size);
        let texture = |label, size, format| {
            let usage = wgpu::TextureUsages::COPY_DST;
            super::texture(device, label, size, format, 1, usage)
        };
        let vertices = texture("ground vertices", size, wgpu::TextureFormat::Rg32Uint);
        let atlas_size = ends.fold(UVec2::ONE, UVec2::max);
        let pyramid = texture("ground pyramid", atlas_size, wgpu::TextureFormat::Rg32Float);
        let uniform = bindings::uniform_buffer::<GroundUniform>(device, "ground");
        let layout = ground_layout(device);
        let views = [&vertices, &pyramid].map(|texture| texture.create_view(&Default::default()));
        let resources = [
            uniform.as_entire_binding(),
            wgpu::BindingResource::TextureView(&views[0]),
            wgpu::BindingResource::TextureView(&views[1]),
        ];
        Self {
            bind_group: bindings::group(device, "ground", &layout, resources),
            field_size: field.size(),
            window: GridRect::new(UVec2::ZERO, size),
            uploaded: None,
            uploaded_bytes: 0,
            vertices,
            pyramid,
            levels,
            uniform,
            layout,
        }
    }

    /// Once a frame, before anything that reads the ground: follows the render `origin`, moves the
    /// window towards `camera` (metres from the origin), and uploads what was edited or came into it.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        field: &Heightfield,
        origin: DVec3,
        camera: Vec3,
    ) -> Result<(), GpuError> {
        if field.size() != self.field_size {
            let (expected, found) = (self.field_size, field.size());
            return Err(GpuError::FieldSize { expected, found });
        }
        let camera = origin + camera.as_dvec3();
        if !camera.is_finite() {
            return Err(GpuError::Origin);
        }
        let window = self.window_round(field.placement().to_grid(camera.xz()));
        let mut stale = self
            .uploaded
            .map_or(vec![window], |revision| field.edits_since(revision));
        stale.extend(uncovered(window, self.window));
        let area = |rect: &GridRect| u64::from(rect.intersect(window).size().element_product());
        if stale.iter().map(area).sum::<u64>() > area(&window) {
            stale = vec![window];
        }
        self.window = window;
        self.uploaded = Some(field.revision());
        self.uploaded_bytes = stale
            .iter()
            .map(|&rect| self.upload(queue, field, rect))
            .sum();
        bindings::write_uniform(queue, &self.uniform, &self.uniform_for(field, origin));
        Ok(())
    }

    /// The ground's functions and their bindings, for bind group `group`.
    pub fn wgsl(&self, group: u32) -> String {
        ground_wgsl(group)
    }

    /// The layout of that group, visible to the compute, vertex and fragment stages.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layout
    }

    /// The group itself.
    pub fn bind_group(&self) -> &wgpu::BindGroup {
        &self.bind_group
    }

    /// The vertices held since the last [`prepare`](Self::prepare).
    pub fn window(&self) -> GridRect {
        self.window
    }

    /// The bytes of heights and bounds that the last [`prepare`](Self::prepare) uploaded.
    pub fn uploaded_bytes(&self) -> u64 {
        self.uploaded_bytes
    }

    /// Whether it has every edit of `field`.
    pub(super) fn holds(&self, field: &Heightfield) -> bool {
        self.uploaded == Some(field.revision())
    }

    fn window_round(&self, camera: DVec2) -> GridRect {
        let size = self.window.size();
        let centred = (camera - size.as_dvec2() / 2.0).round().as_uvec2();
        let wanted = centred.min(self.field_size - size);
        let drift = wanted.max(self.window.min) - wanted.min(self.window.min);
        // A window near the rim goes all the way, or the map's last strip would never be held.
        let at_rim = wanted.cmpeq(UVec2::ZERO) | wanted.cmpeq(self.field_size - size);
        let moves = drift.cmpgt(size / WINDOW_SLACK) | at_rim;
        GridRect::new(UVec2::select(moves, wanted, self.window.min), size)
    }

    fn upload(&self, queue: &wgpu::Queue, field: &Heightfield, changed: GridRect) -> u64 {
        // A height also shapes its neighbours' normals and solid bits.
        let affected = GridRect::inclusive(changed.min.saturating_sub(UVec2::ONE), changed.end);
        let ring = Ring {
            corner: UVec2::ZERO,
            size: self.window.size(),
        };
        let vertices = affected.intersect(self.window);
        let mut bytes = ring.write(queue, &self.vertices, vertices, |first, texels| {
            pack_row(field, first, texels);
        });

        let changed_cells = changed.cells_touching(field.cells());
        let held_cells = GridRect::new(self.window.min, self.window.size() - 1);
        for (level, ring) in (1..).zip(&self.levels) {
            let nodes = changed_cells
                .coarser(level)
                .intersect(held_cells.coarser(level));
            let spans = field.pyramid.level(level);
            bytes += ring.write(queue, &self.pyramid, nodes, |first, texels| {
                texels.copy_from_slice(&spans.spans_from(first)[..texels.len()]);
            });
        }
        bytes
    }

    fn uniform_for(&self, field: &Heightfield, origin: DVec3) -> GroundUniform {
        let placement = field.placement();
        let (first, last) = (self.window.min.as_dvec2(), (self.window.end - 1).as_dvec2());
        let grid_origin = placement.to_grid(origin.xz());
        let anchor = grid_origin.floor().clamp(first, last);
        let soft_edge = SOFT_EDGE.min(placement.cell_size.min_element() / 2.0);
        let mut levels = [UVec4::ONE; MAX_LEVELS];
        for (slot, ring) in levels.iter_mut().zip(&self.levels) {
            *slot = (ring.corner, ring.size).into();
        }
        GroundUniform {
            cells_per_metre: placement.cell_size.recip().as_vec2(),
            origin_from_anchor: (grid_origin - anchor).as_vec2(),
            anchor: anchor.as_ivec2(),
            first: (first - anchor).as_vec2(),
            last: (last - anchor).as_vec2(),
            ring: self.window.size(),
            first_texel: self.window.min % self.window.size(),
            edges_per_cell: (placement.cell_size / soft_edge).as_vec2(),
            height_offset: (placement.corner.y - origin.y) as f32,
            levels,
        }
    }
}

pub(super) fn ground_wgsl(group: u32) -> String {
    bindings::in_group(include_str!("../../shaders/ground.wgsl"), group)
}

pub(super) fn ground_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    let stages = wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::VERTEX_FRAGMENT;
    let types = [
        bindings::UNIFORM,
        bindings::texture(wgpu::TextureSampleType::Uint, false),
        bindings::texture(wgpu::TextureSampleType::Float { filterable: false }, false),
    ];
    bindings::layout(device, "ground", stages, &types)
}

/// As square as the map allows; a narrow map spends what it saves on length.
fn window_size(field_size: UVec2, max_side: u32, limits: &wgpu::Limits) -> UVec2 {
    let max_side = max_side
        .max(SMALLEST_WINDOW)
        .min(limits.max_texture_dimension_2d);
    let wanted = field_size.min(UVec2::splat(max_side));
    let budget = limits.max_buffer_size / VERTEX_BYTES;
    let longest = budget.isqrt().max(budget / u64::from(wanted.min_element()));
    wanted.map(|side| longest.min(side.into()) as u32)
}

/// Level 1 at the left, and the others in a column beside it.
fn lay_out_levels(field: &Heightfield, window: UVec2) -> Vec<Ring> {
    let mut corner = UVec2::ZERO;
    let rings = (1..=field.pyramid.top()).map(|level| {
        // An unaligned window straddles a node at each end.
        let size = ((window >> level) + 2).min(field.pyramid.level(level).size);
        let ring = Ring { corner, size };
        corner += size * if level == 1 { UVec2::X } else { UVec2::Y };
        ring
    });
    rings.collect()
}
