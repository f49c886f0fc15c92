//! `dabiao-gen emit`: a built-in table as a file of its own.

use clap::{Args, value_parser};
use dabiao_codegen::game::{Detail, MAX_BOUND, MAX_DECIMALS, ProvedTable};
use dabiao_codegen::{Error, Lookup, Name, Target, rod, snowman};

use super::export::Export;
use super::{Subject, word};
use crate::cli::Failure;
use crate::cli::arguments::{Declared, ForEmit};
use crate::cli::generate::game_csv;
use crate::cli::progress::Progress;
use crate::game::MAX_ENERGY;
use crate::options::Setting;
use crate::sources::Spec;
use crate::sources::packing::{self, Printer};
use crate::sources::spec::Language;

#[derive(Args)]
pub(super) struct Arguments {
    /// The problem whose table to write
    problem: Subject,

    #[command(flatten)]
    export: Export,

    #[command(flatten)]
    options: Declared<ForEmit>,

    /// The game's largest energy, from 1 to 255 [default: 49]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_BOUND)))]
    max: Option<u32>,

    /// The game's number of decimals, from 1 to 6. Its values are whole numbers in units of 10^-N
    /// [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DECIMALS)))]
    decimals: Option<u32>,
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { problem, export, options, max, decimals } = arguments;
    let spec = Spec { lang: Some(export.language(options.0.lang)?), ..options.0 };
    if problem != Subject::Game && max.or(decimals).is_some() {
        return Err(Failure::Usage("--max and --decimals apply only to the game".to_owned()));
    }
    if spec.lang == Some(Language::Csv) {
        let refusal: &str = match problem {
            Subject::Rod => "rod takes numbers of any length, so it has no plain table for a CSV",
            Subject::Snowman => {
                "snowman has too many queries to list in a CSV; only the game has a plain table"
            }
            Subject::Game
                if spec.name.is_some()
                    || spec.compact
                    || spec.section.is_some()
                    || spec.target.is_some() =>
            {
                "a CSV holds no code, so it takes no --name, --compact, --section or --target"
            }
            Subject::Game => {
                let (bound, decimals) =
                    (max.unwrap_or(MAX_ENERGY), decimals.unwrap_or(MAX_DECIMALS));
                return export.write_csv(|| Ok(game_csv::text(&prove(bound)?, bound, decimals)?));
            }
        };
        return Err(Failure::Usage(refusal.to_owned()));
    }
    let own = [("MAX", max), ("DECIMALS", decimals)]
        .into_iter()
        .filter_map(|(name, value)| Some(Setting::named(name).of(value?)));
    let printer =
        Printer::new(&spec, packing::Subject::Problem(word(problem), own.collect()), None)?;
    let lookup = || generate(problem, spec.name, max, decimals, spec.target.unwrap_or_default());
    export.write(&printer, || Ok(printer.text(lookup()?)), |_| None)
}

/// Each `None` stands for the crate's own choice.
pub(super) fn generate(
    subject: Subject,
    name: Option<Name>,
    bound: Option<u32>,
    decimals: Option<u32>,
    target: Target,
) -> Result<Lookup, Error> {
    let name = name.map_or_else(|| format!("dabiao_{}", word(subject)).parse(), Ok)?;
    match subject {
        Subject::Rod => rod::lookup_for(name, target),
        Subject::Snowman => snowman::lookup_for(name, target),
        Subject::Game => {
            let table: ProvedTable = prove(bound.unwrap_or(MAX_ENERGY))?;
            table.lookup_for(name, decimals.unwrap_or(MAX_DECIMALS), Detail::Values, target)
        }
    }
}

fn prove(bound: u32) -> Result<ProvedTable, Error> {
    let progress =
        Progress::counting(|done, bound| format!("proved up to defender energy {done} of {bound}"));
    ProvedTable::new(bound, |done: u32| progress.set(done.into(), bound.into()))
}
