//! The inputs that the programs are timed on, each of 110 to 190 MB.
//!
//! A workload draws its lines at random from a pool of queries. The seed is fixed, so every run
//! gets the same text.

use dabiao::game::{Outcome, outcome};
use fastrand::Rng;

/// One input, and the two commands that answer it.
#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    /// The arguments of `dabiao`.
    pub ours: &'static [&'static str],
    /// The arguments of the yardstick.
    pub theirs: &'static [&'static str],
    queries: usize,
    /// The text before the queries. `None` stands for a line with their count, as a judge gives it.
    first_line: Option<&'static str>,
    /// The queries to draw from, each with its line end.
    pool: fn(&mut Rng) -> Vec<String>,
}

const GAME: Workload = Workload {
    name: "game",
    ours: &["game"],
    theirs: &["game"],
    queries: 20_000_000,
    first_line: None,
    pool: |_| game_lines(" ", "\n"),
};

const CSV: Workload = Workload {
    name: "csv-text",
    theirs: &["csv"],
    queries: 5_000_000,
    first_line: Some("id,note,h,d,a\n"),
    pool: |random| rows_with_notes(random, false),
    ..GAME
};

pub const ALL: [Workload; 9] = [
    GAME,
    Workload { name: "game-mixed", pool: |_| mixed_states(), ..GAME },
    Workload { name: "game-csv-crlf", pool: |_| game_lines(",", "\r\n"), ..GAME },
    Workload {
        name: "rod",
        ours: &["rod"],
        theirs: &["rod"],
        queries: 3_000_000,
        first_line: Some(""),
        pool: rod_lines,
    },
    Workload {
        name: "snowman",
        ours: &["snowman"],
        theirs: &["snowman"],
        queries: 10_000_000,
        first_line: None,
        pool: snowman_lines,
    },
    CSV,
    Workload {
        name: "csv-quoted",
        first_line: Some("\"\",\"note\",\"h\",\"d\",\"a\"\n"),
        pool: |random| rows_with_notes(random, true),
        ..CSV
    },
    Workload { name: "csv-floats", first_line: Some(",h,d,a\n"), pool: float_rows, ..CSV },
    Workload { name: "csv-append", ours: &["game", "--append"], theirs: &["csv-append"], ..CSV },
];

/// The size of a pool for a problem that has too many queries to list.
const RANDOM_POOL: usize = 200_000;

impl Workload {
    pub fn text(&self) -> String {
        self.first(self.queries)
    }

    /// The same input, with only this number of queries.
    pub fn first(&self, queries: usize) -> String {
        let mut random = Rng::with_seed(1);
        let pool = (self.pool)(&mut random);
        let mut text = self.first_line.map_or(format!("{queries}\n"), str::to_owned);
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

/// CSV rows with an id and a note before the state. They are quoted only where needed, as pandas
/// writes them, or with all text quoted, as R does.
fn rows_with_notes(random: &mut Rng, quotes_all_text: bool) -> Vec<String> {
    const PHRASES: [&str; 10] = [
        "east",
        "night run",
        "A-7",
        "again",
        "Müller",
        "南宁",
        "F# build",
        "won; barely",
        "slow, then fast",
        "a \"fair\" draw",
    ];
    let row = |(h, d, a): (u32, u32, u32)| {
        let phrases: Vec<&str> =
            (0..random.usize(1..=2)).map(|_| PHRASES[random.usize(..PHRASES.len())]).collect();
        let cell = |text: String| match quotes_all_text || text.contains([',', '"']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        };
        format!(
            "{},{},{h},{d},{a}\n",
            cell(random.u32(1..=5_000_000).to_string()),
            cell(phrases.join(" "))
        )
    };
    states().map(row).collect()
}

/// CSV rows whose numbers end in `.0`, as pandas writes a column of floats.
fn float_rows(random: &mut Rng) -> Vec<String> {
    states().map(|(h, d, a)| format!("{},{h}.0,{d}.0,{a}.0\n", random.u32(1..=5_000_000))).collect()
}

/// A line for each state in which either side can win.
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
