//! A font is refused with a reason, or else each of its glyphs has a level of its depth for each
//! pixel. A small one must also pack, and pass its proof.
//!
//! The first byte is the size for a font of outlines, or 0 for one in BDF. The second is the depth.

use std::num::NonZeroU8;

use dabiao_codegen::{Goal, Options};

use super::OneFile;
use crate::sources::spec::{Depth, Format};
use crate::sources::{self, Spec};

/// A font of up to this many pixels is packed too.
const MAX_PACKED_PIXELS: usize = 2000;

pub fn check(bytes: &[u8]) {
    let [size, depth, input @ ..] = bytes else { return };
    let size: Option<NonZeroU8> = NonZeroU8::new(*size);
    let depth: Option<Depth> = size.map(|_| Depth(1 << (depth % 4)));
    let spec = Spec { format: Some(Format::Font), size, depth, ..Spec::default() };
    let loaded = match sources::load(&spec, &OneFile(input)) {
        Ok(loaded) => loaded,
        Err(error) => return super::assert_gives_reason(error),
    };
    let font = loaded.builder.font.as_ref().expect("it was read as a font");
    for glyph in &font.glyphs {
        assert_eq!(glyph.levels.len(), usize::from(glyph.width) * usize::from(glyph.height));
        assert!(glyph.levels.iter().all(|&level| u32::from(level) < 1 << font.depth));
    }
    if font.glyphs.iter().map(|glyph| 1 + glyph.levels.len()).sum::<usize>() <= MAX_PACKED_PIXELS {
        let table = loaded.builder.build("t").expect("its code points are distinct");
        table.pack_with(Options::new().prefer(Goal::Size)).expect("it passes its proof");
    }
}
