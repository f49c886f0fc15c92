//! Whatever the `csv` crate writes is read as it was meant, and `append` adds only the answers.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use dabiao::batch::{Engine, Problem};
use dabiao::game::win_probability;
use fastrand::Rng;

use crate::support::agreement::assert_kernels_agree;
use crate::support::programs::dabiao_gen;

const PIECES: [&str; 24] = [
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

/// Records, of which the first is the header, and how to write them.
struct Sheet {
    records: Vec<Vec<String>>,
    answers: Vec<String>,
    writer: WriterBuilder,
}

fn sheet(random: &mut Rng, rows: usize) -> Sheet {
    let mut header: Vec<String> = ["h", "d", "a"].map(String::from).into();
    header.extend(
        (0..random.usize(..5))
            .map(|at| format!("{}{at}", ["x", "my note", "a; b", "C# "][random.usize(..4)])),
    );
    random.shuffle(&mut header);
    let (mut records, mut answers) = (vec![header.clone()], Vec::new());
    let (wildness, suffix) = (random.usize(1..=PIECES.len()), ["", ".0"][random.usize(..2)]);
    for _ in 0..rows {
        let state @ [h, d, a] = [random.u32(..8), random.u32(..50), random.u32(..50)];
        let cell = |name: &String| match ["h", "d", "a"].iter().position(|field| field == name) {
            Some(field) => format!("{}{suffix}", state[field]),
            None => (0..random.usize(..4)).map(|_| PIECES[random.usize(..wildness)]).collect(),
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
    fn lines(&self) -> impl Iterator<Item = String> {
        self.records.iter().map(|record| {
            let mut writer = self.writer.from_writer(Vec::new());
            writer.write_record(record).unwrap();
            String::from_utf8(writer.into_inner().unwrap()).unwrap()
        })
    }

    #[track_caller]
    fn assert_is_read(&self, engine: Engine<'_>, cuts: &[usize]) {
        let text: String = self.lines().collect();
        let plain = assert_kernels_agree(engine, text.as_bytes(), cuts);
        assert_eq!(
            plain.result.map(|summary| summary.queries),
            Ok(self.answers.len() as u64),
            "{text}"
        );
        assert!(plain.output.lines().eq(&self.answers), "{text}");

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
            assert_kernels_agree(engine.append(), text.as_bytes(), cuts).output == expected,
            "{text}"
        );
    }
}

/// Only `#` before a number, or before nothing, can pass for a comment, and that gets a note.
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
        let sheet = sheet(&mut random, rows);
        sheet.assert_is_read(engine_for(&sheet), &[random.usize(1..40), random.usize(1..900)]);
    }
}

#[test]
fn quoted_cells_may_straddle_the_threads_blocks() {
    for seed in 0..6 {
        let mut random = Rng::with_seed(seed);
        let sheet = sheet(&mut random, 90_000);
        sheet.assert_is_read(
            engine_for(&sheet).threads(3.try_into().unwrap()),
            &[random.usize(500..5000)],
        );
    }
}

#[test]
fn pack_reads_the_same_sheets() {
    for seed in 0..25 {
        let sheet = sheet(&mut Rng::with_seed(seed), 30);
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
