//! A plain array for ASCII, ahead of any layout of all Unicode.
//!
//! It makes the slowest lookup slower, so no search would keep it. But most text is mostly ASCII.

use std::fmt;
use std::rc::Rc;

use super::plan::{Extent, Layout};
use super::{Plan, Values, fields};
use crate::Target;
use crate::program::{Array, Body, Expr, Role};

const ASCII: usize = 0x80;
const CODE_POINTS: usize = char::MAX as usize + 1;

struct AsciiFirst {
    ascii: Rc<Array>,
    all: Plan,
}

/// `None` unless the table has an entry for each code point, and the plan could gain.
pub(crate) fn with_ascii_first(values: &Values, all: &Plan, target: Target) -> Option<Plan> {
    if !target.predicts_branches()
        || values.len() != CODE_POINTS
        || all.axes() != 1
        || all.cost.loads < 2
    {
        return None;
    }
    let ascii = Rc::new(fields::plain_array(Rc::new(values[..ASCII].to_vec())));
    Plan::new(AsciiFirst { ascii, all: all.clone() }, &Extent::of(values), target)
}

impl Layout for AsciiFirst {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| "ASCII takes one read, from an array of its own.".to_owned());
        let point = body.bind("point", at[0].clone());
        body.block(role.item, |body| {
            let ascii = body.element(
                &self.ascii,
                role.part("ascii", role.item, "the {} for ASCII"),
                &point,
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
