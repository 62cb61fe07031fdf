use fastrand::Rng;
use glam::camera::rh::proj::directx;
use glam::{DVec2, DVec3, Mat4, UVec2, Vec2, Vec3, Vec4};
use terrain_hzb::{
    GpuHeightfield, GridRect, Instance, OccluderPass, Occluders, Placement, PyramidSettings, Tier,
    View,
};
use test_support::Gpu;
use wgpu::TextureFormat::{Depth16Unorm, Depth24Plus, Depth24PlusStencil8, Depth32Float, R32Float};
use wgpu::util::DeviceExt;

use crate::landscapes::place;
use crate::painter::{Painter, box_corners};
use crate::rig::Rig;
use crate::scenery::{above, camera, rough, standing_box};

/// X and Y are pixels, and depth runs from 0 to 1 over 100 m.
fn pixel_view(size: UVec2) -> View {
    let Vec2 { x, y } = size.as_vec2();
    View::new(
        Mat4::IDENTITY,
        directx::orthographic(0.0, x, y, 0.0, 0.0, 100.0),
    )
}

fn slab(low: Vec2, high: Vec2, distance: f32) -> Instance {
    Instance::from_box(low.extend(-distance), high.extend(-distance - 1.0))
}

fn corners_of(instances: &[Instance]) -> Vec<Vec4> {
    instances
        .iter()
        .flat_map(|instance| box_corners(instance, 1))
        .collect()
}

/// A wall 50 m away with one pixel open.
fn wall_with_gap(size: UVec2, gap: UVec2) -> wgpu::Texture {
    let gpu = Gpu::baseline();
    let mut depths = vec![0.5f32; size.element_product() as usize];
    depths[(gap.y * size.x + gap.x) as usize] = 1.0;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: R32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    gpu.device.create_texture_with_data(
        &gpu.queue,
        &descriptor,
        Default::default(),
        bytemuck::cast_slice(&depths),
    )
}

fn behind(depth: &wgpu::Texture) -> Occluders<'_> {
    Occluders {
        depth: Some(depth.into()),
        terrain: None,
    }
}

#[test]
fn one_far_pixel_reaches_every_level() {
    let mut rng = Rng::with_seed(1);
    for size in [[1366, 768], [1920, 1080], [1, 777], [4099, 3], [1, 1]].map(UVec2::from) {
        let anywhere = UVec2::new(rng.u32(..size.x), rng.u32(..size.y));
        let settings = [(0.5, 2000), (1.0, 2000), (0.3, 2000), (0.5, 100)];
        for (gap, (resolution_scale, max_side)) in
            [size - 1, anywhere, size.with_x(1) - 1, size - 1]
                .into_iter()
                .zip(settings)
        {
            let middle = gap.as_vec2() + 0.5;
            let round_gap = |level| {
                slab(
                    middle - 0.3 * 2f32.powi(level),
                    middle + 0.3 * 2f32.powi(level),
                    70.0,
                )
            };
            let mut instances: Vec<_> = (0..14).map(round_gap).collect();
            let opposite = ((gap + size / 2) % size).as_vec2();
            instances.push(slab(opposite + 0.3, opposite + 0.7, 70.0));
            let settings = PyramidSettings {
                resolution_scale,
                max_size: UVec2::splat(max_side),
            };
            let wall = wall_with_gap(size, gap);
            let kept = Rig::new(&instances, 1, settings).cull(
                DVec3::ZERO,
                &[pixel_view(size)],
                behind(&wall),
            );
            assert_eq!(kept[..14], [true; 14], "{gap} of {size}");
            assert_eq!(kept[14], size == UVec2::ONE, "{gap} of {size}");
        }
    }
}

