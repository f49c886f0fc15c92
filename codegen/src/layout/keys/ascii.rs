//! A fast path for tables of all Unicode: a plain array for ASCII, ahead of any other layout.
//!
//! A code point below 128 then takes one read, and any other an extra test. The cost model prices
//! the slowest lookup, so the search would never keep this layout. But most text is mostly ASCII,
//! so `pack` adds it to its choice afterwards, if the budgets allow.

use std::fmt;
use std::sync::Arc;

use crate::Target;
use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::plan::Layout;
use crate::program::{Array, Body, Expr, Interval, Role};

const ASCII: usize = 0x80;
const CODE_POINTS: usize = char::MAX as usize + 1;

/// The layout. `all` still covers every code point.
struct AsciiFirst {
    ascii: Arc<Array>,
    all: Plan,
}

/// Puts the fast path ahead of the plan `all`. `value` gives the table's value at each of its
/// `indices`. `None` unless those are the code points, `all` takes several reads, and the target
/// predicts branches.
pub(crate) fn with_ascii_first(
    indices: Interval,
    value: impl Fn(usize) -> i64,
    all: &Plan,
    target: Target,
) -> Option<Plan> {
    let is_unicode = indices == Interval::below(CODE_POINTS) && all.axes() == 1;
    if !target.predicts_branches() || !is_unicode || all.cost.loads < 2 {
        return None;
    }
    let ascii = Arc::new(fields::plain_array(Arc::new((0..ASCII).map(value).collect())));
    Plan::new(AsciiFirst { ascii, all: all.clone() }, all.extent(), target)
}

impl Layout for AsciiFirst {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| "ASCII takes one read, from an array of its own.".to_owned());
        let point = body.bind("point", at[0].clone());
        body.block(role.item, |body| {
            let ascii = body.element(
                &self.ascii,
                role.part("ascii", role.item, "the {} for ASCII"),
                &(point.within(Interval::below(ASCII)) * self.ascii.window),
            );
            body.leave_if(point.is_below(ASCII), ascii);
            self.all.item(body, role, &point)
        })
    }
}

impl fmt::Display for AsciiFirst {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ascii-first({})", self.all)
    }
}
