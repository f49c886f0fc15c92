//! A font in coded blocks, one for each glyph.
//!
//! The five metrics of each glyph are one number of an ordinary table, its *shape*. Its pixels are
//! its block, in one of three [scans], from the quickest to the smallest.
//!
//! An accented letter is mostly another glyph with a few rows on top, and many alphabets share
//! letters. So a block may have only its own first rows, and a *link* to the glyph that has the
//! rest:
//!
//! ```text
//!  . # .
//!  . . .      é: two rows of its own, then the four of e
//!  . # .      e: no link
//!  # # #
//!  # . .
//!  . # #
//! ```
//!
//! The link is the block's first raw field, after a bit that says whether there is one.

mod pictures;
mod scans;

use std::fmt;
use std::sync::Arc;

use self::pictures::{Boxes, Pictures};
use self::scans::{BlockRows, ByteScan, GlyphScan, PixelScan};
use super::arithmetic::ArithmeticCode;
use super::huffman::HuffmanCode;
use super::model::{Budget, Coder};
use super::stream::{BitReader, BlockStream};
use crate::Target;
use crate::layout::Plan;
use crate::program::{
    Body, Expr, Font, Function, GlyphHelpers, Interval, Loop, METRICS, Program, Role, TextUse,
};

const SHAPES: Role = Role::new("shapes", "shape", "each glyph's five metrics, as one number");
const GLYPHS: Role = Role::new("glyphs", "glyph", "the glyphs");

const METRIC_COMMENT: &str = "One of the metrics, from the number that has them all.";
const DECODER: [&str; 2] =
    ["decode_glyph", "Writes a glyph's rows, and returns how many bytes they take."];

/// One way to store a font's glyphs.
#[derive(Clone)]
pub(crate) struct GlyphStore(Arc<EncodedFont>);

struct EncodedFont {
    font: Arc<Font>,
    pictures: Arc<Pictures>,
    shapes: Plan,
    scan: Box<dyn GlyphScan>,
    /// `None` if the rows are raw bits.
    coder: Option<Box<dyn Coder>>,
    stream: BlockStream,
    starts: Plan,
}

impl GlyphStore {
    /// The promising ways to store a font. The first is the plain one: each glyph's rows as they
    /// are. The small coder is slow to fit and to run, so it is tried only `with_small_coder`.
    pub fn all(font: &Arc<Font>, with_small_coder: bool, target: Target) -> Vec<Self> {
        let (budget, mut all) = (Budget::flash(target), Vec::<Self>::new());
        for pictures in Pictures::variants(font).into_iter().map(Arc::new) {
            let shapes: Plan = budget.plan(pictures.shapes());
            let mut add = |scan: Box<dyn GlyphScan>, coder: Option<Box<dyn Coder>>| {
                let stream = BlockStream::new(scan.model(), coder.as_deref());
                let starts: Plan = budget.plan(stream.starts.iter().copied());
                let (font, pictures, shapes) = (font.clone(), pictures.clone(), shapes.clone());
                all.push(Self(Arc::new(EncodedFont {
                    font,
                    pictures,
                    shapes,
                    scan,
                    coder,
                    stream,
                    starts,
                })));
            };
            add(Box::new(scans::RawScan(pictures.clone())), None);
            let bytes = ByteScan::new(pictures.clone());
            if let Some(coder) = HuffmanCode::new(&bytes, budget) {
                add(Box::new(bytes), Some(Box::new(coder)));
            }
            let pixels = PixelScan(pictures.clone());
            if let Some(coder) =
                with_small_coder.then(|| ArithmeticCode::new(&pixels, budget)).flatten()
            {
                add(Box::new(pixels), Some(Box::new(coder)));
            }
        }
        all
    }

