//! `dabiao-gen pack` on a list of integers: how it reads the file, and how it chooses a layout.
//!
//! A value that is dropped or split would shift every later index. So a file that is in doubt must
//! be refused, unless `--shape` confirms the count. The choice of layout is checked against the
//! rows of `--json` and `--report`, and a few typical tables have budgets of size.

use crate::support::packed::{assert_reads, pack};
use crate::support::project::Project;
use crate::support::reference::{Reference, all_states};

/// Packs these values, and returns N from the file's second line, `// Table data: N bytes`.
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
        "\u{feff}My table of 5\r\nvalue\r\n10.0\r\n\"-3\"\r\n２５５ # top\r\n0\r\n7\r\n\u{1a}",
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
        ("", "1\n\"\"\n2\n", "line 2: this row has an empty cell"),
        ("", "value\n\"\"\n2\n", "line 2: this row has an empty cell"),
        ("--column x", "x\n\"\"\n2\n", "line 2: the value in column 1 is empty"),
        ("", "value\nnan\n2\n", "line 2: the value in column 1 is `nan`"),
        ("", "inf, 9, 4,\n3, 2\n", "line 1: the value in column 1 is `inf`"),
        ("--column 2", "a,NA\nb,2\n", "line 1: the value in column 2 is `NA`"),
        ("--column 2", "name,ohms\na,\nb,2\n", "line 2: this looks like a row"),
        ("", "1\n--2\n", "not a number"),
        (
            "--column 1 --shape 2",
            "999\n1\u{202f}200\n",
            "line 2: the value in column 1 is `1\\u{202f}200`",
        ),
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
fn tables_are_read_by_the_same_rules_as_queries() {
    for (options, input) in [
        ("", "5.000000000000000000e+00\n－7\n1e+03\n"),
        ("", "ADC\n5\n-7\nADC\n1000\n"),
        ("--header", "2024\n5\n-7\n1000\n"),
        ("--column duty", "step|duty\n0|5\n1|-7\nstep|duty\n2|1000\n"),
        ("--column v", "# t v\n0 5\n1 -7\n2 1000\n"),
        ("--column v", "char\tv\n!\t5\n#\t-7\n$\t1000\n"),
        ("--column v", "\"v\"\n\"1\" 5\n\"2\" -7\n\"3\" 1000\n"),
        ("--column v --comments", "id,v\n1,5\n# 2,6\n3,-7\n4,1000\n"),
        ("--column 2", ",0\n0,5\n1,-7\n2,1000\n"),
        ("--column 2 --header", "rpm,10,20\n1,5,6\n2,-7,8\n3,1000,9\n"),
        ("--column 2 --no-header", "a,5\n1,-7\n2,1000\n"),
        ("--column 1", "v name\n5 a\n-7 b c\n1000 d\n"),
        ("--column 1", "5,1 # a, \"b\n-7,2\n1000,3\n"),
        ("--column 2", "a,5\nb,-7,low\nc,1000\n"),
    ] {
        assert_reads(options, input, &[5, -7, 1000]);
    }
    assert_reads("", "5 -7\n\n1000 3\n", &[5, -7, 1000, 3]);
}

