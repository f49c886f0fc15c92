//! Prints the most instructions that the lookup takes, by timing it under QEMU's `-icount shift=0`.

#![no_std]
#![no_main]

use core::hint::black_box;

use cortex_m::peripheral::{Peripherals, SYST, syst::SystClkSource};
use cortex_m_semihosting::{debug, hprintln};
use costs::Query;

/// SysTick runs at 16 MHz, and the emulated core at an instruction a nanosecond.
const TICKS_PER_THOUSAND: u32 = 16;
const TICK_MASK: u32 = 0x00FF_FFFF;

/// The call and the return, which the idle function takes as well.
const CALL_AND_RETURN: u32 = 2;

/// The SysTick ticks that so many calls take.
#[inline(never)]
fn ticks<Answer>(function: fn(&Query<'_>) -> Answer, query: &Query<'_>, repeats: u32) -> u32 {
    let (function, start) = (black_box(function), SYST::get_current());
    for _ in 0..repeats {
        function(query);
    }
    start.wrapping_sub(SYST::get_current()) & TICK_MASK
}

/// The instructions of one call. The result is within 125 / `repeats` of the truth, so it is exact
/// for 500.
fn instructions(query: &Query<'_>, repeats: u32) -> u32 {
    let extra = ticks(costs::probe, query, repeats).saturating_sub(ticks(|_| (), query, repeats));
    let per_call = TICKS_PER_THOUSAND * repeats;
    (extra * 1000 + per_call / 2) / per_call + CALL_AND_RETURN
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut timer = Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(TICK_MASK);
    timer.clear_current();
    timer.enable_counter();

    let mut worst: u32 = 0;
    let mut measure = |numbers: [u32; 5]| {
        let query = Query { numbers, digits: &[b'9'; 101] };
        if instructions(&query, 16) + 8 >= worst {
            worst = worst.max(instructions(&query, 500));
        }
    };
    if cfg!(feature = "rod") {
        measure([0; 5]);
    } else if cfg!(feature = "snowman") {
        // Both arms of each of the formula's two choices.
        (0..2000).for_each(|at| measure([at % 1000, 100, 1 + at % 99, 1 + at % 97, 100]));
    } else {
        (0..125_000).for_each(|at| measure([at / 2500, at / 50 % 50, at % 50, 0, 0]));
    }
    hprintln!("{}", worst);
    costs::exit(debug::EXIT_SUCCESS)
}
