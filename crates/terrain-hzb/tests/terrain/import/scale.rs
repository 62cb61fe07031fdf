use glam::{DVec2, UVec2};
use terrain_hzb::import::{Heightmap, ImportError, Scale};

use super::read;

/// Hills of 65 x 65 samples that swing by `amplitude` about it.
fn hills(amplitude: f32) -> impl Iterator<Item = f32> {
    let wave = |index: u32| (index as f32 * 0.3).sin();
    (0..65 * 65).map(move |index| amplitude * (1.0 + wave(index % 65) * wave(index / 65)))
}

fn floats(amplitude: f32) -> Heightmap {
    read(
        &Vec::from_iter(hills(amplitude).flat_map(f32::to_le_bytes)),
        "a.r32",
    )
    .unwrap()
}

#[test]
fn a_map_of_unknown_scale_gets_the_same_hills_at_any_depth() {
    let words = Vec::from_iter(hills(30_000.0).flat_map(|value| (value as u16).to_le_bytes()));
    let bytes = Vec::from_iter(hills(120.0).map(|value| value as u8));
    for map in [
        read(&words, "a.r16").unwrap(),
        read(&bytes, "a.r8").unwrap(),
        floats(0.5),
    ] {
        let field = map.into_heightfield(Scale::default()).unwrap();
        assert_eq!(field.placement().cell_size, DVec2::splat(16.0));
        let top = field.heights().iter().copied().fold(0.0, f32::max);
        assert!((43.0..48.0).contains(&top), "{top}");
    }
}

#[test]
fn metres_with_no_spacing_keep_their_heights_and_get_wider_cells() {
    let field = floats(500.0).into_heightfield(Scale::default()).unwrap();
    assert_eq!(field.heights()[0], 500.0);
    assert!((330.0..370.0).contains(&field.placement().cell_size.x));
}

#[test]
fn overrides_come_before_the_file_and_the_field_is_centred() {
    let map = read(b"ncols 3 nrows 2 cellsize 30 1 2 3 4 5 6", "a.asc").unwrap();
    let field = map.clone().into_heightfield(Scale::default()).unwrap();
    assert_eq!((field.size(), field.heights()[5]), (UVec2::new(3, 2), 6.0));
    assert_eq!(
        field.extent(),
        (DVec2::new(-30.0, -15.0), DVec2::new(30.0, 15.0))
    );

    let scaled = |cell_size: f64, height_scale| {
        map.clone().into_heightfield(Scale {
            cell_size: Some(DVec2::splat(cell_size)),
            height_scale: Some(height_scale),
        })
    };
    let field = scaled(2.0, 0.5).unwrap();
    assert_eq!(
        (field.extent().1, field.heights()[5]),
        (DVec2::new(2.0, 1.0), 3.0)
    );
    assert!(matches!(
        scaled(2.0, f32::NAN),
        Err(ImportError::HeightScale(_))
    ));
    assert!(matches!(scaled(0.0, 1.0), Err(ImportError::Heightfield(_))));
}

#[test]
fn a_flat_map_has_a_usable_scale() {
    let field = read(&[7; 4], "a.r8")
        .unwrap()
        .into_heightfield(Scale::default());
    assert_eq!(field.unwrap().heights(), [7.0; 4]);
}
