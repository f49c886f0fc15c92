//! The function that writes a whole array into memory, from as short a source file as can be had.
//!
//! No entry has to be found by itself, so the array is one coded block, with no index, and a part of
//! it may be a [copy](super::copies) of what has been written. A table with a pattern, such as a
//! polynomial or a CRC, may be shorter still in an exact layout, which is then read at each index.

use std::sync::Arc;

use super::copies::FIRST_DISTANCE;
use super::model::Budget;
use super::sequence_decoder::{Decoded, SequenceDecoder};
use super::transform::{SymbolKind, Transform, Transformed};
use crate::layout::{Plan, Values, table_plans};
use crate::program::{
    Array, Body, Expr, Function, IntType, Interval, Loop, Program, Role, TextUse,
};
use crate::{Target, cost};

/// A way to store an array that is only ever read from its first entry to its last.
pub(crate) struct Filler {
    method: Method,
    memory: FilledArray,
}

enum Method {
    Coded(Box<SequenceDecoder>),
    Exact(Plan),
}

/// The array as the function reads and writes it.
#[derive(Clone, Copy)]
struct FilledArray {
    element: IntType,
    /// The elements of one entry. A number of 64 bits is stored as two, and is best coded whole.
    parts: usize,
    /// The number of entries.
    length: usize,
}

impl Filler {
    /// The shortest way for an array that has these bytes.
    pub fn new(array: &Array, bytes: &[u8], target: Target) -> Self {
        let is_wide: bool =
            (array.element, array.window, array.length % 2) == (IntType::unsigned(32), 2, 0);
        let (entry, parts) =
            if is_wide { (IntType { bits: 64, is_signed: true }, 2) } else { (array.element, 1) };
        let values: Values = Arc::new(entry.elements_of(bytes).map(|value| value as i64).collect());
        let memory = FilledArray { element: array.element, parts, length: values.len() };

        // Clues gain less on what is left beside copies, so the two kinds are not compared until
        // both are coded.
        let budget = Budget { target, is_source: true };
        let plain =
            SequenceDecoder::all(Transformed::of_entries(&values, values.len()), f64::MAX, budget);
        let copied = SequenceDecoder::all(Transformed::with_copies(&values), f64::MAX, budget);
        let coded = plain.into_iter().chain(copied).map(|decoder| Method::Coded(Box::new(decoder)));
        let exact = table_plans(&values, &[values.len()], target).into_iter().map(Method::Exact);
        let priced = |method: Method| {
            let (filler, mut program) =
                (Self { method, memory }, Program::unexplained(target.narrowest()));
            let function: Function = filler.function(&mut program, Role::VALUES);
            Some((budget.size(cost::estimate(&program, &function, target)?), filler))
        };
        let all = exact.chain(coded).filter_map(priced);
        all.min_by_key(|&(size, _)| size).expect("an exact layout has at most 64 bits").1
    }

    /// Builds the function. Its result means nothing.
    pub fn function(&self, program: &mut Program, role: Role) -> Function {
        program.function(&[], |body, _| {
            body.take_text(TextUse::Elements(self.memory.element));
            match &self.method {
                Method::Coded(decoder) => self.memory.decode(body, role, decoder),
                Method::Exact(plan) => body.count_up("at", &plan.length().into(), |body, index| {
                    let value: Expr = plan.item(body, role, index);
                    self.memory.store(body, index, &value);
                }),
            }
            0.into()
        })
    }
}

impl FilledArray {
    /// Writes the loop over all tokens.
    fn decode(self, body: &mut Body<'_>, role: Role, decoder: &SequenceDecoder) {
        let (transform, indices) =
            (decoder.sequence.form.transform, Interval::below(self.length + 1));
        let filled: Expr = body.variable("filled", indices, 0.into());
        let distance: Expr = body.variable("distance", indices, FIRST_DISTANCE.into());
        let take = |body: &mut Body<'_>, token: &Decoded| {
            if transform.has_copies() {
                return self.take_or_copy(body, decoder, token, &distance);
            }
            decoder.undo(body, token);
            if !transform.has_runs() {
                return self.store(body, &(&token.end - 1), &token.value);
            }
            body.repeat_as(
                Loop::Averaging(1),
                filled.is_below(&token.end),
                self.length as u32,
                |body| {
                    self.store(body, &filled, &token.value);
                    body.assign(&filled, &filled + 1);
                },
            );
        };
        decoder.walk(body, role, [&0.into(), &0.into()], |end| end.is_below(self.length), take);
    }

    /// Writes the steps for a token that is one entry, the length of a copy, or a new distance.
    fn take_or_copy(
        self,
        body: &mut Body<'_>,
        decoder: &SequenceDecoder,
        token: &Decoded,
        distance: &Expr,
    ) {
        let (Decoded { symbol, number, value, end, .. }, sequence) = (token, &*decoder.sequence);
        let is_copy = symbol.is_below(sequence.first_symbol(SymbolKind::Value));
        let is_distance = symbol.is_at_least(sequence.first_symbol(SymbolKind::Distance));
        body.assign(
            distance,
            body.choice(is_distance.clone(), number.within(distance.interval), distance),
        );
        let count: Expr = body.choice(
            is_copy.clone(),
            number.within(end.interval),
            body.choice(is_distance, 0, 1),
        );
        let stop: Expr = body.define("stop", (end + count).within(end.interval));
        body.repeat_as(Loop::Averaging(1), end.is_below(&stop), self.length as u32, |body| {
            let load =
                |back: usize| self.load(body, &(end - distance - back)).within(value.interval);
            let (copied, own): (Expr, Expr) = match sequence.form.transform {
                Transform::CopiedEntries => (load(0), number.clone()),
                _ => (value + load(0) - load(1), value + number),
            };
            body.assign(
                value,
                body.choice(is_copy, copied.within(value.interval), own.within(value.interval)),
            );
            self.store(body, end, value);
            body.assign(end, end + 1);
        });
    }

    /// The index of the first element of an entry.
    fn place(self, index: &Expr) -> Expr {
        index.within(Interval::below(self.length)) * self.parts
    }

    fn store(self, body: &mut Body<'_>, index: &Expr, value: &Expr) {
        (0..self.parts)
            .for_each(|part| body.write_at(self.place(index) + part, value >> (32 * part)));
    }

    fn load(self, body: &Body<'_>, index: &Expr) -> Expr {
        let part = |part: usize| body.element_at(self.place(index) + part, self.element);
        if self.parts == 1 {
            part(0)
        } else {
            (part(0) | (part(1) << 32)).cast(IntType { bits: 64, is_signed: true })
        }
    }
}
