use gpu_scan::{Element, Operator, Scan, ScanDescriptor};
use proptest::prelude::{any, proptest};
use proptest::sample::select;

use crate::{
    BASELINE, FULL, GUARD, NARROW, Rig, TILE, assert_words, on_hardware, proptest_config,
    random_words, rigs,
};

const ELEMENTS: [Element; 3] = [Element::U32, Element::I32, Element::F32];
const OPERATORS: [Operator; 3] = [Operator::Add, Operator::Min, Operator::Max];

#[derive(Clone, Copy, Debug, Default)]
struct Kind {
    element: Element,
    operator: Operator,
    inclusive: bool,
}

/// One kind for each of the two methods.
const METHODS: [Kind; 2] = [Kind::sum(Element::U32), Kind::sum(Element::F32)];

impl Kind {
    const fn sum(element: Element) -> Self {
        Self {
            element,
            operator: Operator::Add,
            inclusive: false,
        }
    }

    /// Floats are small whole numbers, whose sums are exact in any order.
    /// Minima and maxima drift, so that they keep changing from tile to tile.
    fn random_items(self, count: u32, seed: u64) -> Vec<u32> {
        let item = |(index, word): (i32, u32)| {
            let drifting = index + (word % 50_000) as i32 - 60_000;
            let value = match (self.operator, self.element) {
                (Operator::Add, Element::F32) => (word % 9) as i32 - 4,
                (Operator::Add, _) => word.cast_signed(),
                (Operator::Min, _) => -drifting,
                (Operator::Max, _) => drifting,
            };
            match self.element {
                Element::F32 => (value as f32).to_bits(),
                Element::I32 => value.cast_unsigned(),
                Element::U32 => value.cast_unsigned() ^ (1 << 31),
            }
        };
        (0..).zip(random_words(count, seed)).map(item).collect()
    }

    /// The scanned items, followed by the total.
    fn oracle(self, items: &[u32]) -> Vec<u32> {
        use {Element::*, Operator::*};
        match (self.element, self.operator) {
            (U32 | I32, Add) => self.fold(items, 0, u32::wrapping_add),
            (U32, Min) => self.fold(items, u32::MAX, u32::min),
            (U32, Max) => self.fold(items, u32::MIN, u32::max),
            (I32, Min) => self.fold(items, i32::MAX, i32::min),
            (I32, Max) => self.fold(items, i32::MIN, i32::max),
            (F32, Add) => self.fold(items, 0.0, |a: f32, b| a + b),
            (F32, Min) => self.fold(items, f32::INFINITY, f32::min),
            (F32, Max) => self.fold(items, f32::NEG_INFINITY, f32::max),
        }
    }

    fn fold<T: bytemuck::Pod>(
        self,
        items: &[u32],
        identity: T,
        combine: impl Fn(T, T) -> T,
    ) -> Vec<u32> {
        let mut running = identity;
        let mut results = Vec::with_capacity(items.len() + 1);
        for &item in items {
            let before = running;
            running = combine(running, bytemuck::cast(item));
            results.push(bytemuck::cast(if self.inclusive {
                running
            } else {
                before
            }));
        }
        results.push(bytemuck::cast(running));
        results
    }
}

struct Fixture<'a> {
    rig: &'a Rig,
    kind: Kind,
    scan: Scan,
    length: wgpu::Buffer,
    output: wgpu::Buffer,
    total: wgpu::Buffer,
}

impl<'a> Fixture<'a> {
    fn new(rig: &'a Rig, kind: Kind, items: &[u32]) -> Self {
        let (input, output) = (rig.gpu.storage(items), rig.guards(items.len()));
        let (length, total) = (rig.gpu.storage(&[u32::MAX; 70]), rig.guards(3));
        let descriptor = ScanDescriptor {
            length: Some(length.slice(260..)),
            total: Some(total.slice(4..)),
            element: kind.element,
            operator: kind.operator,
            inclusive: kind.inclusive,
            ..ScanDescriptor::new(items.len() as u32, input.slice(..), output.slice(..))
        };
        let scan = Scan::new(&rig.kernels, &descriptor).unwrap();
        Self {
            rig,
            kind,
            scan,
            length,
            output,
            total,
        }
    }

    /// Scans `items`, which the input must begin with, limited by the stored length or by the host's.
    fn run_and_check(&self, items: &[u32], length_on_gpu: bool) {
        let (gpu, length) = (self.rig.gpu, items.len() as u32);
        let guards = vec![GUARD; self.output.size() as usize / 4];
        gpu.queue
            .write_buffer(&self.output, 0, bytemuck::cast_slice(&guards));
        let stored = if length_on_gpu { length } else { u32::MAX };
        gpu.queue
            .write_buffer(&self.length, 260, &stored.to_le_bytes());
        self.rig.compute(|pass| match length_on_gpu {
            true => self.scan.record(pass),
            false => self.scan.record_first(pass, length).unwrap(),
        });
        let context = format!("{} {:?}, {length} items", self.rig.name, self.kind);
        let mut expected = self.kind.oracle(items);
        let total = expected.pop().unwrap();
        expected.resize(guards.len(), GUARD);
        assert_words(&gpu.read(&self.output), &expected, &context);
        assert_words(&gpu.read(&self.total), &[GUARD, total, GUARD], &context);
    }
}

