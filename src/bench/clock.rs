//! The processor time that work takes. Unlike the time of day, it stands still while another
//! program has the core, so a busy machine does not count against whichever rival runs longest.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A clock with coarser steps cannot time a round.
pub(super) const COARSEST_STEP: Duration = Duration::from_micros(50);

/// Some sandboxes count processor time only in ticks of the scheduler.
static IS_FINE: LazyLock<bool> = LazyLock::new(|| {
    let step = || {
        let start: Duration = processor_time()?;
        (0..1000).filter_map(|_| processor_time()?.checked_sub(start)).find(|step| !step.is_zero())
    };
    (0..3).filter_map(|_| step()).any(|step| step < COARSEST_STEP)
});

pub(super) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let (used, start) = (IS_FINE.then(processor_time).flatten(), Instant::now());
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
