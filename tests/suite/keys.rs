//! `pack` on sparse keys (`--keys`), and on the files of the Unicode Character Database (`--format
//! ucd`).
//!
//! Each case is a short input in the real format. Its lookup is compiled and asked for keys inside
//! and just outside the entries, or its error must name the line at fault.

use crate::support::packed::{assert_gives, pack, probed};
use crate::support::project::Project;

#[test]
fn keys_and_ranges_give_their_values_and_others_none() {
    let input: &str = "id,v\n0x18FEF100,3\n10..12,4\n-7..=-6,5\n11,4\n";
    let expected =
        [(0x18FE_F100, "3"), (9, ""), (10, "4"), (12, "4"), (13, ""), (-7, "5"), (-5, "")];
    assert_gives("--keys", input, &expected);
    assert_gives(
        "--keys --default -1",
        "5 1\n900 2\n",
        &[(0, "-1"), (900, "2"), (4_000_000_000, "-1")],
    );
    let wide: &str = "1..0xFFFFFFFFFFFFFFFE,1\n0xFFFFFFFFFFFFFFFF,2\n";
    assert_gives("--keys", wide, &[(0, ""), (1 << 62, "1"), (u64::MAX.into(), "2")]);
    assert_gives("--keys", "No,ok\n1,yes\n2,no\n", &[(1, "1"), (2, "0")]);
    assert_gives("--keys", "Routes,\n1,5\n", &[(1, "5")]);
    assert_gives("--keys --default no", "3\n7..9\n", &[(3, "1"), (4, "0"), (8, "1")]);
}

#[test]
fn the_other_columns_make_a_record() {
    let input: &str = "job,id,size\nbrake,0x20,8\nsteer,0x300,2\n";
    let header: String = pack("--keys --key-column id --labels --default drop,0", input).ok();
    let shown: &str = "v.job == t_steer, v.job == t_drop, (int)v.size";
    assert_eq!(probed(&header, &[0x20, 0x300, 1], "%d %d %d", shown), ["0 0 8", "1 0 2", "0 1 0"]);
    assert_gives("--keys --key-column 2 --column size", input, &[(0x20, "8"), (1, "")]);
}

#[test]
fn bad_keys_are_refused_by_line() {
    for (input, saying) in [
        ("k,v\n1..9,5\n20,6\n7,7\n", "line 4: the key 7 has another value on line 2"),
        ("1,5\n9..3,6\n", "line 2: the key is `9..3`, but a range has its lower end first"),
        ("1,5\n3...9,6\n", "line 2: the key is `3...9`"),
        ("1,5\n0x10000000000000000,6\n", "line 2: the key is `0x10000000000000000`"),
        ("1,5\n2,1,500\n", "line 2: `2,1,500` has more cells"),
        ("1,5\n2\n", "line 2: the row stops before the value in column 2"),
        ("l2,5\n2,6\n", "line 1: this looks like a row with a mistyped"),
    ] {
        pack("--keys", input).fails(1, saying);
    }
    pack("--keys --type u8 --default 300", "1,5\n").fails(1, "--default is `300`");
}

/// A file in the form of `DerivedBidiClass.txt`. Its `@missing` lines give defaults by long names,
/// and its rows use the short ones.
const BIDI: &str = "\
# @missing: 0000..10FFFF; Left_To_Right
# @missing: 0590..05FF; Right_To_Left
# Bidi_Class=Left_To_Right
0041..005A ; L # L& [26]
# Bidi_Class=Right_To_Left
05BE ; R
# Bidi_Class=Nonspacing_Mark
0591..05BD ; NSM
";

#[test]
fn later_ucd_defaults_override_and_long_value_names_match_short_ones() {
    let header: String = pack("--format ucd", BIDI).ok();
    let points = [0, 0x41, 0x590, 0x591, 0x5BE, 0x10_FFFF, 0x11_0000];
    let results: Vec<String> =
        probed(&header, &points, "%c", "v == t_L ? 'L' : v == t_R ? 'R' : 'M'");
    assert_eq!(results, ["L", "L", "R", "M", "R", "L", ""]);
    let expected = [(0x41, "0"), (0x590, "1"), (0x591, "0"), (0x5BE, "1")];
    assert_gives("--format ucd --property right-to-left", BIDI, &expected);
}

#[test]
fn a_file_of_several_properties_needs_one_named() {
    let input: &str = "0041..005A ; Upper\n0041..0046 ; Hex\n0340 ; NFC_QC; N\n# @missing: 0000..10FFFF; NFC_QC; Yes\n";
    pack("--format ucd", input).fails(1, "--property: `Upper`, `Hex`, `NFC_QC`");
    pack("--format ucd --property Lower", input).fails(1, "no property `Lower`");
    assert_gives(
        "--format ucd --property Hex",
        input,
        &[(0x46, "1"), (0x47, "0"), (0x11_0000, "")],
    );
    let emoji: &str = "# @missing: 0000..10FFFF ; Emoji ; No\n0023 ; Emoji\n";
    assert_gives("--format ucd --property Emoji", emoji, &[(0x23, "1"), (0x24, "0")]);
    assert_gives("--format ucd --property NFC_QC", input, &[(0x340, "0"), (0x341, "1")]);
}

