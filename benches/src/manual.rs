//! Compiles the snippets under `docs/`. They belong to no package, and this one sees every library.

#[doc = include_str!("../../docs/heightmaps.md")]
struct Heightmaps;

#[doc = include_str!("../../docs/terrain.md")]
struct Terrain;

#[doc = include_str!("../../docs/occlusion.md")]
struct Occlusion;

#[doc = include_str!("../../docs/integration.md")]
struct Integration;

#[doc = include_str!("../../docs/grass.md")]
struct Grass;
