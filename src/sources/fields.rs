//! From a source's cells or numbers to the values of each field. Scaling, types, labels, entries
//! that do not matter and the default are all applied here, whatever the source.

use dabiao_codegen::builder::{Builder, Column, MOST_FIELDS, Points, Scalar, TextList};
use num::{BigInt, BigRational};

use super::accumulator::{Accumulator, RangeError};
use super::decimals::Decimals;
use super::exact::Factor;
use super::labels::Labels;
use super::loaded::TypesOrigin;
use super::placed_cell::PlacedCell;
use super::{Loaded, ResultType, SourceOptions};
use crate::text::decimal::Decimal;
use crate::text::number::NumberError;
use crate::text::vocabulary::{non_finite, truth};
use crate::text::{Cause, Fault, InputError, Note, Separator, Vocabulary};

pub(super) struct FieldReader {
    /// It takes numbers that have been scaled.
    pub values: Accumulator,
    factor: Factor,
    is_scaled: bool,
    /// Whether the first cell was a word such as `true`, and its line.
    first: Option<(bool, u64)>,
}

pub(super) struct Fields<'a> {
    pub readers: Vec<FieldReader>,
    vocabulary: Vocabulary<'a>,
    default: Option<&'a str>,
    decimals: Decimals,
    pub labels: Labels,
    texts: TextList,
    ignores_case: bool,
    are_types_given: bool,
    types_origin: TypesOrigin,
}

impl<'a> Fields<'a> {
    /// `have_labels` has an entry for each field. The error says which option does not suit them.
    pub fn new(options: SourceOptions<'a>, have_labels: &[bool]) -> Result<Self, String> {
        let count: usize = have_labels.len();
        if count > MOST_FIELDS {
            return Err(format!("{count} columns are more than the limit of {MOST_FIELDS} fields"));
        }
        let factors: Vec<Factor> = for_each_field("--scale", options.factors, count)?;
        let types: Vec<ResultType> = for_each_field("--type", options.types, count)?;
        let reader = |(at, &has_labels): (usize, &bool)| {
            let ty: ResultType = types.get(at).copied().flatten();
            let factor: Factor = factors.get(at).cloned().unwrap_or_default();
            let is_typed: bool = options.types.len() == count && ty.is_some();
            if has_labels && (is_typed || (options.factors.len() == count && !factor.is_one())) {
                return Err(format!(
                    "field {} has labels, which take no --type or --scale",
                    at + 1
                ));
            }
            if ty == Some(Scalar::Text) && options.factors.len() == count && !factor.is_one() {
                return Err(format!("field {} has text, which takes no --scale", at + 1));
            }
            let ty: ResultType = if has_labels { Some(Scalar::Label) } else { ty };
            let values = Accumulator::new(ty, options.keeps_fractions);
            Ok(FieldReader { values, factor, is_scaled: !factors.is_empty(), first: None })
        };
        Ok(Self {
            readers: have_labels.iter().enumerate().map(reader).collect::<Result<_, String>>()?,
            vocabulary: options.vocabulary,
            default: options.default,
            decimals: Decimals::new(options.notation),
            labels: Labels::default(),
            texts: TextList::default(),
            ignores_case: options.ignores_case,
            are_types_given: !types.is_empty(),
            types_origin: TypesOrigin::Options,
        })
    }

    /// One field, for a set.
    pub fn of_truths(options: SourceOptions<'a>) -> Result<Self, String> {
        if options.vocabulary.has_texts {
            return Err("a set is true or false, so it takes no --type text".to_owned());
        }
        let mut fields = Self::new(options, &[false])?;
        fields.readers[0].expect_truths();
        Ok(fields)
    }

    /// One field that is true for each of so many keys.
    pub fn of_set(options: SourceOptions<'a>, keys: usize) -> Result<Self, String> {
        let mut fields = Self::of_truths(options)?;
        let pushed = (0..keys).try_for_each(|_| fields.readers[0].push_whole(1));
        pushed.map(|()| fields).map_err(|error| format!("each key gives 1, {error}"))
    }

