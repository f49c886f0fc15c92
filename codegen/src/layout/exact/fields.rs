//! Bit packing over a frame of reference, which is where other layouts end.
//!
//! Every value is stored in a field of one width, as `value = base + step * field`. The base is the
//! least value, and the step is the greatest common divisor of the distances from it.
//!
//! ```text
//! values  1000 1030 1010 1070 1020     base 1000, step 10
//! fields     0    3    1    7    2     3 bits each, lowest bit first
//! bytes   0x58 0x2E 0x00
//!
//! entry 3 starts at bit 9, which is bit 1 of byte 1:
//!     (0x002E >> 1) & 7 = 7, and 1000 + 10 * 7 = 1070
//! ```
//!
//! A field may straddle bytes, so a read joins a *window* of adjacent elements, and the array is
//! padded to hold the last window. Wider fields take fewer steps: those of 1, 2 or 4 bits never
//! straddle, and whole bytes need no shift or mask. [`plans`] offers each of these trade-offs.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::Target;
use crate::layout::plan::{Extent, Layout};
use crate::layout::{Plan, Values, bits_for};
use crate::program::{Array, Body, Contents, Expr, IntType, Interval, Role};

/// The widest field that a read of eight bytes covers, at whichever bit of the first it starts.
pub(in crate::layout) const MAX_UNALIGNED_WIDTH: u32 = 57;

/// The longest sequence that [`deferred`] keeps unpacked, whatever its width.
const MAX_DEFERRED: usize = 1 << 17;

/// The layout: `value = base + step * field`, for fields of `width` bits.
struct BitFields {
    array: Arc<Array>,
    width: u32,
    base: i128,
    step: i128,
    /// The interval of the stored fields.
    interval: Interval,
}

/// The layout of a sequence whose values are all equal, which stores nothing.
struct Constant(i128);

/// What the values have in common, and so need not be stored in each.
#[derive(Clone, Copy)]
struct FrameOfReference {
    /// The interval of the values. Its lower end can serve as the base.
    interval: Interval,
    /// A divisor of every value's distance from that end.
    step: i128,
}

/// The plan for an array of the narrowest type that holds the values, as one would write it by
/// hand.
pub(in crate::layout) fn plain(values: &Values, target: Target) -> Plan {
    let interval = Interval::of(values);
    FrameOfReference { interval, step: 1 }.plan(
        values,
        IntType::holding(interval, u8::BITS).bits,
        target,
    )
}

/// The array of [`plain`], for a layout that writes its own reads.
pub(in crate::layout) fn plain_array(values: Values) -> Array {
    let interval = Interval::of(&values);
    array(values, IntType::holding(interval, u8::BITS).bits, interval, |value| value as u64)
}

/// The plan with the fewest bits for each value.
pub(crate) fn packed(values: &Values, target: Target) -> Plan {
    let frame = FrameOfReference::of(values);
    frame.plan(values, frame.fewest_bits(), target)
}

/// The plan with the fewest bits for each value, with no base or step. No value may be negative.
pub(in crate::layout) fn tight(values: &Values, target: Target) -> Plan {
    unbiased_plans(values, target).swap_remove(0)
}

/// The plan with the fewest whole bytes for each value, with no base or step. No value may be
/// negative.
pub(crate) fn whole_bytes(values: &Values, target: Target) -> Plan {
    let interval = Interval::of(values);
    FrameOfReference { interval, step: 1 }.plan(
        values,
        bits_for(interval.most as u64).next_multiple_of(8),
        target,
    )
}

/// Plans from the tightest fields to whole elements, which take the fewest instructions to read.
pub(in crate::layout) fn plans(values: &Values, target: Target) -> Vec<Plan> {
    let frame = FrameOfReference::of(values);
    let (fewest, plain) = (frame.fewest_bits(), IntType::holding(frame.interval, u8::BITS).bits);
    let mut widths = vec![fewest, fewest.next_power_of_two(), fewest.next_multiple_of(8), plain];
    widths.sort_unstable();
    widths.dedup();
    widths.into_iter().map(|width| frame.plan(values, width, target)).collect()
}

/// Plans with the tightest fields and with whole elements, in that order. They have no base or
/// step, so a field's width alone bounds its value, as the proof of a hash needs. No value may be
/// negative.
pub(in crate::layout) fn unbiased_plans(values: &Values, target: Target) -> Vec<Plan> {
    let interval = Interval::of(values);
    let fewest = Interval::new(0, interval.most).bits().max(1);
    let tight = Some(fewest).filter(|width| width % 8 != 0);
    let widths = tight.into_iter().chain([IntType::holding(interval, u8::BITS).bits]);
    widths.map(|width| FrameOfReference { interval, step: 1 }.plan(values, width, target)).collect()
}

impl FrameOfReference {
    fn of(values: &[i64]) -> Self {
        let interval = Interval::of(values);
        let distances = values.iter().map(|value| value.abs_diff(interval.least as i64));
        Self { interval, step: greatest_common_divisor(distances).max(1).into() }
    }

