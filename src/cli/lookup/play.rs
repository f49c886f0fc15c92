//! `dabiao play`: a person plays the game against the optimal strategies in the tables.
//!
//! In each round the program draws its amount before it asks for the person's, so both choose
//! without seeing the other's.

use std::cmp::Ordering;
use std::io::Read;

use clap::{Args, ValueEnum};
use dabiao_codegen::game::State;

use super::strategy::odds;
use crate::batch::{self, query_format};
use crate::cli::Failure;
use crate::cli::queries::numbers_of;
use crate::cli::streams::{self, print};
use crate::strategy::{self, Player};
use crate::text::lines::Lines;
use crate::text::{MAX_LINE_BYTES, Quoted, number};

#[derive(Args)]
pub(super) struct PlayArguments {
    /// The defender's health and energy, and the attacker's energy
    #[arg(value_names = ["H", "D", "A"], num_args = 3, required = true, allow_negative_numbers = true)]
    state: Vec<String>,

    /// Your side
    #[arg(long = "as", value_enum, default_value_t = PlayerSide::Attacker)]
    side: PlayerSide,

    /// Seed the computer's random choices, so that a game can be repeated
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PlayerSide {
    Attacker,
    Defender,
}

const RULES: &str = "\
Each round both sides show an amount. The larger is paid, and on a tie both are.
A larger attack takes 1 health, and a larger defence adds 1. The attacker loses
on having less energy than there is health, and wins when the defender's health
or energy runs out.";

pub(super) fn run(arguments: &PlayArguments) -> Result<(), Failure> {
    let [h, d, a] = numbers_of(&query_format::GAME, &arguments.state)?;
    let mut state: State = State::new(h, d, a);
    let odds = |state: State| odds([state.health, state.defender_energy, state.attacker_energy]);
    let mut random = arguments.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    let mut lines = Lines::new(streams::open(None)?, MAX_LINE_BYTES);
    let is_attacking = arguments.side == PlayerSide::Attacker;
    let (role, table) =
        if is_attacking { ("attacker", Player::Defender) } else { ("defender", Player::Attacker) };
    print(format!("{RULES}\nYou are the {role}. The attacker's chance is {}.\n", odds(state)))?;

    for round in 1_u32.. {
        let State { health: h, defender_energy: d, attacker_energy: a } = state;
        let Some(strategy) = strategy::optimal(table, h, d, a) else { break };
        let committed = strategy.pick(random.u32(..));
        print(format!(
            "\nRound {round}: health {h}, defender energy {d}, attacker energy {a}. I have chosen.\n"
        ))?;
        let Some(yours) = ask(&mut lines, if is_attacking { a } else { d })? else {
            return print("\nThe game is left unfinished.\n");
        };
        let (attack, defence) = if is_attacking { (yours, committed) } else { (committed, yours) };
        let Some(next) = state.after(attack, defence) else {
            return Err(Failure::Run(format!("the table cannot show {committed} at {state}")));
        };
        let event: &str = match attack.cmp(&defence) {
            Ordering::Greater => "the attack lands",
            Ordering::Less => "the defence holds",
            Ordering::Equal => "a tie",
        };
        let (before, after) = (odds(state), odds(next));
        print(format!(
            "You show {yours}, I show {committed}: {event}.\nThe attacker's chance: {before} -> {after}\n"
        ))?;
        state = next;
    }
    let attacker_won: bool = state.is_won();
    let reason: &str = match (attacker_won, state.health) {
        (false, _) => "The attacker has less energy than the defender has health",
        (true, 0) => "The health is 0",
        (true, _) => "The defender has no energy left",
    };
    print(format!("\n{reason}. {} win.\n", if attacker_won == is_attacking { "You" } else { "I" }))
}

/// Asks until it gets an amount. `None` if the person quits, or the input ends.
fn ask(lines: &mut Lines<impl Read>, energy: u32) -> Result<Option<u32>, Failure> {
    loop {
        print(format!("Your amount (1 to {energy}, or q to quit): "))?;
        let line =
            lines.next().map_err(|error| Failure::Run(batch::Error::Read(error).to_string()))?;
        let Some(line) = line else { return Ok(None) };
        let typed: &[u8] =
            line.text().split(|&byte| byte == b'#').next().unwrap_or_default().trim_ascii();
        if typed.eq_ignore_ascii_case(b"q") || typed.eq_ignore_ascii_case(b"quit") {
            return Ok(None);
        }
        match number::unsigned(typed) {
            Some(amount) if (1..=energy.into()).contains(&amount) => {
                return Ok(Some(amount as u32));
            }
            _ => print(format!("{} is not a whole number from 1 to {energy}.\n", Quoted(typed)))?,
        }
    }
}
