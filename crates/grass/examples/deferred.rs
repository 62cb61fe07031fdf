//! Grass in a G-buffer. A hook writes the host's own layout; the host lights it with lanterns at
//! dusk, and anti-aliases over time along the motion vectors. Writes `deferred.png`.

#[allow(unused, reason = "each example uses a part")]
mod host;

use glam::{UVec2, Vec2, Vec3};
use grass::{
    Answers, Camera, Field, Frame, Grass, Hook, Lighting, Pass, Pipeline, Settings, Shading, View,
    ViewSettings,
};
use host::{COLOUR, DEPTH, Host, NEARER, Picture, Result, SCENE_WGSL, Scene};
use wgpu::{RenderPipeline, TextureFormat, TextureView};

/// Albedo with occlusion, normal with translucency, and motion.
const G_BUFFER: [TextureFormat; 3] = [
    TextureFormat::Rgba8UnormSrgb,
    TextureFormat::Rgba16Float,
    TextureFormat::Rg32Float,
];
const HOOK: &str = "
fn grass_shade(surface: GrassSurface) -> GrassOutput {
    return GrassOutput(
        vec4f(surface.albedo, surface.occlusion),
        vec4f(surface.normal, surface.translucency),
        vec4f(surface.motion, 0.0, 0.0),
    );
}";
const DUSK: Lighting = Lighting {
    sun_direction: Vec3::new(0.35, 0.02, -1.0),
    sun_colour: Vec3::new(1.5, 0.5, 0.12),
    sky_colour: Vec3::new(0.07, 0.1, 0.22),
    bounce_colour: Vec3::ZERO,
};

fn main() -> Result {
    let host = Host::new()?;
    let mut renderer = Renderer::new(&host, host::SIZE)?;
    for frame in 0..16_u8 {
        // The R2 sequence, which spreads evenly over a pixel.
        let jitter = (Vec2::new(0.754_877_7, 0.569_840_3) * f32::from(frame)).fract() - 0.5;
        renderer.frame(f64::from(frame) / 60.0, jitter)?;
    }
    Picture::read(&host, &renderer.resolved)?.save("deferred.png")
}

struct Renderer<'a> {
    host: &'a Host,
    camera: Camera<'static>,
    field: Field,
    view: View,
    blades: Pipeline,
    land: RenderPipeline,
    g_buffer: [TextureView; 3],
    depth: TextureView,
    lit: TextureView,
    resolved: TextureView,
    history: TextureView,
    /// Lighting, then anti-aliasing, each with the textures that it reads.
    screen_passes: [(RenderPipeline, wgpu::BindGroup); 2],
}

impl<'a> Renderer<'a> {
    fn new(host: &'a Host, size: UVec2) -> Result<Self> {
        let grass = Grass::new(&host.device, &host.queue, Answers::default())?;
        let field = Field::new(&grass, Settings::default())?;
        let view_settings = ViewSettings {
            motion_vectors: true,
            ..ViewSettings::default()
        };
        let geometry = Pass {
            targets: G_BUFFER.map(|format| Some(format.into())).into(),
            shading: Shading::Hook(Hook {
                wgsl: HOOK,
                layouts: &[],
                motion_vectors: true,
            }),
            ..Pass::depth_only(DEPTH, NEARER)
        };

        let camera = host::look(Vec3::new(0.0, 1.5, 0.0), Vec3::new(0.0, 0.3, -8.0), size);
        let scene = Scene::bind(host, &camera, &DUSK);
        let wgsl = grass::wgsl::turf(0) + SCENE_WGSL + include_str!("shaders/deferred_land.wgsl");
        let groups = [grass.turf_layout(), &scene.layout];
        let land = host.pipeline(
            &wgsl,
            &["plain_vertex", "land_fragment"],
            &groups,
            &geometry,
        );

        let g_buffer = G_BUFFER.map(|format| host.texture(size, format, 1));
        let [depth, lit, resolved, history] =
            [DEPTH, COLOUR, COLOUR, COLOUR].map(|format| host.texture(size, format, 1));
        let [albedo, normal, motion] = &g_buffer;
        let mut screen = Pass::forward(COLOUR, DEPTH, wgpu::CompareFunction::Always);
        screen.depth.depth_write_enabled = Some(false);
        let screen_pass = |wgsl, textures: [_; 3]| {
            let inputs = host.bind(&textures.map(host::sampled));
            let (wgsl, entries) = ([SCENE_WGSL, wgsl].concat(), ["screen_vertex", "fragment"]);
            let groups = [&inputs.layout, &scene.layout];
            (
                host.pipeline(&wgsl, &entries, &groups, &screen),
                inputs.group,
            )
        };
        let lights = include_str!("shaders/deferred_lights.wgsl");
        let resolve = include_str!("shaders/deferred_resolve.wgsl");
        Ok(Self {
            view: View::new(&field, view_settings)?,
            blades: Pipeline::new(&grass, &geometry)?,
            screen_passes: [
                screen_pass(lights, [albedo, normal, &depth]),
                screen_pass(resolve, [&lit, &history, motion]),
            ],
            host,
            camera,
            field,
            land,
            g_buffer,
            depth,
            lit,
            resolved,
            history,
        })
    }

