//! Properties of the readers of tables, on any bytes and with any options.
//!
//! A reader either refuses with a reason, or gives a table whose keys, columns and labels are
//! consistent. The same file is also read as the table of a join, where a refusal must have a
//! reason too.
//!
//! The first byte of an input chooses from `READERS`, the next two choose from `CHOICES`, and the
//! rest is the file.

use dabiao_codegen::builder::{Builder, ColumnNumbers, Points, Scalar, Surface};

use super::OneFile;
use crate::options::{GivenValue, OptionSet};
use crate::sources::spec::Format;
use crate::sources::{self, Loaded, Spec, join};
use crate::text::Hints;

/// An option's name in its declaration, and its value. An empty value gives a flag, and `no` turns
/// a switch off.
type Choice = (&'static str, &'static str);

/// Names no option, and so sets nothing.
const NONE: Choice = ("", "");
/// The options that select each reader: a list, keys, Unicode's files, keys of text, points
/// and both forms of a grid.
const READERS: [&[Choice]; 7] = [
    &[],
    &[("KEYS", "")],
    &[("FORMAT", "ucd")],
    &[("KEYS", ""), ("KEY_TYPE", "text")],
    &[("POINTS", "")],
    &[("GRID", "")],
    &[("GRID", ""), ("COLUMN", "1"), ("COLUMN", "3"), ("COLUMN", "2")],
];
/// Further options, in groups of four. Two bits of the input choose one from each group.
const CHOICES: [[Choice; 4]; 8] = [
    [NONE, ("TYPE", "text"), ("TYPE", "i8"), ("TYPE", "f32")],
    [NONE, ("END_COLUMN", "2"), ("DEFAULT", "0"), ("DEFAULT", "other")],
    [NONE, ("DELIMITER", ";"), ("QUOTES", "no"), ("LABELS", "")],
    [NONE, ("COLUMN", "2"), ("COLUMN", "v"), ("COMMENTS", "")],
    [NONE, ("PROPERTY", "A"), ("HEADER", ""), ("HEADER", "no")],
    [NONE, ("INVERSE", ""), ("RADIX", "2"), ("RADIX", "16")],
    [NONE, ("TRIM", "no"), ("DONT_CARE", " "), ("DONT_CARE", "x")],
    [NONE, ("SHAPE", "2,2"), ("KEY_COLUMN", "2"), ("KEY_COLUMN", "k")],
];

pub fn check(bytes: &[u8]) {
    let [reader, first, second, input @ ..] = bytes else { return };
    let bits: usize = u16::from_le_bytes([*first, *second]).into();
    let chosen = CHOICES.iter().enumerate().map(|(at, four)| four[bits >> (2 * at) & 3]);
    let mut spec = Spec::default();
    for choice in READERS[usize::from(*reader) % READERS.len()].iter().copied().chain(chosen) {
        set(&mut spec, choice);
        set(&mut spec.hints, choice);
    }
    match sources::load(&spec, &OneFile(input)) {
        Ok(loaded) => assert_is_consistent(&loaded, spec.format == Some(Format::Ucd)),
        Err(error) => super::assert_gives_reason(error),
    }
    let opening = || input.to_vec();
    let queries = join::QueryPreview { columns: &[], hints: Hints::default(), opening: &opening };
    if let Err(error) = join::read(&spec, &queries, &OneFile(input)) {
        super::assert_gives_reason(error);
    }
}

/// Asserts that a grid has a cell for each pair of breakpoints, which rise and span its domain.
fn assert_is_a_map(surface: &Surface) {
    let map = surface.function.as_map().expect("it was read as a grid");
    assert_eq!(map.cells.len(), map.axes[0].len() * map.axes[1].len());
    for (breakpoints, domain) in map.axes.iter().zip(&surface.axes) {
        let [first, .., last] = breakpoints[..] else { panic!("an axis has two breakpoints") };
        assert!(breakpoints.is_sorted_by(|one, next| one < next));
        assert_eq!(*domain, first.ceil() as i128..=last.floor() as i128);
    }
    assert!(surface.samples(64).all(|(_, value)| value.is_finite()));
}

/// Sets the chosen option, if `options` declares one of that name.
fn set<O: OptionSet>(options: &mut O, (name, word): Choice) {
    let given: GivenValue = match word {
        "" => GivenValue::Yes,
        "no" => GivenValue::No,
        word => GivenValue::Word(word.to_owned()),
    };
    for option in O::DECLARATIONS.iter().filter(|option| option.name == name) {
        (option.set)(options, &given).expect("each choice is valid");
    }
}

/// Asserts that each column has a value for each entry and for any default, and that each label's
/// number is in range. With `covers_unicode`, the keys must also cover all code points in order,
/// with no gap.
fn assert_is_consistent(loaded: &Loaded, covers_unicode: bool) {
    let Builder { points, columns, labels, has_default, .. } = &loaded.builder;
    let entries: usize = match points {
        Points::Grid(domain) => domain.iter().map(|range| range.clone().count()).product(),
        Points::Keys(keys) => {
            assert_eq!(keys.len(), loaded.key_sites.len());
            assert!(keys.iter().all(|range| !range.is_empty()));
            if covers_unicode {
                let next_start = |next: i128, range: &std::ops::RangeInclusive<i128>| {
                    (*range.start() == next).then_some(range.end() + 1)
                };
                assert_eq!(keys.iter().try_fold(0, next_start), Some(0x11_0000));
            }
            keys.len()
        }
        Points::Texts(texts) => texts.len(),
        Points::Formula(_) => panic!("no error is allowed"),
        Points::Surface(surface) => return assert_is_a_map(surface),
    };
    for column in columns {
        let ColumnNumbers::Whole(numbers) = &column.numbers else { panic!("no fraction is kept") };
        assert!(entries > 0 && numbers.len() == entries + usize::from(*has_default));
        let is_label = |(at, &place): (usize, &i128)| {
            (place as usize) < labels.len() || column.dont_care.contains(&at)
        };
        assert!(column.scalar != Some(Scalar::Label) || numbers.iter().enumerate().all(is_label));
    }
}
