//! Squeezes the places by a shift and a subtraction, so that fewer uniform pieces cover them.
//!
//! A piece that is found by a shift has a power of two for its length, which may waste nearly half
//! of what a polynomial could follow. Say that there are 16,384 places, and a cubic can follow
//! 3,000. Pieces of 2,048 make eight. But `place - (place >> 2)` leaves 12,288 places, so six such
//! pieces will do, each for about 2,731 of the old places.
//!
//! This serves sampled bounds. Listed ones get the same from `uniform::scaled`, by a product.

use std::fmt;
use std::rc::Rc;

use super::{ErrorBounds, SampledBounds, intersection};
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::program::{Body, Expr, Interval, Role};

/// The layout in which the place loses one part in 2^`bits`.
struct Squeezed {
    bits: u32,
    values: Plan,
}

/// The plans that `pieces` gives for the bounds, once they have lost one part in 2^`bits`.
pub(in crate::layout) fn plans(
    bounds: &SampledBounds,
    bits: u32,
    search: Search,
    pieces: impl Fn(&SampledBounds) -> Vec<Plan>,
) -> Vec<Plan> {
    let (squeezed, whole) = (|place: usize| place - (place >> bits), bounds.clone());
    // One or two old places come to each new one, which allows what they all do.
    let interval_at = move |place: usize| {
        let first: usize = (place << bits) / ((1 << bits) - 1);
        let sources = first.saturating_sub(1)..whole.length.min(first + 2);
        let own = sources.filter(|source| source - (source >> bits) == place);
        own.filter_map(|source| whole.at(source)).reduce(intersection)
    };
    let Some(shorter) =
        bounds.remapped(squeezed(bounds.length - 1) + 1, squeezed, Rc::new(interval_at))
    else {
        return Vec::new();
    };
    search.compose(&bounds.extent(), [pieces(&shorter)], |[values]| Squeezed { bits, values })
}

impl Layout for Squeezed {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "The index is scaled by {}/{}, so that fewer pieces cover its range.",
                (1 << self.bits) - 1,
                1 << self.bits
            )
        });
        let place: Expr = body.bind("place", at[0].clone());
        let squeezed =
            (&place - (&place >> self.bits)).within(Interval::below(self.values.length()));
        let squeezed: Expr = body.bind("squeezed", squeezed);
        self.values.value(body, role, &[squeezed])
    }
}

impl fmt::Display for Squeezed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "squeezed({})", self.values)
    }
}
