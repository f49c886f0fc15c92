//! Converts cells to the values of each field. Scaling, types, labels, entries that do not matter
//! and the default are all applied here, whatever the source.
//!
//! With `--keys --labels --scale 10 --dont-care x`, two columns of values become:
//!
//! ```text
//! cells        field 1       field 2
//! 1.5, idle    15            label 0
//! x,   busy    don't care    label 1
//! 2,   idle    20            label 0
//! ```
//!
//! Every field ends as a column of numbers. A label or a text is stored as its position in a list
//! that all the fields share.

use dabiao_codegen::builder::{Builder, Column, MAX_FIELDS, Points, Scalar, TextList};
use num::{BigInt, BigRational, Zero};

use super::accumulator::{Accumulator, RangeError};
use super::decimals::DecimalReader;
use super::labels::Labels;
use super::{CellRules, Site, SourceCell};
use crate::options::{Message, Setting, message};
use crate::sources::exact::Factor;
use crate::sources::literals::SourceNumber;
use crate::sources::loaded::TypesOrigin;
use crate::sources::spec::ResultType;
use crate::sources::{Error, Loaded, Place, Spec, bail};
use crate::text::number::{self, NumberError};
use crate::text::vocabulary::{non_finite, truth};
use crate::text::{Hints, Quoted};

/// Scales one field's numbers, and gathers them.
pub(in crate::sources) struct FieldReader {
    /// The numbers so far, after scaling.
    pub values: Accumulator,
    factor: Factor,
    /// Whether `--scale` is given. Even a factor of 1 allows decimals, and rounds them.
    is_scaled: bool,
    /// Whether the field's first cell of text was a truth such as `true`, and where that cell is.
    first: Option<(bool, Option<Place>)>,
}

/// A reader for each field, with what they share.
pub(in crate::sources) struct FieldReaders<'a> {
    pub readers: Vec<FieldReader>,
    pub rules: CellRules<'a>,
    pub labels: Labels,
    pub(super) decimals: DecimalReader,
    spec: &'a Spec,
    /// The text of each field's default. Empty if there is none.
    defaults: Vec<&'a str>,
    texts: TextList,
    types_origin: TypesOrigin,
}

impl<'a> FieldReaders<'a> {
    /// `word_types` has an entry for each field: the type that its words give it, if any.
    pub fn new(spec: &'a Spec, word_types: &[Option<Scalar>]) -> Result<Self, Error> {
        let count: usize = word_types.len();
        if count > MAX_FIELDS {
            bail!("{count} columns are more than the limit of {MAX_FIELDS} fields");
        }
        let factors: Vec<Factor> = for_each_field(Spec::SCALE, &spec.scale, count)?;
        let types: Vec<ResultType> = for_each_field(Spec::TYPE, &spec.types, count)?;
        let reader = |(at, &word_type): (usize, &Option<Scalar>)| {
            let (given, number) = (types.get(at).and_then(|ty| ty.0), at + 1);
            let factor: Factor = factors.get(at).cloned().unwrap_or_default();
            let has_own_factor: bool = spec.scale.len() == count && !factor.is_one();
            if word_type == Some(Scalar::Label)
                && (has_own_factor || (spec.types.len() == count && given.is_some()))
            {
                bail!("field {number} has labels, which take no {} or {}", Spec::TYPE, Spec::SCALE);
            }
            if given == Some(Scalar::Text) && has_own_factor {
                bail!("field {number} has text, which takes no {}", Spec::SCALE);
            }
            let values = Accumulator::new(word_type.or(given), spec.keeps_fractions());
            Ok(FieldReader { values, factor, is_scaled: !factors.is_empty(), first: None })
        };
        Ok(Self {
            readers: word_types.iter().enumerate().map(reader).collect::<Result<_, Message>>()?,
            rules: CellRules::of(spec),
            labels: Labels::default(),
            decimals: DecimalReader::new(spec),
            spec,
            defaults: default_cells(spec, count)?,
            texts: TextList::default(),
            types_origin: TypesOrigin::Options,
        })
    }

    /// One field of truths, for a set.
    pub fn of_truths(spec: &'a Spec) -> Result<Self, Error> {
        if spec.has_texts() {
            bail!("a set is true or false, so it takes no {}", Spec::TYPE.of("text"));
        }
        let mut fields = Self::new(spec, &[None])?;
        fields.readers[0].expect_truths();
        Ok(fields)
    }

    /// One field that is true for each of so many keys.
    pub(super) fn of_set(spec: &'a Spec, keys: usize) -> Result<Self, Error> {
        let mut fields = Self::of_truths(spec)?;
        let pushed = (0..keys).try_for_each(|_| fields.readers[0].push_whole(1));
        pushed.map(|()| fields).map_err(|error| message!("each key gives 1, {}", error).into())
    }

