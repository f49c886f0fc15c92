//! `dabiao map H`: a heat map of the attacker's chance over both energies, drawn in text.
//!
//! Each line is one energy of the defender. Along it, the attacker's energy passes from certain
//! losses, through mixed states, to certain wins. A mixed state shows its chance in tenths:
//!
//! ```text
//!  10 ┤.....[67999]######
//! ```
//!
//! `map_svg` draws the same rows as a picture.

use std::io;

use anstream::{AutoStream, ColorChoice};
use colorous::{Color, VIRIDIS};

use crate::batch::query_format::{self, QueryFormat};
use crate::game::{self, MAX_ENERGY, Outcome};

/// The format of the command's one argument, which is the first number of a game's query.
pub(super) const HEALTH: QueryFormat = QueryFormat {
    fields: query_format::GAME.fields.split_at(1).0,
    beyond: None,
    ..query_format::GAME
};

/// The states with one health and one defender energy.
pub(super) struct MapRow {
    /// The chance at each attacker energy.
    pub chances: Vec<f64>,
    /// The number of certain losses, which is the threshold r(h, d) if that is in the table.
    pub losses: usize,
    /// Where the certain wins start: at h + d, or at the end of the row.
    pub wins_from: usize,
}

impl MapRow {
    pub fn new(h: u32, d: u32) -> Self {
        let count =
            |wanted| (0..=MAX_ENERGY).filter(|&a| game::outcome(h, d, a) == Some(wanted)).count();
        let chances = (0..=MAX_ENERGY).filter_map(|a| game::win_probability(h, d, a));
        let chances: Vec<f64> = chances.map(game::Probability::to_f64).collect();
        Self {
            losses: count(Outcome::CertainLoss),
            wins_from: chances.len() - count(Outcome::CertainWin),
            chances,
        }
    }

    /// The character for attacker energy `a`. Brackets mark the thresholds, so that they show
    /// without colour.
    fn symbol(&self, a: usize) -> char {
        match a {
            _ if a + 1 == self.losses && self.losses < self.chances.len() => '[',
            _ if a < self.losses => '.',
            _ if a == self.wins_from => ']',
            _ if a > self.wins_from => '#',
            _ => char::from(b'0' + ((self.chances[a] * 10.0) as u8).min(9)),
        }
    }
}

/// A chance's colour. Viridis is perceptually uniform, and keeps its order in grey and for
/// colour-blind eyes.
pub(super) fn colour(chance: f64) -> Color {
    VIRIDIS.eval_continuous(chance)
}

/// Whether standard output takes colour, by the same rules as the help: `NO_COLOR`, `TERM` and so
/// on.
pub(super) fn wants_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

pub(super) fn draw(health: u32, in_colour: bool) -> String {
    let paint = |symbol: char, chance: f64| -> String {
        if !in_colour {
            return symbol.to_string();
        }
        // ANSI's bright white on the dark half of the scale, and its black on the light half.
        let (Color { r, g, b }, ink) = (colour(chance), if chance < 0.5 { 97 } else { 30 });
        format!("\x1b[{ink};48;2;{r};{g};{b}m{symbol}\x1b[0m")
    };
    let mut text =
        format!("The attacker's chance of winning at health {health}\n\n  d (defender energy)\n");
    for d in (0..=MAX_ENERGY).rev() {
        let row = MapRow::new(health, d);
        text += &if d % 5 == 0 || d == MAX_ENERGY {
            format!("{d:3} ┤")
        } else {
            "    │".to_owned()
        };
        text.extend(
            row.chances.iter().enumerate().map(|(a, &chance)| paint(row.symbol(a), chance)),
        );
        text += "\n";
    }
    let ticks = (0..=MAX_ENERGY).step_by(5);
    let axis: String = ticks.clone().map(|_| "┬────").collect();
    let labels: String = ticks.map(|a| format!("{a:<5}")).collect();
    let tenths: String =
        ('0'..='9').zip(0..).map(|(digit, at)| paint(digit, 0.05 + 0.1 * f64::from(at))).collect();
    format!(
        "{text}    └{axis}\n     {labels}a (attacker energy)\n\n  \
         {}{}          certain loss; [ is the last, below the threshold a = r(h, d)\n  \
         {tenths}  mixed: the chance in tenths, rounded down\n  \
         {}{}          certain win; ] is the first, at the threshold a = h + d\n",
        paint('.', 0.0),
        paint('[', 0.0),
        paint(']', 1.0),
        paint('#', 1.0),
    )
}
