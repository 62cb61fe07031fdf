//! The demo: all five crates in one small world.

fn main() {}
