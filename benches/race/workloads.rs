//! Seeded inputs of about 170 MB each.

use dabiao::game::{Outcome, outcome};
use fastrand::Rng;

pub struct Workload {
    pub name: &'static str,
    pub problem: &'static str,
    queries: usize,
    /// The queries to draw from, each with its line end.
    pool: fn(&mut Rng) -> Vec<String>,
}

pub const ALL: [Workload; 5] = [
    Workload {
        name: "game",
        problem: "game",
        queries: 20_000_000,
        pool: |_| game_lines(" ", "\n"),
    },
    Workload { name: "game-mixed", problem: "game", queries: 20_000_000, pool: |_| mixed_states() },
    Workload {
        name: "game-csv-crlf",
        problem: "game",
        queries: 20_000_000,
        pool: |_| game_lines(",", "\r\n"),
    },
    Workload { name: "rod", problem: "rod", queries: 3_000_000, pool: rod_lines },
    Workload { name: "snowman", problem: "snowman", queries: 10_000_000, pool: snowman_lines },
];

const RANDOM_POOL: usize = 200_000;

impl Workload {
    pub fn text(&self) -> String {
        self.first(self.queries)
    }

    pub fn first(&self, queries: usize) -> String {
        let mut random = Rng::with_seed(1);
        let pool = (self.pool)(&mut random);
        let mut text = if self.problem == "rod" { String::new() } else { format!("{queries}\n") };
        text.extend((0..queries).map(|_| pool[random.usize(..pool.len())].as_str()));
        text
    }
}

fn states() -> impl Iterator<Item = (u32, u32, u32)> {
    (1..50).flat_map(|h| (1..50).flat_map(move |d| (1..50).map(move |a| (h, d, a))))
}

fn game_lines(separator: &str, end: &str) -> Vec<String> {
    states().map(|(h, d, a)| format!("{h}{separator}{d}{separator}{a}{end}")).collect()
}

pub fn mixed_states() -> Vec<String> {
    let mixed = states().filter(|&(h, d, a)| outcome(h, d, a) == Some(Outcome::Mixed));
    mixed.map(|(h, d, a)| format!("{h} {d} {a}\n")).collect()
}

fn rod_lines(random: &mut Rng) -> Vec<String> {
    let line = |_| (0..random.usize(1..=100)).map(|_| random.digit(10)).chain(['\n']).collect();
    (0..RANDOM_POOL).map(line).collect()
}

fn snowman_lines(random: &mut Rng) -> Vec<String> {
    let query = |_| {
        let [n, m, k, p, t] =
            [0..=1000, 0..=100, 1..=100, 1..=100, 1..=100].map(|range| random.u32(range));
        format!("{n} {m} {k}\n{p} {t}\n")
    };
    (0..RANDOM_POOL).map(query).collect()
}
