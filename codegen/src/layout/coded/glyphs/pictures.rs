//! A font's glyphs as they are to be stored: each in a box, as rows of bytes, and perhaps linked.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::layout::bits_for;
use crate::program::{Expr, Font, Glyph, Interval};

/// Shared boxes are tried only if they have at most this many times the pixels of tight ones.
const MAX_GROWTH: usize = 2;

/// A link has to stand for this many times its own bits, since those would have been coded too.
const MIN_LINK_GAIN: usize = 2;

/// Links are tried only if they stand for this many bytes in all, which is about their code.
const MIN_LINKED_BYTES: usize = 40;

/// How the box of each glyph is chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Boxes {
    /// The least that holds its ink.
    Tight,
    /// The least that holds the ink of all glyphs with its advance. A font of fixed width then has
    /// no metrics to store, and in raw bits no index either.
    Cells,
}

/// All glyphs of a font, in one choice of boxes and links.
#[derive(Clone)]
pub(super) struct Pictures {
    pub depth: u32,
    pub boxes: Boxes,
    pub all: Vec<Picture>,
    /// `None` if no picture has a link.
    pub link_widths: Option<LinkWidths>,
    /// The interval of each metric.
    metrics: [Interval; 5],
}

/// One glyph.
#[derive(Clone)]
pub(super) struct Picture {
    pub glyph: Glyph,
    /// The bytes of a row.
    pub stride: usize,
    /// All rows, as the lookup gives them.
    bytes: Vec<u8>,
    /// The glyph that its last rows are, and how many those are.
    link: Option<(usize, usize)>,
}

/// The bits of the two parts of a link. The rows are the lower.
#[derive(Clone, Copy)]
pub(super) struct LinkWidths {
    pub glyph: u32,
    pub rows: u32,
}

/// The columns from the pen and the rows above the baseline that a box covers.
type Area = [Interval; 2];

const NO_AREA: Area = [Interval::NONE; 2];

impl Pictures {
    /// The choices that are worth pricing. The first has tight boxes and no links.
    pub fn variants(font: &Font) -> Vec<Self> {
        let inked: Vec<Area> = font.glyphs.iter().map(inked_area).collect();
        let mut cells: BTreeMap<i16, Area> = BTreeMap::new();
        for (glyph, &area) in font.glyphs.iter().zip(&inked) {
            let cell: &mut Area = cells.entry(glyph.advance).or_insert(NO_AREA);
            *cell = union(*cell, area);
        }
        let shared: Vec<Area> = font.glyphs.iter().map(|glyph| cells[&glyph.advance]).collect();
        let pixels = |areas: &[Area]| {
            areas.iter().map(|&area| size(area).iter().product::<usize>()).sum::<usize>()
        };
        let fits = |&area: &Area| size(area).iter().all(|&side| side <= u8::MAX.into());
        let may_share: bool = shared != inked
            && shared.iter().all(fits)
            && pixels(&shared) <= MAX_GROWTH * pixels(&inked);

        let mut all: Vec<Self> = vec![Self::new(font, Boxes::Tight, &inked)];
        all.extend(may_share.then(|| Self::new(font, Boxes::Cells, &shared)));
        let linked: Vec<Self> = all.iter().filter_map(Self::linked).collect();
        all.into_iter().chain(linked).collect()
    }

    fn new(font: &Font, boxes: Boxes, areas: &[Area]) -> Self {
        let picture = |(glyph, &area): (&Glyph, &Area)| Picture::new(font, glyph, area);
        let all: Vec<Picture> = font.glyphs.iter().zip(areas).map(picture).collect();
        let interval = |at: usize| {
            all.iter()
                .map(|one| Interval::only(one.glyph.metrics()[at]))
                .fold(Interval::NONE, Interval::union)
        };
        Self {
            depth: font.depth,
            boxes,
            metrics: std::array::from_fn(interval),
            all,
            link_widths: None,
        }
    }

