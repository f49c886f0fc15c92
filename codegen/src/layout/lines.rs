//! For smooth curves: a straight line per block, and exact residuals as wide as that block needs.

use std::fmt;
use std::rc::Rc;

use super::bits::{BitStream, WIDEST_UNALIGNED, bits_from, window};
use super::search::{Search, compose};
use super::{Cost, Layout, Plan, Split, Values, above_least, bits_for, largest, packed};
use crate::program::{Array, Expr, Program, Source, Word};

const SHIFTS: std::ops::RangeInclusive<u32> = 2..=10;

/// A block's values are `base + ((rise × column) >> shift) + residual`.
#[derive(Clone, Copy)]
struct Line {
    base: i128,
    /// Over the whole block, so the slope has `shift` fraction bits.
    rise: i128,
    width: u32,
}

impl Line {
    fn through(block: &[u64], shift: u32, rise: i128) -> Self {
        let (mut least, mut most, mut height): (i128, i128, i128) = (i128::MAX, i128::MIN, 0);
        for &value in block {
            let rest = i128::from(value) - (height >> shift);
            (least, most, height) = (least.min(rest), most.max(rest), height + rise);
        }
        Self { base: least, rise, width: i128::BITS - (most - least).leading_zeros() }
    }

    /// The chord, which is the best line for an arc that bends one way.
    fn chord(block: &[u64], shift: u32) -> Self {
        let run = block.len().max(2) as i128 - 1;
        let climb = (i128::from(block[block.len() - 1]) - i128::from(block[0])) << shift;
        Self::through(block, shift, (climb + run / 2).div_euclid(run))
    }

    /// Rounding or noise at a block's ends can tilt the chord, so nearby slopes are tried too.
    fn refined(block: &[u64], shift: u32) -> Self {
        let chord = Self::chord(block, shift);
        if chord.width == 0 {
            return chord;
        }
        let nudge: i128 = 1 << chord.width.saturating_sub(2);
        [-1, 1, -nudge, nudge]
            .map(|change| Self::through(block, shift, chord.rise + change))
            .into_iter()
            .fold(chord, |best, line| if line.width < best.width { line } else { best })
    }

    fn level(block: &[u64], shift: u32) -> Self {
        Self::through(block, shift, 0)
    }
}

/// The lines of a whole table, as tables of unsigned numbers.
struct Fit {
    values: Values,
    shift: u32,
    lines: Vec<Line>,
    /// Above `least_base`.
    bases: Values,
    least_base: i128,
    /// Each with `fall << shift` added.
    rises: Values,
    fall: i128,
    /// For each block, the widths before it added up, then its own in `width_bits` bits.
    places: Values,
    width_bits: u32,
    widest: u32,
    residual_bytes: usize,
}

impl Fit {
    /// `None` if some part would not fit in 64 bits.
    fn new(values: &Values, shift: u32, lines: Vec<Line>) -> Option<Self> {
        let widest =
            lines.iter().map(|line| line.width).max().filter(|&w| w <= WIDEST_UNALIGNED)?;
        let (bases, least_base) = above_least(lines.iter().map(|line| line.base))?;
        let fall = -(lines.iter().map(|line| line.rise).fold(0, i128::min) >> shift);
        let raised = |line: &Line| {
            u64::try_from(line.rise + (fall << shift))
                .ok()
                .filter(|rise| rise.leading_zeros() >= shift)
        };
        let rises = Rc::new(lines.iter().map(raised).collect::<Option<Vec<u64>>>()?);

        let width_bits = bits_for(widest.into());
        let (mut places, mut widths_before, mut last_bit) = (Vec::new(), 0_u64, 0_usize);
        for (line, block) in lines.iter().zip(values.chunks(1 << shift)) {
            places.push((widths_before << width_bits) | u64::from(line.width));
            last_bit =
                ((widths_before as usize) << shift) + (block.len() - 1) * line.width as usize;
            widths_before += u64::from(line.width);
        }
        Some(Self {
            values: values.clone(),
            shift,
            lines,
            bases,
            least_base,
            rises,
            fall,
            places: Rc::new(places),
            width_bits,
            widest,
            residual_bytes: if widest == 0 { 0 } else { last_bit / 8 + window_size(widest) },
        })
    }

    fn with(values: &Values, shift: u32, line: fn(&[u64], u32) -> Line) -> Option<Self> {
        Self::new(
            values,
            shift,
            values.chunks(1 << shift).map(|block| line(block, shift)).collect(),
        )
    }

