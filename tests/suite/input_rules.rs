//! The input rules of `docs/reference/input.md`, case by case, through the library.
//!
//! Each input must either give its answers, or be refused at the right line after all the earlier
//! answers. Every case also goes through the kernels, whole and one byte at a time, and they must
//! agree with the scalar reader.

use dabiao::batch::{Engine, Problem};

use crate::support::agreement::{assert_kernels_agree, outcome};

/// The answer to the game query `1 2 2`.
const FIRST_ANSWER: &str = "0.500000\n";
/// The answers to the game queries `1 2 2` and `2 8 8`, which most cases spell in some way.
const BOTH_ANSWERS: &str = "0.500000\n0.363636\n";

/// Asserts that the input gives these answers and no error. Returns the notes.
#[track_caller]
fn assert_reads(problem: Problem, input: impl AsRef<[u8]>, answers: &str) -> Vec<String> {
    let outcome = assert_kernels_agree(Engine::new(problem), input.as_ref(), &[1]);
    let shown = input.as_ref().escape_ascii();
    assert_eq!((outcome.output.as_str(), outcome.result.err()), (answers, None), "{shown}");
    outcome.notes
}

/// Asserts that the input gives these answers, and then an error at this line that contains
/// `saying`.
#[track_caller]
fn assert_refuses(
    problem: Problem,
    input: impl AsRef<[u8]>,
    answers: &str,
    line: u32,
    saying: &str,
) {
    let outcome = assert_kernels_agree(Engine::new(problem), input.as_ref(), &[1]);
    let message = outcome.result.expect_err(saying);
    assert!(
        message.starts_with(&format!("line {line}: ")) && message.contains(saying),
        "{message}"
    );
    assert_eq!(outcome.output, answers);
}

#[test]
fn ordinary_files_read_like_clean_ones() {
    for input in [
        "2\n1 2 2\n2 8 8\n",
        "1 2 2\r2 8 8\r",
        "\u{feff}2\r\n1 2 2\r\n\u{feff}2 8 8\u{1a}",
        "\n# mine\n 1\t 2  2 # first\n#\n , ,\n2 8 8\n\n",
        "１\u{3000}２\u{a0}２\n２，８，８\n",
        "2;;\n1;2;2;\n\"2\" ; \" 8 \";8;;\n",
        "+1 02 2.0\n2.00 8.0000 0000000000000000000000008\n",
        "Round one;;\r\nsep=;\r\nH;D;A\r\n1;2;2\r\n;;\r\n2;8;8\r\n",
        "id,a,h,d,note\n7,2,1,2,\"x; \"\"y\"\", # z\"\n5\" disk,8,2,8\n",
        ",h,d,a\n0,1.0,2.0,2.0\n1,2.0,8.0,8.0\n",
        "my note\ta\td\th\n\t2\t2\t1\ntwo words\t8\t8\t2\n",
        "2\na d h\n2 2 1\n8 8 2\n",
        "a d h\n2\n2 2 1\n8 8 2\n",
    ] {
        assert_reads(Problem::Game, input, BOTH_ANSWERS);
    }
    assert_reads(Problem::Game, b"R\xe9sultats\nh,d,a,nom\n1,2,2,\xe9\n2,8,8,\xff\n", BOTH_ANSWERS);
    assert_reads(Problem::Game, "", "");
    assert_reads(Problem::Game, "0\n", "");
    assert_reads(Problem::Game, "4294967295 3 49\n", "0.000000\n");
    assert_reads(Problem::Rod, "N\n\"17\"\n0017\n17.0\n+17,\n", &"2 2\n".repeat(4));
    assert_reads(Problem::Rod, "Report\n\"\"\nn\n17\n", "2 2\n");
    assert_reads(Problem::Rod, "id,n\n1,17\n", "2 2\n");
    assert_reads(Problem::Snowman, "2\n3 1 2 1 3\n1000,100,1,,\n\n100,100,,,\n", "3\n10000\n");
    assert_reads(Problem::Snowman, "t p k m n\n3 1 2 1 3\n", "3\n");
}

