//! One call of a lookup with its real answer, for the example that opens a C header.
//!
//! The call should look like one that a user would write. So an index is a round number well inside
//! its domain, a key is one that the map has, and an answer of zero or the default is passed over
//! if another candidate has a better one. The answer comes from running the proved program.
//!
//! ```text
//! domain 0..=255    0.4 of the way along is 102, and the roundest number within 25 of it is 100
//! ```

use crate::program::{Coding, Getter, Interval, Parameter, Text};
use crate::verify::{OutsideDomain, SpecifiedKeys, Verified};

/// How far along its domain each candidate index lies, in tenths. The middle is left out, since a
/// wave is zero there. Each axis starts at another of these, so that the indices differ.
const TENTHS: [i128; 4] = [4, 7, 2, 9];

/// How many of a map's keys are tried.
const MAX_KEYS: usize = 16;

/// The most bytes of a text that an example shows.
pub(crate) const LONGEST_EXAMPLE_TEXT: usize = 32;

/// What an axis gets if its domain is its whole type, as the game's health is.
const SMALL_ARGUMENT: i128 = 2;

/// A call of `NAME_get` that finds a value.
#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub arguments: ExampleArguments,
    /// A number for each field, as [`Lookup::get`](crate::Lookup::get) gives them.
    pub answer: Vec<i128>,
}

#[derive(Clone, Debug)]
pub(crate) enum ExampleArguments {
    /// A number for each parameter. A float is given as its bits.
    Numbers(Vec<i128>),
    Text(Text),
}

impl Example {
    /// A call for one of `keys`, or `None` if no candidate has a value.
    pub fn among(keys: SpecifiedKeys<'_>, verified: &Verified) -> Option<Self> {
        let (getter, outside) = verified.claimed().next()?;
        let mut runner = verified.runner();
        let run = |arguments: ExampleArguments| {
            let answer: &[i128] = match &arguments {
                ExampleArguments::Numbers(numbers) => runner.answer(numbers),
                ExampleArguments::Text(key) => runner.answer_text(key),
            }?;
            Some(Self { answer: answer.to_vec(), arguments })
        };
        let is_default = |answer: &[i128]| matches!(outside, OutsideDomain::Answers(default) if default == answer);
        let dullness = |Self { answer, .. }: &Self| {
            (is_default(answer), answer.iter().all(|&number| number == 0))
        };
        candidates(keys, getter).into_iter().filter_map(run).min_by_key(dullness)
    }
}

/// The arguments to try, the best first.
fn candidates(keys: SpecifiedKeys<'_>, getter: &Getter) -> Vec<ExampleArguments> {
    match keys {
        SpecifiedKeys::Grid if getter.function.text.is_some() => Vec::new(),
        SpecifiedKeys::Grid => {
            (0..TENTHS.len()).map(|turn| ExampleArguments::Numbers(point(getter, turn))).collect()
        }
        SpecifiedKeys::Runs(runs) => {
            let first_key = |run: &Interval| ExampleArguments::Numbers(vec![run.least]);
            runs.iter().take(MAX_KEYS).map(first_key).collect()
        }
        SpecifiedKeys::Texts(texts) => {
            let short =
                texts.keys.iter().filter(|key| (1..=LONGEST_EXAMPLE_TEXT).contains(&key.len()));
            short.take(MAX_KEYS).cloned().map(ExampleArguments::Text).collect()
        }
    }
}

/// The candidate number `turn` within the getter's domains.
fn point(getter: &Getter, turn: usize) -> Vec<i128> {
    let argument = |(axis, &Parameter { ty, domain, .. }): (usize, &Parameter)| {
        let tenths: i128 = TENTHS[(turn + axis) % TENTHS.len()];
        match getter.coding {
            Coding::Float => round_float(domain, tenths),
            _ if domain == ty.interval() && getter.parameters.len() > 1 => SMALL_ARGUMENT,
            Coding::Whole => round_integer(domain, tenths),
        }
    };
    getter.parameters.iter().enumerate().map(argument).collect()
}

/// The number with the most trailing zeros that is within a tenth of the domain of the point so
/// many tenths along it.
fn round_integer(Interval { least, most }: Interval, tenths: i128) -> i128 {
    let (aim, slack) = (least + (most - least) * tenths / 10, (most - least) / 10);
    let steps = (1..=u64::MAX.ilog10()).rev().map(|digits| 10_i128.pow(digits));
    let mut rounded = steps.map(|step| (aim + step / 2).div_euclid(step) * step);
    rounded.find(|number| (number - aim).abs() <= slack).unwrap_or(aim)
}

/// The same for a domain of floats, which is given as ranks. Returns the bits of the float with the
/// fewest digits.
fn round_float(ranks: Interval, tenths: i128) -> i128 {
    let [least, most] = [ranks.least, ranks.most].map(|rank| Coding::Float.value_ranked(rank));
    let (aim, slack) = (least + (most - least) * tenths as f64 / 10.0, (most - least) / 10.0);
    let mut rounded =
        (0..f32::DIGITS as usize).flat_map(|digits| format!("{aim:.digits$e}").parse());
    let value: f64 = rounded.find(|value: &f64| (value - aim).abs() <= slack).unwrap_or(aim);
    Coding::Float.number_ranked(Coding::Float.nearest_rank(value).clamp(ranks.least, ranks.most))
}
