//! The heat maps of a surface's results, and of its lookup's error.
//!
//! The first argument goes up, and the second across, as the rows and the columns of a map do. The plane
//! is cut into tiles, each of which is run at a few pairs. A tile shows the result at its middle, and the
//! worst of those errors.

use std::ops::RangeInclusive;

use colorous::{Gradient, RED_BLUE, VIRIDIS};
use dabiao_codegen::builder::{Builder, LARGEST_MODELLED, Points, length};
use dabiao_codegen::{Accuracy, Lookup};

use super::axis::Axis;
use super::number::{Millionths, ONE, formatted, from_float, from_whole};
use super::panel::Panel;

/// The most tiles up and across.
const TILES: [u128; 2] = [48, 120];

/// A tile is run at so many steps each way. The number is odd, so that one pair is its middle.
const STEPS: i128 = 5;

/// The colours of each heat map, and how many of them its legend shows.
const SHADES: usize = 33;
const LEGEND_SHADES: usize = 5;

/// What one tile shows.
struct Tile {
    sides: [RangeInclusive<i128>; 2],
    result: f64,
    /// As a share of what is allowed, from −1 to 1.
    error: f64,
}

/// A table of two dimensions that allows an error, in tiles.
pub(super) struct SurfacePlot {
    axes: [RangeInclusive<i128>; 2],
    captions: [String; 2],
    accuracy: Accuracy,
    tiles: Vec<Tile>,
}

impl SurfacePlot {
    /// `None` for any other kind of table.
    pub fn new(given: &Builder, lookup: &Lookup) -> Option<Self> {
        let (axes, names): ([RangeInclusive<i128>; 2], [String; 2]) = match &given.points {
            Points::Surface(surface) => (surface.axes.clone(), surface.names.clone()),
            Points::Grid(domain) if domain.len() == 2 && has_small_wholes(given) => {
                (domain.clone().try_into().ok()?, Default::default())
            }
            _ => return None,
        };
        let value = |pair @ [x, y]: [i128; 2]| match &given.points {
            Points::Surface(surface) => surface.function.at(pair.map(|one| one as f64)),
            _ => given.columns[0].real(
                ((x - axes[0].start()) * length(&axes[1]) as i128 + y - axes[1].start()) as usize,
            ),
        };
        let accuracy: Accuracy = lookup.accuracy()?;
        let run = |pair: [i128; 2]| {
            let (result, value) = (lookup.get(&pair)?.pop()? as f64, value(pair));
            Some((
                result,
                (result - value)
                    / accuracy
                        .bound
                        .max(accuracy.relative_bound * value.abs())
                        .max(f64::MIN_POSITIVE),
            ))
        };
        let tile = |sides: [RangeInclusive<i128>; 2]| {
            let along = |axis: usize, step: i128| {
                sides[axis].start() + (sides[axis].end() - sides[axis].start()) * step / (STEPS - 1)
            };
            let runs: Vec<(f64, f64)> = (0..STEPS * STEPS)
                .map(|at| run([along(0, at / STEPS), along(1, at % STEPS)]))
                .collect::<Option<_>>()?;
            let error: f64 = runs
                .iter()
                .map(|&(_, error)| error)
                .max_by(|one, other| one.abs().total_cmp(&other.abs()))?;
            Some(Tile { sides, result: runs[runs.len() / 2].0, error })
        };
        let [rows, columns] = [0, 1].map(|axis| parts(&axes[axis], TILES[axis]));
        let all =
            rows.iter().flat_map(|row| columns.iter().map(|column| [row.clone(), column.clone()]));
        let tiles: Vec<Tile> = all.map(tile).collect::<Option<_>>()?;
        let caption = |axis: usize| match &names[axis][..] {
            "" => format!("{} argument", ["first", "second"][axis]),
            name => name.to_owned(),
        };
        Some(Self { axes, captions: [0, 1].map(caption), accuracy, tiles })
    }

    pub fn results_panel(&self) -> Panel {
        let [least, most] = [f64::min, f64::max]
            .map(|pick| self.tiles.iter().map(|tile| tile.result).fold(self.tiles[0].result, pick));
        let label = |share: f64| formatted(from_float((least + share * (most - least)).round()));
        self.heat_map(
            VIRIDIS,
            |tile| (tile.result - least) / (most - least).max(1.0),
            "lookup",
            label,
        )
    }

    pub fn error_panel(&self) -> Panel {
        let (meaning, unit) = match self.accuracy.relative_bound > 0.0 {
            true => ("error ÷ allowed error", 1.0),
            false => ("lookup − given", self.accuracy.bound),
        };
        // The gradient starts at red, which suits a result that is too high.
        self.heat_map(
            RED_BLUE,
            |tile| (1.0 - tile.error) / 2.0,
            meaning,
            |share| formatted(from_float((1.0 - 2.0 * share) * unit)),
        )
    }

    /// The panel in which each tile has the colour at its `share` of a gradient.
    fn heat_map(
        &self,
        gradient: Gradient,
        share: impl Fn(&Tile) -> f64,
        meaning: &str,
        label: impl Fn(f64) -> String,
    ) -> Panel {
        // Each argument is the middle of its stripe.
        let edges = |side: &RangeInclusive<i128>| {
            [from_whole(*side.start()) - ONE / 2, from_whole(*side.end()) + ONE / 2]
        };
        let [up, across] =
            [0, 1].map(|axis| Axis::linear(&self.captions[axis], edges(&self.axes[axis]), ONE));
        let mut panel = Panel::new(280, across, up);
        let shade =
            |tile: &Tile| (share(tile).clamp(0.0, 1.0) * (SHADES - 1) as f64).round() as usize;
        let colour = |shade: usize| format!("#{:x}", gradient.eval_rational(shade, SHADES));
        for own in 0..SHADES {
            let tiles = self.tiles.iter().filter(|tile| shade(tile) == own);
            let corners: Vec<[[Millionths; 2]; 2]> =
                tiles.map(|tile| [edges(&tile.sides[1]), edges(&tile.sides[0])]).collect();
            panel.rectangles(&colour(own), &corners);
        }
        panel.add_colour_to_legend("none", meaning);
        for own in (0..SHADES).step_by(SHADES / (LEGEND_SHADES - 1)) {
            panel.add_colour_to_legend(&colour(own), &label(own as f64 / (SHADES - 1) as f64));
        }
        panel
    }
}

/// Whether a list's results are whole, and so small that doubles keep their errors. Any other is
/// drawn as a curve.
fn has_small_wholes(given: &Builder) -> bool {
    let column = &given.columns[0];
    let is_small = |at: usize| column.real(at).abs() < LARGEST_MODELLED as f64;
    !given.has_float_curve && (0..column.count()).all(is_small)
}

/// A range in at most so many parts of nearly one length.
fn parts(range: &RangeInclusive<i128>, most: u128) -> Vec<RangeInclusive<i128>> {
    let count: u128 = length(range).min(most);
    let start = |part: u128| range.start() + (length(range) * part / count) as i128;
    (0..count).map(|part| start(part)..=start(part + 1) - 1).collect()
}
