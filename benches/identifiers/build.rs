//! Packs the two properties that unicode-ident has, XID_Start and XID_Continue. Their values are
//! taken from that crate, so both sides have the same version of Unicode.

use std::{env, error::Error, fs, path::Path};

use dabiao_codegen::{Options, Table, Target};

/// The budget for each table, so that both together stay under unicode-ident's 10 KB.
const MAX_BYTES: usize = 4900;

/// Whether a character has a Unicode property.
type Property = fn(char) -> bool;

fn main() -> Result<(), Box<dyn Error>> {
    let properties: [(&str, Property); 2] =
        [("start", unicode_ident::is_xid_start), ("rest", unicode_ident::is_xid_continue)];
    let mut source = String::new();
    for (name, has) in properties {
        let table = Table::from_fn(name, 0..=u32::from(char::MAX), |point| {
            char::from_u32(point).is_some_and(has)
        })?;
        source += &table
            .pack_with(Options::new().target(Target::from_cargo()).max_bytes(MAX_BYTES))?
            .to_rust();
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), source)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
