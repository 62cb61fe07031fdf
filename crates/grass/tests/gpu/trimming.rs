//! Leaving out what the grass in front hides.

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{DVec2, DVec3, UVec2, Vec3};
use grass::{
    Answers, Camera, Clumps, Frame, Maps, Preset, Raster, Settings, Species, Texel, Trampler,
};
use grass_stage::{Image, Stage};

use crate::support::*;

/// So deep that most of it is hidden from eye level.
fn thicket() -> Settings {
    Settings {
        density: 600.0,
        ..blades()
    }
}

/// The picture with nothing trimmed, the trimmed one, and the share of triangles that was kept.
fn whole_and_trimmed(stage: &mut Stage, camera: &Camera, raster: Raster) -> (Image, Image, f32) {
    let [whole, trimmed] = [false, true].map(|trim_hidden| {
        let mut view = view_with(stage, |settings| {
            (settings.trim_hidden, settings.raster) = (trim_hidden, raster);
            settings.quality.range = 60.0;
            settings.quality.lines = [540; 2];
        });
        let image = stage.photograph(&mut view, camera, 1);
        (image, view.stats().unwrap().total.triangles as f32)
    });
    (whole.0, trimmed.0, trimmed.1 / whole.1)
}

fn narrow(height: f32, pitch: f32) -> Camera<'static> {
    grass_stage::camera(Vec3::Y * height, 0.0, pitch, 30.0, [96, 192])
}

/// Looks down at 11 degrees on the ground at `target`.
fn low_sun(target: Vec3) -> Camera<'static> {
    Camera::new(
        look_at_mat4(target + Vec3::new(0.0, 4.0, 20.0), target, Vec3::Y),
        directx::orthographic(-0.5, 0.5, -1.0, 1.0, 0.0, 50.0),
        [96, 192],
    )
}

fn share_changed(stage: &mut Stage, camera: &Camera) -> f32 {
    let (whole, trimmed, _) = whole_and_trimmed(stage, camera, Raster::Compute);
    trimmed.share_changed(&whole, 0.02)
}

fn regrow(stage: &mut Stage, settings: &Settings) {
    stage.field.set_settings(settings).unwrap();
    stage.advance(&Frame::default());
}

#[track_caller]
fn assert_unchanged(stage: &mut Stage, camera: &Camera) {
    let (whole, trimmed, kept) = whole_and_trimmed(stage, camera, Raster::Compute);
    let changed = trimmed.share_changed(&whole, 0.02);
    assert!(changed < 0.006, "{changed} of the picture changed");
    assert!(kept < 1.0, "nothing was trimmed");
}

#[test]
fn a_deep_stand_loses_many_triangles_and_next_to_no_pixel() {
    let mut stage = stage(Answers::default(), thicket());
    for camera in [narrow(1.7, -10.0), narrow(0.3, 0.0), low_sun(Vec3::ZERO)] {
        for raster in [Raster::Hardware, Raster::Compute] {
            let (whole, trimmed, kept) = whole_and_trimmed(&mut stage, &camera, raster);
            let changed = trimmed.share_changed(&whole, 0.02);
            assert!(
                changed < 0.01 && kept < 0.85,
                "{changed} changed, {kept} kept"
            );
        }
    }
}

#[test]
fn blades_stay_whole_behind_a_path_a_mown_strip_or_a_shorter_species() {
    let mut settings = thicket();
    settings.species.push(Species {
        weight: 0.0,
        height: [0.1, 0.15],
        ..settings.species[0]
    });
    let mut stage = stage(calm(), settings);
    let gaps = [
        Texel::BARE,
        Texel {
            height: 0.2,
            ..Texel::GROWN
        },
        Texel {
            species: Some(1),
            ..Texel::GROWN
        },
    ];
    for gap in gaps {
        let mut maps =
            Maps::new(DVec2::splat(-16.0), 0.25, UVec2::splat(128), Texel::GROWN).unwrap();
        maps.paint(
            DVec2::new(-16.0, -8.0),
            DVec2::new(16.0, -4.5),
            |_, texel| *texel = gap,
        );
        stage.field.set_maps(Some(maps));
        stage.advance(&Frame::default());
        assert_unchanged(&mut stage, &narrow(1.7, -10.0));
    }
}