#[test]
fn a_guess_that_could_shift_every_index_needs_a_shape_to_confirm_it() {
    for (options, input, count, saying) in [
        ("", "1\n2\n\n4\n", 3, "line 3: this empty row may be a missing value"),
        ("--column v", "v\n5\n\n11\n\n", 2, "line 3: this empty row may be a missing value"),
        ("--column v", "k,v\na,5\n,\nb,11\n", 2, "line 3: this empty row may be a missing value"),
        ("", "1\u{a0}200\n4\u{a0}095\n", 4, "line 1: these spaces may be thousands"),
        ("", "998\n1 200\n", 3, "line 2: these spaces may be thousands"),
        ("", "0\n0,5\n1\n", 4, "line 2: these may be decimal commas"),
        ("", "1\t2\t3\n4\t\t6\n", 5, "line 2: this row has an empty cell"),
        ("", "1,2,3\n4,5,\n7,8,9\n", 8, "line 2: this row has an empty cell"),
        ("--column 2", "a,1000\nb,1,500\nc,700\n", 3, "line 2: this row is wider"),
        ("--column 2", "rpm,10,20\n1000,5,6\n", 2, "line 1: `rpm,10,20` has a word above numbers"),
        ("", "l2\n5\n9\n", 2, "line 1: this looks like a row"),
        ("", "value\nabout 10\n9\n", 1, "line 2: this looks like a row"),
        ("", "ff\nfe\n10\n20\n", 2, "line 1: this may be hexadecimal"),
        ("", "lut[] = { 1, 2, 3,\n4, 5, 6, 7\n", 4, "line 1: this ends in numbers"),
        ("--column v", "name,v\na,1\nb,2\nTotal,3\n", 3, "line 4: this last row may hold totals"),
        ("--column v", "name,v\na,1\nb,2\n,3\n", 3, "line 4: this last row may hold totals"),
    ] {
        assert_eq!(pack(options, input).fails(1, saying), "");
        let confirmed = pack(&format!("{options} --shape {count}"), input);
        assert!(confirmed.err.contains(&format!("note: {saying}")), "{}", confirmed.err);
        confirmed.ok();
    }
    pack("--column v", "id,v\n1,5\n# 2,6\n")
        .fails(1, "line 3: the `#` in `# 2,6` may start a comment");
    pack("--shape 2", "radix = 2;\n01,\n10;\n").fails(1, "line 1: `radix = 2;` names a radix");
    pack("--column Value", "Sensor ID  Value  Err\n1 200 5\n").fails(1, "in quotes");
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

/// The layouts that `--json` lists for a smooth curve of 1,000 values, under these options.
fn reported_layouts(options: &str) -> Vec<serde_json::Value> {
    let curve: String =
        (0..1000).map(|at| format!("{}\n", (f64::from(at).powf(1.7) / 3.0) as u32)).collect();
    let json: serde_json::Value =
        serde_json::from_str(&pack(&format!("--json {options}"), curve).err).unwrap();
    json["layouts"].as_array().unwrap().clone()
}

#[test]
fn each_budget_picks_its_own_best() {
    let all = reported_layouts("--target avr");
    let number = |row: &serde_json::Value, key: &str| row[key].as_u64().unwrap();
    let (plain, middle) = (&all[0], &all[all.len() / 2]);
    assert_eq!((&plain["plain"], number(plain, "data_bytes")), (&true.into(), 2000));
    // Each budget limits one cost, and the choice must have the least of another within it.
    for (flag, limited, minimised) in [
        ("bytes", "flash_bytes", "cycles"),
        ("cycles", "cycles", "flash_bytes"),
        ("loads", "reads", "flash_bytes"),
    ] {
        let budget = number(middle, limited);
        let rows = reported_layouts(&format!("--target avr --max-{flag} {budget}"));
        let chosen: Vec<_> = rows.iter().filter(|row| row["chosen"] == true).collect();
        let best = rows
            .iter()
            .filter(|row| number(row, limited) <= budget)
            .map(|row| number(row, minimised))
            .min();
        assert!(chosen.len() == 1 && number(chosen[0], limited) <= budget);
        assert_eq!(Some(number(chosen[0], minimised)), best, "{flag}");
    }
}

#[test]
fn an_impossible_budget_names_the_nearest() {
    let noise = "9 200 31 77";
    let report = pack("--target cortex-m0 --report", noise).err;
    let row: Vec<&str> = report.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!((row[0], row[2], row[6]), ("*", "4", "plain"));
    pack("--target cortex-m0 --max-bytes 5", noise)
        .fails(1, &format!("5 bytes of flash: the nearest takes {}", row[1]));
    pack("--target cortex-m0 --max-cycles 1", noise)
        .fails(1, &format!("1 cycles: the nearest takes {}", row[4]));
    pack("--target z80", noise).fails(2, "avr, cortex-m0");
}

#[test]
fn the_language_and_the_name_default_to_those_of_the_output_file() {
    let project = Project::with("t.txt", "1 4 9");
    for (output, options, has) in [
        ("out/sine-table.h", "", "bool sine_table_get("),
        ("sine.hpp", "", "bool sine_get("),
        ("sine.rs", "", "pub const fn sine_get("),
        ("sine.py", "", "def sine_get("),
        ("other.h", "--lang python --name wave", "def wave_get("),
    ] {
        project.generate(&format!("pack t.txt {options} -o {output}")).ok();
        assert!(std::fs::read_to_string(project.path(output)).unwrap().contains(has), "{output}");
    }
    project.generate("pack t.txt --lang c --name sine -o sine.hpp --check").ok();
    project.generate("pack t.txt -o sine.txt").fails(2, "--lang");
    project.generate("pack t.txt -o 2d.h").fails(2, "--name");
    project.generate("pack t.txt --lang c").fails(2, "--name");
}
