//! The example of a call that opens a header.
//!
//! It is a comment, but its lines compile as they stand in a function, given assert.h and string.h.
//! The arguments and the answer are real: see [`Example`].
//!
//! ```text
//! // Example:
//! //     squares_value value;
//! //     bool found = squares_get(3, &value);
//! //     assert(found && value == 9);
//! ```

use super::syntax::{comment, literal};
use super::{names, returned};
use crate::emit::spelling;
use crate::lookup::{Example, ExampleArguments, LONGEST_EXAMPLE_TEXT};
use crate::program::{Coding, Glyph, IntType, Scalar, TextPurpose};
use crate::text::INDENT;
use crate::{Lookup, Target};

/// The most fields of a record that the example checks.
const MAX_FIELDS: usize = 3;

/// The comment, if the lookup has an example. Compact source does without, to stay short.
pub(super) fn comment_for(lookup: &Lookup) -> Option<String> {
    let Example { arguments, answer } = lookup.example.as_ref()?;
    // A wrapper takes other arguments than the program does.
    if lookup.is_compact || lookup.wrapper.is_some() {
        return None;
    }
    let places: Vec<String> = returned::places(&lookup.record, ["value", "value."]);
    let fields = places.iter().zip(&lookup.verified.program().scalars).zip(answer);
    let checks =
        fields.filter_map(|((place, &scalar), &number)| check(lookup, place, scalar, number));
    let checks: String = checks.take(MAX_FIELDS).map(|check| format!(" && {check}")).collect();
    let [value, get] = ["value", "get"].map(|word| lookup.prefixed(word));
    Some(comment([
        "Example:".to_owned(),
        format!("{INDENT}{value} value;"),
        format!("{INDENT}bool found = {get}({}, &value);", listed(lookup, arguments)),
        format!("{INDENT}assert(found{checks});"),
    ]))
}

/// The arguments as a caller writes them.
fn listed(lookup: &Lookup, arguments: &ExampleArguments) -> String {
    match arguments {
        ExampleArguments::Text(key) => format!("{}, {}", string(key), key.len()),
        ExampleArguments::Numbers(bits) if lookup.verified.getters()[0].coding == Coding::Float => {
            format!("{:?}f", f32::from_bits(bits[0] as u32))
        }
        ExampleArguments::Numbers(numbers) => {
            numbers.iter().map(|&number| integer(number)).collect::<Vec<String>>().join(", ")
        }
    }
}

/// The test that the field at `place` holds what `number` stands for, if a short one can say so.
fn check(lookup: &Lookup, place: &str, scalar: Scalar, number: i128) -> Option<String> {
    let expected: String = match scalar {
        Scalar::Text => return check_text(lookup, place, number as usize),
        Scalar::Glyph => {
            let glyph: &Glyph = lookup.record.font.as_ref()?.glyphs.get(number as usize)?;
            return Some(format!("{place}.advance == {}", glyph.advance));
        }
        Scalar::Bool => (number != 0).to_string(),
        Scalar::Float(_) if !scalar.real(number).is_finite() => return None,
        Scalar::Float(32) => format!("{:?}f", f32::from_bits(number as u32)),
        Scalar::Float(_) => format!("{:?}", scalar.real(number)),
        Scalar::Label => {
            let mut labels = lookup.record.numbered_labels();
            names::label(lookup, labels.find(|&(code, _)| i128::from(code) == number)?.1)
        }
        Scalar::Char | Scalar::Expression | Scalar::Unsigned(_) | Scalar::Signed(_) => {
            integer(number)
        }
    };
    Some(format!("{place} == {expected}"))
}

fn check_text(lookup: &Lookup, place: &str, number: usize) -> Option<String> {
    let text: &[u8] = lookup.texts_for(TextPurpose::Values)?.all.get(number)?;
    (text.len() <= LONGEST_EXAMPLE_TEXT && !text.contains(&0)).then(|| match string(text) {
        text if lookup.record.is_compressed => format!("strcmp({place}.text, {text}) == 0"),
        text if lookup.target == Target::Avr => format!("strcmp_P({text}, {place}) == 0"),
        text => format!("strcmp({place}, {text}) == 0"),
    })
}

/// A literal with no suffix, unless only an unsigned type holds it.
fn integer(number: i128) -> String {
    literal(number, IntType { bits: 64, is_signed: number <= i64::MAX.into() })
}

/// A string literal. MISRA's rule 3.1 allows no `/*` within a comment.
fn string(text: &[u8]) -> String {
    format!("\"{}\"", spelling::escaped(text).replace("/*", "/\\052"))
}
