//! A [`Sequence`] that has been encoded, and the loop that decodes one of its blocks.
//!
//! ```text
//! while some entry is still wanted:
//!     symbol = the coder's next one
//!     number = lows[symbol] + the next widths[symbol] raw bits
//!     undo the transform: this changes `value`, moves `end` past more entries, or both
//! ```

use std::fmt;
use std::sync::Arc;

use super::arithmetic::ArithmeticCode;
use super::huffman::HuffmanCode;
use super::model::{Budget, Coder, Model};
use super::sequence::{ClueSources, Sequence};
use super::stream::{BitReader, BlockStream};
use super::transform::{SymbolKind, Transform, Transformed};
use crate::layout::Plan;
use crate::program::{Body, Condition, Expr, Interval, Role};

/// Clues may help one transform more than another. So a second is tried too, unless it starts out
/// larger than the first by more than this factor.
const MAX_HANDICAP: f64 = 1.3;

/// The stream, the index and the tables for one sequence and one coder.
pub(super) struct SequenceDecoder {
    pub sequence: Arc<Sequence>,
    /// `None` if there is only one bin.
    coder: Option<Box<dyn Coder>>,
    stream: BlockStream,
    starts: Plan,
    /// The value before each block.
    befores: Plan,
    lows: Plan,
    widths: Plan,
    numbers: Interval,
    slopes: Interval,
}

/// The variables of the loop, in a turn that has just read a token.
pub(super) struct Decoded {
    pub symbol: Expr,
    pub number: Expr,
    /// The value of the last entry that has been decoded.
    pub value: Expr,
    /// The index of the entry after that.
    pub end: Expr,
    /// The last difference.
    slope: Expr,
}

impl SequenceDecoder {
    /// Each coder, for the most promising of these forms of one table. None is taken whose size
    /// without clues would be above `max_bits`.
    pub fn all(
        forms: impl IntoIterator<Item = Transformed>,
        max_bits: f64,
        budget: Budget,
    ) -> Vec<Self> {
        let mut forms: Vec<Sequence> =
            forms.into_iter().map(|form| Sequence::new(form, budget)).collect();
        forms.sort_by(|one, other| one.estimate.total_cmp(&other.estimate));
        let most: f64 =
            forms.first().map_or(0.0, |best| max_bits.min(best.estimate * MAX_HANDICAP));
        let mut all: Vec<Self> = Vec::new();
        for sequence in forms.into_iter().take(2).filter(|one| one.estimate <= most).map(Arc::new) {
            let with = |coder: Option<Box<dyn Coder>>| Self::new(sequence.clone(), coder, budget);
            let Some(small) = ArithmeticCode::new(&*sequence, budget) else {
                all.push(with(None));
                continue;
            };
            all.extend(
                HuffmanCode::new(&*sequence, budget).map(|quick| with(Some(Box::new(quick)))),
            );
            all.push(with(Some(Box::new(small))));
        }
        all
    }

    fn new(sequence: Arc<Sequence>, coder: Option<Box<dyn Coder>>, budget: Budget) -> Self {
        let stream = BlockStream::new(&*sequence, coder.as_deref());
        Self {
            starts: budget.plan(stream.starts.iter().copied()),
            befores: budget
                .plan((0..sequence.blocks()).map(|block| sequence.form.start_of(block).1)),
            lows: budget.plan(sequence.bins.iter().map(|bin| bin.least)),
            widths: budget.plan(sequence.bins.iter().map(|bin| bin.width.into())),
            numbers: sequence
                .form
                .tokens
                .iter()
                .map(|token| Interval::only(token.number))
                .fold(Interval::NONE, Interval::union),
            slopes: sequence.form.slopes(),
            sequence,
            coder,
            stream,
        }
    }

