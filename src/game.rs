//! The Attacker-Defender Game.
//!
//! The defender has health h and energy d, the attacker energy a. Each round both secretly show an
//! amount from 1 up to their energy. Whoever shows more pays it, and on a tie both pay. The
//! defender loses a point of health when outbid, and gains one by outbidding. The attacker wins
//! once h = 0, loses once a < h, and otherwise wins once d = 0.
//!
//! A state's value is the attacker's chance of winning when both sides play optimally. For each h
//! and d, the attacker's energy falls into three stretches: a certain loss below the
//! [`threshold`], a certain win from a = h + d, and between them the states in which both need a
//! mixed strategy. The table stores only those mixed states.
//!
//! No lookup here has a loop, and none has a division.

use core::fmt;

use crate::tables;

/// The most energy that either player may have. Health may be any `u32`.
pub const MAX_ENERGY: u32 = tables::MAX_ENERGY;

const MILLION: u32 = 1_000_000;

/// A chance, correctly rounded to six decimals (half to even). The default is zero.
///
/// ```
/// let chance = dabiao::game::win_probability(3, 10, 12).unwrap();
/// assert_eq!(chance.millionths(), 504_480);
/// assert_eq!(chance.to_f64(), 0.50448);
/// assert_eq!(format!("{chance:>10}"), "  0.504480");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probability(pub(crate) u32);

impl Probability {
    /// The chance in millionths, from 0 to 1,000,000.
    #[inline]
    #[must_use]
    pub const fn millionths(self) -> u32 {
        self.0
    }

    /// The `f64` nearest to the six decimals.
    #[inline]
    #[must_use]
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / MILLION as f64
    }
}

/// Always six decimals, padded like an integer. For fewer, format [`Probability::to_f64`].
impl fmt::Display for Probability {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = *b"0.000000";
        let mut rest = self.0;
        for digit in text.iter_mut().rev().filter(|byte| **byte != b'.') {
            *digit += (rest % 10) as u8;
            rest /= 10;
        }
        formatter.pad_integral(true, "", core::str::from_utf8(&text).map_err(|_| fmt::Error)?)
    }
}

/// How a state stands for the attacker, when both sides play their best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The attacker wins, whatever the defender does.
    CertainWin,
    /// The attacker loses, whatever they try.
    CertainLoss,
    /// Either may win, and both have to randomise.
    Mixed,
}

/// The attacker's chance of winning, or `None` if an energy exceeds [`MAX_ENERGY`].
///
/// ```
/// use dabiao::game::win_probability;
///
/// assert_eq!(win_probability(1, 2, 2).unwrap().to_string(), "0.500000");
/// assert_eq!(win_probability(1, 50, 2), None);
/// ```
#[cfg_attr(
    target_arch = "avr",
    deprecated = "on AVR this takes 4.5 KB of RAM; `dabiao-gen emit game --lang c` keeps it in flash"
)]
#[inline]
#[must_use]
pub const fn win_probability(
    health: u32,
    defender_energy: u32,
    attacker_energy: u32,
) -> Option<Probability> {
    match tables::game_get(health, defender_energy, attacker_energy) {
        Some(millionths) => Some(Probability(millionths)),
        None => None,
    }
}

/// The least energy that gives the attacker any chance, r(h, d).
///
/// `None` if it, or the defender's energy, exceeds [`MAX_ENERGY`].
///
/// ```
/// use dabiao::game::threshold;
///
/// assert_eq!(threshold(1, 9), Some(5));
/// assert_eq!(threshold(40, 40), None);
/// ```
#[inline]
#[must_use]
pub const fn threshold(health: u32, defender_energy: u32) -> Option<u32> {
    match tables::game_threshold(health, defender_energy) {
        Some(energy) if energy <= MAX_ENERGY => Some(energy),
        _ => None,
    }
}

/// Whether the result is certain, or `None` if an energy exceeds [`MAX_ENERGY`].
///
/// The rounded probability cannot tell: some mixed states round to 1.
///
/// ```
/// use dabiao::game::{Outcome, outcome, win_probability};
///
/// assert_eq!(win_probability(1, 49, 49).unwrap().to_string(), "1.000000");
/// assert_eq!(outcome(1, 49, 49), Some(Outcome::Mixed));
/// assert_eq!(outcome(1, 48, 49), Some(Outcome::CertainWin));
/// ```
#[inline]
#[must_use]
pub const fn outcome(health: u32, defender_energy: u32, attacker_energy: u32) -> Option<Outcome> {
    if defender_energy > MAX_ENERGY || attacker_energy > MAX_ENERGY {
        return None;
    }
    if health == 0 || attacker_energy >= health.saturating_add(defender_energy) {
        return Some(Outcome::CertainWin);
    }
    match threshold(health, defender_energy) {
        Some(least) if attacker_energy >= least => Some(Outcome::Mixed),
        _ => Some(Outcome::CertainLoss),
    }
}
