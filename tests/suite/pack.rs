use dabiao_codegen::Table;

use crate::support::programs::{Ran, dabiao_gen};
use crate::support::reference::{Reference, all_states};

fn pack(options: &str, input: impl Into<Vec<u8>>) -> Ran {
    dabiao_gen(&format!("pack - --lang c --name t {options}"), input)
}

#[track_caller]
fn assert_reads(options: &str, input: impl Into<Vec<u8>>, values: &[i128]) {
    let expected = Table::from_slice("t", 0..values.len(), values).unwrap().pack().unwrap().to_c();
    assert_eq!(
        pack(options, input).ok().split_once('\n').unwrap().1,
        expected.split_once('\n').unwrap().1
    );
}

fn packed_bytes(options: &str, values: impl Iterator<Item = i64>) -> usize {
    let header = pack(options, values.map(|value| format!("{value}\n")).collect::<String>()).ok();
    header.lines().nth(1).unwrap().split(' ').nth(3).unwrap().parse().unwrap()
}

#[test]
fn values_are_read_as_people_save_them() {
    let values = [10, -3, 255, 0, 7];
    for input in [
        "10\n-3\n255\n0\n7",
        "0xA, -0x3, 0XFF,\n0x00, +7,\n",
        "\u{feff}My table of 5\r\nvalue\r\n10.0\r\n\r\n\"-3\"\r\n２５５ # top\r\n0\r\n7\r\n\u{1a}",
        "Report\n\"\"\nvalue\n10\n-3\n255\n0\n7\n",
        "10 −3\t255\n0;7;;\n",
    ] {
        assert_reads("", input, &values);
    }
    let utf16: Vec<u8> =
        "\u{feff}10 -3 255 0 7".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_reads("", utf16, &values);
    assert_reads(
        "",
        "-9223372036854775808 9223372036854775807",
        &[i64::MIN.into(), i64::MAX.into()],
    );
    assert_reads("", "0xFFFFFFFFFFFFFFFF 0", &[u64::MAX.into(), 0]);
    assert_reads("", "12345,".repeat(200_000), &[12345; 200_000]);
    assert_reads("--shape 4", "1,000\n2,500\n", &[1, 0, 2, 500]);
}

#[test]
fn one_column_is_picked_by_name_or_number() {
    for input in
        ["Readings\nname,Ohms,note\na,10,\"x, y\"\nb,-3,\n", "name\tohms\nfirst one\t10\n\t-3\n"]
    {
        assert_reads("--column ohms", input, &[10, -3]);
        assert_reads("--column 2", input, &[10, -3]);
    }
    assert_reads("--column 2", "a;10\nb;-3\n", &[10, -3]);
}

#[test]
fn bad_files_say_where_and_why() {
    for (options, input, saying) in [
        ("", "1\n2 x3\n", "line 2: the value in column 2 is `x3`, which is not a number"),
        ("", "1\n2.5\n", "line 2: the value in column 1 is `2.5`, which is not a whole"),
        ("", "1,,2\n", "line 1: the value in column 2 is empty"),
        ("", "1\n\"\"\n2\n", "line 2: the only cell is empty"),
        ("", "value\n\"\"\n2\n", "line 2: the only cell is empty"),
        ("--column x", "x\n\"\"\n2\n", "line 2: the only cell is empty"),
        ("", "value\nnan\n2\n", "line 2: the value in column 1 is `nan`"),
        ("", "inf, 9, 4,\n3, 2\n", "line 1: the value in column 1 is `inf`"),
        ("--column 2", "a,NA\nb,2\n", "line 1: the value in column 2 is `NA`"),
        ("--column 2", "name,ohms\na,\nb,2\n", "line 2: this looks like a row"),
        ("", "1\n--2\n", "not a number"),
        ("", "18446744073709551616", "64 bits"),
        ("", "-9223372036854775809", "64 bits"),
        ("", "-1\n0x8000000000000000", "line 2"),
        ("", "words\n", "no values"),
        ("", "", "no values"),
        ("", "l 2 3\n4 5 6\n", "line 1: this looks like a row with a mistyped or missing value"),
        ("", "x,y\n0,5\n1,6\n", "--column"),
        ("", "999\n1,000\n", "line 2: these commas may be thousands separators"),
        ("--shape 2,2", "1 2 3", "ends after 3 values, short of the 4 of --shape 2,2"),
        ("--shape 2,2", "1 2 3\n4 5", "line 2: there are more values than the 4"),
        ("--column z", "x,y\n0,5\n", "no header up to here has a column named `z`"),
        ("--column y", "x,y\n0,5\n1,\n", "line 3: the value in column 2 is empty"),
        ("--column y", "x,y\n0,1,000\n", "line 2: `0,1,000` has more fields"),
        ("--column 2", "x,y\n0,1,000\n", "line 2: `0,1,000` has more fields"),
        ("--column 2", "x,y\na,l0\nb,11\n", "line 2"),
    ] {
        assert_eq!(pack(options, input).fails(1, saying), "");
    }
    pack("--shape 4097,4096", "").fails(2, "2^24");
    pack("--shape 1,1,1,1,1", "").fails(2, "one to four");
    assert!(pack("", "0,5\n1,6\n").err.contains("--column"));
}

#[test]
fn tables_pack_within_their_budgets() {
    let reference = Reference::load();
    let curve =
        |shape: fn(f64) -> f64| (0..4096).map(move |at| shape(f64::from(at)).round() as i64);
    assert!(
        packed_bytes("", curve(|at| 32767.0 * (at / 4096.0 * std::f64::consts::TAU).sin())) < 2048
    );
    assert!(packed_bytes("", curve(|at| 4095.0 * (at / 4095.0).powf(2.2))) < 1024);
    assert!(
        packed_bytes(
            "--shape 50,50,50",
            all_states().map(|state| reference.rounded(state, 6).into())
        ) < 6500
    );
}

#[test]
fn the_report_lists_reads_and_bytes() {
    let squares: String = (0..1000).map(|at| format!("{}\n", at * at)).collect();
    let report = pack("--report --max-loads 1", squares).err;
    assert!(report.starts_with("reads      bytes  layout\n    1       2500  20-bit\n"), "{report}");
    assert!(report.contains("lines/") && report.ends_with("chosen: 2500 bytes\n"));
}