fn check(rig: &Rig, kind: Kind, length: u32) {
    let items = kind.random_items(length, length.into());
    Fixture::new(rig, kind, &items).run_and_check(&items, false);
}

proptest! {
    #![proptest_config(proptest_config(8))]

    #[test]
    fn scans_agree_with_the_oracle(
        subgroups: bool,
        element in select(&ELEMENTS),
        operator in select(&OPERATORS),
        inclusive: bool,
        capacity in 1..80 * TILE,
        used in 0.0..=1.0f32,
        length_on_gpu: bool,
        seed in any::<u64>(),
    ) {
        let kind = Kind { element, operator, inclusive };
        let items = kind.random_items(capacity, seed);
        let fixture = Fixture::new(rigs()[usize::from(subgroups)], kind, &items);
        fixture.run_and_check(&items, length_on_gpu);
        fixture.run_and_check(&items[..(capacity as f32 * used) as usize], length_on_gpu);
    }
}

#[test]
fn every_type_and_operator_is_exact_and_an_empty_scan_totals_the_identity() {
    let kinds = ELEMENTS
        .iter()
        .flat_map(|&element| OPERATORS.map(|operator| (element, operator)));
    for ((element, operator), inclusive) in kinds.zip([true, false].into_iter().cycle()) {
        let kind = Kind {
            element,
            operator,
            inclusive,
        };
        let items = kind.random_items(12 * TILE, 1);
        let fixture = Fixture::new(&FULL, kind, &items);
        fixture.run_and_check(&items, true);
        fixture.run_and_check(&[], true);
    }
}

#[test]
fn lengths_round_a_tile_are_exact_and_leave_the_guards() {
    for rig in rigs() {
        for kind in METHODS {
            let items = kind.random_items(3 * TILE, 2);
            let fixture = Fixture::new(rig, kind, &items);
            for length in [TILE + 1, 0, 1, 2, TILE - 1, TILE] {
                fixture.run_and_check(&items[..length as usize], true);
                fixture.run_and_check(&items[..length as usize], false);
            }
        }
    }
}

#[test]
fn capacities_of_one_tile_or_less_are_exact() {
    for length in [1, 1024, 1025, 3000, TILE] {
        check(&FULL, Kind::default(), length);
    }
    let maxima = Kind {
        operator: Operator::Max,
        inclusive: true,
        ..Kind::default()
    };
    check(&BASELINE, maxima, 2047);
}

#[test]
fn more_tiles_than_workgroups_on_an_axis_are_exact() {
    METHODS
        .into_iter()
        .for_each(|kind| check(&NARROW, kind, 20 * TILE + 3));
}

/// 8,192 tiles and one more item need a 256 MiB binding. An adapter without one scans the most that it can.
#[test]
fn a_tile_of_tiles_and_one_more_item_is_exact() {
    let most = FULL.gpu.device.limits().max_storage_buffer_binding_size / 4;
    let length = u64::from(TILE * TILE + 1).min(most) as u32;
    METHODS
        .into_iter()
        .for_each(|kind| check(&FULL, kind, length));
}

#[test]
fn finishes_exactly_when_every_second_tile_withholds_its_total() {
    for rig in rigs() {
        check(&rig.with_stalled_tiles(), Kind::default(), 150 * TILE + 4);
    }
}

#[test]
fn a_thousand_different_lengths_in_one_submission_are_each_exact() {
    let kind = Kind::default();
    let capacity = if on_hardware() { 2500 * TILE } else { 3 * TILE };
    let items = kind.random_items(capacity, 3);
    let lengths = random_words(1000, 4)
        .into_iter()
        .map(|word| word % capacity);
    let (fixture, totals) = (Fixture::new(&FULL, kind, &items), FULL.guards(1000));
    FULL.gpu.run(|encoder| {
        for (repeat, length) in (0..).zip(lengths.clone()) {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            fixture.scan.record_first(&mut pass, length).unwrap();
            drop(pass);
            encoder.copy_buffer_to_buffer(&fixture.total, 4, &totals, repeat * 4, 4);
        }
    });
    let sums = kind.oracle(&items);
    let expected: Vec<u32> = lengths.map(|length| sums[length as usize]).collect();
    assert_words(&FULL.gpu.read(&totals), &expected, "totals");
}

#[test]
fn float_sums_repeat_to_the_bit_and_stay_close_to_double_precision() {
    let mut rng = fastrand::Rng::with_seed(5);
    let items: Vec<f32> = (0..60 * TILE)
        .map(|_| rng.f32() * 10f32.powi(rng.i32(-3..3)))
        .collect();
    let runs = [&*BASELINE, &*FULL, &*FULL, &*NARROW].map(|rig| {
        let fixture = Fixture::new(rig, Kind::sum(Element::F32), bytemuck::cast_slice(&items));
        rig.compute(|pass| fixture.scan.record(pass));
        rig.gpu.read::<u32>(&fixture.output)
    });
    runs.iter()
        .for_each(|run| assert_words(run, &runs[0], "another run"));
    let mut exact = 0.0;
    for (&item, &bits) in items.iter().zip(&runs[0]) {
        assert!((f64::from(f32::from_bits(bits)) - exact).abs() <= exact * 1e-5);
        exact += f64::from(item);
    }
}
