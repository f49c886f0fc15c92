use dabiao::batch::{Engine, Problem};

use crate::support::agreement::{assert_kernels_agree, outcome};

const FIRST: &str = "0.500000\n";
const BOTH: &str = "0.500000\n0.363636\n";

#[track_caller]
fn reads(problem: Problem, input: impl AsRef<[u8]>, answers: &str) {
    assert_kernels_agree(Engine::new(problem), input.as_ref(), &[1]);
    let (output, result) = outcome(Engine::new(problem), input.as_ref(), &[]);
    assert_eq!(
        (output.as_str(), result.err()),
        (answers, None),
        "{:?}",
        input.as_ref().escape_ascii().to_string()
    );
}

#[track_caller]
fn refuses(problem: Problem, input: impl AsRef<[u8]>, answers: &str, line: u32, saying: &str) {
    assert_kernels_agree(Engine::new(problem), input.as_ref(), &[1]);
    let (output, result) = outcome(Engine::new(problem), input.as_ref(), &[]);
    let message = result.expect_err(saying);
    assert!(
        message.starts_with(&format!("line {line}: ")) && message.contains(saying),
        "{message}"
    );
    assert_eq!(output, answers);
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
        reads(Problem::Game, input, BOTH);
    }
    reads(Problem::Game, b"R\xe9sultats\nh,d,a,nom\n1,2,2,\xe9\n2,8,8,\xff\n", BOTH);
    reads(Problem::Game, "", "");
    reads(Problem::Game, "0\n", "");
    reads(Problem::Game, "4294967295 3 49\n", "0.000000\n");
    reads(Problem::Rod, "N\n\"17\"\n0017\n17.0\n+17,\n", &"2 2\n".repeat(4));
    reads(Problem::Rod, "Report\n\"\"\nn\n17\n", "2 2\n");
    reads(Problem::Rod, "id,n\n1,17\n", "2 2\n");
    reads(Problem::Snowman, "2\n3 1 2 1 3\n1000,100,1,,\n\n100,100,,,\n", "3\n10000\n");
    reads(Problem::Snowman, "t p k m n\n3 1 2 1 3\n", "3\n");
}

#[test]
fn utf16_is_read_in_both_byte_orders() {
    let units = || "\u{feff}h,d,a,note\r\n1,2,2,😀\r\n２,8,8\r\n".encode_utf16();
    reads(Problem::Game, units().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(), BOTH);
    reads(Problem::Game, units().flat_map(u16::to_be_bytes).collect::<Vec<u8>>(), BOTH);
    refuses(
        Problem::Game,
        units().skip(1).flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
        "",
        1,
        "UTF-16",
    );
    refuses(Problem::Rod, b"\xff\xfe1\x007\x00\n\x001\x007", "2 2\n", 2, "not a number");
}

#[test]
fn a_bad_field_names_its_line_and_cause() {
    for (row, saying) in [
        ("2 -8 8", "negative"),
        ("2 8.5 8", "not a whole number"),
        ("2;8,0;8", "comma"),
        ("2 1.000 8", "thousands"),
        ("2 8E+0 8", "exponent"),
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
        refuses(Problem::Game, format!("1 2 2\r\n\r\n{row}\n2 8 8\n"), FIRST, 3, saying);
    }
    refuses(Problem::Rod, "n\n17\n\"\"\n8\n", "2 2\n", 3, "empty");
    for input in ["Report\n\"\"\n\n\"\"\n17\n", "Report\n\"\"\n", "n\n\"\"\n17\n"] {
        refuses(Problem::Rod, input, "", 2, "empty");
    }
    refuses(Problem::Rod, "17\n1,234\n", "2 2\n", 2, "2 fields");
    refuses(Problem::Rod, "x".repeat(99).replacen('x', "1", 1), "", 1, "x…`");
}

#[test]
fn doubtful_first_lines_are_errors_not_titles() {
    refuses(Problem::Game, "l 2 2\n", "", 1, "mistyped");
    refuses(Problem::Snowman, "l 1 2\n1 3\n", "", 1, "mistyped");
    refuses(Problem::Game, "left,middle,right\n1,2,2\n", "", 1, "guess");
    refuses(Problem::Game, "x\ty\tz\n1\t2\t2\n", "", 1, "guess");
    refuses(Problem::Snowman, "k,m,n\n2,1,3\n1,3\n", "", 1, "guess");
    refuses(Problem::Game, "h,d,a,A\n1,2,2,3\n", "", 1, "more than one");
    refuses(Problem::Game, "h,d,a,\n1,000,3,49\n", "", 2, "the header has 3");
    for stand_in in ["#N/A", "NaN", "inf", "\"n/a\"", "NULL"] {
        refuses(Problem::Rod, format!("{stand_in}\n17\n"), "", 1, "not a number");
        refuses(Problem::Game, format!("{stand_in} ").repeat(3), "", 1, "not a number");
    }
    reads(Problem::Rod, "None of these is large\n17\n", "2 2\n");
    refuses(Problem::Rod, "\"1e5\"\n17\n", "", 1, "exponent");
}

#[test]
fn counts_and_halves_must_add_up() {
    refuses(Problem::Game, "\n3\n1 2 2\n2 8 8\n", BOTH, 2, "the count is 3");
    refuses(Problem::Game, "2\n1 2 2\n2 8 8\n1 2 2\n", BOTH, 4, "count of 2");
    refuses(Problem::Snowman, "3 1 2\n1 3\n3 1 2\n", "3\n", 3, "p and t");
    refuses(Problem::Snowman, "3 1 2\n3 1 2\n", "", 2, "p and t");
    refuses(Problem::Snowman, "3 1 0\n1 3\n", "", 1, "from 1 to 100");
    refuses(Problem::Snowman, "n m k p t\n3 1 2 1 3\n3 1 2\n1 3\n", "3\n", 3, "empty");
}

#[test]
fn a_line_may_be_one_mebibyte() {
    let ones = "1".repeat(1 << 20);
    reads(Problem::Rod, format!("17\n{ones}\r\n"), "2 2\n524288 524288\n");
    refuses(Problem::Rod, format!("17\n{ones}1\n"), "2 2\n", 2, "1 MiB");

    let endless = Engine::new(Problem::Rod).run(std::io::repeat(b'1'), std::io::sink());
    assert!(endless.unwrap_err().to_string().contains("1 MiB"));
}

#[test]
fn titles_are_counted() {
    let (_, result) =
        outcome(Engine::new(Problem::Game), "My games\n结果\n1 2 2\n".as_bytes(), &[]);
    assert_eq!(result.map(|summary| (summary.queries, summary.skipped_titles)), Ok((1, 2)));
}