#[test]
fn utf16_is_read_in_both_byte_orders() {
    let units = || "\u{feff}h,d,a,note\r\n1,2,2,😀\r\n２,8,8\r\n".encode_utf16();
    assert_reads(
        Problem::Game,
        units().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        BOTH_ANSWERS,
    );
    assert_reads(
        Problem::Game,
        units().flat_map(u16::to_be_bytes).collect::<Vec<u8>>(),
        BOTH_ANSWERS,
    );
    assert_refuses(
        Problem::Game,
        units().skip(1).flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        "",
        1,
        "UTF-16",
    );
    assert_refuses(Problem::Rod, b"\xff\xfe1\x007\x00\n\x001\x007", "2 2\n", 2, "not a number");
}

#[test]
fn utf16_may_have_a_short_first_line_and_a_ctrl_z_of_one_byte() {
    let saved = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert_reads(Problem::Rod, "7\n", "1 2\n");
    assert_reads(Problem::Rod, saved("\u{feff}7"), "1 2\n");
    assert_reads(Problem::Rod, saved("\u{feff}"), "");
    assert_reads(Problem::Rod, [saved("\u{feff}7\r\n"), vec![0x1A]].concat(), "1 2\n");
}

#[test]
fn appending_to_utf16_gives_utf8() {
    let units = || "\u{feff}n,note\n7,é\n".encode_utf16();
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let input: Vec<u8> = units().flat_map(unit).collect();
        let outcome = assert_kernels_agree(Engine::new(Problem::Rod).append(), &input, &[1]);
        assert_eq!(outcome.output, "n,note,horizontal,vertical\n7,é,1,2\n");
    }
}

#[test]
fn leading_line_ends_read_one_at_a_time_do_not_end_the_input() {
    for start in ["\n\n", "\r\n", "\r\r", "\n\r\n"] {
        assert_reads(Problem::Rod, format!("{start}7\n"), "1 2\n");
    }
}

#[test]
fn a_bad_field_names_its_line_and_cause() {
    for (row, saying) in [
        ("2 -8 8", "negative"),
        ("2 8.5 8", "not a whole number"),
        ("2;8,0;8", "comma"),
        ("2 1.000 8", "thousands"),
        ("2 1.2E+2 8", "exponent"),
        ("#N/A,8,8", "not a number"),
        ("2,,8", "d (defender energy) is empty"),
        ("2 50 8", "must be from 0 to 49; `dabiao-gen solve game`"),
        ("2 8 4294967304", "must be from 0 to 49"),
        ("4294967296 8 8", "must be from 0 to 4294967295"),
        ("2 8", "has 2 fields"),
        ("2 8,8", "has 2 fields"),
        ("7", "has 1 field,"),
        ("2 8 8 8", "has 4 fields"),
        ("2,8,\"8", "quote"),
        ("Total", "has 1 field"),
        ("2 8 \u{1b}[2J", r"`\u{1b}[2J`"),
        ("\u{1a}", r"\u{1a}"),
    ] {
        assert_refuses(
            Problem::Game,
            format!("1 2 2\r\n\r\n{row}\n2 8 8\n"),
            FIRST_ANSWER,
            3,
            saying,
        );
    }
    assert_refuses(Problem::Rod, "n\n17\n\"\"\n8\n", "2 2\n", 3, "empty");
    for input in ["Report\n\"\"\n\n\"\"\n17\n", "n\n\"\"\n17\n"] {
        assert_refuses(Problem::Rod, input, "", 2, "empty");
    }
    assert_refuses(Problem::Rod, "17\n1,234\n", "2 2\n", 2, "2 fields");
    assert_refuses(Problem::Rod, "x".repeat(99).replacen('x', "1", 1), "", 1, "x…`");
}

#[test]
fn ambiguous_first_lines_are_errors_not_titles() {
    assert_refuses(Problem::Game, "l 2 2\n", "", 1, "mistyped");
    assert_refuses(Problem::Snowman, "l 1 2\n1 3\n", "", 1, "mistyped");
    assert_refuses(Problem::Game, "left,middle,right\n1,2,2\n", "", 1, "guess");
    assert_refuses(Problem::Game, "x\ty\tz\n1\t2\t2\n", "", 1, "guess");
    assert_refuses(Problem::Snowman, "k,m,n\n2,1,3\n1,3\n", "", 1, "guess");
    assert_refuses(Problem::Game, "h,d,a,A\n1,2,2,3\n", "", 1, "more than one");
    assert_refuses(Problem::Game, "h,d,a,\n1,000,3,49\n", "", 2, "the header has 3");
    for placeholder in ["#N/A", "NaN", "inf", "\"n/a\"", "NULL"] {
        assert_refuses(Problem::Rod, format!("{placeholder}\n17\n"), "", 1, "not a number");
        assert_refuses(Problem::Game, format!("{placeholder} ").repeat(3), "", 1, "not a number");
    }
    assert_reads(Problem::Rod, "None of these is large\n17\n", "2 2\n");
    assert_refuses(Problem::Rod, "\"1e25\"\n17\n", "", 1, "exponent");
}

