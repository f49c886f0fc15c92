//! `NAME_many` against `NAME_get`, at every length, for every kind of layout.

use std::fmt::Write;

use dabiao_codegen::{Error, Extra, Goal, Lookup, Options, Outside, Table, Target, Tolerance};

use crate::compiled;

/// The most keys in one call, which is just past two whole blocks of 128.
const LONGEST: usize = 260;

/// A table, its number of dimensions, and keys to try beside random ones.
type Case = (Table, usize, Vec<i64>);

fn cases(name: &str) -> Result<Vec<Case>, Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sorted = |count: usize, bits: u32, shift: u32| {
        let mut keys: Vec<i64> =
            (0..count).map(|_| random.i64(0..1 << (bits - shift)) << shift).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    };
    let (scattered, wide, starts) = (sorted(200, 32, 0), sorted(150, 62, 0), sorted(600, 31, 14));
    let ranges =
        starts.windows(2).map(|pair| (pair[0] as u32..pair[1] as u32, (pair[0] % 7) as u8));
    let sine = |i: u16| 30_000.0 * (f64::from(i) * std::f64::consts::TAU / 4096.0).sin();
    let class = |i: u32| if i % 1000 < 200 { (i / 64 % 5) as u8 } else { 0 };
    let up_to = |count: i64| (0..count).step_by(count as usize / 100 + 1).collect::<Vec<i64>>();
    Ok(vec![
        (Table::from_fn(name, 0..=u8::MAX, |i| i.reverse_bits())?, 1, up_to(256)),
        (
            Table::from_fn(name, 0..4096, sine)?
                .within(Tolerance::units(1.5))?
                .outside(Outside::Wrap)?,
            1,
            up_to(4096),
        ),
        (
            Table::from_fn(name, -300..700, |i: i32| i * i / 3)?.outside(Outside::Wrap)?,
            1,
            up_to(700),
        ),
        (Table::from_fn(name, 0..70_000, class)?.otherwise(9)?, 1, up_to(70_000)),
        (
            Table::from_fn(name, (1..40_u32, 0..30_u32), |(i, j)| (i / (j + 1)) as u8)?
                .outside(Outside::Clamp)?,
            2,
            up_to(40),
        ),
        (
            Table::from_fn(name, (-9..9, 0..9_u32), |(i, j): (i32, u32)| i < j as i32)?
                .otherwise(true)?,
            2,
            up_to(9),
        ),
        (
            Table::from_map(name, scattered.iter().map(|&key| (key as u32, key as u16)))?
                .otherwise(0)?,
            1,
            scattered,
        ),
        (
            Table::from_map(name, wide.iter().map(|&key| (key - 99, (key as u8, key as f32))))?
                .otherwise((1_u8, 0.5_f32))?,
            1,
            wide.iter().map(|key| key - 99).collect(),
        ),
        (Table::from_map(name, ranges)?.otherwise(8)?, 1, starts),
    ])
}

/// A test of one lookup in Rust, C and Python. Each prints how many answers differ from those of
/// `NAME_get`, or lie past the count and were changed.
fn checks(name: &str, dimensions: usize, keys: &[i64]) -> [String; 3] {
    let mut random = fastrand::Rng::with_seed(2);
    let mut key = |_| match random.u8(..4) {
        0 => random.i64(..) >> random.u32(..64),
        _ => keys[random.usize(..keys.len())] + random.i64(-1..=1) * random.i64(0..=1),
    };
    let list: Vec<i64> = (0..=LONGEST).map(&mut key).collect();
    let each = |form: &str| {
        (0..dimensions).map(|axis| form.replace('@', &axis.to_string())).collect::<String>()
    };
    let rust = format!(
        "{{ let k = {list:?}.map(|key: i64| key as _); let mut wrong = 0; for n in 0..{LONGEST} {{ \
         let mut o = vec![Default::default(); n]; {name}_many({}&mut o); \
         for at in 0..n {{ wrong += u32::from({name}_get({}) != Some(o[at])); }} }} println!(\"{{wrong}}\"); }}\n",
        each("&k[@..n + @], "),
        each("cast(k[at + @]), ")
    );
    let in_c: String = list.iter().map(|&key| format!("({name}_key){}u,", key as u64)).collect();
    let c = format!(
        "{{ static const {name}_key k[] = {{{in_c}}}; static {name}_value o[{LONGEST}], v[{LONGEST}]; int wrong = 0; \
         for (size_t n = 0; n < {LONGEST}; n++) {{ memset(o, 0, sizeof o); {name}_many({}o, n); \
         if (n > 0) {name}_get({}&v[n - 1]); wrong += memcmp(o, v, sizeof o) != 0; }} printf(\"%d\\n\", wrong); }}\n",
        each("k + @, "),
        each("k[n - 1 + @], ")
    );
    let python = format!(
        "k = {list:?}; o = [0] * 9; {name}_many({}o)\nprint(sum({name}_get({}) != o[at] for at in range(9)))\n",
        each("k[@:9 + @], "),
        each("k[at + @], ")
    );
    [rust, c, python]
}