    /// Adds the helpers that make a glyph of its place.
    pub fn add_to(&self, program: &mut Program) {
        let EncodedFont { font, pictures, shapes, .. } = &*self.0;
        program.is_coded = true;
        let place = ("place", Interval::below(font.glyphs.len()));
        let finder: Function =
            program.function(&[place], |body, at| shapes.value(body, SHAPES, at));
        // The printers pass on the shape as they get it, so each helper takes all of its type.
        let shape = ("shape", finder.result_type().interval());
        let finder: usize = program.add("find_shape", finder);
        let metrics: [usize; 5] = std::array::from_fn(|at| {
            let (name, ty, _) = METRICS[at];
            let function: Function =
                program.function(&[shape], |_, given| pictures.metric(at, &given[0]));
            let helper: usize = program.add(format!("{name}_of"), function.returning(ty));
            program.helpers[helper].comment = (at == 0).then_some(METRIC_COMMENT);
            helper
        });
        let decoder: Function = program
            .function(&[place, shape], |body, given| self.0.decode(body, &given[0], &given[1]));
        let decoder: usize = program.add_another(DECODER, decoder);
        let capacity: usize = pictures.capacity();
        program.glyphs =
            Some(GlyphHelpers { font: font.clone(), shape: finder, metrics, decoder, capacity });
    }
}

impl EncodedFont {
    /// Writes the steps that decode a glyph, and returns the number of its bytes.
    fn decode(&self, body: &mut Body<'_>, place: &Expr, shape: &Expr) -> Expr {
        let pictures: &Pictures = &self.pictures;
        body.take_text(TextUse::Pixels);
        body.explain(|| {
            let boxes: &str = match pictures.boxes {
                Boxes::Tight => "Each glyph is cut down to its ink",
                Boxes::Cells => "The glyphs that have one advance share one box",
            };
            format!("{boxes}, and an index says at which bit a glyph's rows start.")
        });
        let offsets = Interval::below(pictures.capacity() + 1);
        let width: Expr = body.bind("width", pictures.metric(0, shape));
        let stride: Expr = body.bind("stride", (&width * pictures.depth + 7) >> 3);
        let size: Expr = body.bind("size", (&stride * pictures.metric(1, shape)).within(offsets));
        if pictures.capacity() == 0 {
            return size;
        }
        let at: Expr = body.variable("at", offsets, 0.into());
        let rows = |end: Expr| BlockRows {
            width: width.clone(),
            stride: stride.clone(),
            at: at.clone(),
            end,
        };
        let Some(links) = pictures.link_widths else {
            let bits: BitReader = self.start(body, place);
            self.write_rows(body, &bits, &rows(size.clone()));
            return size;
        };
        body.explain(|| {
            "A glyph whose last rows are all of another glyph has a link to that in their place."
                .to_owned()
        });
        let glyph: Expr = body.variable("glyph", place.interval, place.clone());
        body.repeat_as(Loop::Averaging(1), at.is_below(&size), u8::MAX.into(), |body| {
            let bits: BitReader = self.start(body, &glyph);
            let has_link: Expr = bits.take(body, "has_link", &1.into());
            let link: Expr = bits.take(body, "link", &(has_link * (links.glyph + links.rows)));
            body.assign(&glyph, &link >> links.rows);
            let end: Expr =
                body.bind("end", (&size - link.modulo_bits(links.rows) * &stride).within(offsets));
            self.write_rows(body, &bits, &rows(end));
        });
        size
    }

    /// Writes the steps that start to read a glyph's block.
    fn start(&self, body: &mut Body<'_>, glyph: &Expr) -> BitReader {
        let role = GLYPHS.part("starts", "start", "the bit at which each of the {} starts");
        let start: Expr = self.starts.item(body, role, glyph);
        self.stream.reader(body, GLYPHS, &start)
    }

    fn write_rows(&self, body: &mut Body<'_>, bits: &BitReader, rows: &BlockRows) {
        let next_symbol = self.coder.as_ref().map(|coder| coder.start(body, GLYPHS, bits));
        self.scan.write(body, rows, bits, next_symbol.as_deref().unwrap_or(&|_, _| 0.into()));
    }
}

impl fmt::Display for GlyphStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let EncodedFont { pictures, shapes, coder, starts, .. } = &*self.0;
        let linked: &str = if pictures.link_widths.is_some() { "linked-" } else { "" };
        let boxes: &str = if pictures.boxes == Boxes::Tight { "glyphs" } else { "cells" };
        let coder: String = coder.as_ref().map_or("bits".to_owned(), ToString::to_string);
        write!(formatter, "{linked}{boxes}({shapes}, {starts}, {coder})")
    }
}
