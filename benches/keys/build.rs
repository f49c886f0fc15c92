//! Generates our map and phf's, of the same random `u32` keys and values. The environment variable
//! `KEYS` sets how many there are.

use std::collections::BTreeMap;
use std::{env, error::Error, fs, path::Path};

use dabiao_codegen::{Options, Table, Target};

fn main() -> Result<(), Box<dyn Error>> {
    let count: usize = env::var("KEYS").map_or(Ok(1000), |count| count.parse())?;
    let (mut random, mut entries) = (fastrand::Rng::with_seed(1), BTreeMap::<u32, u32>::new());
    while entries.len() < count {
        entries.insert(random.u32(..), random.u32(..));
    }
    let ours = Table::from_map("ours", &entries)?
        .pack_with(Options::new().target(Target::from_cargo()))?;
    let mut theirs = phf_codegen::Map::new();
    for (&key, value) in &entries {
        theirs.entry(key, value.to_string());
    }
    let source = format!(
        "{}const OUR_BYTES: usize = {};\nstatic THEIRS: phf::Map<u32, u32> = {};\n",
        ours.to_rust(),
        ours.bytes(),
        theirs.build()
    );
    fs::write(Path::new(&env::var("OUT_DIR")?).join("maps.rs"), source)?;
    println!("cargo::rerun-if-env-changed=KEYS");
    Ok(())
}
