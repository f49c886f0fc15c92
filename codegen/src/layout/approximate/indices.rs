//! x

use std::ops::Range;

/// At most so many of these indices, evenly spread, with both ends.
pub(super) fn evenly_spaced(indices: Range<usize>, most: usize) -> impl Iterator<Item = usize> {
    let count: usize = indices.len().min(most);
    (0..count).map(move |at| indices.start + at * (indices.len() - 1) / (count - 1).max(1))
}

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
