//! Turns the codes of a BDF font into code points.
//!
//! Many older fonts number their glyphs in a national character set, which two properties name. In a
//! font of KOI8-R, the glyph 0xC1 is U+0430, the Cyrillic `а`.

use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK};

/// The sets whose two bytes both lack their highest bit in a font, by how their names start.
const SEVEN_BIT_SETS: [(&str, &Encoding); 3] =
    [("gb2312", GBK), ("jisx0208", EUC_JP), ("ksc5601", EUC_KR)];

/// What a font's codes stand for.
#[derive(Clone, Copy)]
pub(super) enum Charset {
    /// Each code is its code point.
    Unicode,
    /// A code with these bits set is the bytes of its character in this encoding.
    Legacy(&'static Encoding, u32),
}

impl Charset {
    /// The set with this `CHARSET_REGISTRY` and `CHARSET_ENCODING`. `None` if it is not known.
    pub fn named(registry: &str, encoding: &str) -> Option<Self> {
        let (registry, name) =
            (registry.to_lowercase(), format!("{registry}-{encoding}").to_lowercase());
        let is_unicode: bool =
            ["iso10646", "unicode", "iso646"].iter().any(|start| registry.starts_with(start));
        if is_unicode || registry.is_empty() || name == "iso8859-1" {
            return Some(Self::Unicode);
        }
        if let Some((_, known)) =
            SEVEN_BIT_SETS.iter().find(|(start, _)| registry.starts_with(start))
        {
            return Some(Self::Legacy(known, 0x8080));
        }
        let family: &str = registry.split('.').next().unwrap_or_default();
        let labels =
            [&name.replace("iso8859", "iso-8859"), name.trim_start_matches("microsoft-"), family];
        labels
            .iter()
            .find_map(|label| Encoding::for_label(label.as_bytes()))
            .map(|known| Self::Legacy(known, 0))
    }

    /// The code point for a code, if it has one.
    pub fn code_point(self, code: u32) -> Option<u32> {
        let (encoding, bytes): (&Encoding, Vec<u8>) = match (self, u8::try_from(code)) {
            (Self::Unicode, _) => return Some(code),
            (Self::Legacy(encoding, _), Ok(byte)) => (encoding, vec![byte]),
            (Self::Legacy(encoding, set), _) => {
                (encoding, u16::try_from(code | set).ok()?.to_be_bytes().into())
            }
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes)?;
        text.parse::<char>().ok().map(u32::from)
    }
}
