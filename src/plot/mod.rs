//! The picture behind `pack --plot` and Python's `Packed.plot`: one SVG file with three panels.
//!
//! ```text
//! values   the given values, and the lookup's results over them     curve
//! error    result − value, between the bounds that are allowed      curve
//! costs    each layout's flash against its cycles                   costs
//! ```
//!
//! For a `surface`, the first two are heat maps. For a font, a sheet of its `glyphs` takes their place.
//!
//! A table may have 2²⁴ entries, so `envelope` first reduces each series to its least and greatest
//! value in each column of pixels. `axis` chooses the ticks, `panel` places marks within a frame,
//! and `svg` writes the elements. All coordinates are in the fixed point of `number`.
//!
//! No charting crate is used. plotters 0.3 places points through `f64`, which draws 2⁶⁴ − 4 and 2⁶⁴
//! − 1 at the same pixel, so the error of a 64-bit table would vanish. Its SVG also has no
//! tooltips, which are what name each layout's dot here.

mod axis;
mod costs;
mod curve;
mod envelope;
mod glyphs;
mod number;
mod panel;
mod surface;
pub(crate) mod svg;

use dabiao_codegen::builder::{Builder, Points, Scalar};
use dabiao_codegen::{Lookup, Target, TradeOffs};
use textwrap::WordSplitter;

use crate::options::{Message, Setting, message};
use crate::sources::packing::{LayoutSearch, Packing};
use crate::sources::{Error, Spec};
use curve::CurvePlot;
use glyphs::GlyphSheet;
use surface::SurfacePlot;
use svg::Anchor;

/// The margins around the panels. The left holds the labels of an axis, and the top the title and
/// the summary.
const LEFT: usize = 110;
const RIGHT: usize = 40;
const TOP: usize = 70;

/// The most letters in the title, and in a line of the summary.
const LONGEST_TITLE: usize = 84;
const LONGEST_LINE: usize = 104;

/// The option that asks for a picture. It is no part of a spec.
const PLOT: Setting = Setting::named("PLOT");

/// All that the picture of one table shows.
pub(crate) struct Plot<'a> {
    name: String,
    given: &'a Builder,
    target: Target,
    trade_offs: &'a TradeOffs<'a>,
    /// The lookup of the chosen layout.
    lookup: &'a Lookup,
}

/// Checks that the table is one curve of numbers, or a font. The error says why it has no picture.
pub(crate) fn check(given: &Builder) -> Result<(), Error> {
    let reason: Message = match (&given.points, &given.columns[..]) {
        _ if given.font.is_some() => return Ok(()),
        (Points::Keys(_) | Points::Texts(_), _) => without_curve("keys"),
        (_, [field]) if field.scalar == Some(Scalar::Text) => without_curve("texts"),
        (_, [_, _, ..]) => message!("this is a record; plot one {} at a time", Spec::COLUMN),
        (_, [field]) if field.scalar == Some(Scalar::Label) => without_curve("labels"),
        (_, [field])
            if matches!(field.scalar, Some(Scalar::Float(_))) && !given.has_float_curve =>
        {
            message!("these are exact floats; allow an error, or try {}", Spec::SCALE)
        }
        (_, [field]) if !field.dont_care.is_empty() => {
            message!("{} leaves gaps in this one", Spec::DONT_CARE)
        }
        _ => return Ok(()),
    };
    Err(Error::usage(message!("{} draws one curve, but {}", PLOT, reason)))
}

fn without_curve(what: &str) -> Message {
    message!("these are {what}; {} lists their layouts", Setting::named("REPORT"))
}

impl<'a> Plot<'a> {
    /// The plot of a finished search. The values must have passed the [`check`].
    pub fn of(
        spec: &Spec,
        packing: &'a Packing,
        search: &'a LayoutSearch<'_>,
    ) -> Result<Self, Error> {
        Ok(Self {
            name: spec.table_name(),
            given: &packing.loaded.builder,
            target: search.target(),
            trade_offs: search.trade_offs(),
            lookup: search.lookup()?,
        })
    }

    pub fn to_svg(&self) -> String {
        let costs = costs::panel(self.trade_offs, self.target);
        let (summary, (panels, height)) = match (&self.given.font, &self.given.points) {
            (Some(font), Points::Keys(keys)) => {
                let sheet = GlyphSheet::new(font, keys.iter().map(|key| *key.start()), self.lookup);
                let ((glyphs, above), (costs, below)) = (sheet.to_svg(), panel::stacked(&[costs]));
                let both: String =
                    format!("{glyphs}<g transform=\"translate(0 {above})\">\n{costs}</g>\n");
                (sheet.summary(), (both, above + below))
            }
            _ => {
                let [values, error] = match SurfacePlot::new(self.given, self.lookup) {
                    Some(surface) => [surface.results_panel(), surface.error_panel()],
                    None => {
                        let curve = CurvePlot::new(self.given, self.lookup);
                        [curve.values_panel(), curve.error_panel()]
                    }
                };
                let exact = || "Checked on every input: each result is exact.".to_owned();
                let summary: String =
                    self.lookup.accuracy().map_or_else(exact, |all| all.to_string());
                (summary, panel::stacked(&[values, error, costs]))
            }
        };
        let (corner, size) =
            ([-(LEFT as i32), -(TOP as i32)], [LEFT + panel::WIDTH + RIGHT, TOP + height]);
        svg::document(&self.title(), corner, size, &(under_title(&summary) + &panels))
    }

    fn title(&self) -> String {
        let layout = self.trade_offs.chosen().map_or(String::new(), |one| format!(": {one}"));
        shortened(&format!("{}{layout}", self.name), LONGEST_TITLE)
    }
}

/// The text under the title, in two lines at most.
fn under_title(summary: &str) -> String {
    let options = textwrap::Options::new(LONGEST_LINE);
    let wrapped = textwrap::wrap(summary, options.word_splitter(WordSplitter::NoHyphenation));
    let rest: String = wrapped[1..].join(" ");
    let lines = [(&*wrapped[0], -20.0), (&rest, -4.0)].into_iter();
    (lines.filter(|(line, _)| !line.is_empty()))
        .map(|(line, y)| svg::text([0.0, y], Anchor::Start, &shortened(line, LONGEST_LINE)))
        .collect()
}

fn shortened(text: &str, max_letters: usize) -> String {
    match text.char_indices().nth(max_letters) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}