    /// Gives a field the type that its source declares, unless an option asks for another: a scaled
    /// value or a curve is an integer, and `--type auto` the narrowest one.
    pub fn declare(&mut self, field: usize, scalar: Scalar) {
        let reader: &mut FieldReader = &mut self.readers[field];
        let is_kept: bool = match scalar.is_integer() {
            true => reader.factor.is_one() && !self.are_types_given,
            false => !reader.takes_decimals(),
        };
        if is_kept && reader.values.column.scalar.is_none() {
            (reader.values.column.scalar, self.types_origin) =
                (Some(scalar), TypesOrigin::Compiler);
        }
    }

    /// How many values each field has.
    pub fn rows(&self) -> usize {
        self.readers[0].values.column.count()
    }

    pub fn last_rounded(&self) -> i128 {
        self.readers[0].values.column.last_rounded()
    }

    /// Names each field of a record after its column's heading, or else its number.
    pub fn name(&mut self, columns: &[usize], heading: impl Fn(usize) -> Option<String>) {
        let is_record: bool = self.readers.len() > 1;
        for (reader, &column) in self.readers.iter_mut().zip(columns).filter(|_| is_record) {
            let name: String = heading(column).unwrap_or_else(|| format!("column{}", column + 1));
            reader.values.column.name = Some(name);
        }
    }

