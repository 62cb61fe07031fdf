use grass::{Answer, Answers, Grass, Hook, Pass, Pipeline, PipelineError, Raster, Shading};
use grass_stage::{Stage, Target};
use test_support::Gpu;

use crate::support::*;

fn hooked(stage: &Stage, wgsl: &str) -> Result<Pipeline, PipelineError> {
    let shading = Shading::Hook(Hook {
        wgsl,
        ..Hook::default()
    });
    Pipeline::new(
        &stage.grass,
        &Pass {
            shading,
            ..Target::new(stage.gpu, &eye_level(), 1).forward()
        },
    )
}

fn blamed(error: PipelineError) -> (&'static str, u32) {
    match error {
        PipelineError::Wgsl { part, line, .. } => (part, line),
        other => panic!("{other}"),
    }
}

#[test]
fn a_mistake_in_a_hook_points_at_its_own_line() {
    let stage = stage(calm(), blades());
    let with_body = |body: &str| {
        format!("// é\nfn grass_shade(surface: GrassSurface) -> GrassOutput {{\n{body}")
    };
    let line_of = |body| blamed(hooked(&stage, &with_body(body)).unwrap_err());
    assert_eq!(
        line_of("\nreturn GrassOutput(vec4f(surface.colour, 1.0));\n}"),
        ("hook", 4)
    );
    assert_eq!(
        line_of("let light = grass_light(surface);\nreturn GrassOutput(vec4f(light, 1.0));\n}"),
        ("hook", 3)
    );
    assert_eq!(line_of("\n\nreturn surface.albedo;\n}"), ("hook", 5));
    assert_eq!(line_of("return GrassOutput(vec4f(1.0));"), ("hook", 3));
    assert!(
        matches!(hooked(&stage, ""), Err(PipelineError::Contract(message)) if message.contains("grass_shade"))
    );
}

#[test]
fn a_mistake_in_an_answer_names_the_answer() {
    let gpu = Gpu::baseline();
    let answers = Answers {
        ground: ground("0.0", "1.0", 0.0),
        wind: Some(Answer::unbound(
            "\nfn wind_velocity(position: vec3f) -> vec3f { return position.up; }\nfn wind_velocity_previous(position: vec3f) -> vec3f { return position; }",
        )),
        occlusion: None,
    };
    assert_eq!(
        blamed(Grass::new(&gpu.device, &gpu.queue, answers).unwrap_err()),
        ("wind", 2)
    );
}

#[test]
fn passes_that_cannot_work_are_typed_errors() {
    let stage = stage(calm(), blades());
    let forward = Target::new(stage.gpu, &eye_level(), 1).forward();
    let error = |pass| Pipeline::new(&stage.grass, &pass).unwrap_err();
    assert_eq!(
        error(Pass {
            samples: 3,
            ..forward.clone()
        }),
        PipelineError::Samples(3)
    );
    assert_eq!(
        error(Pass {
            shading: Shading::Prepass,
            ..forward
        }),
        PipelineError::Targets {
            expected: 2,
            found: 1
        }
    );
    let swapped = Pass::forward(
        grass_stage::DEPTH,
        grass_stage::COLOUR,
        wgpu::CompareFunction::Less,
    );
    assert!(matches!(error(swapped), PipelineError::Refused(_)));
    let unbound = "@group(1) @binding(0) var<uniform> tint: vec4f;
        fn grass_shade(surface: GrassSurface) -> GrassOutput { return GrassOutput(tint); }";
    assert!(matches!(
        hooked(&stage, unbound),
        Err(PipelineError::Refused(_))
    ));
}

#[test]
fn a_hosts_shadow_darkens_just_the_grass_under_it() {
    let mut stage = stage(calm(), blades());
    let shadowed = "fn grass_shade(surface: GrassSurface) -> GrassOutput {
        return GrassOutput(vec4f(grass_light(surface, f32(surface.position.x > 0.0)), 1.0));
    }";
    let target = Target::new(stage.gpu, &eye_level(), 1);
    let pipelines = [
        stage.per_pixel_pipeline(&target),
        hooked(&stage, shadowed).unwrap(),
    ];
    for raster in [Raster::Hardware, Raster::Compute] {
        let mut view = view(&stage, raster);
        stage.look(&mut view, &eye_level());
        let [sunny, shaded] = pipelines.each_ref().map(|pipeline| {
            stage.expose(&view, &target, |pass| view.draw(pass, pipeline).unwrap())
        });
        let green = |image: &grass_stage::Image, left: u32| {
            (left..left + 100).map(|x| image.at(x, 90).y).sum::<f32>()
        };
        assert!(green(&shaded, 10) < 0.45 * green(&sunny, 10));
        assert!((green(&shaded, 146) / green(&sunny, 146) - 1.0).abs() < 0.01);
    }
}

#[test]
fn an_engine_keeps_group_zero_and_brings_its_own_lights() {
    let mut stage = stage(calm(), blades());
    let device = &stage.gpu.device;
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[],
    });
    let engine = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &[],
    });
    let two_half_suns = "fn grass_shade(surface: GrassSurface) -> GrassOutput {
        var light = grass_ambient(surface, grass_field.sky_colour, grass_field.bounce_colour);
        for (var sun = 0; sun < 2; sun++) {
            light += 0.5 * grass_field.sun_colour * grass_direct(surface, grass_field.sun_direction);
        }
        return GrassOutput(vec4f(light, 1.0));
    }";
    let target = Target::new(stage.gpu, &eye_level(), 1);
    let pass = Pass {
        shading: Shading::Hook(Hook {
            wgsl: two_half_suns,
            layouts: &[&layout],
            motion_vectors: false,
        }),
        ..target.forward()
    };
    let (group, layouts) = (2, 1);
    assert_eq!(
        Pipeline::with_group(&stage.grass, &pass, group).unwrap_err(),
        PipelineError::Group { group, layouts }
    );
    let pipelines = [
        stage.per_pixel_pipeline(&target),
        Pipeline::with_group(&stage.grass, &pass, 1).unwrap(),
    ];
    let mut view = view(&stage, Raster::default());
    stage.look(&mut view, &eye_level());
    let [ours, theirs] = pipelines.each_ref().map(|pipeline| {
        let image = stage.expose(&view, &target, |pass| {
            pass.set_bind_group(0, &engine, &[]);
            view.draw(pass, pipeline).unwrap();
        });
        (0..256).map(|x| image.at(x, 90).y).sum::<f32>()
    });
    assert!(
        (theirs / ours - 1.0).abs() < 0.01,
        "{theirs} against {ours}"
    );
}
