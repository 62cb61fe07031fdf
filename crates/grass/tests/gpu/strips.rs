//! Reads a view's strips back, through the WGSL that engines with their own pipelines get.

use glam::{Vec3, Vec4, Vec4Swizzles};
use grass::{Camera, View};
use grass_stage::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strip {
    /// From the root to the tip.
    pub points: [Vec3; 5],
    pub species: usize,
    /// From edge to edge.
    pub across: Vec3,
    pub length: f32,
}

impl Strip {
    pub fn root(&self) -> Vec3 {
        self.points[0]
    }

    pub fn tip(&self) -> Vec3 {
        self.points[4]
    }

    /// How much of its length it stands: 1 upright and 0 flat.
    pub fn uprightness(&self) -> f32 {
        (self.tip().y - self.root().y) / self.length
    }

    /// The same from frame to frame.
    pub fn identity(&self) -> [u32; 3] {
        self.root().to_array().map(f32::to_bits)
    }
}

pub struct Reader {
    pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
}

impl Reader {
    pub fn new(stage: &Stage) -> Self {
        let layout = stage.gpu.storage_layout(wgpu::ShaderStages::COMPUTE, 1);
        let source = grass::wgsl::vertex() + include_str!("strips.wgsl");
        let groups = [Some(stage.grass.draw_layout()), Some(&layout)];
        let pipeline = stage.gpu.compute_pipeline(&source, &groups);
        Self { pipeline, layout }
    }

    /// The strips of a prepared view, in order of identity.
    pub fn read(&self, stage: &Stage, view: &View) -> Vec<Strip> {
        let count = view.stats().unwrap().total.blades;
        let output = stage
            .gpu
            .storage(&vec![[Vec4::NAN; 6]; count.max(1) as usize]);
        let group = stage.gpu.bind_buffers(&self.layout, &[&output]);
        stage.gpu.run(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, view.draw_bind_group(), &[]);
            pass.set_bind_group(1, &group, &[]);
            pass.dispatch_workgroups(count.div_ceil(64), 1, 1);
        });
        let strip = |words: &[Vec4; 6]| Strip {
            points: std::array::from_fn(|index| words[index].xyz()),
            species: words[0].w as usize,
            across: words[5].xyz() * words[1].w,
            length: words[2].w,
        };
        let mut strips: Vec<_> = stage.gpu.read(&output)[..count as usize]
            .iter()
            .map(strip)
            .collect();
        assert_eq!(strips.iter().find(|strip| !strip.tip().is_finite()), None);
        strips.sort_by_key(Strip::identity);
        strips
    }

    pub fn look(&self, stage: &Stage, view: &mut View, camera: &Camera) -> Vec<Strip> {
        stage.look(view, camera);
        self.read(stage, view)
    }
}

/// The strips that a camera sees with the default settings.
pub fn seen(stage: &Stage, camera: &Camera) -> Vec<Strip> {
    Reader::new(stage).look(stage, &mut crate::support::view_with(stage, |_| {}), camera)
}

/// The strips that are in both lists.
pub fn pairs<'a>(first: &'a [Strip], second: &'a [Strip]) -> Vec<(&'a Strip, &'a Strip)> {
    let pair = |strip: &'a Strip| Some((strip, find(second, strip)?));
    first.iter().filter_map(pair).collect()
}

pub fn with_root_of<'a>(strips: &'a [Strip], strip: &Strip) -> &'a [Strip] {
    let first = strips.partition_point(|other| other.identity() < strip.identity());
    let end = strips.partition_point(|other| other.identity() <= strip.identity());
    &strips[first..end]
}

pub fn find<'a>(strips: &'a [Strip], strip: &Strip) -> Option<&'a Strip> {
    with_root_of(strips, strip).first()
}

/// The mean of `measure` over the strips whose roots pass `filter`, of which there must be some.
pub fn mean(
    strips: &[Strip],
    filter: impl Fn(Vec3) -> bool,
    measure: impl Fn(&Strip) -> f32,
) -> f32 {
    let values: Vec<f32> = strips
        .iter()
        .filter(|strip| filter(strip.root()))
        .map(measure)
        .collect();
    assert!(values.len() >= 5, "only {} strips there", values.len());
    values.iter().sum::<f32>() / values.len() as f32
}

pub fn count(strips: &[Strip], filter: impl Fn(Vec3) -> bool) -> usize {
    strips.iter().filter(|strip| filter(strip.root())).count()
}
