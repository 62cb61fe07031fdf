//! What a host relies on: the exported WGSL, the window, and errors in place of wgpu's panics.

use glam::{DVec3, UVec2, Vec3, Vec4};
use terrain_hzb::{
    Depth, GpuCuller, GpuError, GpuHeightfield, GpuVisibility, GridRect, OccluderPass, Occluders,
    PyramidSettings, Tier, View, ViewError,
};
use test_support::Gpu;
use wgpu::{BufferUsages, TextureFormat};

use crate::culling::{ball, facing_the_wall, walled};
use crate::probe::Probe;
use crate::rig::{PIPELINES, Rig};

#[test]
fn one_host_shader_follows_the_tier() {
    let (gpu, field) = (Gpu::baseline(), walled());
    let mut ground = GpuHeightfield::new(&gpu.device, &field);
    ground
        .prepare(&gpu.queue, &field, DVec3::ZERO, Vec3::ZERO)
        .unwrap();
    let mut rig = Rig::new(&[ball(0.0, 0.0, 0.0)], 1, Default::default());
    let body = "
        let at = data[2u * index].xyz;
        let hides = occlusion_hides_box(at - 0.5, at + 0.5);
        let culls = vec2(occlusion_culls_box(at - 0.5, at + 0.5), occlusion_culls_sphere(at, 0.5));
        data[2u * index] = vec4f(f32(hides), vec2f(culls), 0.0);";
    let probe = Probe::new(&rig.cullers[0].wgsl(1), rig.cullers[0].layout(), body);
    let questions =
        [[15.0, 1.0], [30.0, 1.0], [15.0, 30.0]].map(|[x, y]| [Vec4::new(x, y, 32.0, 0.0); 2]);
    let ask = |rig: &Rig| {
        let answers = probe.run(rig.cullers[0].bind_group(), &questions);
        Vec::from_iter(
            answers
                .iter()
                .map(|answer| answer[0].cmpgt(Vec4::ZERO).bitmask()),
        )
    };
    assert_eq!(ask(&rig), [0; 3]);
    for (tier, expected) in [
        (Tier::Horizon, [0, 0b111, 0b110]),
        (Tier::Frustum, [0, 0, 0b110]),
        (Tier::Distance, [0; 3]),
    ] {
        let occluders = Occluders {
            terrain: Some((&field, &ground)),
            depth: None,
        };
        rig.cull(
            DVec3::ZERO,
            &[View {
                tier,
                ..facing_the_wall()
            }],
            occluders,
        );
        assert_eq!(ask(&rig), expected, "{tier:?}");
        assert_eq!(rig.cullers[0].has_horizon(), tier == Tier::Horizon);
    }
}

#[test]
fn the_horizon_uses_what_the_window_holds() {
    let (gpu, field) = (Gpu::baseline(), walled());
    let mut ground = GpuHeightfield::with_window(&gpu.device, &field, 20);
    let mut rig = Rig::new(&[ball(60.0, 1.0, 32.0)], 1, Default::default());
    // The window holds the eye, then the eye and the wall, then the wall.
    for (middle, kept) in [(5.0, true), (13.0, false), (22.0, true)] {
        ground
            .prepare(
                &gpu.queue,
                &field,
                DVec3::ZERO,
                Vec3::new(middle, 0.0, 32.0),
            )
            .unwrap();
        let occluders = Occluders {
            terrain: Some((&field, &ground)),
            depth: None,
        };
        assert_eq!(
            rig.cull(DVec3::ZERO, &[facing_the_wall()], occluders),
            [kept]
        );
    }
}

