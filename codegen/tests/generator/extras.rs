//! The optional items in each language, and labels whose names collide with generated ones.

use dabiao_codegen::{Error, Extra, Lookup, Outside, Table};

use crate::compiled;

fn with_all(table: Table) -> Result<Lookup, Error> {
    table.with(Extra::Count)?.with(Extra::Copy)?.pack()
}

#[test]
fn a_run_is_copied_whole_or_not_at_all() -> Result<(), Error> {
    let lookups = [
        with_all(Table::from_fn("line", -5..5, |i| i * i)?)?,
        with_all(Table::from_fn("grid", (1..4, -1..2), |(i, j)| 10 * i + j)?)?,
        with_all(Table::from_fn("ring", 0..3, |i| i + 7)?.outside(Outside::Wrap)?)?,
        with_all(Table::from_fn("padded", 1..3, |i| i)?.otherwise(-1)?)?,
        with_all(Table::from_fn("sheet", (0..2, 0..2), |(i, j)| 10 * i + j)?.otherwise(-1)?)?,
    ];
    let calls = [
        ("line", -5, 3, "true 25 16 9"),
        ("line", 3, 2, "true 9 16 0"),
        ("line", 3, 3, "false 0 0 0"),
        ("line", -6, 2, "false 0 0 0"),
        ("line", i64::from(i32::MAX), 3, "false 0 0 0"),
        ("line", 99, 0, "true 0 0 0"),
        ("grid", 2, 3, "true 11 19 20"),
        ("grid", 7, 3, "false 0 0 0"),
        ("ring", 5, 3, "true 9 7 8"),
        ("ring", i64::from(u32::MAX), 2, "false 0 0 0"),
        // A default fills in for an index outside the table, but not for one beyond its type.
        ("padded", 0, 3, "true -1 1 2"),
        ("padded", 2, 3, "true 2 -1 -1"),
        ("padded", i64::from(u32::MAX), 2, "false 0 0 0"),
        // With several dimensions, a run that passes the last entry fails in spite of a default.
        ("sheet", 1, 3, "true 1 10 11"),
        ("sheet", 2, 3, "false 0 0 0"),
    ];
    let tells_of_the_outside =
        |lookup: &Lookup| lookup.to_c().contains("An index outside the table");
    assert_eq!(lookups.each_ref().map(tells_of_the_outside), [false, false, true, true, false]);
    let mut rust = r#"println!("{line_COUNT} {grid_COUNT} {ring_COUNT}");"#.to_owned();
    let mut c = r#"printf("%d %d %d\n", line_COUNT, grid_COUNT, ring_COUNT);"#.to_owned();
    let mut python: String = lookups.iter().map(Lookup::to_python).collect();
    python += "print(line_COUNT, grid_COUNT, ring_COUNT)\n";
    let mut expected = "10 9 3\n".to_owned();
    for (name, first, count, outcome) in calls {
        rust += &format!(
            r#"let mut o = [0; 3]; let ok = {name}_copy({first}, &mut o, {count});
            println!("{{ok}} {{}} {{}} {{}}", o[0], o[1], o[2]);"#
        );
        c += &format!(
            r#"{{ int32_t o[3] = {{0}}; bool ok = {name}_copy({first}, o, {count});
            printf("%s %d %d %d\n", ok ? "true" : "false", o[0], o[1], o[2]); }}"#
        );
        python +=
            &format!("o = [0] * 3\nprint(str({name}_copy({first}, o, {count})).lower(), *o)\n");
        expected += &format!("{outcome}\n");
    }
    let [from_rust, from_c] =
        compiled::printed_by(&lookups, &format!("pub fn main() {{ {rust} }}"), &c);
    assert_eq!([from_rust, from_c, compiled::run_python(&python)], [expected.as_str(); 3]);
    Ok(())
}

#[test]
fn a_map_counts_its_keys_and_has_no_run() -> Result<(), Error> {
    let map = || Table::from_map("t", [(1..=3_u32, 1_u8), (90..=90, 2)]);
    assert!(map()?.with(Extra::Count)?.pack()?.to_c().contains("#define t_COUNT 4\n"));
    assert!(map()?.with(Extra::Copy).unwrap_err().to_string().contains("no run of values"));
    Ok(())
}

#[test]
fn every_label_gets_a_name_of_its_own() -> Result<(), Error> {
    let labels = ["C", "C#", "C++", "a b", "a_b", "a  b", "get", "get_", "AS", "", "COUNT", "copy"];
    let names = "C C_sharp C_plus_plus a_b_2 a_b a_b_3 get_2 get_ AS_ empty COUNT copy";
    let table = |name: &str| Table::from_fn(name, 0..12_u8, |i| i)?.labelled(labels);
    let limits = Table::from_fn("INT8", 0..2_u8, |i| i)?.labelled(["MIN", "MAX"])?;
    let rust = r#"pub fn main() { let _ = (u_get(0), INT8_get(0)); for i in 0..12 { print!("{:?} ", t_get(i).unwrap()); } }"#;
    let c = r#"printf("%d %d %d %d %d %d", t_C_sharp, t_COUNT, u_COUNT, u_COUNT_, u_copy_, INT8_MAX_);"#;
    let lookups = [table("t")?.pack()?, with_all(table("u")?)?, limits.pack()?];
    assert_eq!(compiled::printed_by(&lookups, rust, c), [&format!("{names} "), "1 10 12 10 11 1"]);
    Ok(())
}
