//! A claim about one getter, and the ways of covering its domain.
//!
//! A [`Claim`] keeps two things apart: an [`Oracle`] says whether an answer is right, and a
//! [`Proof`] says how all the arguments of the domain are reached. The simplest proof runs every
//! point. This file also has the one for the numeric keys of a map.
//!
//! # Keys by intervals
//!
//! A map's domain is all of its key's type, which is too large to run. Its runs of keys and the
//! gaps between them cover that domain, and each must have one answer throughout:
//!
//! ```text
//! runs    22..=22, 80..=89
//! parts   0..=21 (gap), 22..=22, 23..=79 (gap), 80..=89, 90..=65535 (gap)
//! ```
//!
//! Each part is run as an interval, and bisected until every number of the answer is a single one.
//! All the keys of that interval then have the same answer, so the oracle need only see one of
//! them. A search, a trie or a dense table takes one path for a long stretch of keys, so few
//! intervals are needed. A hash scatters its keys, and has [an argument of its own](hash) for the
//! gaps.

#[cfg(feature = "approximate")]
use super::Approximation;
use super::bisection::bisect;
use super::machine::{LoadedProgram, Machine};
use super::memo::Memo;
use super::resumption::Resumptions;
use super::{OutsideDomain, equivalence, failed, hash, lockstep};
use crate::Error;
use crate::program::{Getter, Interval, TextKeys, each_point};

/// Up to this many keys are quicker to run one by one than as an interval.
const FEW_KEYS: u128 = 16;

/// Says whether an answer is allowed. It is given the index of the point or of the run of keys, the
/// arguments, and the answer, which is empty for a refusal.
pub(super) type Oracle<'a> = dyn FnMut(usize, &[i128], &[i128]) -> bool + 'a;

/// What a getter must return for each of its arguments, and how to prove that.
pub(crate) struct Claim<'a> {
    pub getter: Getter,
    /// Decides the answers within the domain.
    pub oracle: Box<Oracle<'a>>,
    pub proof: Proof<'a>,
    /// What the getter must do outside the domain.
    pub outside: OutsideDomain,
}

