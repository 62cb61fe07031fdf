//! Scan cases.

use benches::{Case, timed};
use gpu_scan::{Element, Kernels, Operator, Scan, ScanDescriptor};
use test_support::Gpu;

use crate::kernels::{Kernel, check_and_clear};
use crate::{Contenders, Timing, begin_pass, random_words, zeroed};

fn exclusive_sums<T: Copy + Default>(items: &[T], add: impl Fn(T, T) -> T) -> Vec<T> {
    let step = |sum: &mut T, &item| Some(std::mem::replace(sum, add(*sum, item)));
    items.iter().scan(T::default(), step).collect()
}

/// `Scan::new` for a sum. The first compiles, and the rest only allocate and bind.
pub fn creation(case: &mut Case, kernels: &Kernels, length: usize) {
    let (input, output) = (zeroed(length), zeroed(length));
    let descriptor = ScanDescriptor::new(length as u32, input.slice(..), output.slice(..));
    let create = || Scan::new(kernels, &descriptor).expect("a valid descriptor");
    case.latency("scan", |_| timed(create).1);
}

/// Inclusive `i32` maxima, which have no subgroup scan.
pub fn maxima(case: &mut Case, kernels: &Kernels, length: usize) {
    let mut words = random_words(length);
    let (input, output) = (Gpu::full().storage(&words), zeroed(length));
    let descriptor = ScanDescriptor {
        element: Element::I32,
        operator: Operator::Max,
        inclusive: true,
        ..ScanDescriptor::new(length as u32, input.slice(..), output.slice(..))
    };
    let scan = Scan::new(kernels, &descriptor).expect("a valid descriptor");
    Timing::Gpu.time(case, "auto", |encoder| {
        scan.record(&mut begin_pass(encoder))
    });
    let mut most = i32::MIN;
    for word in &mut words {
        most = most.max(word.cast_signed());
        *word = most.cast_unsigned();
    }
    check_and_clear("auto", &output, &words, true);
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
