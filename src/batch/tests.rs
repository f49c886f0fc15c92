//! Which rows the kernels take. The tests of the public API see only that the answers agree, as
//! they would if no kernel ever ran.

use std::sync::Mutex;

use super::output::Output;
use super::query_format::{Answerer, Query, QueryFormat};
use super::source::AnswerSource;
use super::{Engine, Problem};
use crate::text::kernel::{Content, Kernel, Kernels, KeyForm, RowShape, Run};
use crate::text::{BlockReader, CellKind, Dialect, Fault, Separator, TextBlock};
use crate::vector::{InstructionSet, Native};

const ROWS: usize = 1000;

/// Counts the rows of each kernel, and last those of the scalar reader.
struct Tally(Problem, Mutex<[usize; 4]>);

impl Answerer for Tally {
    fn format(&self) -> &'static QueryFormat {
        self.0.format()
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        self.1.lock().unwrap()[3] += 1;
        self.0.answer(query, output)
    }

    fn answer_run(&self, run: &Run<'_>, vectors: Option<Native>, output: &mut Output) -> usize {
        self.1.lock().unwrap()[run.kernel() as usize] += run.len();
        self.0.answer_run(run, vectors, output)
    }
}

/// How many rows of the input each kernel takes, in the order of [`Kernel`], and then the scalar
/// reader.
fn taken(problem: Problem, input: &str, set_up: fn(Engine<'_>) -> Engine<'_>) -> [usize; 4] {
    let tally = Tally(problem, Mutex::default());
    set_up(Engine::with_source(AnswerSource::Problem(&tally)))
        .run(input.as_bytes(), std::io::sink())
        .unwrap();
    tally.1.into_inner().unwrap()
}

/// The first row settles the dialect, so it is always the scalar reader's.
fn all_but_the_first(kernel: Kernel) -> [usize; 4] {
    let mut counts = [0, 0, 0, 1];
    counts[kernel as usize] = ROWS - 1;
    counts
}

fn has_vectors() -> bool {
    let has_them = Native::detect().is_some();
    assert!(has_them || !cfg!(all(target_arch = "aarch64", target_endian = "little")));
    has_them
}

#[test]
fn each_kind_of_file_is_taken_whole_by_its_kernel() {
    use Kernel::{Bytewise, Cells, Plain};
    use Problem::{Game, Rod, Snowman};
    let files = [
        (Game, "", "2 18 18\n", Plain),
        (Game, "h,d,a\r\n", "2,8,49\r\n", Plain),
        (Game, "# h d a\n", "1\t2\t2\n", Plain),
        (Rod, "", "12345678901234567890\r\n", Plain),
        (Rod, "n\n", "7\n", Plain),
        (Snowman, "", "1000 100 1\n100 3\n", Plain),
        (Snowman, "", "1000;100;100;100;100\r\n", Plain),
        (Game, "id,note,h,d,a\n", "7,C# dev; 你好，世界,1,2,2\n", Cells),
        (Game, "\"\",\"note\",\"h\",\"d\",\"a\"\n", "\"7\",\"a \"\"b\"\", c\",1,2,2\n", Cells),
        (Game, "a;note;h;d\r\n", "\"2\";\"two\r\nlines\";1000;\"49\"\r\n", Cells),
        (Game, ",h,d,a\n", "0,1.0,22.0,2.0\n", Cells),
        (Game, "h|d|a||\n", "1|2|2||\n", Cells),
        (Game, "\"h\" \"d\" \"a\"\n", "\"r 1\" 1 2 2\n", Cells),
        (Game, "", "1.0, 2.0, 2.0\n", Cells),
        (Rod, "id,n\n", "x,\"123456789012345678901234567890\"\n", Cells),
        (Snowman, "t\tp\tk\tm\tn\tnote\n", "3\t1\t2\t1\t1000.0\ta, b\n", Cells),
        (Game, "", "  1   2   2 \n", Bytewise),
        (Game, "id a h d\r", "x7 2 1 2\r", Bytewise),
    ];
    for (problem, header, row, kernel) in files {
        if kernel == Bytewise || has_vectors() {
            let input = header.to_owned() + &row.repeat(ROWS);
            assert_eq!(taken(problem, &input, |engine| engine), all_but_the_first(kernel), "{row}");
            assert_eq!(taken(problem, &input, |engine| engine.append()), all_but_the_first(kernel));
        }
    }
}

#[test]
fn keys_of_any_width_are_taken_by_a_kernel() {
    let content = Content::Keys { count: 1, form: KeyForm::Whole, texts: 0 };
    let dialect = &Dialect {
        separator: Separator::BLANKS,
        separator_varies: true,
        is_full_width: false,
        has_quotes: true,
        is_padded: None,
        has_comments: false,
        values: CellKind::Value,
        header: None,
        columns: None,
        title: None,
    };
    let shape = RowShape::of_table(content, dialect);
    let widest: i128 = u64::MAX.into();
    let keys = [("-7", -7), ("18446744073709551615", widest), ("1.0.0.2", 16_777_218), ("5.0", 5)];
    for ((text, key), vectors) in
        keys.into_iter().flat_map(|one| [(one, None), (one, Native::detect())])
    {
        let (input, mut block) = (format!("{text}\n").repeat(20), TextBlock::new(1000));
        assert!(BlockReader::new(input.as_bytes(), 1000).next(&mut block).unwrap());
        let mut kernels = Kernels::new(vectors, content);
        let run = kernels.next_run(block.cursor(), shape).unwrap();
        assert_eq!(run.kernel(), if vectors.is_some() { Kernel::Cells } else { Kernel::Bytewise });
        assert_eq!(run.keys(0), [key; 20]);
    }
}

#[test]
fn without_vectors_plain_rows_are_taken_a_byte_at_a_time() {
    let input = "2 18 18\n".repeat(ROWS);
    assert_eq!(
        taken(Problem::Game, &input, |engine| engine.portable()),
        all_but_the_first(Kernel::Bytewise)
    );
    assert_eq!(taken(Problem::Game, &input, |engine| engine.without_kernels()), [0, 0, 0, ROWS]);
}

#[test]
fn a_stray_row_costs_only_itself() {
    for stray in ["x,+1,2,2\n", "5\" nail,1,2,2\n", "x,1,2,2 # why\n", "x,1,2,2,,\n"] {
        let rows = ("a b,1,2,2\n".repeat(49) + stray).repeat(ROWS / 50);
        let counts = taken(Problem::Game, &format!("note,h,d,a\n{rows}"), |engine| engine);
        assert!(counts == [0, ROWS - 21, 0, 21] || !has_vectors(), "{stray}: {counts:?}");
    }
}
