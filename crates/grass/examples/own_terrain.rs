//! Grass on the host's own height texture. The host answers where the ground is, and paints that
//! ground with the turf so that nobody can tell where blades end. Writes `own_terrain.png`.

#[allow(unused, reason = "each example uses a part")]
mod host;

use glam::{UVec2, Vec2, Vec3};
use grass::{Answer, Answers, Camera, Field, Frame, Grass, Pipeline, Settings, View, ViewSettings};
use host::{Bindings, Host, Picture, Result, SCENE_WGSL, Scene, Sky, Target};

/// Along each side of the terrain, which is centred on the origin.
const CELLS: u32 = 255;
const CELL_SIZE: f32 = 3.0;

fn main() -> Result {
    render(&Host::new()?, host::SIZE)?.save("own_terrain.png")
}

/// A bowl of hills round a lake, whose surface is at a height of 0.
fn height(xz: Vec2) -> f32 {
    let from_lake = ((xz - Vec2::new(8.0, -20.0)) * Vec2::new(0.7, 1.0)).length();
    let hills = (xz.x / 41.0 + (xz.y / 53.0).sin()).sin() * (xz.y / 37.0 + 1.0).cos();
    let knolls = (xz.x / 9.0 + (xz.y / 13.0).cos()).sin() * (xz.y / 11.0).sin();
    let rise = from_lake.powi(2) / (from_lake + 60.0);
    -1.6 + rise * (0.17 + 0.06 * hills) + 0.7 * knolls
}

fn camera(size: UVec2) -> Camera<'static> {
    let eye = Vec3::new(0.0, height(Vec2::new(0.0, 48.0)) + 2.2, 48.0);
    host::look(eye, Vec3::new(4.0, 3.0, -20.0), size)
}

struct Terrain {
    bindings: Bindings,
    /// The most that it rises in a metre.
    steepest: f32,
}

impl Terrain {
    fn new(host: &Host) -> Self {
        let side = CELLS + 1;
        let vertex = |index| UVec2::new(index % side, index / side).as_vec2() - CELLS as f32 / 2.0;
        let heights = (0..side * side).map(|index| height(vertex(index) * CELL_SIZE));
        let heights: Vec<f32> = heights.collect();
        let view = host.texture(UVec2::splat(side), wgpu::TextureFormat::R32Float, 1);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * side),
            ..Default::default()
        };
        let (texture, bytes) = (view.texture(), bytemuck::cast_slice(&heights));
        host.queue
            .write_texture(texture.as_image_copy(), bytes, layout, texture.size());

        let rows = || heights.chunks(side as usize);
        let across = rows().flat_map(|row| row.iter().zip(&row[1..]));
        let down = heights.iter().zip(&heights[side as usize..]);
        let steps = across.chain(down).map(|(a, b)| (a - b).abs());
        Self {
            bindings: host.bind(&[host::sampled(&view)]),
            steepest: steps.fold(0.0, f32::max) / CELL_SIZE,
        }
    }

    fn wgsl(&self, group: u32) -> String {
        format!(
            "const TERRAIN_GROUP = {group};
            const TERRAIN_CELLS = {CELLS};
            const TERRAIN_CELL_SIZE: f32 = {CELL_SIZE};
            const TERRAIN_STEEPEST: f32 = {};
            {}",
            self.steepest,
            include_str!("shaders/terrain_answer.wgsl")
        )
    }
}

fn render(host: &Host, size: UVec2) -> Result<Picture> {
    let terrain = Terrain::new(host);
    let ground = Answer::new(terrain.wgsl(grass::GROUND_GROUP), &terrain.bindings.layout);
    let answers = Answers {
        ground: Some(ground),
        ..Answers::default()
    };
    let grass = Grass::new(&host.device, &host.queue, answers)?;
    let mut settings = Settings::default();
    // Leaves a beach. The turf gives out with the blades.
    settings.limits.altitude[0] = 0.12;
    let mut field = Field::new(&grass, settings)?;
    let view_settings = ViewSettings {
        samples: host::SAMPLES,
        ..ViewSettings::default()
    };
    let mut view = View::new(&field, view_settings)?;
    let blades = Pipeline::new(&grass, &Target::pass())?;

    let camera = camera(size);
    let frame = Frame {
        ground: Some(&terrain.bindings.group),
        ..Frame::default()
    };
    let scene = Scene::bind(host, &camera, &frame.lighting);
    let own_wgsl = include_str!("shaders/own_terrain.wgsl");
    let wgsl = grass::wgsl::turf(0) + SCENE_WGSL + &terrain.wgsl(2) + own_wgsl;
    let groups = [grass.turf_layout(), &scene.layout, &terrain.bindings.layout];
    let pipeline = |entries: [_; 2]| host.pipeline(&wgsl, &entries, &groups, &Target::pass());
    let land = pipeline(["land_vertex", "land_fragment"]);
    let lake = pipeline(["plain_vertex", "lake_fragment"]);

    let (target, mut encoder) = (Target::new(host, size), host.encoder());
    field.prepare(&mut encoder, &frame)?;
    view.prepare(&mut encoder, &field, &camera)?;
    let mut pass = target.begin(&mut encoder);
    // First, since it hides most of the ground.
    view.draw(&mut pass, &blades)?;
    pass.set_bind_group(0, view.turf_bind_group(), &[]);
    pass.set_bind_group(1, &scene.group, &[]);
    pass.set_bind_group(2, &terrain.bindings.group, &[]);
    pass.set_pipeline(&land);
    pass.draw(0..6 * CELLS, 0..CELLS);
    pass.set_pipeline(&lake);
    pass.draw(0..6, 0..1);
    Sky::new(host, &scene).draw(&mut pass, &scene);
    drop(pass);
    target.finish(host, encoder)
}

#[test]
fn blades_follow_the_hill_and_turf_carries_on_beyond_the_lake() -> Result {
    let picture = render(&Host::new()?, host::TEST_SIZE)?;
    let patch = |x, z| {
        let position = Vec3::new(x, height(Vec2::new(x, z)).max(0.0), z);
        picture.patch(&camera(picture.size), position)
    };
    let (underfoot, lake, far_hill) = (patch(0.0, 42.0), patch(8.0, -15.0), patch(20.0, -150.0));
    assert!(
        underfoot.is_green() && underfoot.has_blades(),
        "{underfoot:?}"
    );
    assert!(lake.is_blue(), "{lake:?}");
    // Out of the blades' range, and the soil is brown.
    assert!(far_hill.is_green(), "{far_hill:?}");
    Ok(())
}
