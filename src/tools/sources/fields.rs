//! From the cells of a file to the values of each field.

use std::fmt::Display;

use num::BigInt;

use super::accumulator::{Accumulator, RangeError};
use super::decimals::Decimals;
use super::exact::Factor;
use super::file::Options;
use super::labels::Labels;
use super::{Field, Inputs, MOST_FIELDS, Precision, Samples, ValueType};
use crate::text::decimal::Decimal;
use crate::text::number::NumberError;
use crate::text::vocabulary::{non_finite, truth};
use crate::text::{Cause, Fault, Header, InputError, Note, Quoted, Row, Separator, Vocabulary};

/// A cell, and where it is.
#[derive(Clone, Copy)]
pub(super) struct PlacedCell<'a> {
    pub text: &'a [u8],
    /// From 0. A default has none.
    pub column: Option<usize>,
    pub line: u64,
    pub separator: Separator,
}

impl<'a> PlacedCell<'a> {
    pub fn of(row: &Row<'_>, column: usize, text: &'a [u8]) -> Self {
        Self { text, column: Some(column), line: row.line, separator: row.cells.separator }
    }

    fn what(&self) -> String {
        self.column.map_or("--default".to_owned(), |at| format!("the value in column {}", at + 1))
    }

    fn refusal(&self, cause: Cause, reason: impl Display) -> Fault {
        Fault::new(cause, format!("{} is {}, {reason}", self.what(), Quoted(self.text)))
    }
}

struct FieldReader {
    name: String,
    values: Accumulator,
    value_type: ValueType,
    factor: Factor,
    takes_decimals: bool,
    has_labels: bool,
    /// Whether the first value was a word such as `true`, and its line.
    first: Option<(bool, u64)>,
}

pub(super) struct Fields<'a> {
    readers: Vec<FieldReader>,
    vocabulary: Vocabulary<'a>,
    decimals: Decimals,
    labels: Labels,
}

impl<'a> Fields<'a> {
    /// `have_labels` has an entry for each field. The error says which option does not suit them.
    pub fn new(options: Options<'a>, have_labels: &[bool]) -> Result<Self, String> {
        let count: usize = have_labels.len();
        if count > MOST_FIELDS {
            return Err(format!("{count} columns are more than the limit of {MOST_FIELDS} fields"));
        }
        let factors: Vec<Factor> = for_each_field("--scale", options.factors, count)?;
        let types: Vec<ValueType> = for_each_field("--type", options.types, count)?;
        let reader = |(at, &has_labels): (usize, &bool)| {
            let value_type: ValueType = types.get(at).copied().unwrap_or_default();
            let factor: Factor = factors.get(at).cloned().unwrap_or_default();
            let is_typed: bool = options.types.len() == count && value_type != ValueType::Auto;
            if has_labels && (is_typed || (options.factors.len() == count && !factor.is_one())) {
                return Err(format!(
                    "field {} has labels, which take no --type or --scale",
                    at + 1
                ));
            }
            let value_type: ValueType = if has_labels { ValueType::Auto } else { value_type };
            let precision = Precision { value_type, ..options.precision };
            Ok(FieldReader {
                name: String::new(),
                values: Accumulator::new(precision),
                value_type,
                factor,
                takes_decimals: !factors.is_empty() || precision.takes_decimals(),
                has_labels,
                first: None,
            })
        };
        Ok(Self {
            readers: have_labels.iter().enumerate().map(reader).collect::<Result<_, String>>()?,
            vocabulary: options.vocabulary,
            decimals: Decimals::new(options.notation),
            labels: Labels::default(),
        })
    }

    /// How many values each field has.
    pub fn rows(&self) -> usize {
        self.readers[0].values.count()
    }

    pub fn last_rounded(&self) -> i128 {
        self.readers[0].values.last_rounded()
    }

    /// Names each field after its column.
    pub fn name(&mut self, header: &Header, columns: &[usize]) {
        for (reader, &column) in self.readers.iter_mut().zip(columns) {
            reader.name = header.heading(column).unwrap_or_else(|| format!("column{}", column + 1));
        }
    }

    pub fn push(&mut self, field: usize, cell: PlacedCell<'_>) -> Result<(), Fault> {
        let reader: &mut FieldReader = &mut self.readers[field];
        if self.vocabulary.is_dont_care(cell.text) {
            reader.values.push_dont_care();
            return Ok(());
        }
        let pushed: Result<(), RangeError> = if reader.has_labels {
            if cell.text.is_empty() {
                let message = format!("{} is empty, but needs a label", cell.what());
                return Err(Fault::new(Cause::Fields, message).advising("or give --dont-care ''"));
            }
            reader.values.push_whole(self.labels.place_of(cell.text)? as i128)
        } else if let Some(is_true) = truth(cell.text) {
            reader.check_kind(true, cell)?;
            reader.values.push_whole(is_true.into())
        } else {
            let pushed = reader.push_number(cell, field, &self.vocabulary, &mut self.decimals)?;
            reader.check_kind(false, cell)?;
            pushed
        };
        pushed.map_err(|error| cell.refusal(Cause::Range, error))
    }

