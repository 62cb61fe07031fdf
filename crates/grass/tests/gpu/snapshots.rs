//! Guards the look of each preset. After a change that you have looked at and like, run the test
//! with `UPDATE_SNAPSHOTS=1`.

use std::path::Path;

use glam::Vec3;
use grass::{Answers, Frame, Preset};
use test_support::Picture;

use crate::support::*;

#[test]
fn each_preset_looks_as_it_did() {
    let mut stage = stage(Answers::default(), blades());
    let mut view = view_with(&stage, |settings| settings.samples = 4);
    for preset in Preset::ALL {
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
        let flip = picture.flip(&Picture::open(&path));
        assert!(flip < 0.03, "{} differs by a FLIP of {flip}", preset.name());
    }
}
