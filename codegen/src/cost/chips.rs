//! The price of each kind of step on each processor.
//!
//! A [`Price`] is in tenths, so `price(22, 11, 11)` is 2.2 bytes, 1.1 instructions and 1.1 cycles.
//! The fractions are averages: a compiler needs some instructions, such as a move between
//! registers, only now and then.
//!
//! `estimates.py` and `worst_flash.py`, in `tests/targets/chips`, compare the resulting estimates
//! with real compilers. Run them after changing a price. "How good the estimates are" in
//! `docs/figures.md` has their results.

use std::ops::{Add, AddAssign, Mul};

/// The size and the time of some code, all in tenths.
#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    pub bytes: u32,
    pub instructions: u32,
    pub cycles: u32,
}

/// A [`Price`], short enough for the tables below.
const fn price(bytes: u32, instructions: u32, cycles: u32) -> Price {
    Price { bytes, instructions, cycles }
}

const FREE: Price = price(0, 0, 0);

/// A step that may call the compiler's library.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub price: Price,
    /// The whole bytes of the routine that it calls, which are paid once. 0 if it calls none.
    pub routine: u32,
}

const fn inline(price: Price) -> Operation {
    Operation { price, routine: 0 }
}

const fn calling(routine: u32, price: Price) -> Operation {
    Operation { price, routine }
}

/// The prices on a narrow processor where most steps of 64 bits are calls, which take their
/// operands in fixed registers.
pub(super) struct WideCalls {
    /// A sum or a comparison.
    pub step: Operation,
    pub shift: Operation,
    /// What a shift takes for each whole byte, and for each further bit.
    pub shift_turns: [Price; 2],
    /// Saving those registers.
    pub frame: Price,
}

/// One processor's prices. One that is "per word" is paid for each register that a value takes.
pub(super) struct Chip {
    /// The width of a register.
    pub word_bits: u32,
    /// How many turns of a counting loop (`Loop::Vectorisable`) one vector takes at once.
    pub lanes: u32,
    /// Entering and leaving the lookup.
    pub call: Price,
    /// An addition or the like, per word, with its share of moves between registers.
    pub step: Price,
    /// Extending a value, for each further word.
    pub widen: Price,
    /// The largest constant that fits into an addition or a comparison.
    pub largest_addend: i128,
    /// The same for a bitwise step.
    pub largest_mask: i128,
    /// Loading a constant that fits in a byte, and a larger one, per word.
    pub constants: [Price; 2],
    /// With no barrel shifter, a shift is a loop. This is the overhead of one turn.
    pub shift_loop: Option<Price>,
    /// What a shift costs beyond a step, if its count is in a register.
    pub variable_shift: Price,
    /// A product, by its width from 8 to 64 bits, and then by how many of its factors are more than
    /// half as wide. A larger routine includes the smaller ones.
    pub products: [[Operation; 3]; 4],
    /// What a signed factor adds to a routine for narrow factors.
    pub routine_signs: Price,
    /// With no multiplier, a product's routine is a loop. This is one turn, for one bit of a
    /// factor.
    pub product_turn: Option<Price>,
    /// What a function pays, once, for calling any routine for a product.
    pub frame: Price,
    pub wide_calls: Option<WideCalls>,
    /// Finding an array, and any padding that aligns it.
    pub address: Price,
    /// Doubling an index.
    pub scale: Price,
    /// A load from an array, per word.
    pub load: Price,
    pub has_unaligned_loads: bool,
    /// Whether one step counts leading zeros.
    pub counts_zeros: bool,
    /// Sizes of array in bytes, the largest first, each with what a read of a larger array adds.
    pub cache_misses: &'static [(usize, Price)],
    /// A jump that depends on a comparison, with its way back.
    pub branch: Price,
    /// The price of a branch that ends a loop or tests a range, on a core that predicts those.
    pub predicted_branch: Option<Price>,
    /// Choosing between two values.
    pub select: Price,
    /// The code that is copied when a choice repeats an earlier one's test.
    pub retest: Price,
    /// How many words of variables fit without saving a register.
    pub free_registers: u32,
    /// The most registers that a function has to save.
    pub max_saved_registers: u32,
    /// Saving registers: what is paid once if there are any, and what for each.
    pub saving: [Price; 2],
}

