//! The compute pipelines, with the host's answers joined in.

use wgpu::{ComputePipeline, Features};

use crate::answers::layout_of;
use crate::layouts::{Layout, Layouts};
use crate::shader::{self, Part, Source};
use crate::view::compaction;
use crate::{Answer, Answers, PipelineError, wgsl};

/// A question's name, the host's answer, and the WGSL that stands in when there is none.
type Question<'a> = (&'static str, &'a Option<Answer>, &'static str);

struct Recipe<'a> {
    entry: &'static str,
    ours: String,
    /// Of group 0.
    layout: &'a Layout,
    /// What each later group answers.
    questions: &'a [Option<Question<'a>>],
    constants: &'a [(&'static str, f64)],
}

#[derive(Debug)]
pub(crate) struct Kernels {
    pub bake: ComputePipeline,
    pub trample: ComputePipeline,
    pub cull: ComputePipeline,
    pub cull_occluded: Option<ComputePipeline>,
    pub fit: ComputePipeline,
    pub trim: ComputePipeline,
    pub grow: ComputePipeline,
    /// Faster, without a mesh or motion vectors.
    pub grow_plain: ComputePipeline,
    pub clear_samples: ComputePipeline,
    pub tally: ComputePipeline,
    pub light_pixels: ComputePipeline,
    pub rasterise: ComputePipeline,
}

pub(crate) fn has_wide_atomics(device: &wgpu::Device) -> bool {
    let needed = Features::SHADER_INT64 | Features::SHADER_INT64_ATOMIC_MIN_MAX;
    device.features().contains(needed)
}

pub(crate) fn is_software(device: &wgpu::Device) -> bool {
    device.adapter_info().device_type == wgpu::DeviceType::Cpu
}

fn compile(
    device: &wgpu::Device,
    empty: &Layout,
    Recipe {
        entry,
        mut ours,
        layout,
        questions,
        constants,
    }: Recipe,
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
            compilation_options: wgpu::PipelineCompilationOptions {
                constants,
                ..Default::default()
            },
            cache: None,
        }),
    )
}

impl Kernels {
    pub fn new(
        device: &wgpu::Device,
        layouts: &Layouts,
        answers: &Answers,
        scan: &gpu_scan::Kernels,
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
        // Each lane sets its strip up again, which weighs more on a CPU.
        let lanes: &[_] = if is_software(device) {
            &[("MEDIUM_LANES", 2.0)]
        } else {
            &[]
        };
        let recipe = |entry, ours, layout, questions| Recipe {
            entry,
            ours,
            layout,
            questions,
            constants: &[],
        };
        let plain = |recipe| Recipe {
            constants: &[("GRASS_IS_PLAIN", 1.0)],
            ..recipe
        };
        let grow = || {
            recipe(
                "grass_grow_blades",
                wgsl::grow_blades(),
                &layouts.grow,
                &in_wind[..],
            )
        };
        let cull = |questions| {
            recipe(
                "grass_cull_tiles",
                wgsl::cull_tiles(),
                &layouts.cull,
                questions,
            )
        };
        let mut recipes = vec![
            grow(),
            plain(grow()),
            plain(recipe(
                "grass_trim_tiles",
                wgsl::trim_tiles(),
                &layouts.trim,
                &in_wind,
            )),
            recipe("bake_canopy", wgsl::bake_canopy(), &layouts.bake, &[]),
            recipe(
                "grass_trample",
                wgsl::trample(),
                &layouts.trample,
                &on_ground,
            ),
            cull(&unoccluded),
            recipe("fit_tiles", wgsl::fit_tiles(), &layouts.fit, &[]),
            recipe("tally", wgsl::tally(), &layouts.tally, &[]),
            recipe(
                "clear_samples",
                wgsl::clear_samples(),
                &layouts.rasterise,
                &[],
            ),
            recipe(
                "light_pixels",
                wgsl::light_pixels(),
                &layouts.rasterise,
                &[],
            ),
            Recipe {
                constants: lanes,
                ..recipe("rasterise", rasterise, &layouts.rasterise, &[])
            },
        ];
        recipes.extend(answers.occlusion.is_some().then(|| cull(&occluded)));
        let compile = |recipe| shader::catching(device, || compile(device, &layouts.empty, recipe));
        let precompile = |(strategy, budgets): (_, &[u32])| {
            for &budget in budgets {
                compaction::precompile(device, scan, strategy, budget);
            }
        };
        let compiled = shader::both(
            || shader::side_by_side(recipes, compile),
            || _ = shader::side_by_side(compaction::PRECOMPILED.into(), precompile),
        );
        let mut compiled = compiled.into_iter();
        let mut next = || compiled.next().expect("each recipe gives a result");
        Ok(Self {
            grow: next()?,
            grow_plain: next()?,
            trim: next()?,
            bake: next()?,
            trample: next()?,
            cull: next()?,
            fit: next()?,
            tally: next()?,
            clear_samples: next()?,
            light_pixels: next()?,
            rasterise: next()?,
            cull_occluded: compiled.next().transpose()?,
        })
    }
}
