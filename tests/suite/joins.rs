//! `dabiao lookup`, on tables as people save them: lists, grids, keys, ranges, source arrays and
//! points.
//!
//! Each case gives a table, queries and the exact output or error. Long tables repeat some of this
//! where a kernel does the reading. `joins_on.rs` tests `--on` with random data.

use std::fs;

use crate::support::programs::{DABIAO, Ran, run_in};

/// Runs `dabiao lookup` on a file with this table, with the queries on standard input.
pub fn look_up(table: impl AsRef<[u8]>, options: &str, queries: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t"), table).unwrap();
    run_in(folder.path(), DABIAO, &format!("lookup t {options}"), queries)
}

const ZONES: &str =
    "first,last,zone,rate\n10.0.0.0,10.0.0.255,\"lab, east\",1.50\n10.0.2.0,10.0.3.9,office,\n";

#[test]
fn ranges_are_joined_on_to_rows_with_their_headings() {
    let options = "--keys --end-column last --columns ip --append";
    assert_eq!(
        look_up(ZONES, options, "ip,n\n10.0.0.7,1\n10.0.1.0,2\n167772928,3\n").ok(),
        "ip,n,zone,rate\n10.0.0.7,1,\"lab, east\",1.50\n10.0.1.0,2,,\n167772928,3,office,\n"
    );
    assert_eq!(
        look_up(
            ZONES,
            &format!("{options} --decimal-comma --missing NA"),
            "n;ip\r\n1;10.0.0.7\r\n2;\r\n3;1\r\n"
        )
        .ok(),
        "n;ip;zone;rate\r\n1;10.0.0.7;lab, east;1,50\r\n2;;NA;NA\r\n3;1;NA;NA\r\n"
    );
}

#[test]
fn each_kind_of_table_gives_its_values_as_written() {
    let cases = [
        (
            "id,name\n-5,\" a \"\"b\"\" \"\n7,0x1F\n",
            "--keys",
            "-5\n7\n8\n",
            "\" a \"\"b\"\" \"\n0x1F\n\n",
        ),
        ("id,name\n7,a\n", "--keys --append", "x,id\n1,7\n", "x,id,name\n1,7,a\n"),
        ("1\tleft, right\t2\n2\tb\t3\n", "--keys", "1\n", "left, right\t2\n"),
        ("1,a;b\n2,c\n", "--keys --default none", "1\n3\n", "a;b\nnone\n"),
        ("1..5,a,b\n4..9,a,b\n", "--keys --default x,y", "9\n10\n", "a,b\nx,y\n"),
        ("10.0.0.0/8,private\n", "--keys --missing -", "10.9.9.9\n11.0.0.0\n", "private\n-\n"),
        ("a,b,c\nx,y,3\n", "--keys --key-column c --column a 3", "", "x\n"),
        ("FF,a\n10,b\n", "--keys --radix 16", "ff\n0x10\n", "a\nb\n"),
        ("3\n5\n", "--keys --default false", "3\n4\n", "true\nfalse\n"),
        ("1.50 2e3 -0.0\n", "", "0\n1\n2\n3\n-1\n", "1.50\n2e3\n-0.0\n\n\n"),
        ("rate\n1.5\n2.5\n", "--append --header", "day\n1\n", "day,rate\n1,2.5\n"),
        (
            "city\nNew York\nLa Paz, Bolivia\n",
            "--column city",
            "0\n1\n",
            "New York\n\"La Paz, Bolivia\"\n",
        ),
        ("city\nRome\nNew York\n", "--table-header", "1\n", "New York\n"),
        ("mon,tue,wed\n", "--table-no-header", "1\n", "tue\n"),
        ("a b\nc d\n", "--table-no-header --shape 2,2", "1 0\n", "c\n"),
        ("1,5\n2,5\n", "--table-decimal-comma", "1\n", "\"2,5\"\n"),
        ("mon\ntue\nwed\n", "--table-no-header --origin 1 --outside wrap", "0\n5\n", "wed\ntue\n"),
        ("1 2 3\n4 5 6\n", "--shape 2,3 --outside clamp", "1 1\n9 -9\n", "5\n4\n"),
        ("1 2 3\n4 5 6\n", "--shape 2,3 --default 0", "j,i\n2,0\n3,0\n", "3\n0\n"),
        ("1 2 3 4\n", "--shape 1,2,1,2 0 1 0 1", "", "4\n"),
        ("r;g;b\n1;2;x\n", "--column b --column r", "0\n", "x;1\n"),
        ("const float t[2][2] = {{0.1f, 2}, {3, -4.5}};", "", "0 0\n1 1\n", "0.1\n-4.5\n"),
        ("[1.25, 2]", "", "0\n1\n", "1.25\n2\n"),
        ("0,0\n10,100\n", "--points", "3\n", "30\n"),
        ("0.5\n", "--scale 10", "0\n", "5\n"),
    ];
    for (table, options, queries, answers) in cases {
        assert_eq!(look_up(table, options, queries).ok(), answers, "{table} {options}");
    }
}

