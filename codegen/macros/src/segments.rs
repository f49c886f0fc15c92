//! Cuts the keys of all arms into segments that do not overlap, for a table to hold.
//!
//! Arms overlap only where the earlier has a `#[cfg]`, whose outcome a macro cannot see. So the
//! table gives a key's *class*, which stands for all the arms that have the key, and the compiler
//! keeps the first of those that it compiles:
//!
//! ```text
//! #[cfg(unix)] 5..=9 => a,        0..=4: class 1        #[cfg(unix)] Some(0 | 2) => a,
//! 0..=6 => b,                     5..=6: class 2        Some(1 | 2) => b,
//!                                 7..=9: class 0
//! ```

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use syn::{Error, Pat, Result};

use crate::arms::Arm;

/// One alternative of an arm's pattern. A text is given as its number.
pub(crate) struct Alternative<'a> {
    /// The index of the arm.
    pub arm: usize,
    /// The alternative as it is written, for an error to point at.
    pub pattern: &'a Pat,
    pub keys: RangeInclusive<i128>,
}

/// A range of keys that are all in the same arms.
pub(crate) struct Segment {
    pub keys: RangeInclusive<i128>,
    /// An index into [`Segments::classes`].
    pub class: usize,
}

/// The keys of all arms but `_`, as disjoint segments.
pub(crate) struct Segments {
    /// The segments, in the order of their keys.
    pub all: Vec<Segment>,
    /// The arms of each class. The first classes have one arm each, so the keys that only arm n has
    /// are of class n.
    pub classes: Vec<Vec<usize>>,
}

impl Segments {
    /// Finds the segments by a sweep line, which stops wherever an alternative starts or has just
    /// ended. Between two stops, the same alternatives are active.
    ///
    /// It fails if an arm overlaps a later one, unless the earlier has a `#[cfg]`.
    pub fn of(alternatives: &[Alternative<'_>], arms: &[Arm]) -> Result<Self> {
        let mut boundaries: BTreeMap<i128, Vec<usize>> = BTreeMap::new();
        for (number, Alternative { keys, .. }) in alternatives.iter().enumerate() {
            boundaries.entry(*keys.start()).or_default().push(number);
            boundaries.entry(keys.end() + 1).or_default();
        }
        let classes: Vec<Vec<usize>> = (0..arms.len()).map(|arm| vec![arm]).collect();
        let (mut segments, mut active) = (Self { all: Vec::new(), classes }, Vec::<usize>::new());
        for ((&first, starting), &next) in boundaries.iter().zip(boundaries.keys().skip(1)) {
            active.retain(|&number| alternatives[number].keys.contains(&first));
            active.extend(starting);
            active.sort_unstable();
            let mut here: Vec<&Alternative<'_>> =
                active.iter().map(|&at| &alternatives[at]).collect();
            here.dedup_by_key(|one| one.arm);
            if let Some(pair) = here.windows(2).find(|pair| !arms[pair[0].arm].is_conditional()) {
                return Err(overlap_error(pair[0].pattern, pair[1].pattern));
            }
            segments.add(first..=next - 1, here.iter().map(|one| one.arm).collect());
        }
        Ok(segments)
    }

    /// Appends a segment for keys that are in these arms, if they are in any.
    fn add(&mut self, keys: RangeInclusive<i128>, arms: Vec<usize>) {
        let class: usize = match arms[..] {
            [] => return,
            [only] => only,
            _ => self.classes.iter().rposition(|known| *known == arms).unwrap_or_else(|| {
                self.classes.push(arms);
                self.classes.len() - 1
            }),
        };
        self.all.push(Segment { keys, class });
    }

    /// The parts of `whole` that are before, between and after the segments. Some are empty.
    pub fn gaps(&self, whole: &RangeInclusive<i128>) -> impl Iterator<Item = RangeInclusive<i128>> {
        let starts = self.all.iter().map(|one| one.keys.end() + 1);
        let ends = self.all.iter().map(|one| one.keys.start() - 1);
        let (starts, ends) =
            ([*whole.start()].into_iter().chain(starts), ends.chain([*whole.end()]));
        starts.zip(ends).map(|(first, last)| first..=last)
    }
}

/// An error that points at both of two patterns which share a key.
fn overlap_error(earlier: &Pat, later: &Pat) -> Error {
    let mut error = Error::new_spanned(later, "a key here is in an earlier arm too");
    error.combine(Error::new_spanned(earlier, "this is the earlier arm"));
    error
}
