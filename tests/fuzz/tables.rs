//! The readers of lists, keys, keys of text and Unicode's files, on any bytes and with any options: they refuse
//! with a reason, or give a table whose parts agree.

#![no_main]
// The readers are private to their crate, and much of what they share with it is not needed here.
#![allow(dead_code, unused_imports)]

#[path = "../../src/sources/mod.rs"]
mod sources;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/vector/mod.rs"]
mod vector;

use dabiao_codegen::builder::{Builder, Numbers, Points, Scalar};
use sources::{Entries, FileFormat, Loaded, SourceOptions};
use text::{Notation, Vocabulary};

const COLUMNS: [&[&str]; 4] = [&[], &["2"], &["v"], &["3", "2"]];
const PROPERTIES: [&[&str]; 4] = [&[], &["C", "S"], &["A"], &["Wide"]];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [reader, first, second, input @ ..] = bytes else { return };
    let choices: u16 = u16::from_le_bytes([*first, *second]);
    match read(*reader % 4, |place| usize::from(choices >> (2 * place) & 3), input) {
        Ok(loaded) => assert_agrees(&loaded, *reader % 4 == 2),
        Err(reason) => assert!(!reason.is_empty()),
    }
});

/// Each `choice` is one of four.
fn read(reader: u8, choice: impl Fn(u32) -> usize, input: &[u8]) -> Result<Loaded, String> {
    let ty = [None, None, Some(Scalar::Signed(8)), Some(Scalar::Float(32))][choice(0)];
    let columns: Vec<String> = COLUMNS[choice(3)].iter().map(|&name| name.to_owned()).collect();
    let properties: Vec<String> =
        PROPERTIES[choice(4)].iter().map(|&name| name.to_owned()).collect();
    let options = SourceOptions {
        format: (reader == 2).then_some(FileFormat::Ucd),
        properties: &properties,
        end_column: (choice(1) == 1 && reader != 3).then_some("2"),
        entries: if reader % 2 == 1 { Entries::Keys } else { Entries::List },
        shape: (choice(7) == 3 && reader == 0).then_some(&[2, 2]),
        key_column: [None, None, Some("2"), Some("k")][choice(7)],
        columns: &columns,
        has_header: [None, None, Some(true), Some(false)][choice(4)],
        notation: if sources::is_float(ty) { Notation::Decimal } else { Notation::Whole },
        vocabulary: Vocabulary {
            radix: [None, None, Some(2), Some(16)][choice(5)],
            dont_care: [None, None, Some(""), Some("x")][choice(6)],
            has_non_finite: sources::is_float(ty),
            has_labels: choice(2) == 3 || reader == 3,
            has_text_keys: reader == 3,
            has_line_breaks: reader == 3,
            ..Vocabulary::default()
        },
        has_labels: choice(2) == 3,
        types: &[ty],
        default: [None, None, Some("0"), Some("other")][choice(1)],
        ..SourceOptions::default()
    };
    sources::read(input, options, |_| {})
}

fn assert_agrees(loaded: &Loaded, covers_unicode: bool) {
    let Builder { points, columns, labels, has_default, .. } = &loaded.builder;
    let entries: usize = match points {
        Points::Grid(domain) => domain.iter().map(|range| range.clone().count()).product(),
        Points::Keys(keys) => {
            assert_eq!(keys.len(), loaded.key_places.len());
            assert!(keys.iter().all(|range| !range.is_empty()));
            if covers_unicode {
                let follow = |next: i128, range: &std::ops::RangeInclusive<i128>| {
                    (*range.start() == next).then_some(range.end() + 1)
                };
                assert_eq!(keys.iter().try_fold(0, follow), Some(0x11_0000));
            }
            keys.len()
        }
        Points::Texts(texts) => texts.len(),
        Points::Formula(_) => panic!("no error is allowed"),
    };
    for column in columns {
        let Numbers::Whole(numbers) = &column.numbers else { panic!("no fraction is kept") };
        assert!(entries > 0 && numbers.len() == entries + usize::from(*has_default));
        let is_label = |(at, &place): (usize, &i128)| {
            (place as usize) < labels.len() || column.dont_care.contains(&at)
        };
        assert!(column.scalar != Some(Scalar::Label) || numbers.iter().enumerate().all(is_label));
    }
}
