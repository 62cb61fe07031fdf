//! The importer's front door. The last byte also chooses the name and options, so files serve as seeds.

#![no_main]

use terrain_hzb::import::{Encoding, Options};

const NAMES: [&str; 5] = ["a.raw", "a.r8", "a.R16", "a.r32", "S90W180.hgt"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    fuzz::import(bytes, "a", &Options::default());
    if let [file @ .., choice] = bytes {
        let options = Options {
            encoding: (choice & 1 != 0).then_some(Encoding::Terrarium),
            raw_size: (choice & 2 != 0).then_some([4, file.len() as u32 / 8].into()),
            raw_big_endian: choice & 4 != 0,
        };
        let name = NAMES.get(usize::from(choice >> 3)).unwrap_or(&"a");
        fuzz::import(file, name, &options);
    }
});
