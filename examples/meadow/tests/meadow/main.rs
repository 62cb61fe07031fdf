//! The `meadow` binary, run as its users run it.

mod errors;
mod pictures;
mod run;
