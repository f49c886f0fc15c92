//! Where the solver keeps the values of states, in flat arrays.

use super::State;
use super::thresholds::{SATURATED, Thresholds};
use crate::matrix_game::Bracket;

const HEALTHS: usize = SATURATED as usize + 1;

// All the certain states share two slots, so that reading a value needs no branch.
const LOSS: usize = 0;
const WIN: usize = 1;

/// The attacker energies at which one (h, d) is mixed.
#[derive(Clone, Copy, Debug)]
struct Band {
    first_slot: u32,
    threshold: u16,
    width: u16,
}

#[derive(Debug)]
pub(super) struct Memory {
    /// The bands, by d and then h.
    bands: Vec<Band>,
    /// The value at each slot, once it is known.
    values: Vec<Option<Bracket>>,
    /// The same values, rounded. Apart, they stay in cache for a stream of queries.
    millionths: Vec<Option<u32>>,
}

impl Default for Memory {
    fn default() -> Self {
        let certain: [Bracket; 2] = [Bracket::ZERO, Bracket::ONE];
        Self {
            bands: Vec::new(),
            values: certain.map(Some).into(),
            millionths: certain.map(Bracket::millionths).into(),
        }
    }
}

impl Memory {
    /// Makes room for every state up to this energy. The other methods take only such states.
    pub(super) fn extend_to(&mut self, defender_energy: u32, thresholds: &Thresholds) {
        let mut slots: u32 = self.values.len() as u32;
        for d in (self.bands.len() / HEALTHS) as u32..defender_energy + 1 {
            self.bands.extend((0..SATURATED + 1).map(|h| {
                let threshold: u32 = thresholds.filled(h, d).energy;
                let end: u32 = State::new(h, d, 0).winning_energy().min(SATURATED);
                let (first_slot, width): (u32, u32) = (slots, end.saturating_sub(threshold));
                slots += width;
                Band { first_slot, threshold: threshold as u16, width: width as u16 }
            }));
        }
        self.values.resize(slots as usize, None);
        self.millionths.resize(slots as usize, None);
    }

    #[inline(always)]
    pub(super) fn value(&self, state: State) -> Option<Bracket> {
        self.values[self.slot(state)]
    }

    #[inline(always)]
    pub(super) fn millionths(&self, state: State) -> Option<u32> {
        self.millionths[self.slot(state)]
    }

    /// A certain state keeps its exact value.
    pub(super) fn remember(&mut self, state: State, value: Bracket) {
        let slot: usize = self.slot(state);
        if slot > WIN {
            (self.values[slot], self.millionths[slot]) = (Some(value), value.millionths());
        }
    }

    #[inline(always)]
    fn slot(&self, state: State) -> usize {
        let health: usize = state.health.min(SATURATED) as usize;
        let band: Band = self.bands[state.defender_energy as usize * HEALTHS + health];
        let above: u32 = state.attacker_energy.wrapping_sub(band.threshold as u32);
        let certain: usize = if state.attacker_energy < band.threshold as u32 { LOSS } else { WIN };
        if above < band.width as u32 { band.first_slot as usize + above as usize } else { certain }
    }
}
