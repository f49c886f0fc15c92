//! Fields of one width: value = base + step × field. Every other layout ends in this one.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::Target;
use crate::layout::plan::{Extent, Layout};
use crate::layout::{Plan, Values, bits_for};
use crate::program::{Array, Body, Contents, Expr, IntType, Interval, Role};

/// The widest field that eight bytes hold wherever it starts within the first.
pub(in crate::layout) const WIDEST_UNALIGNED: u32 = 57;

const MOST_DEFERRED: usize = 1 << 17;

struct Fields {
    array: Arc<Array>,
    width: u32,
    base: i128,
    step: i128,
    /// The interval of the stored fields.
    interval: Interval,
}

struct Constant(i128);

/// What can be taken out of every value.
#[derive(Clone, Copy)]
struct Common {
    interval: Interval,
    step: i128,
}

/// An array of the narrowest type that holds the values, as one would write it by hand.
pub(in crate::layout) fn plain(values: &Values, target: Target) -> Plan {
    let interval = Interval::of(values);
    Common { interval, step: 1 }.plan(values, IntType::holding(interval, u8::BITS).bits, target)
}

pub(in crate::layout) fn plain_array(values: Values) -> Array {
    let interval = Interval::of(&values);
    array(values, IntType::holding(interval, u8::BITS).bits, interval, |value| value as u64)
}

/// The fewest bits a value.
pub(crate) fn packed(values: &Values, target: Target) -> Plan {
    let common = Common::of(values);
    common.plan(values, common.fewest_bits(), target)
}

/// The fewest bits a value, with nothing taken out. No value may be negative.
pub(in crate::layout) fn tight(values: &Values, target: Target) -> Plan {
    unshifted_plans(values, target).swap_remove(0)
}

/// The fewest whole bytes a value, with nothing taken out. No value may be negative.
pub(crate) fn whole_bytes(values: &Values, target: Target) -> Plan {
    let interval = Interval::of(values);
    Common { interval, step: 1 }.plan(
        values,
        bits_for(interval.most as u64).next_multiple_of(8),
        target,
    )
}

/// Plans from the tightest fields to whole elements, which take the fewest instructions to read.
pub(in crate::layout) fn plans(values: &Values, target: Target) -> Vec<Plan> {
    let common = Common::of(values);
    let (fewest, plain) = (common.fewest_bits(), IntType::holding(common.interval, u8::BITS).bits);
    let mut widths = vec![fewest, fewest.next_power_of_two(), fewest.next_multiple_of(8), plain];
    widths.sort_unstable();
    widths.dedup();
    widths.into_iter().map(|width| common.plan(values, width, target)).collect()
}

/// Tight and whole fields with nothing taken out, so that the array's bits alone bound a value.
/// None may be negative.
pub(in crate::layout) fn unshifted_plans(values: &Values, target: Target) -> Vec<Plan> {
    let interval = Interval::of(values);
    let fewest = Interval::new(0, interval.most).bits().max(1);
    let tight = Some(fewest).filter(|width| width % 8 != 0);
    let widths = tight.into_iter().chain([IntType::holding(interval, u8::BITS).bits]);
    widths.map(|width| Common { interval, step: 1 }.plan(values, width, target)).collect()
}

impl Common {
    fn of(values: &[i64]) -> Self {
        let interval = Interval::of(values);
        let distances = values.iter().map(|value| value.abs_diff(interval.least as i64));
        Self { interval, step: common_divisor(distances).max(1).into() }
    }

    fn fewest_bits(self) -> u32 {
        match bits_for(((self.interval.most - self.interval.least) / self.step) as u64) {
            width @ ..=WIDEST_UNALIGNED => width,
            _ => u64::BITS,
        }
    }

