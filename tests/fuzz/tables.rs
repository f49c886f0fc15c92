//! The readers of lists, keys and Unicode's files, on any bytes and with any options: they refuse
//! with a reason, or give samples whose parts agree.

#![no_main]
// The readers are private to their crate, and much of what they share with it is not needed here.
#![allow(dead_code, unused_imports)]

#[path = "../../src/tools/sources/formula/mod.rs"]
mod formula;
#[path = "../../src/tools/sources/literals/mod.rs"]
mod literals;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/values/mod.rs"]
mod values;
#[path = "../../src/vector/mod.rs"]
mod vector;

use text::{Notation, Vocabulary};
use values::{Inputs, Numbers, Precision, Samples, ValueType, file, keys, list, ucd};

const COLUMNS: [&[&str]; 4] = [&[], &["2"], &["v"], &["3", "2"]];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [reader, first, second, input @ ..] = bytes else { return };
    let choices: u16 = u16::from_le_bytes([*first, *second]);
    match read(*reader % 3, |place| usize::from(choices >> (2 * place) & 3), input) {
        Ok(samples) => assert_agrees(&samples, *reader % 3 == 2),
        Err(reason) => assert!(!reason.is_empty()),
    }
});

/// Each `choice` is one of four.
fn read(reader: u8, choice: impl Fn(u32) -> usize, input: &[u8]) -> Result<Samples, String> {
    let value_type = [ValueType::Auto, ValueType::Auto, ValueType::I8, ValueType::F32][choice(0)];
    let default: Option<&str> = [None, None, Some("0"), Some("other")][choice(1)];
    let has_labels: bool = choice(2) == 3;
    let columns: Vec<String> = COLUMNS[choice(3)].iter().map(|&name| name.to_owned()).collect();
    let options = file::Options {
        columns: &columns,
        has_header: [None, None, Some(true), Some(false)][choice(4)],
        has_comments: None,
        notation: if value_type.is_float() { Notation::Decimal } else { Notation::Whole },
        vocabulary: Vocabulary {
            radix: [None, None, Some(2), Some(16)][choice(5)],
            dont_care: [None, None, Some(""), Some("x")][choice(6)],
            has_non_finite: value_type.is_float(),
            has_labels,
            ..Vocabulary::default()
        },
        precision: Precision { keeps_fractions: false, value_type },
        factors: &[],
        types: &[value_type],
    };
    match reader {
        0 => list::read(input, options, (choice(7) == 3).then_some(&[2, 2]), |_| {}),
        1 => keys::read(
            input,
            options,
            [None, None, Some("2"), Some("k")][choice(7)],
            default,
            |_| {},
        ),
        _ => {
            let property: Option<&str> = [None, None, Some("A"), Some("Wide")][choice(4)];
            let column: Option<usize> = [None, None, Some(0), Some(3)][choice(3)];
            ucd::read(input, ucd::Options { property, column, default, has_labels, value_type })
        }
    }
}

fn assert_agrees(samples: &Samples, covers_unicode: bool) {
    let count: usize = match &samples.inputs {
        Inputs::Grid(domain) => domain.iter().map(|range| range.clone().count()).product(),
        Inputs::Keys(keys) => {
            assert_eq!(keys.ranges.len(), keys.lines.len());
            assert!(keys.ranges.iter().all(|range| !range.is_empty()));
            if covers_unicode {
                let follow = |next: i128, range: &std::ops::RangeInclusive<i128>| {
                    (*range.start() == next).then_some(range.end() + 1)
                };
                assert_eq!(keys.ranges.iter().try_fold(0, follow), Some(0x11_0000));
            }
            keys.ranges.len() + usize::from(keys.has_default)
        }
    };
    for field in &samples.fields {
        let Numbers::Whole(numbers) = &field.numbers else { panic!("no fraction is kept") };
        assert!(count > 0 && numbers.len() == count);
        let is_label = |(at, &place): (usize, &i128)| {
            (place as usize) < samples.labels.len() || field.dont_care.contains(&at)
        };
        assert!(!field.has_labels || numbers.iter().enumerate().all(is_label));
    }
}
