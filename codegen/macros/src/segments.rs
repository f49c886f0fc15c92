//! Cuts the keys of all arms into segments that do not overlap, for a table to hold.
//!
//! Arms overlap only where the earlier has a `#[cfg]`, whose outcome a macro cannot see. So the table
//! gives a key's *class*, which stands for all the arms that have the key, and the compiler keeps
//! the first of those that it compiles:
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
    pub arm: usize,
    pub pattern: &'a Pat,
    pub keys: RangeInclusive<i128>,
}

pub(crate) struct Segment {
    pub keys: RangeInclusive<i128>,
    pub class: usize,
}

pub(crate) struct Segments {
    /// In the order of their keys.
    pub all: Vec<Segment>,
    /// The arms of each class. An arm's own number is the class of the keys that only it has.
    pub classes: Vec<Vec<usize>>,
}

impl Segments {
    /// Sweeps over the places at which an alternative starts or has ended.
    pub fn of(alternatives: &[Alternative<'_>], arms: &[Arm]) -> Result<Self> {
        let mut changes: BTreeMap<i128, Vec<usize>> = BTreeMap::new();
        for (number, Alternative { keys, .. }) in alternatives.iter().enumerate() {
            changes.entry(*keys.start()).or_default().push(number);
            changes.entry(keys.end() + 1).or_default();
        }
        let classes: Vec<Vec<usize>> = (0..arms.len()).map(|arm| vec![arm]).collect();
        let (mut segments, mut open) = (Self { all: Vec::new(), classes }, Vec::<usize>::new());
        for ((&first, starting), &next) in changes.iter().zip(changes.keys().skip(1)) {
            open.retain(|&number| alternatives[number].keys.contains(&first));
            open.extend(starting);
            open.sort_unstable();
            let mut here: Vec<&Alternative<'_>> =
                open.iter().map(|&at| &alternatives[at]).collect();
            here.dedup_by_key(|one| one.arm);
            if let Some(pair) = here.windows(2).find(|pair| !arms[pair[0].arm].is_conditional()) {
                return Err(repeated(pair[0].pattern, pair[1].pattern));
            }
            segments.add(first..=next - 1, here.iter().map(|one| one.arm).collect());
        }
        Ok(segments)
    }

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

fn repeated(earlier: &Pat, later: &Pat) -> Error {
    let mut error = Error::new_spanned(later, "a key here is in an earlier arm too");
    error.combine(Error::new_spanned(earlier, "this is the earlier arm"));
    error
}
