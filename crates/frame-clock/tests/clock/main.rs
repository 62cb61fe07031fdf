//! Every behaviour of the clock, on made-up traces of timestamps.

mod monitoring;
mod pacing;
mod smoothing;
mod time;
mod traces;
mod tuning;
