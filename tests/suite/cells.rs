//! How `pack` reads a cell: types, radixes, Booleans, records, labels and don't-care entries.
//!
//! Each case is a small input, whose lookup is compiled as C and called, or whose error must name
//! the line or the option at fault.

use std::fs;

use crate::support::packed::{assert_gives, pack, probed};
use crate::support::programs::{DABIAO_GEN, dabiao_gen, run_in};

#[test]
fn the_type_option_sets_the_result_type_and_bounds_the_values() {
    let header: String = pack("--type i32", "1\n2\n").ok();
    assert_eq!(probed(&header, &[1], "%d %d", "(int)sizeof v, (int)v"), ["4 2"]);
    pack("--type u8", "255\n256\n")
        .fails(1, "line 2: the value in column 1 is `256`, which does not fit in --type u8");
    pack("--type bool", "1\n2\n").fails(1, "line 2");
    pack("--type f32", "1\n3.5e38\n").fails(1, "line 2");
    dabiao_gen("pack --formula x*100 --domain x=0..2 --type i8 --lang c --name t", "")
        .fails(1, "at x = 2");
}

#[test]
fn floats_are_rounded_once() {
    // Rust's own parser is the reference. The first text lies just above the midpoint of two f32s.
    // Read as an f64 it would land on that midpoint, and a second rounding would then go down.
    let texts = [
        "1.00000005960464477539062500001",
        "16777217",
        "16777219",
        "0.1",
        "-0.0",
        "1e-45",
        "7e-46",
        "-1e-60",
        "1.17549433e-38",
        "3.4028235e38",
        "-inf",
        "NaN",
    ];
    let places: Vec<i128> = (0..texts.len() as i128).collect();
    let singles = texts.map(|text| format!("{:x}", text.parse::<f32>().unwrap().to_bits()));
    let header: String = pack("--type f32", texts.join("\n")).ok();
    assert_eq!(probed(&header, &places, "%llx", "bits(&v, sizeof v)"), singles);
    let doubles = texts.map(|text| format!("{:x}", text.parse::<f64>().unwrap().to_bits()));
    let header: String = pack("--type f64", texts.join("\n")).ok();
    assert_eq!(probed(&header, &places, "%llx", "bits(&v, sizeof v)"), doubles);
}

#[test]
fn a_list_may_have_another_radix_and_origin() {
    assert_gives(
        "--radix 16 --origin -1",
        "ff\n1e3\n0x10\n",
        &[(-2, ""), (-1, "255"), (0, "483"), (1, "16")],
    );
    assert_gives(
        "--radix 2",
        "radix=2;\nvector=\n0001,\n1_0000;\n",
        &[(0, "1"), (1, "16"), (2, "")],
    );
    pack("--radix 16", "radix=2;\n01\n").fails(1, "give --radix 2");
    pack("--radix 8", "7\n8\n").fails(1, "line 2");
    pack("--shape 2,2 --origin 1", "1 2 3 4").fails(2, "one index for each dimension");
}

#[test]
fn booleans_are_distinguished_from_headings() {
    for input in ["YES\nno\nTrue\n", "prime\ntrue\nfalse\ntrue\n", "yes no yes"] {
        assert!(pack("", input).ok().contains("typedef bool t_value"));
        assert_gives("", input, &[(0, "1"), (1, "0"), (2, "1"), (3, "")]);
    }
    assert_gives("--column 2", "a,no\nb,yes\n", &[(0, "0"), (1, "1")]);
    assert_gives("", "No\n1\n2\n", &[(0, "1"), (1, "2"), (2, "")]);
    assert_gives("--column 2", "town,yes,no\na,120,80\n", &[(0, "120"), (1, "")]);
    pack("", "true\n0\n1\n").fails(1, "line 1 has a truth value");
}

