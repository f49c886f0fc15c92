//! An array's elements as a table's entries.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use dabiao_codegen::builder::{Points, Scalar, Text, TextBudget};
use num::BigRational;

use super::super::fields::{FieldReader, Fields};
use super::super::labels::NO_LABELS;
use super::super::literals::{Item, Number};
use super::super::loaded::grid;
use super::super::place::Place;
use super::super::points::{self, MOST_POINTS};
use super::super::polyline::Point;
use super::super::{Entries, Loaded, SourceOptions, list};
use super::columns::Columns;
use super::elements::Elements;
use crate::text::Quoted;

/// The error says where and why.
pub(crate) fn load(
    elements: &dyn Elements,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Loaded, String> {
    let all = Columns::of(elements, super::takes_rows_apart(options));
    if options.entries != Entries::List && all.shape.len() > 1 {
        let shape: String = list::shape_text(elements.shape());
        return Err(format!(
            "the array's shape is {shape}, but keys and points need a plain list of rows"
        ));
    }
    match options.entries {
        Entries::List => with_own_numbers(as_list(all, options)?, elements),
        Entries::Keys => with_own_numbers(as_keys(all, options)?, elements),
        Entries::Points { is_inverse } => {
            let [x, y]: [usize; 2] = coordinates(all, options)?;
            let declared: [Option<Scalar>; 2] = [all.declared(x)?, all.declared(y)?];
            let points: Vec<Point> = as_points(all, x, y)?;
            let end: Place = elements.place(all.rows() * all.width - 1);
            let result: Option<Scalar> = declared[usize::from(!is_inverse)];
            points::through(points, is_inverse, end, result, options, on_note)
        }
    }
}

/// Gives each label the number that it has in the user's enum. Any other gets the least that is free.
fn with_own_numbers(mut loaded: Loaded, elements: &dyn Elements) -> Result<Loaded, String> {
    const WAY_OUT: &str = "leave out --labels to get the numbers";
    let labels: &[String] = &loaded.builder.labels;
    let mut owners: BTreeMap<i32, &str> = BTreeMap::new();
    let mut own: Vec<Option<i32>> = Vec::new();
    for label in labels {
        let too_large =
            |_| format!("the number of `{label}` does not fit in an enum of 32 bits; {WAY_OUT}");
        let number: Option<i32> =
            elements.number_of(label).map(i32::try_from).transpose().map_err(too_large)?;
        if let Some((number, other)) =
            number.and_then(|one| Some((one, owners.insert(one, label)?)))
        {
            return Err(format!(
                "`{other}` and `{label}` are both {number}, but the labels make one enum; {WAY_OUT}"
            ));
        }
        own.push(number);
    }
    let mut free = (0..).filter(|number| !owners.contains_key(number));
    let numbers: Vec<i32> = own.iter().filter_map(|own| own.or_else(|| free.next())).collect();
    if !numbers.iter().copied().eq(0..labels.len() as i32) {
        loaded.builder.label_numbers = numbers;
    }
    Ok(loaded)
}

fn as_list(all: Columns<'_>, options: SourceOptions<'_>) -> Result<Loaded, String> {
    let sizes: &[usize] = options.shape.unwrap_or(all.shape);
    if sizes.iter().product::<usize>() != all.rows() {
        let (own, given) = (list::shape_text(all.shape), list::shape_text(sizes));
        return Err(format!("the array's shape is {own}, which does not fill --shape {given}"));
    }
    let fields: Fields<'_> = fields(all, &all.chosen(options.columns, &[])?, options)?;
    Ok(Loaded { has_own_shape: true, ..fields.finish(grid(sizes))? })
}

fn as_keys(all: Columns<'_>, options: SourceOptions<'_>) -> Result<Loaded, String> {
    let first: usize = all.find(options.key_column.unwrap_or("1"))?;
    let last: usize = options.end_column.map_or(Ok(first), |column| all.find(column))?;
    all.declared(first).and(all.declared(last))?;
    let points: Points = match options.vocabulary.has_text_keys {
        true => Points::Texts(text_keys(all, first)?),
        false => Points::Keys(ranges(all, first, last)?),
    };
    let fields: Fields<'_> = match &all.chosen(options.columns, &[first, last])?[..] {
        [] => Fields::of_set(options, all.rows())?,
        columns => fields(all, columns, options)?,
    };
    let key_places: Vec<Place> = all.down(first).map(|at| all.elements.place(at)).collect();
    Ok(Loaded { key_places, ..fields.finish(points)? })
}

