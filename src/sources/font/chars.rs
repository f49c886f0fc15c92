//! `--chars`: which of a font's characters are wanted, and which of those it lacks.
//!
//! ```text
//! 32..126,0xB0,U+0400..U+045F     ranges of code points
//! messages.txt                    each character of this file
//! ```

use std::collections::BTreeSet;
use std::fmt;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::options::message;
use crate::sources::{Error, FrontEnd, Spec};
use crate::text::lines::whole_text;
use crate::text::{first_few, number};

/// The most characters and ranges that a message names.
const MAX_NAMED: usize = 200;

/// One value of the option.
#[derive(Clone)]
pub(crate) enum Characters {
    Ranges(Vec<RangeInclusive<u32>>),
    /// A file of text.
    File(PathBuf),
}

/// The code points of all values together.
pub(super) struct WantedCharacters(BTreeSet<u32>);

impl Characters {
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// Whatever is not a list of numbers and ranges is taken for a path.
impl FromStr for Characters {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let Some(ends) = text.split(',').map(ends_of).collect::<Option<Vec<[i128; 2]>>>() else {
            return Ok(Self::File(text.into()));
        };
        let range = |&[first, last]: &[i128; 2]| match () {
            () if first > last => Err("give the lower end of a range first"),
            () if first < 0 || last > u32::from(char::MAX).into() => {
                Err("a code point is from 0 to 0x10FFFF")
            }
            () => Ok(first as u32..=last as u32),
        };
        ends.iter().map(range).collect::<Result<_, _>>().map(Self::Ranges)
    }
}

/// The ends of `65`, `0x41..0x5A` or `U+41-U+5A`.
fn ends_of(text: &str) -> Option<[i128; 2]> {
    let end = |text: &str| {
        let hex: Option<&str> =
            ["U+", "u+"].iter().find_map(|prefix| text.trim().strip_prefix(prefix));
        number::integer(hex.unwrap_or(text).as_bytes(), if hex.is_some() { 16 } else { 10 }).ok()?
    };
    let (first, last) =
        ["..=", "..", "-"].iter().find_map(|mark| text.split_once(mark)).unwrap_or((text, text));
    Some([end(first)?, end(last)?])
}

impl fmt::Display for Characters {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelled = |range: &RangeInclusive<u32>| match (range.start(), range.end()) {
            (first, last) if first == last => format!("{first:#x}"),
            (first, last) => format!("{first:#x}..{last:#x}"),
        };
        match self {
            Self::Ranges(all) => {
                formatter.write_str(&Vec::from_iter(all.iter().map(spelled)).join(","))
            }
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

impl WantedCharacters {
    /// `None` if the option is not given. A file's line ends and other control characters are not
    /// drawn, and so are left out.
    pub fn read(all: &[Characters], front_end: &dyn FrontEnd) -> Result<Option<Self>, Error> {
        let mut wanted: BTreeSet<u32> = BTreeSet::new();
        for characters in all {
            match characters {
                Characters::Ranges(ranges) => wanted.extend(ranges.iter().cloned().flatten()),
                Characters::File(path) => {
                    let text: String = text_of(path, front_end)?;
                    wanted.extend(text.chars().filter(|one| !one.is_control()).map(u32::from));
                }
            }
        }
        Ok((!all.is_empty()).then_some(Self(wanted)))
    }

    pub fn has(&self, code_point: u32) -> bool {
        self.0.contains(&code_point)
    }

    /// The wanted characters that are not among `found`, which is sorted, as a message lists them.
    pub fn lacking(&self, found: &[u32]) -> Option<String> {
        let lacking: Vec<u32> =
            self.0.iter().copied().filter(|one| found.binary_search(one).is_err()).collect();
        let describe = |run: &[u32]| match run {
            [first, _, .., last] => vec![format!("U+{first:04X}..U+{last:04X}")],
            _ => run.iter().copied().map(named).collect(),
        };
        let all: Vec<String> =
            lacking.chunk_by(|one, next| one + 1 == *next).flat_map(describe).collect();
        (!all.is_empty()).then(|| first_few(all.into_iter(), MAX_NAMED))
    }
}

fn text_of(path: &Path, front_end: &dyn FrontEnd) -> Result<String, Error> {
    let unopened = |error| {
        message!("{error}; {} takes a file of text, or ranges such as 32..126", Spec::CHARS)
    };
    let (mut input, mut bytes) =
        (front_end.open(path).map_err(unopened)?.take(super::LARGEST_FILE), Vec::<u8>::new());
    input.read_to_end(&mut bytes).map_err(|error| Error::cannot_read(error).about(path))?;
    let text: String = whole_text(&bytes).map_err(|fault| Error::from(fault).about(path))?;
    // Bytes of another encoding would be taken for other characters than the firmware shows.
    match text.lines().zip(1..).find(|(line, _)| line.contains(char::REPLACEMENT_CHARACTER)) {
        Some((_, line)) if !bytes.windows(3).any(|three| three == "\u{fffd}".as_bytes()) => {
            Err(crate::sources::Place::Line(line)
                .refuse("this is not UTF-8; save the file as that".to_owned())
                .about(path))
        }
        _ if text.chars().all(char::is_control) => {
            Err(Error::new("it has no characters".to_owned()).about(path))
        }
        _ => Ok(text),
    }
}

/// A character as a message names it: `U+00E9 (é)`. One that a terminal may not show has only its
/// number.
pub(super) fn named(code_point: u32) -> String {
    let is_visible = |one: &char| one.escape_debug().len() == 1 || one.is_ascii_graphic();
    match char::from_u32(code_point).filter(is_visible) {
        Some(character) => format!("U+{code_point:04X} ({character})"),
        None => format!("U+{code_point:04X}"),
    }
}
