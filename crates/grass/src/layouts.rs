//! What each pass binds in group 0.
//!
//! Bindings below 20 mean the same in every pass, so that WGSL files can be shared. From 20 on
//! they are a pass's own.

use wgpu::{BindingResource, BindingType, ShaderStages, TextureFormat, TextureSampleType};

pub(crate) const CANOPY_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
pub(crate) const TRAIL_FORMAT: TextureFormat = TextureFormat::Rg32Uint;

/// Something that can be bound, named by what it holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Resource {
    Field(FieldResource),
    View(ViewResource),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FieldResource {
    Uniform,
    Amounts,
    Tints,
    MapSummary,
    Patches,
    Clamping,
    Repeating,
    Canopy,
    Trampling,
    Trails,
    LastTrails,
    NextTrails,
    Triangles,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ViewResource {
    Uniform,
    Fit,
    Tiles,
    TileEnds,
    Blades,
    Motions,
    Choices,
    Lists,
    Reports,
    Counts,
    Band,
    Visibility,
    IsSecondPass,
    TouchedRows,
}

type Slot = (u32, Resource, BindingType);

const fn buffer(ty: wgpu::BufferBindingType) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

const fn texture(sample_type: TextureSampleType, layered: bool) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension: if layered {
            wgpu::TextureViewDimension::D2Array
        } else {
            wgpu::TextureViewDimension::D2
        },
        multisampled: false,
    }
}

const fn written_texture(format: TextureFormat) -> BindingType {
    BindingType::StorageTexture {
        access: wgpu::StorageTextureAccess::WriteOnly,
        format,
        view_dimension: wgpu::TextureViewDimension::D2,
    }
}

const UNIFORM: BindingType = buffer(wgpu::BufferBindingType::Uniform);
const READ: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: true });
const WRITE: BindingType = buffer(wgpu::BufferBindingType::Storage { read_only: false });
const FILTERED: BindingType = texture(TextureSampleType::Float { filterable: true }, false);
const INTEGERS: BindingType = texture(TextureSampleType::Uint, false);
const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);

use FieldResource as F;
use Resource::{Field, View};
use ViewResource as V;

const FIELD: Slot = (0, Field(F::Uniform), UNIFORM);
const VIEW: Slot = (1, View(V::Uniform), UNIFORM);
const AMOUNTS: Slot = (3, Field(F::Amounts), FILTERED);
const TRAMPLING: Slot = (9, Field(F::Trampling), UNIFORM);
const TRIANGLES: Slot = (11, Field(F::Triangles), READ);
const BLADES: Slot = (12, View(V::Blades), READ);

const TURF: &[Slot] = &[
    FIELD,
    VIEW,
    (2, View(V::Fit), UNIFORM),
    AMOUNTS,
    (4, Field(F::Tints), FILTERED),
    (5, Field(F::Patches), FILTERED),
    (6, Field(F::Clamping), SAMPLER),
    (7, Field(F::Repeating), SAMPLER),
    (8, Field(F::Canopy), FILTERED),
];
const LISTS: &[Slot] = &[
    FIELD,
    VIEW,
    BLADES,
    (13, View(V::Lists), READ),
    (14, View(V::Reports), READ),
    (15, View(V::Band), UNIFORM),
];
const TILES_WRITTEN: &[Slot] = &[(20, View(V::Tiles), WRITE), (21, View(V::TileEnds), WRITE)];
const TILES_READ: &[Slot] = &[(20, View(V::Tiles), READ), (21, View(V::TileEnds), READ)];

const BAKE: &[Slot] = &[
    FIELD,
    (20, Field(F::Canopy), written_texture(CANOPY_FORMAT)),
];
const TRAMPLE: &[Slot] = &[
    FIELD,
    TRAMPLING,
    (20, Field(F::LastTrails), INTEGERS),
    (21, Field(F::NextTrails), written_texture(TRAIL_FORMAT)),
];
const CULL: &[Slot] = &[
    FIELD,
    VIEW,
    AMOUNTS,
    TRAMPLING,
    TRIANGLES,
    (22, Field(F::MapSummary), INTEGERS),
];
const FITTING: &[Slot] = &[
    FIELD,
    VIEW,
    (22, View(V::Fit), WRITE),
    (23, View(V::TouchedRows), WRITE),
];
const TRAILS: &[Slot] = &[
    TRAMPLING,
    (10, Field(F::Trails), texture(TextureSampleType::Uint, true)),
];
const GROW: &[Slot] = &[
    TRIANGLES,
    (22, View(V::Blades), WRITE),
    (23, View(V::Motions), WRITE),
    (24, View(V::Choices), WRITE),
];
const TALLY: &[Slot] = &[
    FIELD,
    VIEW,
    BLADES,
    (22, View(V::Choices), READ),
    (23, View(V::Counts), WRITE),
    (24, View(V::Fit), READ),
];
const RASTERISE: &[Slot] = &[
    (20, View(V::Visibility), WRITE),
    (21, View(V::IsSecondPass), UNIFORM),
    (22, View(V::TouchedRows), WRITE),
];
const DRAW: &[Slot] = &[
    (16, View(V::Motions), READ),
    (17, View(V::Visibility), READ),
    (18, View(V::TouchedRows), UNIFORM),
];

#[derive(Debug)]
pub(crate) struct Layout {
    label: &'static str,
    slots: Vec<Slot>,
    pub layout: wgpu::BindGroupLayout,
}

impl Layout {
    fn new(
        device: &wgpu::Device,
        label: &'static str,
        visibility: ShaderStages,
        slots: &[&[Slot]],
    ) -> Self {
        let slots = slots.concat();
        let entry = |&(binding, _, ty): &Slot| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        };
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some(label),
            entries: &slots.iter().map(entry).collect::<Vec<_>>(),
        });
        Self {
            label,
            slots,
            layout,
        }
    }

    pub fn bind<'a>(
        &self,
        device: &wgpu::Device,
        find: impl Fn(Resource) -> BindingResource<'a>,
    ) -> wgpu::BindGroup {
        let entry = |&(binding, resource, _): &Slot| wgpu::BindGroupEntry {
            binding,
            resource: find(resource),
        };
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(self.label),
            layout: &self.layout,
            entries: &self.slots.iter().map(entry).collect::<Vec<_>>(),
        })
    }
}

#[derive(Debug)]
pub(crate) struct Layouts {
    pub empty: Layout,
    pub bake: Layout,
    pub trample: Layout,
    pub cull: Layout,
    pub fit: Layout,
    pub trim: Layout,
    pub grow: Layout,
    pub tally: Layout,
    pub rasterise: Layout,
    pub draw: Layout,
    pub turf: Layout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let compute = |label, slots| Layout::new(device, label, ShaderStages::COMPUTE, slots);
        let stages = ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE;
        Self {
            empty: compute("grass empty", &[]),
            bake: compute("grass bake", &[BAKE]),
            trample: compute("grass trample", &[TRAMPLE]),
            cull: compute("grass cull", &[TILES_WRITTEN, CULL]),
            fit: compute("grass fit", &[TILES_WRITTEN, FITTING]),
            trim: compute("grass trim", &[TURF, TRAILS, TILES_WRITTEN]),
            grow: compute("grass grow", &[TURF, TRAILS, TILES_READ, GROW]),
            tally: compute("grass tally", &[TILES_READ, TALLY]),
            rasterise: compute("grass rasterise", &[LISTS, RASTERISE]),
            draw: Layout::new(device, "grass draw", stages, &[LISTS, DRAW]),
            turf: Layout::new(device, "grass turf", stages, &[TURF]),
        }
    }
}
