//! One lookup, chosen by feature, as a function whose cost can be measured.

#![no_std]

use cortex_m_semihosting::debug;

#[cfg(feature = "export")]
include!(env!("DABIAO_EXPORT"));

/// The arguments of any of the lookups.
#[derive(Default)]
pub struct Query<'a> {
    pub numbers: [u32; 5],
    pub digits: &'a [u8],
}

/// Calls the lookup. Its cost includes loading the arguments, and turning the answer into a number.
#[inline(never)]
pub fn probe(query: &Query<'_>) -> u32 {
    use dabiao::{game, rod, snowman};
    let [first, second, third, fourth, fifth] = query.numbers;
    let answer = match () {
        #[cfg(feature = "export")]
        () if true => dabiao_game_get(first, second, third),
        #[cfg(feature = "rest")]
        () if true => rest(first, second, third, fourth),
        () if cfg!(feature = "game") => {
            game::win_probability(first, second, third).map(game::Probability::millionths)
        }
        () if cfg!(feature = "rod") => {
            rod::count_digits(query.digits).map(|rods| (rods.horizontal << 16) | rods.vertical)
        }
        () if cfg!(feature = "snowman") => snowman::count(first, second, third, fourth, fifth),
        () => Some(first),
    };
    answer.unwrap_or(u32::MAX)
}

/// Calls the library's other lookups, so that their image can be searched for forbidden routines.
#[cfg(feature = "rest")]
fn rest(h: u32, d: u32, a: u32, random: u32) -> Option<u32> {
    use dabiao::strategy::{Player, optimal};
    let strategy = optimal(core::hint::black_box(Player::Defender), h, d, a)?;
    let weights = strategy.moves().fold(0, |mix, shown| mix ^ shown.weight());
    Some(dabiao::game::threshold(h, d)? ^ strategy.pick(random) ^ weights)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    exit(debug::EXIT_FAILURE)
}

pub fn exit(status: debug::ExitStatus) -> ! {
    debug::exit(status);
    loop {
        cortex_m::asm::wfi();
    }
}
