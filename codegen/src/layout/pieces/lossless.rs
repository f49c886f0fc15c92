//! Proposes lossless plans: uniform polynomial pieces, and a residual for each entry.
//!
//! This is predictive coding with random access. The polynomial predicts each value, and the
//! residual has only the few bits that the prediction misses. Each column of terms is itself a
//! sequence, and goes back to the search for a layout of its own.

use std::sync::Arc;

use super::forecast::{Effort, promising_formats};
use super::least_squares::{Bases, IntegerFit, LosslessFormat};
use super::{HornerFormat, HornerIntervals, Pieces, UniformPartition};
use crate::layout::exact::columns::ColumnStore;
use crate::layout::exact::{fields, ragged};
use crate::layout::plan::Extent;
use crate::layout::search::{LayoutKind, Search, pareto_combinations, pareto_front};
use crate::layout::{Plan, Values, packed_bytes, values_from};
use crate::program::Interval;

/// Past this many values fewer formats are fitted, and no fit is refined.
const LONG: usize = 1 << 17;

/// The promising plans with pieces and residuals.
///
/// `smallest` is the flash of the smallest plan without pieces. Pieces take many steps, so a plan
/// that is far larger than that would not be the faster either.
pub(in crate::layout) fn plans(values: &Values, smallest: usize, search: Search) -> Vec<Plan> {
    let max_bytes = (packed_bytes(values) * 15 / 16).min(2 * smallest);
    let effort = match search.is_outermost() {
        true if values.len() <= LONG => Effort::THOROUGH,
        true => Effort::BRIEF,
        false => Effort::LINES_ONLY,
    };
    let formats = promising_formats(values, max_bytes, &effort);
    formats
        .into_iter()
        .filter_map(|format| format_plans(values, format, search))
        .flatten()
        .collect()
}

/// Fits every piece in one format, and returns the best ways to store the terms and the residuals.
/// `None` if some part would not fit in 64 bits.
fn format_plans(values: &Values, format: LosslessFormat, search: Search) -> Option<Vec<Plan>> {
    let length: usize = 1 << format.shift;
    let bases = Bases::new(values.len(), format.shift);
    let fit = |piece: &[i64]| {
        let basis = bases.of(piece);
        let fit = basis.fit(piece, &basis.projections(piece), format);
        if values.len() <= LONG { format.refined(piece, fit) } else { fit }
    };
    let (fits, horner): (Vec<IntegerFit>, HornerFormat) =
        (values.chunks(length).map(fit).collect(), format.horner());
    if !fits.iter().all(|fit| horner.can_evaluate(&fit.terms)) {
        return None;
    }
    let on_piece = |fit: &IntegerFit| {
        let (intercept, higher_terms) = (fit.intercept, horner.without_constant(&fit.terms));
        let sums =
            (0..length as i64).map(move |offset| intercept + i128::from(higher_terms.at(offset)));
        sums.map(|sum| sum >> horner.fraction_bits[0])
    };
    let mut curve = Interval::NONE;
    let residual = |(&value, on_curve): (&i64, i128)| {
        curve = curve.union(Interval::only(on_curve));
        i128::from(value) - on_curve
    };
    let residuals = values_from(values.iter().zip(fits.iter().flat_map(on_piece)).map(residual))?;

    let (deeper, extent) = (search.deeper().without(LayoutKind::Bitmap), Extent::of(values));
    let term_plans =
        |degree: usize| Some(deeper.plans(&values_from(fits.iter().map(|fit| fit.term(degree)))?));
    let mut parts: Vec<Vec<Plan>> = (0..=format.degree).map(term_plans).collect::<Option<_>>()?;
    parts.push(
        [fields::plans(&residuals, search.target), ragged::plans(&residuals, format.shift, search)]
            .concat(),
    );

    // An x that fills whole bytes lets a product drop its low bytes, with no shift.
    let x_bits =
        if search.target.is_bytewise() { format.shift.next_multiple_of(8) } else { format.shift };
    let (partition, format) =
        (Arc::new(UniformPartition::of_bits(format.shift)), HornerFormat { x_bits, ..horner });
    let intervals = HornerIntervals::of_values(&format, curve);
    let build = |mut terms: Vec<Plan>| {
        let (residuals, columns) = (terms.pop(), ColumnStore::apart(terms));
        let pieces = Pieces { partition: partition.clone(), format, intervals, columns, residuals };
        Plan::new(pieces, &extent, search.target)
    };
    Some(pareto_front(
        pareto_combinations(&parts).into_iter().filter_map(build).collect(),
        |plan| plan.cost,
    ))
}
