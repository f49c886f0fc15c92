//! The small coder: binary arithmetic coding, with probabilities from [context trees](super::trees).
//!
//! A symbol is found by a few yes-or-no *decisions*, each of which splits the symbols that are left
//! into a lower and a higher part of about equal weight. Each decision has a tree of its own.
//!
//! The decoder keeps a `range`, and a `code` below it that comes from the stream. A decision divides
//! the range by its probability, and the part in which the code lies is the answer and the new
//! range. Once the range has shrunk, both are doubled and the code takes another bit.
//!
//! ```text
//! range 40000, code 31000, and a "no" has 96/128
//!
//! share = (40000 >> 7) * 96 = 29952       the code is not below that, so the answer is yes
//! range = 10048, code = 1048              the next decision first takes two more bits
//! ```
//!
//! A likely answer thus takes a small part of a bit, where a Huffman code takes at least one.

use std::fmt;

use super::model::{Budget, ClueSteps, Coder, Model, SymbolSteps, average};
use super::stream::{BitReader, PEEK_BITS};
use super::trees::{Forest, LEVELS, MAX_DEPTH, Observation};
use crate::layout::{Plan, bits_for};
use crate::program::{Body, Expr, Interval, Loop, Role};

/// The range is doubled until it reaches this, and so always fits 16 bits.
const MIN_RANGE: u32 = 1 << 15;

/// A probability counts in parts of 2 to this power.
const PROBABILITY_BITS: u32 = (2 * LEVELS).ilog2();

/// The trees are learned from about this many symbols at most, which bounds the time and the memory.
const MAX_SAMPLE: usize = 1 << 21;

/// One decision. A branch below the size of the alphabet is that symbol, and any other is that much
/// above its decision's index.
struct Decision {
    /// The least symbol for which the answer is yes.
    least_high: usize,
    branches: [usize; 2],
    /// The root of its tree.
    root: usize,
}

/// The decisions and their trees, and the decoder's tables of them.
pub(super) struct ArithmeticCode {
    alphabet: usize,
    /// Each comes after those that it leads to, so the last is taken first.
    decisions: Vec<Decision>,
    forest: Forest,
    /// The clues that some question asks about.
    clues: Vec<usize>,
    /// The low bits of a stored question, which are its threshold.
    threshold_bits: u32,
    roots: Plan,
    branches: Plan,
    questions: Plan,
    children: Plan,
    /// How many decisions a symbol takes, and how many questions a decision, on average.
    turns: [u32; 2],
}

/// The symbols of a sample with their clues, as they are learned from.
struct Learner {
    alphabet: usize,
    decisions: Vec<Decision>,
    forest: Forest,
    /// How many decisions the sample takes, and how many questions.
    turns: [usize; 2],
}

/// The encoder's side of the range. The code is to lie from `low` to below `low + range`, and `low`
/// has as many bits as the decoder has taken by then.
struct RangeEncoder {
    low: Vec<bool>,
    range: u32,
}

impl ArithmeticCode {
    /// `None` unless the model has at least two different symbols.
    pub fn new(model: &dyn Model, budget: Budget) -> Option<Self> {
        let (alphabet, ranges) = (model.alphabet(), model.clue_ranges());
        let mut counts: Vec<usize> = vec![0; alphabet];
        model.all_symbols(&mut |symbol, _| counts[symbol] += 1);
        let used: Vec<(usize, usize)> =
            counts.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect();
        if used.len() < 2 {
            return None;
        }
        // A symbol takes about as many decisions as it has bits, and each has a tree to learn.
        let wanted: usize = MAX_SAMPLE / used.len().ilog2() as usize;
        let (symbols, clues) = sample(model, counts.iter().sum::<usize>().div_ceil(wanted));
        let observed: Vec<(&[u8], usize)> = clues.chunks_exact(ranges.len()).zip(symbols).collect();
        let count: usize = observed.len();
        let mut learner =
            Learner { alphabet, decisions: Vec::new(), forest: Forest::new(ranges), turns: [0; 2] };
        learner.decide_among(&used, observed);

        let Learner { decisions, forest, turns, .. } = learner;
        let highest: u8 = forest.questions.iter().map(|one| one.threshold).max().unwrap_or(0);
        let threshold_bits: u32 = bits_for(highest.into());
        let mut clues: Vec<usize> = forest.questions.iter().map(|one| one.clue).collect();
        let stored = forest
            .questions
            .iter()
            .map(|one| (one.clue as i64) << threshold_bits | i64::from(one.threshold));
        clues.sort_unstable();
        clues.dedup();
        Some(Self {
            roots: budget.plan(decisions.iter().map(|one| one.root as i64)),
            branches: budget
                .plan(decisions.iter().flat_map(|one| one.branches).map(|to| to as i64)),
            questions: budget.plan(stored),
            children: budget
                .plan(forest.questions.iter().flat_map(|one| one.children).map(|to| to as i64)),
            turns: [average(turns[0], count), average(turns[1], turns[0])],
            alphabet,
            decisions,
            forest,
            clues,
            threshold_bits,
        })
    }

