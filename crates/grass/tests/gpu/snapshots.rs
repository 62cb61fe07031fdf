//! Guards the look of each preset. After a change that you have looked at and like, run the test
//! on lavapipe with `UPDATE_SNAPSHOTS=1`.

use std::path::Path;

use glam::Vec3;
use grass::{Answers, Frame, Preset};
use test_support::{Gpu, Picture};

use crate::support::*;

#[test]
fn each_preset_looks_as_it_did() {
    let mut stage = stage(Answers::default(), blades());
    let mut view = view_with(&stage, |settings| settings.samples = 4);
    let flips = Preset::ALL.map(|preset| {
        let settings = preset.settings();
        let eye = Vec3::Y * 1.6 * settings.species[0].height[1];
        stage.field.set_settings(&settings).unwrap();
        stage.advance(&Frame {
            time: 1.0,
            ..Frame::default()
        });
        let picture = stage
            .photograph(
                &mut view,
                &grass_stage::camera(eye, 0.0, -18.0, 45.0, [192, 128]),
                4,
            )
            .picture();
        let path = Path::new("tests/snapshots")
            .join(preset.name())
            .with_extension("png");
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            picture.save(&path);
        }
        (preset, picture.flip(&Picture::open(&path)))
    });
    println!("{flips:?}");
    // Another adapter rounds differently, and blades this thin show it.
    let is_lavapipe = Gpu::adapter().get_info().name.starts_with("llvmpipe");
    let allowed = if is_lavapipe { 0.03 } else { 0.06 };
    assert!(flips.iter().all(|&(_, flip)| flip < allowed));
}