#[test]
fn a_count_must_match_and_a_two_line_query_must_be_whole() {
    assert_refuses(Problem::Game, "\n3\n1 2 2\n2 8 8\n", BOTH_ANSWERS, 2, "the count is 3");
    assert_refuses(Problem::Game, "2\n1 2 2\n2 8 8\n1 2 2\n", BOTH_ANSWERS, 4, "count of 2");
    assert_refuses(Problem::Snowman, "3 1 2\n1 3\n3 1 2\n", "3\n", 3, "p and t");
    assert_refuses(Problem::Snowman, "3 1 2\n3 1 2\n", "", 2, "p and t");
    assert_refuses(Problem::Snowman, "3 1 0\n1 3\n", "", 1, "from 1 to 100");
    assert_refuses(Problem::Snowman, "n m k p t\n3 1 2 1 3\n3 1 2\n1 3\n", "3\n", 3, "empty");
}

#[test]
fn a_line_may_be_one_mebibyte() {
    let ones = "1".repeat(1 << 20);
    assert_reads(Problem::Rod, format!("17\n{ones}\r\n"), "2 2\n524288 524288\n");
    assert_refuses(Problem::Rod, format!("17\n{ones}1\n"), "2 2\n", 2, "1 MiB");

    let endless = Engine::new(Problem::Rod).run(std::io::repeat(b'1'), std::io::sink());
    assert!(endless.unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn each_title_gets_a_note() {
    let result =
        outcome(Engine::new(Problem::Game), "My games\n结果\n1 2 2\n".as_bytes(), &[]).result;
    assert_eq!(result.map(|summary| (summary.queries, summary.notes)), Ok((1, 2)));
}

#[test]
fn a_header_fixes_the_separator_and_other_cells_are_text() {
    for input in [
        "id,note,h,d,a\n1,C# dev,1,2,2\n2,ok; 你好，世界,２,8,8\n",
        "名字，备注,h,C# level,d,a\n好；的,1,#,2,2\n5\" nail,2,x \"y,8,8\n",
        "note,h,d,a\n\"two\r\n9,9,9\n\n# x\",1,2,2\n \"a,\"\"b\" ,2,8,8\n",
        "id,\"two\nlines\",h,d,a\n1,,1,2,2\n2,,2,8,8\n",
        "note\th\td\ta\nx, y\t1\t2\t2\n#\t2\t8\t8\n",
        "h|d|a\n1|2|2\n2 8 8 # by its own rules\n",
        "\"h\" \"d\" \"a\"\n\"1\" 1 2 2\n\"a b\" 2 8 8\n",
        "h,d,a\nfirst,1,2,2\nsecond,2,8,8\n",
        "h,d,a\n1,2,2\n\u{feff}a;d;h\n8;8;2\n",
        "# a d h\n2.000e+00 2.000e+00 1.000e+00\n# h a d\n2e0 8e+00 80e-1\n",
        "# made by me\n#id,a,d,h\n2\n7 2 2 1\n8 8 8 2\n",
        "# here a is last, after d and h\n1 2 2\n2 8 8\n",
        "h，d，a，x\n1，2，2，\"y, z\"\n2,8,8,w\n",
        "Who,,Values,,\nid,x,h,d,a\n,,1,2,2\n,,2,8,8\n",
        "id h d a note\n7 1 2 2\n8 2 8 8 x\n",
    ] {
        assert_eq!(
            assert_reads(Problem::Game, input, BOTH_ANSWERS)
                .iter()
                .filter(|note| !note.contains("title"))
                .count(),
            0
        );
    }
    assert_reads(Problem::Snowman, "# n m k p t\n3 1 2\n1 3\n3 1 2 1 3\n", "3\n3\n");
    assert_reads(Problem::Game, "h,d,a\n", "");
}

#[test]
fn an_exponent_must_show_every_digit_or_be_round() {
    assert_reads(
        Problem::Rod,
        "1.7e+01\n1.700000000000000000E+01\n1e+05\n1E5\n0.000e+00\n",
        "2 2\n2 2\n1 0\n1 0\n0 0\n",
    );
    for cell in [
        "1.23457E+11",
        "1.235e+04",
        "1.00E+05",
        "1E+11",
        "1e+15",
        "1.234567890123456768e+18",
        "1e999",
    ] {
        assert_refuses(Problem::Rod, cell, "", 1, "exponent");
    }
    assert_refuses(Problem::Rod, "1.75e+01", "", 1, "not a whole number");
    assert_refuses(Problem::Rod, "1e-5", "", 1, "not a whole number");
}

#[test]
fn what_could_be_data_is_not_skipped_in_silence() {
    let notes = assert_reads(
        Problem::Game,
        "id,h,d,a\n# of wins,1,2,2\n,,,\n# why\n8,2,8,8\n,,,\n",
        BOTH_ANSWERS,
    );
    assert!(
        notes[0].starts_with("line 2: took this line for a row") && notes[1].starts_with("line 3")
    );
    let notes = assert_reads(Problem::Game, "# mine\nid,h,d,a\n# 7,9,9,9\n8,1,2,2\n", FIRST_ANSWER);
    assert!(notes[0].starts_with("line 3: took this line for a comment"));
    assert_refuses(Problem::Game, "id,h,d,a\n# 7,9,9,9\n", "", 2, "--comments or --no-comments");
    for (has_comments, queries) in [(true, 0), (false, 2)] {
        let engine = Engine::new(Problem::Game).comments(has_comments);
        let summary = outcome(engine, b"id,h,d,a\n# 7,9,9,9\n# x,1,2,2\n", &[]).result.unwrap();
        assert_eq!((summary.queries, summary.notes), (queries, 0));
    }
    assert_refuses(Problem::Game, "id,health,def,att\nr1,1,2,2\n", "", 2, "--columns");
    assert_refuses(Problem::Game, "Run id  h d a score\n7 1 2 2 5\n", "", 2, "in quotes");
    assert_refuses(
        Problem::Game,
        "\"h\" \"d\" \"a\"\n\"1\" 1 2 2\n2 8 8\n",
        FIRST_ANSWER,
        3,
        "start with a name",
    );
    assert_refuses(Problem::Game, "x,h,d,a,y\n好，1,2,2,oops,\n", "", 2, "`oops`");
}

#[test]
fn a_last_row_of_totals_gets_a_note() {
    let rows = "x,h,d,a\r\n".to_owned() + &"Total,1,2,2\r\n".repeat(9);
    assert!(
        assert_reads(Problem::Game, &rows, &FIRST_ANSWER.repeat(9))[0]
            .starts_with("line 10: this last row")
    );
    assert!(assert_reads(Problem::Game, rows + "y,1,2,2", &FIRST_ANSWER.repeat(10)).is_empty());
}

#[test]
fn an_open_quote_swallows_no_rows() {
    assert_refuses(
        Problem::Game,
        "x,h,d,a\n,1,2,2\n\"y,2,8,8\nz,2,8,8\n",
        FIRST_ANSWER,
        3,
        "never closes",
    );
    assert_refuses(Problem::Game, "x,h,d,a\n\"y,2,8,8\n\"z\",2,8,8\n", "", 2, "a later cell");
    assert_refuses(
        Problem::Game,
        "x,h,d,a\n\"a\nb\",1,2,2\n\"c\n\",1,2,x\n",
        FIRST_ANSWER,
        4,
        "`x`",
    );

    let endless = std::io::Read::chain(&b"x,h,d,a\n\""[..], std::io::repeat(b'\n'));
    let error = Engine::new(Problem::Game).run(endless, std::io::sink()).unwrap_err();
    assert!(
        error.to_string().starts_with("line 2: a quote opens here and is still open after 1 MiB")
    );
}

#[test]
fn other_kinds_of_file_are_named() {
    for (start, saying) in [
        (&b"\x1f\x8b\x08\n"[..], "gzip -dc"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"PK\x03\x04\x14\0", "xlsx"),
        (b"\x93NUMPY\x01\0v\0{'descr'", "npy"),
    ] {
        assert_refuses(Problem::Game, start, "", 1, saying);
    }
}
