//! Firmware for a Cortex-M0, to copy. It reports through the debugger, or through QEMU.

#![no_std]
#![no_main]

use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use dabiao::{game, rod, snowman};

#[entry]
fn main() -> ! {
    if let Some(chance) = game::win_probability(2, 8, 8) {
        hprintln!("the attacker wins {} games in a million", chance.millionths());
    }
    if let Some(rods) = rod::count_digits(b"32768") {
        hprintln!("{} rods lie flat and {} stand", rods.horizontal, rods.vertical);
    }
    if let Some(snowmen) = snowman::count(3, 1, 2, 1, 3) {
        hprintln!("{} snowmen get built", snowmen);
    }

    // The project's own check of this target. A copy can drop this line and the `checks` crate.
    hprintln!("digests {} {} {}", checks::game(), checks::rod(), checks::snowman());
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(debug::EXIT_FAILURE)
}

fn exit(status: debug::ExitStatus) -> ! {
    debug::exit(status);
    loop {
        cortex_m::asm::wfi();
    }
}
