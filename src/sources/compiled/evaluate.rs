//! Runs a user's function at some points, and collects what it returns or finds where it goes
//! wrong.
//!
//! The driver, `evaluate.c`, writes one word for the kind of result, and then one for each point.
//! Its output is buffered for speed, so a crash loses the last results. The program is then run
//! again, and has no buffer from the first missing point on, which shows the very call:
//! `compute(7) crashed`. That run starts from the first point too, since a call may depend on those
//! before it.

use std::time::Duration;

use dabiao_codegen::builder::Scalar;

use super::Error;
use super::harness::{GridPoint, Harness, HarnessRun};
use crate::sources::literals::SourceNumber;

const WORD: usize = size_of::<u64>();

/// The second run has the timeout divided by this, since the function is known to go wrong nearby.
const RERUN_TIMEOUT_DIVISOR: u32 = 5;

/// The type that a function returns, in the order in which contender.h numbers them.
#[derive(Clone, Copy)]
enum ResultKind {
    Unsigned,
    Signed,
    Truth,
    Single,
    Double,
}

const KINDS: [ResultKind; 5] = [
    ResultKind::Unsigned,
    ResultKind::Signed,
    ResultKind::Truth,
    ResultKind::Single,
    ResultKind::Double,
];

/// The answers at the first points, which are all of them unless there is a `failure`.
pub(crate) struct FunctionResults {
    kind: ResultKind,
    /// The bits of each answer. A float of either width has those of a double.
    words: Vec<u64>,
    pub failure: Option<Error>,
}

impl FunctionResults {
    /// Runs the harness's last contender, which may take `timeout` for each answer. `points` must
    /// give the same points each time it is called. `on_progress` is told how many are answered.
    pub fn at<Points: Iterator<Item = GridPoint> + Send>(
        points: impl Fn() -> Points,
        harness: &Harness,
        timeout: Duration,
        on_progress: &dyn Fn(u64),
    ) -> Result<Self, Error> {
        harness.link(concat!(include_str!("undefined.c"), include_str!("evaluate.c")))?;
        let on_written = |bytes: u64| on_progress((bytes / WORD as u64).saturating_sub(1));
        let run: HarnessRun = harness.run(&u64::MAX.to_string(), points(), timeout, &on_written)?;
        let kind: Option<&ResultKind> =
            words(&run).next().and_then(|kind| KINDS.get(kind as usize));
        let mut all: Vec<u64> = words(&run).skip(1).collect();
        let mut failure: Option<Error> = None;
        if let Some(reason) = run.failure(kind.is_some() && all.len() == points().count()) {
            let mut culprit: Option<GridPoint> = None;
            if kind.is_some() && run.has_culprit() {
                // The last results may have been lost in a buffer.
                let (known, timeout) = (all.len(), timeout / RERUN_TIMEOUT_DIVISOR);
                let again: HarnessRun =
                    harness.run(&known.to_string(), points(), timeout, &on_written)?;
                all.extend(words(&again).skip(1 + known));
                // If it was stopped at an earlier call that is only slow, no call is to blame.
                culprit = points().nth(all.len()).filter(|_| words(&again).count() > known);
            }
            let name: String = culprit.map_or("compute".to_owned(), |at| {
                call(&at[..harness.dimensions], harness.takes_float)
            });
            failure =
                Some(Error { quoted: run.first_lines(), ..Error::new(format!("{name} {reason}")) });
        }
        Ok(Self { kind: kind.copied().unwrap_or(ResultKind::Signed), words: all, failure })
    }

    pub fn count(&self) -> usize {
        self.words.len()
    }

    pub(super) fn are_all_equal(&self) -> bool {
        self.words.len() > 1 && self.words.iter().all(|&word| word == self.words[0])
    }

    /// The type of the results. `None` for an integer, whose declared width is seldom what a table
    /// needs.
    pub(super) fn scalar(&self) -> Option<Scalar> {
        match self.kind {
            ResultKind::Unsigned | ResultKind::Signed => None,
            ResultKind::Truth => Some(Scalar::Bool),
            ResultKind::Single => Some(Scalar::Float(32)),
            ResultKind::Double => Some(Scalar::Float(64)),
        }
    }

    /// The answer at the point with this index.
    pub fn number(&self, at: usize) -> SourceNumber {
        let word: u64 = self.words[at];
        match self.kind {
            ResultKind::Unsigned => SourceNumber::Whole(word.into()),
            ResultKind::Signed => SourceNumber::Whole((word as i64).into()),
            ResultKind::Truth => SourceNumber::Truth(word != 0),
            ResultKind::Single | ResultKind::Double => SourceNumber::Float(f64::from_bits(word)),
        }
    }
}

/// A run's output, as words of 64 bits.
fn words(run: &HarnessRun) -> impl Iterator<Item = u64> {
    let word = |bytes: &[u8]| u64::from_ne_bytes(bytes.try_into().unwrap_or_default());
    run.results.chunks_exact(WORD).map(word)
}

/// The call of `compute` with these arguments, such as `compute(3, -4)`. A float is given by its
/// bits.
pub(crate) fn call(arguments: &[i128], are_floats: bool) -> String {
    call_of("compute", arguments, are_floats)
}

/// The same, for a function of any name.
pub(super) fn call_of(function: &str, arguments: &[i128], are_floats: bool) -> String {
    let spelled = |&argument: &i128| match are_floats {
        true => format!("{:?}", f32::from_bits(argument as u32)),
        false => argument.to_string(),
    };
    format!("{function}({})", Vec::from_iter(arguments.iter().map(spelled)).join(", "))
}