#[test]
fn a_rectangle_is_kept_at_every_alignment_that_shows_it() {
    let (size, gap) = (UVec2::new(150, 101), UVec2::new(64, 47));
    let shapes = [[1, 1], [2, 3], [7, 5], [8, 8], [17, 2], [33, 40]].map(UVec2::from);
    let slide = |shape| {
        GridRect::new(UVec2::ZERO, size - shape + 1)
            .points()
            .map(move |at| GridRect::new(at, shape))
    };
    let rects: Vec<_> = shapes.into_iter().flat_map(slide).collect();
    let instance = |rect: &GridRect| slab(rect.min.as_vec2() + 0.4, rect.end.as_vec2() - 0.4, 51.0);
    let instances: Vec<_> = rects.iter().map(instance).collect();
    let wall = wall_with_gap(size, gap);
    let kept = Rig::new(&instances, 1, Default::default()).cull(
        DVec3::ZERO,
        &[pixel_view(size)],
        behind(&wall),
    );
    for (rect, kept) in rects.iter().zip(kept) {
        let away = rect
            .min
            .saturating_sub(gap)
            .max(gap.saturating_sub(rect.end - 1))
            .max_element();
        assert!(kept || away > 0, "{rect:?} was culled");
        assert!(
            !kept || away <= rect.size().max_element().max(2),
            "{rect:?} was kept"
        );
    }
}

#[test]
fn touching_slabs_do_not_hide_themselves_in_any_format() {
    let size = UVec2::splat(64);
    let tiles = GridRect::new(UVec2::ZERO, UVec2::splat(8)).points();
    let tile = |at: UVec2| {
        slab(
            at.as_vec2() * 8.0,
            at.as_vec2() * 8.0 + 8.0,
            33.3 + at.y as f32 / 7.0,
        )
    };
    let mut instances: Vec<_> = tiles.map(tile).collect();
    let corners = corners_of(&instances);
    instances.push(slab(Vec2::splat(9.0), Vec2::splat(50.0), 36.0));
    let mut rig = Rig::new(&instances, 1, Default::default());
    let standard = pixel_view(size);
    let reversed = View {
        projection: directx::orthographic(0.0, 64.0, 64.0, 0.0, 100.0, 0.0),
        ..standard
    };
    for (format, samples) in [
        (Depth32Float, 1),
        (Depth16Unorm, 1),
        (Depth24Plus, 4),
        (Depth24PlusStencil8, 1),
    ] {
        for view in [standard, reversed] {
            let depth = Gpu::baseline().target(size.into(), format, samples);
            Painter::new(Gpu::baseline(), &view, format, samples, false)
                .paint(&corners, &depth, None);
            let kept = rig.cull(DVec3::ZERO, &[view], behind(&depth));
            assert_eq!(
                (&kept[..64], kept[64]),
                (&[true; 64][..], false),
                "{format:?}"
            );
        }
    }
}

#[test]
fn the_occluder_pass_keeps_a_slit_of_one_sample_through_resizes() {
    let gpu = Gpu::baseline();
    let slit = [(0.0, 10.75), (11.0, 99.0)];
    let walls = slit.map(|(left, right)| slab(Vec2::new(left, 0.0), Vec2::new(right, 99.0), 10.0));
    let instances = [9.0, 25.0].map(|x| slab(Vec2::splat(x), Vec2::splat(x + 3.0), 50.0));
    let mut rig = Rig::new(&instances, 1, Default::default());
    let mut occluders = OccluderPass::new(&gpu.device, UVec2::splat(64), 4).unwrap();
    let first = occluders.depth().texture.clone();
    let painter = |view: &View| Painter::new(Gpu::baseline(), view, OccluderPass::FORMAT, 4, false);
    for (side, draws) in [(64, true), (40, true), (40, false), (90, true)] {
        let view = pixel_view(UVec2::splat(side));
        gpu.run(|encoder| {
            let mut pass = occluders.begin(encoder, UVec2::splat(side), &view).unwrap();
            if draws {
                painter(&view).draw(&mut pass, &corners_of(&walls));
            }
        });
        let depth = Some(occluders.depth());
        assert_eq!(
            rig.cull(
                DVec3::ZERO,
                &[view],
                Occluders {
                    depth,
                    terrain: None
                }
            ),
            [true, !draws]
        );
        assert_eq!(*occluders.depth().texture == first, side <= 64);
    }
    let without_depth = rig.cull(
        DVec3::ZERO,
        &[pixel_view(UVec2::splat(90))],
        Occluders::default(),
    );
    assert_eq!(without_depth, [true; 2]);
}

