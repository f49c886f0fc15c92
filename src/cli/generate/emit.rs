//! `dabiao-gen emit`: writes a built-in table and its lookup as one standalone file.
//!
//! The table is solved and proved afresh, since its range, its precision and its target may differ
//! from the crate's own. The game can also be written as a plain CSV.

use std::fmt::Write;

use clap::{Args, value_parser};
use dabiao_codegen::game::{Detail, MAX_BOUND, MAX_DECIMALS, ProvedTable, State};
use dabiao_codegen::{Error, Lookup, Name, Target, rod, snowman};

use super::export::Export;
use super::{ProblemName, command_word};
use crate::cli::Failure;
use crate::cli::arguments::{ForEmit, ParsedOptions};
use crate::cli::progress::Progress;
use crate::game::MAX_ENERGY;
use crate::options::Setting;
use crate::sources::Spec;
use crate::sources::packing::{self, FilePrinter};
use crate::sources::spec::Language;

#[derive(Args)]
pub(super) struct EmitArguments {
    /// The problem whose table to write
    problem: ProblemName,

    #[command(flatten)]
    export: Export,

    #[command(flatten)]
    options: ParsedOptions<ForEmit>,

    /// The game's largest energy, from 1 to 255 [default: 49]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_BOUND)))]
    max: Option<u32>,

    /// The game's number of decimals, from 1 to 6. Its values are whole numbers in units of 10^-N
    /// [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DECIMALS)))]
    decimals: Option<u32>,
}

pub(super) fn run(arguments: EmitArguments) -> Result<(), Failure> {
    let EmitArguments { problem, export, options, max, decimals } = arguments;
    let spec = Spec { lang: Some(export.language(options.0.lang)?), ..options.0 };
    if problem != ProblemName::Game && max.or(decimals).is_some() {
        return Err(Failure::Usage("--max and --decimals apply only to the game".to_owned()));
    }
    if spec.lang == Some(Language::Csv) {
        let refusal: &str = match problem {
            ProblemName::Rod => {
                "rod takes numbers of any length, so it has no plain table for a CSV"
            }
            ProblemName::Snowman => {
                "snowman has too many queries to list in a CSV; only the game has a plain table"
            }
            ProblemName::Game
                if spec.name.is_some()
                    || spec.compact
                    || spec.section.is_some()
                    || spec.target.is_some() =>
            {
                "a CSV holds no code, so it takes no --name, --compact, --section or --target"
            }
            ProblemName::Game => {
                let (bound, decimals) =
                    (max.unwrap_or(MAX_ENERGY), decimals.unwrap_or(MAX_DECIMALS));
                return export.write_csv(|| Ok(game_csv(&prove(bound)?, bound, decimals)?));
            }
        };
        return Err(Failure::Usage(refusal.to_owned()));
    }
    // The generated file records these two beside the spec's options.
    let own = [("MAX", max), ("DECIMALS", decimals)]
        .into_iter()
        .filter_map(|(name, value)| Some(Setting::named(name).of(value?)));
    let printer = FilePrinter::new(
        &spec,
        packing::FileSubject::Problem(command_word(problem), own.collect()),
        None,
    )?;
    let lookup = || generate(problem, spec.name, max, decimals, spec.target.unwrap_or_default());
    export.write(&printer, || Ok(printer.text(lookup()?)), |_| None)
}

/// Solves and proves a problem's lookup. Each `None` stands for what the crate's own table has.
pub(super) fn generate(
    problem: ProblemName,
    name: Option<Name>,
    bound: Option<u32>,
    decimals: Option<u32>,
    target: Target,
) -> Result<Lookup, Error> {
    let name = name.map_or_else(|| format!("dabiao_{}", command_word(problem)).parse(), Ok)?;
    match problem {
        ProblemName::Rod => rod::lookup_for(name, target),
        ProblemName::Snowman => snowman::lookup_for(name, target),
        ProblemName::Game => {
            let table: ProvedTable = prove(bound.unwrap_or(MAX_ENERGY))?;
            table.lookup_for(name, decimals.unwrap_or(MAX_DECIMALS), Detail::Values, target)
        }
    }
}

/// Solves the game for energies up to `bound`, and shows its progress.
fn prove(bound: u32) -> Result<ProvedTable, Error> {
    let progress =
        Progress::counting(|done, bound| format!("proved up to defender energy {done} of {bound}"));
    ProvedTable::new(bound, |done: u32| progress.set(done.into(), bound.into()))
}

/// The game's plain table, for those who would rather join it than call a lookup. It has a row for
/// every state up to `bound`, and no comments, which not every loader would skip.
fn game_csv(table: &ProvedTable, bound: u32, decimals: u32) -> Result<String, Error> {
    let (scale, width): (u32, usize) = (10_u32.pow(decimals), decimals as usize);
    let mut text: String = "h,d,a,chance\n".to_owned();
    for h in 0..=bound {
        for d in 0..=bound {
            for a in 0..=bound {
                let chance: u32 = table.rounded(State::new(h, d, a), decimals)?;
                // Writing to a string cannot fail.
                let _ = writeln!(text, "{h},{d},{a},{}.{:0width$}", chance / scale, chance % scale);
            }
        }
    }
    Ok(text)
}
