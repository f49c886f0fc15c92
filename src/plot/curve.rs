//! The panels of a table's values and of its lookup's error.
//!
//! One pass over the table runs the proved lookup at each argument, and feeds three envelopes: the
//! given values, the results, and their differences. A formula over a wide domain is sampled.

use std::ops::RangeInclusive;

use dabiao_codegen::builder::{Builder, ColumnNumbers, Formula, FormulaDomain, Points, length};
use dabiao_codegen::{Accuracy, Lookup};

use super::axis::Axis;
use super::envelope::{self, Envelope};
use super::number::{DisplayUnit, Millionths, ONE, formatted, from_float, from_whole};
use super::panel::{Panel, Pen, WIDTH};
use crate::sources::compiled::tabulate::grid_point;

const GIVEN: Pen = Pen::solid("#90d743", 5.0);
const RESULT: Pen = Pen::solid("#31688e", 1.2);
const BOUND: Pen = Pen { is_dashed: true, ..Pen::solid("#d84315", 1.5) };

/// A bound of more than this many times the largest error is left out, since showing it would
/// flatten the error to a line.
const LOOSEST_BOUND: i128 = 20;

/// A formula is drawn from at most so many arguments, which is 1,400 for each pixel.
const MAX_SAMPLES: usize = 1 << 20;

/// The kind of numbers along one axis. Whole ones are held exactly, and have whole ticks.
#[derive(Clone, Copy)]
enum NumberKind {
    Whole,
    Floats(DisplayUnit),
}

/// A table's values, results and errors, each reduced to the width of a panel.
pub(super) struct CurvePlot<'a> {
    lookup: &'a Lookup,
    /// `None` for an exact lookup.
    accuracy: Option<Accuracy>,
    /// The first and the last x: the argument, or for several dimensions the position.
    span: [Millionths; 2],
    /// The kind of the arguments, and their caption.
    x_axis: (NumberKind, String),
    y_kind: NumberKind,
    given: Envelope,
    results: Envelope,
    errors: Envelope,
}

impl NumberKind {
    fn new(has_floats: bool, numbers: impl Iterator<Item = f64>) -> Self {
        let largest = || numbers.map(f64::abs).fold(0.0, f64::max);
        if has_floats { Self::Floats(DisplayUnit::for_size(largest())) } else { Self::Whole }
    }

    fn unit(self) -> DisplayUnit {
        if let Self::Floats(unit) = self { unit } else { DisplayUnit::ONE }
    }

    fn axis(self, name: &str, ends: [Millionths; 2]) -> Axis {
        let finest: Millionths = if let Self::Whole = self { ONE } else { 1 };
        Axis::linear(&self.unit().caption(name), ends, finest)
    }
}

impl<'a> CurvePlot<'a> {
    pub fn new(given: &Builder, lookup: &'a Lookup) -> Self {
        match &given.points {
            Points::Formula(formula) => Self::of_formula(formula, given.has_float_curve, lookup),
            Points::Grid(domain) => Self::of_grid(domain, given, lookup),
            Points::Keys(_) | Points::Texts(_) | Points::Surface(_) => {
                unreachable!("these have no curve")
            }
        }
    }

    fn of_formula(formula: &Formula, has_floats: bool, lookup: &'a Lookup) -> Self {
        let samples: Vec<(i128, f64)> = formula.samples(MAX_SAMPLES).collect();
        let takes_float: bool = matches!(formula.arguments, FormulaDomain::Floats(_));
        let x_kind = NumberKind::new(takes_float, formula.ends().into_iter());
        let y_kind = NumberKind::new(has_floats, samples.iter().map(|&(_, value)| value));
        let span: [Millionths; 2] = formula.ends().map(|end| x_kind.unit().of(end));
        let name: &str = if takes_float { "argument" } else { "index" };
        let mut curve = Self::empty(lookup, span, samples.len(), (x_kind, name.to_owned()), y_kind);
        for (argument, value) in samples {
            curve.push(&[argument], value, y_kind.unit().of(value));
        }
        curve
    }

    fn of_grid(domain: &[RangeInclusive<i128>], given: &Builder, lookup: &'a Lookup) -> Self {
        // A default comes after the entries.
        let column = &given.columns[0];
        let entries: usize = column.count() - usize::from(given.has_default);
        let sizes: Vec<String> = domain.iter().map(|range| length(range).to_string()).collect();
        let (start, name): (i128, String) = match domain {
            [only] => (*only.start(), "index".to_owned()),
            _ => (0, format!("position among {}, in row-major order", sizes.join(" × "))),
        };
        let y_kind =
            NumberKind::new(given.has_float_curve, (0..entries).map(|place| column.real(place)));
        let span: [Millionths; 2] = [start, start + entries as i128 - 1].map(from_whole);
        let mut curve = Self::empty(lookup, span, entries, (NumberKind::Whole, name), y_kind);
        for place in 0..entries {
            let drawn: Millionths = match (&column.numbers, y_kind) {
                (ColumnNumbers::Whole(all), NumberKind::Whole) => from_whole(all[place]),
                _ => y_kind.unit().of(column.real(place)),
            };
            curve.push(&grid_point(domain, place)[..domain.len()], column.real(place), drawn);
        }
        curve
    }

