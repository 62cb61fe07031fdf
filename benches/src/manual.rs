//! Compiles the snippets under `docs/`. They belong to no package, and this one sees every library.

#[doc = include_str!("../../docs/heightmaps.md")]
struct Heightmaps;