    /// Writes the walk down a decision's tree, and returns the level of its leaf.
    fn level(
        &self,
        body: &mut Body<'_>,
        role: Role,
        decision: &Expr,
        clue_steps: &ClueSteps<'_>,
    ) -> Expr {
        let roots = role.part("roots", "root", "the first node of each decision's tree");
        let questions = role.part("questions", "question", "each node's clue, above its threshold");
        let children = role.part(
            "children",
            "child",
            "each node's two children: a probability below 64, or else a node",
        );
        let root: Expr = self.roots.value(body, roots, std::slice::from_ref(decision));
        let node: Expr =
            body.variable("node", Interval::below(LEVELS + self.forest.questions.len()), root);
        body.repeat_as(
            Loop::Averaging(self.turns[1]),
            node.is_at_least(LEVELS),
            MAX_DEPTH,
            |body| {
                let inner: Expr = body.bind(
                    "inner",
                    (&node - LEVELS).within(Interval::below(self.questions.length())),
                );
                let question: Expr = self.questions.item(body, questions, &inner);
                let asked: Expr = body.bind("asked", &question >> self.threshold_bits);
                let clue: Expr = clue_steps(body, &asked, &self.clues);
                let side: Expr =
                    body.choice(clue.is_above(question.modulo_bits(self.threshold_bits)), 1, 0);
                let child: Expr = self.children.value(body, children, &[inner * 2 + side]);
                body.assign(&node, child);
            },
        );
        node.within(Interval::below(LEVELS))
    }
}

/// About one in `sparseness` of a model's symbols, and their clues end to end.
fn sample(model: &dyn Model, sparseness: usize) -> (Vec<usize>, Vec<u8>) {
    let (mut symbols, mut all_clues) = (Vec::<usize>::new(), Vec::<u8>::new());
    // Steps of the golden ratio do not fall in with any period of the data.
    let mut phase: u32 = 0;
    model.all_symbols(&mut |symbol, clues| {
        phase = phase.wrapping_add(0x9e37_79b9);
        if phase <= u32::MAX / sparseness as u32 {
            symbols.push(symbol);
            all_clues.extend_from_slice(clues);
        }
    });
    (symbols, all_clues)
}

impl Learner {
    /// Adds the decisions that tell these symbols apart, and returns the branch to the first. Each
    /// symbol comes with its count.
    fn decide_among(&mut self, symbols: &[(usize, usize)], observed: Vec<(&[u8], usize)>) -> usize {
        let total: usize = symbols.iter().map(|&(_, count)| count).sum();
        let imbalance = |&cut: &usize| {
            total.abs_diff(2 * symbols[..cut].iter().map(|&(_, count)| count).sum::<usize>())
        };
        let Some(cut) = (1..symbols.len()).min_by_key(imbalance) else { return symbols[0].0 };
        let least_high: usize = symbols[cut].0;
        let answers: Vec<Observation<'_>> =
            observed.iter().map(|&(clues, symbol)| (clues, symbol >= least_high)).collect();
        let root: usize = self.forest.learn(answers);
        self.turns[0] += observed.len();
        self.turns[1] += observed
            .iter()
            .map(|(clues, _)| self.forest.path(root, clues).count() - 1)
            .sum::<usize>();
        let (low, high) = observed.into_iter().partition(|&(_, symbol)| symbol < least_high);
        let branches =
            [self.decide_among(&symbols[..cut], low), self.decide_among(&symbols[cut..], high)];
        self.decisions.push(Decision { least_high, branches, root });
        self.alphabet + self.decisions.len() - 1
    }
}

impl RangeEncoder {
    fn decide(&mut self, level: usize, is_yes: bool) {
        while self.range < MIN_RANGE {
            self.range *= 2;
            self.low.push(false);
        }
        let share: u32 = (self.range >> PROBABILITY_BITS) * (2 * level as u32 + 1);
        self.range = if is_yes { self.range - share } else { share };
        self.raise_low(if is_yes { share } else { 0 });
    }

