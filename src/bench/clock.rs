//! Measures the processor time that work takes.
//!
//! Unlike the time of day, processor time stands still while another program has the core, so a
//! busy machine does not count against whichever contender runs longest. Where the system has no
//! such clock, or only a coarse one, the time of day is used after all.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A clock with coarser steps cannot time a round.
pub(super) const COARSEST_STEP: Duration = Duration::from_micros(50);

/// Whether processor time has fine steps. Some sandboxes count it only in ticks of the scheduler.
static HAS_FINE_CPU_CLOCK: LazyLock<bool> = LazyLock::new(|| {
    let step = || {
        let start: Duration = processor_time()?;
        (0..1000).filter_map(|_| processor_time()?.checked_sub(start)).find(|step| !step.is_zero())
    };
    (0..3).filter_map(|_| step()).any(|step| step < COARSEST_STEP)
});

/// Does the work, and returns its result with the time that it took.
pub(super) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let (used, start) = (HAS_FINE_CPU_CLOCK.then(processor_time).flatten(), Instant::now());
    let result: T = work();
    let taken: Option<Duration> = used.and_then(|used| processor_time()?.checked_sub(used));
    (result, taken.unwrap_or_else(|| start.elapsed()))
}

#[cfg(target_os = "linux")]
fn processor_time() -> Option<Duration> {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Some(Duration::new(time.tv_sec.try_into().ok()?, time.tv_nsec.try_into().ok()?))
}

#[cfg(not(target_os = "linux"))]
fn processor_time() -> Option<Duration> {
    None
}