    /// Takes out no more than it must, since each thing taken out is a step to put back.
    fn plan(self, values: &Values, width: u32, target: Target) -> Plan {
        let extent = Extent::new(&[values.len()], self.interval);
        let Interval { least, most } = self.interval;
        let plan = if least == most {
            Plan::new(Constant(least), &extent, target)
        } else {
            let (base, step) =
                match (IntType { bits: width, is_signed: is_typed(width) && least < 0 }) {
                    ty if ty.holds(self.interval) => (0, 1),
                    _ if self.interval.bits() <= width => (least, 1),
                    _ => (least, self.step),
                };
            let interval = Interval::new((least - base) / step, (most - base) / step);
            let array = Arc::new(array(values.clone(), width, interval, move |value| {
                ((value - base) / step) as u64
            }));
            Plan::new(Fields { array, width, base, step, interval }, &extent, target)
        };
        plan.expect("every step lies within the interval of the values")
    }
}

/// Whether some integer type has just this width.
fn is_typed(width: u32) -> bool {
    width >= u8::BITS && width.is_power_of_two()
}

fn array(
    values: Values,
    width: u32,
    interval: Interval,
    field: impl Fn(i128) -> u64 + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
) -> Array {
    let element = match width {
        8 | 16 | 32 => IntType { bits: width, is_signed: interval.least < 0 },
        64 => IntType::unsigned(32),
        _ => IntType::unsigned(8),
    };
    let latest_start = 8 - (1 << width.trailing_zeros().min(3));
    let window = (latest_start + width).div_ceil(element.bits) as usize;
    let length = (values.len() - 1) * width as usize / element.bits as usize + window;
    let bytes = length * element.bits as usize / 8;
    let packing = match width {
        64 => Some("in two halves each, the low one first".to_owned()),
        _ => (!is_typed(width)).then(|| format!("in {width}-bit fields, lowest bit first")),
    };
    let contents = deferred(values.len(), width, move || {
        let mut stream = BitStream::default();
        values.iter().for_each(|&value| stream.push(field(value.into()), width));
        stream.into_bytes(bytes)
    });
    let interval = if width % 8 == 0 { interval } else { window_interval(window) };
    Array { element, length, window, interval, packing, contents }
}

/// Packs a long sequence of narrow fields at once, and any other only when it is asked for. Plans are
/// many, and could not each keep a long sequence of `i64`s.
pub(in crate::layout) fn deferred(
    count: usize,
    widest: u32,
    pack: impl Fn() -> Vec<u8> + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
) -> Box<Contents> {
    if count <= MOST_DEFERRED || widest > u16::BITS {
        return Box::new(pack);
    }
    let bytes: Vec<u8> = pack();
    Box::new(move || bytes.clone())
}

pub(in crate::layout) fn window_interval(bytes: usize) -> Interval {
    Interval::new(0, (1_i128 << (8 * bytes)) - 1)
}

impl Layout for Fields {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let (width, index) = (self.width, &at[0]);
        let mask = || (1_i128 << width) - 1;
        let field = if width % 8 == 0 {
            let name = if (self.base, self.step) == (0, 1) { role.item } else { "stored" };
            body.read(name, &self.array, role, &(index * self.array.window))
        } else if width.is_power_of_two() {
            let [byte, place] = body.divide(["position", "place"], index, (8 / width) as usize);
            (body.read("packed", &self.array, role, &byte) >> (place * width)) & mask()
        } else {
            bits_from(body, &self.array, role, index * width) & mask()
        };
        field.within(self.interval) * self.step + self.base
    }
}

/// An array's bits from a position on, as far as its window reaches.
pub(in crate::layout) fn bits_from(
    body: &mut Body<'_>,
    array: &Arc<Array>,
    role: Role,
    position: Expr,
) -> Expr {
    let bit = body.bind("bitpos", position);
    body.read("packed", array, role, &(&bit >> 3)) >> (&bit & 7)
}

impl fmt::Display for Fields {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-bit", self.width)
    }
}

impl Layout for Constant {
    fn value(&self, _: &mut Body<'_>, _: Role, _: &[Expr]) -> Expr {
        self.0.into()
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("constant")
    }
}

/// Fields of any width, lowest bit first.
#[derive(Default)]
pub(in crate::layout) struct BitStream {
    bytes: Vec<u8>,
    pending: u128,
    pending_bits: u32,
}

impl BitStream {
    /// Takes the field's low bits.
    pub fn push(&mut self, field: u64, width: u32) {
        self.pending |= (u128::from(field) & ((1 << width) - 1)) << self.pending_bits;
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
