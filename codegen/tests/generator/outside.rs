//! What a lookup does with arguments outside its table: a default, a clamp or a wrap.

use std::fmt::Write;
use std::ops::RangeInclusive;

use dabiao_codegen::{Error, Options, Outside, Table, Target, Tolerance};

use crate::compiled;

type Axis = RangeInclusive<i128>;

/// The index at which the table is read, or `None` if the default is given instead.
fn moved(index: i128, axis: &Axis, rule: Option<Outside>) -> Option<i128> {
    let (first, last) = (*axis.start(), *axis.end());
    match rule {
        Some(Outside::Clamp) => Some(index.clamp(first, last)),
        Some(_) => Some(first + (index - first).rem_euclid(last - first + 1)),
        None => axis.contains(&index).then_some(index),
    }
}

/// The ends of the argument's type and of the axis, their neighbours, and some between.
fn probes(axis: &Axis, random: &mut fastrand::Rng) -> Vec<i128> {
    let types = [
        0..=u32::MAX.into(),
        i32::MIN.into()..=i32::MAX.into(),
        0..=u64::MAX.into(),
        i64::MIN.into()..=i64::MAX.into(),
    ];
    let all: Axis = types
        .into_iter()
        .find(|all| all.contains(axis.start()) && all.contains(axis.end()))
        .unwrap();
    let ends = [*all.start(), *all.end(), *axis.start(), *axis.end()];
    let near = ends.into_iter().flat_map(|end| [end - 1, end, end + 1]);
    let far = [random.i128(all.clone()), random.i128(all.clone()), random.i128(axis.clone())];
    near.chain(far).filter(|index| all.contains(index)).collect()
}

#[test]
fn every_rule_answers_any_argument_in_c_rust_and_python() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let [mut rust, mut c, mut python, mut expected] = [const { String::new() }; 4];
    let mut lookups = Vec::new();
    let firsts =
        [0, 0, 1, -3, -270, 1000, i32::MIN.into(), (1 << 32) - 360, 1 << 40, i64::MIN.into()];
    for number in 0..90 {
        let mut axis = |lengths: &[i128]| {
            let first = *random.choice(&firsts).unwrap();
            first..=first + random.choice(lengths).unwrap() - 1
        };
        let axes = [axis(&[1, 2, 7, 64, 255, 256, 360]), axis(&[1, 3, 4])];
        let (name, rule) =
            (format!("t{number}"), [None, Some(Outside::Clamp), Some(Outside::Wrap)][number % 3]);
        let value = |i: i128, j: i128| ((i - axes[0].start()) * 5 + j - axes[1].start()) as u16;
        let table =
            Table::from_fn(&name, (axes[0].clone(), axes[1].clone()), |(i, j)| value(i, j))?;
        let table = match rule {
            Some(rule) => table.outside(rule)?,
            None => table.otherwise(9999)?,
        };
        let target = [Target::Generic, Target::Avr, Target::CortexM4, Target::X86_64][number % 4];
        let lookup = table.pack_with(Options::new().target(target))?;

        let [rows, columns] = axes.each_ref().map(|axis| probes(axis, &mut random));
        let points: Vec<[i128; 2]> =
            rows.iter().map(|&i| [i, *random.choice(&columns).unwrap()]).collect();
        let answer = |&[i, j]: &[i128; 2]| {
            moved(i, &axes[0], rule)
                .zip(moved(j, &axes[1], rule))
                .map_or(9999, |(i, j)| value(i, j))
        };
        for point in &points {
            assert_eq!(
                lookup.get(point),
                Some(vec![answer(point).into()]),
                "{axes:?}, {rule:?}: {point:?}"
            );
            let [i, j] = point.map(|index| index as u64);
            writeln!(rust, "println!(\"{{}} {{}}\", {name}_at({i}_u64 as _, {j}_u64 as _), {name}_get({i}_u64 as _, {j}_u64 as _).unwrap());").unwrap();
            writeln!(c, "SHOW({name}, {i}u, {j}u)").unwrap();
            writeln!(expected, "{0} {0}", answer(point)).unwrap();
        }
        python += &lookup.to_python();
        writeln!(python, "for at in {points:?}: print({name}_at(*at), {name}_get(*at))").unwrap();
        // No type limits Python's integers.
        for point in [[1 << 100, *axes[1].start()], [-(1 << 100), -(1 << 70)]] {
            writeln!(python, "assert {name}_at(*{point:?}) == {}", answer(&point)).unwrap();
        }
        lookups.push(lookup);
    }
    // The brackets call the functions themselves, which convert these bits to their own types.
    let show = "#define SHOW(t, i, j) { t##_value v; volatile uint64_t x = i, y = j; \
        if ((t##_get)(x, y, &v)) printf(\"%d %d\\n\", (t##_at)(x, y), v); }\n";
    let printed = compiled::printed_by(
        &lookups,
        &format!("pub fn main() {{ {rust} }}"),
        &format!("{show}{c}"),
    );
    assert!(printed == [expected.clone(), expected.clone()]);
    assert!(compiled::run_python(&python) == expected);
    Ok(())
}

#[test]
fn a_default_suits_records_and_curves() -> Result<(), Error> {
    let kinds = Table::from_fn("kind", 0..3_u8, |i| i % 2)?
        .labelled(["even", "odd", "none"])?
        .otherwise(2)?;
    let others =
        Table::from_fn("kind", 0..3_u8, |i| (i > 0, f32::from(i)))?.otherwise((true, -0.5_f32))?;
    let record = Table::zip([kinds, others])?.with_fields(["parity", "rest"])?.pack()?;
    let rust =
        r#"pub fn main() { print!("{:?} {:?}", kind_at(3).parity, kind_get(9).unwrap().rest); }"#;
    let c = r#"printf("%d %d %g", kind_at(3).parity == kind_none, kind_at(9).rest._0, kind_at(9).rest._1);"#;
    assert_eq!(compiled::printed_by(&[record], rust, c), ["none (true, -0.5)", "1 1 -0.5"]);

    let curve = || Table::from_fn("curve", 0..200, |x| f64::from(x).sqrt() * 10.0);
    let within = Tolerance::units(1.0);
    for table in
        [curve()?.otherwise(-299.6)?.within(within)?, curve()?.within(within)?.otherwise(-300)?]
    {
        assert_eq!(table.pack()?.get(&[200]), Some(vec![-300]));
    }
    Ok(())
}

#[test]
fn rules_for_the_outside_do_not_combine() -> Result<(), Error> {
    let (table, map) = (Table::from_fn("t", 0..3, |i| i)?, Table::from_map("t", [(1, 1)])?);
    let clamped = table.clone().outside(Outside::Clamp)?;
    for (result, reason) in [
        (clamped.clone().otherwise(0), "not both"),
        (table.clone().otherwise(0)?.outside(Outside::Wrap), "not both"),
        (map.outside(Outside::Clamp), "give a default"),
        (Table::zip([clamped, table]), "treat others alike"),
    ] {
        assert!(result.unwrap_err().to_string().contains(reason), "{reason}");
    }
    Ok(())
}