/// A table of 40,000 plain rows, in which `odd_rows` replace those from key 1000 on. That is far
/// enough down for a kernel to be at work, which must leave them to the scalar reader.
fn long_table(odd_rows: &[&str]) -> String {
    let row = |key: usize| match odd_rows.get(key.wrapping_sub(1000)) {
        Some(odd_row) => odd_row.to_string(),
        None => format!("{key},{key},name {key}\n"),
    };
    "first,last,name\n".to_owned() + &(0..40_000).map(row).collect::<String>()
}

#[test]
fn a_long_table_is_read_as_a_short_one_is() {
    let odd_rows = [
        "1000,1000,  padded \n",
        "1001,1001,\"two\r\nlines\"\r\n",
        "# note\n1002,1002,\"a \"\"b\"\", c\"\n",
        "0x3EB,1003,C#\n",
        "1004,1004,\n",
        "\"1005\",1005.0,\" 北京\"\n",
    ];
    let queries: String = (0..40_000).map(|key| format!("{key}\n")).collect();
    let values = ["padded", "\"two\r\nlines\"", "\"a \"\"b\"\", c\"", "C#", "", "\" 北京\""];
    let value = |key: usize| match values.get(key.wrapping_sub(1000)) {
        Some(value) => format!("{value}\n"),
        None => format!("name {key}\n"),
    };
    let answers = look_up(long_table(&odd_rows), "--keys --end-column last", &queries).ok();
    assert!(answers == (0..40_000).map(value).collect::<String>());
}

#[test]
fn a_bad_table_is_refused_by_line() {
    let far_down = [
        ("5,5,other\n", "line 1002: the key 5 has another value on line 7"),
        ("\n39999,39999,x\n", "line 40002: the key 39999 has another value on line 1003"),
        ("1001,1000,x\n", "line 1002: the range's end is `1000`, but a range has its lower end"),
        ("0.0.3.232,1000,x\n", "line 1002: the range's end is `1000`, but only one of its ends"),
        ("1000,1000,a,b\n", "line 1002: `1000,1000,a,b` has more fields than its header"),
        ("1000,1000\n", "line 1002: the row stops before the value in column 3"),
        ("1e,1000,x\n", "line 1002: the range's start is `1e`"),
    ];
    for (odd_row, message) in far_down {
        let ran = look_up(long_table(&[odd_row]), "--keys --end-column last", "1\n");
        assert_eq!(ran.fails(1, message), "");
    }
    look_up("-1,a\n0xFFFFFFFFFFFFFFFF,b\n", "--keys 1", "").fails(1, "line 2: no 64-bit type");
    look_up(format!("1,{}\n", "x".repeat(1 << 21)), "--keys 1", "").fails(1, "line 1: its values");
    look_up("New York\nLa Paz\n", "--table-no-header 1", "")
        .fails(1, "line 1: a blank may have split");
    look_up("day\nmon\nmon\n", "1", "").fails(1, "--table-header or --table-no-header");
    look_up("1\n".repeat(300) + "2,300\n", "1", "").fails(1, "line 301: these commas");
}

