//! `cargo xtask gallery`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use jpeg_encoder::{ColorType, Encoder};

use crate::Setup;
use crate::process::{self, cargo, root};

const JPEG_QUALITY: u8 = 80;

/// Each picture's name, and the demo's flags for it.
const PICTURES: [(&str, &str); 10] = [
    ("meadow", "--time 1"),
    ("low-sun", "--sun -42,6 --camera 2,-8,1.5,-34,2"),
    ("close-up", "--sun -50,15 --camera -6,-4,0.95,-30,-17"),
    ("gust", "--gust --time 2.4 --camera -6,-10,1.7,-12,0"),
    ("from-above", "--sun -70,16 --camera 40,40,26,-4,-13"),
    (
        "lawn",
        "--preset lawn --sun 100,35 --camera 30,-196,1.2,24,3",
    ),
    (
        "savanna",
        "--preset savanna --sun -130,13 --camera -165,50,2.2,-62,3",
    ),
    (
        "wheat",
        "--preset wheat --sun -85,10 --camera -10,-25,1.3,-14,1",
    ),
    (
        "alpine",
        "--preset alpine --sun -15,36 --camera 14,-14,0.7,14,-7",
    ),
    (
        "stylised",
        "--preset stylised --sun 70,25 --camera 8,-100,1.3,8,-7",
    ),
];

#[derive(Args)]
pub struct Gallery {
    /// The pictures to render [default: all]
    #[arg(value_parser = PICTURES.map(|(name, _)| name))]
    names: Vec<String>,
    /// Pixels across and down
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: String,
    /// Where they go [default: docs/gallery]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

impl Gallery {
    pub fn run(self) -> Result<()> {
        self.setup.ensure_adapter()?;
        let folder = self.out.unwrap_or_else(|| root().join("docs/gallery"));
        std::fs::create_dir_all(&folder)?;
        let scratch = tempfile::tempdir()?;
        let screenshot = scratch.path().join("screenshot.png");
        for (name, flags) in PICTURES {
            if !self.names.is_empty() && !self.names.iter().any(|wanted| wanted == name) {
                continue;
            }
            let mut demo = cargo(&format!(
                "run --release --package meadow -- --quality ultra {flags}"
            ));
            process::run(
                demo.args(["--size", &self.size, "--screenshot"])
                    .arg(&screenshot),
            )?;
            let (frame, pixels) = decode_png(&std::fs::read(&screenshot)?)?;
            let path = folder.join(name).with_extension("jpg");
            let mut encoder = Encoder::new_file(&path, JPEG_QUALITY)?;
            encoder.set_optimized_huffman_tables(true);
            encoder.encode(
                &pixels,
                frame.width.try_into()?,
                frame.height.try_into()?,
                ColorType::Rgb,
            )?;
            println!("{}", path.display());
        }
        Ok(())
    }
}

pub fn decode_png(bytes: &[u8]) -> Result<(png::OutputInfo, Vec<u8>)> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels)?;
    ensure!(
        frame.color_type.samples() >= 3,
        "the picture is not in colour"
    );
    Ok((frame, pixels))
}
