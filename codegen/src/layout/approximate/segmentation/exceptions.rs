//! Exceptions: the few entries at an end that are too steep to fit, stored as they are.
//!
//! A gamma curve such as x^(1/2.2) has an infinite slope at 0. Uniform pieces would all have to be
//! as short as that end needs, so an array of its first few values can save many of them.
//! `uniform::with_exceptions` chooses the places, and this file has the layout.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::plan::Layout;
use crate::program::{Array, Body, Expr, Interval, Role};

/// The layout that tests for each end, and reads its value from an array.
pub(in crate::layout) struct Exceptions {
    /// The places that are left to `rest`.
    covered: Range<usize>,
    /// The values before those places, and the values after them.
    ends: [Option<Arc<Array>>; 2],
    rest: Plan,
}

impl Exceptions {
    /// `rest` takes the same indices, but is right only for those that are `covered`.
    pub fn new(values: &[i64], covered: Range<usize>, rest: Plan) -> Self {
        let stored = |end: &[i64]| {
            (!end.is_empty()).then(|| Arc::new(fields::plain_array(Arc::new(end.to_vec()))))
        };
        Self { ends: [&values[..covered.start], &values[covered.end..]].map(stored), covered, rest }
    }

    fn count(&self) -> usize {
        self.ends.iter().flatten().map(|array| array.items()).sum()
    }
}

impl Layout for Exceptions {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Range { start, end } = self.covered;
        body.explain(|| {
            let last = end - 1;
            format!(
                "The {} outside indices {start} to {last} are stored as they are.",
                role.plural()
            )
        });
        let index = body.bind("index", at[0].clone());
        let sides = [
            (index.is_below(start), 0, role.part("firsts", role.item, "the first {}")),
            (index.is_at_least(end), end, role.part("lasts", role.item, "the last {}")),
        ];
        body.block(role.item, |body| {
            for (array, (is_beyond, first, role)) in self.ends.iter().zip(sides) {
                let Some(array) = array else { continue };
                let place = (&index - first).within(Interval::below(array.items()));
                let value = match array.interval {
                    Interval { least, most } if least == most => least.into(),
                    _ => body.element(array, role, &(place * array.window)),
                };
                body.leave_if(is_beyond, value);
            }
            self.rest.item(body, role, &index)
        })
    }
}

impl fmt::Display for Exceptions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "exceptions/{}({})", self.count(), self.rest)
    }
}
