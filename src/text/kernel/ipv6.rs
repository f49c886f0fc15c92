//! Parses an IPv6 address of hex groups with bit masks, in place of a loop over its bytes.
//!
//! Vectors turn all its bytes into digit values at once. Shifts of the masks then show where each
//! group starts and ends, and check the syntax. With the lowest bit on the left:
//!
//! ```text
//! text      2a01:db8::7
//! digits    11110111001
//! colons    00001000110
//! firsts    10000100001     a digit with none before it
//! lasts     00010001001     a digit with none after it
//! gaps      00000000100     a colon with another after it
//! ```
//!
//! The groups are joined into one number, `0x2a01_0db8_0007`. The two before the `::` are then
//! shifted to the top, which leaves the zeros that it stands for.

use crate::text::{MARGIN, TextWindow};
use crate::vector::{CHUNK, InstructionSet, Lanes};

const GROUPS: u32 = 8;
const GROUP_BITS: u32 = 16;
const GROUP_DIGITS: usize = 4;
/// The length of an address with every digit written.
const LONGEST: usize = "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff".len();

/// The value given to a byte that is no hex digit.
const NO_DIGIT: u8 = u8::MAX;

/// The address between two positions. Returns `None` for anything else, and for an address that has
/// a zone or ends in IPv4's dotted form.
#[inline(always)]
pub(super) fn parse<Set: InstructionSet>(
    set: Set,
    window: &TextWindow,
    [start, end]: [u16; 2],
) -> Option<u128> {
    let length: usize =
        Some(end.wrapping_sub(start).into()).filter(|all| (2..=LONGEST).contains(all))?;
    // The cell comes a group's length into the chunk, so that any group can be read from its end.
    let chunk: &[u8; CHUNK] = window[MARGIN + usize::from(start) - GROUP_DIGITS..].first_chunk()?;
    let (values, cell) = (digit_values(set, chunk), ((1_u64 << length) - 1) << GROUP_DIGITS);
    let colons: u64 = set.byte_mask(chunk, b':') & cell;
    let digits: u64 = !set.byte_mask(&values, NO_DIGIT) & cell;
    let (mut firsts, mut lasts) = (digits & !(digits << 1), digits & !(digits >> 1));

    let (gaps, groups): (u64, u32) = (colons & (colons >> 1), lasts.count_ones());
    let (lone_colons, edges) =
        (colons & !(gaps | (gaps << 1)), cell & !((cell << 1) & (cell >> 1)));
    let long_groups: u64 = (1..=GROUP_DIGITS).fold(digits, |all, ahead| all & (digits >> ahead));
    let has_all_groups: bool =
        if gaps == 0 { groups == GROUPS } else { gaps.count_ones() == 1 && groups < GROUPS };
    // Refuse any other byte, a single colon at either end, five digits in a row, and a wrong number
    // of groups.
    if (colons | digits) != cell || (lone_colons & edges) | long_groups != 0 || !has_all_groups {
        return None;
    }

    let bits_after_gap: u32 = GROUP_BITS * (lasts & gaps.wrapping_neg()).count_ones();
    let mut joined: u128 = 0;
    while lasts != 0 {
        let [first, last] = [firsts, lasts].map(u64::trailing_zeros);
        let bytes: &[u8; GROUP_DIGITS] = values[..=last as usize].last_chunk()?;
        joined = (joined << GROUP_BITS) | u128::from(group(*bytes, last + 1 - first));
        (firsts, lasts) = (firsts & (firsts - 1), lasts & (lasts - 1));
    }
    let after_gap: u128 = joined & ((1 << bits_after_gap) - 1);
    Some(((joined - after_gap) << (GROUP_BITS * (GROUPS - groups) % u128::BITS)) | after_gap)
}

/// The value of each byte as a hex digit in either case, or [`NO_DIGIT`].
#[inline(always)]
fn digit_values<Set: InstructionSet>(set: Set, chunk: &[u8; CHUNK]) -> [u8; CHUNK] {
    let mut values: [u8; CHUNK] = [0; CHUNK];
    for at in (0..CHUNK / Set::LANES).map(|vector| vector * Set::LANES) {
        let text = set.load(&chunk[at..]);
        let (digit, letter) = (text - set.splat(b'0'), (text | set.splat(b' ')) - set.splat(b'a'));
        let of_letter =
            letter.at_most(set.splat(5)).select(letter + set.splat(10), set.splat(NO_DIGIT));
        digit.at_most(set.splat(9)).select(digit, of_letter).store(&mut values[at..]);
    }
    values
}

/// Packs the last `digits` of four digit values into a number, four bits each.
#[inline(always)]
fn group(values: [u8; GROUP_DIGITS], digits: u32) -> u16 {
    let own: u32 = u32::from_be_bytes(values) & (u32::MAX >> (u32::BITS - u8::BITS * digits));
    let pairs: u32 = (own | (own >> 4)) & 0x00FF_00FF;
    (pairs | (pairs >> 8)) as u16
}

#[test]
fn it_takes_just_what_the_standard_library_does() {
    let Some(set) = crate::vector::Native::detect() else { return };
    let (mut random, mut window) =
        (fastrand::Rng::with_seed(1), Box::new([b'7'; size_of::<TextWindow>()]));
    let mut taken = 0;
    for _ in 0..100_000 {
        let groups =
            [(); 8].map(|()| random.u16(..) >> random.u32(..16) & [0, u16::MAX][random.usize(..2)]);
        let mut text = std::net::Ipv6Addr::from(groups).to_string().into_bytes();
        for _ in 0..random.usize(..3) {
            let (at, byte) = (random.usize(..text.len()), b"::::0aF9gG/@`"[random.usize(..13)]);
            match random.u8(..3) {
                0 if text.len() > 1 => _ = text.remove(at),
                1 => text[at] = byte,
                _ => text.insert(at + random.usize(..2), byte),
            }
        }
        window[MARGIN + 9..][..text.len()].copy_from_slice(&text);
        let text = String::from_utf8(text).unwrap();
        let expected = text.parse::<std::net::Ipv6Addr>().ok().filter(|_| !text.contains('.'));
        let found = set.run(|| parse(set, &window, [9, 9 + text.len() as u16]));
        assert_eq!(found, expected.map(u128::from), "{text}");
        taken += usize::from(found.is_some());
    }
    assert!((40_000..80_000).contains(&taken), "{taken}");
}
