//! Stores only once the sections of a sequence that repeat others.
//!
//! A section is a *view* of a longer one, its *base*, if a strided walk through the base gives it,
//! as with a view in numpy. The walk may take its entries in groups, go round the base's end, or
//! rotate the bytes of each value:
//!
//! ```text
//! base       a b c d e f g h
//! copy       c d e                 from 2
//! stride     a c e g               from 0, by 2
//! pairs      a b e f               from 0, by 2, in groups of 2, as of complex numbers
//! rotation   g h a b c d e f       from 6, and then from 0
//! ```
//!
//! An FFT's twiddle factors are strides of those for the longest transform, and AES has four tables
//! that differ only in the rotation of their words.
//!
//! A lookup finds its *run* by a binary search of where the runs start. A few short tables then say
//! how that run walks through the stored bases. A few runs are told apart by comparisons instead.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::sorted::SortedArray;
use crate::layout::{Plan, Values, bits_for};
use crate::program::{Body, Expr, Interval, Role};

/// The sizes of group that are tried. Each is a power of two, so that a mask finds a place in it.
const GROUPS: [usize; 3] = [1, 2, 4];

/// So many of the places at which a base has a section's first value are tried as its start.
const MAX_STARTS: usize = 64;

/// With more runs than this, a search and its tables are smaller than a comparison for each.
const MAX_FEW_RUNS: usize = 4;

/// How a section walks through a base.
#[derive(Clone, Copy)]
struct Walk {
    /// The number of the base's section.
    base: usize,
    first: usize,
    stride: usize,
    group: usize,
    /// The bits by which each value is rotated to the right.
    rotation: u32,
}

/// Some sections, each with its walk. A base walks through itself.
pub(crate) struct SectionFamily {
    lengths: Vec<usize>,
    walks: Vec<Walk>,
    /// The width of the words that may be rotated, or 0 if the values are no such words.
    word_bits: u32,
}

/// A base, with its places in the order of their values.
struct IndexedBase<'a> {
    number: usize,
    values: &'a [i64],
    places: Vec<u32>,
}

/// The layout. Each plan but the last has an entry for each run.
struct Views {
    starts: SortedArray,
    word_bits: u32,
    firsts: Plan,
    strides: Plan,
    /// One less than the size of a group.
    masks: Plan,
    rotations: Plan,
    /// What moves a word's low bits to its top, or 0 if it is not rotated.
    factors: Plan,
    stored: Plan,
}

/// The layout for a few runs with no rotation, whose walks are constants in the code.
struct FewViews {
    runs: Vec<(usize, Walk)>,
    stored: Plan,
}

impl Walk {
    /// The place in the base of the entry at an index, before it goes round the end.
    fn place(self, index: usize) -> usize {
        self.first + (index - index % self.group) * self.stride + index % self.group
    }
}

/// A word of so many bits, rotated to the right.
fn rotated(word: i64, by: u32, bits: u32) -> i64 {
    if by == 0 { word } else { (word >> by) | ((word & ((1 << by) - 1)) << (bits - by)) }
}

impl<'a> IndexedBase<'a> {
    fn new(number: usize, values: &'a [i64]) -> Self {
        let mut places: Vec<u32> = (0..values.len() as u32).collect();
        places.sort_by_key(|&place| values[place as usize]);
        Self { number, values, places }
    }

    /// A walk that gives a section which is no longer than this base, if one is found.
    fn walk_for(&self, section: &[i64], word_bits: u32) -> Option<Walk> {
        let length: usize = self.values.len();
        // Tables often have both ends of a period, and so one entry more than a multiple.
        let ratios: [usize; 2] =
            [length / section.len(), (length - 1) / (section.len() - 1).max(1)];
        let powers = (0..=ratios[0].ilog2()).map(|bits| 1 << bits);
        let strides: Vec<usize> = powers.chain(ratios).filter(|&stride| stride > 0).collect();
        let gives_section = |walk: &Walk| {
            let stays_within: bool = walk.stride == 1 || walk.place(section.len() - 1) < length;
            let value = |index: usize| self.values[walk.place(index) % length];
            let is_same = |(index, &own): (usize, &i64)| {
                rotated(value(index), walk.rotation, word_bits) == own
            };
            stays_within && section.iter().enumerate().all(is_same)
        };
        let mut rotations = (0..word_bits.max(1)).step_by(u8::BITS as usize);
        rotations.find_map(|rotation| {
            let back: u32 = (word_bits - rotation) % word_bits.max(1);
            let mut starts = self.places_of(rotated(section[0], back, word_bits)).take(MAX_STARTS);
            starts.find_map(|first| {
                let walk =
                    |stride, group| Walk { base: self.number, first, stride, group, rotation };
                let walks =
                    strides.iter().flat_map(|&stride| GROUPS.map(|group| walk(stride, group)));
                walks.into_iter().find(gives_section)
            })
        })
    }

