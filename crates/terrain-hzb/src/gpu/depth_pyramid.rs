//! The depth pyramid's memory and build.
//!
//! It is one storage buffer rather than a texture's mip chain, whose sizes round down: by level 6 that
//! leaves out a twentieth of a 1080p frame. A buffer also takes any size without being reallocated.

use encase::ShaderType;
use glam::{UVec2, UVec4, Vec2, Vec4Swizzles};

use super::pipelines::CullPipelines;
use super::{GpuError, bindings};
use crate::cull::View;

/// One dispatch writes this many levels, and one workgroup a square this wide of the first of them.
const LEVELS_PER_DISPATCH: usize = 5;
const TILE_TEXELS: u32 = 16;
const MAX_LEVELS: usize = 3 * LEVELS_PER_DISPATCH;
/// A test reads up to this many texels a side, so no smaller level is needed.
const TOP_TEXELS: u32 = 4;
/// Hosts may alternate between this many depth textures without a bind group being made.
const REMEMBERED_TEXTURES: usize = 3;

/// The size of a view's depth pyramid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PyramidSettings {
    /// The finest level's resolution as a share of the depth texture's, from 1/16 to 1, rounded down
    /// to a power of two. Every pixel counts at any scale; a smaller one only culls a little less.
    pub resolution_scale: f32,
    /// The largest depth texture, in pixels, that gets that scale. Memory is set aside for it once.
    /// A larger texture is reduced further.
    pub max_size: UVec2,
}

impl Default for PyramidSettings {
    fn default() -> Self {
        Self {
            resolution_scale: 0.5,
            max_size: UVec2::new(3840, 2160),
        }
    }
}

/// The depth of solid things, drawn with this frame's camera at the frame's full resolution.
#[derive(Clone, Copy, Debug)]
pub struct Depth<'a> {
    /// In a depth format or `R32Float`, with any sample count, one layer and `TEXTURE_BINDING`.
    pub texture: &'a wgpu::Texture,
    /// The viewport's pixels, from the top left corner.
    pub size: UVec2,
}

impl<'a> From<&'a wgpu::Texture> for Depth<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        let size = UVec2::new(texture.width(), texture.height());
        Self { texture, size }
    }
}

#[derive(Default, ShaderType)]
pub(super) struct PyramidUniform {
    levels: [UVec4; MAX_LEVELS],
    size: UVec2,
    samples: u32,
    shift: u32,
    level_count: u32,
    sign: f32,
    quantum: f32,
    occluder_error: f32,
    error_pixels: Vec2,
    inverse_w: Vec2,
}

pub(super) struct DepthPyramid {
    pub buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    least_shift: u32,
    sources: Vec<(wgpu::Texture, wgpu::BindGroup)>,
}

impl DepthPyramid {
    pub fn new(
        pipelines: &CullPipelines,
        uniform: &wgpu::Buffer,
        settings: PyramidSettings,
    ) -> Result<Self, GpuError> {
        let device = &pipelines.device;
        let PyramidSettings {
            resolution_scale,
            max_size,
        } = settings;
        if !(1.0 / 16.0..=1.0).contains(&resolution_scale) {
            return Err(GpuError::ResolutionScale(resolution_scale));
        }
        super::check_size(device, "max_size", max_size)?;
        let least_shift = (-resolution_scale.log2()).ceil() as u32;
        let bytes = bytes_for(max_size, least_shift);
        super::check_binding(device, "the depth pyramid", bytes)?;
        let buffer = bindings::buffer(device, "depth pyramid", bytes, wgpu::BufferUsages::STORAGE);
        let resources = [uniform.as_entire_binding(), buffer.as_entire_binding()];
        let layout = &pipelines.reduce_levels[0].layout;
        Ok(Self {
            bind_group: bindings::group(device, "depth pyramid", layout, resources),
            buffer,
            least_shift,
            sources: Vec::new(),
        })
    }

