//! Draws a mixed strategy as a bar chart in text, for `dabiao strategy` and `dabiao-gen explain`.

/// The columns of the bar for a chance of 1. Bars are drawn to half a column.
const FULL_WIDTH: f64 = 40.0;

/// One line for each amount and its chance, under a heading.
pub(super) fn strategy_bars(player: &str, moves: impl Iterator<Item = (u32, f64)>) -> String {
    let mut text = format!("\nThe {player} shows\n");
    for (amount, chance) in moves {
        let halves = (chance * FULL_WIDTH * 2.0).round() as usize;
        let bar = "█".repeat(halves / 2) + &"▌".repeat(halves % 2);
        text += format!("{amount:5}  {chance:.7}  {bar}").trim_end();
        text += "\n";
    }
    text
}