#[test]
fn columns_make_a_record() {
    let input: &str = "note;Hz;on;tint\na;27,5;yes;red\nb;440;no;sky blue\nc;0,25;no;red\n";
    let options: &str = "--column Hz --column 3 --column tint --labels --type f32,auto,auto";
    let shown: &str = "(double)v.Hz, (int)v.on, v.tint == t_red";
    let results: Vec<String> = probed(&pack(options, input).ok(), &[0, 1, 2, 3], "%g %d %d", shown);
    assert_eq!(results, ["27.5 1 1", "440 0 0", "0.25 0 1", ""]);

    let options: String = (1..=7).map(|column| format!("--column {column} ")).collect();
    let header: String = pack(&(options + "--scale 10"), "1 2 3 4 5 6 7.5\n").ok();
    assert_eq!(probed(&header, &[0], "%d %d", "(int)v.column1, (int)v.column7"), ["10 75"]);
    pack("--column n --column c --labels", "n,c\n1,a\nNaN,b\n").fails(1, "line 3");
    pack("--column 1 --column 2 --type u8,u8,u8", "1 2\n").fails(1, "one for each field");
}

#[test]
fn a_first_label_is_distinguished_from_a_header_or_refused() {
    let expected = [(0, "0"), (1, "1"), (2, "0"), (3, "")];
    for (options, input) in [
        ("", "red\nblue\nred\n"),
        ("", "red\tsky blue\tred\n"),
        ("--header", "tint\nred\nblue\nred\n"),
        ("--column tint --comments", "Tints\nid,tint\n1,red\n2,blue # cold\nid,tint\n3,red\n"),
        ("--column 2", "id,tint\n1,red\n2,blue\n3,red\n"),
    ] {
        assert_gives(&format!("--labels {options}"), input, &expected);
    }
    pack("--labels", "tint\nred\nblue\nred\n").fails(1, "line 1: `tint` is no value further down");
    assert!(pack("--labels", "mon\ntue\n").err.contains("if it is a header"));
    pack("--labels", "red\nsky blue\nred\n").fails(1, "line 2: a blank may have split");
}

#[test]
fn dont_care_cells_keep_their_indices() {
    for text in ["x", "NaN", "-1"] {
        let input: String = format!("{text}\n5\n{text}\n7\n");
        assert_gives(&format!("--dont-care {text}"), &input, &[(1, "5"), (3, "7"), (4, "")]);
    }
    for (options, input) in
        [("", ",5\n,7\n"), ("", "\"\"\n5\n\n7\n\n"), ("--column v", "k,v\na,\nb,5\n,\nd,7\n")]
    {
        assert_gives(&format!("--dont-care= {options}"), input, &[(1, "5"), (3, "7"), (4, "")]);
    }
    assert_gives("--dont-care=", "\t\n1\t\n\t\n\t9\n", &[(2, "1"), (7, "9"), (8, "")]);
    pack("--dont-care= --column 2", "a,\nb,5\n")
        .fails(1, "line 1: this looks like a row with a mistyped or missing value: `a,`");
    pack("--dont-care=", "1,2,\n3,4,\n").fails(1, "ends in a separator");
}

#[test]
fn keys_labels_and_f64_can_be_neither_approximated_nor_plotted() {
    let folder = tempfile::tempdir().unwrap();
    for (options, reason) in [("--keys", "keys"), ("--labels", "labels"), ("--type f64", "floats")]
    {
        pack(&format!("{options} --max-error 1"), "1 1\n2 1\n").fails(1, reason);
        let arguments: String = format!("pack - --lang c --name t -o t.h --plot t.svg {options}");
        run_in(folder.path(), DABIAO_GEN, &arguments, "1 1\n2 1\n").fails(2, reason);
    }
}

#[test]
fn check_sees_a_change_of_keys_labels_field_names_or_dont_cares() {
    for (options, before, after) in [
        ("--keys", "1,5\n", "2,5\n"),
        ("--keys", "1..3,5\n", "1..4,5\n"),
        ("--labels", "a\nb\na\n", "a\nc\na\n"),
        ("--column 1 --column 2", "a,b\n1,2\n", "a,c\n1,2\n"),
        ("--dont-care x", "1\nx\n", "1\n0\n"),
        ("", "1\n0\n", "yes\nno\n"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |input: &str, check: &str| {
            fs::write(folder.path().join("t.csv"), input).unwrap();
            let arguments = format!("pack t.csv --lang c --name t -o t.h {options} {check}");
            run_in(folder.path(), DABIAO_GEN, &arguments, "")
        };
        run(before, "").ok();
        run(before, "--check").ok();
        run(after, "--check").fails(1, "is stale");
    }
}
