//! `dabiao-gen explain`: shows the working behind one answer.
//!
//! A round of the game is a zero-sum matrix game, whose payoffs are the values of the states that
//! follow. This prints that matrix, both optimal strategies, and the bounds that they prove. For
//! snowman it prints the simulation, beside the formula that replaces it.

use clap::Subcommand;
use dabiao_codegen::game::{Round, Solver, State};
use dabiao_codegen::matrix_game::{Bracket, Matrix, Strategy};
use dabiao_codegen::snowman;

use crate::batch::query_format;
use crate::cli::Failure;
use crate::cli::bars::strategy_bars;
use crate::cli::queries::numbers_of;
use crate::cli::streams::print;
use crate::game::Probability;

/// A matrix with more columns is wider than a terminal.
const MAX_COLUMNS: usize = 8;

#[derive(Subcommand)]
pub(super) enum ExplainCommand {
    /// The payoff matrix, both strategies, and bounds on the value
    #[command(
        after_help = "Examples:\n  dabiao-gen explain game 1 3 3\n  dabiao-gen explain game 2 8 8 --nfg > round.nfg"
    )]
    Game {
        /// The defender's health and energy, and the attacker's energy (up to 255)
        #[arg(value_names = ["H", "D", "A"], num_args = 3, required = true, allow_negative_numbers = true)]
        state: Vec<String>,
        /// Write the matrix in Gambit's payoff format instead
        #[arg(long)]
        nfg: bool,
    },
    /// The simulation, minute by minute
    #[command(after_help = "Example:\n  dabiao-gen explain snowman 3 1 2 1 3")]
    Snowman {
        /// The snow at first, per minute and per snowman; the snowmen per minute; and the minutes
        #[arg(value_names = ["N", "M", "K", "P", "T"], num_args = 5, required = true, allow_negative_numbers = true)]
        query: Vec<String>,
    },
}

pub(super) fn run(arguments: &ExplainCommand) -> Result<(), Failure> {
    match arguments {
        ExplainCommand::Game { state, nfg } => {
            let [h, d, a] = numbers_of(&query_format::SOLVED_GAME, state)?;
            print(game(State::new(h, d, a), *nfg)?)
        }
        ExplainCommand::Snowman { query } => {
            print(snowmen(numbers_of(&query_format::SOLVED_SNOWMAN, query)?))
        }
    }
}

/// Explains a state's value, or gives its matrix in Gambit's format.
fn game(state: State, as_nfg: bool) -> Result<String, Failure> {
    let mut solver = Solver::new();
    let chance = Probability(solver.millionths(state)?);
    let Some((round, solution)) = solver.explain(state)? else {
        let over = format!("the game is over at {state}, so there is no matrix");
        return if as_nfg {
            Err(Failure::Run(over))
        } else {
            Ok(format!("The attacker's chance is {chance}:\n{over}.\n"))
        };
    };
    if as_nfg {
        return Ok(nfg(state, &round));
    }
    Ok(format!(
        "The attacker's chance after one round from (h, d, a) = {state}.\n\
         {}{}{}\n\
         The attacker's worst column and the defender's worst row, in integers rounded\n\
         outwards, prove that the value lies in\n{}.\nTo six decimals it is {chance}.\n",
        match round.by_larger_move() {
            Some(payoffs) if round.size().1 > MAX_COLUMNS => by_larger_amount(state, payoffs),
            _ => matrix(&round),
        },
        strategy_bars("attacker", played(&solution.row_strategy)),
        strategy_bars("defender", played(&solution.column_strategy)),
        solution.value,
    ))
}

/// The amounts that a strategy ever shows, each with its chance.
fn played(strategy: &Strategy) -> impl Iterator<Item = (u32, f64)> {
    (1..).zip(strategy.weights()).filter(|&(_, weight)| weight > 0.0)
}

/// The payoff matrix in full.
fn matrix(round: &Round) -> String {
    let (rows, columns) = round.size();
    let mut text: String =
        "The attacker shows the row's amount, and the defender the column's.\n\n     ".to_owned();
    text.extend((1..=columns).map(|amount| format!("{amount:9}")));
    for row in 0..rows {
        text += &format!("\n{:5}", row + 1);
        text.extend(
            (0..columns).map(|column| format!("{:9.6}", round.payoff(row, column).midpoint())),
        );
    }
    text + "\n"
}

/// A wide matrix in three columns. A payoff depends only on the larger amount and on who shows it,
/// so nothing is lost.
fn by_larger_amount(state: State, payoffs: &[[Bracket; 3]]) -> String {
    let mut text: String = "\
The attacker picks a row of the matrix, and the defender a column. Only the
larger of their amounts matters, and who shows it.

amount  defender      both  attacker
"
    .to_owned();
    for (amount, payoffs) in (1..).zip(payoffs) {
        let rounds: [(u32, u32); 3] = [(1, amount), (amount, amount), (amount, 1)];
        text += &format!("{amount:6}");
        for (column, (payoff, (attack, defence))) in payoffs.iter().zip(rounds).enumerate() {
            let is_possible: bool =
                state.after(attack, defence).is_some() && (amount > 1 || column == 1);
            let cell: String =
                if is_possible { format!("{:.6}", payoff.midpoint()) } else { "-".to_owned() };
            text += &format!("{cell:>10}");
        }
        text += "\n";
    }
    text
}

/// The matrix in Gambit's format for games in normal form.
///
/// Each player's payoff is their chance of winning. The two are written from one integer, because
/// Gambit reads decimals exactly and its LP solver needs a constant sum.
fn nfg(state: State, round: &Round) -> String {
    const SCALE: u64 = 10_u64.pow(15);
    let decimal = |scaled: u64| format!("{}.{:015}", scaled / SCALE, scaled % SCALE);
    let (rows, columns) = round.size();
    let mut text = format!(
        "NFG 1 R \"Attacker-Defender Game at {state}\" {{ \"A\" \"D\" }} {{ {rows} {columns} }}\n\n"
    );
    for column in 0..columns {
        for row in 0..rows {
            let chance = (round.payoff(row, column).midpoint() * SCALE as f64).round() as u64;
            text += &format!("{} {}\n", decimal(chance), decimal(SCALE - chance));
        }
    }
    text
}

/// The simulation as a table of minutes, and then the formula.
fn snowmen(query: [u32; 5]) -> String {
    let [n, m, k, p, t] = query.map(u64::from);
    let mut text = format!(
        "{:>7} {:>12} {:>10} {:>12} {:>10}\n",
        "minute", "after snow", "built", "snow left", "total"
    );
    for (number, minute) in (1..).zip(snowman::minutes(query)) {
        let (built, left, total) = (minute.built, minute.snow, minute.total);
        text += &format!("{number:7} {:12} {built:10} {left:12} {total:10}\n", left + built * k);
    }
    let (by_time, by_snow) = (p * t, (n + m * t) / k);
    format!(
        "{text}\nThe formula gives min(p·t, ⌊(n + m·t) / k⌋)\n= min({by_time}, {by_snow}) = {}.\n",
        by_time.min(by_snow)
    )
}
