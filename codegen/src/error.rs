//! The crate's one error type, and its messages.
//!
//! Most variants are about the caller's input, and their messages say what to change. A few report
//! a failed proof, which is a bug in the generator, and say so.

use std::fmt;
use std::ops::RangeInclusive;

use crate::Target;
#[cfg(feature = "problems")]
use crate::matrix_game::Bracket;
use crate::program::Interval;
#[cfg(feature = "problems")]
use crate::state::State;

/// Why a table could not be made.
///
/// `Debug` gives the same message as `Display`, since that is what `main` prints when it returns
/// one.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A name that is not an identifier in every language that is printed.
    Name(String),
    /// A linker section with characters that cannot be written safely.
    Section(String),
    /// A setting or an argument outside its limits.
    OutOfRange {
        /// What the number stands for.
        what: &'static str,
        /// The number given.
        value: u128,
        /// The least allowed.
        min: u128,
        /// The most allowed.
        max: u128,
    },
    /// Values or indices that no one integer type of up to 64 bits holds.
    TooWide(RangeInclusive<i128>),
    /// A slice that does not have one value for each point of the domain.
    Length {
        /// The size of the domain.
        expected: usize,
        /// The length of the slice.
        found: usize,
    },
    /// A game state whose bracket does not settle what has to be stored.
    #[cfg(feature = "problems")]
    Unproved {
        /// The state.
        state: State,
        /// The best that was proved.
        bracket: Bracket,
    },
    /// A game state at which the rules contradict a threshold. This is a bug in the generator.
    #[non_exhaustive]
    #[cfg(feature = "problems")]
    Refuted {
        /// The state.
        state: State,
    },
    /// A lookup that fails to give back its table. This is a bug in the generator.
    Mismatch {
        /// The arguments at which it fails.
        arguments: Vec<i128>,
    },
    /// A lookup whose proof fails in another way. This is a bug in the generator too.
    #[non_exhaustive]
    ProofFailed {
        /// The step that failed, and why.
        step: String,
        /// The arguments at which it fails. There are none if no one point shows the fault.
        arguments: Vec<i128>,
    },
    /// A name that no [`Target`] has.
    Target(String),
    /// A name that no [`MathFunction`](crate::MathFunction) has.
    #[non_exhaustive]
    NoMathFunction {
        /// The start of the name.
        name: String,
        /// The names that there are.
        known: Vec<&'static str>,
    },
    /// A budget that no layout keeps.
    #[non_exhaustive]
    Budget {
        /// What it counts.
        unit: &'static str,
        /// The most allowed.
        budget: u64,
        /// The least that a layout needs, within the other budgets.
        nearest: u64,
    },
    /// A [`Tolerance`](crate::Tolerance) that is no number, or is negative.
    Tolerance(String),
    /// A tolerance that is given as a share of the values' span, and comes to more than most of the
    /// values themselves.
    #[non_exhaustive]
    Swamped {
        /// The share, as a percentage.
        share: String,
        /// The error that it would allow.
        units: String,
    },
    /// A curve's value that is not a number, or is too large for 64 bits.
    #[non_exhaustive]
    NotFinite {
        /// The indices of the value. There are none for the default.
        arguments: Vec<i128>,
    },
    /// A curve's value that lies too far from every whole number.
    #[non_exhaustive]
    TooPrecise {
        /// The indices of the value.
        arguments: Vec<i128>,
    },
    /// A function whose proof, or the sampling before it, would take too much work.
    #[non_exhaustive]
    Undecided {
        /// The argument near which the limit of work was reached.
        near: String,
    },
    /// A function for which no lookup was found that keeps within the allowed error.
    #[non_exhaustive]
    Unfitted {
        /// An argument near which the function is hard to approximate.
        near: String,
        /// A sentence on why, or nothing.
        advice: &'static str,
    },
    /// An axis of a map that is out of order, too short or too long.
    #[non_exhaustive]
    Axis {
        /// 0 for the rows' axis, and 1 for the columns'.
        axis: usize,
        /// The breakpoint at fault, counted from 0.
        place: usize,
        /// What is wrong, as a clause that follows the axis's name.
        reason: String,
    },
    /// A cell of a map that is not a number, or is too large.
    #[non_exhaustive]
    Cell {
        /// Its two breakpoints.
        at: String,
    },
    /// A formula that cannot be read.
    #[non_exhaustive]
    Formula {
        /// The column of the fault, counted from 1.
        column: usize,
        /// What is wrong there.
        reason: String,
    },
    /// An exact point that is not among the table's arguments.
    #[non_exhaustive]
    NoArgument {
        /// The point as it was given.
        argument: String,
    },
    /// A function that has no finite value somewhere in its domain.
    #[non_exhaustive]
    Undefined {
        /// The first such argument that was found.
        at: String,
        /// The step that fails there, if that is known.
        fault: Option<String>,
    },
    /// A curve that both rises and falls by more than its tolerance can hide.
    #[non_exhaustive]
    NotMonotone {
        /// Two indices between which it has to rise. A float is given by its place among all
        /// floats.
        rise: [i128; 2],
        /// Two between which it has to fall.
        fall: [i128; 2],
        /// Both pairs, as their arguments are written.
        shown: Box<[[String; 2]; 2]>,
    },
    /// A key that is given twice, with different values.
    #[non_exhaustive]
    Repeated {
        /// The first such key.
        key: i128,
        /// The places of the two entries, from 0.
        entries: [usize; 2],
    },
    /// A key of text that is given twice, with different values.
    #[non_exhaustive]
    RepeatedText {
        /// The start of its second spelling.
        key: String,
        /// The places of the two entries, from 0.
        entries: [usize; 2],
    },
    /// Tokens that are not one Rust expression, or a text that is not one Rust type.
    #[non_exhaustive]
    Syntax {
        /// The start of what was given.
        text: String,
    },
    /// A label that is listed twice.
    #[non_exhaustive]
    Collision {
        /// The text as it was given.
        text: String,
        /// The text that it repeats.
        other: Option<String>,
        /// What both would be called.
        identifier: String,
    },
    /// A value that the type asked for does not hold.
    #[non_exhaustive]
    Misfit {
        /// The value.
        value: i128,
        /// What the type holds.
        allowed: RangeInclusive<i128>,
    },
    /// A text that is not one of Rust's visibilities.
    #[non_exhaustive]
    Visibility {
        /// The text as it was given.
        text: String,
    },
    /// A request that does not apply to this kind of table. The text says why.
    Unsupported(&'static str),
}