pub(super) const CORTEX_M0: Chip = Chip {
    word_bits: 32,
    cache_misses: &[],
    predicted_branch: None,
    lanes: 1,
    call: price(30, 15, 35),
    step: price(22, 11, 11),
    widen: price(20, 10, 10),
    largest_addend: 255,
    largest_mask: 0,
    constants: [price(20, 10, 10), price(50, 15, 20)],
    shift_loop: None,
    variable_shift: FREE,
    products: [
        [inline(price(24, 12, 12)); 3],
        [inline(price(24, 12, 12)); 3],
        [inline(price(24, 12, 12)); 3],
        [calling(84, price(120, 400, 520)); 3],
    ],
    routine_signs: FREE,
    product_turn: None,
    frame: FREE,
    wide_calls: None,
    address: price(60, 10, 20),
    scale: price(20, 10, 10),
    load: price(20, 10, 20),
    has_unaligned_loads: false,
    counts_zeros: false,
    branch: price(40, 15, 25),
    select: price(25, 12, 20),
    retest: FREE,
    free_registers: 4,
    max_saved_registers: 4,
    saving: [price(20, 10, 30), price(0, 0, 20)],
};

pub(super) const CORTEX_M4: Chip = Chip {
    step: price(28, 9, 9),
    largest_addend: 4095,
    largest_mask: 0xFFFF,
    products: [
        [inline(price(28, 9, 9)); 3],
        [inline(price(28, 9, 9)); 3],
        [inline(price(28, 9, 9)); 3],
        [inline(price(40, 10, 10)), inline(price(90, 20, 30)), inline(price(120, 30, 40))],
    ],
    scale: price(20, 0, 0),
    has_unaligned_loads: true,
    counts_zeros: true,
    select: price(25, 10, 10),
    retest: price(25, 0, 0),
    ..CORTEX_M0
};

pub(super) const RV32IMC: Chip = Chip {
    call: price(30, 15, 30),
    step: price(28, 11, 11),
    largest_addend: 2047,
    largest_mask: 2047,
    constants: [price(25, 10, 10), price(50, 16, 16)],
    products: [
        [inline(price(40, 10, 10)); 3],
        [inline(price(40, 10, 10)); 3],
        [inline(price(40, 10, 10)); 3],
        [inline(price(80, 20, 20)), inline(price(140, 40, 40)), inline(price(200, 60, 60))],
    ],
    address: price(95, 30, 30),
    load: price(30, 10, 20),
    branch: price(35, 8, 20),
    select: price(40, 12, 20),
    retest: price(70, 0, 0),
    free_registers: 32,
    max_saved_registers: 0,
    ..CORTEX_M0
};

pub(super) const RV32EC: Chip = Chip {
    products: [
        [calling(24, price(80, 70, 100)); 3],
        [calling(24, price(80, 70, 100)); 3],
        [calling(24, price(80, 70, 100)); 3],
        [calling(150, price(160, 700, 900)); 3],
    ],
    product_turn: Some(price(0, 55, 80)),
    frame: price(160, 70, 100),
    ..RV32IMC
};

