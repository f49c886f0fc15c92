//! Times the programs as whole processes, against the baselines in `yardsticks.c` and against
//! `cat`.
//!
//! `cargo bench --bench race [-- --chart docs/pictures/race.svg]` needs a C compiler, and 600 MB in
//! the temporary folder. The answers are compared first. The runs of a pair then alternate, and
//! each figure is the median of their ratios, so that a drift in the machine's speed touches both
//! alike.

mod chart;
mod workloads;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use dabiao::game;

const DABIAO: &str = env!("CARGO_BIN_EXE_dabiao");
const DABIAO_GEN: &str = env!("CARGO_BIN_EXE_dabiao-gen");
const NOWHERE: &str = "/dev/null";

// The pairs of runs behind a figure: for a whole workload, for a short input, and against polars.
const LONG_RUNS: usize = 31;
const SHORT_RUNS: usize = 201;
const POLARS_RUNS: usize = 7;

/// How many times as fast as the scalar C we are on one workload, with all cores and with one.
struct Figures {
    name: &'static str,
    speedup: f64,
    one_thread: f64,
}

/// The files that are a timed command's standard input and output.
struct Redirection<'a> {
    input: &'a Path,
    output: &'a Path,
}

impl Redirection<'_> {
    /// Runs a command, and returns how long it took.
    fn seconds(&self, words: &[&str]) -> io::Result<f64> {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).stdin(File::open(self.input)?).stdout(File::create(self.output)?);
        let start = Instant::now();
        assert!(command.status()?.success(), "{words:?} failed");
        Ok(start.elapsed().as_secs_f64())
    }

    /// The first command's time over the second's, as the median of `runs` pairs.
    fn ratio(&self, numerator: &[&str], denominator: &[&str], runs: usize) -> io::Result<f64> {
        let pair = |_| Ok(self.seconds(numerator)? / self.seconds(denominator)?);
        (0..runs).map(pair).collect::<io::Result<_>>().map(median)
    }
}

/// Compiles `yardsticks.c`, and returns the program's path. It gets the game's answers ready-made,
/// as our program does.
fn build_yardsticks(folder: &Path) -> io::Result<String> {
    let answers =
        (0..125_000).filter_map(|at| game::win_probability(at / 2500, at / 50 % 50, at % 50));
    let answers: String = answers.map(|chance| chance.to_string()).collect();
    fs::write(folder.join("answers.h"), format!("static const char answers[] = \"{answers}\";\n"))?;
    fs::write(folder.join("yardsticks.c"), include_str!("yardsticks.c"))?;
    let arguments = ["-O3", "-march=native", "yardsticks.c", "-o", "yardsticks"];
    assert!(Command::new("cc").args(arguments).current_dir(folder).status()?.success());
    Ok(folder.join("yardsticks").display().to_string())
}

/// How many times as fast we are as the same join in polars, or `None` if that is not installed.
/// Python's start, the import and loading the table are not counted against polars.
fn race_polars(
    redirection: &Redirection<'_>,
    ours: &[&str],
    expected: &[u8],
) -> io::Result<Option<f64>> {
    let has_polars = Command::new("python3").args(["-c", "import polars"]).output();
    if !has_polars.is_ok_and(|output| output.status.success()) {
        return Ok(None);
    }
    let mut ratios: Vec<f64> = Vec::new();
    for _ in 0..POLARS_RUNS {
        let mut join = Command::new("python3");
        join.args(["-c", include_str!("join.py"), DABIAO])
            .args([redirection.input, redirection.output]);
        let printed = String::from_utf8_lossy(&join.output()?.stdout).trim().parse::<f64>();
        assert!(fs::read(redirection.output)? == expected, "polars gives other answers");
        ratios.push(printed.map_err(io::Error::other)? / redirection.seconds(ours)?);
    }
    Ok(Some(median(ratios)))
}

fn median(mut ratios: Vec<f64>) -> f64 {
    ratios.sort_by(f64::total_cmp);
    ratios[ratios.len() / 2]
}

fn main() -> io::Result<()> {
    // `cargo test --all-targets` runs this program too, but without `--bench`.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    // Files in memory keep the disk out of the figures.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    let yardsticks = &build_yardsticks(folder.path())?;
    let [input, output] = ["in", "out"].map(|name| folder.path().join(name));
    let to_file = Redirection { input: &input, output: &output };
    let discarded = Redirection { input: &input, output: Path::new(NOWHERE) };

    println!("| workload | x scalar | one thread | x copy |\n|---|--:|--:|--:|");
    let (mut all, mut beside_polars): (Vec<Figures>, Option<f64>) = Default::default();
    for workload in workloads::ALL {
        fs::write(&input, workload.text())?;
        let ours: Vec<&str> = [&[DABIAO], workload.ours].concat();
        let scalar: Vec<&str> = [&[yardsticks.as_str()], workload.theirs].concat();
        to_file.seconds(&scalar)?;
        let expected = fs::read(&output)?;
        to_file.seconds(&ours)?;
        assert!(fs::read(&output)? == expected, "the answers differ on {}", workload.name);

        let growth = (expected.len() as f64 / fs::metadata(&input)?.len() as f64).to_string();
        let speedup = discarded.ratio(&scalar, &ours, LONG_RUNS)?;
        let one_thread =
            discarded.ratio(&scalar, &[&ours[..], &["--threads=1"]].concat(), LONG_RUNS)?;
        let copy = to_file.ratio(&ours, &[yardsticks, "copy", &growth], LONG_RUNS)?;
        println!("| {} | {speedup:.1} | {one_thread:.1} | {copy:.2} |", workload.name);
        if workload.name == "csv-append" {
            beside_polars = race_polars(&to_file, &ours, &expected)?;
        }
        all.push(Figures { name: workload.name, speedup, one_thread });
    }

    match beside_polars {
        Some(ratio) => println!("\ncsv-append: {ratio:.1} x polars"),
        None => println!("\ncsv-append: `pip install polars` to race it too"),
    }
    fs::write(&input, workloads::ALL[0].first(1200))?;
    println!("1,200 queries: {:.2} x cat", to_file.ratio(&[DABIAO, "game"], &["cat"], SHORT_RUNS)?);
    fs::write(&input, workloads::mixed_states().concat())?;
    let solving = to_file.ratio(&[DABIAO_GEN, "solve", "game"], &["cat"], SHORT_RUNS)?;
    println!("solving every mixed state: {solving:.1} x cat");

    let chart: Option<PathBuf> = std::env::args_os()
        .skip_while(|argument| argument != OsStr::new("--chart"))
        .nth(1)
        .map(PathBuf::from);
    chart.map_or(Ok(()), |path| fs::write(path, chart::draw(&all)))
}