    /// Gives a field the type that its source declares, unless an option asks for another: a scaled
    /// value or a curve is an integer, and `--type auto` the narrowest one.
    pub(super) fn declare(&mut self, field: usize, scalar: Scalar) {
        let reader: &mut FieldReader = &mut self.readers[field];
        let is_kept: bool = match scalar.is_integer() {
            true => reader.factor.is_one() && self.spec.types.is_empty(),
            false => scalar == Scalar::Text || !reader.takes_decimals(),
        };
        if is_kept && reader.values.column.scalar.is_none() {
            (reader.values.column.scalar, self.types_origin) =
                (Some(scalar), TypesOrigin::Compiler);
        }
    }

    /// Adds a cell to a field. An empty cell takes the default, except in a field of text.
    pub fn push(
        &mut self,
        field: usize,
        cell: &SourceCell<'_>,
        site: Site<'_>,
    ) -> Result<(), Message> {
        let scalar: Option<Scalar> = self.readers[field].values.column.scalar;
        let default = self.defaults.get(field).filter(|_| matches!(site, Site::Among(..)));
        let place: usize = match (cell, scalar, default) {
            _ if self.rules.is_dont_care(cell) => {
                self.readers[field].values.column.push_dont_care();
                return Ok(());
            }
            (SourceCell::Number(number), Some(Scalar::Text), _) if !self.spec.keeps_text => {
                bail!(
                    "the value {number} is a number, where {} needs a string",
                    Spec::TYPE.of("text")
                );
            }
            (SourceCell::Missing, _, Some(default)) => {
                return self.push(field, &SourceCell::Text(default.as_bytes()), Site::Default);
            }
            (SourceCell::Missing, _, None) => {
                bail!(
                    "the value is missing; give {} or {}",
                    Spec::DEFAULT,
                    Spec::DONT_CARE.of("''")
                );
            }
            (_, Some(Scalar::Text), _) => {
                self.texts.place_of(&cell.text()).map_err(|error| error.to_string())?
            }
            (_, _, Some(default)) if cell.is_empty() => {
                return self.push(field, &SourceCell::Text(default.as_bytes()), Site::Default);
            }
            (_, Some(Scalar::Label), _) if cell.is_empty() => {
                bail!(
                    "{} is empty, but needs a label; fill it, or give {} or {}",
                    site.name(),
                    Spec::DEFAULT,
                    Spec::DONT_CARE.of("''")
                );
            }
            (SourceCell::Text(text), Some(Scalar::Label), _) => {
                self.labels.place_of(text.trim_ascii())?
            }
            (_, Some(Scalar::Label), _) => self.labels.place_of(&cell.text())?,
            (SourceCell::Text(text), ..) => return self.push_text(field, text.trim_ascii(), site),
            (SourceCell::Number(number), ..) => return self.readers[field].push_number(number),
            (SourceCell::Word(word), ..) => {
                let word = Quoted(word.as_bytes());
                bail!("the value {word} is no number; give {}", for_words());
            }
        };
        self.readers[field].values.column.push(place as i128);
        Ok(())
    }

    /// Parses a cell of text as a truth or a number, and adds it.
    fn push_text(&mut self, field: usize, text: &[u8], site: Site<'_>) -> Result<(), Message> {
        let (reader, radix) = (&mut self.readers[field], self.spec.number_radix());
        let pushed: Result<(), RangeError> = if let Some(is_true) = truth(text) {
            reader.values.push_whole(is_true.into())
        } else if !reader.takes_decimals() || radix != 10 {
            let whole =
                number::integer(text, radix).map_err(|error| no_whole_number(error, text, site))?;
            whole.map_or(Err(RangeError::TooLarge), |whole| reader.push_whole(whole))
        } else if let Some(special) = non_finite(text).filter(|_| reader.values.has_floats()) {
            reader.push_float(special)
        } else {
            let number: BigRational = self.decimals.read(text, field, site, || site.name())?;
            let is_negative =
                || number::read(text, 10, |numeral| Ok(numeral.is_negative)) == Ok(true);
            match number.is_zero() {
                true => reader.push_float(if is_negative() { -0.0 } else { 0.0 }),
                false => reader.push_exact(&number),
            }
        };
        let cell = Quoted(text);
        let clause: Option<Message> =
            reader.mixed_kinds(truth(text).is_some(), site).or(pushed.err().map(Message::from));
        clause.map_or(Ok(()), |clause| Err(message!("{} is {cell}, {}", site.name(), clause)))
    }

    /// Makes the table that has these values at `points`. Any default is added as a last row.
    pub fn finish(mut self, points: Points) -> Result<Loaded, Error> {
        for (field, text) in self.defaults.clone().into_iter().enumerate() {
            self.push(field, &SourceCell::Text(text.as_bytes()), Site::Default)?;
        }
        let column = |reader: FieldReader| match reader.first {
            Some((true, _)) => Column { scalar: Some(Scalar::Bool), ..reader.values.column },
            _ => reader.values.column,
        };
        let mut builder = Builder::new(points, self.readers.into_iter().map(column).collect());
        (builder.labels, builder.has_default) = (self.labels.texts, !self.defaults.is_empty());
        (builder.texts, builder.ignores_case) = (self.texts, self.spec.ignore_case);
        Ok(Loaded { types_origin: self.types_origin, ..Loaded::new(builder) })
    }
}

