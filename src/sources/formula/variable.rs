//! A variable of a formula or a function, with the numbers that it runs over, as `--domain` gives
//! it.
//!
//! The ends are kept both as integers and as floats, since it is `--key-type` that says which are
//! wanted.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use dabiao_codegen::builder::EXACT_UP_TO;
use dabiao_codegen::builder::parse::{self, is_name};

use crate::options::message;
use crate::sources::{Error, Spec};
use crate::text::number;

/// A name and a range. It parses from and displays as `x=-8..7` or `x=0.001..1000.0`, where both
/// ends count. An end may be a constant formula, as in `x=-pi..pi`.
///
/// Whole numbers may have a step. `n=500..2500:1000` is 500, 1500 and 2500, whose indices in the
/// table are 0, 1 and 2: each is its number divided by the step, and rounded down.
#[derive(Clone)]
pub(crate) struct DomainVariable {
    pub name: String,
    /// The range in whole numbers. `None` if an end has a fraction, or is too large to be exact.
    wholes: Option<RangeInclusive<i128>>,
    /// The floats that are nearest to its ends.
    pub floats: RangeInclusive<f32>,
    step: i128,
}

impl DomainVariable {
    pub fn has_step(&self) -> bool {
        self.step > 1
    }

    /// The number that an index of the table stands for.
    pub(super) fn argument(&self, index: i128) -> i128 {
        let first: i128 = self.wholes.as_ref().map_or(0, |wholes| *wholes.start());
        index * self.step + first.rem_euclid(self.step)
    }

    /// The table's indices, or an error that suggests a float.
    pub(super) fn wholes(&self) -> Result<RangeInclusive<i128>, Error> {
        let indices = |wholes: &RangeInclusive<i128>| {
            let first: i128 = wholes.start().div_euclid(self.step);
            first..=first + (wholes.end() - wholes.start()) / self.step
        };
        self.wholes.as_ref().map(indices).ok_or_else(|| {
            Error::usage(message!(
                "the ends of {} are not whole numbers within 2^53; for a float, give {}",
                Spec::DOMAIN.of(self),
                Spec::KEY_TYPE.of("f32")
            ))
        })
    }
}

/// The value of a formula that has no variable, such as `pi/2`.
pub(crate) fn constant(text: &str) -> Option<f64> {
    parse::formula(text, &[]).ok()?.at(&[]).ok()
}

impl FromStr for DomainVariable {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give a name and two numbers, such as x=0..255 or t=-pi..pi";
        let (variable, ends): (&str, &str) = text.split_once('=').ok_or(FORM)?;
        let (first, last): (&str, &str) = ends.split_once("..").ok_or(FORM)?;
        if !is_name(variable.trim()) || last.starts_with('.') {
            return Err(FORM);
        }
        let end = |text: &str| -> Result<(Option<i128>, f32), &'static str> {
            let (whole, float): (Option<i128>, f32) =
                match (number::integer(text.as_bytes(), 10).ok().flatten(), text.trim().parse()) {
                    (Some(whole), _) => (Some(whole), whole as f32),
                    (None, Ok(float)) => (None, float),
                    (None, Err(_)) => {
                        let value: f64 = constant(text).ok_or(FORM)?;
                        ((value.fract() == 0.0).then_some(value as i128), value as f32)
                    }
                };
            let whole: Option<i128> = whole.filter(|whole| whole.abs() <= EXACT_UP_TO as i128);
            float.is_finite().then_some((whole, float)).ok_or("an end is not a finite f32")
        };
        // A formula for the end may have a colon of its own, after a question mark.
        let (last, step) =
            last.rsplit_once(':').filter(|_| !last.contains('?')).unwrap_or((last, "1"));
        let step: i128 =
            end(step)?.0.filter(|&step| step > 0).ok_or("a step is a whole number from 1 on")?;
        let (first, last) = (end(first)?, end(last.strip_prefix('=').unwrap_or(last))?);
        let (wholes, floats) =
            (first.0.zip(last.0).map(|(first, last)| first..=last), first.1..=last.1);
        if floats.is_empty() || wholes.as_ref().is_some_and(RangeInclusive::is_empty) {
            return Err("give the lower end first");
        }
        Ok(Self { name: variable.trim().to_owned(), wholes, floats, step })
    }
}

impl fmt::Display for DomainVariable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.wholes {
            Some(wholes) => write!(formatter, "{}={}..{}", self.name, wholes.start(), wholes.end()),
            None => write!(
                formatter,
                "{}={:?}..{:?}",
                self.name,
                self.floats.start(),
                self.floats.end()
            ),
        }?;
        if self.has_step() { write!(formatter, ":{}", self.step) } else { Ok(()) }
    }
}
