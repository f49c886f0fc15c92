//! Leaves each key of a map in one entry, where nested blocks or the user's rule say which.

use std::collections::HashSet;

use dabiao_codegen::builder::Points;

use crate::batch::index::overlaps::{Duplicates, Overlaps, SIGN_BIAS, Span};

/// Gives the entry that each new one comes from. `None` leaves the keys as they are, for the generator to
/// name any conflict.
pub(super) fn settle(
    points: &mut Points,
    overlaps: Overlaps,
    ignores_case: bool,
    agree: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    match (points, overlaps.duplicates) {
        (Points::Texts(keys), Some(rule)) => {
            let (mut winners, mut seen) = (Vec::from_iter(0..keys.len()), HashSet::new());
            if rule == Duplicates::Last {
                winners.reverse();
            }
            winners.retain(|&at| {
                seen.insert(if ignores_case {
                    keys[at].to_ascii_lowercase()
                } else {
                    keys[at].clone()
                })
            });
            winners.sort_unstable();
            *keys = winners.iter().map(|&at| std::mem::take(&mut keys[at])).collect();
            Some(winners)
        }
        (Points::Keys(keys), rule) if rule.is_some() || overlaps.nests => {
            let ends = keys
                .iter()
                .map(|keys| [*keys.start(), *keys.end()].map(|key| key as u128 ^ SIGN_BIAS));
            let mut spans: Vec<Span> =
                ends.zip(0..).map(|([first, last], entry)| Span { first, last, entry }).collect();
            spans.sort_unstable();
            let mut kept: Vec<Span> = Vec::new();
            overlaps.settle(spans.into_iter(), agree, |span| kept.push(span)).ok()?;
            // Labels are numbered in the order of the file.
            kept.sort_by_key(|span| span.entry);
            let signed = |key: u128| (key ^ SIGN_BIAS) as i128;
            *keys = kept.iter().map(|span| signed(span.first)..=signed(span.last)).collect();
            Some(kept.iter().map(|span| span.entry as usize).collect())
        }
        _ => None,
    }
}
