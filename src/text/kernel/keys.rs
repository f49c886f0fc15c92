//! Parses keys in their plainest forms: whole numbers of up to 64 bits, decimals, IP addresses and
//! CIDR blocks.
//!
//! `text::key` defines what these mean. The functions here return `None` for all that they are
//! unsure of, which leaves the row to the scalar reader.
//!
//! Digits are read eight at a time by SWAR (SIMD within a register). The load ends where the cell
//! ends, so the units are always in the same byte, and a mask clears whatever comes before the
//! cell. Three multiplications then join neighbours, with no loop over the digits:
//!
//! ```text
//! bytes     a b c , 4 0 9 6     the eight that end with the cell `4096`
//! masked    0 0 0 0 4 0 9 6
//! pairs       0   0  40  96     10 × left + right
//! fours           0    4096     100 × left + right
//! number               4096     10,000 × left + right
//! ```
//!
//! [`read_halves`] does the same in vectors, for 16 digits of each cell in a column. That is all
//! that most columns need. The other functions take one cell at a time.

use super::{BATCH, NO_KEY, ipv6};
use crate::text::key::{self, BAND_UNIT};
use crate::text::{MARGIN, TextWindow};
use crate::vector::{InstructionSet, Lanes, Native, PART};

/// A 1 in each byte.
const ONES: u64 = u64::MAX / 0xFF;

/// The digits of the largest `u64`.
const LONGEST_NUMBER: usize = "18446744073709551615".len();

/// The syntax of a key. A range must write both its ends alike, so each syntax has a bit of its
/// own, and the AND of two that differ is 0.
#[derive(Clone, Copy)]
pub(super) enum KeySyntax {
    Number = 1,
    /// An IPv4 address.
    Address = 2,
    Ipv6 = 4,
}

/// For each cell, its last 16 digits as two numbers of eight: two little-endian `u64`s, with the
/// leading half first. A half is all ones if it has a byte that is no digit.
pub(super) type DigitHalves = [[u8; PART]; BATCH];

/// Reads the last 16 bytes of each cell as digits, with a cell in each part of a vector.
#[inline(always)]
pub(super) fn read_halves<Set: InstructionSet>(
    set: Set,
    window: &TextWindow,
    cells: &[[u16; 2]],
    halves: &mut DigitHalves,
) {
    let vectors = halves.as_flattened_mut().chunks_exact_mut(Set::LANES);
    for (vector, cells) in vectors.zip(cells.chunks_exact(Set::LANES / PART)) {
        let text = set.load_parts(
            #[inline(always)]
            |part| first_part(&window[MARGIN + usize::from(cells[part][1]) - PART..]),
        );
        let mask = set.load_parts(
            #[inline(always)]
            |part| {
                let length: u16 = cells[part][1].wrapping_sub(cells[part][0]);
                first_part(&KEEP_LAST[8 + usize::from(length) % (2 * PART)..])
            },
        );
        ((text - set.splat(b'0')) & mask).eight_digit_numbers().store(vector);
    }
}

#[inline(always)]
fn first_part(bytes: &[u8]) -> &[u8; PART] {
    bytes.first_chunk().expect("there are margins for any cell")
}

/// Joins a cell's halves into its key, and says whether that key is right. It is if the cell is
/// just 1 to 16 digits, or is empty where `takes_empty` allows that.
#[inline(always)]
pub(super) fn join_halves(
    halves: [u8; PART],
    [start, end]: [u16; 2],
    takes_empty: bool,
) -> (i128, bool) {
    let halves: u128 = u128::from_le_bytes(halves);
    let (high, low) = (halves as u64, (halves >> 64) as u64);
    let (length, number) =
        (end.wrapping_sub(start), high.wrapping_mul(10_u64.pow(8)).wrapping_add(low));
    let is_bare: bool =
        (length <= PART as u16) & ((length > 0) | takes_empty) & ((high | low) != u64::MAX);
    (i128::from(number) | (i128::from(length == 0) * NO_KEY), is_bare)
}

