//! Times a user's table in C, in several layouts, against the user's own function.
//!
//! The generated headers and the function are compiled with the user's compiler, and linked into
//! one program, the harness. It takes the same interleaved rounds as `rounds` does in Rust, and
//! prints each round's time. The statistics are then done here.
//!
//! `layouts` picks the layouts, and `probes` the arguments. `check` makes sure that the function
//! gives the table's values, before any timing. `c_source` and `timing.c` have the harness's C.

mod c_source;
mod check;
mod layouts;
mod probes;

use std::time::Duration;

pub(crate) use c_source::TABLE_NAME;
use dabiao_codegen::builder::Builder;
pub(crate) use layouts::{TimedLayout, TimedLayouts};
use probes::Probes;

use super::rounds::COLD_ROUNDS;
use super::statistics::Estimate;
use super::timing::Timing;
use crate::sources::Error;
use crate::sources::compiled::function::UserFunction;
use crate::sources::compiled::harness::{Harness, HarnessRun};
use crate::sources::compiled::{CompiledLanguage, Compiler};

/// How long the harness may go without a result.
const HARNESS_TIMEOUT: Duration = Duration::from_secs(5);

/// The modes, in the order in which the harness numbers them.
pub(crate) const MODES: [&str; 3] = ["throughput", "dependent chain", "cold cache"];

/// What the table is timed against, beside its own other layouts.
pub(crate) enum Opponent<'a> {
    /// No function, so there is only the compiler to choose.
    Nobody(Compiler),
    /// A function that is first checked against the table. The table must have one field.
    Other(UserFunction<'a>),
    /// The function that the table was made from.
    Source(UserFunction<'a>),
}

/// The timings of a table's layouts, and of the function if there is one.
pub(crate) struct TableComparison {
    /// The command that the lookups were compiled with.
    pub compiler: String,
    /// For each layout, a timing for each of `MODES`, with its verdict against the function.
    pub layouts: Vec<[Timing; 3]>,
    pub rival: Option<Rival>,
}

/// The results for the user's function.
pub(crate) struct Rival {
    /// A timing for each of `MODES`, with the chosen layout's verdict against it.
    pub timings: [Timing; 3],
    /// At how many arguments the function is known to agree with the table.
    pub points_checked: usize,
    pub are_all_checked: bool,
}

/// Compiles the layouts and the opponent, checks the opponent, and times them all.
pub(crate) fn compare(
    opponent: &Opponent<'_>,
    given: &Builder,
    layouts: &TimedLayouts,
) -> Result<TableComparison, Error> {
    let points = Probes::new(given);
    let (mut harness, rival): (Harness, Option<&UserFunction<'_>>) = match opponent {
        Opponent::Nobody(compiler) => {
            (Harness::new(compiler.clone(), CompiledLanguage::C, points.dimensions())?, None)
        }
        Opponent::Other(rival) | Opponent::Source(rival) => {
            (rival.harness(points.dimensions())?, Some(rival))
        }
    };
    harness.takes_float = points.are_floats();
    for TimedLayout { header, .. } in &layouts.all {
        harness.add(header, &c_source::lookup(header, &given.columns, &harness.arguments()))?;
    }
    rival.map_or(Ok(()), |rival| rival.add_to(&mut harness))?;
    let points_checked: Option<usize> = match opponent {
        Opponent::Nobody(_) => None,
        Opponent::Source(_) => Some(points.to_check().count()),
        Opponent::Other(rival) => {
            let checked = check::check(&harness, given, &points, layouts.accuracy);
            Some(checked.map_err(|error| error.about(rival.path))?)
        }
    };
    let contenders: usize = layouts.all.len() + usize::from(rival.is_some());
    let times: Vec<[Estimate; 3]> = time(&harness, &points, contenders)?;

    // The contenders are the layouts and then any rival. `own` is the one whose time is shown, and
    // `judged` the layout that the verdict is on.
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
    let of_layout = |(at, layout): (usize, &TimedLayout)| timings(&layout.name, true, at, at);
    Ok(TableComparison {
        compiler: harness.compiler.to_string(),
        layouts: layouts.all.iter().enumerate().map(of_layout).collect(),
        rival: points_checked.map(|points_checked| Rival {
            timings: timings("compute", false, layouts.all.len(), layouts.chosen),
            points_checked,
            are_all_checked: points.are_all_checked(),
        }),
    })
}

/// Runs the harness, and returns each contender's nanoseconds per query in each mode.
fn time(
    harness: &Harness,
    points: &Probes<'_>,
    contenders: usize,
) -> Result<Vec<[Estimate; 3]>, Error> {
    harness.link(&c_source::driver())?;
    let run: HarnessRun =
        harness.run("time", points.to_time().into_iter(), 2 * HARNESS_TIMEOUT, &|_| {})?;
    let mut rounds: Vec<[Vec<f64>; 3]> = vec![Default::default(); contenders];
    let mut record = |line: &str| {
        let mut words = line.split(' ');
        let [contender, mode] = [(); 2].map(|()| words.next()?.parse::<usize>().ok());
        rounds.get_mut(contender?)?.get_mut(mode?)?.push(words.next()?.parse().ok()?);
        Some(())
    };
    let is_sound: bool =
        String::from_utf8_lossy(&run.results).lines().all(|line| record(line).is_some());
    match run.failure(is_sound && rounds.iter().all(|[.., cold]| cold.len() == COLD_ROUNDS)) {
        Some(reason) => Err(Error {
            quoted: run.first_lines(),
            ..Error::new(format!("the timed code {reason}"))
        }),
        None => Ok(rounds.into_iter().map(|modes| modes.map(Estimate::of)).collect()),
    }
}