/// How the arguments within the domain are covered.
pub(crate) enum Proof<'a> {
    /// Each point is run, in row-major order.
    EveryPoint,
    /// Only these points are run: for each parameter, the intervals to go through. Whoever gives
    /// them has to say why they stand for the rest.
    SomePoints(Vec<Vec<Interval>>),
    /// Like `SomePoints`, for a getter that is constant over long stretches of its last parameter,
    /// which must have one interval. Each stretch is run once, and the oracle sees its answer at
    /// every point.
    #[cfg(feature = "problems")]
    Stretches(Vec<Vec<Interval>>),
    /// The runs of keys and their gaps are run as intervals.
    Intervals(ClaimedRuns<'a>),
    /// The listed keys are run, and the [argument for a hash](hash) covers all others. `slot` is
    /// the variable that holds the slot, in the helper that finds the key.
    Hash { key_runs: ClaimedRuns<'a>, slot: usize },
    /// The listed keys are run, and the [argument for texts](super::text_keys) covers all others.
    Texts(&'a TextKeys),
    /// The getter is [equivalent](equivalence) to that of the first claim, which is proved already.
    /// The oracle is not asked.
    AsFirst,
    /// The arguments are covered [range by range](super::approximation::ranges).
    #[cfg(feature = "approximate")]
    Ranges(&'a Approximation),
}

/// The runs of a map's keys, in rising order. All the keys of a run must have one answer. The
/// oracle knows a run by its index, and every gap by the index after the last run's.
pub(crate) struct ClaimedRuns<'a> {
    pub runs: &'a [Interval],
    /// For each run, whether the lookup has to store it. Otherwise its keys have the answer of a
    /// gap.
    pub are_listed: Vec<bool>,
}

/// The runs and the gaps between them, which together cover `all`, in rising order. A run comes
/// with its index, and a gap with the index after the last run's.
pub(super) fn with_gaps(
    runs: &[Interval],
    all: Interval,
) -> impl Iterator<Item = (usize, Interval)> {
    let gap_before = move |at: usize| {
        let first: i128 = at.checked_sub(1).map_or(all.least, |before| runs[before].most + 1);
        (runs.len(), Interval::new(first, runs.get(at).map_or(all.most, |run| run.least - 1)))
    };
    let each = (0..=runs.len())
        .flat_map(move |at| [Some(gap_before(at)), runs.get(at).map(|&run| (at, run))]);
    each.flatten().filter(|(_, keys)| keys.least <= keys.most)
}

impl<'a> Claim<'a> {
    /// The claim that the getter returns `expected` at every point of its domain, and refuses all
    /// other arguments. `expected` is given the point's index in row-major order, and its
    /// coordinates.
    pub fn everywhere(getter: Getter, expected: impl Fn(usize, &[i128]) -> i128 + 'a) -> Self {
        let oracle =
            move |number: usize, at: &[i128], answer: &[i128]| answer == [expected(number, at)];
        let outside = OutsideDomain::Answers(Vec::new());
        Self { getter, oracle: Box::new(oracle), proof: Proof::EveryPoint, outside }
    }

    /// The claim that the getter keeps the promises of an approximation, at too many arguments to
    /// run each.
    #[cfg(feature = "approximate")]
    pub fn over_ranges(
        getter: Getter,
        approximation: &'a Approximation,
        outside: OutsideDomain,
    ) -> Self {
        let oracle = |_: usize, at: &[i128], answer: &[i128]| {
            let place = approximation.plane.as_ref().map(|plane| plane.place([at[0], at[1]]));
            approximation.allows_answer(place.unwrap_or(at[0]), answer)
        };
        Self { getter, oracle: Box::new(oracle), proof: Proof::Ranges(approximation), outside }
    }

    /// The claim that the getter has the domain and the answers of the first claim's, and refuses
    /// all other arguments.
    pub fn as_first(getter: Getter) -> Self {
        let outside = OutsideDomain::Answers(Vec::new());
        Self { getter, oracle: Box::new(|_, _, _| false), proof: Proof::AsFirst, outside }
    }

    /// Proves the claim, first outside the domain and then within it. `proved` has the getters of the
    /// claims before it.
    pub(super) fn check(
        &mut self,
        loaded: LoadedProgram<'_>,
        proved: &[Getter],
    ) -> Result<(), Error> {
        let Self { getter, oracle, proof, outside } = self;
        if !outside.is_kept_by(loaded, getter) {
            let verb: &str = outside.verb();
            return Err(failed(format!(
                "the getter may not {verb} every argument outside its domain"
            )));
        }
        let resumptions = Resumptions::new(loaded);
        // With several parameters, each value of one comes many times.
        let memo: Option<Memo<'_>> = (getter.parameters.len() > 1).then(|| Memo::new(loaded));
        let contracts = |helper: usize, arguments: &[i128]| match (&memo, arguments) {
            (Some(memo), &[argument]) => memo.result(helper, argument),
            _ => resumptions.result(helper, arguments),
        };
        let mut machine: Machine<'_, i128> = Machine::with_contracts(loaded, &contracts);
        let mut numbers = 0..;
        if let (Proof::EveryPoint, [rows, columns]) = (&proof, &getter.parameters[..]) {
            return lockstep::each_pair(
                loaded,
                getter,
                [rows.domain, columns.domain],
                |pair, answer| {
                    let (number, answer) = (
                        numbers.next().unwrap_or(0),
                        answer.map_or_else(|| machine.answer(&getter.function, pair), Some),
                    );
                    let is_right: bool = answer.is_some_and(|answer| oracle(number, pair, answer));
                    if is_right { Ok(()) } else { Err(machine.failure(&getter.function, pair)) }
                },
            );
        }
        let mut check_point = |number: usize, arguments: &[i128]| {
            let answer: Option<&[i128]> = machine.answer(&getter.function, arguments);
            match answer.is_some_and(|answer| oracle(number, arguments, answer)) {
                true => Ok(()),
                false => Err(machine.failure(&getter.function, arguments)),
            }
        };
        let axes: Vec<Vec<Interval>> = match proof {
            Proof::EveryPoint => getter.parameters.iter().map(|one| vec![one.domain]).collect(),
            Proof::SomePoints(axes) => axes.clone(),
            #[cfg(feature = "problems")]
            Proof::Stretches(axes) => return check_stretches(loaded, getter, axes, oracle),
            Proof::Intervals(key_runs) => {
                return check_keys(loaded, getter, key_runs, None, check_point);
            }
            Proof::AsFirst => {
                let is_same = |first: &&Getter| equivalence::are_equivalent(loaded, first, getter);
                let step: &str = "the getter may not answer as the main one does";
                return proved.first().filter(is_same).map(drop).ok_or_else(|| failed(step));
            }
            Proof::Texts(keys) => {
                let step: &str = "the getter may not find each key of text, and no other";
                return keys.prove(loaded, getter, oracle).ok_or_else(|| failed(step));
            }
            #[cfg(feature = "approximate")]
            Proof::Ranges(approximation) if approximation.plane.is_some() => {
                return approximation.prove_on_boxes(loaded, getter, |pair| check_point(0, &pair));
            }
            #[cfg(feature = "approximate")]
            Proof::Ranges(approximation) => {
                return approximation.prove(loaded, getter, |argument| check_point(0, &[argument]));
            }
            Proof::Hash { key_runs, slot } => {
                return check_keys(loaded, getter, key_runs, Some(*slot), check_point);
            }
        };
        each_point(&axes, |arguments| check_point(numbers.next().unwrap_or(0), arguments))
    }
}

/// Carries out [`Proof::Stretches`]. For each row, it bisects the last parameter until the answer
/// is one number.
#[cfg(feature = "problems")]
fn check_stretches(
    loaded: LoadedProgram<'_>,
    getter: &Getter,
    axes: &[Vec<Interval>],
    oracle: &mut Oracle<'_>,
) -> Result<(), Error> {
    let Some(([last], leading)) = axes.split_last().map(|(last, leading)| (&last[..], leading))
    else {
        return Err(failed("the last parameter needs one interval"));
    };
    let (mut bounds, mut numbers) = (Machine::<Interval>::new(loaded), 0..);
    each_point(leading, |row| {
        let mut point: Vec<i128> = [row, &[0]].concat();
        let mut arguments: Vec<Interval> = point.iter().copied().map(Interval::only).collect();
        bisect(*last, |stretch| {
            arguments[row.len()] = stretch;
            let answer: i128 = match bounds.answer(&getter.function, &arguments) {
                Some(&[only]) if only.count() == 1 => only.least,
                _ if stretch.count() > 1 => return Ok(false),
                _ => {
                    return Err(bounds.failure(&getter.function, &[row, &[stretch.least]].concat()));
                }
            };
            for argument in stretch.least..=stretch.most {
                point[row.len()] = argument;
                if !oracle(numbers.next().unwrap_or(0), &point, &[answer]) {
                    return Err(Error::Mismatch { arguments: point.clone() });
                }
            }
            Ok(true)
        })
    })
}

/// Carries out [`Proof::Intervals`], or [`Proof::Hash`] if there is a `slot`. `check_key` runs one
/// key, and is given the index of its run too.
fn check_keys(
    loaded: LoadedProgram<'_>,
    getter: &Getter,
    ClaimedRuns { runs, are_listed }: &ClaimedRuns<'_>,
    slot: Option<usize>,
    mut check_key: impl FnMut(usize, &[i128]) -> Result<(), Error>,
) -> Result<(), Error> {
    let [key] = getter.parameters[..] else { return Err(failed("a map takes one key")) };
    // Each run or gap must start where the one before has ended, or some keys would go unproved.
    let advance =
        |next: i128, (_, keys): (usize, Interval)| (keys.least == next).then_some(keys.most + 1);
    let end: Option<i128> = with_gaps(runs, key.domain).try_fold(key.domain.least, advance);
    let listed = runs.iter().zip(are_listed).filter(|&(_, &is_listed)| is_listed);
    let listed = listed.flat_map(|(run, _)| run.least..=run.most);
    if end != Some(key.domain.most + 1) {
        return Err(failed("the runs of keys do not cover the key's type"));
    }
    if slot.is_some_and(|slot| !hash::accepts_only(loaded, getter, slot, listed)) {
        return Err(failed("the hash may accept a key that is not listed"));
    }
    let resumptions = Resumptions::new(loaded);
    let contracts = |helper: usize, arguments: &[Interval]| resumptions.result(helper, arguments);
    let mut bounds: Machine<'_, Interval> = Machine::with_contracts(loaded, &contracts);
    let is_single = |number: &Interval| number.count() == 1;
    for (number, run) in with_gaps(runs, key.domain) {
        // Every key that a hash rejects gets the same answer, so one of them stands for all.
        let is_rejected: bool = slot.is_some() && are_listed.get(number) != Some(&true);
        let to_prove = if is_rejected { Interval::only(run.least) } else { run };
        bisect(to_prove, |keys| {
            if keys.count() <= FEW_KEYS {
                (keys.least..=keys.most).try_for_each(|key| check_key(number, &[key]))?;
                return Ok(true);
            }
            let answer: Option<&[Interval]> = bounds.answer(&getter.function, &[keys]);
            if answer.is_some_and(|answer| answer.iter().all(is_single)) {
                return check_key(number, &[keys.least]).map(|()| true);
            }
            Ok(false)
        })?;
    }
    Ok(())
}
