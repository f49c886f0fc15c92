//! The flat tables: large arrays that trade size for speed.
//!
//! The `no_std` lookups use small, packed tables. For batches, `build.rs` also writes the same
//! values as plain arrays, and as text that is ready to copy. So an answer is one load, with no
//! unpacking and no formatting.

use crate::game::{MAX_ENERGY, Probability};
use crate::snowman::MAX_PARAMETER;
use crate::tables::CERTAIN_HEALTH;

/// How many values each energy can have.
const SIDE: u32 = MAX_ENERGY + 1;

/// The entries of [`GAME_TEXT`]: one for each (h, d, a) with h up to `CERTAIN_HEALTH`, in row-major
/// order.
const SLOTS: usize = ((CERTAIN_HEALTH + 1) * SIDE * SIDE) as usize;

/// How many numbers have ready-made text: those from 0 to the greatest count of snowmen.
const DECIMALS: usize = (MAX_PARAMETER * MAX_PARAMETER + 1) as usize;

/// The bytes of a file that `build.rs` has written.
macro_rules! built {
    ($file:literal) => {
        *include_bytes!(concat!(env!("OUT_DIR"), "/", $file))
    };
}

/// The chance in millionths, as a little-endian `u32`, for each (h, d, a) with h up to `SIDE`. A
/// caller who has no text to parse would feel the arithmetic of [`slot`], so this table is not
/// folded.
static GAME_VALUES: [u8; 4 * ((SIDE + 1) * SIDE * SIDE) as usize] = built!("game-values.bin");

/// The chance as eight bytes such as `0.363636`, for each [`slot`].
static GAME_TEXT: [u8; 8 * SLOTS] = built!("game-text.bin");

/// ⌊65535 / k⌋ for each byte k but 0, so that a multiplication can stand for a division.
static RECIPROCALS: [u16; 256] = {
    let (mut table, mut divisor) = ([0; 256], 1);
    while divisor < table.len() {
        table[divisor] = u16::MAX / divisor as u16;
        divisor += 1;
    }
    table
};

/// Eight bytes for each number: its digits, padded to seven bytes with line feeds, and then how
/// many digits there are.
static DECIMAL_TEXT: [u8; 8 * DECIMALS] = built!("decimals.bin");

/// The index of a state in [`GAME_TEXT`]. Its energies must be within the table.
///
/// From `CERTAIN_HEALTH` up only a − h matters, so the table is folded: any more health is taken
/// off the attacker's energy instead. That leaves a sixth of the states, which stay in cache.
#[inline(always)]
pub(super) fn slot(health: u16, defender_energy: u16, attacker_energy: u16) -> u16 {
    let layer = health.min(CERTAIN_HEALTH as u16);
    let row = layer * SIDE as u16 + defender_energy;
    row * SIDE as u16 + attacker_energy.saturating_sub(health - layer)
}

/// The [`slot`] of a state, or `None` if an energy is beyond the table.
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

/// The attacker's chance in a state, or `None` if an energy is beyond the table.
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

/// A small number's digits with line feeds after them, and how many digits there are. `None` for a
/// number that has no ready-made text.
#[inline(always)]
pub(super) fn decimal(number: u32) -> Option<([u8; 8], usize)> {
    let text: [u8; 8] = entry(&DECIMAL_TEXT, usize::try_from(number).ok()?)?;
    Some((text, usize::from(text[7] & 7)))
}

#[inline(always)]
fn is_within(defender_energy: u32, attacker_energy: u32) -> bool {
    defender_energy <= MAX_ENERGY && attacker_energy <= MAX_ENERGY
}

/// The entry at this index of a table whose entries have `SIZE` bytes.
#[inline(always)]
fn entry<const SIZE: usize>(table: &[u8], index: usize) -> Option<[u8; SIZE]> {
    if index < table.len() / SIZE { table[index * SIZE..].first_chunk().copied() } else { None }
}
