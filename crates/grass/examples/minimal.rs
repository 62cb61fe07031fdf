//! A first field: flat ground, a breeze and the built-in lighting. Writes `minimal.png`.

#[allow(unused, reason = "each example uses a part")]
mod host;

use glam::{UVec2, Vec3};
use grass::{Answers, Field, Frame, Grass, Pass, Pipeline, Settings, View, ViewSettings};
use host::{COLOUR, DEPTH, Host, Picture, Result, Scene, Sky, Target};

const EYE: Vec3 = Vec3::new(0.0, 1.5, 0.0);
const SUBJECT: Vec3 = Vec3::new(0.0, 0.3, -8.0);

fn main() -> Result {
    render(&Host::new()?, host::SIZE)?.save("minimal.png")
}

fn render(host: &Host, size: UVec2) -> Result<Picture> {
    let Host { device, queue } = host;
    let (target, mut encoder) = (Target::new(host, size), host.encoder());
    let camera = host::look(EYE, SUBJECT, size);

    // Once, for a pass with reversed depth and 4x MSAA.
    let grass = Grass::new(device, queue, Answers::default())?;
    let mut field = Field::new(&grass, Settings::default())?;
    let mut settings = ViewSettings::default();
    let mut forward = Pass::forward(COLOUR, DEPTH, wgpu::CompareFunction::Greater);
    (settings.samples, forward.samples) = (4, 4);
    let mut view = View::new(&field, settings)?;
    let pipeline = Pipeline::new(&grass, &forward)?;

    // Each frame, with your encoder, your matrices in `Camera::new` and your render pass.
    let frame = Frame {
        time: 2.5,
        ..Frame::default()
    };
    field.prepare(&mut encoder, &frame)?;
    view.prepare(&mut encoder, &field, &camera)?;
    let mut pass = target.begin(&mut encoder);
    view.draw(&mut pass, &pipeline)?;

    // The rest of the host's frame.
    let scene = Scene::bind(host, &camera, &frame.lighting);
    Sky::new(host, &scene).draw(&mut pass, &scene);
    drop(pass);
    target.finish(host, encoder)
}

#[test]
fn blades_stand_under_the_sky() -> Result {
    let picture = render(&Host::new()?, host::TEST_SIZE)?;
    let camera = host::look(EYE, SUBJECT, picture.size);
    for x in [-1.0, 0.0, 1.0] {
        let field = picture.patch(&camera, Vec3::new(x, 0.5, -2.5));
        let sky = picture.patch(&camera, Vec3::new(x, 2.0, -2.5));
        assert!(field.is_green() && field.has_blades(), "{field:?}");
        assert!(sky.is_blue() && !sky.has_blades(), "{sky:?}");
    }
    Ok(())
}

#[test]
fn the_readme_shows_the_same_glue() {
    let glue: Vec<_> = include_str!("minimal.rs")
        .lines()
        .map(str::trim)
        .skip_while(|line| !line.starts_with("// Once"))
        .take_while(|line| !line.starts_with("// The rest"))
        .filter(|line| !line.is_empty())
        .collect();
    let readme = include_str!("../README.md").lines().map(str::trim);
    let readme: Vec<_> = readme.filter(|line| !line.is_empty()).collect();
    assert!((10..25).contains(&glue.len()));
    assert!(readme.windows(glue.len()).any(|lines| lines == glue));
}
