//! `dabiao rod N --draw`: the rods in box-drawing characters, with the Unicode rod numerals.

use crate::rod;

const WIDTH: usize = 9;
const HEIGHT: usize = 5;
const GAP: &str = "   ";

/// A row has as many digits as fit in 80 columns. That is even, so each starts with the same form.
const DIGITS_A_ROW: usize = 6;

// Unicode's names are the reverse of the problem's: its "tens digits" are the upright forms.
const UPRIGHT_ONE: u32 = 0x1D369;
const FLAT_ONE: u32 = 0x1D360;

#[derive(Clone, Copy)]
struct Digit {
    value: usize,
    is_upright: bool,
}

impl Digit {
    fn numeral(self) -> char {
        let one = if self.is_upright { UPRIGHT_ONE } else { FLAT_ONE };
        char::from_u32(one + self.value as u32 - 1).filter(|_| self.value > 0).unwrap_or('〇')
    }

    /// One line of the drawing, from the top.
    fn line(self, row: usize) -> String {
        let has_five = self.value > 5;
        let ones = if has_five { self.value - 5 } else { self.value };
        let spaced = |rod: &str, between: &str| vec![rod; ones].join(between);
        let first_flat = HEIGHT - ones;
        match (self.is_upright, has_five) {
            (true, true) if row == 0 => format!("{:─^WIDTH$}", spaced("┬", "─")),
            (true, _) => format!("{:^WIDTH$}", spaced("│", " ")),
            (false, true) if row < first_flat => format!("{:^WIDTH$}", "│"),
            (false, true) if row == first_flat => format!("{:─^WIDTH$}", "┴"),
            (false, _) => if row < first_flat { " " } else { "─" }.repeat(WIDTH),
        }
    }
}

/// `text` is one or more ASCII digits.
pub(super) fn rods(text: &[u8]) -> String {
    let zeros = text[..text.len() - 1].iter().take_while(|&&digit| digit == b'0').count();
    let text = &text[zeros..];
    let digit = |(at, byte): (usize, &u8)| Digit {
        value: usize::from(byte - b'0'),
        is_upright: (text.len() - at) % 2 == 1,
    };
    let digits: Vec<Digit> = text.iter().enumerate().map(digit).collect();

    let mut drawing = String::new();
    for group in digits.chunks(DIGITS_A_ROW) {
        let line = |cell: &dyn Fn(&Digit) -> String| {
            group.iter().map(cell).collect::<Vec<String>>().join(GAP).trim_end().to_owned() + "\n"
        };
        drawing.extend((0..HEIGHT).map(|row| line(&|digit| digit.line(row))));
        drawing += &line(&|digit| format!("{:^WIDTH$}", digit.value));
        drawing += "\n";
    }
    let numerals: String = digits.iter().map(|digit| digit.numeral()).collect();
    let rods = rod::count_digits(text).unwrap_or_default();
    format!("{drawing}{numerals}  {} horizontal, {} vertical\n", rods.horizontal, rods.vertical)
}