    /// The narrowest width that holds every field, and that one read can fetch.
    fn fewest_bits(self) -> u32 {
        match bits_for(((self.interval.most - self.interval.least) / self.step) as u64) {
            width @ ..=MAX_UNALIGNED_WIDTH => width,
            _ => u64::BITS,
        }
    }

    /// The plan with fields of `width` bits. It uses the base and the step only if the values do
    /// not fit without them, since each costs the lookup an instruction.
    fn plan(self, values: &Values, width: u32, target: Target) -> Plan {
        let extent = Extent::new(&[values.len()], self.interval);
        let Interval { least, most } = self.interval;
        let plan = if least == most {
            Plan::new(Constant(least), &extent, target)
        } else {
            let field_type = IntType { bits: width, is_signed: is_type_width(width) && least < 0 };
            let (base, step) = if field_type.holds(self.interval) {
                (0, 1)
            } else if self.interval.bits() <= width {
                (least, 1)
            } else {
                (least, self.step)
            };
            let interval = Interval::new((least - base) / step, (most - base) / step);
            let array = Arc::new(array(values.clone(), width, interval, move |value| {
                ((value - base) / step) as u64
            }));
            Plan::new(BitFields { array, width, base, step, interval }, &extent, target)
        };
        plan.expect("every step lies within the interval of the values")
    }
}

/// Whether some integer type has just this width.
fn is_type_width(width: u32) -> bool {
    width >= u8::BITS && width.is_power_of_two()
}

/// The array of `width`-bit fields. `field` turns a value into its field, which lies in `interval`.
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
    // Fields start at multiples of gcd(width, 8) within a byte. The window must cover a field that
    // starts at the last of those.
    let latest_start = 8 - (1 << width.trailing_zeros().min(3));
    let window = (latest_start + width).div_ceil(element.bits) as usize;
    let length = (values.len() - 1) * width as usize / element.bits as usize + window;
    let bytes = length * element.bits as usize / 8;
    let packing = match width {
        64 => Some("in two halves each, the low one first".to_owned()),
        _ => (!is_type_width(width)).then(|| format!("in {width}-bit fields, lowest bit first")),
    };
    let contents = deferred(values.len(), width, move || {
        let mut stream = BitStream::default();
        values.iter().for_each(|&value| stream.push(field(value.into()), width));
        stream.into_bytes(bytes)
    });
    let interval = if width % 8 == 0 { interval } else { window_interval(window) };
    Array { element, length, window, interval, packing, contents }
}

/// The contents of an array of `count` fields of up to `widest` bits, which `pack` makes.
///
/// Most plans are only priced, so `pack` usually runs only when the bytes are asked for. Until then
/// it holds on to its `i64`s, and the many plans of a search could not each keep a long sequence of
/// those. So a long sequence of narrow fields is packed at once.
pub(in crate::layout) fn deferred(
    count: usize,
    widest: u32,
    pack: impl Fn() -> Vec<u8> + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
) -> Box<Contents> {
    if count <= MAX_DEFERRED || widest > u16::BITS {
        return Box::new(pack);
    }
    let bytes: Vec<u8> = pack();
    Box::new(move || bytes.clone())
}

/// All values that a read of so many bytes can give.
pub(in crate::layout) fn window_interval(bytes: usize) -> Interval {
    Interval::new(0, (1_i128 << (8 * bytes)) - 1)
}

impl Layout for BitFields {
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

/// Writes a read of a byte array from the bit at `position` on, as far as its window reaches. The
/// caller masks off the bits that it does not want.
pub(in crate::layout) fn bits_from(
    body: &mut Body<'_>,
    array: &Arc<Array>,
    role: Role,
    position: Expr,
) -> Expr {
    let bit = body.bind("bitpos", position);
    body.read("packed", array, role, &(&bit >> 3)) >> (&bit & 7)
}

impl fmt::Display for BitFields {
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

/// Packs fields of any width into bytes, lowest bit first.
#[derive(Default)]
pub(in crate::layout) struct BitStream {
    bytes: Vec<u8>,
    /// The bits that do not fill a byte yet.
    pending: u128,
    pending_bits: u32,
}

impl BitStream {
    /// Appends the low `width` bits of `field`.
    pub fn push(&mut self, field: u64, width: u32) {
        self.pending |= (u128::from(field) & ((1 << width) - 1)) << self.pending_bits;
        self.pending_bits += width;
        while self.pending_bits >= 8 {
            self.bytes.push(self.pending as u8);
            self.pending >>= 8;
            self.pending_bits -= 8;
        }
    }

    /// The bytes, padded to `length` so that the last window lies within the array.
    pub fn into_bytes(mut self, length: usize) -> Vec<u8> {
        self.bytes.push(self.pending as u8);
        self.bytes.resize(length, 0);
        self.bytes
    }
}

/// Euclid's algorithm, over all the numbers. It gives 0 if they are all 0.
fn greatest_common_divisor(numbers: impl Iterator<Item = u64>) -> u64 {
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