impl FieldReader {
    /// Whether an option or the type says what is to become of a fraction.
    fn takes_decimals(&self) -> bool {
        self.is_scaled || self.values.takes_decimals()
    }

    /// Makes the field one of truths, unless an option makes numbers of them.
    pub(super) fn expect_truths(&mut self) {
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

    /// Scales a double exactly. An infinity, a NaN and a signed zero have no fraction to stand for
    /// them, and a factor can at most change their sign.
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

    /// Adds a number that the source has parsed. One with a fraction is refused unless that is
    /// expected.
    fn push_number(&mut self, number: &SourceNumber) -> Result<(), Message> {
        // An unscaled float is stored just as a program would hold it.
        let keeps_bits: bool = self.values.has_floats() && !self.is_scaled;
        let pushed: Result<(), RangeError> = match number {
            SourceNumber::Truth(truth) => self.push_whole((*truth).into()),
            SourceNumber::Whole(whole) => self.push_whole(*whole),
            SourceNumber::Real(real) if keeps_bits => self.push_float(real.compiled),
            SourceNumber::Real(real) if self.takes_decimals() || real.is_whole() => {
                self.push_exact(&real.written)
            }
            SourceNumber::Float(held) if !held.is_finite() && !self.values.has_floats() => {
                bail!("the value is {number}, which only a float type holds");
            }
            SourceNumber::Float(held) if self.takes_decimals() || held.fract() == 0.0 => {
                self.push_float(*held)
            }
            SourceNumber::Real(_) | SourceNumber::Float(_) => {
                bail!("the value {number} has a fraction; give {}", for_fractions());
            }
        };
        pushed.map_err(|error| message!("the value is {number}, {}", error))
    }

    /// A clause for an error, if the cell that has just been pushed mixes truths and numbers in a
    /// field. Words above numbers may be a header, so only an explicit type lets a field have both.
    fn mixed_kinds(&mut self, is_truth: bool, site: Site<'_>) -> Option<Message> {
        let column: &Column = &self.values.column;
        if column.scalar.is_some() {
            return None;
        }
        let follows_numbers: bool = column.count() > column.dont_care.len() + 1;
        let (was_truth, place) =
            *self.first.get_or_insert_with(|| (is_truth && !follows_numbers, site.place()));
        let (kind, kinds) =
            if was_truth { ("a truth value", "truths") } else { ("a number", "numbers") };
        let reason: Message = match (place, site) {
            _ if was_truth == is_truth => return None,
            (Some(place), Site::Among(..)) => {
                message!("but {place} has {kind}; give {} if that is one, or else", Hints::HEADER)
            }
            _ => message!("but the values are {kinds}; give"),
        };
        Some(message!("{} {} to take true and false as 1 and 0", reason, Spec::TYPE))
    }
}

/// The message for a cell that is no integer, with the option that would allow it.
fn no_whole_number(error: NumberError, text: &[u8], site: Site<'_>) -> Message {
    let advice: Message = match error {
        NumberError::Fraction => for_fractions(),
        NumberError::NotANumber if !text.iter().any(u8::is_ascii_digit) => for_words(),
        NumberError::Empty => Spec::DEFAULT.into(),
        _ => return error.fault(site.name(), text).message,
    };
    error.fault(site.name(), text).with_advice(message!("or give {}", advice)).message
}

/// The options that allow fractions.
fn for_fractions() -> Message {
    message!("{} or {}, or a float {}", Spec::SCALE, Spec::MAX_ERROR, Spec::TYPE)
}

/// The options that allow words.
fn for_words() -> Message {
    message!("{}, or {}", Spec::LABELS, Spec::TYPE.of("text"))
}

/// The text of the default for each of so many fields. Empty if there is none.
pub(in crate::sources) fn default_cells(spec: &Spec, count: usize) -> Result<Vec<&str>, Message> {
    let parts = spec
        .default
        .iter()
        .flat_map(|text| text.splitn(if count == 1 { 1 } else { usize::MAX }, ','));
    for_each_field(Spec::DEFAULT, &parts.map(str::trim).collect::<Vec<&str>>(), count)
}

/// Expands an option's parts to one for each field. It may have none, one for all, or one for each.
fn for_each_field<T: Clone>(option: Setting, given: &[T], count: usize) -> Result<Vec<T>, Message> {
    match (given, given.len()) {
        ([one], _) => Ok(vec![one.clone(); count]),
        (_, parts) if parts == 0 || parts == count => Ok(given.to_vec()),
        (_, parts) => Err(message!(
            "{} has {parts} parts, but takes one, or one for each field: here {count}",
            option
        )),
    }
}
