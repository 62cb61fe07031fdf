//! An exact heightfield, and occlusion culling that never hides what is visible.
