//! A WebAssembly module, to copy. `run.mjs` calls it.

#![no_std]

use dabiao::game;

/// The attacker's chance in millionths, or -1 outside the table.
#[unsafe(no_mangle)]
pub extern "C" fn win_millionths(health: u32, defender_energy: u32, attacker_energy: u32) -> i32 {
    game::win_probability(health, defender_energy, attacker_energy)
        .map_or(-1, |chance| chance.millionths() as i32)
}

/// The project's own check of this target. A copy can drop this and the `checks` crate.
#[unsafe(no_mangle)]
pub extern "C" fn digest(problem: u32) -> u32 {
    match problem {
        0 => checks::game(),
        1 => checks::rod(),
        _ => checks::snowman(),
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
