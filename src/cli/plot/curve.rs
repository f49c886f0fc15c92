//! The panels of a table's values and of its lookup's error.

use std::ops::RangeInclusive;

use dabiao_codegen::{Accuracy, Lookup};

use super::axis::Axis;
use super::envelope::{self, Envelope};
use super::number::{Millionths, ONE, from_float, from_whole, spelled};
use super::panel::{Panel, Pen, WIDTH};

const GIVEN: Pen = Pen::solid("#90d743", 5.0);
const RESULT: Pen = Pen::solid("#31688e", 1.2);
const BOUND: Pen = Pen { is_dashed: true, ..Pen::solid("#d84315", 1.5) };

/// A bound of more than so many times the largest error would flatten it, and is left out.
const LOOSEST_BOUND: i128 = 20;

pub(super) struct Curve<'a> {
    domain: &'a [RangeInclusive<i128>],
    /// The first and the last x: the index, or for several dimensions the position.
    ends: [i128; 2],
    accuracy: Option<Accuracy>,
    given: Envelope,
    results: Envelope,
    errors: Envelope,
}

impl<'a> Curve<'a> {
    pub fn new(
        domain: &'a [RangeInclusive<i128>],
        values: impl ExactSizeIterator<Item = Millionths>,
        lookup: &Lookup,
    ) -> Self {
        let (length, accuracy) = (values.len(), lookup.accuracy());
        let start: i128 = if let [only] = domain { *only.start() } else { 0 };
        let [mut given, mut results, mut errors] =
            [(); 3].map(|()| Envelope::new(start, length, WIDTH));
        let mut indices: Vec<i128> = domain.iter().map(|range| *range.start()).collect();
        for value in values {
            // The verifier has shown that an exact lookup gives back its values.
            let result =
                accuracy.and_then(|_| lookup.get(&indices)?.pop()).map_or(value, from_whole);
            given.push(value);
            results.push(result);
            errors.push(result - value);
            advance(&mut indices, domain);
        }
        let ends: [i128; 2] = [start, start + length as i128 - 1];
        Self { domain, ends, accuracy, given, results, errors }
    }

    pub fn values_panel(&self) -> Panel {
        let both = [self.given.ends(), self.results.ends()];
        let up = Axis::linear("value", envelope::ends(both.into_iter().flatten()), ONE);
        let mut panel = Panel::new(280, self.across(), up);
        for (pen, series, meaning) in
            [(GIVEN, &self.given, "given"), (RESULT, &self.results, "lookup")]
        {
            panel.series(pen, series);
            panel.line_key(pen, meaning);
        }
        panel
    }

    pub fn error_panel(&self) -> Panel {
        let [least, most] = self.errors.ends();
        let largest: Millionths = most.max(-least);
        let bound: Option<Millionths> = self.accuracy.map(|accuracy| from_float(accuracy.bound));
        let shown = bound.filter(|&bound| bound <= largest.max(ONE) * LOOSEST_BOUND);
        let reach: Millionths = Some(shown.unwrap_or(largest)).filter(|&r| r > 0).unwrap_or(ONE);
        let mut panel = Panel::new(170, self.across(), Axis::linear("error", [-reach, reach], 1));
        panel.series(RESULT, &self.errors);
        panel.line_key(RESULT, "lookup − given");
        if let Some(bound) = shown {
            panel.level(BOUND, bound);
            panel.level(BOUND, -bound);
            panel.line_key(BOUND, &format!("allowed: ±{}", spelled(bound)));
        } else if bound.is_some() {
            panel.line_key(BOUND, "allowed: far beyond this scale");
        }
        panel
    }

    fn across(&self) -> Axis {
        let size = |range: &RangeInclusive<i128>| (range.end() - range.start() + 1).to_string();
        let sizes: Vec<String> = self.domain.iter().map(size).collect();
        let caption: String = match sizes.len() {
            1 => "index".to_owned(),
            _ => format!("position among {}, in row-major order", sizes.join(" × ")),
        };
        Axis::linear(&caption, self.ends.map(from_whole), ONE)
    }
}

/// Moves to the next point in row-major order.
fn advance(indices: &mut [i128], domain: &[RangeInclusive<i128>]) {
    for (index, range) in indices.iter_mut().zip(domain).rev() {
        if *index < *range.end() {
            *index += 1;
            return;
        }
        *index = *range.start();
    }
}
