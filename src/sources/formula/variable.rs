//! A formula's variable, with the numbers that it runs over.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use dabiao_codegen::builder::EXACT_UP_TO;

use super::is_name;
use crate::options::message;
use crate::sources::{Error, Spec};
use crate::text::number;

/// It reads and displays as `x=-8..7` or `x=0.001..1000.0`, where both ends count.
#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    /// `None` if an end has a fraction, or is too large to be exact.
    wholes: Option<RangeInclusive<i128>>,
    /// The floats that are nearest to its ends.
    pub floats: RangeInclusive<f32>,
}

impl Variable {
    pub(super) fn wholes(&self) -> Result<RangeInclusive<i128>, Error> {
        self.wholes.clone().ok_or_else(|| {
            Error::usage(message!(
                "the ends of {} are not whole numbers within 2^53; for a float, give {}",
                Spec::DOMAIN.of(self),
                Spec::KEY_TYPE.of("f32")
            ))
        })
    }
}

impl FromStr for Variable {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give a name and two numbers, such as x=0..255 or t=-40..125";
        let (variable, ends): (&str, &str) = text.split_once('=').ok_or(FORM)?;
        let (first, last): (&str, &str) = ends.split_once("..").ok_or(FORM)?;
        if !is_name(variable.trim()) || last.starts_with('.') {
            return Err(FORM);
        }
        let end = |text: &str| -> Result<(Option<i128>, f32), &'static str> {
            let whole: Option<i128> = number::integer(text.as_bytes(), 10).ok().flatten();
            let float: f32 =
                whole.map(|whole| whole as f32).or(text.trim().parse().ok()).ok_or(FORM)?;
            let whole: Option<i128> = whole.filter(|whole| whole.abs() <= EXACT_UP_TO as i128);
            float.is_finite().then_some((whole, float)).ok_or("an end is not a finite f32")
        };
        let (first, last) = (end(first)?, end(last.strip_prefix('=').unwrap_or(last))?);
        let (wholes, floats) =
            (first.0.zip(last.0).map(|(first, last)| first..=last), first.1..=last.1);
        if floats.is_empty() || wholes.as_ref().is_some_and(RangeInclusive::is_empty) {
            return Err("give the lower end first");
        }
        Ok(Self { name: variable.trim().to_owned(), wholes, floats })
    }
}

impl fmt::Display for Variable {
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
        }
    }
}