    fn frame(&mut self, time: f64, jitter: Vec2) -> Result {
        // The projection stays free of jitter, so culling and motion vectors never see it.
        self.camera.jitter = jitter;
        let scene = Scene::bind(self.host, &self.camera, &DUSK);
        let frame = Frame {
            time,
            ..Frame::default()
        };
        let mut encoder = self.host.encoder();
        self.field.prepare(&mut encoder, &frame)?;
        self.view.prepare(&mut encoder, &self.field, &self.camera)?;

        let g_buffer = self.g_buffer.each_ref();
        let mut pass = host::begin(&mut encoder, &g_buffer, None, Some(&self.depth));
        self.view.draw(&mut pass, &self.blades)?;
        pass.set_pipeline(&self.land);
        pass.set_bind_group(0, self.view.turf_bind_group(), &[]);
        pass.set_bind_group(1, &scene.group, &[]);
        pass.draw(0..6, 0..1);
        drop(pass);

        let outputs = [&self.lit, &self.resolved];
        for ((pipeline, inputs), output) in self.screen_passes.iter().zip(outputs) {
            let mut pass = host::begin(&mut encoder, &[output], None, None);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, inputs, &[]);
            pass.set_bind_group(1, &scene.group, &[]);
            pass.draw(0..3, 0..1);
        }
        let (from, to) = (self.resolved.texture(), self.history.texture());
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
        self.host.queue.submit([encoder.finish()]);
        Ok(())
    }
}

#[test]
fn lanterns_light_the_blades_and_motion_leads_back_to_the_last_frame() -> Result {
    let host = Host::new()?;
    let mut renderer = Renderer::new(&host, host::TEST_SIZE)?;
    let mut albedo_at = |time| -> Result<Picture> {
        renderer.frame(time, Vec2::ZERO)?;
        Picture::read(&host, &renderer.g_buffer[0])
    };
    let (before, now) = (albedo_at(0.0)?, albedo_at(0.06)?);
    let motion = Picture::<Vec2>::read(&host, &renderer.g_buffer[2])?;
    let in_pixels = |pixel| motion.at(pixel) * motion.size.as_vec2();
    let moving = || {
        now.pixels()
            .filter(|&pixel| in_pixels(pixel).length() > 1.0)
    };
    let mismatches = |share: f32| {
        let source = |pixel: UVec2| (pixel.as_vec2() + 0.5 - share * in_pixels(pixel)).as_uvec2();
        let differs =
            |&pixel: &UVec2| now.colour(pixel).distance(before.colour(source(pixel))) > 8.0;
        moving().filter(differs).count()
    };
    let (moving, followed, ignored) = (moving().count(), mismatches(1.0), mismatches(0.0));
    assert!(moving > 500, "only {moving} pixels move");
    assert!(4 * followed < 3 * ignored, "{followed} against {ignored}");

    let picture = Picture::read(&host, &renderer.resolved)?;
    let patch = |x, z| picture.patch(&renderer.camera, Vec3::new(x, 0.6, z));
    let (by_lantern, away) = (patch(-1.2, -3.2), patch(1.2, -2.0));
    assert!(by_lantern.has_blades(), "{by_lantern:?}");
    assert!(
        by_lantern.colour.x > 1.5 * away.colour.x,
        "{by_lantern:?}, {away:?}"
    );
    Ok(())
}