fn text_keys(all: Columns<'_>, column: usize) -> Result<Vec<Text>, String> {
    let mut budget = TextBudget::default();
    let mut text = |item: Item| match item {
        Item::Word(word) => match budget.spend(word.as_bytes()) {
            Ok(()) => Ok(word.as_bytes().to_vec()),
            Err(error) => Err(error.to_string()),
        },
        Item::Number(number) => {
            Err(format!("the key {number} is a number, where --key-type text needs a string"))
        }
    };
    all.down(column)
        .map(|at| text(all.elements.item(at)).map_err(|reason| all.elements.say(at, reason)))
        .collect()
}

/// The keys from the number in one column to that in another.
fn ranges(
    all: Columns<'_>,
    first: usize,
    last: usize,
) -> Result<Vec<RangeInclusive<i128>>, String> {
    let refuse = |at: usize, reason: &str| all.elements.say(at, reason.to_owned());
    let key = |at: usize| match all.elements.item(at) {
        Item::Word(_) => Err(refuse(
            at,
            "a key has to be a whole number; for keys that are words, give --key-type text",
        )),
        Item::Number(number) => {
            number.whole().ok_or_else(|| refuse(at, "a key has to be a whole number"))
        }
    };
    let range = |(first, last): (usize, usize)| match key(first)?..=key(last)? {
        range if range.is_empty() => Err(refuse(last, "the range ends below its start")),
        range => Ok(range),
    };
    all.down(first).zip(all.down(last)).map(range).collect()
}

fn coordinates(all: Columns<'_>, options: SourceOptions<'_>) -> Result<[usize; 2], String> {
    let reason: &str = match all.chosen(options.columns, &[])?[..] {
        [x, y] => return Ok([x, y]),
        [_] => "the array has no rows, but a point needs x and y",
        _ => "the array's rows have more than x and y; choose them with --column twice",
    };
    Err(reason.to_owned())
}

/// The points, not yet scaled.
fn as_points(all: Columns<'_>, x: usize, y: usize) -> Result<Vec<Point>, String> {
    if all.rows() > MOST_POINTS {
        return Err(points::too_many());
    }
    let coordinate = |at: usize| -> Result<BigRational, String> {
        let exact: Option<BigRational> = all.elements.item(at).as_number().and_then(Number::exact);
        exact.ok_or_else(|| all.elements.say(at, "a point needs finite numbers".to_owned()))
    };
    let point = |(x, y): (usize, usize)| {
        Ok(Point { x: coordinate(x)?, y: coordinate(y)?, place: all.elements.place(x) })
    };
    all.down(x).zip(all.down(y)).map(point).collect()
}

