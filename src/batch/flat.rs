//! The large, fast tables, which the build derives from the same values as the small ones.

use crate::game::{MAX_ENERGY, Probability};
use crate::snowman::MAX_PARAMETER;
use crate::tables::CERTAIN_HEALTH;

const SIDE: u32 = MAX_ENERGY + 1;

/// One for each (h, d, a) with h up to `CERTAIN_HEALTH`, in that order.
const SLOTS: usize = ((CERTAIN_HEALTH + 1) * SIDE * SIDE) as usize;

const DECIMALS: usize = (MAX_PARAMETER * MAX_PARAMETER + 1) as usize;

macro_rules! built {
    ($file:literal) => {
        *include_bytes!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

/// Millionths, little-endian, for each (h, d, a) with h up to `SIDE`. A caller who has no text to
/// parse would feel the arithmetic of [`slot`], so this one is not folded.
static GAME_VALUES: [u8; 4 * ((SIDE + 1) * SIDE * SIDE) as usize] = built!("game-values.bin");

static GAME_TEXT: [u8; 8 * SLOTS] = built!("game-text.bin");

/// ⌊65535 / k⌋ for any byte k but 0.
static RECIPROCALS: [u16; 256] = {
    let (mut table, mut divisor) = ([0; 256], 1);
    while divisor < table.len() {
        table[divisor] = u16::MAX / divisor as u16;
        divisor += 1;
    }
    table
};

/// Each number's digits, padded to seven bytes with line feeds, then how many they are.
static DECIMAL_TEXT: [u8; 8 * DECIMALS] = built!("decimals.bin");

/// Where a state's text is, if its energies are within the table.
///
/// From `CERTAIN_HEALTH` up only a − h matters, so more health is taken off the attacker's energy.
/// That leaves a sixth of the states, which stay in cache.
#[inline(always)]
pub(super) fn slot(health: u16, defender_energy: u16, attacker_energy: u16) -> u16 {
    let layer = health.min(CERTAIN_HEALTH as u16);
    let row = layer * SIDE as u16 + defender_energy;
    row * SIDE as u16 + attacker_energy.saturating_sub(health - layer)
}

#[inline(always)]
pub(super) fn checked_slot([health, defender_energy, attacker_energy]: [u32; 3]) -> Option<u16> {
    let health = health.min(u16::MAX.into()) as u16;
    is_within(defender_energy, attacker_energy)
        .then(|| slot(health, defender_energy as u16, attacker_energy as u16))
}

#[inline(always)]
pub(super) fn reciprocal(divisor: u8) -> u16 {
    RECIPROCALS[usize::from(divisor)]
}

#[inline(always)]
pub(super) fn probability(
    [health, defender_energy, attacker_energy]: [u32; 3],
) -> Option<Probability> {
    if !is_within(defender_energy, attacker_energy) {
        return None;
    }
    let index = (health.min(SIDE) * SIDE + defender_energy) * SIDE + attacker_energy;
    entry(&GAME_VALUES, index as usize).map(|bytes| Probability(u32::from_le_bytes(bytes)))
}

#[inline(always)]
pub(super) fn probability_text(slot: u16) -> Option<[u8; 8]> {
    entry(&GAME_TEXT, slot.into())
}

/// A small number's digits with line feeds after them, and how many they are.
#[inline(always)]
pub(super) fn decimal(number: u32) -> Option<([u8; 8], usize)> {
    let text: [u8; 8] = entry(&DECIMAL_TEXT, usize::try_from(number).ok()?)?;
    Some((text, usize::from(text[7] & 7)))
}

#[inline(always)]
fn is_within(defender_energy: u32, attacker_energy: u32) -> bool {
    defender_energy <= MAX_ENERGY && attacker_energy <= MAX_ENERGY
}

#[inline(always)]
fn entry<const SIZE: usize>(table: &[u8], index: usize) -> Option<[u8; SIZE]> {
    if index < table.len() / SIZE { table[index * SIZE..].first_chunk().copied() } else { None }
}
