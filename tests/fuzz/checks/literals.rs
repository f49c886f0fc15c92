//! Properties of the reader of arrays in source code, on any text and in each language.
//!
//! The reader either refuses with a reason, or gives as many entries as the array's shape has. A
//! comment above the text changes nothing, although it is full of opening quotes and brackets.

use crate::sources::literals::{CodeLanguage, ElementValue, ReadOptions, SourceCode};

/// Far below the real limit, so that a short text cannot ask for a huge array and slow the fuzzer.
const MAX_ENTRIES: usize = 4096;

/// Returns the shape and the entries of the text's array, after checking that they agree, or `None`
/// if the text is refused.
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
