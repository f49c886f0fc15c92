//! The commands of `dabiao`, which only looks things up, and links no solver.
//!
//! `game`, `rod` and `snowman` need no code beyond `queries`. Each of the others has a file here:
//! `table` is the command `lookup`, and `rods` is `rod --draw`.

mod map;
mod map_svg;
mod play;
mod rods;
mod strategy;
mod table;

use std::ffi::OsString;

use clap::Parser;
use clap_complete::Shell;

use super::queries::{QueryArguments, numbers_of, query_of};
use super::{Failure, print_completions, run_program, streams};
use crate::batch::{Problem, query_format};
use crate::text::key::Radix;

/// Answers queries from three built-in tables, or from a table of your own
///
/// The built-in tables, for the Attacker-Defender Game, counting rods and snowmen, were solved and
/// proved when this program was built.
#[derive(Parser)]
#[command(
    name = "dabiao",
    max_term_width = 80,
    // Builds only the chosen command's options, which saves a tenth of a short run. A doc comment
    // on a struct of arguments would then replace its command's description, so those have none.
    defer = true,
    version,
    after_help = "\
Examples:
  dabiao game 2 8 8                       # 0.363636
  dabiao game -i games.csv --append       # each row with its answer
  dabiao lookup services.csv --keys 443   # a key's values in your own table",
    after_long_help = "\
Examples:
  dabiao game 2 8 8                       # 0.363636
  dabiao rod 32768                        # 5 9
  dabiao snowman 3 1 2 1 3                # 3
  dabiao game --input queries.txt         # one answer a line
  dabiao game -i games.csv --append       # each row with its answer
  dabiao lookup services.csv --keys 443   # a key's values in your own table
  dabiao strategy 2 8 8                   # how both sides should play

Exit status: 0 done, 1 a bad query or failed I/O, 2 bad usage."
)]
enum DabiaoCommand {
    /// The attacker's chance of winning the Attacker-Defender Game
    ///
    /// H is the defender's health, D the defender's energy, and A the attacker's energy. Each
    /// energy may be up to 49.
    #[command(
        override_usage = "dabiao game [OPTIONS] [H D A]",
        after_help = "\
Examples:
  dabiao game 2 8 8     # health 2, defender energy 8, attacker energy 8
  printf '1 2 2\\n3 10 12\\n' | dabiao game
  dabiao game -i games.csv --columns h,d,a --append -o out.csv"
    )]
    Game(QueryArguments),

    /// The horizontal and vertical counting rods that lay out N
    #[command(
        override_usage = "dabiao rod [OPTIONS] [N]",
        after_help = "Examples:\n  dabiao rod 32768\n  dabiao rod 2019 --draw\n  seq 100 | dabiao rod"
    )]
    Rod {
        #[command(flatten)]
        queries: QueryArguments,
        /// Draw the rods of N
        #[arg(long, requires = "numbers")]
        draw: bool,
    },

    /// The most snowmen that can be built while the snow falls
    #[command(
        override_usage = "dabiao snowman [OPTIONS] [N M K P T]",
        after_help = "\
There are N layers of snow at first, and M more fall each minute. A snowman
takes K layers, and up to P are built in each of T minutes.

Examples:
  dabiao snowman 3 1 2 1 3
  printf '3 1 2\\n1 3\\n' | dabiao snowman"
    )]
    Snowman(QueryArguments),

    /// Look up keys in your own table, or join it on to a CSV
    #[command(
        override_usage = "dabiao lookup TABLE [OPTIONS] [KEY]...",
        after_long_help = "\
Examples:
  dabiao lookup services.csv --keys 443
  dabiao lookup squares.txt --shape 4,8 --origin 1,1 2 3
  dabiao lookup zones.csv -i visits.csv --on ip=first --end-column last"
    )]
    Lookup(Box<table::LookupArguments>),

    /// Both players' optimal strategies in the game
    ///
    /// One query is drawn as bars. A stream of queries is answered in JSON Lines.
    #[command(
        override_usage = "dabiao strategy [OPTIONS] [H D A]",
        after_help = "Examples:\n  dabiao strategy 2 8 8\n  dabiao strategy 1 2 2 --json"
    )]
    Strategy {
        #[command(flatten)]
        queries: QueryArguments,
        /// Write JSON for a single query too
        #[arg(long)]
        json: bool,
    },

    /// Draw the attacker's chance over both energies, at health H
    #[command(after_help = "Examples:\n  dabiao map 2\n  dabiao map 2 --svg > map.svg")]
    Map {
        /// The defender's health
        #[arg(value_name = "H", allow_negative_numbers = true)]
        health: String,
        /// Write SVG instead of text
        #[arg(long)]
        svg: bool,
    },

    /// Play the game against the optimal strategy
    #[command(
        after_help = "Examples:\n  dabiao play 2 8 8\n  dabiao play 3 10 12 --as defender --seed 7"
    )]
    Play(play::PlayArguments),

    /// Write a shell's completion script
    #[command(after_help = "Example:\n  source <(dabiao completions bash)")]
    Completions { shell: Shell },
}

/// Runs the program, and returns its exit status. The first argument is its name.
pub fn main(arguments: Vec<OsString>) -> u8 {
    run_program(arguments, run)
}

fn run(program: DabiaoCommand) -> Result<(), Failure> {
    match program {
        DabiaoCommand::Game(queries) => queries.answer_with(&Problem::Game),
        DabiaoCommand::Snowman(queries) => queries.answer_with(&Problem::Snowman),
        DabiaoCommand::Lookup(arguments) => table::run(*arguments),
        DabiaoCommand::Rod { queries, draw: false } => queries.answer_with(&Problem::Rod),
        DabiaoCommand::Rod { queries, draw: true } => queries.write(rods::draw(
            &query_of(&query_format::ROD, Radix::DECIMAL, &queries.numbers)?.text,
        )),
        DabiaoCommand::Strategy { queries, json } if json || queries.numbers.is_empty() => {
            queries.answer_with(&strategy::JsonLines)
        }
        DabiaoCommand::Strategy { queries, .. } => {
            queries.write(strategy::describe(numbers_of(&query_format::GAME, &queries.numbers)?))
        }
        DabiaoCommand::Map { health, svg } => {
            let [health] = numbers_of(&map::HEALTH, &[health])?;
            streams::print(if svg {
                map_svg::draw(health)
            } else {
                map::draw(health, map::wants_colour())
            })
        }
        DabiaoCommand::Play(arguments) => play::run(&arguments),
        DabiaoCommand::Completions { shell } => print_completions::<DabiaoCommand>(shell),
    }
}
