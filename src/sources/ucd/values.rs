//! Reads a property's texts as code points, numbers or labels.
//!
//! The files do not say which they have, so all of a property's values decide together:
//!
//! ```text
//! 0061, 00E0, 1E943    code points, in hex
//! 0, 7, 230            numbers
//! 1/2, 3, -1/2         numbers with --scale or a float type, and otherwise labels
//! Lu, Ll, Nd           labels
//! ```

use dabiao_codegen::builder::Scalar;
use num::{BigInt, BigRational, Zero};

use super::property::{Assignment, EMPTY_MAPPING};
use super::records::code_point;
use crate::options::{Message, message};
use crate::sources::entries::{FieldReaders, Site, SourceCell};
use crate::sources::{Error, NoteHandler, Place, Spec, exact};
use crate::text::{NumberNotation, number};

/// How a property's texts are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueKind {
    CodePoints,
    Numbers,
    /// Labels, or with `--type text`, texts.
    Labels,
}

/// Whether a text is a value. An empty one is not, and neither is a placeholder such as `<none>`.
pub(super) fn is_given(text: &str) -> bool {
    let is_placeholder: bool = text.starts_with('<') && text.ends_with('>');
    !text.is_empty() && !is_placeholder
}

/// Makes a field with a value for each run. `default` is for the runs to which the file gives none.
pub(super) fn read<'a>(
    runs: &[Assignment<'_>],
    spec: &'a Spec,
    default: &str,
    is_decimal: bool,
    on_note: NoteHandler<'_>,
) -> Result<FieldReaders<'a>, Error> {
    let text_of =
        |run: &Assignment<'_>| if is_given(run.text) { run.text } else { default }.to_owned();
    let matters = |run: &&Assignment<'_>| spec.dont_care != Some(text_of(run));
    let mut significant: Vec<&Assignment<'_>> = runs.iter().filter(matters).collect();
    let kind: ValueKind = kind_of(&significant, spec, default, is_decimal, on_note)?;
    let has_labels: bool = spec.labels || (kind == ValueKind::Labels && !spec.has_texts());
    let mut fields = FieldReaders::new(spec, &[has_labels.then_some(Scalar::Label)])?;
    // Labels are numbered in the file's order.
    significant.sort_by_key(|run| run.line);
    for run in significant.into_iter().filter(|_| has_labels) {
        fields
            .labels
            .place_of(text_of(run).as_bytes())
            .map_err(|why| Place::Line(run.line).refuse(why))?;
    }
    for run in runs {
        let first: &usize = run.code_points.start();
        let number: Option<BigRational> = match kind {
            ValueKind::CodePoints => {
                code_point(run.text.as_bytes()).map(|one| BigInt::from(one).into())
            }
            _ => fraction(run.text),
        };
        match number.filter(|_| kind != ValueKind::Labels && matters(&run)) {
            Some(number) => fields.readers[0]
                .push_exact(&number)
                .map_err(|why| message!("U+{first:04X} has {number}, {}", why))?,
            None => fields.push(0, &SourceCell::Text(text_of(run).as_bytes()), Site::Default)?,
        }
    }
    Ok(fields)
}

/// Decides how to read the texts of the runs that matter, with a note where another reading is
/// likely.
fn kind_of(
    runs: &[&Assignment<'_>],
    spec: &Spec,
    default: &str,
    is_decimal: bool,
    on_note: NoteHandler<'_>,
) -> Result<ValueKind, Error> {
    if spec.has_words() {
        return Ok(ValueKind::Labels);
    }
    let given: Vec<&&Assignment<'_>> = runs.iter().filter(|run| is_given(run.text)).collect();
    if let Some(run) = given.iter().find(|run| run.text == EMPTY_MAPPING) {
        let first: &usize = run.code_points.start();
        return Err(Place::Line(run.line).refuse(message!(
            "U+{first:04X} maps to nothing, which no number stands for; with {} each mapping is a label, \
             and this one is `{EMPTY_MAPPING}`",
            Spec::LABELS
        )));
    }
    let are_all = |test: &dyn Fn(&str) -> bool| given.iter().all(|run| test(run.text));
    let are_whole: bool =
        are_all(&|text| text.parse::<i64>().is_ok_and(|one| one.to_string() == text));
    let are_code_points: bool =
        !is_decimal && are_all(&|text| code_point(text.as_bytes()).is_some());
    let are_fractions: bool = are_all(&|text| fraction(text).is_some());
    let takes_fractions: bool = spec.notation() != NumberNotation::Whole && !spec.keeps_text;
    let is_default_a_word: bool = given.len() < runs.len()
        && !takes_fractions
        && number::integer(default.as_bytes(), 10).is_err();
    let note =
        |reason: Message| given.first().map(|run| on_note(Place::Line(run.line).say(reason)));
    Ok(match () {
        () if is_default_a_word => ValueKind::Labels,
        () if are_code_points => {
            if are_whole {
                note(message!(
                    "took the values for code points in hex; if they are decimal, give {}",
                    Spec::RADIX.of(10)
                ));
            }
            ValueKind::CodePoints
        }
        () if are_whole || (are_fractions && takes_fractions) => ValueKind::Numbers,
        () => {
            if are_fractions {
                note(message!(
                    "took the fractions for labels; {} or {} makes numbers of them",
                    Spec::TYPE.of("f64"),
                    Spec::SCALE
                ));
            }
            ValueKind::Labels
        }
    })
}

/// Reads a number such as `12`, `0.5` or `-1/2`.
fn fraction(text: &str) -> Option<BigRational> {
    let (above, below): (&str, &str) = text.split_once('/').unwrap_or((text, "1"));
    let is_plain: bool = text.bytes().all(|byte| byte.is_ascii_digit() || b"-./".contains(&byte));
    Some(
        exact::parse(above).filter(|_| is_plain)?
            / exact::parse(below).filter(|one| !one.is_zero())?,
    )
}
