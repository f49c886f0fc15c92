//! `dabiao rod N --draw`: draws a number's counting rods in box-drawing characters, with Unicode's
//! rod numerals under them.
//!
//! Upright and flat digits alternate, starting with upright units. Above 5, one rod of the other
//! direction stands for five.

use crate::rod;

/// The columns and the lines of one digit's drawing.
const WIDTH: usize = 9;
const HEIGHT: usize = 5;
const GAP: &str = "   ";

/// As many digits as fit in 80 columns. The number is even, so each row starts with the same form.
const DIGITS_A_ROW: usize = 6;

// The code points of the numeral 1. Unicode's names are the reverse of the problem's: its "tens
// digits" are the upright forms.
const UPRIGHT_ONE: u32 = 0x1D369;
const FLAT_ONE: u32 = 0x1D360;

#[derive(Clone, Copy)]
struct Digit {
    value: usize,
    is_upright: bool,
}

impl Digit {
    /// The digit's Unicode character. Zero has no rods, and is written as a circle.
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

/// Draws the number whose ASCII digits are `text`. There must be at least one.
pub(super) fn draw(text: &[u8]) -> String {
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