    fn places_of(&self, value: i64) -> impl Iterator<Item = usize> {
        let from: usize = self.places.partition_point(|&place| self.values[place as usize] < value);
        let onward = self.places[from..].iter().map(|&place| place as usize);
        onward.take_while(move |&place| self.values[place] == value)
    }
}

impl SectionFamily {
    /// Finds the views among some sections, none of which may be empty. The longest come first, and
    /// each that is no view of a base so far becomes one.
    pub fn of(sections: &[&[i64]]) -> Self {
        let all: Interval =
            sections.iter().map(|one| Interval::of(one)).fold(Interval::NONE, Interval::union);
        let bits: u32 = bits_for(all.most as u64).next_power_of_two();
        let word_bits: u32 = if all.least >= 0 && [16, 32].contains(&bits) { bits } else { 0 };
        let own = |base: usize| Walk { base, first: 0, stride: 1, group: 1, rotation: 0 };
        let mut walks: Vec<Walk> = (0..sections.len()).map(own).collect();
        let mut order: Vec<usize> = (0..sections.len()).collect();
        order.sort_by_key(|&number| Reverse(sections[number].len()));
        let mut bases: Vec<IndexedBase<'_>> = Vec::new();
        for number in order {
            match bases.iter().find_map(|base| base.walk_for(sections[number], word_bits)) {
                Some(walk) => walks[number] = walk,
                None => bases.push(IndexedBase::new(number, sections[number])),
            }
        }
        Self { lengths: sections.iter().map(|one| one.len()).collect(), walks, word_bits }
    }

    /// The number of each section's base, which for a base is its own.
    pub fn base_of_each(&self) -> impl Iterator<Item = usize> {
        self.walks.iter().map(|walk| walk.base)
    }

    /// The numbers of the sections that have to be stored.
    pub fn bases(&self) -> impl Iterator<Item = usize> {
        self.base_of_each().enumerate().filter(|(own, base)| own == base).map(|(own, _)| own)
    }

    /// Each run's first index, and its walk through all the bases, stored one after another. A
    /// section that goes round its base's end is two runs, and one that only goes on where the one
    /// before has stopped is none.
    fn runs(&self) -> Vec<(usize, Walk)> {
        let (mut runs, mut start) = (Vec::<(usize, Walk)>::new(), 0);
        for (&walk, &length) in self.walks.iter().zip(&self.lengths) {
            let earlier = self.bases().take_while(|&base| base < walk.base);
            let origin: usize = earlier.map(|base| self.lengths[base]).sum();
            runs.push((start, Walk { first: origin + walk.first, ..walk }));
            let until_end: usize = self.lengths[walk.base] - walk.first;
            if until_end < length {
                runs.push((start + until_end, Walk { first: origin, ..walk }));
            }
            start += length;
        }
        runs.dedup_by(|(start, walk), (earlier_start, earlier)| {
            [walk.stride, earlier.stride] == [1, 1]
                && walk.rotation == earlier.rotation
                && walk.first == earlier.first + (*start - *earlier_start)
        });
        runs
    }
}

