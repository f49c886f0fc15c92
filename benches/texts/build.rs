//! Generates each crate's map of the same random words, as a function `get` in a file of its own.
//!
//! The environment variable `KEYS` sets how many words there are. `none.rs` has no map, and gives
//! the size of a program without one.

use std::collections::BTreeSet;
use std::{env, error::Error, fs, path::PathBuf};

use dabiao_codegen::{Options, Table, Target};

const HEADING: &str = "pub fn get(key: &str) -> Option<u32>";

fn main() -> Result<(), Box<dyn Error>> {
    let count: usize = env::var("KEYS").map_or(Ok(50), |count| count.parse())?;
    let (mut random, mut words) = (fastrand::Rng::with_seed(1), BTreeSet::<String>::new());
    while words.len() < count {
        let length: usize = 2 + random.usize(..=6) + random.usize(..=6);
        words.insert((0..length).map(|_| random.lowercase()).collect());
    }
    let entries = || words.iter().map(String::as_str).zip(0_u32..);

    let options = Options::new().target(Target::from_cargo());
    let ours: String = Table::from_map("word", entries())?.pack_with(options)?.to_rust();
    let mut phf = phf_codegen::Map::new();
    for (key, value) in entries() {
        phf.entry(key, value.to_string());
    }
    let phf: String = format!("static MAP: phf::Map<&str, u32> = {};", phf.build());
    let arms: String = entries().map(|(key, value)| format!("{key:?} => {value},\n")).collect();

    let files: [(&str, String); 5] = [
        ("words.txt", words.iter().map(|word| format!("{word}\n")).collect()),
        ("ours.rs", format!("{ours}{HEADING} {{ word_get(key) }}")),
        ("phf.rs", format!("{phf}{HEADING} {{ MAP.get(key).copied() }}")),
        (
            "hashify.rs",
            format!("{HEADING} {{ hashify::map!(key.as_bytes(), u32, {arms}).copied() }}"),
        ),
        ("none.rs", format!("{HEADING} {{ key.is_empty().then_some(0) }}")),
    ];
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    println!("cargo::rerun-if-env-changed=KEYS");
    Ok(())
}
