//! A build script that packs two tables of its own, to copy.

use std::{env, error::Error, f64::consts::TAU, fs, path::Path};

use dabiao_codegen::{Options, Table, Target};

fn main() -> Result<(), Box<dyn Error>> {
    let sine = Table::from_fn("sine", 0..4096, |step| {
        ((f64::from(step) / 4096.0 * TAU).sin() * 32767.0).round() as i16
    })?;
    let is_knight_move =
        Table::from_fn("is_knight_move", (-7..=7, -7..=7), |(x, y)| x * x + y * y == 5)?;
    let options = Options::new().target(Target::from_cargo());
    let source = sine.pack_with(options)?.to_rust() + &is_knight_move.pack()?.to_rust();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), source)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
