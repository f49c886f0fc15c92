//! The loops that are timed, one for each way of putting queries to a contender.
//!
//! Each is generic over the function that answers, so that this is inlined into its loop. Only the
//! call for a whole turn goes through the [`Timer`]'s pointer.

use std::cell::LazyCell;
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::clock;

/// Reading this much pushes a table out of every cache of most processors.
pub(super) const EVICTION_BYTES: usize = 96 << 20;

/// Answers so many queries, going on from where its last call stopped, and returns the time taken.
pub(super) type Timer = Box<dyn FnMut(u64) -> Duration>;

/// A timer that cycles through `length` queries. `step` is given each query's position.
fn stepping(length: usize, mut step: impl FnMut(usize) + 'static) -> Timer {
    let mut next: usize = 0;
    Box::new(move |count| {
        let mut left = count as usize;
        let steps = || {
            while left > 0 {
                let end = length.min(next + left);
                (next..end).for_each(&mut step);
                (left, next) = (left - (end - next), end % length);
            }
        };
        clock::timed(steps).1
    })
}

/// Times independent queries, which the processor may overlap.
pub(super) fn throughput<Query: 'static>(
    queries: Rc<[Query]>,
    mut answer: impl FnMut(&Query) -> u64 + 'static,
) -> Timer {
    stepping(queries.len(), move |at| {
        black_box(answer(&queries[at]));
    })
}

/// Times a solver whose cache is emptied at the start of each pass through the queries.
pub(super) fn from_empty<Query: 'static, Memory: Default + 'static>(
    queries: Rc<[Query]>,
    answer: impl Fn(&mut Memory, &Query) -> u64 + 'static,
) -> Timer {
    let mut memory = Memory::default();
    stepping(queries.len(), move |at| {
        if at == 0 {
            memory = Memory::default();
        }
        black_box(answer(&mut memory, &queries[at]));
    })
}

/// Times latency. Each query's address depends on the answer before, through a zero that the
/// compiler cannot see.
pub(super) fn dependent_chain<Query: 'static>(
    queries: Rc<[Query]>,
    answer: impl Fn(&Query) -> u64 + 'static,
) -> Timer {
    let (zero, mut previous): (u64, u64) = (black_box(0), 0);
    stepping(queries.len(), move |at| previous = answer(&queries[at + (previous & zero) as usize]))
}

/// Times one lookup at a time after emptying the caches. The time to read the clock is included.
pub(super) fn cold_cache<Query: Clone + 'static>(
    queries: Rc<[Query]>,
    answer: impl Fn(&Query) -> u64 + 'static,
) -> Timer {
    let mut positions = (0..queries.len()).cycle();
    let filler: LazyCell<Vec<u8>> = LazyCell::new(|| vec![1; EVICTION_BYTES]);
    Box::new(move |count| {
        let time_one = |at: usize| {
            black_box(black_box(&*filler).iter().step_by(64).fold(0_u8, |sum, &byte| sum ^ byte));
            let query = black_box(queries[at].clone());
            // The first reading brings the clock back into cache.
            let [_, start] = [(); 2].map(|()| Instant::now());
            black_box(answer(black_box(&query)));
            start.elapsed()
        };
        positions.by_ref().take(count as usize).map(time_one).sum()
    })
}
