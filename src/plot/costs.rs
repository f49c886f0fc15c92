//! The panel of flash against time: a dot for each layout, and the Pareto front through the best.

use dabiao_codegen::{Target, TradeOff, TradeOffs};

use super::axis::Axis;
use super::envelope;
use super::number::{Millionths, ONE, formatted, from_whole};
use super::panel::{Panel, Pen};

const CHOSEN: Pen = Pen::solid("#d84315", 9.0);
const PLAIN: Pen = Pen::solid("#222", 3.0);
const OTHER: Pen = Pen::solid("#31688e", 3.0);
const FRONT: Pen = Pen::solid("#9db8c9", 1.2);

/// Draws the layouts' costs, as estimated for the target.
pub(super) fn panel(trade_offs: &TradeOffs<'_>, target: Target) -> Panel {
    let points: Vec<[Millionths; 2]> = trade_offs.iter().map(point).collect();
    let [_, slowest] = envelope::ends(points.iter().map(|&[cycles, _]| cycles));
    let flashes: [Millionths; 2] = envelope::ends(points.iter().map(|&[_, flash]| flash));
    let mut panel = Panel::new(
        220,
        Axis::linear(&format!("cycles at worst, as estimated for {target}"), [0, slowest], ONE),
        Axis::logarithmic("bytes of flash", flashes),
    );
    panel.line(FRONT, &pareto_front(points));
    let mut mark = |pen: Pen, one: &TradeOff<'_>, meaning: Option<&str>| {
        let [cycles, flash] = point(one).map(formatted);
        let cost: String = format!("{flash} bytes, {cycles} cycles");
        panel.dot(pen, point(one), &format!("{one}: {cost}"));
        if let Some(meaning) = meaning {
            panel.add_dot_to_legend(pen, &format!("{meaning}: {cost}"));
        }
    };
    // The chosen layout's large dot is drawn first, so that it hides no other.
    trade_offs.chosen().into_iter().for_each(|chosen| mark(CHOSEN, chosen, Some("chosen")));
    for one in trade_offs.iter() {
        match one.is_plain() {
            true => mark(PLAIN, one, Some("plain array")),
            false => mark(OTHER, one, None),
        }
    }
    if trade_offs.iter().any(|one| !one.is_plain()) {
        panel.add_dot_to_legend(OTHER, "packed");
    }
    panel
}

/// A layout's cycles and bytes of flash.
fn point(one: &TradeOff<'_>) -> [Millionths; 2] {
    [one.cycles().into(), one.flash() as i128].map(from_whole)
}

/// The corners of the staircase that gives the least flash for each budget of cycles.
fn pareto_front(mut points: Vec<[Millionths; 2]>) -> Vec<[Millionths; 2]> {
    points.sort_unstable();
    let mut corners: Vec<[Millionths; 2]> = Vec::new();
    for [cycles, flash] in points {
        let least: Millionths = corners.last().map_or(flash, |&[_, least]| least);
        corners.extend([[cycles, least], [cycles, least.min(flash)]]);
    }
    corners
}