#[test]
fn many_keys_get_what_each_would_alone() -> Result<(), Error> {
    let (mut lookups, mut layouts) = (Vec::<Lookup>::new(), String::new());
    let mut mains = [const { String::new() }; 3];
    // Each target, and how many halves of the way from the fastest layout to the smallest to go.
    // The host runs the vector form only of a header that is for its own target, or for none.
    let turns = [
        (Target::X86_64, 0),
        (Target::Generic, 2),
        (Target::Aarch64, 1),
        (Target::Avr, 0),
        (Target::X86_64, 1),
    ];
    for (turn, (target, halves)) in turns.into_iter().enumerate() {
        for number in 0..cases("t")?.len() {
            let name = format!("t{turn}_{number}");
            let (table, dimensions, keys) = cases(&name)?.swap_remove(number);
            let table = table.with(Extra::Many)?;
            let trade_offs =
                table.trade_offs_with(Options::new().for_c().target(target).prefer(Goal::Speed));
            // Each layout is verified, and some are compiled.
            let mut all: Vec<Lookup> =
                trade_offs.iter().map(|one| one.lookup()).collect::<Result<_, _>>()?;
            trade_offs.iter().for_each(|one| write!(layouts, "{one} ").unwrap());
            all.retain(|lookup| lookup.bytes() < 100_000);
            let lookup = all.swap_remove([0, all.len() / 2, all.len() - 1][halves]);
            assert_eq!(lookup.to_c().contains("A block of keys"), target != Target::Avr);
            lookups.push(if number == turn { lookup.compact() } else { lookup });
            mains
                .iter_mut()
                .zip(checks(&name, dimensions, &keys))
                .for_each(|(main, more)| *main += &more);
        }
    }
    for layout in ["hash/", "indexed-", "trie(", "mirror(", "at row"] {
        assert!(layouts.contains(layout), "{layout}");
    }
    let [rust, c, python] = mains;
    let cast = "fn cast<T: TryFrom<i128>>(key: impl Into<i128>) -> T { let key: i128 = key.into(); \
        T::try_from(key).or(T::try_from(key + (1 << 32))).ok().unwrap() }";
    let [from_rust, from_c] =
        compiled::printed_by(&lookups, &format!("{cast} pub fn main() {{ {rust} }}"), &c);
    let from_python = compiled::run_python(
        &(lookups.iter().map(Lookup::to_python).collect::<String>() + &python),
    );
    let from_native = compiled::printed_by_native_c(&lookups, &c);
    assert_eq!(
        [from_rust, from_c, from_native, from_python],
        ["0\n".repeat(lookups.len()).as_str(); 4]
    );
    let has_vectors = |lookup: &&Lookup| lookup.to_c().contains("__AVX2__");
    assert!(lookups.iter().filter(has_vectors).any(|curve| curve.accuracy().is_some()));
    Ok(())
}

#[test]
fn the_key_is_the_narrowest_type_that_holds_every_domain() -> Result<(), Error> {
    let key = |table: Table| {
        let header = table.otherwise(0)?.with(Extra::Many)?.pack()?.to_c();
        Ok::<_, Error>(header.lines().find(|line| line.ends_with(" t_key;")).unwrap().to_owned())
    };
    assert_eq!(key(Table::from_fn("t", 0..256, |i| i)?)?, "typedef uint8_t t_key;");
    assert_eq!(
        key(Table::from_fn("t", (-1..2, 0..200), |(i, j)| i + j)?)?,
        "typedef int16_t t_key;"
    );
    assert_eq!(key(Table::from_map("t", [(5, 1)])?)?, "typedef uint32_t t_key;");
    Ok(())
}

#[test]
fn a_lookup_that_can_fail_has_no_many() -> Result<(), Error> {
    let refusal = |table: Table| table.with(Extra::Many).unwrap_err().to_string();
    for table in [Table::from_fn("t", 0..255, |i| i)?, Table::from_map("t", [(5, 1)])?] {
        assert!(refusal(table).contains("--default, or for indices a rule with --outside"));
    }
    let mixed = Table::from_fn("t", (-1..2, 0..9), |(i, j)| i + j)?.outside(Outside::Clamp)?;
    assert!(refusal(mixed).contains("one type for all dimensions"));
    Ok(())
}
