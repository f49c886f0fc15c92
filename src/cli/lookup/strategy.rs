//! `dabiao strategy`: a state's value and both players' optimal strategies, as bars for a person or
//! as JSON Lines for a program.

use crate::batch::output::Output;
use crate::batch::query_format::{self, AnswerFormat, AnswerLength, Answerer, Query, QueryFormat};
use crate::cli::bars::strategy_bars;
use crate::game::{self, Outcome};
use crate::strategy::{self, Player, Strategy};
use crate::text::Fault;

const PLAYERS: [(Player, &str); 2] =
    [(Player::Attacker, "attacker"), (Player::Defender, "defender")];

/// Each amount and its chance. There are none once the game is over.
fn moves(player: Player, [h, d, a]: [u32; 3]) -> impl Iterator<Item = (u32, f64)> {
    let moves = strategy::optimal(player, h, d, a).into_iter().flat_map(Strategy::moves);
    moves.map(|shown| (shown.amount(), shown.chance()))
}

/// The attacker's chance at a state within the table, and whether it is certain.
pub(super) fn odds([h, d, a]: [u32; 3]) -> String {
    let chance = game::win_probability(h, d, a).unwrap_or_default();
    let certainty = match game::outcome(h, d, a) {
        Some(Outcome::CertainWin) => "a certain win",
        Some(Outcome::CertainLoss) => "a certain loss",
        _ => "not certain",
    };
    format!("{chance} ({certainty})")
}

/// The value and both strategies of one state, as text with bars.
pub(super) fn describe(state: [u32; 3]) -> String {
    let [h, d, a] = state;
    let mut text = format!(
        "Health {h}, defender energy {d}, attacker energy {a}\nThe attacker's chance is {}\n",
        odds(state)
    );
    if strategy::optimal(Player::Attacker, h, d, a).is_none() {
        return text + "The game is over, so nobody has a move.\n";
    }
    for (player, name) in PLAYERS {
        text += &strategy_bars(name, moves(player, state));
    }
    text
}

/// Answers each query with one line of JSON.
pub(super) struct JsonLines;

impl Answerer for JsonLines {
    fn format(&self) -> &'static QueryFormat {
        const ANSWER: AnswerFormat =
            AnswerFormat { names: &["strategy"], length: AnswerLength::Long };
        &QueryFormat { answer: ANSWER, ..query_format::GAME }
    }

    fn answer(&self, query: &Query<'_>, output: &mut Output) -> Result<(), Fault> {
        let [h, d, a, ..] = query.numbers;
        let value = game::win_probability(h, d, a).unwrap_or_default().to_f64();
        output.push_display(format_args!(r#"{{"h":{h},"d":{d},"a":{a},"value":{value}"#));
        for (player, name) in PLAYERS {
            output.push_display(format_args!(r#","{name}":{{"#));
            for (at, (amount, chance)) in moves(player, [h, d, a]).enumerate() {
                let comma = if at == 0 { "" } else { "," };
                output.push_display(format_args!(r#"{comma}"{amount}":{chance}"#));
            }
            output.push(b"}");
        }
        output.push(b"}\n");
        Ok(())
    }

    /// Small blocks, since an answer can be a hundred times as long as its query.
    fn read_size(&self) -> usize {
        1 << 12
    }
}
