//! Generates each crate's map of the same entries, as a function `get` in a file of its own.
//!
//! The environment variable `KEYS` is a number of random words, or the path of a file in which each
//! line is a key, a tab and a value. `none.rs` has no map, and gives the size of a program without
//! one.

use std::collections::BTreeSet;
use std::{env, error::Error, fs, path::PathBuf};

use dabiao_codegen::{Options, Table, Target};

const HEADING: &str = "pub fn get(key: &str) -> Option<u32>";

/// Makes a number of a value of text, in a way that keeps the text in the program.
const TEXT_TO_NUMBER: &str = ".map(|text| std::hint::black_box(text).len() as u32)";

/// Words of 2 to 14 letters, each with its number, in the form of a file.
fn random_words(count: usize) -> String {
    let (mut random, mut words) = (fastrand::Rng::with_seed(1), BTreeSet::<String>::new());
    while words.len() < count {
        let length: usize = 2 + random.usize(..=6) + random.usize(..=6);
        words.insert((0..length).map(|_| random.lowercase()).collect());
    }
    words.iter().enumerate().map(|(number, word)| format!("{word}\t{number}\n")).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let keys: String = env::var("KEYS").unwrap_or("50".to_owned());
    let lines: String = keys.parse().map(random_words).or_else(|_| fs::read_to_string(&keys))?;
    let entries = || lines.lines().filter_map(|line| line.split_once('\t'));
    let numbers: Option<Vec<(&str, u32)>> =
        entries().map(|(key, value)| Some((key, value.parse().ok()?))).collect();
    let is_text: bool = numbers.is_none();
    let literal = |value: &str| if is_text { format!("{value:?}") } else { value.to_owned() };
    let (table, value_type, to_number) = match numbers {
        Some(numbers) => (Table::from_map("word", numbers)?, "u32", ""),
        None => (Table::from_map("word", entries())?, "&'static str", TEXT_TO_NUMBER),
    };

    let ours: String = table.pack_with(Options::new().target(Target::from_cargo()))?.to_rust();
    let mut phf = phf_codegen::Map::new();
    for (key, value) in entries() {
        phf.entry(key, literal(value));
    }
    let phf: String = format!("static MAP: phf::Map<&str, {value_type}> = {};", phf.build());
    let arms: String =
        entries().map(|(key, value)| format!("{key:?} => {},\n", literal(value))).collect();
    let hashify: String = format!("hashify::map!(key.as_bytes(), {value_type}, {arms})");

    let files: [(&str, String); 5] = [
        ("words.txt", entries().map(|(key, _)| format!("{key}\n")).collect()),
        ("ours.rs", format!("{ours}{HEADING} {{ word_get(key){to_number} }}")),
        ("phf.rs", format!("{phf}{HEADING} {{ MAP.get(key).copied(){to_number} }}")),
        ("hashify.rs", format!("{HEADING} {{ {hashify}.copied(){to_number} }}")),
        ("none.rs", format!("{HEADING} {{ key.is_empty().then_some(0) }}")),
    ];
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    println!("cargo::rerun-if-env-changed=KEYS");
    Ok(())
}
