//! The plugin as a game sees it, judged by its pictures.

mod cameras;
mod fields;
#[path = "../../examples/headless/mod.rs"]
mod headless;
mod lights;
mod stage;
