//! Prints the comparison with unicode-ident in docs/figures.md. It needs `nm`.
//!
//! Each time is ours over theirs, as the median of alternating rounds, on text with a given share
//! of characters beyond ASCII.

use std::error::Error;
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

const CHARACTERS: usize = 1 << 18;
const ROUNDS: usize = 200;

/// Whether a character starts an identifier, and whether it continues one.
type Properties = [fn(char) -> bool; 2];

fn is_start(character: char) -> bool {
    start_get(character.into()) == Some(true)
}

fn is_continue(character: char) -> bool {
    rest_get(character.into()) == Some(true)
}

/// The seconds that both functions take over the text. They are called through pointers, so that
/// neither side is inlined.
fn time(text: &[char], functions: Properties) -> f64 {
    let ([start, rest], begun) = (black_box(functions), Instant::now());
    black_box(text.iter().map(|&one| u32::from(start(one)) + u32::from(rest(one))).sum::<u32>());
    begun.elapsed().as_secs_f64()
}

/// The total size of this program's read-only statics whose paths contain `module`.
fn data_bytes(module: &str) -> Result<usize, Box<dyn Error>> {
    let listing =
        Command::new("nm").args(["-SC", "--radix=d"]).arg(std::env::current_exe()?).output()?;
    let size = |line: &str| match line.split(' ').collect::<Vec<&str>>()[..] {
        [_, size, "r" | "R", name] if name.contains(module) => size.parse::<usize>().ok(),
        _ => None,
    };
    Ok(String::from_utf8(listing.stdout)?.lines().filter_map(size).sum())
}

fn main() -> Result<(), Box<dyn Error>> {
    let rivals: [Properties; 2] =
        [[is_start, is_continue], [unicode_ident::is_xid_start, unicode_ident::is_xid_continue]];
    let mut row = format!("| {} / {} |", data_bytes("_packed::")?, data_bytes("unicode_ident::")?);
    let mut random = fastrand::Rng::with_seed(1);
    for percent in [0, 1, 10, 100] {
        let character = |_| {
            let range =
                if random.u32(..100) < percent { '\u{80}'..='\u{2FFFF}' } else { '\0'..='\x7F' };
            random.char(range)
        };
        let text: Vec<char> = (0..CHARACTERS).map(character).collect();
        assert!(
            text.iter().all(|&one| rivals[0].map(|has| has(one)) == rivals[1].map(|has| has(one)))
        );
        let mut ratios: Vec<f64> =
            (0..ROUNDS).map(|_| time(&text, rivals[0]) / time(&text, rivals[1])).collect();
        ratios.sort_by(f64::total_cmp);
        row += &format!(" {:.2} |", ratios[ROUNDS / 2]);
    }
    println!("| data bytes | time, ASCII | 1% other | 10% | 100% |\n|--:|--:|--:|--:|--:|\n{row}");
    Ok(())
}
