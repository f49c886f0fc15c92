//! Collects a user's queries, or a uniform sample of them if timing all would take too long.
//!
//! The length of a stream is not known ahead. So whenever the sample is full, a random half of it
//! is dropped, and each later query is kept half as often as before.

use std::sync::{Mutex, PoisonError};

use super::workload::Workload;
use crate::batch::output::Output;
use crate::batch::query_format::{Answerer, Query, QueryFormat};
use crate::text::Fault;

const MAX_QUERIES: usize = 1 << 18;
/// The most digits of rod numbers, each of which may be long.
const MAX_DIGITS: usize = 1 << 24;

/// Stands in for a problem in the batch engine, and keeps queries instead of answering them.
pub(crate) struct Sampler {
    format: &'static QueryFormat,
    sample: Mutex<Reservoir>,
}

/// The queries that have been kept so far.
struct Reservoir {
    workload: Workload,
    digits: usize,
    /// Each query so far has had one chance in this many, wherever it stands in the file.
    odds: u64,
    random: fastrand::Rng,
}

impl Sampler {
    /// `empty` is a workload of the right problem, with no queries yet.
    pub fn new(format: &'static QueryFormat, empty: Workload) -> Self {
        let random = fastrand::Rng::with_seed(1);
        Self {
            format,
            sample: Mutex::new(Reservoir { workload: empty, digits: 0, odds: 1, random }),
        }
    }

    pub fn finish(self) -> Workload {
        self.sample.into_inner().unwrap_or_else(PoisonError::into_inner).workload
    }
}

impl Answerer for Sampler {
    fn format(&self) -> &'static QueryFormat {
        self.format
    }

    fn answer(&self, query: &Query<'_>, _: &mut Output) -> Result<(), Fault> {
        self.sample.lock().unwrap_or_else(PoisonError::into_inner).offer(query);
        Ok(())
    }
}

impl Reservoir {
    fn offer(&mut self, query: &Query<'_>) {
        let count: usize = self.workload.count();
        if count >= MAX_QUERIES || (self.digits >= MAX_DIGITS && count > 1) {
            self.halve_sample();
        }
        if self.random.u64(..self.odds) > 0 {
            return;
        }
        let [h, d, a, ..] = query.numbers;
        match &mut self.workload {
            Workload::Game(kept) => kept.push([h, d, a]),
            Workload::Snowman(kept) => kept.push(query.numbers),
            Workload::Rod(kept) => {
                kept.push(query.text.to_vec());
                self.digits += query.text.len();
            }
        }
    }

    fn halve_sample(&mut self) {
        fn halve<Query>(kept: &mut Vec<Query>, random: &mut fastrand::Rng) {
            random.shuffle(kept);
            kept.truncate(kept.len().div_ceil(2));
        }
        self.odds = self.odds.saturating_mul(2);
        match &mut self.workload {
            Workload::Game(kept) => halve(kept, &mut self.random),
            Workload::Snowman(kept) => halve(kept, &mut self.random),
            Workload::Rod(kept) => {
                halve(kept, &mut self.random);
                self.digits = kept.iter().map(Vec::len).sum();
            }
        }
    }
}
