//! Runs rivals in turns, so that whatever else the machine does falls on all alike.

use std::time::Duration;

use super::statistics::Estimate;
use super::timers::Timer;

pub(super) const ROUNDS: usize = 31;

/// Fewer, since each has to empty the caches first.
pub(super) const COLD_ROUNDS: usize = 15;

/// Short enough that most turns are not interrupted.
pub(super) const TURN: Duration = Duration::from_millis(1);

/// Queries differ in cost, so a slow rival gets a longer turn, to meet a fair share of hard ones.
const FAIR_SHARE: f64 = 512.0;
const LONGEST_TURN: Duration = Duration::from_millis(16);

/// How many queries make one turn. Finding that out warms the caches.
pub(super) fn queries_a_turn(time: &mut Timer) -> u64 {
    let mut count: u64 = 1;
    loop {
        let taken: Duration = time(count);
        if taken >= LONGEST_TURN || count >= 1 << 30 {
            let within = |turn: Duration| count as f64 * turn.div_duration_f64(taken).min(1.0);
            return within(TURN).max(within(LONGEST_TURN).min(FAIR_SHARE)).ceil() as u64;
        }
        count *= 2;
    }
}

/// The nanoseconds a query of each timer, which comes with its queries a turn.
pub(super) fn interleaved(mut timers: Vec<(&mut Timer, u64)>, rounds: usize) -> Vec<Estimate> {
    let mut times: Vec<Vec<f64>> = vec![Vec::new(); timers.len()];
    let mut order: Vec<usize> = (0..timers.len()).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        // Nobody always follows the rival that leaves the caches in the worst state.
        random.shuffle(&mut order);
        for &at in &order {
            let (time, count) = &mut timers[at];
            times[at].push(time(*count).as_nanos() as f64 / *count as f64);
        }
    }
    times.into_iter().map(Estimate::of).collect()
}