    pub fn plan(&self, depth: Depth, view: &View) -> Result<PyramidUniform, GpuError> {
        let quantum = check(depth)?;
        let mut shift = self.least_shift;
        while bytes_for(depth.size, shift) > self.buffer.size() {
            shift += 1;
        }
        let mut levels = [UVec4::ZERO; MAX_LEVELS];
        let (mut start, mut level_count) = (0, 0);
        for (level, size) in levels.iter_mut().zip(level_sizes(depth.size, shift)) {
            *level = (size, start, 0).into();
            start += size.element_product();
            level_count += 1;
        }
        // Towards the edge of a perspective view, a sphere looks wider.
        let focal = Vec2::new(view.projection.x_axis.x, view.projection.y_axis.y).abs()
            + f32::from(!view.is_orthographic());
        Ok(PyramidUniform {
            levels,
            size: depth.size,
            samples: depth.texture.sample_count(),
            shift,
            level_count,
            sign: if view.has_reversed_z() { -1.0 } else { 1.0 },
            quantum,
            occluder_error: view.occluder_error,
            error_pixels: focal * depth.size.as_vec2() * (view.occluder_error / 2.0),
            inverse_w: view.projection.as_dmat4().inverse().row(3).zw().as_vec2(),
        })
    }

    pub fn build(
        &mut self,
        pass: &mut wgpu::ComputePass,
        pipelines: &CullPipelines,
        texture: &wgpu::Texture,
        plan: &PyramidUniform,
    ) {
        let (from_depth, layout) = &pipelines.reduce_depth[usize::from(plan.samples > 1)];
        let known = self.sources.iter().position(|source| source.0 == *texture);
        let index = known.unwrap_or_else(|| {
            // Textures from before a resize are let go at once, so that their memory is freed.
            self.sources
                .retain(|source| source.0.size() == texture.size());
            self.sources.truncate(REMEMBERED_TEXTURES - 1);
            let view = depth_view(texture);
            let resources = [wgpu::BindingResource::TextureView(&view)];
            let group = bindings::group(&pipelines.device, "depth", layout, resources);
            self.sources.insert(0, (texture.clone(), group));
            0
        });
        let workgroups = |level: &UVec4| level.xy().map(|side| side.div_ceil(TILE_TEXELS)).into();
        let groups = [&self.bind_group, &self.sources[index].1];
        from_depth.dispatch(pass, &groups, workgroups(&plan.levels[0]));
        let firsts = plan.levels[..plan.level_count as usize]
            .iter()
            .step_by(LEVELS_PER_DISPATCH);
        for (stage, first) in pipelines.reduce_levels.iter().zip(firsts.skip(1)) {
            stage.dispatch(pass, &groups[..1], workgroups(first));
        }
    }
}

/// Returns one step of the texture's format.
fn check(Depth { texture, size }: Depth) -> Result<f32, GpuError> {
    use wgpu::TextureFormat as Format;
    let quantum = match texture.format() {
        Format::Depth16Unorm => 1.0 / 65_535.0,
        Format::Depth24Plus | Format::Depth24PlusStencil8 => 1.0 / 16_777_215.0,
        Format::Depth32Float | Format::Depth32FloatStencil8 | Format::R32Float => 0.0,
        other => return Err(GpuError::DepthFormat(other)),
    };
    if !texture
        .usage()
        .contains(wgpu::TextureUsages::TEXTURE_BINDING)
    {
        let (resource, usage) = ("the depth texture", "TEXTURE_BINDING");
        return Err(GpuError::Usage { resource, usage });
    }
    if texture.dimension() != wgpu::TextureDimension::D2 || texture.depth_or_array_layers() != 1 {
        return Err(GpuError::DepthLayers);
    }
    let most = Depth::from(texture).size;
    if size.min_element() == 0 || size.cmpgt(most).any() {
        return Err(GpuError::Size {
            field: "Depth::size",
            size,
            most,
        });
    }
    Ok(quantum)
}

fn depth_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let aspect = if texture.format().has_depth_aspect() {
        wgpu::TextureAspect::DepthOnly
    } else {
        wgpu::TextureAspect::All
    };
    texture.create_view(&wgpu::TextureViewDescriptor {
        aspect,
        ..Default::default()
    })
}

fn level_sizes(pixels: UVec2, shift: u32) -> impl Iterator<Item = UVec2> {
    let halve = |size: &UVec2| (size.max_element() > TOP_TEXELS).then(|| (size + 1) / 2);
    std::iter::successors(Some(((pixels - 1) >> shift) + 1), halve)
}

fn bytes_for(pixels: UVec2, shift: u32) -> u64 {
    let texels = level_sizes(pixels, shift).map(|size| size.as_u64vec2().element_product());
    texels.sum::<u64>() * size_of::<f32>() as u64
}