    fn raise_low(&mut self, mut carry: u32) {
        for bit in self.low.iter_mut().rev() {
            if carry == 0 {
                return;
            }
            carry += u32::from(*bit);
            (*bit, carry) = (carry & 1 == 1, carry >> 1);
        }
    }

    /// The fewest bits that put the code within the range, whatever bits follow them.
    fn finish(mut self) -> Vec<bool> {
        let kept: usize = self.low.len().saturating_sub(PEEK_BITS as usize);
        let last_bits: u32 =
            self.low[kept..].iter().fold(0, |bits, &bit| bits << 1 | u32::from(bit));
        let to_multiple = |dropped: u32| last_bits.wrapping_neg() & ((1 << dropped) - 1);
        let fits = |&dropped: &u32| to_multiple(dropped) + (1 << dropped) <= self.range;
        let dropped: u32 = (1..PEEK_BITS).rev().find(fits).unwrap_or(0);
        self.raise_low(to_multiple(dropped));
        self.low.truncate(self.low.len() - dropped as usize);
        self.low
    }
}

impl Coder for ArithmeticCode {
    fn encode(&self, model: &dyn Model, block: usize) -> Vec<bool> {
        let mut encoder = RangeEncoder { low: Vec::new(), range: 1 };
        model.symbols(block, &mut |symbol, clues| {
            let mut next: Option<usize> = Some(self.decisions.len() - 1);
            while let Some(Decision { least_high, branches, root }) =
                next.map(|at| &self.decisions[at])
            {
                let is_yes: bool = symbol >= *least_high;
                encoder.decide(self.forest.path(*root, clues).last().unwrap_or(*root), is_yes);
                next = branches[usize::from(is_yes)].checked_sub(self.alphabet);
            }
        });
        encoder.finish()
    }

    fn start<'a>(
        &'a self,
        body: &mut Body<'_>,
        role: Role,
        bits: &'a BitReader,
    ) -> Box<SymbolSteps<'a>> {
        body.explain(|| {
            "An arithmetic decoder finds each symbol by yes-or-no decisions. The probability of each \
             comes from a tree of questions about what has been decoded so far."
                .to_owned()
        });
        let ranges = Interval::below(2 * MIN_RANGE as usize);
        let range: Expr = body.variable("range", ranges, 1.into());
        let code: Expr = body.variable("code", ranges, 0.into());
        let branches = role.part(
            "branches",
            "branch",
            "what follows each answer: a symbol, or above those a decision",
        );
        let decide = move |body: &mut Body<'_>, decision: &Expr, clue_steps: &ClueSteps<'_>| {
            let level: Expr = self.level(body, role, decision, clue_steps);
            body.repeat_as(Loop::Averaging(1), range.is_below(MIN_RANGE), PEEK_BITS, |body| {
                let bit: Expr = bits.look_ahead(body) >> (PEEK_BITS - 1);
                body.assign(&code, &code * 2 + bit);
                body.assign(&range, &range * 2);
                bits.skip(body, 1);
            });
            let share: Expr = body.define("share", (&range >> PROBABILITY_BITS) * (level * 2 + 1));
            let answer: Expr = body.select("answer", code.is_at_least(&share), 1, 0);
            let less_share = |whole: &Expr| (whole - &share).within(ranges);
            body.assign(&range, body.choice(answer.equals(0), &share, less_share(&range)));
            body.assign(&code, body.choice(answer.equals(0), &code, less_share(&code)));
            self.branches.value(body, branches, &[decision * 2 + answer])
        };
        Box::new(move |body, clue_steps| {
            let (count, end) = (self.decisions.len(), self.alphabet + self.decisions.len());
            if count == 1 {
                let symbol: Expr = decide(body, &0.into(), clue_steps);
                return body.bind("symbol", symbol);
            }
            let symbol: Expr = body.variable("symbol", Interval::below(end), (end - 1).into());
            body.repeat_as(
                Loop::Averaging(self.turns[0]),
                symbol.is_at_least(self.alphabet),
                count as u32,
                |body| {
                    let decision: Expr = body.define(
                        "decision",
                        (&symbol - self.alphabet).within(Interval::below(count)),
                    );
                    let next: Expr = decide(body, &decision, clue_steps);
                    body.assign(&symbol, next);
                },
            );
            symbol.within(Interval::below(self.alphabet))
        })
    }
}

impl fmt::Display for ArithmeticCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "arithmetic/{}", self.forest.questions.len())
    }
}
