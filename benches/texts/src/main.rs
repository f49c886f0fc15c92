//! Prints our time over phf's and over hashify's, as the last cells of a row that `run` begins.
//!
//! There are three cases: about half of the queries absent, the same with a caller that branches on
//! each answer, and all queries present. Each figure is the median of alternating rounds.

use std::hint::black_box;
use std::time::Instant;

macro_rules! maps {
    ($($name:ident),+) => {$(
        mod $name {
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    )+};
}

maps!(ours, phf, hashify);

const WORDS: &str = include_str!(concat!(env!("OUT_DIR"), "/words.txt"));
const LOOKUPS: usize = 1 << 18;
const ROUNDS: usize = 31;

/// One side's lookup.
type Get = fn(&str) -> Option<u32>;
/// A loop that looks up each key, and sums what it finds.
type Caller = fn(&[&str], Get) -> u32;

/// A caller that adds up the answers, and need not branch on whether a key was found.
fn summing(keys: &[&str], get: Get) -> u32 {
    keys.iter().map(|key| get(key).unwrap_or(0)).fold(0, u32::wrapping_add)
}

/// A caller that has to branch on whether each key was found.
fn branching(keys: &[&str], get: Get) -> u32 {
    keys.iter().filter_map(|key| get(key)).map(black_box).fold(0, u32::wrapping_add)
}

/// The seconds that the caller takes over the keys. `get` is called through a pointer, so that no
/// side is inlined.
fn time(caller: Caller, keys: &[&str], get: Get) -> f64 {
    let begun = Instant::now();
    black_box(caller(keys, black_box(get)));
    begun.elapsed().as_secs_f64()
}

fn main() {
    let (words, mut random): (Vec<&str>, _) =
        (WORDS.lines().collect(), fastrand::Rng::with_seed(2));
    for (percent_changed, caller) in [(50, summing as Caller), (50, branching), (0, summing)] {
        let mut lines = String::new();
        for _ in 0..LOOKUPS {
            let mut word: String = words[random.usize(..words.len())].to_owned();
            if random.u32(..100) < percent_changed {
                let at: usize = random.usize(..word.len());
                word.replace_range(at..=at, &random.lowercase().to_string());
            }
            lines += &(word + "\n");
        }
        let keys: Vec<&str> = lines.lines().collect();
        let [of_phf, of_hashify] = [phf::get as Get, hashify::get].map(|theirs| {
            assert!(keys.iter().all(|key| ours::get(key) == theirs(key)));
            let ratio = |_| time(caller, &keys, ours::get) / time(caller, &keys, theirs);
            let mut ratios: Vec<f64> = (0..ROUNDS).map(ratio).collect();
            ratios.sort_by(f64::total_cmp);
            ratios[ROUNDS / 2]
        });
        print!(" {of_phf:.2}; {of_hashify:.2} |");
    }
    println!();
}
