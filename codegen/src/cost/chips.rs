//! The prices on each processor. `tests/targets/chips/estimates.py` holds them to real compilers.

use std::ops::{Add, AddAssign, Mul};

/// All in tenths, since a compiler needs some instructions only now and then.
#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    pub bytes: u32,
    pub instructions: u32,
    pub cycles: u32,
}

const fn price(bytes: u32, instructions: u32, cycles: u32) -> Price {
    Price { bytes, instructions, cycles }
}

const FREE: Price = price(0, 0, 0);

/// Prices "a word" are paid for each of the processor's words that a value takes.
pub(super) struct Chip {
    pub word_bits: u32,
    /// Entering and leaving the lookup.
    pub call: Price,
    /// An addition or the like, a word, with its share of moves between registers.
    pub step: Price,
    /// Extending a value, for each further word.
    pub widen: Price,
    /// The largest constant that fits into an addition or a comparison, and into any other step.
    pub immediates: [i128; 2],
    /// Loading a constant of a byte, and a larger one, a word.
    pub constants: [Price; 2],
    /// With no barrel shifter, a shift is a loop. This is one turn, less its steps.
    pub shift_loop: Option<Price>,
    /// A shift by a count in a register, beyond a step.
    pub variable_shift: Price,
    /// The price of a product, by its width from 8 to 64 bits: of factors that are at most half as
    /// wide, and of any.
    pub products: [[Price; 2]; 4],
    /// The bytes of the library routines behind those, which are paid once.
    pub routines: [[u32; 2]; 4],
    /// What a signed factor adds to a routine for narrow factors.
    pub routine_signs: Price,
    /// With no multiplier, that routine is a loop. This is one turn, for one bit of a factor.
    pub product_turn: Option<Price>,
    /// Finding an array, and any padding that aligns it.
    pub address: Price,
    /// Doubling an index.
    pub scale: Price,
    /// A word.
    pub load: Price,
    pub has_unaligned_loads: bool,
    /// A jump that depends on a comparison, with its way back.
    pub branch: Price,
    /// Choosing between two values.
    pub select: Price,
    /// The words of variables that fit in free registers, and the most registers that are saved.
    pub registers: [u32; 2],
    /// Saving any register, and then each.
    pub saving: [Price; 2],
}

pub(super) const CORTEX_M0: Chip = Chip {
    word_bits: 32,
    call: price(30, 15, 35),
    step: price(22, 11, 11),
    widen: price(20, 10, 10),
    immediates: [255, 0],
    constants: [price(20, 10, 10), price(50, 15, 20)],
    shift_loop: None,
    variable_shift: FREE,
    products: [
        [price(24, 12, 12); 2],
        [price(24, 12, 12); 2],
        [price(24, 12, 12); 2],
        [price(120, 400, 520); 2],
    ],
    routines: [[0; 2], [0; 2], [0; 2], [84; 2]],
    routine_signs: FREE,
    product_turn: None,
    address: price(60, 10, 20),
    scale: price(20, 10, 10),
    load: price(20, 10, 20),
    has_unaligned_loads: false,
    branch: price(40, 15, 25),
    select: price(25, 12, 20),
    registers: [4, 4],
    saving: [price(20, 10, 30), price(0, 0, 20)],
};

pub(super) const CORTEX_M4: Chip = Chip {
    step: price(28, 9, 9),
    immediates: [4095, 0xFFFF],
    products: [
        [price(28, 9, 9); 2],
        [price(28, 9, 9); 2],
        [price(28, 9, 9); 2],
        [price(40, 10, 10), price(120, 30, 40)],
    ],
    routines: [[0; 2]; 4],
    scale: price(20, 0, 0),
    has_unaligned_loads: true,
    select: price(25, 10, 10),
    ..CORTEX_M0
};

