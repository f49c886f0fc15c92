//! table-files.md, formulas.md, source-arrays.md and texts.md.

use crate::support::packed::{assert_holds, assert_reads, pack, pack_formula};
use crate::support::project::Project;

#[test]
fn a_lists_values_are_read_as_described() {
    let cases: &[(&str, &str, &[i128])] = &[
        ("", "0,5\n1,5\n", &[0, 5, 1, 5]),
        ("--scale 10 --shape 4", "0,5\n1,5\n", &[0, 50, 10, 50]),
        ("", "3\n5\n6\n7\n", &[3, 5, 6, 7]),
        ("", "LUT_1D_SIZE 3\n5\n6\n7\n", &[5, 6, 7]),
        ("--scale 1", "2.5\n3.5\n", &[2, 4]),
        ("--scale 100", "99\n1.250\n", &[9900, 125]),
        ("--scale 100", "1,250;2,500\n", &[125, 250]),
        (
            "",
            "5\n1e+14\n1E+10\n9.007199254740992e+15\n",
            &[5, 10_i128.pow(14), 10_i128.pow(10), 1 << 53],
        ),
    ];
    for &(options, input, values) in cases {
        assert_reads(options, input, values);
    }
}

#[test]
fn a_doubtful_list_is_refused_as_described() {
    let cases = [
        ("--scale 10", "0,5\n1,5\n", "may be decimal commas"),
        ("", "ff\n10\n20\n", "may be hexadecimal"),
        ("--column 2", "LUT_1D_SIZE 3\n5 6\n7 8\n", "may be a header or a row"),
        ("--dont-care=", "\n1\n\n3\n", "this blank line may be a cell"),
        ("--scale 100", "999\n1.250\n", "may have thousands separators"),
        ("--scale 100", "1,250\t2,500\n", "may have thousands separators"),
        ("", "5\n1e+15\n", "digits may have been dropped"),
        ("", "5\n1E+11\n", "digits may have been dropped"),
        ("", "5\n9.007199254740994e+15\n", "digits may have been dropped"),
        ("--type text", "a,b\nc,d\n", "may be one text or several cells"),
    ];
    for (options, input, reason) in cases {
        pack(options, input).fails(1, reason);
    }
}

#[test]
fn labels_may_have_blanks_and_hashes() {
    let project = Project::with("t.txt", "New York\nC#\nC#\nNew York\n");
    let spelled: String = project
        .evaluate("t.txt --labels --delimiter tab --with text", "[t_text(v) for v in t_value]");
    assert_eq!(spelled, "['New York', 'C#']");
}

#[test]
fn a_formula_is_exact_only_where_its_result_is_large() {
    for (formula, value) in [("2^62/2+1", (1 << 61) + 1), ("(2^60+1)-2^60", 0)] {
        assert_holds(pack_formula(formula, "--domain x=0..1"), 0..2, &[value; 2]);
    }
    pack_formula("2^62/3", "--domain x=0..1").fails(1, "passes 2^53");
    pack_formula("2**53|1", "--domain x=0..1").fails(1, "below 2^53");
    pack_formula("x", "--domain x=-pi..pi").fails(2, "give --key-type f32");
}

#[test]
fn a_formulas_value_does_not_matter_by_what_it_is_before_scaling() {
    let options =
        |marker: u32| format!("--domain x=0..1 --scale 10 --type u8 --dont-care {marker}");
    pack_formula("x*100", &options(100)).ok();
    pack_formula("x*100", &options(1000)).fails(1, "does not fit");
}

#[test]
fn the_size_of_a_c_type_follows_the_target() {
    let cases = [
        ("int", ["int32_t", "int16_t", "int32_t", "int32_t"]),
        ("long", ["int64_t", "int32_t", "int32_t", "int64_t"]),
        ("double", ["double", "float", "double", "double"]),
    ];
    for (declared, results) in cases {
        for (target, result) in
            ["", "--target avr", "--target cortex-m0", "--target x86-64"].iter().zip(results)
        {
            let header: String = pack(target, format!("const {declared} t[] = {{1, 2}};")).ok();
            assert!(header.contains(&format!("typedef {result} t_value;")), "{declared} {target}");
        }
    }
}

#[test]
fn only_a_character_that_has_a_name_gives_one() {
    let rows: &str = "0000;<control>;Cc\n0041;LATIN CAPITAL LETTER A;Lu\n\
        4E00;<CJK Ideograph, First>;Lo\n4E02;<CJK Ideograph, Last>;Lo\n\
        D800;<Non Private Use High Surrogate, First>;Cs\nDB7F;<Non Private Use High Surrogate, Last>;Cs\n\
        E000;<Private Use, First>;Co\nF8FF;<Private Use, Last>;Co\n";
    let project = Project::with("UnicodeData.txt", rows)
        .and("q", "U+0000\nU+0041\nU+0042\nU+4E01\nU+D801\nU+E001\n");
    let names: String = project
        .look_up("UnicodeData.txt --format ucd --column 2 --type text --default - -i q")
        .ok();
    assert_eq!(names, "-\nLATIN CAPITAL LETTER A\n-\nCJK UNIFIED IDEOGRAPH-4E01\n-\n-\n");
}