    fn empty(
        lookup: &'a Lookup,
        span: [Millionths; 2],
        length: usize,
        x_axis: (NumberKind, String),
        y_kind: NumberKind,
    ) -> Self {
        let [given, results, errors] = [(); 3].map(|()| Envelope::new(span, length, WIDTH));
        Self { lookup, accuracy: lookup.accuracy(), span, x_axis, y_kind, given, results, errors }
    }

    /// Adds the next value, with the lookup's result and error there. `drawn` is the value in the
    /// units of the axis.
    fn push(&mut self, arguments: &[i128], value: f64, drawn: Millionths) {
        // The verifier has shown that an exact lookup gives back its values.
        let answer: Option<i128> = self.accuracy.and_then(|_| self.lookup.get(arguments)?.pop());
        let (result, error): (Millionths, f64) = match (answer, self.y_kind) {
            (None, _) => (drawn, 0.0),
            (Some(whole), NumberKind::Whole) => {
                (from_whole(whole), (from_whole(whole) - drawn) as f64 / ONE as f64)
            }
            (Some(bits), NumberKind::Floats(unit)) => {
                let float: f64 = f32::from_bits(bits as u32).into();
                (unit.of(float), float - value)
            }
        };
        self.given.push(drawn);
        self.results.push(result);
        self.errors.push(match self.relative_accuracy() {
            Some(allowed) => {
                from_float(error / allowed.bound.max(allowed.relative_bound * value.abs()))
            }
            None => self.error_unit().of(error),
        });
    }

    /// The accuracy, if it has a relative bound. No one line could show that bound, so each error
    /// is then drawn as a fraction of what is allowed at its point.
    fn relative_accuracy(&self) -> Option<Accuracy> {
        self.accuracy.filter(|accuracy| accuracy.relative_bound > 0.0)
    }

    fn error_unit(&self) -> DisplayUnit {
        let allowed = self.accuracy.map(|accuracy| accuracy.bound);
        NumberKind::new(matches!(self.y_kind, NumberKind::Floats(_)), allowed.into_iter()).unit()
    }

    pub fn values_panel(&self) -> Panel {
        let both = [self.given.ends(), self.results.ends()];
        let y_axis: Axis = self.y_kind.axis("value", envelope::ends(both.into_iter().flatten()));
        let mut panel = Panel::new(280, self.x_axis(), y_axis);
        for (pen, series, meaning) in
            [(GIVEN, &self.given, "given"), (RESULT, &self.results, "lookup")]
        {
            panel.series(pen, series);
            panel.add_line_to_legend(pen, meaning);
        }
        panel
    }

    pub fn error_panel(&self) -> Panel {
        let (caption, bound): (String, Option<Millionths>) = match self.relative_accuracy() {
            Some(_) => ("error ÷ allowed error".to_owned(), Some(ONE)),
            None => {
                let unit: DisplayUnit = self.error_unit();
                (unit.caption("error"), self.accuracy.map(|accuracy| unit.of(accuracy.bound)))
            }
        };
        let [least, most] = self.errors.ends();
        let largest: Millionths = most.max(-least);
        let shown = bound.filter(|&bound| bound <= largest.max(ONE) * LOOSEST_BOUND);
        let reach: Millionths = Some(shown.unwrap_or(largest)).filter(|&r| r > 0).unwrap_or(ONE);
        let mut panel = Panel::new(170, self.x_axis(), Axis::linear(&caption, [-reach, reach], 1));
        panel.series(RESULT, &self.errors);
        panel.add_line_to_legend(RESULT, "lookup − given");
        if let Some(bound) = shown {
            panel.level(BOUND, bound);
            panel.level(BOUND, -bound);
            panel.add_line_to_legend(BOUND, &format!("allowed: ±{}", formatted(bound)));
        } else if bound.is_some() {
            panel.add_line_to_legend(BOUND, "allowed: far beyond this scale");
        }
        panel
    }

    fn x_axis(&self) -> Axis {
        self.x_axis.0.axis(&self.x_axis.1, self.span)
    }
}
