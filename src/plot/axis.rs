//! An axis: maps numbers to places along one side of a panel, and labels its ticks.
//!
//! The ticks are "nice numbers": their step is the smallest of 1, 2, 5, 10, 20 and so on that cuts
//! the axis into fewer than eight steps. Where the labels would be too long, a common offset or
//! power of ten moves into the caption.
//!
//! ```text
//! −130 to 255         y                                 −100  0  100  200
//! 0 to 2⁶⁴ − 1        y, in units of 1e18               0  5  10  15
//! 2⁶⁴ − 4 to 2⁶⁴ − 1  y − 18,446,744,073,709,551,612    0  1  2  3
//! ```

use super::number::{Millionths, ONE, formatted};

/// A longer label would run into its neighbour, or into the caption.
const LONGEST_LABEL: usize = 10;
const MAX_STEPS: i128 = 8;

pub(super) struct Axis {
    low: Millionths,
    high: Millionths,
    is_logarithmic: bool,
    /// Each tick's number and label.
    pub ticks: Vec<(Millionths, String)>,
    pub caption: String,
}

impl Axis {
    /// An axis from `least` to `most`, with some room at both ends. Ticks are at least `finest`
    /// apart.
    pub fn linear(caption: &str, [least, most]: [Millionths; 2], finest: Millionths) -> Self {
        let room: Millionths = if least == most { finest } else { (most - least) / 30 + 1 };
        let (low, high) = (least - room, most + room);
        let step: Millionths =
            round_numbers(finest).find(|step| (high - low) / step < MAX_STEPS).unwrap_or(finest);
        // The multiples of the step, from `low` rounded up to `high` rounded down.
        let (first, last) = (-(-low).div_euclid(step), high.div_euclid(step));
        let places: Vec<Millionths> = (first..=last).map(|count| count * step).collect();
        let notation = TickNotation::fitting(&places, step);
        let ticks = places.into_iter().map(|place| (place, notation.label(place))).collect();
        Self { low, high, is_logarithmic: false, ticks, caption: notation.caption(caption) }
    }

    /// An axis that ends at the round numbers beyond `least` and `most`, which are at least 1.
    pub fn logarithmic(caption: &str, [least, most]: [Millionths; 2]) -> Self {
        let low = round_numbers(ONE).take_while(|&round| round < least).last().unwrap_or(ONE / 2);
        let high = round_numbers(ONE).find(|&round| round > most).unwrap_or(most);
        let mut places: Vec<Millionths> =
            round_numbers(ONE).filter(|round| (low..=high).contains(round)).collect();
        if places.len() > MAX_STEPS as usize + 2 {
            places.retain(|&place| place == 10_i128.pow(place.ilog10()));
        }
        let ticks = places.into_iter().map(|place| (place, formatted(place))).collect();
        Self { low, high, is_logarithmic: true, ticks, caption: caption.to_owned() }
    }

    /// How far along the axis a number lies, from 0 to 1. One beyond an end is clamped.
    pub fn fraction(&self, number: Millionths) -> f64 {
        let distance = |to: Millionths| match self.is_logarithmic {
            true => (to as f64 / self.low as f64).ln(),
            false => (to - self.low) as f64,
        };
        distance(number.clamp(self.low, self.high)) / distance(self.high)
    }
}

/// 1, 2, 5, 10, 20 and so on, times `first`.
fn round_numbers(first: Millionths) -> impl Iterator<Item = Millionths> {
    let decades = std::iter::successors(Some(first), |decade| decade.checked_mul(10));
    decades.flat_map(|decade| [1, 2, 5].map(|digit| decade.saturating_mul(digit)))
}

/// A tick stands for its label × 10^`exponent` + `base`.
#[derive(Clone, Copy)]
struct TickNotation {
    base: Millionths,
    exponent: u32,
}

impl TickNotation {
    /// The plainest notation whose labels are short: none, a power of ten, an offset, or else both.
    fn fitting(places: &[Millionths], step: Millionths) -> Self {
        let exponent: u32 = (step / ONE).max(1).ilog10() / 3 * 3;
        let first: Millionths = places.first().copied().unwrap_or(0);
        let is_short = |notation: &Self| {
            places.iter().all(|&place| notation.label(place).chars().count() <= LONGEST_LABEL)
        };
        let plainer = [(0, 0), (0, exponent), (first, 0)];
        let mut plainer = plainer.into_iter().map(|(base, exponent)| Self { base, exponent });
        plainer.find(is_short).unwrap_or(Self { base: first, exponent })
    }

    fn label(self, place: Millionths) -> String {
        formatted((place - self.base) / 10_i128.pow(self.exponent))
    }

    fn caption(self, name: &str) -> String {
        let shifted: String = match self.base {
            0 => name.to_owned(),
            ..0 => format!("{name} + {}", formatted(-self.base)),
            _ => format!("{name} − {}", formatted(self.base)),
        };
        match self.exponent {
            0 => shifted,
            exponent => format!("{shifted}, in units of 1e{exponent}"),
        }
    }
}

#[test]
fn ticks_are_round_short_and_distinct() {
    let described = |least: i128, most: i128| {
        let axis = Axis::linear("y", [least * ONE, most * ONE], ONE);
        let labels: Vec<String> = axis.ticks.into_iter().map(|(_, label)| label).collect();
        format!("{}: {}", axis.caption, labels.join(" "))
    };
    let top = i128::from(u64::MAX);
    assert_eq!(described(7, 7), "y: 6 7 8");
    assert_eq!(described(-130, 255), "y: −100 0 100 200");
    assert_eq!(described(0, top), "y, in units of 1e18: 0 5 10 15");
    assert_eq!(described(top - 3, top), "y − 18,446,744,073,709,551,612: 0 1 2 3");
}
