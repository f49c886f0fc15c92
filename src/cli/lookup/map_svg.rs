//! `dabiao map H --svg`: the heat map of `map` as a picture, with both thresholds drawn as lines.
//!
//! Lengths are in pixels, from the top left corner of the map's square.

use super::map::{MapRow, colour};
use crate::game::MAX_ENERGY;
use crate::plot::svg::{self, Anchor};

const CELL: usize = 8;
const CELLS: usize = MAX_ENERGY as usize + 1;
const SIDE: usize = CELL * CELLS;

/// The legend's left edge, from the plot's.
const LEGEND: usize = SIDE + 28;
const SCALE_STEPS: usize = 50;
const SCALE_HEIGHT: usize = 250;

const LOSS_LINE: &str = r##"fill="none" stroke="#ff7043" stroke-width="2""##;
const WIN_LINE: &str = r##"fill="none" stroke="#000" stroke-width="2""##;

pub(super) fn draw(health: u32) -> String {
    let rows: Vec<MapRow> = (0..=MAX_ENERGY).map(|d| MapRow::new(health, d)).collect();
    let title = format!("The attacker's chance of winning at health {health}");
    let body = format!(
        "<g shape-rendering=\"crispEdges\">\n{}</g>\n\
         <path {LOSS_LINE} d=\"{}\"/>\n<path {WIN_LINE} d=\"{}\"/>\n{}{}{}{}",
        cells(&rows),
        staircase(rows.iter().map(|row| row.losses)),
        staircase(rows.iter().map(|row| row.wins_from)),
        ticks(),
        label([SIDE / 2, SIDE + 40], Anchor::Middle, "attacker energy a"),
        svg::vertical_text([-36.0, SIDE as f64 / 2.0], "defender energy d"),
        legend(),
    );
    svg::document(&title, [-56, -44], [SIDE + 260, SIDE + 100], &body)
}

fn label(place: [usize; 2], anchor: Anchor, words: &str) -> String {
    svg::text(place.map(|pixels| pixels as f64), anchor, words)
}

fn rectangle([x, y, width, height]: [usize; 4], chance: f64) -> String {
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"#{:x}\"/>\n",
        colour(chance)
    )
}

/// The coloured squares. Equal neighbours in a row share one rectangle, which keeps the file small.
fn cells(rows: &[MapRow]) -> String {
    let mut text = String::new();
    for (d, row) in rows.iter().enumerate() {
        let mut x: usize = 0;
        for run in row.chances.chunk_by(f64::eq) {
            text += &rectangle([x, SIDE - (d + 1) * CELL, run.len() * CELL, CELL], run[0]);
            x += run.len() * CELL;
        }
    }
    text
}

/// The path of a threshold, which runs between the cells that it separates, for as long as it stays
/// within the table.
fn staircase(edges: impl Iterator<Item = usize>) -> String {
    let step = |(d, edge): (usize, usize)| {
        format!("{}{} {}v-{CELL}", if d == 0 { 'M' } else { 'L' }, edge * CELL, SIDE - d * CELL)
    };
    edges.take_while(|&edge| edge < CELLS).enumerate().map(step).collect()
}

fn ticks() -> String {
    let pair = |energy: usize| {
        let (x, y) = (energy * CELL + CELL / 2, SIDE - energy * CELL - CELL / 2);
        format!("<path stroke=\"#000\" d=\"M{x} {SIDE}v4M0 {y}h-4\"/>\n")
            + &label([x, SIDE + 18], Anchor::Middle, &energy.to_string())
            + &svg::text([-8.0, y as f64 + 4.0], Anchor::End, &energy.to_string())
    };
    (0..CELLS).step_by(10).chain([CELLS - 1]).map(pair).collect()
}

fn legend() -> String {
    let step_height = SCALE_HEIGHT / SCALE_STEPS;
    let label = |y: usize, words: &str| label([LEGEND + 26, y + 4], Anchor::Start, words);
    let mut text = String::new();
    for step in 0..SCALE_STEPS {
        let chance = 1.0 - step as f64 / (SCALE_STEPS - 1) as f64;
        text += &rectangle([LEGEND, step * step_height, 18, step_height + 1], chance);
    }
    for (quarter, chance) in ["1", "0.75", "0.5", "0.25", "0"].into_iter().enumerate() {
        text += &label(quarter * SCALE_HEIGHT / 4, chance);
    }
    let keys = [
        (WIN_LINE, "certain win", "from a = h + d"),
        (LOSS_LINE, "certain loss", "below a = r(h, d)"),
    ];
    for ((style, meaning, place), y) in keys.into_iter().zip([300, 345]) {
        text += &format!("<path {style} d=\"M{LEGEND} {y}h18\"/>\n");
        text += &(label(y, meaning) + &label(y + 16, place));
    }
    text
}
