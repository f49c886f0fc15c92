//! `dabiao-gen emit`: a built-in table as a file of its own.

use clap::{Args, value_parser};
use dabiao_codegen::game::{Detail, MAX_BOUND, MAX_DECIMALS, ProvedTable};
use dabiao_codegen::{Error, Lookup, Name, Target, rod, snowman};

use super::Subject;
use super::export::{Command, Export, Language};
use crate::cli::Failure;
use crate::cli::generate::game_csv;
use crate::cli::progress::Progress;
use crate::cli::recorded::{Recorded, word};
use crate::game::MAX_ENERGY;

#[derive(Args)]
pub(super) struct Arguments {
    problem: Subject,

    #[command(flatten)]
    export: Export,

    /// The prefix of every name in the file [default: dabiao_PROBLEM]
    #[arg(long)]
    name: Option<Name>,

    /// The game's largest energy, from 1 to 255 [default: 49]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_BOUND)))]
    max: Option<u32>,

    /// The game's precision, from 1 to 6: values are in units of 10^-N [default: 6]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DECIMALS)))]
    decimals: Option<u32>,
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { problem, export, name, max, decimals } = arguments;
    if problem != Subject::Game && max.or(decimals).is_some() {
        return Err(Failure::Usage("--max and --decimals apply only to the game".to_owned()));
    }
    if export.language()? == Language::Csv {
        let refusal: &str = match problem {
            Subject::Rod => "rod takes numbers of any length, so it has no plain table for a CSV",
            Subject::Snowman => {
                "snowman has too many queries to list in a CSV; only the game has a plain table"
            }
            Subject::Game if name.is_some() => "a CSV holds no code, so it takes no --name",
            Subject::Game => {
                let (bound, decimals) =
                    (max.unwrap_or(MAX_ENERGY), decimals.unwrap_or(MAX_DECIMALS));
                return export.write_csv(|| Ok(game_csv::text(&prove(bound)?, bound, decimals)?));
            }
        };
        return Err(Failure::Usage(refusal.to_owned()));
    }
    let options = [
        ("--name", name.as_ref().map(Name::to_string)),
        ("--max", max.map(|max| max.to_string())),
        ("--decimals", decimals.map(|decimals| decimals.to_string())),
    ];
    let command = Command {
        verb: "emit",
        subject_option: None,
        subject: Some(word(problem)),
        options: Recorded::default().with(options),
    };
    let target = export.tuning.target.unwrap_or_default();
    export.write(
        &export.printer(command, None)?,
        || Ok(generate(problem, name, max, decimals, target)?),
        |_| None,
    )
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
    let mut progress = Progress::start();
    let show =
        |done: u32| progress.show(|| format!("proved up to defender energy {done} of {bound}"));
    ProvedTable::new(bound, show)
}
