//! The names that Unicode gives to whole ranges by a rule, as section 4.8 of its standard says.
//!
//! DerivedName.txt writes such a range as `CJK UNIFIED IDEOGRAPH-*`, with a star for the code
//! point. UnicodeData.txt only marks its ends, as `<CJK Ideograph, First>` and
//! `<CJK Ideograph, Last>`.
//!
//! A Hangul syllable's name is spelled from its offset. U+AC01 is 1 past the first, so it has the
//! first leading consonant, the first vowel and the second ending: `HANGUL SYLLABLE GAG`.

use super::records::{MAX_ROWS, UcdFile, UcdRecord};
use crate::sources::{Error, Place};

/// How the marks of UnicodeData.txt start, and the pattern of the names within them.
const PATTERNS: [(&str, &str); 2] =
    [("<CJK Ideograph", "CJK UNIFIED IDEOGRAPH-*"), ("<Tangut Ideograph", "TANGUT IDEOGRAPH-*")];

const HANGUL_MARK: &str = "<Hangul Syllable";
const FIRST_SYLLABLE: usize = 0xAC00;

/// The short names of the jamo. A syllable is a leading consonant, a vowel and perhaps a trailing
/// consonant, of which the last varies fastest.
const LEADING: [&str; 19] = [
    "G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P",
    "H",
];
const VOWELS: [&str; 21] = [
    "A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE", "OE", "YO", "U", "WEO", "WE",
    "WI", "YU", "EU", "YI", "I",
];
const TRAILING: [&str; 28] = [
    "", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT", "LP", "LH", "M",
    "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H",
];

impl UcdFile {
    /// Gives each code point of such a range a row of its own, with its name in the first field.
    pub fn spell_out_names(&mut self) -> Result<(), Error> {
        let mut rows: Vec<UcdRecord> = Vec::new();
        for row in self.rows.drain(..) {
            let written: &str = row.fields.first().map_or("", String::as_str);
            if name(written, *row.code_points.start()).is_none() {
                rows.push(row);
                continue;
            }
            for code_point in row.code_points.clone() {
                let mut fields: Vec<String> = row.fields.clone();
                fields[0] = name(written, code_point).unwrap_or_default();
                rows.push(UcdRecord {
                    line: row.line,
                    code_points: code_point..=code_point,
                    fields,
                });
            }
            if rows.len() > MAX_ROWS {
                let reason: String = format!("its names pass the limit of {MAX_ROWS} rows");
                return Err(Place::Line(row.line).refuse(reason));
            }
        }
        self.rows = rows;
        Ok(())
    }
}

/// The name of a code point, if what its row has written stands for a rule.
fn name(written: &str, code_point: usize) -> Option<String> {
    if written.starts_with(HANGUL_MARK) {
        let place: usize = code_point.checked_sub(FIRST_SYLLABLE)?;
        let (start, trailing) = (place / TRAILING.len(), TRAILING[place % TRAILING.len()]);
        let (leading, vowel) = (LEADING.get(start / VOWELS.len())?, VOWELS[start % VOWELS.len()]);
        return Some(format!("HANGUL SYLLABLE {leading}{vowel}{trailing}"));
    }
    let marked = PATTERNS.iter().find(|(mark, _)| written.starts_with(mark));
    let stem: &str = marked.map_or(written, |(_, pattern)| pattern).strip_suffix("-*")?;
    Some(format!("{stem}-{code_point:04X}"))
}
