//! Draws the glyphs of a TrueType or OpenType font at one size.
//!
//! skrifa reads the font and hints each outline, which moves its edges on to the pixels. zeno then
//! works out how much of each pixel the outline covers, and that share is rounded to a level.
//!
//! For one bit a pixel, an outline is hinted both ways, since a stem between two pixels would be lost
//! or doubled. With grey levels it is hinted only vertically, which keeps the letters' shapes.

use dabiao_codegen::builder::{Font, Glyph};
use dabiao_codegen::interrupt;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::outline::{HintingInstance, OutlinePen, SmoothMode, Target};
use skrifa::{FontRef, GlyphId, MetadataProvider, OutlineGlyphCollection};
use zeno::{Bounds, Command, Mask, PathBuilder};

use super::chars::named;
use super::{GlyphSet, blank_glyph, distance};
use crate::options::message;
use crate::sources::{Error, Spec, bail};
use crate::text::Quoted;

/// Coverages, out of 255: that from which a pixel of one bit has ink, and that of the faintest stroke
/// that is kept.
const HALF_COVERED: u8 = 128;
const FAINTEST_STROKE: u8 = 32;

/// What draws a font's glyphs.
struct Rasteriser<'a> {
    outlines: OutlineGlyphCollection<'a>,
    hinting: HintingInstance,
    metrics: GlyphMetrics<'a>,
    /// The level of a pixel that is all ink.
    full: u32,
}

/// An outline as zeno takes it, with y downwards.
#[derive(Default)]
struct Contours(Vec<Command>);

/// Adds the wanted glyphs to `set`, and returns the rest of the font. Of a collection, this is the
/// first font.
pub(super) fn read(bytes: &[u8], spec: &Spec, set: &mut GlyphSet<'_>) -> Result<Font, Error> {
    let Some(pixels) = spec.size else {
        return Err(Error::usage(message!("a font of outlines needs a {} in pixels", Spec::SIZE)));
    };
    let (size, depth) = (Size::new(pixels.get().into()), spec.depth.map_or(1, |depth| depth.0));
    let font =
        FontRef::from_index(bytes, 0).map_err(|error| format!("the font is damaged: {error}"))?;
    let is_cut = |table: &&skrifa::raw::TableRecord| {
        u64::from(table.offset()) + u64::from(table.length()) > bytes.len() as u64
    };
    if let Some(table) = font.table_directory.table_records().iter().find(is_cut) {
        let tag: [u8; 4] = table.tag().into_bytes();
        let tag = Quoted(&tag);
        bail!("the font is cut short, before the end of its table {tag}");
    }
    let outlines: OutlineGlyphCollection<'_> = font.outline_glyphs();
    if outlines.format().is_none() {
        bail!(
            "the font has no outlines that can be read; it may be damaged, or have only pictures"
        );
    }
    let target = if depth == 1 { Target::Mono } else { Target::from(SmoothMode::Light) };
    let hinting = HintingInstance::new(&outlines, size, LocationRef::default(), target)
        .map_err(|error| format!("the font is damaged: {error}"))?;
    let metrics: GlyphMetrics<'_> = font.glyph_metrics(size, LocationRef::default());
    let rasteriser = Rasteriser { outlines, hinting, metrics, full: (1 << depth) - 1 };
    // Glyph 0 is the box that stands for any missing character.
    for (code_point, id) in font.charmap().mappings().filter(|&(_, id)| id != GlyphId::NOTDEF) {
        interrupt::checkpoint();
        if code_point <= char::MAX.into() && set.wants(code_point) {
            let glyph: Glyph = rasteriser
                .draw(id)
                .map_err(|why| format!("the glyph for {} {why}", named(code_point)))?;
            set.add(code_point, glyph)?;
        }
    }
    let line = font.metrics(size, LocationRef::default());
    let extents = [line.ascent, -line.descent].map(|extent| distance(extent.ceil() as i32));
    let [Some(ascent), Some(descent)] = extents else {
        bail!("the font is damaged: its lines are far too high")
    };
    Ok(Font { depth, ascent, descent, glyphs: Vec::new() })
}

impl Rasteriser<'_> {
    /// The error is the end of a sentence about the glyph.
    fn draw(&self, id: GlyphId) -> Result<Glyph, String> {
        let mut outline = Contours::default();
        let drawn =
            self.outlines.get(id).ok_or("is missing or damaged")?.draw(&self.hinting, &mut outline);
        let hinted: Option<f32> =
            drawn.map_err(|error| format!("is damaged: {error}"))?.advance_width;
        let advance: f32 = hinted.or(self.metrics.advance_width(id)).ok_or("has no advance")?;

        let Bounds { min, max } = zeno::bounds(&outline.0, zeno::Fill::NonZero, None);
        let (min, max) = (min.floor(), max.ceil());
        let metrics = [max.x - min.x, max.y - min.y, min.x, -max.y, advance.round()];
        let mut glyph: Glyph = blank_glyph(metrics.map(|pixels| pixels as i32))?;
        glyph.levels = vec![0; usize::from(glyph.width) * usize::from(glyph.height)];
        if !glyph.levels.is_empty() {
            let mut mask = Mask::new(&outline.0);
            mask.size(glyph.width.into(), glyph.height.into())
                .offset([-min.x, -min.y])
                .render_into(&mut glyph.levels, None);
        }
        if self.full == 1 {
            dropouts(&glyph).into_iter().for_each(|at| glyph.levels[at] = u8::MAX);
        }
        for level in &mut glyph.levels {
            *level = ((u32::from(*level) * self.full + 127) / 255) as u8;
        }
        Ok(glyph)
    }
}

/// Dropout control: the pixels that are to have ink though under half of each is covered, since a
/// thin stroke would otherwise vanish. `glyph` has the coverage of each pixel.
///
/// Such a stroke is one or two faint pixels between blank ones, across a row or a column. The darker
/// is taken, unless it only lengthens the tip of a stroke that has ink.
fn dropouts(glyph: &Glyph) -> Vec<usize> {
    let (width, height) = (i32::from(glyph.width), i32::from(glyph.height));
    let coverage = |x: i32, y: i32| match (0..width).contains(&x) && (0..height).contains(&y) {
        true => glyph.levels[(y * width + x) as usize],
        false => 0,
    };
    let is_lost = |x: i32, y: i32, [right, down]: [i32; 2]| {
        let [far_before, before, own, after, far_after] =
            [-2, -1, 0, 1, 2].map(|by| coverage(x + by * right, y + by * down));
        let is_thin: bool =
            (before == 0 && (after == 0 || far_after == 0)) || (after == 0 && far_before == 0);
        let along: [u8; 2] = [-1, 1].map(|by| coverage(x + by * down, y + by * right));
        let is_tip: bool = along.contains(&0) && along.iter().any(|&one| one >= HALF_COVERED);
        is_thin && own > before && own >= after && own >= FAINTEST_STROKE && !is_tip
    };
    let has_dropout = |&at: &i32| {
        [[1, 0], [0, 1]].into_iter().any(|across| is_lost(at % width, at / width, across))
    };
    (0..width * height).filter(has_dropout).map(|at| at as usize).collect()
}

impl OutlinePen for Contours {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to([x, -y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to([x, -y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to([x1, -y1], [x, -y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to([x1, -y1], [x2, -y2], [x, -y]);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
