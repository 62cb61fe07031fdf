//! Painted maps: whatever reads must survive being saved and read again.

#![no_main]

use std::io::Cursor;

use grass::Maps;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(maps) = Maps::read_png(Cursor::new(bytes)) {
        let mut saved = Vec::new();
        maps.write_png(&mut saved).unwrap();
        assert_eq!(Maps::read_png(Cursor::new(saved)).unwrap(), maps);
    }
});
