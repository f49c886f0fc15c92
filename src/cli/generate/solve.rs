//! `dabiao-gen solve`: the same answers, with no table.

use std::sync::{Mutex, PoisonError};

use dabiao_codegen::game::{Solver, State};
use dabiao_codegen::{rod, snowman};

use super::Subject;
use crate::batch::form::{self, Answerer, Form, Query};
use crate::batch::output::Output;
use crate::game::Probability;
use crate::text::{Cause, Fault};

// These limits keep the slowest query to about a second, and snowman's within milliseconds.
pub(super) const GAME: Form = Form { fields: &form::game_fields(127), beyond: None, ..form::GAME };
pub(super) const SNOWMAN: Form = Form {
    fields: &form::snowman_fields(1_000_000_000, 1_000_000_000, 1_000_000),
    beyond: None,
    ..form::SNOWMAN
};

pub(super) fn answerer(subject: Subject) -> Box<dyn Answerer> {
    match subject {
        Subject::Game => Box::new(Game(Mutex::default())),
        Subject::Rod => Box::new(Rod),
        Subject::Snowman => Box::new(Snowman),
    }
}

/// Threads share one solver, so that no state is solved twice.
struct Game(Mutex<Solver>);

impl Answerer for Game {
    fn form(&self) -> &'static Form {
        &GAME
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let [h, d, a, ..] = query.numbers;
        let solved =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).millionths(State::new(h, d, a));
        let millionths = solved.map_err(|error| Fault::new(Cause::Range, error.to_string()))?;
        output.push_display(format_args!("{}\n", Probability(millionths)));
        Ok(())
    }
}

struct Rod;

impl Answerer for Rod {
    fn form(&self) -> &'static Form {
        &form::ROD
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let (horizontal, vertical) = rod::simulate(query.digits.iter().map(|digit| digit - b'0'));
        // A line has too few digits for either count to pass 32 bits.
        output.push_rows(&[[horizontal as u32, vertical as u32]]);
        Ok(())
    }
}

struct Snowman;

impl Answerer for Snowman {
    fn form(&self) -> &'static Form {
        &SNOWMAN
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        output.push_display(format_args!("{}\n", snowman::simulate(query.numbers)));
        Ok(())
    }
}
