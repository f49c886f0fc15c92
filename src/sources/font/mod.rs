//! Reads a font: a bitmap font in BDF, or one of outlines in TrueType, which is drawn at one size.
//!
//! Both readers give their glyphs to a [`GlyphSet`], which keeps those that `--chars` asks for and
//! holds them to the limits. `chars` reads that option.

mod bdf;
mod chars;
mod charset;
mod outlines;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

pub(crate) use chars::Characters;
use chars::WantedCharacters;
use dabiao_codegen::builder::{Builder, Font, Glyph};

use super::{Error, FrontEnd, Loaded, Remark, Spec, Stream, bail};
use crate::options::{Message, message};

/// The limit on a font's file, which is held in memory whole.
const LARGEST_FILE: u64 = 256 << 20;

/// The most pixels in the boxes of all glyphs.
const MAX_PIXELS: usize = 1 << 25;

/// How far a glyph may lie from the pen, or move it, in pixels.
const MAX_DISTANCE: i32 = 4096;

/// The extensions of the files that are taken for fonts. Some are known only to be refused.
const EXTENSIONS: [&str; 7] = ["bdf", "ttf", "otf", "ttc", "pcf", "woff", "woff2"];

/// How a file of outlines starts: TrueType, Apple's, CFF, or a collection.
const OUTLINE_MAGIC: [&[u8]; 4] = [b"\0\x01\0\0\0", b"true\0", b"OTTO\0", b"ttcf\0"];

/// The formats that are not read, by how they start, with the way to one that is.
const OTHER_FORMATS: [(&[u8], &str); 3] = [
    (b"\x01fcp", "it is a PCF font; convert it to BDF, as pcf2bdf does"),
    (b"wOFF", "it is a web font; convert it to TrueType, as fontTools does"),
    (b"wOF2", "it is a web font; convert it to TrueType, as woff2_decompress does"),
];

/// The glyphs that have been read so far.
struct GlyphSet<'a> {
    /// `None` if all are wanted.
    wanted: Option<&'a WantedCharacters>,
    by_code_point: BTreeMap<u32, Glyph>,
    pixels: usize,
}

/// Whether a file is named as a font is, under any extension of compression.
pub(super) fn is_named_as_font(path: &Path) -> bool {
    let extension = super::file_kind::extension_of(path);
    EXTENSIONS.contains(&extension.as_str())
}

/// Whether a file starts as a font does.
pub(super) fn starts_as_font(bytes: &[u8]) -> bool {
    let others = OTHER_FORMATS.map(|(magic, _)| magic);
    OUTLINE_MAGIC.iter().chain(&others).any(|magic| bytes.starts_with(magic))
        || bytes.starts_with(b"STARTFONT ")
}

/// Reads the font, with the characters that the spec asks for.
pub(super) fn load(input: Stream, spec: &Spec, front_end: &dyn FrontEnd) -> Result<Loaded, Error> {
    let mut bytes: Vec<u8> = Vec::new();
    input.take(LARGEST_FILE + 1).read_to_end(&mut bytes).map_err(Error::cannot_read)?;
    if bytes.len() as u64 > LARGEST_FILE {
        bail!("it passes the limit of 256 MiB for a font");
    }
    if let Some((_, advice)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        bail!("{advice}");
    }
    let note = |message: Message| front_end.note(Remark { place: None, message });
    let wanted: Option<WantedCharacters> = WantedCharacters::read(&spec.chars, front_end)?;
    let mut set = GlyphSet { wanted: wanted.as_ref(), by_code_point: BTreeMap::new(), pixels: 0 };
    let font: Font = match OUTLINE_MAGIC.iter().any(|magic| bytes.starts_with(&magic[..4])) {
        true => outlines::read(&bytes, spec, &mut set)?,
        false => bdf::read(&bytes, spec, &mut set, &note)?,
    };

    let (code_points, glyphs): (Vec<u32>, Vec<Glyph>) = set.by_code_point.into_iter().unzip();
    match (wanted.as_ref().and_then(|wanted| wanted.lacking(&code_points)), glyphs.len()) {
        (Some(lacking), 0) => {
            bail!("the font has none of the characters of {}: {lacking}", Spec::CHARS)
        }
        (None, 0) => bail!("the font has no glyph for any character"),
        (Some(lacking), _) => note(message!("the font lacks {lacking}")),
        (None, _) => {}
    }
    let other_files = spec.chars.iter().filter_map(Characters::file).map(Path::to_owned).collect();
    Ok(Loaded {
        other_files,
        ..Loaded::new(Builder::of_font(&code_points, Font { glyphs, ..font }))
    })
}

impl GlyphSet<'_> {
    fn wants(&self, code_point: u32) -> bool {
        self.wanted.is_none_or(|wanted| wanted.has(code_point))
    }

    /// Adds a glyph that is wanted. The error is for too many pixels.
    fn add(&mut self, code_point: u32, glyph: Glyph) -> Result<(), Error> {
        self.pixels += glyph.levels.len();
        if self.pixels > MAX_PIXELS {
            bail!(
                "its glyphs pass the limit of {MAX_PIXELS} pixels; choose fewer with {}",
                Spec::CHARS
            );
        }
        self.by_code_point.insert(code_point, glyph);
        Ok(())
    }
}

/// A glyph with no pixels yet, from its width, height, offsets and advance. The error is the end of a
/// sentence about the glyph.
fn blank_glyph([width, height, x_offset, y_offset, advance]: [i32; 5]) -> Result<Glyph, String> {
    let (Ok(columns), Ok(rows)) = (u8::try_from(width), u8::try_from(height)) else {
        return Err(format!("is {width} by {height} pixels, but a side may have from 0 to 255"));
    };
    let distances = [x_offset, y_offset, advance].map(distance);
    let [Some(x_offset), Some(y_offset), Some(advance)] = distances else {
        return Err(format!(
            "has an offset or an advance beyond the limit of {MAX_DISTANCE} pixels"
        ));
    };
    Ok(Glyph { width: columns, height: rows, x_offset, y_offset, advance, levels: Vec::new() })
}

/// A distance in pixels, if it is within the limit.
fn distance(pixels: i32) -> Option<i16> {
    (-MAX_DISTANCE..=MAX_DISTANCE).contains(&pixels).then_some(pixels as i16)
}