pub(super) const RV32IMC: Chip = Chip {
    call: price(30, 15, 30),
    step: price(28, 11, 11),
    immediates: [2047, 2047],
    constants: [price(25, 10, 10), price(50, 16, 16)],
    products: [
        [price(40, 10, 10); 2],
        [price(40, 10, 10); 2],
        [price(40, 10, 10); 2],
        [price(80, 20, 20), price(200, 60, 60)],
    ],
    routines: [[0; 2]; 4],
    address: price(100, 30, 30),
    load: price(35, 10, 20),
    branch: price(50, 12, 25),
    select: price(35, 12, 20),
    registers: [32, 0],
    ..CORTEX_M0
};

pub(super) const RV32EC: Chip = Chip {
    products: [
        [price(80, 70, 100); 2],
        [price(80, 70, 100); 2],
        [price(80, 70, 100); 2],
        [price(160, 700, 900); 2],
    ],
    routines: [[34; 2], [34; 2], [34; 2], [150; 2]],
    product_turn: Some(price(0, 55, 80)),
    ..RV32IMC
};

pub(super) const AVR: Chip = Chip {
    word_bits: 8,
    call: price(50, 25, 110),
    step: price(24, 12, 12),
    widen: price(22, 11, 11),
    immediates: [i128::MAX, i128::MAX],
    constants: [price(20, 10, 10); 2],
    shift_loop: Some(price(60, 20, 30)),
    variable_shift: FREE,
    products: [
        [price(60, 30, 40); 2],
        [price(60, 30, 40), price(160, 80, 110)],
        [price(90, 170, 300), price(160, 450, 700)],
        [price(400, 1500, 2200), price(400, 2200, 3000)],
    ],
    routines: [[0; 2], [0; 2], [30, 84], [180, 220]],
    routine_signs: price(160, 60, 140),
    product_turn: None,
    address: price(60, 30, 30),
    scale: price(40, 20, 20),
    load: price(20, 10, 30),
    has_unaligned_loads: false,
    branch: price(60, 20, 25),
    select: price(40, 15, 20),
    registers: [14, 14],
    saving: [FREE, price(40, 20, 40)],
};

// On these three, cycles are a chain's with every read in the nearest cache. A branch also pays
// for being mispredicted now and then.

pub(super) const X86_64: Chip = Chip {
    word_bits: 64,
    call: price(120, 20, 20),
    step: price(38, 13, 10),
    widen: FREE,
    immediates: [i32::MAX as i128; 2],
    constants: [price(100, 10, 0); 2],
    shift_loop: None,
    variable_shift: price(15, 8, 10),
    products: [[price(40, 10, 25); 2]; 4],
    routines: [[0; 2]; 4],
    routine_signs: FREE,
    product_turn: None,
    address: price(230, 10, 0),
    scale: FREE,
    load: price(45, 12, 30),
    has_unaligned_loads: true,
    branch: price(110, 10, 60),
    select: price(80, 15, 15),
    registers: [16, 4],
    saving: [FREE, price(25, 20, 5)],
};

pub(super) const AARCH64: Chip = Chip {
    call: price(60, 15, 20),
    step: price(34, 9, 9),
    immediates: [4095, i128::MAX],
    constants: [price(50, 12, 0); 2],
    variable_shift: FREE,
    address: price(80, 20, 0),
    load: price(40, 10, 30),
    branch: price(70, 10, 60),
    select: price(40, 10, 10),
    registers: [32, 0],
    ..X86_64
};

pub(super) const WASM32: Chip = Chip {
    step: price(35, 20, 10),
    immediates: [63; 2],
    constants: [price(10, 0, 0), price(20, 0, 0)],
    address: price(50, 10, 5),
    scale: price(30, 20, 10),
    registers: [32, 0],
    ..X86_64
};

impl Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        price(
            self.bytes + other.bytes,
            self.instructions + other.instructions,
            self.cycles + other.cycles,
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
    /// Code that is there once, and runs so many times.
    pub fn looped(self, turns: u32) -> Self {
        Self { bytes: self.bytes, ..self * turns }
    }
}
