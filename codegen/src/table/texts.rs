//! A table's texts, as values and as keys.
//!
//! Values of text are interned in a [`TextList`]: each different text is kept once, and a field
//! holds its index. Keys of text are checked for repeats. A [`TextBudget`] holds both to their
//! limits as they are read, so an input that is too large is refused before all of it is in memory.

use std::collections::hash_map::Entry;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::conflicts::Demand;
use super::{Axes, Field, MAX_ENTRIES, Table};
use crate::error::write_out_of_range;
use crate::program::{Text, TextKeys};
use crate::{Error, names};

/// The most bytes in a key or a value of text. It is the longest string literal that a C99 compiler
/// must accept.
pub const MAX_TEXT_BYTES: usize = 4095;

/// The most bytes in all of a table's keys, and in all of its different values.
pub const MAX_TOTAL_TEXT_BYTES: usize = 1 << 24;

/// Counts the bytes of texts as they come, and refuses the first that passes a limit.
#[derive(Default)]
pub struct TextBudget {
    spent: usize,
}

/// An interner: each different text is kept once, and numbered in the order of first use.
#[derive(Default)]
pub struct TextList {
    pub(super) all: Vec<Text>,
    /// The index of each text in `all`.
    places: FxHashMap<Text, usize>,
    budget: TextBudget,
}

/// The limit that a text has exceeded. This is a type apart from [`Error`], so that a program which
/// only reads tables does not link the generator's messages.
pub struct TextExcess {
    what: &'static str,
    bytes: usize,
    most: usize,
}

impl fmt::Display for TextExcess {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_out_of_range(formatter, self.what, self.bytes as u128, [0, self.most as u128])
    }
}

impl From<TextExcess> for Error {
    fn from(TextExcess { what, bytes, most }: TextExcess) -> Self {
        Self::OutOfRange { what, value: bytes as u128, min: 0, max: most as u128 }
    }
}

impl TextBudget {
    /// Counts one more text. It fails if that text is too long, or all of them together are.
    pub fn spend(&mut self, text: &[u8]) -> Result<(), TextExcess> {
        self.spent += text.len();
        let limits = [
            TextExcess { what: "the bytes in a text", bytes: text.len(), most: MAX_TEXT_BYTES },
            TextExcess {
                what: "the bytes in all texts",
                bytes: self.spent,
                most: MAX_TOTAL_TEXT_BYTES,
            },
        ];
        limits.into_iter().find(|limit| limit.bytes > limit.most).map_or(Ok(()), Err)
    }
}

impl TextList {
    /// The number of a text, which is added if it is new.
    pub fn place_of(&mut self, text: &[u8]) -> Result<usize, TextExcess> {
        if let Some(&place) = self.places.get(text) {
            return Ok(place);
        }
        self.budget.spend(text)?;
        self.places.insert(text.to_vec(), self.all.len());
        self.all.push(text.to_vec());
        Ok(self.all.len() - 1)
    }

    /// The texts, by their numbers.
    pub fn all(&self) -> &[Text] {
        &self.all
    }

    /// Adds a table's texts to this list, and returns its fields with the texts renumbered to
    /// match.
    pub(super) fn adopt(&mut self, table: &Table) -> Result<Vec<Field>, Error> {
        let places = table.record.texts.iter().map(|text| self.place_of(text));
        let places: Vec<usize> = places.collect::<Result<_, _>>()?;
        let mut fields: Vec<Field> = table.fields.clone();
        for field in fields.iter_mut().filter(|field| field.scalar.is_textual()) {
            let values = field.values.iter().map(|&place| places[place as usize] as i64);
            field.values = Arc::new(values.collect());
            field.default = field.default.map(|place| places[place as usize] as i128);
        }
        Ok(fields)
    }
}

impl Table {
    /// Makes the lookup take an ASCII letter in a key for the same in either case. No other byte is
    /// folded.
    ///
    /// ```
    /// let methods = dabiao_codegen::Table::from_map("method", [("GET", 1_u8), ("PUT", 2)])?;
    /// assert_eq!(methods.ignoring_case()?.pack()?.get_by_text("put"), Some(vec![2]));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the keys are not text, or two that differ only by case have different values.
    pub fn ignoring_case(mut self) -> Result<Self, Error> {
        self.validate(Demand::IgnoredCase)?;
        if let Some(TextKeys { keys, .. }) = self.axes.text_keys() {
            let places: &[usize] = &self.axes.given_places;
            self.axes = distinct_text_keys(keys, places, true, &mut self.fields)?;
        }
        Ok(self)
    }

    /// Stores the values' texts in a code, in about half of their bytes. The lookup then returns a
    /// struct whose `text` has the decoded text and a NUL, and whose `length` counts that text.
    ///
    /// ```
    /// use dabiao_codegen::Table;
    ///
    /// let table = Table::from_fn("count", 0..500, |n| format!("{n} green bottles"))?;
    /// assert!(table.clone().compressed()?.pack()?.bytes() < table.pack()?.bytes() / 3);
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no value is text.
    pub fn compressed(mut self) -> Result<Self, Error> {
        self.validate(Demand::Compression)?;
        self.record.is_compressed = true;
        Ok(self)
    }
}

/// The axes of a map with these keys. A key that repeats an earlier one is dropped, along with its
/// entry in each field. If the two have different values, that is an error.
///
/// `places` has the index at which the user gave each key, for that error to cite.
pub(super) fn distinct_text_keys(
    keys: &[Text],
    places: &[usize],
    ignores_case: bool,
    fields: &mut [Field],
) -> Result<Axes, Error> {
    Error::check_range("the number of entries", keys.len() as u128, 1, MAX_ENTRIES as u128)?;
    let mut budget = TextBudget::default();
    let (mut firsts, mut kept) = (FxHashMap::<Text, usize>::default(), Vec::<usize>::new());
    for (entry, key) in keys.iter().enumerate() {
        budget.spend(key)?;
        match firsts.entry(if ignores_case { key.to_ascii_lowercase() } else { key.clone() }) {
            Entry::Vacant(free) => kept.push(*free.insert(entry)),
            Entry::Occupied(first) if fields.iter().all(|one| one.agrees(*first.get(), entry)) => {}
            Entry::Occupied(first) => {
                let key: String = names::shortened(&String::from_utf8_lossy(key));
                let entries: [usize; 2] = [places[*first.get()], places[entry]];
                return Err(Error::RepeatedText { key, entries });
            }
        }
    }
    fields.iter_mut().for_each(|field| field.keep_only(&kept));
    let keys: Arc<Vec<Text>> = Arc::new(kept.iter().map(|&entry| keys[entry].clone()).collect());
    let places: Vec<usize> = kept.iter().map(|&entry| places[entry]).collect();
    Ok(Axes::texts(TextKeys { keys, ignores_case }, places))
}
