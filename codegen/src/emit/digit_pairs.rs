//! The one public function that needs a loop, which a program cannot have.

/// `argument` is the type of the pair function's arguments and result.
pub(super) fn in_rust(
    attributes: &str,
    name: &str,
    pair: &str,
    argument: &str,
    most_digits: u32,
) -> String {
    let longest = super::rust::literal(most_digits.into());
    let (open, widen) = if argument == "u8" { ("", "") } else { ("(", ") as u32") };
    let both = format!("{pair}({open}tens - b'0'{widen}, {open}units - b'0'{widen})");
    let both = if argument == "u8" { both + " as u32" } else { both };
    format!(
        "\
/// The horizontal and the vertical rods that lay out a number's ASCII digits.
/// There must be from 1 to {most_digits} of them, and nothing else.
{attributes}pub const fn {name}(mut digits: &[u8]) -> Option<(u32, u32)> {{
    if digits.is_empty() || digits.len() as u64 > {longest} {{
        return None;
    }}
    // A 64-bit core takes eight digits at a time, starting with the few that are left over.
    if let (true, Some(head)) = (cfg!(target_pointer_width = \"64\"), digits.first_chunk::<8>()) {{
        const ONES: u64 = u64::MAX / 0xff;
        // The pairs again, by the number that they spell, with room for a sum of each kind of rod.
        const SPREAD: &[u64; 128] = &{{
            let (mut spread, mut pair): ([u64; 128], {argument}) = ([0; 128], 0);
            while pair < 100 {{
                let both: u64 = {pair}(pair / 10, pair % 10) as u64;
                spread[pair as usize] = ((both >> 4) << 32) | (both & 0xf);
                pair += 1;
            }}
            spread
        }};
        let first: u64 = u64::from_le_bytes(*head) ^ (ONES * 0x30);
        let (mut eight, mut sums): (u64, u64) = ((first << 8) << (56 - digits.len() % 8 * 8), 0);
        while (eight | eight.wrapping_add(ONES * 0x76)) & (ONES * 0x80) == 0 {{
            // Every other byte gets the number that a pair of digits spells.
            let pairs: u64 = eight * 10 + (eight >> 8);
            sums += SPREAD[(pairs & 0x7f) as usize] + SPREAD[((pairs >> 16) & 0x7f) as usize]
                + SPREAD[((pairs >> 32) & 0x7f) as usize] + SPREAD[((pairs >> 48) & 0x7f) as usize];
            let Some((rest, last)) = digits.split_last_chunk::<8>() else {{
                return Some(((sums >> 32) as u32, sums as u32));
            }};
            (digits, eight) = (rest, u64::from_le_bytes(*last) ^ (ONES * 0x30));
        }}
        return None;
    }}
    let (mut horizontal, mut vertical) = (0, 0);
    loop {{
        let (rest, tens, units): (&[u8], u8, u8) = match digits {{
            [rest @ .., tens, units] => (rest, *tens, *units),
            [units] => (&[], b'0', *units),
            [] => return Some((horizontal, vertical)),
        }};
        if !tens.is_ascii_digit() || !units.is_ascii_digit() {{
            return None;
        }}
        let both = {both};
        horizontal += both >> 4;
        vertical += both & 0xf;
        digits = rest;
    }}
}}
"
    )
}

pub(super) fn in_c(name: &str, pair: &str, cast: &str, most_digits: u32) -> String {
    format!(
        "\
// The horizontal and the vertical rods that lay out a number's ASCII digits.
// Returns false unless there are from 1 to {most_digits} of them, and nothing else.
static inline bool {name}(const char *digits, size_t length, uint32_t *horizontal, uint32_t *vertical) {{
    uint32_t across = 0, upright = 0;
    const uintmax_t count = length;
    if (count == 0 || count > {most_digits}u) return false;
    while (length > 0) {{
        const uint8_t units = {cast}(uint8_t, digits[--length] - '0');
        const uint8_t tens = {cast}(uint8_t, length > 0 ? digits[--length] - '0' : 0);
        if (tens > 9 || units > 9) return false;
        const uint32_t both = {pair}(tens, units);
        across += both >> 4;
        upright += both & 0xfu;
    }}
    *horizontal = across;
    *vertical = upright;
    return true;
}}
"
    )
}

pub(super) fn in_python(name: &str, pair: &str, most_digits: u32) -> String {
    format!(
        "\
def {name}(digits):
    \"\"\"The horizontal and the vertical rods that lay out a number, given as an int or its digits.
    Returns None unless there are from 1 to {most_digits} ASCII digits, and nothing else.
    \"\"\"
    digits = digits.decode(\"latin-1\") if isinstance(digits, bytes) else str(digits)
    if not 1 <= len(digits) <= {most_digits} or digits.strip(\"0123456789\"):
        return None
    digits = \"0\" * (len(digits) % 2) + digits
    horizontal = vertical = 0
    for tens, units in zip(digits[::2], digits[1::2]):
        both = {pair}(int(tens), int(units))
        horizontal += both >> 4
        vertical += both & 0xf
    return horizontal, vertical
"
    )
}