    /// The same pictures with links, if those save enough. A link leads to a shorter glyph, or to
    /// the first of several that are the same, so no chain of them comes back.
    fn linked(&self) -> Option<Self> {
        let mut firsts: FxHashMap<(u8, &[u8]), usize> = FxHashMap::default();
        for (place, one) in self.all.iter().enumerate() {
            firsts.entry((one.glyph.width, &one.bytes)).or_insert(place);
        }
        let widths = LinkWidths {
            glyph: bits_for(self.all.len() as u64 - 1),
            rows: bits_for(self.metrics[1].most as u64),
        };
        let min_bits: usize = MIN_LINK_GAIN * (widths.glyph + widths.rows) as usize;
        let (mut linked, mut saved): (Self, usize) = (self.clone(), 0);
        for (place, one) in self.all.iter().enumerate() {
            let row_bits: usize = usize::from(one.glyph.width) * self.depth as usize;
            let link_to = |rows: usize| {
                let last_rows: &[u8] = &one.bytes[one.bytes.len() - rows * one.stride..];
                firsts
                    .get(&(one.glyph.width, last_rows))
                    .filter(|&&other| other != place)
                    .map(|&other| (other, rows))
            };
            let heights = (1..=usize::from(one.glyph.height)).rev();
            let link = heights.take_while(|rows| rows * row_bits >= min_bits).find_map(link_to);
            saved += link.map_or(0, |(_, rows)| rows * row_bits);
            linked.all[place].link = link;
        }
        // Each glyph pays a bit to say whether it has a link.
        (saved >= 8 * MIN_LINKED_BYTES + self.all.len())
            .then_some(Self { link_widths: Some(widths), ..linked })
    }

    /// The bytes of the largest picture.
    pub fn capacity(&self) -> usize {
        self.all.iter().map(|one| one.bytes.len()).max().unwrap_or(0)
    }

    /// The bit of a shape at which a metric starts.
    fn offset(&self, metric: usize) -> u32 {
        self.metrics[..metric].iter().map(|one| one.bits()).sum()
    }

    /// Each glyph's metrics as one number, with each above the least of its kind.
    pub fn shapes(&self) -> impl Iterator<Item = i64> {
        let part = |(at, value): (usize, i16)| {
            (i64::from(value) - self.metrics[at].least as i64) << self.offset(at)
        };
        self.all.iter().map(move |one| one.glyph.metrics().into_iter().enumerate().map(part).sum())
    }

    /// The steps from such a number to one metric.
    pub fn metric(&self, metric: usize, shape: &Expr) -> Expr {
        let interval: Interval = self.metrics[metric];
        if interval.bits() == 0 {
            return interval.least.into();
        }
        ((shape >> self.offset(metric)).modulo_bits(interval.bits()) + interval.least)
            .within(interval)
    }

    /// The raw fields that start a picture's block.
    pub fn link_fields(&self, place: usize) -> Vec<(u64, u32)> {
        match (self.link_widths, self.all[place].link) {
            (None, _) => Vec::new(),
            (Some(_), None) => vec![(0, 1)],
            (Some(widths), Some((glyph, rows))) => {
                vec![(1, 1), ((glyph << widths.rows | rows) as u64, widths.glyph + widths.rows)]
            }
        }
    }
}

impl Picture {
    /// A glyph in a box that covers this area.
    fn new(font: &Font, given: &Glyph, area @ [columns, rows]: Area) -> Self {
        let [width, height] = size(area);
        let [x_offset, y_offset] = area.map(|side| if width == 0 { 0 } else { side.least as i16 });
        let mut levels: Vec<u8> = vec![0; width * height];
        for (x, y, level) in given.ink() {
            let (column, row) =
                ((i128::from(x) - columns.least) as usize, (rows.most - i128::from(y)) as usize);
            levels[row * width + column] = level;
        }
        let glyph = Glyph {
            width: width as u8,
            height: height as u8,
            x_offset,
            y_offset,
            advance: given.advance,
            levels,
        };
        Self { stride: font.stride(glyph.width), bytes: font.bytes_of(&glyph), glyph, link: None }
    }

    /// How many rows its own block has.
    pub fn own_rows(&self) -> usize {
        usize::from(self.glyph.height) - self.link.map_or(0, |(_, rows)| rows)
    }

    /// The bytes of those rows.
    pub fn own_bytes(&self) -> &[u8] {
        &self.bytes[..self.own_rows() * self.stride]
    }
}

fn inked_area(glyph: &Glyph) -> Area {
    glyph.ink().map(|(x, y, _)| [x, y].map(Interval::only)).fold(NO_AREA, union)
}

fn union(one: Area, other: Area) -> Area {
    [one[0].union(other[0]), one[1].union(other[1])]
}

/// The width and the height of an area.
fn size(area: Area) -> [usize; 2] {
    area.map(|side| if side == Interval::NONE { 0 } else { side.count() as usize })
}
