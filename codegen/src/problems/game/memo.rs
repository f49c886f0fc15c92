//! The solver's memo table: the value of each state that has been solved.
//!
//! Most states are certain, and need no room of their own. For each (h, d), the mixed states are
//! one *band* of consecutive attacker energies, from the threshold to just below h + d. The bands
//! lie end to end in flat arrays, so finding a state's slot takes one read of its band and no
//! hashing.

use super::State;
use super::thresholds::{SATURATED, Thresholds};
use crate::matrix_game::Bracket;

/// The bands for each defender energy. The last stands for all greater healths too.
const HEALTHS: usize = SATURATED as usize + 1;

// All the certain states share two slots, so that reading a value needs no branch.
const LOSS: usize = 0;
const WIN: usize = 1;

/// The attacker energies at which one (h, d) is mixed.
#[derive(Clone, Copy, Debug)]
struct MixedBand {
    /// The slot of the state whose attacker energy is the threshold.
    first_slot: u32,
    threshold: u16,
    /// How many states are mixed, which may be none.
    width: u16,
}

/// The known values of all states up to some defender energy.
#[derive(Debug)]
pub(super) struct ValueMemo {
    /// The bands, by d and then h.
    bands: Vec<MixedBand>,
    /// The value at each slot, once it is known.
    values: Vec<Option<Bracket>>,
    /// The same values, rounded. A stream of queries reads only these, and kept apart from the
    /// brackets they stay in cache.
    millionths: Vec<Option<u32>>,
}

impl Default for ValueMemo {
    fn default() -> Self {
        let certain: [Bracket; 2] = [Bracket::ZERO, Bracket::ONE];
        Self {
            bands: Vec::new(),
            values: certain.map(Some).into(),
            millionths: certain.map(Bracket::millionths).into(),
        }
    }
}

impl ValueMemo {
    /// Makes room for every state up to this defender energy. The other methods take only such
    /// states, with an attacker energy of at most `MAX_BOUND`.
    pub(super) fn extend_to(&mut self, defender_energy: u32, thresholds: &Thresholds) {
        let mut slots: u32 = self.values.len() as u32;
        for d in (self.bands.len() / HEALTHS) as u32..defender_energy + 1 {
            self.bands.extend((0..SATURATED + 1).map(|h| {
                let threshold: u32 = thresholds.get(h, d).energy;
                let end: u32 = State::new(h, d, 0).winning_energy().min(SATURATED);
                let (first_slot, width): (u32, u32) = (slots, end.saturating_sub(threshold));
                slots += width;
                MixedBand { first_slot, threshold: threshold as u16, width: width as u16 }
            }));
        }
        self.values.resize(slots as usize, None);
        self.millionths.resize(slots as usize, None);
    }

    /// The state's value, or `None` if it is mixed and not yet solved.
    #[inline(always)]
    pub(super) fn value(&self, state: State) -> Option<Bracket> {
        self.values[self.slot(state)]
    }

    #[inline(always)]
    pub(super) fn millionths(&self, state: State) -> Option<u32> {
        self.millionths[self.slot(state)]
    }

    /// Records a mixed state's value. A certain state is ignored, and keeps its exact value.
    pub(super) fn remember(&mut self, state: State, value: Bracket) {
        let slot: usize = self.slot(state);
        if slot > WIN {
            (self.values[slot], self.millionths[slot]) = (Some(value), value.millionths());
        }
    }

    /// The state's index in `values` and `millionths`.
    #[inline(always)]
    fn slot(&self, state: State) -> usize {
        let health: usize = state.health.min(SATURATED) as usize;
        let band: MixedBand = self.bands[state.defender_energy as usize * HEALTHS + health];
        let within_band: u32 = state.attacker_energy.wrapping_sub(band.threshold as u32);
        let certain: usize = if state.attacker_energy < band.threshold as u32 { LOSS } else { WIN };
        if within_band < band.width as u32 {
            band.first_slot as usize + within_band as usize
        } else {
            certain
        }
    }
}
