//! Bit packing over a base: value = base + step × field. Every other layout ends in this one.

use std::fmt;
use std::rc::Rc;

use super::{Cost, Layout, Plan, Values, bits_for, largest};
use crate::program::{Array, Body, Expr, Program, Source, View, Word};

/// The widest field that eight bytes hold wherever it starts within the first.
pub(super) const WIDEST_UNALIGNED: u32 = 57;

/// Longer arrays are kept as bytes, which Rust can take as a byte string and compile quickly.
const LONGEST_TYPED_ARRAY: usize = 1 << 16;

/// The fewest bits a value.
pub(crate) fn packed(values: &Values) -> Plan {
    Rc::new(Bits::tightest(values))
}

/// Whole bytes a value, which take the fewest instructions to read.
pub(crate) fn whole_bytes(values: &Values) -> Plan {
    let width = bits_for(largest(values)).next_multiple_of(8);
    Rc::new(Bits { values: values.clone(), base: 0, step: 1, width })
}

pub(super) struct Bits {
    values: Values,
    base: u64,
    step: u64,
    pub width: u32,
}

impl Bits {
    pub fn tightest(values: &Values) -> Self {
        let base = values.iter().copied().fold(u64::MAX, u64::min);
        let top = largest(values);
        let step = common_divisor(values.iter().map(|value| value - base)).max(1);
        let width_for = |field: u64| match bits_for(field) {
            width @ ..=WIDEST_UNALIGNED => width,
            _ => u64::BITS,
        };
        let width = width_for((top - base) / step);
        let (base, step) = if width == width_for(top) { (0, 1) } else { (base, step) };
        Self { values: values.clone(), base, step, width }
    }

    fn view(&self) -> View {
        let width = self.width as usize;
        let latest_start = 8 - (1 << width.trailing_zeros().min(3));
        match (latest_start + width).div_ceil(8) {
            size @ (2 | 4) if size * 8 == width && self.values.len() <= LONGEST_TYPED_ARRAY => {
                View::Element(size)
            }
            size => window(size),
        }
    }

    fn bytes(&self) -> usize {
        let (View::Element(size) | View::Window(size)) = self.view();
        (self.values.len() - 1) * self.width as usize / 8 + size
    }
}

impl Layout for Bits {
    fn cost(&self) -> Cost {
        if self.width == 0 { Cost::default() } else { Cost { loads: 1, bytes: self.bytes() } }
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        if self.width == 0 {
            return Source::Constant(self.base);
        }
        let mut stream = BitStream::default();
        for value in self.values.iter() {
            stream.push((value - self.base) / self.step, self.width);
        }
        let array = Array { role, bytes: stream.into_bytes(self.bytes()), view: self.view() };
        let is_plain = array.element_size() * 8 == self.width as usize;
        let array = program.add_array(array);
        if is_plain && (self.base, self.step) == (0, 1) {
            return array;
        }

        let width = u64::from(self.width);
        let (mut body, [index]) = Body::taking(["index"]);
        let field = if is_plain {
            array.at(index)
        } else if width % 8 == 0 {
            array.at(index * (width / 8))
        } else {
            bits_from(&mut body, array, index * width) & ((1 << width) - 1)
        };
        let value = field.cast(Word::holding(largest(&self.values))) * self.step + self.base;
        program.add_function(body.returning(role, value))
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width {
            0 => write!(formatter, "constant"),
            width => write!(formatter, "{width}-bit"),
        }
    }
}

pub(super) fn window(size: usize) -> View {
    if size == 1 { View::Element(1) } else { View::Window(size) }
}

/// An array's bits from a position on, as far as its window reaches.
pub(super) fn bits_from(body: &mut Body, array: Source, position: Expr) -> Expr {
    let bit = body.bind("bit", position);
    array.at(&bit >> 3) >> (&bit & 7)
}

/// Fields of any width, lowest bit first.
#[derive(Default)]
pub(super) struct BitStream {
    bytes: Vec<u8>,
    pending: u128,
    pending_bits: u32,
}

impl BitStream {
    pub fn push(&mut self, field: u64, width: u32) {
        self.pending |= u128::from(field) << self.pending_bits;
        self.pending_bits += width;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }

    /// Pads to `length`, so that the last window lies within the array.
    pub fn into_bytes(mut self, length: usize) -> Vec<u8> {
        self.bytes.push(self.pending as u8);
        self.bytes.resize(length, 0);
        self.bytes
    }
}

fn common_divisor(numbers: impl Iterator<Item = u64>) -> u64 {
    let mut divisor: u64 = 0;
    for mut number in numbers {
        while number != 0 {
            (divisor, number) = (number, divisor % number);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor
}
