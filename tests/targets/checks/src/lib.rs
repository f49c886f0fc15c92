//! Digests of every game state, and of samples of rod and snowman. Each target must print what the
//! host prints. `c/checks.c` asks the same questions of the C headers.

#![no_std]

use core::hint::black_box;

use dabiao::{game, rod, snowman};

const SAMPLES: u32 = 5000;

/// FNV-1a over whole answers. A refusal counts as an answer too.
fn digest(answers: impl Iterator<Item = Option<u32>>) -> u32 {
    answers.fold(0x811c_9dc5, |hash, answer| {
        (hash ^ answer.unwrap_or(u32::MAX)).wrapping_mul(0x0100_0193)
    })
}

/// A linear congruential generator, which `c/checks.c` repeats.
struct Random(u32);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((self.0 >> 16) * limit) >> 16
    }
}

/// The digest of every state, with one energy past the table and the largest health.
pub fn game() -> u32 {
    let rows = (0..50).chain([u32::MAX]).flat_map(|h| (0..=50).map(move |d| (h, d)));
    let states = rows.flat_map(|(h, d)| (0..=50).map(move |a| black_box((h, d, a))));
    digest(
        states.map(|(h, d, a)| game::win_probability(h, d, a).map(game::Probability::millionths)),
    )
}

/// The digest of random numbers of up to 101 digits, now and then with a character that is no
/// digit.
pub fn rod() -> u32 {
    let mut random = Random(black_box(1));
    digest((0..SAMPLES).map(|_| {
        let mut digits = [0_u8; 101];
        let digits = &mut digits[..random.below(102) as usize];
        digits.fill_with(|| b'0' + (random.below(2001) / 200) as u8);
        rod::count_digits(digits).map(|rods| (rods.horizontal << 16) | rods.vertical)
    }))
}

/// The digest of random queries, which reach just beyond each range.
pub fn snowman() -> u32 {
    let mut random = Random(black_box(2));
    digest((0..SAMPLES).map(|_| {
        let [n, m, k, p, t] = [1002, 102, 102, 102, 102].map(|limit| random.below(limit));
        snowman::count(n, m, k, p, t)
    }))
}