    /// Adds the text of `--default` as a last row.
    pub fn push_default(&mut self, text: &str) -> Result<(), String> {
        let count: usize = self.readers.len();
        let parts: Vec<&str> = if count == 1 { vec![text] } else { text.split(',').collect() };
        for (field, part) in for_each_field("--default", &parts, count)?.into_iter().enumerate() {
            let text: &[u8] = part.trim().as_bytes();
            let cell = PlacedCell { text, column: None, line: 0, separator: Separator::Comma };
            self.push(field, cell).map_err(|fault| fault.to_string())?;
        }
        Ok(())
    }

    /// For when the file's rows have all been read.
    pub fn settle(&self) -> Result<Option<Note>, InputError> {
        self.decimals.settle()
    }

    pub fn finish(self, inputs: Inputs) -> Samples {
        let is_record: bool = self.readers.len() > 1;
        let field = |reader: FieldReader| {
            let has_truths: bool = reader.first.is_some_and(|(is_truth, _)| is_truth);
            Field {
                name: is_record.then_some(reader.name),
                value_type: if has_truths { ValueType::Bool } else { reader.value_type },
                has_labels: reader.has_labels,
                ..reader.values.finish()
            }
        };
        let fields: Vec<Field> = self.readers.into_iter().map(field).collect();
        Samples { inputs, fields, labels: self.labels.finish(), has_own_shape: false }
    }
}

impl FieldReader {
    /// The outer error is for a cell that is no number, and the inner for one that does not fit.
    fn push_number(
        &mut self,
        cell: PlacedCell<'_>,
        field: usize,
        vocabulary: &Vocabulary<'_>,
        decimals: &mut Decimals,
    ) -> Result<Result<(), RangeError>, Fault> {
        if !self.takes_decimals || vocabulary.radix.is_some() {
            let whole: Option<i128> = vocabulary.integer(cell.text).map_err(|error| {
                let fault: Fault = error.fault(&cell.what(), cell.text);
                let advice: &str = "or give --scale or --max-error, or a float --type";
                if error == NumberError::Fraction { fault.advising(advice) } else { fault }
            })?;
            return Ok(match whole {
                None => Err(RangeError::TooLarge),
                Some(whole) if self.factor.is_one() => self.values.push_whole(whole),
                Some(whole) => {
                    self.values.push_exact(&self.factor.times(&BigInt::from(whole).into()))
                }
            });
        }
        let is_float: bool = self.value_type.is_float();
        // A fraction has neither these nor a zero with a sign.
        if let Some(value) = is_float.then(|| non_finite(cell.text).or(zero(cell.text))).flatten() {
            let is_turned: bool = self.factor.is_negative() && !value.is_nan();
            if value == 0.0 {
                decimals.read(cell, field, || cell.what())?;
            }
            return Ok(self.values.push_float(if is_turned { -value } else { value }));
        }
        let number = decimals.read(cell, field, || cell.what())?;
        Ok(self.values.push_exact(&self.factor.times(&number)))
    }

    /// Words above numbers may be a header, so only a type lets a field have both.
    fn check_kind(&mut self, is_truth: bool, cell: PlacedCell<'_>) -> Result<(), Fault> {
        if self.value_type != ValueType::Auto {
            return Ok(());
        }
        match *self.first.get_or_insert((is_truth, cell.line)) {
            (was_truth, _) if was_truth == is_truth => Ok(()),
            (was_truth, line) => {
                let kind: &str = if was_truth { "a truth value" } else { "a number" };
                let reason: String = format!(
                    "but line {line} has {kind}; give --header if that is one, or else --type to \
                     take true and false as 1 and 0"
                );
                Err(cell.refusal(Cause::Number, reason))
            }
        }
    }
}

fn zero(cell: &[u8]) -> Option<f64> {
    let decimal = Decimal::parse(cell).ok()?;
    let is_zero: bool = decimal.digits.iter().all(|&digit| digit == b'0');
    is_zero.then_some(if decimal.is_negative { -0.0 } else { 0.0 })
}

/// None, one for all the fields, or one for each.
fn for_each_field<T: Clone>(option: &str, given: &[T], count: usize) -> Result<Vec<T>, String> {
    match given {
        [one] => Ok(vec![one.clone(); count]),
        _ if given.is_empty() || given.len() == count => Ok(given.to_vec()),
        _ => Err(format!(
            "{option} has {} parts, but takes one, or one for each field: here {count}",
            given.len()
        )),
    }
}
