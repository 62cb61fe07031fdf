//! Fixed steps, even frame pacing and monitoring.
