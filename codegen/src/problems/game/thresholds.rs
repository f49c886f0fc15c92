//! The threshold DP: r(h, d), the least energy that gives the attacker any chance of winning.
//!
//! The attacker has a chance exactly if some run of lucky guesses wins. So suppose that the
//! defender's amount y is known, and ask how much energy the attacker needs to answer it and still
//! have a chance. There are three answers worth trying:
//!
//! | answer | the attacker shows | next (h, d) | energy needed |
//! |---|---|---|---|
//! | outbid | y + 1 | (h − 1, d) | y + 1 + r(h − 1, d) |
//! | tie | y | (h, d − y) | y + r(h, d − y) |
//! | underbid, if y ≥ 2 | 1, and pays nothing | (h + 1, d − y) | r(h + 1, d − y) |
//!
//! The attacker takes the cheapest answer, and the defender the y that makes that dearest. The base
//! cases are r(0, d) = 0 and r(h, 0) = h. An entry needs only entries of a lower d, or of the same
//! d and a lower h, so the table is filled by rising d and then rising h.
//!
//! For r(1, 3), the earlier entries are r(1, 1) = r(1, 2) = 2 and r(2, 1) = 3:
//!
//! ```text
//! y    outbid       tie          underbid    cheapest
//! 1    2 + 0 = 2    1 + 2 = 3    -           2
//! 2    3 + 0 = 3    2 + 2 = 4    3           3
//! 3    4 + 0 = 4    3 + 1 = 4    2           2
//! ```
//!
//! So r(1, 3) = 3, and showing 2 beats any attacker who has less energy than that.
//!
//! The recurrence is not trusted. It only proposes the thresholds, and `certainty` proves them.

use super::MAX_BOUND;

/// Stands for this or any greater threshold, since no attacker in a table has so much energy.
pub(super) const SATURATED: u32 = MAX_BOUND + 1;

/// One entry of the DP.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold {
    /// r(h, d), or `SATURATED` if that is less.
    pub(super) energy: u32,
    /// What the defender shows to beat any attacker with less energy.
    pub(super) winning_defence: u32,
}

/// The table of the DP, which grows by rising d as it is needed.
#[derive(Debug, Default)]
pub(super) struct Thresholds {
    /// The thresholds by d, and then by h up to `SATURATED`. Since r(h, d) ≥ h, any greater health
    /// has the same entry as that last one.
    by_defender_energy: Vec<Vec<Threshold>>,
}

impl Thresholds {
    /// Fills in the entries for every defender energy up to this one.
    pub(super) fn fill_to(&mut self, defender_energy: u32) {
        while self.by_defender_energy.len() <= defender_energy as usize {
            self.fill_next();
        }
    }

    /// Lets a test spoil an entry.
    #[cfg(test)]
    pub(super) fn get_mut(&mut self, health: u32, defender_energy: u32) -> &mut Threshold {
        &mut self.by_defender_energy[defender_energy as usize][health as usize]
    }

    /// The entry for (h, d). Panics unless `fill_to` has reached d.
    #[inline]
    pub(super) fn get(&self, health: u32, defender_energy: u32) -> Threshold {
        self.by_defender_energy[defender_energy as usize][health.min(SATURATED) as usize]
    }

    /// Adds the entries for the next defender energy.
    fn fill_next(&mut self) {
        let d = self.by_defender_energy.len() as u32;
        let mut column: Vec<Threshold> =
            (0..SATURATED + 1).map(|h| Threshold { energy: h, winning_defence: 1 }).collect();
        for h in 1..SATURATED {
            let threshold_after_hit = column[h as usize - 1].energy;
            // An attacker with h + d wins for certain, so no defence can demand more than that.
            let ceiling = (h + d).min(SATURATED);
            let best = &mut column[h as usize];
            for y in 1..d + 1 {
                let outbid = y + 1 + threshold_after_hit;
                let tie = y + self.get(h, d - y).energy;
                let underbid = if y >= 2 { self.get(h + 1, d - y).energy } else { SATURATED };
                let energy = outbid.min(tie).min(underbid);
                if energy > best.energy {
                    *best = Threshold { energy, winning_defence: y };
                }
                if best.energy == ceiling {
                    break;
                }
            }
        }
        self.by_defender_energy.push(column);
    }
}