pub(super) const AVR: Chip = Chip {
    word_bits: 8,
    cache_misses: &[],
    predicted_branch: None,
    lanes: 1,
    call: price(50, 25, 110),
    step: price(24, 12, 12),
    widen: price(22, 11, 11),
    largest_addend: i128::MAX,
    largest_mask: i128::MAX,
    constants: [price(20, 10, 10); 2],
    shift_loop: Some(price(60, 20, 30)),
    variable_shift: FREE,
    products: [
        [inline(price(60, 30, 40)); 3],
        [inline(price(60, 30, 40)), inline(price(120, 60, 80)), inline(price(160, 80, 110))],
        [
            calling(30, price(90, 170, 300)),
            calling(52, price(110, 280, 500)),
            calling(84, price(160, 450, 700)),
        ],
        [
            calling(130, price(300, 1500, 2200)),
            calling(208, price(400, 2200, 3000)),
            calling(208, price(400, 2200, 3000)),
        ],
    ],
    routine_signs: price(160, 60, 140),
    product_turn: None,
    frame: FREE,
    wide_calls: Some(WideCalls {
        step: calling(18, price(400, 280, 340)),
        shift: calling(53, price(240, 200, 290)),
        shift_turns: [price(0, 120, 130), price(0, 100, 110)],
        frame: price(360, 180, 360),
    }),
    address: price(60, 30, 30),
    scale: price(40, 20, 20),
    load: price(20, 10, 30),
    has_unaligned_loads: false,
    counts_zeros: false,
    branch: price(60, 20, 25),
    select: price(40, 15, 20),
    retest: FREE,
    free_registers: 14,
    max_saved_registers: 14,
    saving: [FREE, price(40, 20, 40)],
};

// On the three large cores below, cycles are the latency of a chain of dependent steps, with every
// read in the nearest cache. A branch also pays for being mispredicted now and then.

pub(super) const X86_64: Chip = Chip {
    word_bits: 64,
    cache_misses: &[
        (4 << 20, price(0, 0, 120)),
        (1 << 20, price(0, 0, 70)),
        (128 << 10, price(0, 0, 30)),
        (48 << 10, price(0, 0, 10)),
    ],
    predicted_branch: Some(price(35, 10, 5)),
    lanes: 8,
    call: price(0, 20, 20),
    step: price(33, 13, 10),
    widen: FREE,
    largest_addend: i32::MAX as i128,
    largest_mask: i32::MAX as i128,
    constants: [price(40, 10, 0); 2],
    shift_loop: None,
    variable_shift: price(15, 8, 10),
    products: [[inline(price(40, 10, 25)); 3]; 4],
    routine_signs: FREE,
    product_turn: None,
    frame: FREE,
    wide_calls: None,
    address: price(210, 10, 0),
    scale: FREE,
    load: price(45, 12, 30),
    has_unaligned_loads: true,
    counts_zeros: true,
    branch: price(35, 10, 60),
    select: price(45, 15, 15),
    retest: FREE,
    free_registers: 16,
    max_saved_registers: 4,
    saving: [FREE, price(25, 20, 5)],
};

pub(super) const AARCH64: Chip = Chip {
    call: price(60, 15, 20),
    step: price(34, 9, 9),
    largest_addend: 4095,
    largest_mask: i128::MAX,
    constants: [price(50, 12, 0); 2],
    variable_shift: FREE,
    address: price(80, 20, 0),
    load: price(40, 10, 30),
    branch: price(70, 10, 60),
    predicted_branch: Some(price(70, 10, 5)),
    select: price(40, 10, 10),
    free_registers: 32,
    max_saved_registers: 0,
    ..X86_64
};

pub(super) const WASM32: Chip = Chip {
    lanes: 1,
    call: price(120, 20, 20),
    branch: price(110, 10, 60),
    predicted_branch: Some(price(110, 10, 10)),
    select: price(80, 15, 15),
    step: price(35, 20, 10),
    largest_addend: 63,
    largest_mask: 63,
    constants: [price(10, 0, 0), price(20, 0, 0)],
    address: price(50, 10, 5),
    scale: price(30, 20, 10),
    free_registers: 32,
    max_saved_registers: 0,
    ..X86_64
};

impl Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        price(
            self.bytes + other.bytes,
            self.instructions.saturating_add(other.instructions),
            self.cycles.saturating_add(other.cycles),
        )
    }
}

impl AddAssign for Price {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<u32> for Price {
    type Output = Self;

    fn mul(self, times: u32) -> Self {
        price(self.bytes * times, self.instructions * times, self.cycles * times)
    }
}

impl Price {
    /// The price of this code as the body of a loop: its bytes once, and its time for each turn.
    pub fn looped(self, turns: u32) -> Self {
        price(
            self.bytes,
            self.instructions.saturating_mul(turns),
            self.cycles.saturating_mul(turns),
        )
    }
}
