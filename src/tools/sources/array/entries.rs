//! An array's elements as a table's entries. Its last dimension is the columns of its rows.

use std::fmt::Display;
use std::ops::RangeInclusive;

use dabiao_codegen::builder::Points;
use num::BigRational;

use super::super::fields::Fields;
use super::super::literals::{Array, Element, Item, Number, Source, SourceError};
use super::super::loaded::grid;
use super::super::points::{self, MOST_POINTS};
use super::super::polyline::Point;
use super::super::{Entries, Loaded, SourceOptions, list};
use crate::text::{Column, Note};

/// The error says where and why.
pub(super) fn load(
    source: &Source<'_>,
    array: &Array,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&dyn Display),
) -> Result<Loaded, String> {
    let has_rows: bool = super::takes_rows_apart(options) && array.shape.len() > 1;
    let (shape, width): (&[usize], usize) = match array.shape.split_last() {
        Some((&width, outer)) if has_rows => (outer, width),
        _ => (&array.shape, 1),
    };
    if options.entries != Entries::List && shape.len() > 1 {
        let shape: String = list::shape_text(&array.shape);
        return Err(format!(
            "the array's shape is {shape}, but keys and points need a plain list of rows"
        ));
    }
    let rows = Rows { source, elements: &array.entries, width };
    let columns = options.columns.iter().map(|column| rows.column(column));
    let columns: Vec<usize> = columns.collect::<Result<_, _>>()?;
    match options.entries {
        Entries::List => {
            rows.list(options, shape, if columns.is_empty() { &[0] } else { &columns })
        }
        Entries::Keys => rows.keys(options, columns),
        Entries::Points { is_inverse } => {
            let points: Vec<Point> = rows.points(&columns)?;
            let last_line: u64 = points.last().map_or(1, |point| point.line);
            points::through(points, is_inverse, last_line, options, |note: &Note| on_note(note))
        }
    }
}

struct Rows<'a> {
    source: &'a Source<'a>,
    elements: &'a [Element],
    width: usize,
}

impl<'a> Rows<'a> {
    fn column(&self, given: &str) -> Result<usize, String> {
        match Column::parse(given)? {
            Column::Numbered(column) if column < self.width => Ok(column),
            _ => Err(format!(
                "an array's columns go by their numbers, here from 1 to {}",
                self.width
            )),
        }
    }

    fn down(&self, column: usize) -> impl Iterator<Item = &'a Element> + Clone + use<'a> {
        self.elements.iter().skip(column).step_by(self.width)
    }

    fn refuse(&self, element: &Element, reason: String) -> String {
        self.source.say(&SourceError { place: element.place, reason })
    }

    fn list(
        &self,
        options: SourceOptions<'_>,
        own_shape: &[usize],
        columns: &[usize],
    ) -> Result<Loaded, String> {
        let sizes: &[usize] = options.shape.unwrap_or(own_shape);
        if sizes.iter().product::<usize>() != self.elements.len() / self.width {
            let (own, given) = (list::shape_text(own_shape), list::shape_text(sizes));
            return Err(format!("the array's shape is {own}, which does not fill --shape {given}"));
        }
        Ok(Loaded { has_own_shape: true, ..self.fields(options, columns)?.finish(grid(sizes))? })
    }

