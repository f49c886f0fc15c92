//! A formula's variable, with the whole numbers that it runs over.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::formula::{EXACT_UP_TO, is_name};
use crate::text::number;

/// It reads and displays as `x=-8..7`, where both ends count.
#[derive(Clone)]
pub(crate) struct Variable {
    pub name: String,
    pub range: RangeInclusive<i128>,
}

impl Variable {
    pub(super) fn length(&self) -> u128 {
        self.range.end().abs_diff(*self.range.start()) + 1
    }
}

impl FromStr for Variable {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give a name and two whole numbers, such as x=0..255 or t=-40..125";
        let (variable, ends): (&str, &str) = text.split_once('=').ok_or(FORM)?;
        let (first, last): (&str, &str) = ends.split_once("..").ok_or(FORM)?;
        if !is_name(variable.trim()) || last.starts_with('.') {
            return Err(FORM);
        }
        let end = |text: &str| {
            let end: Option<i128> = number::integer(text.as_bytes()).map_err(|_| FORM)?;
            end.filter(|end| end.abs() <= EXACT_UP_TO as i128).ok_or("an end is beyond 2^53")
        };
        let range = end(first)?..=end(last.strip_prefix('=').unwrap_or(last))?;
        if range.is_empty() {
            return Err("give the lower end first");
        }
        Ok(Self { name: variable.trim().to_owned(), range })
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}..{}", self.name, self.range.start(), self.range.end())
    }
}