impl Error {
    /// Whether the error may only show that a curve, fitted to samples, is off somewhere between
    /// them. The search then tries another layout, rather than reporting a bug.
    pub(crate) fn may_come_from_sampling(&self) -> bool {
        match self {
            Self::Mismatch { arguments } | Self::ProofFailed { arguments, .. } => {
                !arguments.is_empty()
            }
            _ => matches!(self, Self::Undecided { .. }),
        }
    }

    /// Fails with [`Error::Misfit`] unless `allowed` holds both ends of `values`.
    pub(crate) fn check_fits(allowed: Interval, values: Interval) -> Result<(), Self> {
        match [values.least, values.most].into_iter().find(|&value| !allowed.has(value)) {
            Some(value) => Err(Self::Misfit { value, allowed: allowed.least..=allowed.most }),
            None => Ok(()),
        }
    }

    /// Fails with [`Error::OutOfRange`] unless `value` is from `min` to `max`. `what` names the
    /// value in the message.
    pub(crate) fn check_range(
        what: &'static str,
        value: u128,
        min: u128,
        max: u128,
    ) -> Result<(), Self> {
        if (min..=max).contains(&value) {
            Ok(())
        } else {
            Err(Self::OutOfRange { what, value, min, max })
        }
    }
}

/// Writes the message of [`Error::OutOfRange`], which `TextExcess` shares.
pub(crate) fn write_out_of_range(
    formatter: &mut fmt::Formatter<'_>,
    what: &str,
    value: u128,
    [min, max]: [u128; 2],
) -> fmt::Result {
    match min == max {
        true => write!(formatter, "{what} must be {min}, not {value}"),
        false => write!(formatter, "{what} must be from {min} to {max}, not {value}"),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(
                formatter,
                "the name {name:?} is not an identifier: use up to 64 ASCII letters, digits \
                 and underscores, starting with a letter"
            ),
            Self::Section(section) => write!(
                formatter,
                "the section {section:?} is not a section name: use up to 64 ASCII letters, \
                 digits and the marks . _ $"
            ),
            Self::Target(name) => {
                write!(
                    formatter,
                    "there is no target {name:?}: use one of {}",
                    Target::names().join(", ")
                )
            }
            Self::NoMathFunction { name, known } => {
                write!(formatter, "there is no function {name:?}: use one of {}", known.join(", "))
            }
            Self::Budget { unit, budget, nearest } => {
                write!(
                    formatter,
                    "no layout keeps within {budget} {unit}: the nearest takes {nearest}"
                )
            }
            Self::Tolerance(text) => write!(
                formatter,
                "{text:?} is not an error to allow: give a number that is not negative, such as \
                 1.5, or a share of the values' span, such as 0.1%. A share of each value is a relative error"
            ),
            Self::Swamped { share, units } => write!(
                formatter,
                "{share} of the values' span is {units}, which is more than most of the values: \
                 allow a relative error, or give the error in units"
            ),
            Self::NotFinite { arguments } if arguments.is_empty() => {
                formatter.write_str("the default is not a number that 64 bits hold")
            }
            Self::NotFinite { arguments } => {
                write!(formatter, "the value at {arguments:?} is not a number that 64 bits hold")
            }
            Self::TooPrecise { arguments } => write!(
                formatter,
                "no whole number lies within the allowed error of the value at {arguments:?}: \
                 allow at least 0.5, or scale the values up"
            ),
            Self::Undecided { near } => write!(
                formatter,
                "the error cannot be proved within the limit of work, which ran out near {near}: \
                 the function jumps or turns too often there, or the error leaves no room for \
                 rounding"
            ),
            Self::Unfitted { near, advice } => write!(
                formatter,
                "no lookup keeps within the allowed error near {near}: allow a larger error, or \
                 leave that part out of the domain{}{advice}",
                if advice.is_empty() { "" } else { ". " }
            ),
            Self::Axis { axis, reason, .. } => {
                write!(formatter, "the {} axis {reason}", ["rows'", "columns'"][*axis])
            }
            Self::Cell { at } => {
                write!(formatter, "the cell at {at} is not a number within 2^40 of zero")
            }
            Self::Formula { column, reason } => {
                write!(formatter, "the formula, column {column}: {reason}")
            }
            Self::NoArgument { argument } => {
                write!(
                    formatter,
                    "{argument} cannot be an exact point, since it is no argument of the table"
                )
            }
            Self::Undefined { at, fault } => {
                let fault: String = fault.iter().map(|fault| format!(", where {fault}")).collect();
                write!(formatter, "the function has no finite value at {at}{fault}")
            }
            Self::NotMonotone { shown, .. } => write!(
                formatter,
                "the curve cannot be monotone within the allowed error: it rises from {} \
                 to {}, and falls from {} to {}",
                shown[0][0], shown[0][1], shown[1][0], shown[1][1]
            ),
            Self::Repeated { key, entries: [one, other] } => write!(
                formatter,
                "the key {key} has different values in entries {one} and {other}, counting from 0"
            ),
            Self::RepeatedText { key, entries: [one, other] } => write!(
                formatter,
                "the key {key:?} has different values in entries {one} and {other}, counting from 0"
            ),
            Self::Syntax { text } => write!(
                formatter,
                "{text:?} is not valid here: a value must be one Rust expression, and its type one type"
            ),
            Self::Collision { text, .. } => {
                write!(formatter, "the label {text:?} is listed twice: rename one")
            }
            Self::Misfit { value, allowed } => write!(
                formatter,
                "the value {value} is outside the result's type, which runs from {} to {}",
                allowed.start(),
                allowed.end()
            ),
            Self::Visibility { text } => write!(
                formatter,
                "{text:?} is not a visibility: use pub, pub(crate), pub(super), pub(in path) or nothing"
            ),
            Self::Unsupported(reason) => formatter.write_str(reason),
            Self::OutOfRange { what, value, min, max } => {
                write_out_of_range(formatter, what, *value, [*min, *max])
            }
            Self::TooWide(range) => {
                write!(formatter, "no 64-bit type holds both {} and {}", range.start(), range.end())
            }
            Self::Length { expected, found } => {
                write!(formatter, "the domain has {expected} entries, but {found} values are given")
            }
            #[cfg(feature = "problems")]
            Self::Unproved { state, bracket } => write!(
                formatter,
                "cannot prove the game at (h, d, a) = {state}: the best bracket is {bracket}"
            ),
            #[cfg(feature = "problems")]
            Self::Refuted { state } => write!(
                formatter,
                "the game's rules refute a threshold at (h, d, a) = {state}; this is a bug in \
                 dabiao-codegen"
            ),
            Self::ProofFailed { step, arguments } => {
                let place =
                    if arguments.is_empty() { String::new() } else { format!(" at {arguments:?}") };
                write!(formatter, "the proof fails{place}: {step}; this is a bug in dabiao-codegen")
            }
            Self::Mismatch { arguments } => write!(
                formatter,
                "the generated lookup is wrong at {arguments:?}; this is a bug in dabiao-codegen"
            ),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
