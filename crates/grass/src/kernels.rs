//! The compute pipelines, with the host's answers joined in.

use wgpu::{ComputePipeline, Features};

use crate::answers::layout_of;
use crate::layouts::{Layout, Layouts};
use crate::shader::{self, Part, Source};
use crate::{Answer, Answers, PipelineError, wgsl};

/// A question's name, the host's answer, and the WGSL that stands in when there is none.
type Question<'a> = (&'static str, &'a Option<Answer>, &'static str);

/// An entry point, its WGSL, its group 0, and the question that each later group answers.
type Recipe<'a> = (&'static str, String, &'a Layout, &'a [Option<Question<'a>>]);

#[derive(Debug)]
pub(crate) struct Kernels {
    pub bake: ComputePipeline,
    pub trample: ComputePipeline,
    pub cull: ComputePipeline,
    pub cull_occluded: Option<ComputePipeline>,
    pub fit: ComputePipeline,
    pub trim: ComputePipeline,
    pub grow: ComputePipeline,
    pub tally: ComputePipeline,
    pub light_pixels: ComputePipeline,
    pub rasterise: ComputePipeline,
}

pub(crate) fn has_wide_atomics(device: &wgpu::Device) -> bool {
    let needed = Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_MIN_MAX;
    device.features().contains(needed)
}

fn compile(
    device: &wgpu::Device,
    empty: &Layout,
    (entry, mut ours, layout, questions): Recipe,
) -> Result<ComputePipeline, PipelineError> {
    let mut parts: Vec<Part> = Vec::new();
    let mut groups = vec![&layout.layout];
    for question in questions {
        let bindings = question.and_then(|(_, answer, _)| layout_of(answer));
        groups.push(bindings.unwrap_or(&empty.layout));
        match question {
            Some((name, Some(answer), _)) => parts.push((name, &answer.wgsl)),
            Some((_, None, default)) => ours += default,
            None => {}
        }
    }
    let module = Source::new(&parts, &ours).module(device, entry)?;
    Ok(
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&shader::pipeline_layout(device, &groups)),
            module: &module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            cache: None,
        }),
    )
}

impl Kernels {
    pub fn new(
        device: &wgpu::Device,
        layouts: &Layouts,
        answers: &Answers,
    ) -> Result<Self, PipelineError> {
        let ground = Some(("ground", &answers.ground, wgsl::FLAT_GROUND));
        let wind = Some(("wind", &answers.wind, wgsl::STEADY_WIND));
        let (on_ground, in_wind) = ([ground], [ground, wind]);
        let [unoccluded, occluded] = [&None, &answers.occlusion].map(|answer| {
            [
                ground,
                None,
                Some(("occlusion", answer, wgsl::NOTHING_HIDDEN)),
            ]
        });
        let rasterise = wgsl::rasterise(has_wide_atomics(device));
        let mut recipes: Vec<Recipe> = vec![
            (
                "grass_grow_blades",
                wgsl::grow_blades(),
                &layouts.grow,
                &in_wind,
            ),
            (
                "grass_trim_tiles",
                wgsl::trim_tiles(),
                &layouts.trim,
                &in_wind,
            ),
            ("bake_canopy", wgsl::bake_canopy(), &layouts.bake, &[]),
            (
                "grass_trample",
                wgsl::trample(),
                &layouts.trample,
                &on_ground,
            ),
            (
                "grass_cull_tiles",
                wgsl::cull_tiles(),
                &layouts.cull,
                &unoccluded,
            ),
            ("fit_tiles", wgsl::fit_tiles(), &layouts.fit, &[]),
            ("tally", wgsl::tally(), &layouts.tally, &[]),
            (
                "light_pixels",
                wgsl::light_pixels(),
                &layouts.rasterise,
                &[],
            ),
            ("rasterise", rasterise, &layouts.rasterise, &[]),
        ];
        if answers.occlusion.is_some() {
            recipes.push((
                "grass_cull_tiles",
                wgsl::cull_tiles(),
                &layouts.cull,
                &occluded,
            ));
        }
        let compile = |recipe| shader::catching(device, || compile(device, &layouts.empty, recipe));
        let mut compiled = shader::side_by_side(recipes, compile).into_iter();
        let mut next = || compiled.next().expect("each recipe gives a result");
        Ok(Self {
            grow: next()?,
            trim: next()?,
            bake: next()?,
            trample: next()?,
            cull: next()?,
            fit: next()?,
            tally: next()?,
            light_pixels: next()?,
            rasterise: next()?,
            cull_occluded: compiled.next().transpose()?,
        })
    }
}
