//! The ESRI ASCII grid parser.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz::import(bytes, "a.asc", &Default::default()));
