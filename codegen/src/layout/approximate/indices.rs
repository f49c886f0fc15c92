//! Two ways to look at only a few of many indices, which every stage uses: even spacing and
//! bisection.

use std::ops::Range;

/// At most `most` of the indices, evenly spaced. The first and the last are among them.
pub(super) fn evenly_spaced(indices: Range<usize>, most: usize) -> impl Iterator<Item = usize> {
    let count: usize = indices.len().min(most);
    (0..count).map(move |at| indices.start + at * (indices.len() - 1) / (count - 1).max(1))
}

/// The last index of `reached..missed` at which `holds` is true, to within `slack`.
///
/// `holds` is taken to be true at `reached` and false at `missed`, and is asked about neither. If
/// it changes more than once between them, any one of its changes to false is found.
pub(super) fn bisect(
    (mut reached, mut missed): (usize, usize),
    slack: usize,
    holds: impl Fn(usize) -> bool,
) -> usize {
    while missed - reached > slack.max(1) {
        let middle = reached + (missed - reached) / 2;
        if holds(middle) {
            reached = middle;
        } else {
            missed = middle;
        }
    }
    reached
}
