//! Solves and proves the three built-in problems, and writes their tables into `OUT_DIR`.
//!
//! `tables.rs` has the small lookups and their limits, as Rust that the library includes. With the
//! feature `std`, three binary files are written too, which are the batch engine's larger and
//! faster tables. If a proof fails, so does the build.

use std::path::PathBuf;
use std::{env, fs};

use dabiao_codegen::game::{Detail, MAX_BOUND, MAX_DECIMALS, ProvedTable, State, WEIGHT_SCALE};
use dabiao_codegen::{Lookup, Target, rod, snowman};

/// The greatest energy in the table that the crate ships. The solver itself goes up to `MAX_BOUND`.
const MAX_ENERGY: u32 = 49;

type BuildResult = Result<(), Box<dyn std::error::Error>>;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Err(error) = generate() {
        println!("cargo::error={error}");
    }
}

fn generate() -> BuildResult {
    let mut game = ProvedTable::new(MAX_ENERGY, |_| ())?;
    let target = Target::from_cargo();
    let mut lookups: Vec<Lookup> = vec![
        game.lookup_for("game".parse()?, MAX_DECIMALS, Detail::Thresholds, target)?,
        rod::lookup_for("rod".parse()?, target)?,
        snowman::lookup_for("snowman".parse()?, target)?,
    ];
    if env::var_os("CARGO_FEATURE_STRATEGY").is_some() {
        lookups.extend(game.strategy_lookups(&"strategy".parse()?)?);
    }
    let mut source: Vec<String> = Vec::new();
    for (number, mut lookup) in lookups.into_iter().enumerate() {
        // Rust on AVR reads statics only from RAM, so a large table refuses to compile there unless
        // it is given a section in RAM. That would also shut out those who call only the small
        // tables. So each gets such a section here, and `win_probability` warns instead.
        if target == Target::Avr {
            lookup = lookup.in_section(format!(".rodata.dabiao{number}").parse()?);
        }
        source.push(lookup.to_rust());
    }
    let constants = [
        ("MAX_ENERGY", MAX_ENERGY),
        ("MAX_SOLVED_ENERGY", MAX_BOUND),
        ("CERTAIN_HEALTH", game.certain_health()),
        ("WEIGHT_SCALE", WEIGHT_SCALE),
        ("MAX_DIGITS", rod::MAX_DIGITS),
        ("MAX_INITIAL_SNOW", snowman::MAX_INITIAL_SNOW),
        ("MAX_PARAMETER", snowman::MAX_PARAMETER),
    ];
    source.extend(constants.map(|(name, value)| format!("pub const {name}: u32 = {value};")));
    write("tables.rs", source.join("\n"))?;
    if env::var_os("CARGO_FEATURE_STD").is_some() { write_flat_tables(&game) } else { Ok(()) }
}

/// Writes the batch engine's tables. `src/batch/flat.rs` describes and reads them.
fn write_flat_tables(game: &ProvedTable) -> BuildResult {
    let side = MAX_ENERGY + 1;
    let states = |most_health: u32| (most_health + 1) * side * side;
    let state = |at: u32| State::new(at / side / side, at / side % side, at % side);
    let values = (0..states(side)).map(|at| game.rounded(state(at), MAX_DECIMALS));
    let values: Vec<u32> = values.collect::<Result<_, _>>()?;
    let bytes = values.iter().flat_map(|value| value.to_le_bytes());
    write("game-values.bin", bytes.collect::<Vec<u8>>())?;

    // From `certain_health` on, only a - h matters, so the engine folds greater healths on to it.
    let folded = &values[..states(game.certain_health()) as usize];
    let text = |value: &u32| format!("{}.{:06}", value / 1_000_000, value % 1_000_000);
    write("game-text.bin", folded.iter().map(text).collect::<String>())?;

    // Each possible count of snowmen: its digits padded to seven bytes, then their number.
    let entry =
        |number: u32| format!("{number:\n<7}{}", char::from(number.to_string().len() as u8));
    write("decimals.bin", (0..=snowman::MAX_PARAMETER.pow(2)).map(entry).collect::<String>())
}

fn write(name: &str, contents: impl AsRef<[u8]>) -> BuildResult {
    Ok(fs::write(PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?).join(name), contents)?)
}
