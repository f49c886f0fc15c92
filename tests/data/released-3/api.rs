// Every public item that the third release added, with its signature and its traits. This compiles
// against that release, and must go on compiling. An item leaves it only with its upgrade step in
// CHANGELOG.md.

use std::fmt::{Debug, Display};
use std::{error, io};

macro_rules! have {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn has<T: $($bounds)+>() {}
        $(has::<$type>();)+
    }};
}

fn joins() -> Result<(), Box<dyn error::Error>> {
    use dabiao::batch::{Engine, Table, TableError};

    let _: Table = Table::from_keys("key", &["value"], [(1_u64, ["a"])])?;
    let _: Table = Table::from_ranges("key", &["value"], [(-1..=1_i32, vec![b"a"])])?;
    let table: Table = Table::from_text_keys("key", &["value"], [("a", [String::new()])])?;
    Engine::for_table(&table).append().run(io::empty(), io::sink())?;

    have!(Table => Debug + Send + Sync);
    have!(TableError => Clone + Debug + Display + Eq + error::Error + Send + Sync);
    Ok(())
}

fn tables() -> Result<(), dabiao_codegen::Error> {
    use dabiao_codegen::{Error, Extra, Goal, Keys, Lookup, Options, Outside, Storable, Table};
    use dabiao_codegen::{Target, Tolerance};

    let words: Table = Table::from_map("t", [("a", "b")])?.ignoring_case()?.compressed()?;
    let lookup: Lookup = words.pack_with(Options::new().prefer(Goal::Size))?;
    let lookup: Lookup = lookup.with_visibility("pub(crate)")?.with_doc("Words.");
    let _: Option<Vec<i128>> = lookup.get_by_text(b"a");
    let some = Table::from_fn("t", 0..4_u8, |x: u8| x.checked_sub(1))?;
    let _: Table = some.outside(Outside::Clamp)?.with(Extra::Count)?;
    let _: Tolerance = Tolerance::relative(1e-3_f64);
    let _: Tolerance = Tolerance::units(1.0_f64).or_relative(1e-3_f64);
    let _ = [Extra::Copy, Extra::Many, Extra::Text, Extra::Entries];
    let _ = (Goal::Speed, Outside::Wrap, [Target::Rv32imc, Target::Rv32ec]);
    let _ = |error: Error| match error {
        Error::Undecided { near, .. } | Error::Unfitted { near, .. } => drop::<String>(near),
        Error::Undefined { at: text, .. } | Error::Syntax { text, .. } => drop::<String>(text),
        Error::RepeatedText { key, entries, .. } => drop::<(String, [usize; 2])>((key, entries)),
        _ => {}
    };

    have!(&str, String, &[u8], Vec<u8>, [u8; 2] => Keys);
    have!(&str, String, Option<u8>, (u8, String) => Storable);
    have!(Extra, Goal, Outside => Copy + Debug + Eq + Send + Sync);
    Ok(())
}