    /// Writes the loop over a block whose first entry has the index `first`. It goes on while
    /// `is_wanted` holds of the next index, which must be so at the start. `take` adds the steps for a
    /// token, which have to move `end`. Returns the last value.
    pub fn walk(
        &self,
        body: &mut Body<'_>,
        role: Role,
        [block, first]: [&Expr; 2],
        is_wanted: impl FnOnce(&Expr) -> Condition,
        take: impl FnOnce(&mut Body<'_>, &Decoded),
    ) -> Expr {
        let sequence: &Sequence = &self.sequence;
        body.mark_as_coded();
        let start: Expr = self.starts.item(
            body,
            role.part("starts", "start", "the bit at which each block of the {} starts"),
            block,
        );
        let before: Expr = self.befores.item(
            body,
            role.part("befores", "before", "the last of the {} before each block"),
            block,
        );
        let bits: BitReader = self.stream.reader(body, role, &start);
        let next_symbol = self.coder.as_ref().map(|coder| coder.start(body, role, &bits));

        let (width, count) = sequence.history_shape();
        let value: Expr = body.variable("value", sequence.form.interval, before);
        let slope: Expr = body.variable("slope", self.slopes, 0.into());
        let state = ClueSources {
            history: body.variable(
                "history",
                Interval::new(0, (1_i128 << (width * count)) - 1),
                0.into(),
            ),
            end: body.variable("end", Interval::new(0, sequence.form.length()), first.clone()),
            has_value: body.variable("has_value", Interval::below(2), 0.into()),
            level: &value - sequence.form.interval.least,
        };
        let clue_steps = |body: &mut Body<'_>, asked: &Expr, possible: &[usize]| {
            let each =
                possible.iter().rev().map(|&clue| (clue, sequence.clues[clue].steps(&state)));
            let chain = each.reduce(|(_, later), (clue, own)| {
                (clue, body.choice(asked.equals(clue), own, later))
            });
            chain.map_or(0.into(), |(_, chosen)| body.bind("clue", chosen))
        };
        body.repeat(is_wanted(&state.end), sequence.form.block_length as u32, |body| {
            let symbol: Expr = next_symbol.map_or(0.into(), |steps| steps(body, &clue_steps));
            let number: Expr = self.number(body, role, &bits, &symbol);
            body.assign(
                &state.history,
                state.history.modulo_bits(width * (count - 1)) << width | &symbol,
            );
            body.assign(&state.has_value, &state.has_value ^ 1);
            take(
                body,
                &Decoded { symbol, number, value: value.clone(), end: state.end.clone(), slope },
            );
        });
        value
    }

    /// Writes the steps from a symbol to its number.
    fn number(&self, body: &mut Body<'_>, role: Role, bits: &BitReader, symbol: &Expr) -> Expr {
        let lows = role.part("lows", "low", "the least number that each symbol stands for");
        let widths =
            role.part("widths", "width", "how many raw bits add to each symbol's least number");
        let (low, width) =
            (self.lows.item(body, lows, symbol), self.widths.item(body, widths, symbol));
        let rest: Expr = bits.take(body, "rest", &width);
        body.bind("number", (low + rest).within(self.numbers))
    }

    /// Writes the steps that undo the transform, for one token that is no part of a copy.
    pub fn undo(
        &self,
        body: &mut Body<'_>,
        Decoded { symbol, number, value, end, slope }: &Decoded,
    ) {
        let (next_value, next_end): (Expr, Expr) = match self.sequence.form.transform {
            Transform::Entries | Transform::CopiedEntries => (number.clone(), end + 1),
            Transform::Differences | Transform::CopiedDifferences => (value + number, end + 1),
            Transform::SecondDifferences => {
                body.assign(slope, slope + number);
                (value + slope, end + 1)
            }
            Transform::Toggles => {
                (Expr::from(value.interval.least + value.interval.most) - value, end + number)
            }
            Transform::Runs => {
                let is_length = symbol.is_below(self.sequence.first_symbol(SymbolKind::Value));
                (
                    body.choice(is_length.clone(), value, number.within(value.interval)),
                    body.choice(is_length, (end + number).within(end.interval), end),
                )
            }
        };
        body.assign(value, next_value);
        body.assign(end, next_end);
    }
}

impl fmt::Display for SequenceDecoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.sequence.form.transform.name())?;
        self.coder.iter().try_for_each(|coder| write!(formatter, ", {coder}"))
    }
}