#[test]
fn bad_settings_and_textures_are_named() {
    let gpu = Gpu::baseline();
    let new = |resolution_scale, side| {
        GpuCuller::new(
            &PIPELINES,
            PyramidSettings {
                resolution_scale,
                max_size: UVec2::splat(side),
            },
        )
    };
    assert_eq!(new(0.0, 64).err(), Some(GpuError::ResolutionScale(0.0)));
    assert!(matches!(
        new(0.5, 0),
        Err(GpuError::Size {
            field: "max_size",
            ..
        })
    ));
    assert!(matches!(
        new(1.0, 8192),
        Err(GpuError::Limit {
            limit: "max_storage_buffer_binding_size",
            ..
        })
    ));
    assert_eq!(
        OccluderPass::new(&gpu.device, UVec2::ONE, 3).err(),
        Some(GpuError::SampleCount(3))
    );

    let mut culler = new(0.5, 64).unwrap();
    let nowhere = gpu.run(|encoder| {
        let view = facing_the_wall();
        culler.prepare(&gpu.queue, encoder, DVec3::NAN, &view, Occluders::default())
    });
    assert_eq!(nowhere, Err(GpuError::View(ViewError::Origin)));
    let mut refusal = |terrain, depth| {
        let occluders = Occluders { terrain, depth };
        gpu.run(|encoder| {
            culler.prepare(
                &gpu.queue,
                encoder,
                DVec3::ZERO,
                &facing_the_wall(),
                occluders,
            )
        })
        .unwrap_err()
    };
    let texture = |format, depth_or_array_layers, usage| {
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: 4,
                height: 4,
                depth_or_array_layers,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    };
    let (depth, readable) = (
        TextureFormat::Depth32Float,
        wgpu::TextureUsages::TEXTURE_BINDING,
    );
    let colour = texture(TextureFormat::Rgba8Unorm, 1, readable);
    let unreadable = texture(depth, 1, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let (layered, good) = (texture(depth, 2, readable), texture(depth, 1, readable));
    assert!(matches!(
        refusal(None, Some((&colour).into())),
        GpuError::DepthFormat(_)
    ));
    assert!(matches!(
        refusal(None, Some((&unreadable).into())),
        GpuError::Usage { .. }
    ));
    assert_eq!(
        refusal(None, Some((&layered).into())),
        GpuError::DepthLayers
    );
    let oversized = Depth {
        texture: &good,
        size: UVec2::splat(5),
    };
    assert!(matches!(
        refusal(None, Some(oversized)),
        GpuError::Size { .. }
    ));

    let mut field = walled();
    let mut ground = GpuHeightfield::new(&gpu.device, &field);
    ground
        .prepare(&gpu.queue, &field, DVec3::ZERO, Vec3::ZERO)
        .unwrap();
    field
        .edit(GridRect::new(UVec2::new(20, 32), UVec2::ONE), |_, _| 0.0)
        .unwrap();
    assert_eq!(
        refusal(Some((&field, &ground)), None),
        GpuError::StaleGround
    );
}

#[test]
fn bad_instance_buffers_and_counts_are_named() {
    let gpu = Gpu::baseline();
    let new = |size, usage| {
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        };
        GpuVisibility::new(&PIPELINES, &gpu.device.create_buffer(&descriptor))
    };
    assert!(matches!(
        new(64, BufferUsages::VERTEX),
        Err(GpuError::Usage { .. })
    ));
    assert_eq!(
        new(48, BufferUsages::STORAGE).err(),
        Some(GpuError::InstanceBytes(48))
    );
    assert!(matches!(
        new(129 << 20, BufferUsages::STORAGE),
        Err(GpuError::Limit { .. })
    ));

    let mut visibility = new(64, BufferUsages::STORAGE).unwrap();
    let mut rig = Rig::new(&[ball(0.0, 0.0, 0.0)], 1, Default::default());
    rig.cull(DVec3::X, &[facing_the_wall()], Occluders::default());
    let fresh = GpuCuller::new(&PIPELINES, Default::default()).unwrap();
    let mut cull = |views: &[&GpuCuller], count| {
        gpu.run(|encoder| visibility.cull(&gpu.queue, encoder, views, count, DVec3::ZERO))?;
        Ok(gpu.read::<u32>(visibility.bits())[0])
    };
    assert_eq!(
        cull(&[&fresh], 3),
        Err(GpuError::InstanceCount {
            count: 3,
            capacity: 2
        })
    );
    assert_eq!(
        cull(&[&fresh, &rig.cullers[0]], 2),
        Err(GpuError::MixedOrigins)
    );
    assert_eq!(
        [2, 1, 0].map(|count| cull(&[&fresh], count)),
        [Ok(0b11), Ok(0b01), Ok(0)]
    );
}
