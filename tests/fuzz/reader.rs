//! The fuzz target for the batch engine: a differential test of the kernels against the scalar
//! reader, on any bytes and with any options.
//!
//! Arbitrary bytes would seldom reach a kernel, which takes only well-formed rows. So the fuzzer's
//! text is set among valid rows, and the first four bytes of its input say how:
//!
//! | byte | chooses |
//! |---|---|
//! | 0 | One of `OPENINGS`, and how many valid rows follow the text. |
//! | 1 | The engine's options, one for each bit. |
//! | 2 | How many valid rows come before the text. |
//! | 3 | The size of the read in which the text begins. |

#![no_main]

#[path = "../suite/support/agreement.rs"]
mod agreement;

use agreement::{PROBLEMS, assert_kernels_agree, with_options, with_stream_options};
use dabiao::batch::{Engine, Table};

/// Ways to start a file: an index into `PROBLEMS`, a header, and a row that a kernel takes. The
/// index 3, which is past the problems, stands for a user's table of keys.
const OPENINGS: [(usize, &str, &str); 19] = [
    (0, "", ""),
    (0, "", "2 18 18\n"),
    (1, "", "1234567\n"),
    (2, "", "1000 1 20\n100 3\n"),
    (0, "id,a,h,d\n", "7,2,1,2\n"),
    (0, "h\td\ta\n", "1\t2\t2\r\n"),
    (2, "n m k p t\n", "3 1 2 1 3\n"),
    (0, "note,h,d,a,more\n", "\"a,\n\"\"b\",1.0,\"2\", 2,x\n"),
    (0, "h;x;d;a;;\r\n", "1;a,b;2;2.0;;\r\n"),
    (0, "\"h\" \"d\" \"a\"\n", "\"1\" 1 2 2\n"),
    (0, "x|h|d|a\n", "|1|2|2\n"),
    (0, "# a d h\n", "2 2 1\n"),
    (0, "", "1.0;2.0;2.0\n"),
    (1, "id,n\n", "x,\"17\"\n"),
    (1, "n\n", "17.0\r\n"),
    (2, "t\tp\tk\tm\tn\tx\n", "3\t1\t2\t1\t3\t\n"),
    (3, "", "-17\n"),
    (3, "k,note\n", "10.0.0.1,\"a, b\"\r\n"),
    (3, "k;id\n", "\"18446744073709551615\";x\n"),
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [opening, options, lead_rows, read_size, text @ ..] = data else { return };
    let (problem, header, row) = OPENINGS[usize::from(*opening) % OPENINGS.len()];
    // Rows before the text put it in any lane, and rows after it keep a kernel at work.
    let lead = header.to_owned() + &row.repeat(usize::from(*lead_rows).saturating_sub(64));
    let input = [lead.as_bytes(), text, row.repeat(usize::from(opening / 16)).as_bytes()].concat();
    let ranges = [(-99..=-1, ["a, b"]), (7..=1 << 31, ["1.5"]), (i64::MAX..=i64::MAX, [""])];
    let table = Table::from_ranges("k", &["v"], ranges).unwrap();
    let engine = match PROBLEMS.get(problem) {
        Some(&problem) => with_options(problem, *options),
        None => with_stream_options(Engine::for_table(&table), &["1"], *options),
    };
    assert_kernels_agree(engine, &input, &[lead.len(), usize::from(*read_size)]);
});
