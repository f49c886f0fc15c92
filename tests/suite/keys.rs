//! `pack` on sparse keys, and on the files of the Unicode Character Database.

use crate::support::packed::{assert_gives, pack, probed};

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
        ("1,5\n2\n", "line 2: the value in column 2 is empty"),
        ("l2,5\n2,6\n", "line 1: the key is `l2`"),
    ] {
        pack("--keys", input).fails(1, saying);
    }
    pack("--keys --type u8 --default 300", "1,5\n").fails(1, "--default is `300`");
}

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
fn later_defaults_override_and_long_names_join_short_ones() {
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
