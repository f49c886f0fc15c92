//! The steps that write a whole sequence into memory, from as short a source file as can be had.
//!
//! No entry has to be found by itself, so the sequence is one coded block, with no index. A table
//! with a pattern, such as a polynomial or a CRC, may be shorter still in an exact layout, which is
//! then read at each index in turn.

use super::model::Budget;
use super::sequence::Sequence;
use super::sequence_decoder::{Decoded, SequenceDecoder};
use crate::layout::{Plan, Values, table_plans};
use crate::program::{Body, Expr, IntType, Interval, Loop, Program, Role, TextUse};
use crate::{Target, cost};

/// A way to store a sequence that is only ever read from its first entry to its last.
pub(crate) struct Filler(Method);

enum Method {
    Coded(Box<SequenceDecoder>),
    Exact(Plan),
}

impl Filler {
    /// The shortest way for these values.
    pub fn new(values: &Values, target: Target) -> Self {
        let budget = Budget { target, is_source: true };
        let coded =
            SequenceDecoder::all(Sequence::of_entries(values, values.len(), budget), budget);
        let coded = coded.into_iter().map(|decoder| Method::Coded(Box::new(decoder)));
        let exact = table_plans(values, &[values.len()], target).into_iter().map(Method::Exact);
        let priced = |filler: Self| {
            let mut program = Program::unexplained(target.narrowest());
            let function = program.function(&[], |body, _| {
                body.take_text(TextUse::Elements(IntType::holding(Interval::of(values), u8::BITS)));
                filler.write(body, Role::VALUES, |body, index, value| body.write_at(index, value));
                0.into()
            });
            Some((budget.size(cost::estimate(&program, &function, target)?), filler))
        };
        let all = exact.chain(coded).map(Self).filter_map(priced);
        all.min_by_key(|&(size, _)| size).expect("an exact layout has at most 64 bits").1
    }

    /// Writes a loop over the entries. `store` adds the steps for one, from its index and its value.
    pub fn write(
        &self,
        body: &mut Body<'_>,
        role: Role,
        store: impl Fn(&mut Body<'_>, &Expr, &Expr),
    ) {
        let decoder: &SequenceDecoder = match &self.0 {
            Method::Coded(decoder) => decoder,
            Method::Exact(plan) => {
                return body.count_up("at", &plan.length().into(), |body, index| {
                    let value: Expr = plan.item(body, role, index);
                    store(body, index, &value);
                });
            }
        };
        let length: usize = decoder.sequence.length() as usize;
        let indices = Interval::below(length);
        let filled: Expr = body.variable("filled", Interval::below(length + 1), 0.into());
        let store_new = |body: &mut Body<'_>, Decoded { value, end }: &Decoded| {
            if !decoder.sequence.has_runs() {
                return store(body, &(end - 1).within(indices), value);
            }
            body.repeat_as(Loop::Averaging(1), filled.is_below(end), length as u32, |body| {
                store(body, &filled.within(indices), value);
                body.assign(&filled, &filled + 1);
            });
        };
        decoder.walk(body, role, [&0.into(), &0.into()], |end| end.is_below(length), store_new);
    }
}
