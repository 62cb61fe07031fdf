use glam::DVec3;
use rayon::prelude::*;

use super::batch::{BATCH, Survivors};
use super::culler::Culler;
use super::instance::Instance;

/// Frames are counted from here, so that an instance last seen in frame 0 is past any hold.
pub(crate) const FIRST_FRAME: u32 = 256;
/// About 10 us of work.
const BATCHES_PER_TASK: usize = 8;

/// One visibility bit for each instance of a set, and what its holds remember.
#[derive(Clone, Debug, Default)]
pub struct Visibility {
    bits: Vec<u32>,
    last_seen: Vec<u32>,
    culls: u32,
}

impl Visibility {
    /// Tests `instances`, in metres from `anchor`, in parallel. With several views, as for two eyes,
    /// an instance is culled only if all of them cull it.
    pub fn cull(&mut self, views: &[&Culler], instances: &[Instance], anchor: DVec3) {
        let frame = self.culls.wrapping_add(FIRST_FRAME);
        self.culls = self.culls.wrapping_add(1);
        let views: Vec<_> = views.iter().map(|view| view.tests(anchor)).collect();
        self.bits.resize(instances.len().div_ceil(32), 0);
        self.last_seen.resize(instances.len(), 0);
        let bits = self.bits.par_chunks_mut(BATCH / 32);
        (
            bits,
            self.last_seen.par_chunks_mut(BATCH),
            instances.par_chunks(BATCH),
        )
            .into_par_iter()
            .with_min_len(BATCHES_PER_TASK)
            .for_each_init(
                Survivors::new,
                |survivors, (words, last_seen, instances)| {
                    words.fill(0);
                    let mut has_holds = views.is_empty();
                    for view in &views {
                        let verdict = view.judge(instances, survivors);
                        words
                            .iter_mut()
                            .zip(verdict.seen)
                            .for_each(|(word, seen)| *word |= seen);
                        has_holds = verdict.has_holds;
                    }
                    if has_holds {
                        apply_holds(words, instances, last_seen, frame);
                    }
                },
            );
    }

    /// Instance `i` is bit `i % 32` of word `i / 32`. Bits past the last instance are zero.
    pub fn bits(&self) -> &[u32] {
        &self.bits
    }

    /// Whether the last cull kept this instance.
    pub fn is_visible(&self, index: usize) -> bool {
        self.bits
            .get(index / 32)
            .is_some_and(|word| word >> (index % 32) & 1 != 0)
    }

    /// The indices of the instances kept, in order.
    pub fn visible(&self) -> impl Iterator<Item = usize> {
        self.bits.iter().enumerate().flat_map(|(index, &word)| {
            let nonzero = |bits: u32| (bits != 0).then_some(bits);
            std::iter::successors(nonzero(word), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| index * 32 + bits.trailing_zeros() as usize)
        })
    }

    /// How many instances were kept.
    pub fn count(&self) -> usize {
        self.bits
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }
}

fn apply_holds(words: &mut [u32], instances: &[Instance], last_seen: &mut [u32], frame: u32) {
    for (index, (instance, last_seen)) in instances.iter().zip(last_seen).enumerate() {
        let (word, bit) = (&mut words[index / 32], index % 32);
        if *word >> bit & 1 != 0 {
            *last_seen = frame;
        }
        *word |= u32::from(frame.wrapping_sub(*last_seen) <= instance.hold()) << bit;
    }
}