    /// Without `chosen` columns, all but the key's are its values.
    fn keys(&self, options: SourceOptions<'_>, chosen: Vec<usize>) -> Result<Loaded, String> {
        let key_column: usize = self.column(options.key_column.unwrap_or("1"))?;
        let others = (0..self.width).filter(|&column| column != key_column);
        let columns: Vec<usize> = if chosen.is_empty() { others.collect() } else { chosen };
        let key = |element: &Element| match element.item.as_number().and_then(Number::whole) {
            Some(key) => Ok(key..=key),
            None => Err(self.refuse(element, "a key has to be a whole number".to_owned())),
        };
        let keys: Vec<RangeInclusive<i128>> =
            self.down(key_column).map(key).collect::<Result<_, _>>()?;
        let fields: Fields<'_> = match columns[..] {
            [] => Fields::of_set(options, keys.len())?,
            _ => self.fields(options, &columns)?,
        };
        let key_lines: Vec<u64> =
            self.down(key_column).map(|key| self.source.line_of(key.place)).collect();
        Ok(Loaded { key_lines, ..fields.finish(Points::Keys(keys))? })
    }

    /// The points, not yet scaled.
    fn points(&self, chosen: &[usize]) -> Result<Vec<Point>, String> {
        let [x, y]: [usize; 2] = match (chosen, self.width) {
            (&[x, y], _) => [x, y],
            (_, 2) => [0, 1],
            (_, 1) => return Err("the array has no rows, but a point needs x and y".to_owned()),
            _ => {
                return Err(
                    "the array's rows have more than x and y; choose them with --column twice"
                        .to_owned(),
                );
            }
        };
        if self.elements.len() / self.width > MOST_POINTS {
            return Err(points::too_many());
        }
        let coordinate = |element: &Element| -> Result<BigRational, String> {
            let number: Option<&Number> = element.item.as_number();
            number
                .map(Number::written)
                .ok_or_else(|| self.refuse(element, "a point needs numbers".to_owned()))
        };
        let point = |(x, y): (&Element, &Element)| {
            Ok(Point { x: coordinate(x)?, y: coordinate(y)?, line: self.source.line_of(x.place) })
        };
        self.down(x).zip(self.down(y)).map(point).collect()
    }

    /// In a record, only the columns that hold words have labels.
    fn fields<'b>(
        &self,
        options: SourceOptions<'b>,
        columns: &[usize],
    ) -> Result<Fields<'b>, String> {
        let (dont_care, free_number) = (options.vocabulary.dont_care, options.dont_care_number());
        let matters = |item: &&Item| match item {
            Item::Word(word) => dont_care != Some(word),
            Item::Number(number) => {
                free_number.as_ref().is_none_or(|free| *free != number.written())
            }
        };
        let items = |column: usize| self.down(column).map(|element| &element.item).filter(matters);
        let has_words = |&column: &usize| items(column).any(|item| item.as_number().is_none());
        let have_words: Vec<bool> = columns.iter().map(has_words).collect();
        let is_labelled: bool = options.vocabulary.has_labels;
        if is_labelled && columns.len() > 1 && !have_words.contains(&true) {
            return Err(
                "--labels is given, but every column holds only numbers or truths".to_owned()
            );
        }
        let have_labels: &[bool] = if columns.len() == 1 { &[is_labelled] } else { &have_words };
        let mut fields = Fields::new(options, have_labels)?;
        fields.name(columns, |_| None);
        for (reader, &column) in fields.readers.iter_mut().zip(columns) {
            let mut numbers = items(column).filter_map(Item::as_number);
            if numbers.all(|number| matches!(number, Number::Truth(_))) {
                reader.expect_truths();
            }
        }
        for row in self.elements.chunks(self.width) {
            for (field, &column) in columns.iter().enumerate() {
                match Some(&row[column].item).filter(matters) {
                    Some(item) => push(&mut fields, field, item, have_words[field])
                        .map_err(|reason| self.refuse(&row[column], reason))?,
                    None => fields.readers[field].values.column.push_dont_care(),
                }
            }
        }
        Ok(fields)
    }
}

fn push(fields: &mut Fields<'_>, field: usize, item: &Item, has_words: bool) -> Result<(), String> {
    let reader = &mut fields.readers[field];
    let number: &Number = match item {
        Item::Word(word) => return fields.push_label(field, word),
        // Next to a name, a number is more likely its value than a label of its own.
        Item::Number(number) if has_words => {
            return Err(format!("the value {number} is a number among labels"));
        }
        Item::Number(number) if reader.has_labels() => {
            return fields.push_label(field, &number.to_string());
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
        Number::Real(_) => {
            return Err(format!(
                "the value {number} has a fraction; give --scale, --max-error, or --type f32 or f64"
            ));
        }
    };
    pushed.map_err(|error| format!("the value is {number}, {error}"))
}