/// In a record, only the columns that hold words have labels.
fn fields<'a>(
    all: Columns<'_>,
    columns: &[usize],
    options: SourceOptions<'a>,
) -> Result<Fields<'a>, String> {
    let declared = columns.iter().map(|&column| all.declared(column));
    let declared: Vec<Option<Scalar>> = declared.collect::<Result<_, _>>()?;
    let matters = mattering(options);
    let items = |column: usize| all.items(column).filter(&matters);
    let has_words = |&column: &usize| items(column).any(|item| item.as_number().is_none());
    let have_words: Vec<bool> = columns.iter().map(has_words).collect();
    let is_labelled: bool = options.has_labels;
    if is_labelled && columns.len() > 1 && !have_words.contains(&true) {
        return Err(NO_LABELS.to_owned());
    }
    let has_labels = |(field, &has_words): (usize, &bool)| {
        is_labelled && (columns.len() == 1 || (has_words && !options.has_text_in(field)))
    };
    let have_labels: Vec<bool> = have_words.iter().enumerate().map(has_labels).collect();
    let mut fields = Fields::new(options, &have_labels)?;
    fields.name(columns, |column| all.heading(column));
    let is_truth = |item: Item| matches!(item, Item::Number(Number::Truth(_)) | Item::Word(_));
    let is_whole = |item: Item| item.as_number().is_some_and(|number| number.whole().is_some());
    for (field, &column) in columns.iter().enumerate() {
        match declared[field] {
            Some(Scalar::Float(_))
                if options.wants_narrowest(field) && items(column).all(is_whole) => {}
            Some(scalar) => fields.declare(field, scalar),
            None if items(column).all(is_truth) => fields.readers[field].expect_truths(),
            None => {}
        }
    }
    for row in all.down(0) {
        for (field, at) in columns.iter().map(|column| row + column).enumerate() {
            match Some(all.elements.item(at)).filter(&matters) {
                Some(item) => push(&mut fields, field, &item, have_words[field])
                    .map_err(|reason| all.elements.say(at, reason))?,
                None => fields.readers[field].values.column.push_dont_care(),
            }
        }
    }
    Ok(fields)
}

/// The test of whether an item is other than what `--dont-care` names.
fn mattering(options: SourceOptions<'_>) -> impl Fn(&Item) -> bool {
    let (free_number, free_float) = (options.dont_care_number(), options.dont_care_float());
    move |item: &Item| match item {
        Item::Word(word) => options.vocabulary.dont_care != Some(word),
        // The compiler may have rounded the user's number to either kind of float.
        Item::Number(Number::Held(held)) => free_float.is_none_or(|free| {
            let is_same: bool = [free, f64::from(free as f32)].contains(held);
            !(is_same || (free.is_nan() && held.is_nan()))
        }),
        Item::Number(number) => free_number.is_none() || free_number != number.exact(),
    }
}

fn push(fields: &mut Fields<'_>, field: usize, item: &Item, has_words: bool) -> Result<(), String> {
    let reader: &mut FieldReader = &mut fields.readers[field];
    let number: &Number = match item {
        Item::Word(word) if reader.has_labels() || reader.has_texts() => {
            return fields.push_word(field, word);
        }
        Item::Word(word) => {
            let word = Quoted(word.as_bytes());
            return Err(format!("the value {word} is no number; give --labels, or --type text"));
        }
        Item::Number(number) if reader.has_texts() => {
            return Err(format!(
                "the value {number} is a number, where --type text needs a string"
            ));
        }
        // Next to a name, a number is more likely its value than a label of its own.
        Item::Number(number) if has_words && reader.has_labels() => {
            return Err(format!("the value {number} is a number among labels"));
        }
        Item::Number(number) if reader.has_labels() => {
            return fields.push_word(field, &number.to_string());
        }
        Item::Number(number) => number,
    };
    let pushed = match number {
        Number::Truth(truth) => reader.push_whole((*truth).into()),
        Number::Whole(whole) => reader.push_whole(*whole),
        Number::Real(real) if reader.keeps_bits() => reader.push_float(real.compiled),
        Number::Real(real) if reader.takes_decimals() || real.is_whole() => {
            reader.push_exact(&real.written)
        }
        Number::Held(held) if !held.is_finite() && !reader.values.has_floats() => {
            return Err(format!("the value is {number}, which only a float type holds"));
        }
        Number::Held(held) if reader.takes_decimals() || held.fract() == 0.0 => {
            reader.push_float(*held)
        }
        Number::Real(_) | Number::Held(_) => {
            return Err(format!(
                "the value {number} has a fraction; give --scale, --max-error, or --type f32 or f64"
            ));
        }
    };
    pushed.map_err(|error| format!("the value is {number}, {error}"))
}