#[test]
fn occluder_error_keeps_what_is_just_behind_or_beside() {
    let wall = Instance::from_box(Vec3::new(-50.0, -50.0, -10.0), Vec3::new(0.0, 50.0, -11.0));
    let at = |x, z| Instance::from_sphere(Vec3::new(x, 0.0, z), 0.1);
    // The second is 3 m inside the wall's shadow, but only 0.3 m inside its edge.
    let instances = [at(-5.0, -10.4), at(-3.0, -100.0), at(-30.0, -100.0)];
    let view = camera(Vec3::ZERO, Vec3::NEG_Z);
    let depth = Gpu::baseline().target([640, 360], Depth32Float, 1);
    Painter::new(Gpu::baseline(), &view, Depth32Float, 1, false).paint(
        &corners_of(&[wall]),
        &depth,
        None,
    );
    let mut rig = Rig::new(&instances, 1, Default::default());
    assert_eq!(rig.cull(DVec3::ZERO, &[view], behind(&depth)), [false; 3]);
    let view = View {
        occluder_error: 0.5,
        ..view
    };
    assert_eq!(
        rig.cull(DVec3::ZERO, &[view], behind(&depth)),
        [true, true, false]
    );
}

#[test]
fn every_tier_draws_the_same_picture() {
    let (gpu, size, mut rng) = (Gpu::baseline(), UVec2::new(317, 179), Rng::with_seed(4));
    let placement = Placement {
        cell_size: DVec2::new(1.5, 1.0),
        corner: DVec3::splat(1e6),
    };
    let (field, origin) = (
        rough(UVec2::splat(97), placement, 48.0, 0.2, 9),
        placement.corner,
    );
    let mut ground = GpuHeightfield::new(&gpu.device, &field);
    ground
        .prepare(&gpu.queue, &field, origin, Vec3::ZERO)
        .unwrap();
    let mesh = field.mesh(field.vertices(), 1, origin).unwrap();
    let terrain: Vec<_> = mesh
        .indices
        .iter()
        .map(|&index| mesh.positions[index as usize].extend(1.0))
        .collect();
    let rock = |_| {
        standing_box(
            &field,
            origin,
            place(&field, 0.0, &mut rng),
            rng.f64() * 1.5,
            rng.f64() * 2.0,
        )
    };
    let rocks: Vec<_> = (0..1500).map(rock).collect();
    let scene = |kept: &[bool]| {
        let drawn = rocks.iter().enumerate().filter(|(index, _)| kept[*index]);
        let corners = drawn.flat_map(|(index, rock)| box_corners(rock, index + 2));
        Vec::from_iter(terrain.iter().copied().chain(corners))
    };
    let mut rig = Rig::new(&rocks, 1, Default::default());
    let mut pass = OccluderPass::new(&gpu.device, size + 9, 1).unwrap();
    let mut last_frame = vec![false; rocks.len()];
    let mut totals = [0; 4];
    for frame in 0..6 {
        let eye = above(
            &field,
            placement.to_world(DVec2::new(20.0 + f64::from(frame), 40.0)),
            3.0,
        );
        let mut view = camera(
            (eye - origin).as_vec3(),
            Vec3::new(1.0, -0.1, 0.1 * frame as f32),
        );
        if frame % 2 == 1 {
            view.projection = directx::perspective(1.0, 1.77, 0.1, 500.0);
        }
        let depth_only = Painter::new(Gpu::baseline(), &view, OccluderPass::FORMAT, 1, false);
        gpu.run(|encoder| {
            depth_only.draw(
                &mut pass.begin(encoder, size, &view).unwrap(),
                &scene(&last_frame),
            )
        });
        let occluders = Occluders {
            terrain: Some((&field, &ground)),
            depth: Some(pass.depth()),
        };
        let painter = Painter::new(Gpu::baseline(), &view, Depth32Float, 1, true);
        let pictures = Tier::ALL.map(|tier| {
            last_frame = rig.cull(origin, &[View { tier, ..view }], occluders);
            totals[tier as usize] += last_frame.iter().filter(|&&kept| kept).count();
            painter.picture(&scene(&last_frame), size)
        });
        assert!(pictures[0].iter().any(|&number| number > 1));
        assert!(
            pictures.iter().all(|picture| *picture == pictures[0]),
            "frame {frame}"
        );
    }
    assert!(
        totals.is_sorted_by(|more, fewer| more > fewer),
        "{totals:?}"
    );
}
