//! Spacing, units and no-data from the tags of GeoTIFF 1.1 and GDAL.

use glam::{DVec2, UVec2};
use tiff::TiffResult;
use tiff::tags::Tag;

use super::geography::{degrees_to_metres, looks_like_degrees, web_mercator_scale};
use super::heightmap::{Decoded, Units};
use super::tiff::Decoder;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

const MODEL_TYPE_KEY: u16 = 1024;
const PROJECTION_KEY: u16 = 3072;
const LINEAR_UNITS_KEY: u16 = 3076;
const VERTICAL_UNITS_KEY: u16 = 4099;

const GEOGRAPHIC: u16 = 2;
const WEB_MERCATOR: u16 = 3857;

/// Fills in what the tags say. A plain TIFF says nothing.
pub fn read_tags(decoder: &mut Decoder, decoded: &mut Decoded) -> TiffResult<()> {
    let no_data = text(decoder, Tag::GdalNodata)?;
    // Through f64, as samples of that width are.
    decoded.no_data = no_data.trim().parse::<f64>().ok().map(|value| value as f32);

    let Some((step, centre)) = step_and_centre(decoder, decoded.size)? else {
        return Ok(());
    };
    let directory = decoder.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag)?;
    let directory = directory.unwrap_or_default();
    let key = |wanted| {
        let mut entries = directory.as_chunks().0.iter().skip(1);
        entries.find_map(|&[key, location, _, value]| {
            (key == wanted && location == 0).then_some(value)
        })
    };
    // A compound system has no unit keys, only a name: "New York (ftUS) + NAVD88 height (ftUS)".
    let name = text(decoder, Tag::GeoAsciiParamsTag)?;
    let (horizontal, vertical) = name.split_once(" + ").unwrap_or((&name, ""));
    let in_degrees = match key(MODEL_TYPE_KEY) {
        Some(model) => model == GEOGRAPHIC,
        None => looks_like_degrees(step, centre - step * decoded.size.as_dvec2() / 2.0),
    };
    decoded.cell_size = Some(if in_degrees {
        degrees_to_metres(step, centre.y)
    } else if key(PROJECTION_KEY) == Some(WEB_MERCATOR) {
        step * web_mercator_scale(centre.y)
    } else {
        step * metres_in(key(LINEAR_UNITS_KEY), horizontal)
    });
    if !decoded.unpacked {
        let scale = gdal_scale(&text(decoder, GDAL_METADATA)?).unwrap_or(1.0);
        decoded.units =
            Units::MetresPerUnit((scale * metres_in(key(VERTICAL_UNITS_KEY), vertical)) as f32);
    }
    Ok(())
}

/// The distance between samples and the middle of the image, in the file's coordinate system.
fn step_and_centre(decoder: &mut Decoder, size: UVec2) -> TiffResult<Option<(DVec2, DVec2)>> {
    let half = size.as_dvec2() / 2.0;
    if let [x, y, ..] = numbers(decoder, Tag::ModelPixelScaleTag)?[..] {
        let centre = match numbers(decoder, Tag::ModelTiepointTag)?[..] {
            [column, row, _, east, north, ..] => {
                DVec2::new(east, north) + (half - DVec2::new(column, row)) * DVec2::new(x, -y)
            }
            _ => half * DVec2::new(x, y),
        };
        return Ok(Some((DVec2::new(x, y).abs(), centre)));
    }
    if let [xx, xy, _, east, yx, yy, _, north, ..] =
        numbers(decoder, Tag::ModelTransformationTag)?[..]
    {
        let (across, down) = (DVec2::new(xx, yx), DVec2::new(xy, yy));
        let centre = DVec2::new(east, north) + across * half.x + down * half.y;
        return Ok(Some((DVec2::new(across.length(), down.length()), centre)));
    }
    Ok(None)
}

/// The length of the unit with this EPSG code, or else of the one in a coordinate system's name.
fn metres_in(unit: Option<u16>, system: &str) -> f64 {
    let mut suffixes = [("(ft)", 9002), ("(ftUS)", 9003)].into_iter();
    let named = suffixes.find_map(|(suffix, code)| system.contains(suffix).then_some(code));
    match unit.or(named) {
        Some(9002) => 0.3048,
        Some(9003) => 1200.0 / 3937.0,
        Some(9036) => 1000.0,
        _ => 1.0,
    }
}

/// The number in `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
fn gdal_scale(metadata: &str) -> Option<f64> {
    let (_, item) = metadata.split_once(r#"role="scale">"#)?;
    item.split('<').next()?.trim().parse().ok()
}

fn numbers(decoder: &mut Decoder, tag: Tag) -> TiffResult<Vec<f64>> {
    decoder
        .find_tag(tag)?
        .map_or(Ok(Vec::new()), |value| value.into_f64_vec())
}

fn text(decoder: &mut Decoder, tag: Tag) -> TiffResult<String> {
    decoder
        .find_tag(tag)?
        .map_or(Ok(String::new()), |value| value.into_string())
}
