use glam::{DVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use grass::{Answers, Error, Frame, Limits, Maps, Raster, Settings, Texel};
use grass_stage::Stage;

use crate::strips::{self, Strip};
use crate::support::*;

/// Sixteen texels of a metre each way from the origin.
fn maps(everywhere: Texel) -> Maps {
    Maps::new(DVec2::splat(-16.0), 1.0, UVec2::splat(32), everywhere).unwrap()
}

fn painted(settings: Settings, everywhere: Texel) -> Stage {
    let mut stage = stage(calm(), settings);
    stage.field.set_maps(Some(maps(everywhere)));
    stage.advance(&Frame::default());
    stage
}

#[test]
fn one_lit_texel_grows_grass_exactly_there() {
    let mut stage = painted(
        Settings {
            density: 2000.0,
            ..blades()
        },
        Texel::BARE,
    );
    let centre = DVec2::new(3.5, -0.5);
    stage
        .field
        .paint(centre, centre, |_, texel| *texel = Texel::GROWN)
        .unwrap();
    let mut unthinned = view_with(&stage, |settings| settings.quality.thinnest = 0.1);
    let strips =
        strips::Reader::new(&stage).look(&stage, &mut unthinned, &from_above(Vec3::ZERO, 6.0));
    assert!(
        (strips.len() as f32 / 2000.0 - 1.0).abs() < 0.1,
        "{}",
        strips.len()
    );
    let middle = strips.iter().map(|strip| strip.root().xz()).sum::<Vec2>() / strips.len() as f32;
    assert!(middle.distance(centre.as_vec2()) < 0.04, "{middle}");
}

#[test]
fn streamed_maps_replace_the_old_ones_whole_and_keep_what_is_painted_meanwhile() {
    let corner = DVec2::new(-4000.0, -300.0);
    let mut tall = Maps::new(corner, 1.0, UVec2::new(4096, 320), Texel::BARE).unwrap();
    let (low, high) = (DVec2::new(-3.0, -290.0), DVec2::new(-1.0, 10.0));
    tall.paint(low, high, |_, texel| *texel = Texel::GROWN);
    let mut stage = painted(blades(), Texel::GROWN);
    let mut view = view(&stage, Raster::Hardware);
    let mut next_frame = |stage: &mut Stage| {
        stage.advance(&Frame::default());
        stage.photograph(&mut view, &eye_level(), 1)
    };
    let old = next_frame(&mut stage);

    assert_eq!(stage.field.stream_maps(tall), Some(maps(Texel::GROWN)));
    assert!(next_frame(&mut stage) == old && next_frame(&mut stage) == old);
    let sow = |_, texel: &mut Texel| *texel = Texel::GROWN;
    let painted = stage
        .field
        .paint(low + DVec2::X * 4.0, high + DVec2::X * 4.0, sow);
    painted.unwrap();
    assert!(next_frame(&mut stage) == old);
    let streamed = next_frame(&mut stage);
    assert!(streamed != old && streamed.coverage() > 0.02);

    let whole = stage.field.stream_maps(maps(Texel::BARE));
    stage.field.set_maps(whole);
    assert!(next_frame(&mut stage) == streamed);
}

#[test]
fn maps_too_large_for_one_upload_arrive_whole() {
    let corner = DVec2::new(-4000.0, -100.0);
    let mut wide = Maps::new(corner, 1.0, UVec2::new(4096, 200), Texel::BARE).unwrap();
    let mut stage = stage(calm(), blades());
    let spots = [-90.5, -20.5, 40.5, 95.5].map(|z| DVec2::new(0.5, z));
    for spot in spots {
        wide.paint(spot, spot, |_, texel| *texel = Texel::GROWN);
    }
    stage.field.set_maps(Some(wide));
    stage.advance(&Frame::default());
    let (reader, mut view) = (strips::Reader::new(&stage), view(&stage, Raster::Hardware));
    for spot in spots.map(|spot| spot.as_vec2()) {
        let camera = from_above(Vec3::new(spot.x, 0.0, spot.y), 2.0);
        let strips = reader.look(&stage, &mut view, &camera);
        let middle =
            strips.iter().map(|strip| strip.root().xz()).sum::<Vec2>() / strips.len() as f32;
        assert!(middle.distance(spot) < 0.2, "{middle}, not {spot}");
    }
}

#[test]
fn an_empty_mask_costs_no_tiles() {
    let mut stage = painted(blades(), Texel::BARE);
    let mut view = view(&stage, Raster::default());
    assert_eq!(stage.photograph(&mut view, &eye_level(), 1).coverage(), 0.0);
    assert_eq!(view.stats().unwrap().total, Default::default());
}

#[test]
fn a_mown_strip_is_short_in_the_next_frame_with_soft_edges() {
    let mut stage = painted(blades(), Texel::GROWN);
    let camera = from_above(Vec3::ZERO, 4.0);
    let before = strips::seen(&stage, &camera);
    let memory = stage.field.gpu_bytes();
    stage
        .field
        .paint(DVec2::new(-1.0, -9.0), DVec2::new(1.0, 9.0), |_, texel| {
            texel.height = 0.2
        })
        .unwrap();
    let after = strips::seen(&stage, &camera);
    assert_eq!(stage.field.gpu_bytes(), memory);
    let pairs = strips::pairs(&before, &after);
    assert!(pairs.len() > 7000);
    for (tall, mown) in pairs {
        let expected = (0.2 + 0.8 * (tall.root().x.abs() - 0.5)).clamp(0.2, 1.0);
        assert!(
            (mown.length / tall.length - expected).abs() < 0.02,
            "{tall:?} {mown:?}"
        );
    }
}

#[test]
fn a_painted_species_grows_alone_and_an_unknown_one_is_the_mix() {
    let mut settings = blades();
    settings.species.push(grass::Species {
        weight: 0.0,
        ..settings.species[0]
    });
    let mut stage = painted(settings, Texel::GROWN);
    let brush = |at: DVec2, texel: &mut Texel| texel.species = Some(if at.x < 0.0 { 1 } else { 5 });
    stage
        .field
        .paint(DVec2::splat(-16.0), DVec2::splat(16.0), brush)
        .unwrap();
    let strips = strips::seen(&stage, &from_above(Vec3::ZERO, 4.0));
    let species = |strip: &Strip| strip.species as f32;
    assert_eq!(strips::mean(&strips, |root| root.x < -0.6, species), 1.0);
    assert_eq!(strips::mean(&strips, |root| root.x > 0.6, species), 0.0);
    for side in [-2.0, 2.0] {
        let count = strips::count(&strips, |root| {
            (root.xz() - Vec2::X * side).abs().max_element() < 1.0
        });
        assert!((400..560).contains(&count), "{count}");
    }
}

#[test]
fn tint_and_baked_shadow_colour_blades_and_turf_alike() {
    let mut stage = stage(calm(), blades());
    // With the shorter range there is only turf.
    for range in [150.0, 1.0] {
        let mut view = view_with(&stage, |settings| settings.quality.range = range);
        let mut ground_colour = |everywhere| {
            stage.field.set_maps(Some(maps(everywhere)));
            stage.advance(&Frame::default());
            let image = stage.photograph(&mut view, &eye_level(), 1);
            image.pixels[256 * 72..]
                .iter()
                .sum::<glam::Vec4>()
                .truncate()
        };
        let plain = ground_colour(Texel::GROWN);
        let red = ground_colour(Texel {
            tint: Vec3::new(1.9, 1.0, 1.0),
            ..Texel::GROWN
        }) / plain;
        let shaded = ground_colour(Texel {
            sunlight: 0.0,
            ..Texel::GROWN
        }) / plain;
        assert!(red.x > 1.6 && (red.y - 1.0).abs() < 0.03, "{red}");
        assert!(shaded.y < 0.4, "{shaded}");
    }
}

#[test]
fn holes_water_and_cliffs_are_bare_with_soft_edges() {
    let hole = (
        ground("0.0", "saturate(xz.x / 1.5)", 0.0),
        Limits::default(),
    );
    let shore = Limits {
        altitude: [0.0, 100.0],
        altitude_fade: 0.15,
        ..Limits::default()
    };
    let water = (ground("0.1 * xz.x", "1.0", 0.1), shore);
    // The slope is 0.6 radians at x = 0 and 0.42 at x = 1.5.
    let steep = Limits {
        slope: 0.6,
        slope_fade: 0.18,
        ..Limits::default()
    };
    let cliff = (
        ground("0.684 * xz.x - 0.079 * xz.x * xz.x", "1.0", 6.0),
        steep,
    );
    for (ground, limits) in [hole, water, cliff] {
        let stage = stage(
            Answers { ground, ..calm() },
            Settings { limits, ..blades() },
        );
        let strips = strips::seen(&stage, &from_above(Vec3::ZERO, 4.0));
        let band = |from: f32| {
            move |root: Vec3| (from..from + 0.75).contains(&root.x) && root.z.abs() < 3.0
        };
        let [edge, middle, inland] =
            [0.0, 0.75, 2.0].map(|from| strips::count(&strips, band(from)));
        assert_eq!(strips::count(&strips, |root| root.x < -0.02), 0);
        assert!(
            0 < edge && 2 * edge < middle && middle < inland,
            "{edge} {middle} {inland}"
        );
        let [short, tall] =
            [0.0, 2.0].map(|from| strips::mean(&strips, band(from), |strip| strip.length));
        assert!(short < 0.8 * tall);
    }
}

#[test]
fn painting_needs_maps_and_stays_inside_them() {
    let mut stage = stage(calm(), blades());
    assert_eq!(
        stage.field.paint(DVec2::ZERO, DVec2::ONE, |_, _| {}),
        Err(Error::NoMaps)
    );
    stage.field.set_maps(Some(maps(Texel::GROWN)));
    let mut painted = 0;
    for (low, high) in [
        (f64::NEG_INFINITY, f64::INFINITY),
        (f64::NAN, 1.0),
        (5.0, -5.0),
        (40.0, 50.0),
    ] {
        let brush = |_, texel: &mut Texel| (painted, *texel) = (painted + 1, Texel::BARE);
        stage
            .field
            .paint(DVec2::splat(low), DVec2::splat(high), brush)
            .unwrap();
    }
    assert_eq!(painted, 32 * 32);
    let maps = stage.field.maps().unwrap();
    assert_eq!(
        [15.9, 16.1, -16.1].map(|x| maps.at(DVec2::X * x)),
        [Texel::BARE, Texel::GROWN, Texel::GROWN]
    );
}

#[cfg(feature = "png")]
mod files {
    use std::io::Cursor;

    use grass::MapsFileError;

    use super::*;

    fn sample() -> Maps {
        let mut maps = Maps::new(
            DVec2::new(1e6 + 0.1, -3.0),
            0.3,
            UVec2::new(5, 3),
            Texel::BARE,
        )
        .unwrap();
        maps.paint(DVec2::splat(-1e9), DVec2::splat(1e9), |at, texel| {
            let shade = (at.x + at.y).rem_euclid(1.0) as f32;
            *texel = Texel {
                height: shade,
                density: 1.0 - shade,
                sunlight: 0.5,
                tint: Vec3::new(shade, 1.5, 0.2),
                species: Some(3),
            };
        });
        maps
    }

    fn encoded(text: Option<&str>, [width, height]: [u32; 2]) -> Cursor<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_depth(png::BitDepth::Sixteen);
        let mut writer = encoder.write_header().unwrap();
        writer
            .write_image_data(&vec![255; (width * height * 8) as usize])
            .unwrap();
        if let Some(text) = text {
            writer
                .write_text_chunk(&png::text_metadata::TEXtChunk::new("grass-maps", text))
                .unwrap();
        }
        writer.finish().unwrap();
        Cursor::new(bytes)
    }

    #[test]
    fn maps_come_back_whole_from_a_png() {
        let mut bytes = Vec::new();
        sample().write_png(&mut bytes).unwrap();
        assert_eq!(Maps::read_png(Cursor::new(&bytes)).unwrap(), sample());
        let cut = Maps::read_png(Cursor::new(&bytes[..bytes.len() / 2]));
        assert!(matches!(cut, Err(MapsFileError::Decoding(_))));
    }

    #[test]
    fn maps_saved_in_format_1_still_open() {
        let saved = include_bytes!("../saved/maps-1.png");
        assert_eq!(Maps::read_png(Cursor::new(saved)).unwrap(), sample());
    }

    #[test]
    fn an_editors_png_opens_or_says_what_it_lost() {
        let maps = Maps::read_png(encoded(Some("1 0 0 2"), [4, 12])).unwrap();
        assert_eq!(
            (maps.size(), maps.at(DVec2::ONE).height),
            (UVec2::splat(2), 1.0)
        );
        let error = |text, size| Maps::read_png(encoded(text, size)).unwrap_err();
        assert!(matches!(error(None, [4, 12]), MapsFileError::Placement));
        assert!(matches!(
            error(Some("2 0 0 2"), [4, 12]),
            MapsFileError::Version(_)
        ));
        assert!(matches!(
            error(Some("1 0 0 2"), [4, 13]),
            MapsFileError::Panels { .. }
        ));
        assert!(matches!(
            error(Some("1 0 0 -2"), [4, 12]),
            MapsFileError::Range(_)
        ));
    }

    #[test]
    fn a_palette_with_part_of_a_colour_is_refused() {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 4, 12);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![7; 5]);
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(&[0; 48]).unwrap();
        writer.finish().unwrap();
        let error = Maps::read_png(std::io::Cursor::new(file)).unwrap_err();
        assert!(matches!(error, MapsFileError::Palette));
    }
}
