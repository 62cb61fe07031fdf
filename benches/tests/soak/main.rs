//! A seeded program of teleports, resizes, switches and edits over grass, terrain and wind together.
//!
//! `SOAK_FRAMES=100000 cargo test --release -p benches --test soak -- --nocapture` is the long run.
//! A validation error panics. After each round the world returns to one state, in which it must
//! still draw grass and hold no more memory than it did once the caches had filled.

mod actions;
mod world;

use std::alloc::System;
use std::collections::VecDeque;
use std::time::Instant;

use cap::Cap;
use grass_stage::Image;
use test_support::Gpu;
use world::World;

#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const ROUNDS: usize = 8;
/// Rounds in which pipelines are compiled, and pools and logs reach their size.
const WARM_UP_ROUNDS: usize = 4;
const SHORT_RUN: usize = 2 * ROUNDS * actions::ALL.len();
/// A longer run spaces its actions out, or it would do little but allocate.
const MOST_ACTIONS: usize = 6000;
const FRAMES_IN_FLIGHT: usize = 3;

#[derive(Clone, Copy, Debug)]
struct Memory {
    heap_bytes: u64,
    /// Includes the driver's and, on a software adapter, the GPU's.
    resident_bytes: u64,
    gpu_bytes: u64,
    gpu_allocations: usize,
}

impl Memory {
    /// wgpu pads allocations, and takes memory from the driver in blocks of up to 256 MiB.
    const SLACK: Self = Self {
        heap_bytes: 1 << 19,
        resident_bytes: 256 << 20,
        gpu_bytes: 1 << 20,
        gpu_allocations: 4,
    };

    fn measure(world: &World) -> Self {
        let process = memory_stats::memory_stats().expect("the system reports memory");
        // Metal has no report.
        let (gpu_bytes, gpu_allocations) = match world.stage.gpu.device.generate_allocator_report()
        {
            Some(report) => (report.total_allocated_bytes, report.allocations.len()),
            None => (world.view.gpu_bytes() + world.stage.field.gpu_bytes(), 0),
        };
        Self {
            heap_bytes: HEAP.allocated() as u64,
            resident_bytes: process.physical_mem as u64,
            gpu_bytes,
            gpu_allocations,
        }
    }

    fn has_outgrown(self, settled: Self) -> bool {
        self.heap_bytes > settled.heap_bytes + Self::SLACK.heap_bytes
            || self.resident_bytes > settled.resident_bytes + Self::SLACK.resident_bytes
            || self.gpu_bytes > settled.gpu_bytes + Self::SLACK.gpu_bytes
            || self.gpu_allocations > settled.gpu_allocations + Self::SLACK.gpu_allocations
    }
}

struct Player {
    rng: fastrand::Rng,
    frames_per_action: usize,
    /// Every action comes once before any comes again.
    deck: Vec<actions::Action>,
    decks_dealt: usize,
}

impl Player {
    fn act(&mut self, world: &mut World) {
        if self.deck.is_empty() {
            self.deck.extend(actions::ALL);
            self.rng.shuffle(&mut self.deck);
            self.decks_dealt += 1;
        }
        let action = self.deck.pop().expect("the deck was dealt");
        action(world, &mut self.rng, self.decks_dealt - 1);
    }

    fn play(&mut self, world: &mut World, frames: usize) {
        let mut in_flight = VecDeque::new();
        for frame in 0..frames {
            if frame.is_multiple_of(self.frames_per_action) {
                self.act(world);
            }
            world.controls.position.y -= 0.025;
            in_flight.push_back(world.submit_frame());
            if in_flight.len() > FRAMES_IN_FLIGHT {
                let oldest = wgpu::PollType::Wait {
                    submission_index: in_flight.pop_front(),
                    timeout: None,
                };
                world.stage.gpu.device.poll(oldest).unwrap();
            }
        }
    }
}

fn rest_at_home(world: &mut World) -> Memory {
    actions::go_home(world);
    for _ in 0..2 {
        world.submit_frame();
        world.stage.gpu.wait();
    }
    let blades = world.view.stats().expect("a frame finished").total.blades;
    let picture = Image::read(world.stage.gpu, &world.target.colour);
    assert!(blades > 100, "only {blades} blades grow");
    assert!(picture.coverage() > 0.25, "the grass has gone");
    assert!(picture.pixels.iter().all(|pixel| pixel.is_finite()));
    Memory::measure(world)
}

#[test]
fn memory_stays_flat_and_nothing_is_invalid() {
    let frames = std::env::var("SOAK_FRAMES").map_or(SHORT_RUN, |frames| {
        frames.parse().expect("SOAK_FRAMES is a whole number")
    });
    println!("{frames} frames on {}", benches::adapter_name());
    let start = Instant::now();
    let mut world = World::new(Gpu::full());
    let mut player = Player {
        rng: fastrand::Rng::with_seed(1),
        frames_per_action: frames.div_ceil(MOST_ACTIONS),
        deck: Vec::new(),
        decks_dealt: 0,
    };
    let rounds: [Memory; ROUNDS] = std::array::from_fn(|round| {
        player.play(&mut world, frames.div_ceil(ROUNDS));
        let memory = rest_at_home(&mut world);
        println!("round {round} at {:.1?}: {memory:?}", start.elapsed());
        memory
    });
    let settled = rounds[WARM_UP_ROUNDS - 1];
    for memory in &rounds[WARM_UP_ROUNDS..] {
        assert!(
            !memory.has_outgrown(settled),
            "{settled:?} grew to {memory:?}"
        );
    }
}
