//! Races the programs, as whole processes, against the yardsticks in `yardsticks.c` and `cat`.
//!
//! `cargo bench --bench race [-- --chart docs/race.svg]` needs a C compiler, and 600 MB in the
//! temporary folder. The runs of a pair alternate, and each figure is the median of their ratios.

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

const LONG_RUNS: usize = 31;
const SHORT_RUNS: usize = 201;

struct Figures {
    name: &'static str,
    speedup: f64,
    one_thread: f64,
}

/// Where commands read and write.
struct Track<'a> {
    input: &'a Path,
    output: &'a Path,
}

impl Track<'_> {
    fn seconds(&self, words: &[&str]) -> io::Result<f64> {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).stdin(File::open(self.input)?).stdout(File::create(self.output)?);
        let start = Instant::now();
        assert!(command.status()?.success(), "{words:?} failed");
        Ok(start.elapsed().as_secs_f64())
    }

    fn ratio(&self, top: &[&str], bottom: &[&str], runs: usize) -> io::Result<f64> {
        let pair = |_| Ok(self.seconds(top)? / self.seconds(bottom)?);
        let mut ratios: Vec<f64> = (0..runs).map(pair).collect::<io::Result<_>>()?;
        ratios.sort_by(f64::total_cmp);
        Ok(ratios[runs / 2])
    }
}

/// The yardstick gets its game answers ready-made, as we do.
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

fn main() -> io::Result<()> {
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    // Files in memory keep the disk out of the figures.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    let yardsticks = &build_yardsticks(folder.path())?;
    let [input, output] = ["in", "out"].map(|name| folder.path().join(name));
    let to_file = Track { input: &input, output: &output };
    let discarded = Track { input: &input, output: Path::new(NOWHERE) };

    println!("| workload | x scalar | one thread | x copy |\n|---|--:|--:|--:|");
    let mut all: Vec<Figures> = Vec::new();
    for workload in workloads::ALL {
        fs::write(&input, workload.text())?;
        let (ours, scalar) = ([DABIAO, workload.problem], [yardsticks, workload.problem]);
        to_file.seconds(&scalar)?;
        let expected = fs::read(&output)?;
        to_file.seconds(&ours)?;
        assert!(fs::read(&output)? == expected, "the answers differ on {}", workload.name);

        let growth = (expected.len() as f64 / fs::metadata(&input)?.len() as f64).to_string();
        let speedup = discarded.ratio(&scalar, &ours, LONG_RUNS)?;
        let one_thread =
            discarded.ratio(&scalar, &[DABIAO, workload.problem, "--threads=1"], LONG_RUNS)?;
        let copy = to_file.ratio(&ours, &[yardsticks, "copy", &growth], LONG_RUNS)?;
        println!("| {} | {speedup:.1} | {one_thread:.1} | {copy:.2} |", workload.name);
        all.push(Figures { name: workload.name, speedup, one_thread });
    }

    fs::write(&input, workloads::ALL[0].first(1200))?;
    println!(
        "\n1,200 queries: {:.2} x cat",
        to_file.ratio(&[DABIAO, "game"], &["cat"], SHORT_RUNS)?
    );
    fs::write(&input, workloads::mixed_states().concat())?;
    let solving = to_file.ratio(&[DABIAO_GEN, "solve", "game"], &["cat"], SHORT_RUNS)?;
    println!("solving every mixed state: {solving:.1} x cat");

    let chart: Option<PathBuf> = std::env::args_os()
        .skip_while(|argument| argument != OsStr::new("--chart"))
        .nth(1)
        .map(PathBuf::from);
    chart.map_or(Ok(()), |path| fs::write(path, chart::draw(&all)))
}