#[test]
fn blades_stay_whole_behind_a_trail() {
    let mut stage = stage(calm(), thicket());
    let across = |z| Trampler::sphere(DVec3::new(-4.0, 0.3, z), DVec3::new(4.0, 0.3, z), 0.6);
    stage.advance(&Frame {
        time: 0.1,
        tramplers: &[-5.0, -6.0, -7.0].map(across),
        ..Frame::default()
    });
    assert_unchanged(&mut stage, &narrow(1.7, -10.0));
}

#[test]
fn blades_stay_whole_behind_a_blast_of_wind() {
    let blast = wind("vec3f(60.0, 0.0, 0.0) * f32(abs(position.z + 6.0) < 2.0)");
    assert_unchanged(&mut stage(blast, thicket()), &narrow(1.7, -10.0));
}

#[test]
fn blades_stay_whole_on_a_slope_and_on_a_terrace() {
    for height in ["-0.35 * xz.y", "0.6 * f32(xz.y < -7.03)"] {
        let answers = Answers {
            ground: ground(height, "1.0", 1.5),
            ..calm()
        };
        assert_unchanged(&mut stage(answers, thicket()), &narrow(1.7, -10.0));
    }
}

#[test]
fn tussocks_and_clumps_of_uneven_height_keep_their_feet() {
    let mut settings = thicket();
    settings.species[0].height = [0.1, 1.2];
    let mut stage = stage(calm(), settings.clone());
    for (size, pull) in [(2.5, 0.5), (10.0, 0.15), (5.0, 0.0)] {
        settings.clumps = Clumps {
            size,
            pull,
            likeness: 1.0,
        };
        regrow(&mut stage, &settings);
        let changed = share_changed(&mut stage, &narrow(1.7, -10.0));
        assert!(
            changed < 0.003,
            "{changed} changed with {:?}",
            settings.clumps
        );
    }
}

#[test]
fn a_rare_tall_species_leaves_no_bald_band_in_a_lawn() {
    let mut settings = Preset::Lawn.settings();
    settings.species.push(Species {
        weight: 0.05,
        height: [1.8, 2.4],
        ..Species::default()
    });
    let changed = share_changed(&mut stage(calm(), settings), &narrow(0.3, -8.0));
    assert!(changed < 0.003, "{changed} changed");
}

#[test]
fn an_upright_crop_shows_no_specks_of_ground() {
    let mut stage = stage(Answers::default(), Preset::Wheat.settings());
    let changed = share_changed(&mut stage, &narrow(2.5, -10.0));
    assert!(changed < 0.001, "{changed} changed");
}

#[test]
fn a_shadow_lets_no_light_through_grass_that_a_low_eye_has_thinned() {
    let eye = narrow(0.35, 0.0);
    let sun = Camera {
        detail: Some(&eye),
        ..low_sun(Vec3::NEG_Z * 25.0)
    };
    let changed = share_changed(&mut stage(calm(), thicket()), &sun);
    assert!(changed < 0.01, "{changed} changed");
}

#[test]
fn thinning_at_a_grazing_angle_leaves_a_far_crest_its_outline() {
    let answers = Answers {
        ground: ground(
            "3.0 * cos(min(abs(xz.y + 50.0) / 6.0, 3.14159)) + 3.0",
            "1.0",
            0.5,
        ),
        ..calm()
    };
    let mut stage = stage(answers, blades());
    let whole = grass_stage::camera(Vec3::Y * 6.0, 0.0, 0.0, 60.0, [1080, 1080]);
    let camera = Stage::crop(&whole, 516..564);
    let rows_against_the_sky = |image: Image| {
        let above_the_crest = &image.pixels[..48 * 540];
        above_the_crest.iter().map(|pixel| pixel.w).sum::<f32>() / 48.0
    };
    let reference = stage.reference(&mut stage.reference_view(40.0), &camera);
    let ours = stage.photograph(&mut view(&stage, Raster::default()), &camera, 1);
    let [reference, ours] = [reference, ours].map(rows_against_the_sky);
    assert!(
        reference > 8.0 && (ours - reference).abs() < 1.5,
        "{ours} rows, not {reference}"
    );
}
