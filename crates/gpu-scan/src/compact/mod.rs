//! Stream compaction.

mod atomic;
mod descriptor;
mod job;
mod ordered;
mod report;
mod single_pass;

pub use descriptor::{CompactionDescriptor, Emit, Keep, MAX_BINS, Predicate, Strategy};
pub use report::{Arguments, Report};

use crate::error::check_range;
use crate::step::Step;
use crate::wgsl::WorkgroupScan;
use crate::{Error, Kernels, Operator, Scan};
use job::Job;

/// A compaction bound to its buffers, ready to record any number of times. Clones share its buffers.
#[derive(Clone, Debug)]
pub struct Compaction {
    kernels: Kernels,
    job: Job,
    strategy: Strategy,
    plan: Plan,
}

/// One strategy's dispatches.
#[derive(Clone, Debug)]
struct Plan {
    first: Step,
    scan: Option<Scan>,
    last: Option<Step>,
}

impl Plan {
    fn new(kernels: &Kernels, job: &Job, strategy: Strategy) -> Result<Self, Error> {
        let fastest = WorkgroupScan::fastest(kernels.subgroups, Operator::Add);
        // A single tile appends in order.
        let single_tile = job.tiles() == 1;
        match strategy {
            Strategy::Atomic => atomic::plan(kernels, job, fastest),
            Strategy::Auto if single_tile => atomic::plan(kernels, job, fastest),
            Strategy::Auto if single_pass::suits(job) => single_pass::plan(kernels, job),
            Strategy::Auto => ordered::auto(kernels, job),
            Strategy::Blelloch if single_tile => {
                atomic::plan(kernels, job, WorkgroupScan::Blelloch)
            }
            Strategy::Blelloch => ordered::blelloch(kernels, job),
        }
    }

    fn record(&self, pass: &mut wgpu::ComputePass, length: u32) {
        self.first.record(pass, length);
        if let Some(scan) = &self.scan {
            scan.record(pass);
        }
        if let Some(last) = &self.last {
            last.record(pass, length);
        }
    }
}

impl Compaction {
    /// Checks the descriptor, allocates scratch and compiles any pipeline that `kernels` lacks.
    pub fn new(kernels: &Kernels, descriptor: &CompactionDescriptor) -> Result<Self, Error> {
        let job = Job::new(kernels, descriptor)?;
        Ok(Self {
            kernels: kernels.clone(),
            strategy: descriptor.strategy,
            plan: Plan::new(kernels, &job, descriptor.strategy)?,
            job,
        })
    }

    /// How many items fit in each bin. Bin `b` starts at item `b * bin_capacity` of the output.
    pub fn bin_capacity(&self) -> u32 {
        self.job.bin_capacity
    }

    /// The strategy that [`record`](Self::record) uses.
    pub fn strategy(&self) -> Strategy {
        self.strategy
    }

    /// Changes the strategy, which allocates and may compile. Setting the current one costs nothing.
    ///
    /// After an error the compaction is as it was. So that no frame waits for the compiler, first
    /// make the change on a clone, on another thread or while loading:
    ///
    /// ```no_run
    /// # use gpu_scan::{Compaction, Strategy};
    /// # fn ahead_of_time(compaction: &Compaction) {
    /// let mut spare = compaction.clone();
    /// std::thread::spawn(move || spare.set_strategy(Strategy::Atomic));
    /// # }
    /// ```
    pub fn set_strategy(&mut self, strategy: Strategy) -> Result<(), Error> {
        if strategy != self.strategy {
            self.plan = Plan::new(&self.kernels, &self.job, strategy)?;
            self.strategy = strategy;
        }
        Ok(())
    }

    /// Compacts `capacity` items, or as many as the descriptor's `length` says if that is fewer.
    ///
    /// Replaces the pass's pipeline and bind group 0.
    pub fn record(&self, pass: &mut wgpu::ComputePass) {
        self.plan.record(pass, self.job.length.capacity);
    }

    /// As [`record`](Self::record), for no more than `length` items. Calls in one submission may differ.
    pub fn record_first(&self, pass: &mut wgpu::ComputePass, length: u32) -> Result<(), Error> {
        check_range("length", length, 0..=self.job.length.capacity)?;
        self.plan.record(pass, length);
        Ok(())
    }
}
