//! Options of `pack` that work with any source, and with one another.
//!
//! The other files take one kind of source at a time. These cases cross them: a source array as
//! keys or points, a default for each kind of table, a formula with a scale. A pair that means
//! nothing must be refused with both options named.

use crate::support::packed::{assert_gives, pack, probed};
use crate::support::programs::dabiao_gen;

const ROWS_IN_C: &str = "const short t[][3] = {{30, 7, -1}, {10, 8, 5}, {20, 9, -1}};\n";

#[test]
fn an_arrays_rows_are_records_keys_or_points() {
    assert_gives("--column 2", ROWS_IN_C, &[(0, "7"), (2, "9"), (3, "")]);
    assert_gives("--keys --column 2", ROWS_IN_C, &[(10, "8"), (11, ""), (30, "7")]);
    assert_gives("--keys --key-column 2 --column 1 --scale 0.5", ROWS_IN_C, &[(7, "15"), (30, "")]);
    assert_gives("--keys --default no", "const T: [u32; 2] = [900, 7];\n", &[(7, "1"), (8, "0")]);
    let points = "t = [(10, 3.0), (20, 2.5)]\n";
    assert_gives("--points --scale 1,100 --format python", points, &[(9, ""), (12, "290")]);
    assert_gives(
        "--points --inverse --scale 1,10 --format python",
        points,
        &[(25, "20"), (28, "14")],
    );

    let header =
        pack("--keys", "const T: [(u32, u8, bool); 2] = [(900, 1, true), (7, 2, false)];\n").ok();
    assert!(header.contains("bool column3;"));
    assert_eq!(probed(&header, &[7, 8, 900], "%d %d", "v.column2, v.column3"), ["2 0", "", "1 1"]);

    pack("--column 4", ROWS_IN_C).fails(1, "from 1 to 3");
    pack("--column volts", ROWS_IN_C).fails(1, "by their numbers");
    pack("--points", ROWS_IN_C).fails(1, "more than x and y");
    pack("--keys", "int t[][2] = {{1, 5},\n{1, 6}};\n")
        .fails(1, "line 2: the key 1 has another value on line 1");
    pack("--keys", "float t[][2] = {{1.5, 5}};\n")
        .fails(1, "line 1, column 18: a key has to be a whole");
    pack("--points", "int t[][2] = {{1, 5},\n{3, 6},\n{2, 7}};\n").fails(1, "line 3: x turns back");
    pack("--format c --radix 16", ROWS_IN_C).fails(2, "source code takes no --radix");
}

