//! Uses its own packed tables and each feature of the library. It is built with the minimum Rust.

use dabiao::batch::{Engine, Problem};
use dabiao::strategy::{self, Player};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

const PEAK: Option<i16> = sine_get(1024);
const CHANCE: u32 = dabiao::game::win_probability(2, 8, 8).unwrap().millionths();

fn main() {
    assert_eq!((PEAK, sine_get(4096)), (Some(32767), None));
    for step in 0..4096 {
        let exact = (f64::from(step) / 4096.0 * std::f64::consts::TAU).sin() * 32767.0;
        assert_eq!(sine_get(step), Some(exact.round() as i16));
    }
    assert_eq!(
        [(-2, 1), (2, 2), (8, 0)].map(|(x, y)| is_knight_move_get(x, y)),
        [Some(true), Some(false), None]
    );

    assert_eq!(CHANCE, 363_636);
    assert_eq!(strategy::optimal(Player::Attacker, 1, 2, 2).map(|attack| attack.pick(0)), Some(1));
    let mut answers: Vec<u8> = Vec::new();
    Engine::new(Problem::Game).run("1 2 2\n".repeat(99).as_bytes(), &mut answers).unwrap();
    assert_eq!(answers, "0.500000\n".repeat(99).as_bytes());
}