    pub fn push(&mut self, field: usize, cell: PlacedCell<'_>) -> Result<(), Fault> {
        let reader: &mut FieldReader = &mut self.readers[field];
        if self.vocabulary.is_dont_care(cell.text) {
            reader.values.column.push_dont_care();
            return Ok(());
        }
        if reader.has_texts() {
            cell.check_is_reached(|| cell.description())?;
            return self
                .push_text(field, &cell.verbatim())
                .map_err(|why| Fault::new(Cause::Range, why));
        }
        let pushed: Result<(), RangeError> = if reader.has_labels() {
            if cell.text.is_empty() {
                let message = format!("{} is empty, but needs a label", cell.description());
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

    fn push_text(&mut self, field: usize, text: &[u8]) -> Result<(), String> {
        let place: usize = self.texts.place_of(text).map_err(|error| error.to_string())?;
        self.readers[field].values.column.push(place as i128);
        Ok(())
    }

    /// Adds a label or a text from a source that has no cells. The error says why it cannot be one.
    pub fn push_word(&mut self, field: usize, text: &str) -> Result<(), String> {
        if self.readers[field].has_texts() {
            return self.push_text(field, text.as_bytes());
        }
        let place: usize =
            self.labels.place_of(text.as_bytes()).map_err(|fault| fault.to_string())?;
        self.readers[field].values.column.push(place as i128);
        Ok(())
    }

    /// Settles the doubts that are left once the file's rows have all been read.
    pub fn settle(&self) -> Result<Option<Note>, InputError> {
        self.decimals.settle()
    }

    /// Adds the default as a last row. The error says why it does not suit the fields.
    pub fn finish(mut self, points: Points) -> Result<Loaded, String> {
        self.default.map_or(Ok(()), |text| self.push_default(text))?;
        let column = |reader: FieldReader| match reader.first {
            Some((true, _)) => Column { scalar: Some(Scalar::Bool), ..reader.values.column },
            _ => reader.values.column,
        };
        let mut builder = Builder::new(points, self.readers.into_iter().map(column).collect());
        (builder.labels, builder.has_default) = (self.labels.finish(), self.default.is_some());
        (builder.texts, builder.ignores_case) = (self.texts, self.ignores_case);
        Ok(Loaded { types_origin: self.types_origin, ..Loaded::new(builder) })
    }

    fn push_default(&mut self, text: &str) -> Result<(), String> {
        for (field, part) in default_cells(text, self.readers.len())?.into_iter().enumerate() {
            let cell = PlacedCell::alone(part.as_bytes(), Separator::Comma);
            self.push(field, cell).map_err(|fault| fault.to_string())?;
        }
        Ok(())
    }
}

impl FieldReader {
    pub fn has_labels(&self) -> bool {
        self.values.column.scalar == Some(Scalar::Label)
    }

    pub fn has_texts(&self) -> bool {
        self.values.column.scalar == Some(Scalar::Text)
    }

    /// Whether it has been told what is to become of a fraction.
    pub fn takes_decimals(&self) -> bool {
        self.is_scaled || self.values.takes_decimals()
    }

    /// Whether a float is stored just as a program would hold it.
    pub fn keeps_bits(&self) -> bool {
        self.values.has_floats() && !self.is_scaled
    }

    /// Makes the field one of truths, unless an option makes numbers of them.
    pub fn expect_truths(&mut self) {
        if !self.takes_decimals() {
            self.values.column.scalar.get_or_insert(Scalar::Bool);
        }
    }

    pub fn push_whole(&mut self, whole: i128) -> Result<(), RangeError> {
        match self.factor.is_one() {
            true => self.values.push_whole(whole),
            false => self.push_exact(&BigInt::from(whole).into()),
        }
    }

    pub fn push_exact(&mut self, number: &BigRational) -> Result<(), RangeError> {
        self.values.push_exact(&self.factor.times(number))
    }

    /// No fraction is infinite, a NaN, or a zero with a sign. A factor can only turn those round.
    pub fn push_float(&mut self, value: f64) -> Result<(), RangeError> {
        if self.factor.is_one() {
            return self.values.push_float(value);
        }
        match BigRational::from_float(value).filter(|_| value != 0.0) {
            Some(exact) => self.push_exact(&exact),
            None if self.factor.is_negative() && !value.is_nan() => self.values.push_float(-value),
            None => self.values.push_float(value),
        }
    }

    /// The outer error is for a cell that is no number, and the inner for one that does not fit.
    fn push_number(
        &mut self,
        cell: PlacedCell<'_>,
        field: usize,
        vocabulary: &Vocabulary<'_>,
        decimals: &mut Decimals,
    ) -> Result<Result<(), RangeError>, Fault> {
        if !self.takes_decimals() || vocabulary.radix.is_some() {
            let whole: Option<i128> = vocabulary.integer(cell.text).map_err(|error| {
                let fault: Fault = error.fault(&cell.description(), cell.text);
                let advice: &str = "or give --scale or --max-error, or a float --type";
                match error {
                    NumberError::Fraction => fault.advising(advice),
                    NumberError::NotANumber if !cell.text.iter().any(u8::is_ascii_digit) => {
                        fault.advising("or give --labels, or --type text")
                    }
                    _ => fault,
                }
            })?;
            return Ok(whole.map_or(Err(RangeError::TooLarge), |whole| self.push_whole(whole)));
        }
        let special = self.values.has_floats().then(|| non_finite(cell.text).or(zero(cell.text)));
        if let Some(value) = special.flatten() {
            if value == 0.0 {
                decimals.read(cell, field, || cell.description())?;
            }
            return Ok(self.push_float(value));
        }
        let number: BigRational = decimals.read(cell, field, || cell.description())?;
        Ok(self.push_exact(&number))
    }

    /// Words above numbers may be a header, so only a type lets a field have both.
    fn check_kind(&mut self, is_truth: bool, cell: PlacedCell<'_>) -> Result<(), Fault> {
        if self.values.column.scalar.is_some() {
            return Ok(());
        }
        let follows_numbers: bool =
            self.first.is_none() && cell.column.is_none() && !self.are_all_free();
        let (was_truth, line) = match follows_numbers {
            true => (false, 0),
            false => *self.first.get_or_insert((is_truth, cell.line)),
        };
        let (kind, kinds) =
            if was_truth { ("a truth value", "truths") } else { ("a number", "numbers") };
        let reason: String = match cell.column {
            _ if was_truth == is_truth => return Ok(()),
            Some(_) => format!("but line {line} has {kind}; give --header if that is one, or else"),
            None => format!("but the values are {kinds}; give"),
        };
        Err(cell.refusal(Cause::Number, reason + " --type to take true and false as 1 and 0"))
    }

    /// Whether none of its entries so far matters.
    fn are_all_free(&self) -> bool {
        self.values.column.dont_care.len() == self.values.column.count()
    }
}

fn zero(cell: &[u8]) -> Option<f64> {
    let decimal = Decimal::parse(cell).ok()?;
    let is_zero: bool = decimal.digits.iter().all(|&digit| digit == b'0');
    is_zero.then_some(if decimal.is_negative { -0.0 } else { 0.0 })
}

/// The text of `--default` for each of so many fields.
pub(crate) fn default_cells(text: &str, count: usize) -> Result<Vec<&str>, String> {
    let parts = text.splitn(if count == 1 { 1 } else { usize::MAX }, ',');
    for_each_field("--default", &parts.map(str::trim).collect::<Vec<&str>>(), count)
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
