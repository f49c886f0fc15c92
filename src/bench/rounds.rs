//! Runs contenders in interleaved rounds, so that whatever else the machine does falls on all
//! alike.
//!
//! In a round each contender has one turn, of as many queries as take it about a millisecond.

use std::time::Duration;

use super::statistics::Estimate;
use super::timers::Timer;

/// Enough for the quartiles to enclose the true median, as [`Estimate::of`] explains.
pub(super) const ROUNDS: usize = 31;

/// Rounds with cold caches are fewer, since each has to empty the caches first.
pub(super) const COLD_ROUNDS: usize = 15;

/// The usual length of a turn. It is short enough that most turns are not interrupted.
pub(super) const TURN: Duration = Duration::from_millis(1);

/// Queries differ in cost, so a slow rival's turn is stretched towards this many queries, to meet a
/// fair share of hard ones.
const ENOUGH_QUERIES: f64 = 512.0;
const LONGEST_TURN: Duration = Duration::from_millis(16);

/// How many queries make one turn, found by doubling the count. That also warms the caches.
pub(super) fn queries_per_turn(time: &mut Timer) -> u64 {
    let mut count: u64 = 1;
    loop {
        let taken: Duration = time(count);
        if taken >= LONGEST_TURN || count >= 1 << 30 {
            let within = |turn: Duration| count as f64 * turn.div_duration_f64(taken).min(1.0);
            return within(TURN).max(within(LONGEST_TURN).min(ENOUGH_QUERIES)).ceil() as u64;
        }
        count *= 2;
    }
}

/// Runs the rounds, and returns each timer's nanoseconds per query. Each timer comes with its
/// number of queries per turn.
pub(super) fn interleaved(mut timers: Vec<(&mut Timer, u64)>, rounds: usize) -> Vec<Estimate> {
    let mut times: Vec<Vec<f64>> = vec![Vec::new(); timers.len()];
    let mut order: Vec<usize> = (0..timers.len()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        // In a fixed order, one contender would always follow the worst polluter of the caches.
        random.shuffle(&mut order);
        for &at in &order {
            let (time, count) = &mut timers[at];
            times[at].push(time(*count).as_nanos() as f64 / *count as f64);
        }
    }
    times.into_iter().map(Estimate::of).collect()
}
