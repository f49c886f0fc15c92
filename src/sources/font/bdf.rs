//! Reads a font in Adobe's Glyph Bitmap Distribution Format, with Microsoft's grey levels.
//!
//! ```text
//! SIZE 10 72 72 2      the fourth number, if there is one, is the bits of a pixel
//! STARTCHAR period
//! ENCODING 46
//! DWIDTH 3 0           the advance
//! BBX 2 2 0 0          the width, the height and the offsets
//! BITMAP
//! F0                   a row in hex, padded to whole bytes
//! D0
//! ENDCHAR
//! ```
//!
//! No crate is used. `bdf-parser` and `bdf-reader` take one bit a pixel, so a user would lose grey
//! fonts, and `bdf` has a dependency that Cargo no longer reads.

use std::collections::BTreeMap;

use dabiao_codegen::builder::{Font, Glyph};

use super::chars::named;
use super::charset::Charset;
use super::{GlyphSet, blank_glyph, distance};
use crate::options::{Message, message};
use crate::sources::{Error, Place, Spec, bail};
use crate::text::Quoted;
use crate::text::lines::whole_text;

/// A line that is not empty and no comment.
#[derive(Clone, Copy)]
struct BdfLine<'a> {
    place: Place,
    keyword: &'a str,
    /// All that follows the keyword.
    rest: &'a str,
}

/// The lines of the header or of one glyph, by their keywords in capitals.
struct Statements<'a>(BTreeMap<String, BdfLine<'a>>);

/// Adds the wanted glyphs to `set`, and returns the rest of the font.
pub(super) fn read(
    bytes: &[u8],
    spec: &Spec,
    set: &mut GlyphSet<'_>,
    note: &dyn Fn(Message),
) -> Result<Font, Error> {
    let text: String = match whole_text(bytes) {
        Err(fault) if bytes.starts_with(b"STARTFONT") => return Err(fault.into()),
        text => text.unwrap_or_default(),
    };
    let lines = text.lines().zip(1..).filter_map(BdfLine::new);
    let mut lines = lines.skip_while(|line| !line.is("STARTFONT")).peekable();
    if lines.peek().is_none() {
        bail!("it is no font in BDF, which starts with STARTFONT, and none in TrueType");
    }
    if let Some(option) = spec.size.map(|_| Spec::SIZE).or(spec.depth.map(|_| Spec::DEPTH)) {
        return Err(Error::usage(message!(
            "a BDF font is drawn already, so it takes no {}",
            option
        )));
    }
    let header = Statements::of(std::iter::from_fn(|| {
        lines.next_if(|line| !line.is("STARTCHAR") && !line.is("ENDFONT"))
    }));
    let (font, charset) = (header.font()?, header.charset(note));

    let (mut count, mut first_lines) = (0, BTreeMap::<u32, Place>::new());
    while let Some(start) = lines.next_if(|line| line.is("STARTCHAR")) {
        let is_within = |line: &BdfLine<'_>| {
            !["STARTCHAR", "ENDCHAR", "ENDFONT"].iter().any(|word| line.is(word))
        };
        let body: Vec<BdfLine<'_>> = std::iter::from_fn(|| lines.next_if(is_within)).collect();
        if lines.next_if(|line| line.is("ENDCHAR")).is_none() {
            return Err(start.refuse("this glyph has no ENDCHAR; the file may be cut short"));
        }
        count += 1;
        let (code, glyph) = read_glyph(start, &body, &header, &font)?;
        let Some(code_point) =
            code.and_then(|code| charset.code_point(code)).filter(|&one| set.wants(one))
        else {
            continue;
        };
        let first: Place = *first_lines.entry(code_point).or_insert(start.place);
        if set.by_code_point.get(&code_point).is_some_and(|earlier| *earlier != glyph) {
            return Err(start.refuse(format!(
                "{} has another glyph on {first}; remove one",
                named(code_point)
            )));
        }
        set.add(code_point, glyph)?;
    }
    match lines.next() {
        Some(line) if line.is("ENDFONT") => {}
        Some(line) => {
            return Err(line
                .refuse(format!("{} stands outside any glyph", Quoted(line.keyword.as_bytes()))));
        }
        None => bail!("it has no ENDFONT; the file may be cut short"),
    }
    if let Some([stated]) = header.numbers("CHARS")?.filter(|&[stated]| stated != count) {
        note(message!("CHARS says {stated}, but the font has {count} glyphs"));
    }
    Ok(font)
}

