//! The reader of source arrays on any text: it refuses with a reason, or gives a full grid that a
//! comment above the text does not change.

use crate::sources::literals::{CodeLanguage, ElementValue, ReadOptions, SourceCode};

const MAX_ENTRIES: usize = 4096;

fn read(text: &str, language: CodeLanguage) -> Option<(Vec<usize>, Vec<ElementValue>)> {
    let source = SourceCode::new(text, language);
    let array = source
        .array(None, None, ReadOptions::default(), MAX_ENTRIES)
        .map_err(super::assert_gives_reason)
        .ok()?;
    assert!((1..=4).contains(&array.shape.len()));
    assert!((1..=MAX_ENTRIES).contains(&array.entries.len()));
    assert_eq!(array.shape.iter().product::<usize>(), array.entries.len());
    Some((array.shape, (0..array.entries.len()).map(|at| array.entries[at].item.clone()).collect()))
}

pub fn check(text: &str) {
    for language in [CodeLanguage::C, CodeLanguage::Rust, CodeLanguage::Python, CodeLanguage::Json]
    {
        let mark: &str = if language == CodeLanguage::Python { "#" } else { "//" };
        assert_eq!(read(text, language), read(&format!("{mark} '{{[\"\n{text}"), language));
    }
}
