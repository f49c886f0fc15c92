//! A round-trip test against the `csv` crate: whatever it writes is read as it was meant, and
//! `append` adds only the answers.
//!
//! Each seed makes a sheet of game queries among columns of awkward text, in a random dialect. The
//! expected answers come from single lookups, and every run is also compared with the scalar
//! reader.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use dabiao::batch::{Engine, Problem};
use dabiao::game::win_probability;
use fastrand::Rng;

use crate::support::agreement::assert_kernels_agree;

/// What the cells of text are made of: things that could pass for a separator, a quote, a comment,
/// a heading or a query. A sheet uses only the first so many, so some sheets are tame.
const FRAGMENTS: [&str; 24] = [
    "",
    " ",
    "a",
    "C# dev",
    "# x",
    "#",
    ",",
    ";",
    "|",
    "\t",
    "\"",
    "\"\"",
    "\n",
    "\r\n",
    "\r",
    "你好，世界",
    "；",
    "9",
    "1,2,2",
    "\n9,9,9\n",
    "h",
    "NA",
    "5\" nail",
    "\u{feff}",
];

/// A CSV file of game queries, before it is written.
struct Sheet {
    /// The header, and then the rows.
    records: Vec<Vec<String>>,
    /// The answer for each row after the header.
    answers: Vec<String>,
    /// The dialect in which the records are written.
    writer: WriterBuilder,
}

fn random_sheet(random: &mut Rng, rows: usize) -> Sheet {
    let mut header: Vec<String> = ["h", "d", "a"].map(String::from).into();
    header.extend(
        (0..random.usize(..5))
            .map(|at| format!("{}{at}", ["x", "my note", "a; b", "C# "][random.usize(..4)])),
    );
    random.shuffle(&mut header);
    let (mut records, mut answers) = (vec![header.clone()], Vec::new());
    let (fragments_in_use, suffix) =
        (random.usize(1..=FRAGMENTS.len()), ["", ".0"][random.usize(..2)]);
    for _ in 0..rows {
        let state @ [h, d, a] = [random.u32(..8), random.u32(..50), random.u32(..50)];
        let cell = |name: &String| match ["h", "d", "a"].iter().position(|field| field == name) {
            Some(field) => format!("{}{suffix}", state[field]),
            None => (0..random.usize(..4))
                .map(|_| FRAGMENTS[random.usize(..fragments_in_use)])
                .collect(),
        };
        records.push(header.iter().map(cell).collect());
        answers.push(win_probability(h, d, a).unwrap().to_string());
    }
    let mut writer = WriterBuilder::new();
    writer
        .delimiter(b",;\t|"[random.usize(..4)])
        .terminator([Terminator::CRLF, Terminator::Any(b'\n')][random.usize(..2)])
        .quote_style(
            [QuoteStyle::Necessary, QuoteStyle::Always, QuoteStyle::NonNumeric][random.usize(..3)],
        );
    Sheet { records, answers, writer }
}

impl Sheet {
    /// Each record as written, with its line end.
    fn lines(&self) -> impl Iterator<Item = String> {
        self.records.iter().map(|record| {
            let mut writer = self.writer.from_writer(Vec::new());
            writer.write_record(record).unwrap();
            String::from_utf8(writer.into_inner().unwrap()).unwrap()
        })
    }

    /// Asserts that the engine gives the sheet's answers, and that with `append` it gives the
    /// sheet's own bytes with one more cell in each record.
    #[track_caller]
    fn assert_is_read(&self, engine: Engine<'_>, read_sizes: &[usize]) {
        let text: String = self.lines().collect();
        let plain = assert_kernels_agree(engine, text.as_bytes(), read_sizes);
        assert_eq!(
            plain.result.map(|summary| summary.queries),
            Ok(self.answers.len() as u64),
            "{text}"
        );
        assert!(plain.output.lines().eq(&self.answers), "{text}");

        // The builder does not tell its separator and line end, so they are taken from a sample.
        let mut writer = self.writer.from_writer(Vec::new());
        writer.write_record(["0", "0"]).unwrap();
        let sample =
            String::from_utf8(writer.into_inner().unwrap()).unwrap().replace(['"', '0'], "");
        let (separator, end) = sample.split_at(1);
        let added = ["chance"].into_iter().chain(self.answers.iter().map(String::as_str));
        let append = |(line, cell): (String, &str)| {
            format!("{}{separator}{cell}{end}", line.strip_suffix(end).unwrap())
        };
        let expected: String = self.lines().zip(added).map(append).collect();
        assert!(
            assert_kernels_agree(engine.append(), text.as_bytes(), read_sizes).output == expected,
            "{text}"
        );
    }
}

/// The game's engine, with comments turned off if a row of the sheet could pass for one. Only a row
/// that starts with `#` before a number, or before nothing, can do so, and it would get a note.
fn engine_for(sheet: &Sheet) -> Engine<'static> {
    let may_be_comment = |record: &Vec<String>| {
        let first = record[0].trim_start_matches('\u{feff}').trim_start();
        first.starts_with('#') && !first.starts_with("# x")
    };
    let engine = Engine::new(Problem::Game);
    if sheet.records.iter().any(may_be_comment) { engine.comments(false) } else { engine }
}

#[test]
fn short_sheets_are_read_wherever_reads_are_cut() {
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let rows = random.usize(1..200);
        let sheet = random_sheet(&mut random, rows);
        sheet.assert_is_read(engine_for(&sheet), &[random.usize(1..40), random.usize(1..900)]);
    }
}

#[test]
fn quoted_cells_may_straddle_the_threads_blocks() {
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let sheet = random_sheet(&mut random, 90_000);
        sheet.assert_is_read(
            engine_for(&sheet).threads(3.try_into().unwrap()),
            &[random.usize(500..5000)],
        );
    }
}

#[test]
#[cfg(feature = "cli")]
fn pack_reads_the_same_sheets() {
    use crate::support::programs::dabiao_gen;

    for seed in 0..25 {
        let sheet = random_sheet(&mut Rng::with_seed(seed), 30);
        let column = sheet.records[0].iter().position(|name| name == "d").unwrap();
        let bare: String =
            sheet.records[1..].iter().map(|record| format!("{}\n", record[column])).collect();
        let pack = |options: &str, text: String| {
            let header = dabiao_gen(&format!("pack - --lang c --name t {options}"), text).ok();
            header[header.find("#ifndef").unwrap()..].to_owned()
        };
        assert_eq!(pack("--column d --no-comments", sheet.lines().collect()), pack("", bare));
    }
}