#[test]
fn a_bad_query_ends_the_run_after_every_earlier_answer() {
    let ran = look_up("1,a\n", "--keys", "1\n2\nx\n1\n");
    assert_eq!(ran.fails(1, "line 3: the key is `x`, which is not a number"), "a\n\n");
}

#[test]
fn options_that_would_lose_a_file_or_mean_nothing_are_refused() {
    look_up("1,a\n", "--keys -o t", "1\n").fails(2, "the output is the input file");
    look_up("1,a\n", "--keys --outside wrap", "").fails(2, "keys take a --default");
    look_up("1,a\n", "--keys --shape 2", "").fails(2, "--shape takes the rows and the columns");
    look_up("1\n", "--outside wrap --default 0", "").fails(2, "cannot be used with --default");
    let from_standard_input =
        |more: &str| run_in(".".as_ref(), DABIAO, &format!("lookup - --keys {more}"), "1,a\n");
    from_standard_input("").fails(2, "give the queries with --input");
    assert_eq!(from_standard_input("1").ok(), "a\n");
}

#[test]
fn keys_may_be_any_text() {
    let cases = [
        ("word,n\nNA,1\nword,2\n,3\n", "", "word\nNA\nword\nna\n", "1\n2\n\n"),
        (
            "word,n\nNA,1\n,3\n",
            "--columns w --append --trim",
            "w,x\n,a\nNA,b\nNA ,c\n",
            "w,x,n\n,a,3\nNA,b,1\nNA ,c,1\n",
        ),
        (
            "New York,US\n\"La Paz, B\",BO\nRome,US\n",
            "",
            "Rome\nNew York\nLa Paz, B\n",
            "US\nUS\nBO\n",
        ),
        ("k,v\nA-Z@[É,1\n", "--ignore-case", "a-z@[É\nA-Z`[É\na-z@{É\na-z@[é\n", "1\n\n\n\n"),
        ("k,v\n007,1\n7,2\nkey,3\nk,4\n", "--no-header", "7\n007\nk\n", "2\n1\n4\n"),
        ("ext,type\nc,text/x-c\n", "--table-header c", "", "text/x-c\n"),
        ("k,v\nmain.c,1\n", "main.c", "", "1\n"),
        ("k,v\n\"a\n\"\"b\",1\n", "--columns k", "k,x\n\"a\n\"\"b\",\n", "1\n"),
        ("if\nelse\n", "--table-no-header --default false", "else\nelif\n", "true\nfalse\n"),
    ];
    for (table, options, queries, answers) in cases {
        let options = format!("--keys --key-type text {options}");
        assert_eq!(look_up(table, &options, queries).ok(), answers, "{table} {options}");
    }
    let rows = (0..3000).map(|key| format!("\"w {key}\",{key}\n"));
    let long = "k,v\n".to_owned() + &rows.collect::<String>();
    let text = "--keys --key-type text";
    assert_eq!(look_up(&long, text, "w 2999\nw 3\nw\n").ok(), "2999\n3\n\n");
    look_up(long + "W 700,1\n", &format!("{text} --ignore-case x"), "")
        .fails(1, "line 3002: the key `W 700` has another value on line 702");
    look_up("amp;,1\n", &format!("{text} x"), "").fails(1, "could be split at ';' or at ','");
    look_up("1,a\n", &format!("{text} --end-column 2"), "").fails(2, "take no --end-column");
    look_up("k,v\nif,1\n", "--keys x", "").fails(1, "give --key-type text");
    look_up("k,v\na,1\n", text, "x,y\n").fails(1, "`x,y` may be one text or several cells");
}