/// A glyph, and its code unless it has none. `body` is the lines between its first and its last.
fn read_glyph(
    start: BdfLine<'_>,
    body: &[BdfLine<'_>],
    header: &Statements<'_>,
    font: &Font,
) -> Result<(Option<u32>, Glyph), Error> {
    let (own, rows) =
        body.split_at(body.iter().position(|line| line.is("BITMAP")).unwrap_or(body.len()));
    let (own, rows) = (Statements::of(own.iter().copied()), rows.get(1..).unwrap_or_default());
    let lacks = |keyword: &str| start.refuse(format!("this glyph has no {keyword}"));
    let [code] = own.numbers("ENCODING")?.ok_or_else(|| lacks("ENCODING"))?;
    if code > u32::from(char::MAX) as i32 {
        return Err(start.refuse("this glyph's code is beyond 0x10FFFF, the last code point"));
    }
    let [width, height, x_offset, y_offset] = own.numbers("BBX")?.ok_or_else(|| lacks("BBX"))?;
    let [advance] =
        own.numbers("DWIDTH")?.or(header.numbers("DWIDTH")?).ok_or_else(|| lacks("DWIDTH"))?;
    let mut glyph: Glyph = blank_glyph([width, height, x_offset, y_offset, advance])
        .map_err(|why| start.refuse(format!("this glyph {why}")))?;
    // A box with no width has empty rows, which some writers give as zeros.
    if width > 0 && rows.len() != usize::from(glyph.height) {
        return Err(
            start.refuse(format!("this glyph has {} rows, but its BBX says {height}", rows.len()))
        );
    }
    for row in rows {
        let bytes: Vec<u8> = row.bytes()?;
        if bytes.len() < font.stride(glyph.width) {
            return Err(row.refuse(format!(
                "this row is too short for {width} pixels of {} bits",
                font.depth
            )));
        }
        glyph.levels.extend(font.levels_of(&bytes).take(glyph.width.into()));
    }
    Ok((code.try_into().ok(), glyph))
}

impl<'a> BdfLine<'a> {
    fn new((text, number): (&'a str, u64)) -> Option<Self> {
        let (keyword, rest) =
            text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let line = Self { place: Place::Line(number), keyword, rest };
        (!keyword.is_empty() && !line.is("COMMENT")).then_some(line)
    }

    fn is(&self, keyword: &str) -> bool {
        self.keyword.eq_ignore_ascii_case(keyword)
    }

    fn refuse(&self, reason: impl Into<String>) -> Error {
        self.place.refuse(reason.into())
    }

    /// The bytes of a row of a bitmap.
    fn bytes(&self) -> Result<Vec<u8>, Error> {
        let digits =
            self.keyword.chars().chain(self.rest.chars()).filter(|one| !one.is_whitespace());
        let digits: Option<Vec<u32>> = digits.map(|one| one.to_digit(16)).collect();
        let digits: Vec<u32> = digits
            .filter(|all| all.len() % 2 == 0)
            .ok_or_else(|| self.refuse("a row of a bitmap has to be whole bytes in hex"))?;
        Ok(digits.chunks(2).map(|two| (two[0] << 4 | two[1]) as u8).collect())
    }
}

impl<'a> Statements<'a> {
    fn of(lines: impl Iterator<Item = BdfLine<'a>>) -> Self {
        Self(lines.map(|line| (line.keyword.to_ascii_uppercase(), line)).collect())
    }

    /// The value of a property of text, which is empty if there is none.
    fn text(&self, keyword: &str) -> &'a str {
        self.0.get(keyword).map_or("", |line| line.rest.trim().trim_matches('"'))
    }

    /// The first numbers on the line with this keyword, if there is such a line.
    fn numbers<const COUNT: usize>(&self, keyword: &str) -> Result<Option<[i32; COUNT]>, Error> {
        let Some(line) = self.0.get(keyword) else { return Ok(None) };
        let words = self.text(keyword).split_whitespace().take(COUNT);
        let numbers: Vec<i32> = words.map_while(|word| word.parse().ok()).collect();
        let wanted: String =
            if COUNT == 1 { "a whole number".to_owned() } else { format!("{COUNT} whole numbers") };
        numbers.try_into().map(Some).map_err(|_| line.refuse(format!("{keyword} takes {wanted}")))
    }

    /// The font that this header describes, with no glyphs.
    fn font(&self) -> Result<Font, Error> {
        let has_depth: bool = self.text("SIZE").split_whitespace().count() > 3;
        let (keyword, depth): (&str, i32) = match self.numbers("BITS_PER_PIXEL")? {
            Some([depth]) => ("BITS_PER_PIXEL", depth),
            None if has_depth => ("SIZE", self.numbers::<4>("SIZE")?.map_or(1, |all| all[3])),
            None => ("SIZE", 1),
        };
        if ![1, 2, 4, 8].contains(&depth) {
            return Err(self.0[keyword]
                .refuse(format!("a pixel may have 1, 2, 4 or 8 bits, and not {depth}")));
        }
        let bounds: Option<[i32; 4]> = self.numbers("FONTBOUNDINGBOX")?;
        let extent = |keyword: &str, of_bounds: Option<i32>| -> Result<i16, Error> {
            let pixels: Option<i32> = self.numbers(keyword)?.map(|[pixels]| pixels).or(of_bounds);
            pixels
                .and_then(distance)
                .ok_or_else(|| Error::new(format!("it has no usable {keyword} or FONTBOUNDINGBOX")))
        };
        Ok(Font {
            depth: depth as u32,
            ascent: extent(
                "FONT_ASCENT",
                bounds.map(|[_, height, _, bottom]| height.saturating_add(bottom)),
            )?,
            descent: extent("FONT_DESCENT", bounds.map(|[.., bottom]| bottom.saturating_neg()))?,
            glyphs: Vec::new(),
        })
    }

    fn charset(&self, note: &dyn Fn(Message)) -> Charset {
        let [registry, encoding] =
            ["CHARSET_REGISTRY", "CHARSET_ENCODING"].map(|keyword| self.text(keyword));
        Charset::named(registry, encoding).unwrap_or_else(|| {
            let name: String = format!("{registry}-{encoding}");
            let name = Quoted(name.as_bytes());
            note(message!(
                "the character set {name} is not known, so the keys are the font's own codes"
            ));
            Charset::Unicode
        })
    }
}