#[test]
fn unicode_data_has_ranges_numbers_and_mappings() {
    let input: &str = "\
0061;LATIN SMALL LETTER A;Ll;0;L;;;;;N;;;0041;;0041
0300;COMBINING GRAVE ACCENT;Mn;230;NSM;;;;;N;;;;;
3400;<CJK Ideograph Extension A, First>;Lo;0;L;;;;;N;;;;;
4DBF;<CJK Ideograph Extension A, Last>;Lo;0;L;;;;;N;;;;;
";
    assert_gives("--format ucd --column 3 --property Lo", input, &[(0x4000, "1"), (0x4DC0, "0")]);
    assert_gives("--format ucd --column 4", input, &[(0x300, "230"), (0x301, "0")]);
    assert_gives("--format ucd --column 13 --default 0", input, &[(0x61, "65"), (0x300, "0")]);
    pack("--format ucd --column 13", input).fails(1, "U+0000 no value");
    pack("--format ucd", input).fails(1, "choose one with --column");
    pack("--format ucd", "110000 ; A\n").fails(1, "line 1: `110000` is neither");
}

#[test]
fn a_range_may_end_in_another_column() {
    let expected = [(99, ""), (100, "4"), (199, "4"), (299, "5"), (300, "")];
    assert_gives("--keys --end-column to", "from,v,to\n100,4,199\n200,5,299\n", &expected);
    assert_gives("--keys --end-column 2", "[[100, 199, 4], [200, 299, 5]]", &expected);
    pack("--keys --end-column 2", "9,3,1\n").fails(1, "line 1: the range's end is `3`");
}

#[test]
fn addresses_and_blocks_are_keys() {
    let input: &str = "net,v\n10.0.0.0/8,1\n192.0.2.7,2\n192.0.2.10-192.0.2.12,3\n";
    let expected = [(0x0AFF_FFFF, "1"), (0x0B00_0000, ""), (0xC000_0207, "2"), (0xC000_020C, "3")];
    assert_gives("--keys", input, &expected);
    assert_gives("--keys --end-column 2", "0.0.1.0,0.0.1.9,7\n", &[(265, "7"), (266, "")]);
    for (key, saying) in [
        ("10.0.0.1/8", "10.0.0.0"),
        ("10.0.0.0/33", "0 to 32 bits"),
        ("10.0.010.1", "leading zeros"),
        ("2001:db8::/32", "IPv6"),
    ] {
        pack("--keys", format!("1.2.3.4,1\n{key},2\n")).fails(1, saying);
    }
}

#[test]
fn a_key_with_an_empty_value_is_absent() {
    let page: &str = "0x80\t0x20AC\t#EURO\n0x81\t  \t#UNDEFINED\n0x82\t0x201A\t#QUOTE\n";
    assert_gives("--keys --column 2", page, &[(0x80, "8364"), (0x81, ""), (0x82, "8218")]);
}

#[test]
fn a_set_may_join_properties_and_find_a_script_in_a_list() {
    let categories: &str = "0041 ; Lu\n0061 ; Ll\n0030 ; Nd\n";
    let letters = [(0x41, "1"), (0x61, "1"), (0x30, "0")];
    assert_gives("--format ucd --property Lu --property Ll", categories, &letters);
    let scripts: &str = "1CD1 ; Deva\n0964..0965 ; Beng Deva\n0342 ; Grek\n";
    assert_gives(
        "--format ucd --property Deva",
        scripts,
        &[(0x1CD1, "1"), (0x964, "1"), (0x342, "0")],
    );
}

#[test]
fn mappings_and_numeric_values_are_read_as_unicode_means_them() {
    assert_gives("--format ucd --default 0", "2264; 2265\n3008; 3009\n", &[(0x3008, "12297")]);
    let folding: &str = "0041; C; 0061;\n00DF; F; 0073 0073;\n1E9E; F; 0073 0073;\n1E9E; S; 00DF;\n0049; T; 0131;\n";
    let simple = [(0x41, "97"), (0xDF, "0"), (0x1E9E, "223"), (0x49, "0")];
    assert_gives("--format ucd --property Simple_Case_Folding --default 0", folding, &simple);
    let removed: &str = "0041 ; NFKC_CF; 0061\n00AD ; NFKC_CF;\n";
    pack("--format ucd --property NFKC_CF --default 0", removed).fails(1, "U+00AD maps to nothing");
    let numbers: &str = "00BD ; 0.5 ; ; 1/2\n216F ; 1000.0 ; ; 1000\n";
    let doubled = [(0xBD, "1"), (0x216F, "2000"), (0x41, "0")];
    assert_gives("--format ucd --column 4 --scale 2 --default 0", numbers, &doubled);
}

#[test]
fn a_ucd_range_gives_each_code_point_its_own_name() {
    let row = |code: &str, name: &str| format!("{code};{name};Lo;0;L;;;;;N;;;;;\n");
    let range = |name: &str, first: &str, last: &str| {
        row(first, &format!("<{name}, First>")) + &row(last, &format!("<{name}, Last>"))
    };
    let data = range("CJK Ideograph Extension A", "3400", "3402")
        + &range("Hangul Syllable", "D4DB", "D7A3")
        + &range("Private Use", "E000", "F8FF");
    let project = Project::with("data.txt", &data)
        .and("names.txt", "0041 ; A\n3400..3402 ; CJK UNIFIED IDEOGRAPH-*\n");
    let names = |file: &str| {
        let arguments = format!("{file} --format ucd --column 2 --type text --default -");
        project.evaluate(&arguments, "*map(t_get, [0x3401, 0xD4DB, 0xD7A3, 0xE001]), sep=','")
    };
    assert_eq!(
        names("data.txt"),
        "CJK UNIFIED IDEOGRAPH-3401,HANGUL SYLLABLE PWILH,HANGUL SYLLABLE HIH,-"
    );
    assert_eq!(names("names.txt"), "CJK UNIFIED IDEOGRAPH-3401,-,-,-");
}

#[test]
fn a_ucd_file_whose_defaults_are_in_another_file_is_refused() {
    let extensions = "# @missing: 0000..10FFFF; <script>\n0363..0364 ; Latn\n";
    pack("--format ucd --property Latn", extensions).fails(1, "Scripts.txt");
}
