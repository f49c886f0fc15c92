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
