//! The lists that strips are sorted into, and the index buffer that draws them. Mirrors `bins.wgsl`.

use gpu_scan::Arguments;

pub(crate) const FIRST_HARDWARE: usize = 3;
pub(crate) const COUNT: usize = FIRST_HARDWARE + SEGMENTS.len();

/// Of the hardware's bins. The last has one to spare, for a blunt end.
const SEGMENTS: [u16; 5] = [1, 2, 4, 7, MAX_SEGMENTS + 1];
pub(crate) const MAX_SEGMENTS: u16 = 12;

/// An instance of a few vertices would leave most of each vertex wave empty.
const STRIPS_PER_INSTANCE: u16 = 64;
const TIP_VERTEX: u16 = 31;

/// Each index holds a bin, a strip of the instance and a vertex of the strip, so one pipeline
/// draws every bin with no other state.
fn bin_indices(bin: usize) -> impl Iterator<Item = u16> {
    let tip = 2 * SEGMENTS[bin - FIRST_HARDWARE];
    (0..STRIPS_PER_INSTANCE).flat_map(move |strip| {
        let corners = (0..tip - 1).flat_map(|first| first..first + 3);
        corners.map(move |corner| {
            (bin as u16) << 11 | strip << 5 | if corner == tip { TIP_VERTEX } else { corner }
        })
    })
}

pub(crate) fn indices() -> Vec<u16> {
    (FIRST_HARDWARE..COUNT).flat_map(bin_indices).collect()
}

pub(crate) fn arguments() -> Vec<Arguments> {
    let draws = (FIRST_HARDWARE..COUNT).scan(0, |next_index, bin| {
        let index_count = bin_indices(bin).count() as u32;
        *next_index += index_count;
        Some(Arguments::DrawIndexed {
            index_count,
            first_index: *next_index - index_count,
            base_vertex: 0,
            items_per_instance: STRIPS_PER_INSTANCE.into(),
        })
    });
    [Arguments::None; FIRST_HARDWARE]
        .into_iter()
        .chain(draws)
        .collect()
}
