//! Overlaps blocks in one array: the greedy heuristic for the shortest common superstring.
//!
//! Where one block ends as another starts, the two can share those items. The pairs with the
//! longest overlap are joined first. A block gets at most one successor and one predecessor, so the
//! blocks form paths, which are laid end to end.
//!
//! ```text
//! C   6 7 1 2              starts at 0
//! A       1 2 3 4          starts at 2
//! B           3 4 5 6      starts at 4
//!     6 7 1 2 3 4 5 6      8 items in place of 12
//! ```
//!
//! B also ends as C starts, but joining those two would close a cycle.
//!
//! No pairs are compared one by one. For each length of overlap, the prefixes go into a hash table,
//! in which the suffixes are looked up. The hashes are polynomial, as in Rabin-Karp, so that of any
//! suffix follows from those of two prefixes.
//!
//! Both [shared blocks](super::blocks) and the pool of text keys are placed in this way.

use rustc_hash::FxHashMap;

/// Overlapping more items than this takes longer than all the rest of the search.
pub(in crate::layout) const MAX_OVERLAPPED_ITEMS: usize = 1 << 17;

/// The base of the polynomial hash: 2^64 over the golden ratio, which is odd.
const HASH_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Where each block starts in the shared data, in multiples of `unit`.
#[derive(Clone, Debug)]
pub(in crate::layout) struct BlockPlacement {
    pub unit: usize,
    pub starts: Vec<i64>,
}

/// Blocks, with the hash of every prefix of each.
pub(in crate::layout) struct HashedBlocks<'a, Item> {
    blocks: Vec<&'a [Item]>,
    /// Where each block's hashes start in `prefix_hashes`. The first is that of the empty prefix.
    firsts: Vec<usize>,
    prefix_hashes: Vec<u64>,
}

impl<'a, Item: Copy + Eq + Into<i64>> HashedBlocks<'a, Item> {
    pub fn new(blocks: Vec<&'a [Item]>) -> Self {
        let (mut firsts, mut prefix_hashes) = (Vec::<usize>::new(), Vec::<u64>::new());
        let extend = |hash: &mut u64, &item: &Item| {
            *hash = hash.wrapping_mul(HASH_BASE).wrapping_add(item.into() as u64);
            Some(*hash)
        };
        for block in &blocks {
            firsts.push(prefix_hashes.len());
            prefix_hashes.push(0);
            prefix_hashes.extend(block.iter().scan(0, extend));
        }
        Self { blocks, firsts, prefix_hashes }
    }

    /// Places the blocks at multiples of `unit`, which must divide their lengths. Two share at most
    /// `max_overlap` items.
    pub fn place(&self, unit: usize, max_overlap: usize) -> BlockPlacement {
        let count = self.blocks.len();
        let mut paths = Paths::new(count);
        let mut by_prefix = Stacks { tops: FxHashMap::default(), below: vec![None; count] };
        for overlap in (1..=max_overlap / unit).rev().map(|units| units * unit) {
            self.join_overlapping(&mut paths, &mut by_prefix, overlap);
        }
        let mut starts: Vec<i64> = vec![0; count];
        let mut end: usize = 0;
        for &head in &paths.heads {
            let mut link = Some((head, 0));
            while let Some((block, overlap)) = link {
                starts[block] = ((end - overlap) / unit) as i64;
                end += self.blocks[block].len() - overlap;
                link = paths.next[block];
            }
        }
        BlockPlacement { unit, starts }
    }

    /// Joins each path whose last `overlap` items are the first of another. `by_prefix` is scratch
    /// space.
    fn join_overlapping(&self, paths: &mut Paths, by_prefix: &mut Stacks, overlap: usize) {
        let prefix_hash = |block: usize, size: usize| self.prefix_hashes[self.firsts[block] + size];
        let shift = HASH_BASE.wrapping_pow(overlap as u32);

        by_prefix.tops.clear();
        for &head in paths.heads.iter().rev().filter(|&&head| self.blocks[head].len() >= overlap) {
            by_prefix.push(prefix_hash(head, overlap), head);
        }
        for at in 0..paths.tails.len() {
            let (tail, items) = (paths.tails[at], self.blocks[paths.tails[at]]);
            let Some(rest) = items.len().checked_sub(overlap) else { continue };
            let suffix_hash = prefix_hash(tail, items.len())
                .wrapping_sub(prefix_hash(tail, rest).wrapping_mul(shift));
            let fits = |head: usize| {
                head != paths.head_of[tail] && self.blocks[head][..overlap] == items[rest..]
            };
            if let Some(head) = by_prefix.take(suffix_hash, fits) {
                paths.join(tail, head, overlap);
            }
        }
        paths.heads.retain(|&head| !paths.is_joined[head]);
        paths.tails.retain(|&tail| paths.next[tail].is_none());
    }
}

/// A stack of blocks for each hash. All are linked through one array, since a `Vec` for each would
/// double the time.
struct Stacks {
    tops: FxHashMap<u64, Option<usize>>,
    /// For each block, the next one down in its stack.
    below: Vec<Option<usize>>,
}

impl Stacks {
    fn push(&mut self, hash: u64, block: usize) {
        self.below[block] = self.tops.insert(hash, Some(block)).flatten();
    }

    /// Removes and returns the topmost block with this hash that `fits`.
    fn take(&mut self, hash: u64, fits: impl Fn(usize) -> bool) -> Option<usize> {
        let top = self.tops.get_mut(&hash)?;
        let (mut above, mut block): (Option<usize>, usize) = (None, (*top)?);
        while !fits(block) {
            (above, block) = (Some(block), self.below[block]?);
        }
        let below = self.below[block];
        *above.map_or(top, |above| &mut self.below[above]) = below;
        Some(block)
    }
}

/// The paths of blocks that have been joined so far. Each end of a path knows the other, so that no
/// path is joined to itself.
struct Paths {
    /// The first block of each path.
    heads: Vec<usize>,
    /// The last block of each path.
    tails: Vec<usize>,
    /// For a path's last block, its first.
    head_of: Vec<usize>,
    /// For a path's first block, its last.
    tail_of: Vec<usize>,
    /// For each block, its successor and the number of items that they share.
    next: Vec<Option<(usize, usize)>>,
    /// For each block, whether it has a predecessor.
    is_joined: Vec<bool>,
}

impl Paths {
    /// Starts with each block as a path of its own.
    fn new(count: usize) -> Self {
        let each = || -> Vec<usize> { (0..count).collect() };
        Self {
            heads: each(),
            tails: each(),
            head_of: each(),
            tail_of: each(),
            next: vec![None; count],
            is_joined: vec![false; count],
        }
    }

    fn join(&mut self, tail: usize, head: usize, overlap: usize) {
        self.next[tail] = Some((head, overlap));
        self.is_joined[head] = true;
        let (first, last) = (self.head_of[tail], self.tail_of[head]);
        self.head_of[last] = first;
        self.tail_of[first] = last;
    }
}