/// Plans for a family's whole sequence, given those for its bases one after another.
pub(super) fn plans(
    family: &SectionFamily,
    stored: Vec<Plan>,
    extent: &Extent,
    search: Search,
) -> Vec<Plan> {
    let (runs, word_bits) = (family.runs(), family.word_bits);
    if runs.len() <= MAX_FEW_RUNS && runs.iter().all(|(_, walk)| walk.rotation == 0) {
        return search
            .compose(extent, [stored], |[stored]| FewViews { runs: runs.clone(), stored });
    }
    let of_each = |number: &dyn Fn(usize, Walk) -> i64| -> Values {
        Arc::new(runs.iter().map(|&(start, walk)| number(start, walk)).collect())
    };
    let column =
        |number: &dyn Fn(Walk) -> i64| search.deeper().plans(&of_each(&|_, walk| number(walk)));
    // With a stride of 1 any group will do, and one for all runs needs no table.
    let usual_group: usize = runs.iter().map(|(_, walk)| walk.group).max().unwrap_or(1);
    let parts: [Vec<Plan>; 6] = [
        column(&|walk| walk.first as i64),
        column(&|walk| walk.stride as i64),
        column(&|walk| if walk.stride == 1 { usual_group } else { walk.group } as i64 - 1),
        column(&|walk| walk.rotation.into()),
        column(&|walk| (1 << (word_bits - walk.rotation)) % (1 << word_bits)),
        stored,
    ];
    let searches = SortedArray::variants(&of_each(&|start, _| start as i64), search.target);
    let with_search = |starts: SortedArray| {
        search.compose(
            extent,
            parts.clone(),
            |[firsts, strides, masks, rotations, factors, stored]| {
                let starts: SortedArray = starts.clone();
                Views { starts, word_bits, firsts, strides, masks, rotations, factors, stored }
            },
        )
    };
    searches.into_iter().flat_map(with_search).collect()
}

/// The sentence about so many runs in the generated code's comment.
fn explanation(role: Role, runs: usize) -> String {
    format!(
        "The {} are {runs} runs, of which some repeat others. A run's first place and its stride say \
         where each of its entries is stored.",
        role.plural()
    )
}

impl Layout for FewViews {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| explanation(role, self.runs.len()));
        let (index, stored) =
            (body.bind("index", at[0].clone()), Interval::below(self.stored.length()));
        let place_in = |&(start, Walk { first, stride, group, .. }): &(usize, Walk)| {
            let offset: Expr = (&index - start).within(index.interval);
            let in_group: Expr = if stride == 1 { 0.into() } else { &offset & (group - 1) };
            let groups: Expr = (offset - &in_group).within(index.interval);
            ((groups * stride).within(stored) + in_group + first).within(stored)
        };
        let mut place: Expr = place_in(&self.runs[0]);
        for run in &self.runs[1..] {
            place = body.choice(index.is_below(run.0), place, place_in(run));
        }
        let place: Expr = body.bind("place", place);
        self.stored.item(body, role, place)
    }
}

impl fmt::Display for FewViews {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "views/{}({})", self.runs.len(), self.stored)
    }
}

impl Layout for Views {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| explanation(role, self.starts.len()));
        let index: Expr = body.bind("index", at[0].clone());
        let of_starts: Role = role.part("starts", "start", "where each run of the {} starts");
        let run: Expr = self.starts.predecessor(body, of_starts, &index);
        let run: Expr = body.bind("run", run);
        let offset: Expr = &index - self.starts.item(body, of_starts, &run);
        let offset: Expr = body.bind("offset", offset.within(index.interval));

        let mut of_run = |plan: &Plan, name: &'static str, item: &'static str, about| {
            plan.item(body, role.part(name, item, about), &run)
        };
        let first = of_run(&self.firsts, "firsts", "first", "each run's first stored place");
        let stride = of_run(&self.strides, "strides", "stride", "each run's stride");
        let mask = of_run(&self.masks, "masks", "mask", "the last place in each run's groups");
        let rotation = of_run(&self.rotations, "turns", "turn", "each run's rotation, in bits");
        let factor =
            of_run(&self.factors, "factors", "factor", "what raises a rotation's low bits");
        let in_group: Expr = body.bind("in_group", &offset & mask);
        let groups: Expr = (&offset - &in_group).within(offset.interval);
        let stored = Interval::below(self.stored.length());
        let value: Expr =
            self.stored.item(body, role, first + (groups * stride).within(stored) + in_group);
        if rotation.as_constant() == Some(0) {
            return value;
        }
        (&value >> rotation) | (&value * factor).modulo_bits(self.word_bits)
    }
}

impl fmt::Display for Views {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "views/{}({})", self.starts.len(), self.stored)
    }
}
