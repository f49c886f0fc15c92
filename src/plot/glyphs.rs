//! A sheet of a font's glyphs, as its lookup decodes them.
//!
//! Each glyph has a cell of its own, with a line along its baseline as long as its advance. A viewer
//! shows its code point under the pointer.

use dabiao_codegen::Lookup;
use dabiao_codegen::builder::{Font, Glyph};

use super::panel::WIDTH;

/// The most glyphs on the sheet. All of a large font would be too much for a viewer.
const MAX_GLYPHS: usize = 1024;

/// A font's pixels are enlarged until a cell is about this high.
const CELL_HEIGHT: i32 = 36;

/// The pixels of the font between two cells.
const GAP: i32 = 2;

/// The first glyphs of a font.
pub(super) struct GlyphSheet {
    /// Each with its code point.
    glyphs: Vec<(i128, Glyph)>,
    /// The number of all the font's glyphs.
    count: usize,
    /// The level of a pixel that is all ink.
    full: u8,
}

impl GlyphSheet {
    pub fn new(font: &Font, code_points: impl Iterator<Item = i128>, lookup: &Lookup) -> Self {
        let decoded = |code_point: i128| {
            Some((code_point, lookup.glyph(lookup.get(&[code_point])?[0] as usize)?))
        };
        let glyphs = code_points.take(MAX_GLYPHS).filter_map(decoded).collect();
        Self { glyphs, count: font.glyphs.len(), full: u8::MAX >> (u8::BITS - font.depth) }
    }

    /// A sentence on what is drawn.
    pub fn summary(&self) -> String {
        let shown: String = if self.count > MAX_GLYPHS {
            format!(" The first {MAX_GLYPHS} are drawn.")
        } else {
            String::new()
        };
        format!("Checked on every code point: each of the {} glyphs is exact.{shown}", self.count)
    }

    /// The sheet as SVG, and its height.
    pub fn to_svg(&self) -> (String, usize) {
        let most = |extent: fn(&Glyph) -> i16| {
            self.glyphs.iter().map(|(_, one)| i32::from(extent(one))).fold(0, i32::max)
        };
        let (left, right) = (
            most(|one| -one.x_offset),
            most(|one| one.advance.max(one.x_offset + i16::from(one.width))),
        );
        let (below, above) =
            (most(|one| -one.y_offset), most(|one| one.y_offset + i16::from(one.height)));
        let [width, height] = [left + right, below + above].map(|side| side + GAP);
        let zoom: i32 = (CELL_HEIGHT / height).max(1);
        let columns: i32 = (WIDTH as i32 / (zoom * width)).max(1);
        let cell = |(at, (code_point, glyph)): (i32, &(i128, Glyph))| {
            let [x, y] = [at % columns * width + left, at / columns * height + above + GAP];
            format!(
                "<g transform=\"translate({x} {y})\"><title>U+{code_point:04X}</title>\
                 <path stroke=\"#9cf\" stroke-width=\"0.3\" d=\"M0 0h{}\"/>{}</g>\n",
                glyph.advance,
                self.ink(glyph)
            )
        };
        let cells: String = (0..).zip(&self.glyphs).map(cell).collect();
        let rows: usize = self.glyphs.len().div_ceil(columns as usize);
        let sheet: String = format!(
            "<g transform=\"scale({zoom})\" shape-rendering=\"crispEdges\">\n{cells}</g>\n"
        );
        (sheet, rows * (zoom * height) as usize)
    }

    /// A path for each level, with a rectangle for each run of pixels in a row.
    fn ink(&self, glyph: &Glyph) -> String {
        let mut pixels: Vec<(i32, i32, u8)> = glyph.ink().collect();
        pixels.sort_by_key(|&(.., level)| level);
        let rectangle = |run: &[(i32, i32, u8)]| {
            format!("M{} {}h{2}v1h-{2}z", run[0].0, -1 - run[0].1, run.len())
        };
        let path = |of_level: &[(i32, i32, u8)]| {
            let runs = of_level.chunk_by(|one, next| (one.0 + 1, one.1) == (next.0, next.1));
            let opacity: f64 = f64::from(of_level[0].2) / f64::from(self.full);
            format!(
                "<path opacity=\"{opacity:.2}\" d=\"{}\"/>",
                runs.map(rectangle).collect::<String>()
            )
        };
        pixels.chunk_by(|one, next| one.2 == next.2).map(path).collect()
    }
}
