//! A user's table in C, in several layouts, against the user's own function.

mod check;
mod compiler;
mod layouts;
mod probes;
mod process;
mod sources;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use super::rounds::COLD_ROUNDS;
use super::statistics::Estimate;
use super::timing::Timing;
pub(crate) use compiler::Compiler;
use dabiao_codegen::builder::Builder;
pub(crate) use layouts::{Layout, Layouts};
use probes::Probes;
use process::{Harness, Run};
pub(crate) use sources::TABLE_NAME;

/// How long the harness may go without a result.
const PATIENCE: Duration = Duration::from_secs(5);

/// The modes, in the order in which the harness numbers them.
pub(crate) const MODES: [&str; 3] = ["throughput", "dependent chain", "cold cache"];

pub(crate) struct Error {
    pub message: String,
    /// What the compiler or the user's function said.
    pub quoted: Vec<String>,
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self { message, quoted: Vec::new() }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        format!("cannot build or run the benchmark in the temporary folder: {error}").into()
    }
}

pub(crate) struct Comparison {
    /// For each layout, a timing for each of `MODES`, with its verdict against the function.
    pub layouts: Vec<[Timing; 3]>,
    pub rival: Option<Rival>,
}

pub(crate) struct Rival {
    /// The verdicts are those of the chosen layout.
    pub timings: [Timing; 3],
    pub points_checked: usize,
    pub are_all_checked: bool,
}

/// `rival` is a C file that defines `compute`. With one, the table must have one field.
pub(crate) fn compare(
    compiler: &Compiler,
    given: &Builder,
    layouts: &Layouts,
    rival: Option<&Path>,
) -> Result<Comparison, Error> {
    let points = Probes::new(given);
    let harness: Harness = build(compiler, given, layouts, rival, points.dimensions())?;
    let check = |path: &Path| {
        check::check(&harness, given, &points, layouts.allowed_error).map_err(|error| Error {
            message: format!("{}: {}", path.display(), error.message),
            ..error
        })
    };
    let points_checked: Option<usize> = rival.map(check).transpose()?;
    let contenders: usize = layouts.all.len() + usize::from(rival.is_some());
    let times: Vec<[Estimate; 3]> = time(&harness, &points, contenders)?;

    let timings = |name: &str, uses_table: bool, own: usize, judged: usize| {
        std::array::from_fn(|mode| {
            let method: String = format!("{name}, {}", MODES[mode]);
            let mut timing = Timing::new(method, uses_table, times[own][mode]);
            if let Some(rival) = times.get(layouts.all.len()) {
                timing.judge(times[judged][mode], rival[mode], layouts.generation);
            }
            timing
        })
    };
    let of_layout = |(at, layout): (usize, &Layout)| timings(&layout.name, true, at, at);
    Ok(Comparison {
        layouts: layouts.all.iter().enumerate().map(of_layout).collect(),
        rival: points_checked.map(|points_checked| Rival {
            timings: timings("compute", false, layouts.all.len(), layouts.chosen),
            points_checked,
            are_all_checked: points.are_all_checked(),
        }),
    })
}

fn build(
    compiler: &Compiler,
    given: &Builder,
    layouts: &Layouts,
    rival: Option<&Path>,
    dimensions: usize,
) -> Result<Harness, Error> {
    let (harness, word) = (Harness::new(dimensions)?, OsStr::new::<str>);
    let mut files: Vec<PathBuf> = Vec::new();
    for (number, layout) in layouts.all.iter().enumerate() {
        let text: String = sources::lookup(number, dimensions, &layout.header, &given.columns);
        files.push(harness.write(&format!("layout{number}.c"), &text)?);
    }
    let mut complaint: String = "the C compiler cannot build the benchmark".to_owned();
    if let Some(path) = rival {
        let users: PathBuf = (File::open(path).and_then(|_| path::absolute(path)))
            .map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        let text: String = sources::rival(files.len(), dimensions, &given.columns[0]);
        let (caller, object) = (harness.write("caller.c", &text)?, harness.path("caller.o"));
        let parameters: Vec<String> =
            ["x", "y", "z", "w"].iter().take(dimensions).map(|x| format!("uint32_t {x}")).collect();
        let refusal: String = format!(
            "{} does not compile, or lacks `int64_t compute({})`",
            path.display(),
            parameters.join(", ")
        );
        // The user's file may have a `main` of its own, to try the function with.
        let flags = ["-Dmain=dabiao_unused_main", "-c", "-include"].map(word);
        let paths = [users.as_os_str(), caller.as_os_str(), word("-o"), object.as_os_str()];
        compiler.run(&[&flags[..], &paths[..]].concat(), &refusal)?;
        files.push(object);
        complaint += &format!(" with {}, which must need only libc and libm", path.display());
    }
    files.push(harness.write("harness.c", &sources::harness(files.len(), dimensions))?);
    let program: PathBuf = harness.program();
    let mut arguments: Vec<&OsStr> = files.iter().map(|file| file.as_os_str()).collect();
    arguments.extend([word("-o"), program.as_os_str(), word("-lm")]);
    compiler.run(&arguments, &complaint)?;
    Ok(harness)
}

fn time(
    harness: &Harness,
    points: &Probes<'_>,
    contenders: usize,
) -> Result<Vec<[Estimate; 3]>, Error> {
    let run: Run = harness.run("time", points.to_time().into_iter(), 2 * PATIENCE)?;
    let mut rounds: Vec<[Vec<f64>; 3]> = vec![Default::default(); contenders];
    let mut record = |line: &str| {
        let mut words = line.split(' ');
        let [contender, mode] = [(); 2].map(|()| words.next()?.parse::<usize>().ok());
        rounds.get_mut(contender?)?.get_mut(mode?)?.push(words.next()?.parse().ok()?);
        Some(())
    };
    let is_sound: bool =
        String::from_utf8_lossy(&run.results).lines().all(|line| record(line).is_some());
    match run.mishap(is_sound && rounds.iter().all(|[.., cold]| cold.len() == COLD_ROUNDS)) {
        Some(mishap) => {
            Err(Error { message: format!("the timed code {mishap}"), quoted: run.first_lines() })
        }
        None => Ok(rounds.into_iter().map(|modes| modes.map(Estimate::of)).collect()),
    }
}
