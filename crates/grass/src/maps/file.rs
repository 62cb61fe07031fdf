//! Maps as one PNG that an image editor can open.

use std::io::{BufRead, Seek, Write};

use glam::{DVec2, UVec2};

use super::{MAX_MAP_SIDE, Maps, Texel};

const KEYWORD: &str = "grass-maps";
const VERSION: &str = "1";
const PANELS: u32 = 3;

/// Why maps could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapsFileError {
    /// The file is not a whole PNG.
    #[error("the maps are not a readable PNG: {0}")]
    Decoding(#[from] png::DecodingError),
    /// The palette is damaged.
    #[error("the PNG's palette ends part of the way through a colour")]
    Palette,
    /// The writer failed.
    #[error("the maps could not be written: {0}")]
    Encoding(#[from] png::EncodingError),
    /// The text that places the maps is missing or damaged.
    #[error(
        "the PNG has no `{KEYWORD}` text of the form `{VERSION} X Z TEXEL_SIZE`; an editor may have dropped it"
    )]
    Placement,
    /// A later release wrote the file.
    #[error("the maps have format version {0}, and this release reads version {VERSION}")]
    Version(String),
    /// The picture is not three panels of colour.
    #[error(
        "a {width} x {height} PNG is not {PANELS} stacked RGB panels, each from 3 to {} a side",
        MAX_MAP_SIDE + 2
    )]
    Panels {
        /// Of the picture.
        width: u32,
        /// Of the picture.
        height: u32,
    },
    /// The placement is out of range.
    #[error(transparent)]
    Range(#[from] crate::Error),
}

fn placement(info: &png::Info) -> Result<(DVec2, f64), MapsFileError> {
    let mut chunks = info.uncompressed_latin1_text.iter();
    let chunk = chunks.find(|chunk| chunk.keyword == KEYWORD);
    let mut words = chunk
        .ok_or(MapsFileError::Placement)?
        .text
        .split_whitespace();
    let version = words.next().ok_or(MapsFileError::Placement)?;
    if version != VERSION {
        return Err(MapsFileError::Version(version.to_owned()));
    }
    match words
        .map(str::parse)
        .collect::<Result<Vec<f64>, _>>()
        .as_deref()
    {
        Ok(&[x, z, texel_size]) => Ok((DVec2::new(x, z), texel_size)),
        _ => Err(MapsFileError::Placement),
    }
}

impl Maps {
    /// Writes three RGB panels, one above the other: height, density and sunlight; tint, where 128
    /// changes nothing; and the species plus one, in grey. Each has a border of one pixel for what
    /// lies outside. A `grass-maps` text holds the format version, the corner and the texel size.
    pub fn write_png(&self, writer: impl Write) -> Result<(), MapsFileError> {
        let size = self.stored_size;
        let mut encoder = png::Encoder::new(writer, size.x, size.y * PANELS);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let text = format!(
            "{VERSION} {} {} {}",
            self.corner().x,
            self.corner().y,
            self.texel_size()
        );
        encoder.add_text_chunk(KEYWORD.to_owned(), text)?;
        let colours = self
            .amounts
            .iter()
            .chain(&self.tints)
            .map(|&[r, g, b, _]| [r, g, b]);
        let species = self.amounts.iter().map(|&[.., species]| [species; 3]);
        let pixels: Vec<[u8; 3]> = colours.chain(species).collect();
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// Reads what [`write_png`](Self::write_png) wrote, also after an editor has saved it with a
    /// palette, alpha or 16 bits.
    pub fn read_png(reader: impl BufRead + Seek) -> Result<Self, MapsFileError> {
        let mut decoder = png::Decoder::new(reader);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        // png 0.18 panics on this.
        let palette = reader.info().palette.as_deref().unwrap_or_default();
        if !palette.len().is_multiple_of(3) {
            return Err(MapsFileError::Palette);
        }
        let (width, height) = reader.info().size();
        let size = UVec2::new(width, height / PANELS).saturating_sub(UVec2::splat(2));
        let channels = reader.output_color_type().0.samples();
        let fits = size.min_element() > 0 && size.max_element() <= MAX_MAP_SIDE;
        if !fits || height % PANELS != 0 || channels < 3 {
            return Err(MapsFileError::Panels { width, height });
        }
        let mut bytes = vec![0; width as usize * height as usize * channels];
        reader.next_frame(&mut bytes)?;
        // Editors often move text to after the pixels.
        reader.finish()?;
        let (corner, texel_size) = placement(reader.info())?;

        let mut maps = Self::new(corner, texel_size, size, Texel::GROWN)?;
        let texels = maps.amounts.len();
        for index in 0..texels {
            let [amounts, tint, species] =
                [0, 1, 2].map(|panel| &bytes[(panel * texels + index) * channels..]);
            maps.amounts[index] = [amounts[0], amounts[1], amounts[2], species[0]];
            maps.tints[index] = [tint[0], tint[1], tint[2], 0];
        }
        Ok(maps)
    }
}
