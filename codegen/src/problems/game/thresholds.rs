//! The threshold DP: r(h, d), the least energy that gives the attacker any chance.

use super::MAX_BOUND;

/// Stands for every threshold beyond the largest table.
pub(super) const SATURATED: u32 = MAX_BOUND + 1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Threshold {
    pub(super) energy: u32,
    /// What the defender shows to beat any attacker with less energy.
    pub(super) winning_defence: u32,
}

/// Filled on demand, by rising d. This only proposes them: `certainty` is their proof.
#[derive(Debug, Default)]
pub(super) struct Thresholds {
    /// The thresholds by d, then h up to `SATURATED`: since r(h, d) ≥ h, more health changes
    /// nothing.
    by_defender_energy: Vec<Vec<Threshold>>,
}

impl Thresholds {
    pub(super) fn fill_to(&mut self, defender_energy: u32) {
        while self.by_defender_energy.len() <= defender_energy as usize {
            self.fill_next();
        }
    }

    #[cfg(test)]
    pub(super) fn entry(&mut self, health: u32, defender_energy: u32) -> &mut Threshold {
        &mut self.by_defender_energy[defender_energy as usize][health as usize]
    }

    /// An entry that `fill_to` has reached.
    #[inline]
    pub(super) fn filled(&self, health: u32, defender_energy: u32) -> Threshold {
        self.by_defender_energy[defender_energy as usize][health.min(SATURATED) as usize]
    }

    fn fill_next(&mut self) {
        let d = self.by_defender_energy.len() as u32;
        let mut column: Vec<Threshold> =
            (0..SATURATED + 1).map(|h| Threshold { energy: h, winning_defence: 1 }).collect();
        for h in 1..SATURATED {
            let after_hit = column[h as usize - 1].energy;
            let ceiling = (h + d).min(SATURATED);
            let best = &mut column[h as usize];
            for y in 1..d + 1 {
                let outbid = y + 1 + after_hit;
                let tie = y + self.filled(h, d - y).energy;
                let underbid = if y >= 2 { self.filled(h + 1, d - y).energy } else { SATURATED };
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