#[test]
fn an_array_may_hold_labels_and_dont_care_entries() {
    for array in [
        r#"["gas", "solid", null, "gas"]"#,
        "const char *const t[] = {\"gas\", \"solid\", null, \"gas\"};",
        "const T: [State; 4] = [State::gas, State::solid, null, State::gas];",
    ] {
        let header = pack("--labels --dont-care null --default liquid", array).ok();
        assert_eq!(
            probed(&header, &[0, 1, 3, 4], "%d%d", "v == t_gas, v == t_liquid"),
            ["10", "00", "10", "01"]
        );
    }
    assert_gives("--dont-care=-1 --type u8", "int t[] = {5, -1, 0xFF};\n", &[(0, "5"), (2, "255")]);
    pack("--labels", "enum kind t[3] = {RED, GREEN};\n")
        .fails(1, "the value 0 is a number among labels");
    let escaped = pack("--labels", r#"["\u0061", "b"]"#).ok();
    assert_eq!(probed(&escaped, &[0, 1], "%d", "v == t_a"), ["1", "0"]);
    pack("--labels", r#"["a\q", "b"]"#).fails(1, "escape");
}

#[test]
fn rows_stay_rows_under_a_title_that_declares_an_array() {
    assert_gives(
        "--keys --column 2",
        "limits = [1, 2]\nid,v,note\n5,6,a (b)\n",
        &[(5, "6"), (1, "")],
    );
}

#[test]
fn any_table_takes_a_default() {
    assert_gives("--default -1", "7\n8\n", &[(1, "8"), (2, "-1"), (4_000_000_000, "-1")]);
    assert_gives(
        "--default 0.5 --scale 10 --origin -1",
        "7\n8\n",
        &[(-2, "5"), (0, "80"), (1, "5")],
    );
    assert_gives("--default 9 --points --scale 1,2", "0,1\n2,3\n", &[(1, "4"), (3, "18")]);
    assert_gives("--default 300 --max-error 0.5", "0.25\n3.75\n", &[(1, "4"), (2, "300")]);
    assert_gives("--default false", "[true, true]", &[(1, "1"), (2, "0")]);
    assert_gives(
        "--default no --format ucd --property A",
        "0041; A\n",
        &[(0x41, "1"), (0x11_0000, "0")],
    );
    pack("--default true", "[5, 6]").fails(1, "the values are numbers");
    pack("--default 256 --type u8", "5\n").fails(1, "--default is `256`, which does not fit");
}

#[test]
fn formulas_and_ucd_files_take_a_scale_and_dont_cares() {
    let formula = |options: &str| {
        dabiao_gen(&format!("pack --lang c --name t --domain x=-1..2 {options}"), "")
    };
    let results = |options: &str, at: &[i128]| probed(&formula(options).ok(), at, "%d", "v");
    assert_eq!(results("--formula x/4 --scale 100 --default 1", &[-1, 2, 3]), ["-25", "50", "100"]);
    assert_eq!(results("--formula sqrt(x)*10 --dont-care nan", &[0, 2]), ["0", "14"]);
    assert_eq!(results("--formula x*200 --dont-care=-200 --type u16", &[0, 2]), ["0", "400"]);
    formula("--formula x --dont-care x").fails(1, "takes a number, inf or nan");
    let classes = "0000..0040; 0\n0041; 23\n0042..10FFFF; 9\n";
    assert_gives("--format ucd --scale 10 --dont-care 9", classes, &[(0x40, "0"), (0x41, "230")]);
}

#[test]
fn an_index_outside_is_clamped_or_wrapped() {
    assert_gives(
        "--points --outside clamp",
        "-10,50\n10,90\n",
        &[(-999, "50"), (0, "70"), (11, "90")],
    );
    assert_gives("--origin -1 --outside wrap", "7\n8\n9\n", &[(-2, "9"), (2, "7"), (30, "8")]);
    assert!(pack("--outside wrap", "7\n8\n9\n").ok().contains("t_value t_at(uint32_t i)"));
    pack("--outside clamp --default 0", "7\n").fails(1, "not both");
    pack("--outside clamp --keys", "7,1\n").fails(1, "give a default");
}

#[test]
fn a_preference_chooses_within_the_budgets() {
    let values: String =
        (0..2000).map(|at| format!("{}\n", (f64::from(at).sqrt() * 900.0) as u32)).collect();
    let layouts = |options: &str| {
        let report: serde_json::Value =
            serde_json::from_str(&pack(&format!("--json {options}"), &*values).err).unwrap();
        let costs = |one: &serde_json::Value| {
            ["flash_bytes", "cycles"].map(|key| one[key].as_u64().unwrap())
        };
        let all = report["layouts"].as_array().unwrap();
        (
            costs(all.iter().find(|one| one["chosen"] == true).unwrap()),
            all.iter().map(costs).collect::<Vec<_>>(),
        )
    };
    let (smallest, all) = layouts("--prefer size --max-bytes 9999");
    assert_eq!(smallest[0], all.iter().map(|one| one[0]).min().unwrap());
    let (fastest, all) = layouts("--prefer speed --compact --max-loads 9");
    assert_eq!(fastest[1], all.iter().map(|one| one[1]).min().unwrap());
    pack("--max-loads 0", &*values).fails(1, "within 0 table reads: the nearest takes 1");
}

#[test]
fn an_option_that_does_not_suit_its_source_is_named() {
    for (options, reason) in [
        ("--inverse", "--inverse needs --points"),
        ("--key-column 2", "--key-column needs --keys"),
        ("--property A", "--property needs --format ucd"),
        ("--domain x=0..1", "--domain needs --formula"),
        ("--keys --shape 2", "with --keys, --shape takes the rows and the columns"),
        ("--keys --points", "--keys cannot be used with --points"),
        ("--format ucd --origin 1", "--origin cannot be used with --format ucd"),
        ("--formula x --domain x=0..1", "--formula cannot be used with a file"),
    ] {
        pack(options, "1\n").fails(2, reason);
    }
}
