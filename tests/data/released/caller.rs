//! A program written against the first release's files. It must build, and print the same, with the
//! same commands' files from any later one.

mod game;
mod rod;
mod snowman;

include!("grid.rs");
include!("wave.rs");

// Names that a caller could well have beside its tables.
const WAVE_VALUES: u32 = 256;
const fn wave_values() -> u32 {
    WAVE_VALUES
}

const PEAK: Option<i16> = wave_get(wave_values() / 3);

fn main() {
    let game: fn(u32, u32, u32) -> Option<u32> = game::dabiao_game_get;
    let rod: fn(&[u8]) -> Option<(u32, u32)> = rod::dabiao_rod_get;
    let snowman: fn(u32, u32, u32, u32, u32) -> Option<u32> = snowman::dabiao_snowman_get;
    let wave: fn(u32) -> Option<i16> = wave_get;
    let grid: fn(u32, u32) -> Option<u32> = Grid_get;
    for at in 0..1331 {
        let chance = game(at / 121, at / 11 % 11, at % 11);
        let snowmen = snowman(at, at % 103, at % 97, at % 13, at % 89);
        let rods = rod((at * 7919).to_string().as_bytes());
        println!("{chance:?} {snowmen:?} {:?} {:?} {rods:?} {PEAK:?}", wave(at), grid(at / 4, at % 4));
    }
}
