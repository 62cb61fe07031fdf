use bevy::anti_alias::taa::TemporalAntiAliasing;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{Hdr, ScalingMode, Viewport};
use bevy::core_pipeline::prepass::{
    DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass, ViewPrepassTextures,
};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::camera::TemporalJitter;
use bevy::render::renderer::{RenderDevice, RenderQueue};

use crate::stage::*;

#[test]
fn every_kind_of_camera_sees_the_same_grass() {
    on_stage(|stage| {
        let [usual] = stage.look([LEFT]);
        let changes: [fn(&mut EntityWorldMut); 6] = [
            |camera| _ = camera.insert(DepthPrepass),
            |camera| _ = camera.insert((NormalPrepass, MotionVectorPrepass)),
            |camera| _ = camera.insert(Msaa::Off).remove::<NormalPrepass>(),
            |camera| _ = camera.insert(DeferredPrepass),
            |camera| {
                _ = camera
                    .insert(TemporalAntiAliasing::default())
                    .remove::<DeferredPrepass>()
            },
            |camera| {
                let scaling_mode = ScalingMode::FixedVertical {
                    viewport_height: 5.0,
                };
                let flat = OrthographicProjection {
                    scaling_mode,
                    ..OrthographicProjection::default_3d()
                };
                camera.insert(Projection::from(flat));
            },
        ];
        for change in changes {
            change(&mut stage.game.world().entity_mut(stage.camera));
            let [colour] = stage.look([LEFT]);
            assert!(is_grass(colour), "{colour}");
            assert_ratio(colour, usual, 0.8..1.25);
        }
    });
}

#[test]
fn it_is_tone_mapped_with_or_without_hdr() {
    on_stage(|stage| {
        let [linear] = stage.look([LEFT]);
        stage.insert(stage.camera, Tonemapping::AcesFitted);
        let [hdr] = stage.look([LEFT]);
        assert_ratio(hdr, linear, 0.1..0.8);
        stage.game.world().entity_mut(stage.camera).remove::<Hdr>();
        assert_ratio(stage.look([LEFT])[0], hdr, 0.9..1.25);
    });
}

#[test]
fn each_camera_has_its_own_view_and_layers() {
    on_stage(|stage| {
        let half = |order: u32| Camera {
            order: order as isize,
            viewport: Some(Viewport {
                physical_position: UVec2::X * order * SIZE.x / 2,
                physical_size: SIZE.with_x(SIZE.x / 2),
                ..default()
            }),
            ..default()
        };
        let away = Vec3::X * 500.0;
        stage.insert(stage.camera, half(0));
        let second = stage
            .game
            .camera(away + EYE, away)
            .insert((linear(), half(1)))
            .id();
        let both = |stage: &mut Stage| {
            let picture = stage.game.picture();
            [(stage.camera, Vec3::ZERO), (second, away)]
                .map(|(camera, place)| is_grass(stage.colour(&picture, camera, place)))
        };
        assert_eq!(both(stage), [true, true]);
        stage.insert(second, RenderLayers::layer(1));
        assert_eq!(both(stage), [true, false]);
        stage.insert(stage.field, Visibility::Hidden);
        assert_eq!(both(stage), [false, false]);
    });
}

/// `texel`, a WGSL expression of `motion` and `depth`, at each pixel of the prepass.
fn prepass(stage: &mut Stage, texel: &str) -> Vec<f32> {
    stage.game.settle();
    let world = stage.game.app.sub_app_mut(RenderApp).world_mut();
    let textures = world.query::<&ViewPrepassTextures>().single(world).unwrap();
    let views = [textures.motion_vectors_view(), textures.depth_only_view()]
        .map(|view| view.unwrap().clone());
    let device = world.resource::<RenderDevice>().wgpu_device();
    let wgsl = format!(
        "@group(0) @binding(0) var motions: texture_2d<f32>;
        @group(0) @binding(1) var depths: texture_depth_2d;
        @group(0) @binding(2) var<storage, read_write> out: array<f32>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {{
            let motion = textureLoad(motions, at.xy, 0).xy;
            let depth = textureLoad(depths, at.xy, 0);
            out[at.y * textureDimensions(depths).x + at.x] = {texel};
        }}"
    );
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    });
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: default(),
        cache: None,
    });
    let out = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(SIZE.element_product()) * 4,
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    let resources = [
        wgpu::BindingResource::TextureView(&views[0]),
        wgpu::BindingResource::TextureView(&views[1]),
        out.as_entire_binding(),
    ];
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    });
    let mut encoder = device.create_command_encoder(&default());
    let mut pass = encoder.begin_compute_pass(&default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(SIZE.x, SIZE.y, 1);
    drop(pass);
    let queue = world.resource::<RenderQueue>();
    queue.submit([encoder.finish()]);
    let bytes = crate::headless::read(device, queue, &out);
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes)
        .collect()
}

fn share(values: &[f32], counts: impl Fn(f32) -> bool) -> f32 {
    values.iter().filter(|&&value| counts(value)).count() as f32 / values.len() as f32
}

#[test]
fn the_prepass_has_the_blades_depth_and_motion() {
    on_stage(|stage| {
        stage
            .game
            .world()
            .entity_mut(stage.field)
            .remove::<Mesh3d>();
        stage.insert(stage.camera, (Msaa::Off, DepthPrepass, MotionVectorPrepass));
        let covered = share(&prepass(stage, "depth"), |depth| depth > 0.0);
        assert!((0.2..0.99).contains(&covered), "{covered}");
        let moving =
            |stage: &mut Stage| share(&prepass(stage, "length(motion)"), |motion| motion > 1e-4);
        assert_eq!(moving(stage), 0.0);
        stage.game.world().insert_resource(wind(10.0));
        assert!(moving(stage) > 0.5 * covered);
    });
}

#[test]
fn jitter_moves_blades_as_it_moves_meshes() {
    on_stage(|stage| {
        stage.insert(stage.camera, (Msaa::Off, DepthPrepass, MotionVectorPrepass));
        let [before, after] = [-0.5, 0.5].map(|offset| {
            stage.insert(
                stage.camera,
                TemporalJitter {
                    offset: Vec2::splat(offset),
                },
            );
            prepass(stage, "depth")
        });
        // The ground's depth changes with every row, so it must agree as well.
        let shifted = before[SIZE.x as usize + 1..].iter().zip(&after);
        let errors: Vec<f32> = shifted
            .map(|(before, after)| (before / after - 1.0).abs())
            .collect();
        let same = share(&errors, |error| error < 2e-4);
        assert!(same > 0.95, "{same}");
    });
}
