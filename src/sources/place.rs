//! Where in its source an entry comes from.

use std::fmt;

/// It displays as `line 3` or `entry 2`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Line(u64),
    /// A compiled array has no lines. This counts its entries from 0, as its index does.
    Entry(usize),
}

impl Place {
    pub fn say(self, reason: impl fmt::Display) -> String {
        format!("{self}: {reason}")
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Entry(entry) => write!(formatter, "entry {entry}"),
        }
    }
}
