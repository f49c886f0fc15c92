//! `dabiao-gen solve`: the same answers, with no table.

use dabiao_codegen::{rod, snowman};

use super::Subject;
use crate::batch::output::Output;
use crate::batch::query_format::{self, Answerer, Query, QueryFormat};
use crate::cli::generate::solved_game::SolvedGame;
use crate::text::Fault;

pub(super) fn answerer(subject: Subject) -> Box<dyn Answerer> {
    match subject {
        Subject::Game => Box::new(SolvedGame::default()),
        Subject::Rod => Box::new(Rod),
        Subject::Snowman => Box::new(Snowman),
    }
}

struct Rod;

impl Answerer for Rod {
    fn format(&self) -> &'static QueryFormat {
        &query_format::ROD
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let (horizontal, vertical) = rod::simulate(query.text.iter().map(|digit| digit - b'0'));
        // A line has too few digits for either count to pass 32 bits.
        output.push_rows(&[[horizontal as u32, vertical as u32]]);
        Ok(())
    }
}

struct Snowman;

impl Answerer for Snowman {
    fn format(&self) -> &'static QueryFormat {
        &query_format::SOLVED_SNOWMAN
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        output.push_display(format_args!("{}\n", snowman::simulate(query.numbers)));
        Ok(())
    }
}