/// Parses a key as [`parse`] does, or else an IPv6 address.
#[inline(always)]
pub(super) fn parse_any(
    set: impl InstructionSet,
    window: &TextWindow,
    span @ [start, end]: [u16; 2],
) -> Option<(i128, KeySyntax)> {
    let colon: usize =
        Native::position_in(first_part(&window[MARGIN + usize::from(start)..]), b':');
    if colon >= PART.min(end.wrapping_sub(start).into()) {
        return parse(window, span);
    }
    let cell: &[u8] = window.get(MARGIN + usize::from(start)..MARGIN + usize::from(end))?;
    let key: i128 = key::of_ipv6(ipv6::parse(set, window, span).or_else(|| key::ipv6(cell))?);
    (key != NO_KEY).then_some((key, KeySyntax::Ipv6))
}

/// Parses a CIDR block into its first key and its count of host bits: 24 for `10.0.0.0/8`. A single
/// key has 0. A block whose address has a host bit set is not taken.
#[inline(always)]
pub(super) fn block(
    set: impl InstructionSet,
    window: &TextWindow,
    [start, end]: [u16; 2],
) -> Option<(i128, u16)> {
    let tail: [u8; 4] = bytes_before(window, end, 0);
    // The length of a closing `/8`, `/24` or `/128`, or else 0.
    let suffix: u16 = (2..=4).find(|&back| tail[4 - usize::from(back)] == b'/').unwrap_or(0);
    let (first, syntax) =
        parse_any(set, window, [start, end.checked_sub(suffix).filter(|&own| own > start)?])?;
    if suffix == 0 {
        return Some((first, 0));
    }
    let (address, bits): (u128, u32) = match syntax {
        KeySyntax::Number => return None,
        KeySyntax::Address => (first as u128, u32::BITS),
        KeySyntax::Ipv6 => ((first as u128).wrapping_add(key::IPV4_MAPPED_BASE), u128::BITS),
    };
    let host_bits: u64 =
        u64::from(bits).checked_sub(unsigned(window, end, usize::from(suffix) - 1)?)?;
    (host_bits < u128::BITS.min(address.trailing_zeros() + 1).into())
        .then_some((first, host_bits as u16))
}

/// The key between two positions, if it is digits with an optional minus, or an IPv4 address.
#[inline(always)]
pub(super) fn parse(window: &TextWindow, [start, end]: [u16; 2]) -> Option<(i128, KeySyntax)> {
    if let Some(number) = signed(window, start, end) {
        return Some((number, KeySyntax::Number));
    }
    if let Some(address) = address(window, start, end) {
        return Some((address.into(), KeySyntax::Address));
    }
    // pandas writes `.0` after each number of a column in which one is missing.
    let whole_end: u16 = end.checked_sub(2).filter(|_| bytes_before(window, end, 0) == *b".0")?;
    signed(window, start, whole_end).map(|number| (number, KeySyntax::Number))
}

/// The key between two positions in fixed point, if it is digits with an optional minus and an
/// optional point.
#[inline(always)]
pub(super) fn decimal(window: &TextWindow, [start, end]: [u16; 2]) -> Option<i128> {
    /// What a unit in the last place is worth, for each number of decimals.
    const UNITS: [u64; 19] = {
        let (mut units, mut decimals) = ([BAND_UNIT as u64; 19], 1);
        while decimals < units.len() {
            units[decimals] = units[decimals - 1] / 10;
            decimals += 1;
        }
        units
    };
    let is_negative: bool = window[MARGIN + usize::from(start)] == b'-';
    let start: u16 = start + u16::from(is_negative);
    let cell: &[u8] = window.get(MARGIN + usize::from(start)..MARGIN + usize::from(end))?;
    let digits: usize =
        match Native::position_in(first_part(&window[MARGIN + usize::from(start)..]), b'.') {
            PART => cell.iter().position(|&byte| byte == b'.').unwrap_or(cell.len()),
            point => point.min(cell.len()),
        };
    let mut size: i128 = i128::from(unsigned(window, start + digits as u16, digits)?) * BAND_UNIT;
    if let Some(decimals) = cell.len().checked_sub(digits + 1) {
        size += i128::from(UNITS.get(decimals)? * unsigned(window, end, decimals)?);
    }
    Some(if is_negative { -size } else { size })
}

/// The bytes that end `back` before a position.
#[inline(always)]
fn bytes_before<const COUNT: usize>(
    window: &TextWindow,
    position: u16,
    back: usize,
) -> [u8; COUNT] {
    let start: usize = MARGIN + usize::from(position) - back - COUNT;
    *window[start..].first_chunk().expect("a window has its margins")
}

