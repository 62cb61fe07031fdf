//! Scan cases.

use benches::Case;
use gpu_scan::{Element, Scan, ScanDescriptor};
use test_support::Gpu;

use crate::kernels::{Kernel, check_and_clear};
use crate::{Contenders, Timing, begin_pass, random_words, zeroed};

fn exclusive_sums<T: Copy + Default>(items: &[T], add: impl Fn(T, T) -> T) -> Vec<T> {
    let step = |sum: &mut T, &item| Some(std::mem::replace(sum, add(*sum, item)));
    items.iter().scan(T::default(), step).collect()
}

/// Exclusive sums. `f32` is ours alone, and shows what its fixed order costs.
pub fn sums(case: &mut Case, timing: Timing, contenders: &mut Contenders, length: usize) {
    let gpu = Gpu::full();
    let words = random_words(length);
    let expected = exclusive_sums(&words, u32::wrapping_add);
    let (input, output) = (gpu.storage(&words), zeroed(length));
    let descriptor = ScanDescriptor::new(length as u32, input.slice(..), output.slice(..));
    for path in &mut contenders.paths {
        let variant = ["auto", path.suffix].concat();
        let scan = Scan::new(&path.kernels, &descriptor).expect("a valid descriptor");
        timing.time(case, &variant, |encoder| {
            scan.record(&mut begin_pass(encoder))
        });
        check_and_clear(&variant, &output, &expected, true);

        let variant = ["lampshade", path.suffix].concat();
        timing.time(case, &variant, |encoder| {
            (path.scanner)
                .record_exclusive_scan(encoder, &input, &output, length as u32)
                .expect("lampshade records");
        });
        check_and_clear(&variant, &output, &expected, true);
    }

    let copy = Kernel::copy(length, &input, &output);
    timing.time(case, "copy", |encoder| copy.record(encoder));
    check_and_clear("copy", &output, &words, true);

    // Small whole numbers, whose sums are exact in any order.
    let floats: Vec<f32> = words.iter().map(|word| (word % 3) as f32 - 1.0).collect();
    let input = gpu.storage(&floats);
    let descriptor = ScanDescriptor {
        input: input.slice(..),
        element: Element::F32,
        ..descriptor
    };
    let scan = Scan::new(contenders.kernels(), &descriptor).expect("a valid descriptor");
    timing.time(case, "f32", |encoder| scan.record(&mut begin_pass(encoder)));
    let expected = exclusive_sums(&floats, |a, b| a + b);
    check_and_clear("f32", &output, bytemuck::cast_slice(&expected), true);
}
