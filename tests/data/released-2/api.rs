// Every public item that the second release added, with its signature and its traits. This compiles
// against that release, and must go on compiling. An item leaves it only with its upgrade step in
// CHANGELOG.md.

use std::collections::{BTreeMap, HashMap};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use dabiao_codegen::{Error, Lookup, Name, Options, Table, Target};

type Or<T> = Result<T, Error>;

macro_rules! have {
    ($($type:ty),+ => $($bounds:tt)+) => {{
        fn has<T: $($bounds)+>() {}
        $(has::<$type>();)+
    }};
}

fn batches() -> Result<dabiao::batch::Summary, dabiao::batch::Error> {
    use dabiao::batch::{Engine, Error, Note, Problem};

    let _: fn(&Note) -> u64 = Note::line;
    let _: fn(String) -> Error = Error::Settings;
    have!(Note => Clone + Debug + Display + Eq + Send + Sync);
    let engine = Engine::new(Problem::Game).without_kernels().append().decimal_comma();
    let engine = engine.missing("NA").columns(&["1", "2", "3"]).header(true).comments(false);
    engine.on_note(&|_: &Note| ()).run_all([io::Result::Ok(io::empty())], io::sink())
}

fn tables() -> Or<()> {
    use dabiao_codegen::{Cell, Keys, Tolerance, Value};

    fn generic<K: Keys, V: Value>(entries: Vec<(K, V)>, default: V) -> Or<Table> {
        Table::from_map::<K, V>("t", entries)?.otherwise::<V>(default)?.returning::<V>()
    }
    let _: Table = Table::from_map("t", &HashMap::from([('a', 1_u8)]))?;
    let table: Table = Table::from_map("t", BTreeMap::from([(1_u64, Cell::Is(1_u8))]))?;
    let table: Table = Table::zip([table.labelled(["a"])?])?.with_fields(vec![String::new()])?;
    let _: Table = table.defined_as("crate::Mine")?.within(Tolerance::units(1.0_f64))?;
    const _: Tolerance = Tolerance::percent(1.0_f64).monotone();

    have!(u8, i8, u16, i16, u32, i32, u64, i64, usize, isize, i128, char, &u8 => Keys);
    have!(Range<char>, RangeInclusive<i128>, &Range<u8> => Keys);
    have!(char, f32, f64, i128, &u8, [u8; 3], (u8,), (u8, (f32, [bool; 2])), Cell<u8> => Value);
    have!((u8, u8, u8, u8, u8, u8, u8, u8) => Value);
    have!(Cell<u8> => Copy + Debug + Eq);
    have!(Tolerance => Copy + Debug + Display + PartialEq + FromStr<Err = Error> + Send + Sync);
    have!(Lookup, Table => UnwindSafe + RefUnwindSafe);
    let _ = Cell::<u8>::DontCare;
    Ok(())
}

fn choices(table: &Table) -> Or<()> {
    use dabiao_codegen::{Accuracy, TradeOff, TradeOffs};

    let options: Options = Options::new().target(Target::from_cargo()).max_bytes(1_usize);
    let options: Options = options.max_cycles(1_u32).max_loads(1_u32);
    let trade_offs: TradeOffs<'_> = table.trade_offs_with(options.clone());
    let chosen: &TradeOff<'_> = trade_offs.chosen()?;
    let _: Vec<&TradeOff<'_>> = trade_offs.iter().collect();
    let _: ([usize; 2], [u32; 2]) =
        ([chosen.flash(), chosen.bytes()], [chosen.cycles(), chosen.loads()]);
    let _: (Option<u32>, bool, Lookup) =
        (chosen.instructions(), chosen.is_plain(), chosen.lookup()?);
    let lookup: Lookup = table.pack_with(options)?.compact();
    let _: (Option<Vec<i128>>, String) = (lookup.get(&[0_i128]), lookup.to_python());
    let _ =
        lookup.accuracy().map(|one: Accuracy| -> [f64; 3] { [one.bound, one.largest, one.rms] });
    let _ = [Target::Generic, Target::Avr, Target::CortexM0, Target::CortexM4];
    let _ = [Target::X86_64, Target::Aarch64, Target::Wasm32];

    have!(Options, Target => Clone + Debug + Default + Send + Sync);
    have!(Target => Copy + Display + Eq + Hash + FromStr<Err = Error>);
    have!(Accuracy => Copy + Debug + Display + PartialEq + Send + Sync);
    have!(TradeOff<'_> => Debug + Display);
    Ok(())
}

fn errors(error: Error) {
    use dabiao_codegen::game::State;

    let _: [fn(String) -> Error; 2] = [Error::Target, Error::Tolerance];
    let _: fn(&'static str) -> Error = Error::Unsupported;
    match error {
        Error::Refuted { state, .. } => _ = State::clone(&state),
        Error::Budget { unit, budget, nearest, .. } => {
            _ = (str::len(unit), u64::max(budget, nearest))
        }
        Error::NotFinite { arguments, .. } | Error::TooPrecise { arguments, .. } => {
            drop::<Vec<i128>>(arguments)
        }
        Error::NotMonotone { rise, fall, .. } => _ = <[i128; 2]>::eq(&rise, &fall),
        Error::Repeated { key, entries, .. } => _ = (i128::abs(key), <[usize; 2]>::clone(&entries)),
        Error::Collision { text, other, identifier, .. } => {
            drop::<[String; 3]>([text, other.unwrap(), identifier])
        }
        Error::Misfit { value, allowed, .. } => {
            _ = RangeInclusive::<i128>::contains(&allowed, &value)
        }
        _ => {}
    }
}

fn problems() {
    use dabiao_codegen::game::{Detail, ProvedTable, Solver, State};
    use dabiao_codegen::{rod, snowman};

    const _: (bool, Option<State>) =
        (State::new(1, 1, 1).is_won(), State::new(1, 1, 1).after(1_u32, 1_u32));
    let _: fn(&Solver, State) -> Option<u32> = Solver::known_millionths;
    let _: fn(&ProvedTable, Name, u32, Detail, Target) -> Or<Lookup> = ProvedTable::lookup_for;
    let _: [fn(Name, Target) -> Or<Lookup>; 2] = [rod::lookup_for, snowman::lookup_for];
}