/// The digits between two positions, after an optional minus, if an `i64` or a `u64` holds them.
#[inline(always)]
fn signed(window: &TextWindow, start: u16, end: u16) -> Option<i128> {
    let is_negative: bool = window[MARGIN + usize::from(start)] == b'-';
    let digits: usize = usize::from(end.checked_sub(start)?).wrapping_sub(is_negative.into());
    let size: u64 = unsigned(window, end, digits)?;
    let sign: i128 = -i128::from(is_negative);
    (!is_negative | (size <= i64::MIN.unsigned_abs())).then_some((i128::from(size) ^ sign) - sign)
}

/// The `digits` bytes before `end` as a number, if they are all digits and a `u64` holds them.
#[inline(always)]
fn unsigned(window: &TextWindow, end: u16, digits: usize) -> Option<u64> {
    if !(1..=LONGEST_NUMBER).contains(&digits) {
        return None;
    }
    let group = |number: usize| {
        let kept: &[u8] = &KEEP_LAST[digits + 16 - 8 * number..];
        let mask: [u8; 8] = *kept.first_chunk().expect("there are masks for each length");
        eight_digits(bytes_before(window, end, 8 * number), mask)
    };
    let last_sixteen: u64 = group(1)? * 10_u64.pow(8) + group(0)?;
    if digits <= 16 {
        return Some(last_sixteen);
    }
    group(2)?.checked_mul(10_u64.pow(16))?.checked_add(last_sixteen)
}

/// A sliding mask: 24 zeros, and then ones. The 24 bytes from index n on keep the last n bytes of
/// whatever they are ANDed with.
static KEEP_LAST: [u8; 56] = {
    let (mut masks, mut at) = ([0; 56], 24);
    while at < masks.len() {
        masks[at] = u8::MAX;
        at += 1;
    }
    masks
};

/// The value of the bytes under the mask, if they are all digits.
#[inline(always)]
fn eight_digits(text: [u8; 8], mask: [u8; 8]) -> Option<u64> {
    let digits: u64 = (u64::from_le_bytes(text) ^ (ONES * 0x30)) & u64::from_le_bytes(mask);
    let pairs: u64 = (digits.wrapping_mul((10 << 8) + 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours: u64 = (pairs.wrapping_mul((100 << 16) + 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (above_nine(digits) == 0).then_some(fours.wrapping_mul((10_000 << 32) + 1) >> 32)
}

/// Sets the top bit of the lowest byte that is above 9, or gives 0 if there is none. A carry may
/// set the top bits of later bytes too.
#[inline(always)]
fn above_nine(bytes: u64) -> u64 {
    (bytes | bytes.wrapping_add(ONES * (0x80 - 10))) & (ONES * 0x80)
}

/// The IPv4 address between two positions. Its four numbers are read from the last to the first,
/// each by one load of four bytes.
#[inline(always)]
fn address(window: &TextWindow, start: u16, end: u16) -> Option<u32> {
    /// For each count of digits, the least value that has no leading zero. No part of an address
    /// has 0 digits, or 4.
    const LEAST: [u32; 5] = [u32::MAX, 0, 10, 100, u32::MAX];
    let (mut address, mut taken, mut is_valid): (u32, usize, bool) = (0, 0, true);
    for part in 0..4 {
        // The units are in the lowest byte.
        let text: u32 = u32::from_be_bytes(bytes_before(window, end, taken)) ^ 0x3030_3030;
        let digits: usize = (above_nine(text.into()) as u32).trailing_zeros() as usize / 8;
        let own_bytes: u32 = text & ((1_u64 << (8 * digits)) - 1) as u32;
        let [units, tens, hundreds, _] = own_bytes.to_le_bytes().map(u32::from);
        let value: u32 = 100 * hundreds + 10 * tens + units;
        is_valid &= (value >= LEAST[digits]) & (value <= 255);
        is_valid &= part == 3 || bytes_before(window, end, taken + digits) == *b".";
        (address, taken) = (address | (value << (8 * part)), taken + digits + 1);
    }
    (is_valid & (usize::from(start) + taken == usize::from(end) + 1)).then_some(address)
}