    /// The same lines with one width for all, which saves reading a place.
    fn evenly_wide(&self) -> Option<Self> {
        let widen = |line: &Line| Line { width: self.widest, ..*line };
        Self::new(&self.values, self.shift, self.lines.iter().map(widen).collect())
    }

    fn parts(&self) -> [&Values; 3] {
        [&self.bases, &self.rises, &self.places]
    }

    fn plain_bytes(&self) -> usize {
        self.residual_bytes
            + self.parts().iter().map(|part| packed(part).cost().bytes).sum::<usize>()
    }

    fn residuals(&self) -> Array {
        let mut stream = BitStream::default();
        for (line, block) in self.lines.iter().zip(self.values.chunks(1 << self.shift)) {
            for (&value, column) in block.iter().zip(0..) {
                let on_line = line.base + ((line.rise * column) >> self.shift);
                stream.push((i128::from(value) - on_line) as u64, line.width);
            }
        }
        let bytes = stream.into_bytes(self.residual_bytes);
        Array { role: "residuals", bytes, view: window(window_size(self.widest)) }
    }
}

fn window_size(widest: u32) -> usize {
    (widest as usize + 7).div_ceil(8)
}

struct Lines {
    fit: Rc<Fit>,
    bases: Plan,
    rises: Plan,
    places: Plan,
}

pub(super) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let sized = |shift: u32| Some((Fit::with(values, shift, Line::chord)?.plain_bytes(), shift));
    let Some((bytes, shift)) = SHIFTS.filter_map(sized).min() else { return Vec::new() };
    if bytes >= packed(values).cost().bytes {
        return Vec::new();
    }
    // Shorter blocks than the plain best can win once their own parts are packed.
    let shorter = Fit::with(values, shift - 1, Line::refined);
    let best = Fit::with(values, shift, Line::refined);
    let even = best.as_ref().and_then(Fit::evenly_wide);
    let level = Fit::with(values, shift, Line::level);
    let level_even = level.as_ref().and_then(Fit::evenly_wide);

    let mut plans: Vec<Plan> = Vec::new();
    for fit in [best, shorter, even, level, level_even].into_iter().flatten().map(Rc::new) {
        let parts = fit.parts().map(|part| search.deeper().plans(part));
        plans.extend(compose(parts, |[bases, rises, places]| {
            Rc::new(Lines { fit: fit.clone(), bases, rises, places })
        }));
    }
    plans
}

impl Layout for Lines {
    fn cost(&self) -> Cost {
        let residuals =
            Cost { loads: (self.fit.widest > 0).into(), bytes: self.fit.residual_bytes };
        self.bases.cost() + self.rises.cost() + self.places.cost() + residuals
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        let fit = &*self.fit;
        let bases = self.bases.build(program, "bases");
        let rises = self.rises.build(program, "rises");
        let places = self.places.build(program, "places");
        let (shift, width_bits) = (u64::from(fit.shift), u64::from(fit.width_bits));
        // The sum is taken modulo the word, so its terms need not fit in one.
        let word = Word::holding(largest(&fit.values));

        let (mut body, [block, within]) = Split::Shift(fit.shift).open();
        let rise = rises.at(&block).cast(Word::holding(largest(&fit.rises) << shift));
        let climb = body.bind("climb", ((rise * &within) >> shift).cast(word));
        let descent = within.clone().wrapping_mul(Expr::wrapped(fit.fall, word));
        let line = bases.at(&block).cast(word).wrapping_add(climb).wrapping_sub(descent);
        let mut value = line.wrapping_offset(fit.least_base);
        if fit.widest > 0 {
            let residuals = program.add_array(fit.residuals());
            let line = body.bind("line", value);
            let place = body.bind("place", places.at(&block).cast(Word::U32));
            let width = body.bind("width", &place & ((1 << width_bits) - 1));
            let position = ((place >> width_bits) << shift) + within * &width;
            let bits = bits_from(&mut body, residuals, position);
            let mask = (Expr::wrapped(1, bits.word) << width) - 1;
            value = line.wrapping_add(body.bind("residual", (bits & mask).cast(word)));
        }
        program.add_function(body.returning(role, value))
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fit, bases, rises, places } = self;
        write!(formatter, "lines/{}({bases}, {rises}, {places})", 1 << fit.shift)
    }
}
