//! Benchmarks, baselines and peers.
