//! The few entries at an end that are too steep to fit, stored as they are.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::plan::Layout;
use crate::program::{Array, Body, Expr, Interval, Role};

pub(in crate::layout) struct Exceptions {
    covered: Range<usize>,
    /// Those before and those after.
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
            format!("The {} outside {start} to {last} are stored as they are.", role.name)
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
