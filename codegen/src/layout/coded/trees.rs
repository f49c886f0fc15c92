//! Learns the probability of a yes-or-no decision from its clues, as a *context tree*.
//!
//! Each inner node asks whether one clue is above a threshold, and each leaf is a probability. For
//! the pixels of a font, a tree may start like this:
//!
//! ```text
//! is the pixel above inked?
//!     no:  is the one to the left?    no: 3% ink     yes: 70%
//!     yes: …
//! ```
//!
//! A tree grows greedily, by the question that saves the most bits. A branch stays only if it saves
//! more than it takes to store, which is the principle of minimum description length. So a small
//! font gets a few nodes, and a large one thousands. JPEG XL models its pixels in the same way.

use super::model::log2;

/// A leaf is one of this many probabilities. At level `n`, a "no" has `(2n + 1) / 128`.
pub(super) const LEVELS: usize = 64;

/// About the bits that an inner node takes: its question and its two children.
const NODE_BITS: f64 = 28.0;

/// The bits that the time to ask a question once is worth. This keeps the paths short for what is
/// common and all but certain, such as the blank parts of a glyph.
const ASKING_BITS: f64 = 0.002;

/// A question is tried if it saves this share of its own size, since those below it may save more.
const PROMISING_SHARE: f64 = 0.4;

/// The most questions before a leaf.
pub(super) const MAX_DEPTH: u32 = 24;

/// One decision that was taken: its clues, and whether the answer was yes.
pub(super) type Observation<'a> = (&'a [u8], bool);

/// How often the answer was no, and how often yes.
type Tally = [usize; 2];

/// An inner node. A child below [`LEVELS`] is a leaf, and any other is that much above its node's
/// index.
pub(super) struct Question {
    pub clue: usize,
    pub threshold: u8,
    /// Where to go on if the clue is at most the threshold, and where if it is above.
    pub children: [usize; 2],
}

/// The nodes of several trees over the same clues.
pub(super) struct Forest {
    pub questions: Vec<Question>,
    clue_ranges: Vec<usize>,
    /// The bits that a "no" takes at each level.
    prices: [f64; LEVELS],
}

impl Forest {
    pub fn new(clue_ranges: Vec<usize>) -> Self {
        let price = |level: usize| -log2((2 * level + 1) as f64 / (2 * LEVELS) as f64);
        Self { questions: Vec::new(), clue_ranges, prices: std::array::from_fn(price) }
    }

    /// Adds the tree for some observations, and returns its root.
    pub fn learn(&mut self, observations: Vec<Observation<'_>>) -> usize {
        self.grow(observations, MAX_DEPTH).0
    }

    /// The nodes from a root down to the leaf for these clues, which comes last.
    pub fn path(&self, root: usize, clues: &[u8]) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(root), |node| {
            let Question { clue, threshold, children } =
                &self.questions[node.checked_sub(LEVELS)?];
            Some(children[usize::from(clues[*clue] > *threshold)])
        })
    }

    /// Returns a tree's root, and the bits that the tree and its observations take.
    fn grow(&mut self, observations: Vec<Observation<'_>>, depth: u32) -> (usize, f64) {
        crate::interrupt::checkpoint();
        let yes: usize = observations.iter().filter(|(_, is_yes)| *is_yes).count();
        let tally: Tally = [observations.len() - yes, yes];
        let leaf @ (_, leaf_bits) = self.leaf(tally);
        let may_pay: bool = depth > 0 && leaf_bits > NODE_BITS;
        let is_promising =
            |&(.., bits): &(usize, u8, f64)| leaf_bits - bits > PROMISING_SHARE * NODE_BITS;
        let best = may_pay.then(|| self.best_question(&observations, tally)).flatten();
        let Some((clue, threshold, _)) = best.filter(is_promising) else { return leaf };

        let earlier: usize = self.questions.len();
        let (low, high) = observations.into_iter().partition(|(clues, _)| clues[clue] <= threshold);
        let [(low, low_bits), (high, high_bits)] =
            [low, high].map(|side| self.grow(side, depth - 1));
        let bits: f64 =
            NODE_BITS + ASKING_BITS * (tally[0] + tally[1]) as f64 + low_bits + high_bits;
        if bits >= leaf_bits {
            self.questions.truncate(earlier);
            return leaf;
        }
        self.questions.push(Question { clue, threshold, children: [low, high] });
        (LEVELS + self.questions.len() - 1, bits)
    }

    /// The level that suits a tally, and the bits that its decisions then take.
    fn leaf(&self, [no, yes]: Tally) -> (usize, f64) {
        let level: usize = (no as u64 * LEVELS as u64 / (no + yes).max(1) as u64) as usize;
        let level: usize = level.min(LEVELS - 1);
        (level, no as f64 * self.prices[level] + yes as f64 * self.prices[LEVELS - 1 - level])
    }

    /// The clue and the threshold with which two leaves take the fewest bits, and those bits.
    fn best_question(
        &self,
        observations: &[Observation<'_>],
        all: Tally,
    ) -> Option<(usize, u8, f64)> {
        let widest: usize = self.clue_ranges.iter().copied().max()?;
        let mut tallies: Vec<Tally> = vec![[0; 2]; widest * self.clue_ranges.len()];
        for &(clues, is_yes) in observations {
            for (of_clue, &value) in tallies.chunks_exact_mut(widest).zip(clues) {
                of_clue[usize::from(value)][usize::from(is_yes)] += 1;
            }
        }
        let mut best: Option<(usize, u8, f64)> = None;
        for (clue, of_clue) in tallies.chunks_exact(widest).enumerate() {
            let mut low: Tally = [0; 2];
            for (threshold, [no, yes]) in
                (0..=u8::MAX).zip(of_clue).filter(|(_, one)| **one != [0; 2])
            {
                low = [low[0] + no, low[1] + yes];
                let bits: f64 = self.leaf(low).1 + self.leaf([all[0] - low[0], all[1] - low[1]]).1;
                if best.is_none_or(|(.., fewest)| bits < fewest) {
                    best = Some((clue, threshold, bits));
                }
            }
        }
        best
    }
}
