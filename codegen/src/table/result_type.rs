//! The methods that set what type a table's lookup returns: another integer, an enum, a tuple, a
//! struct, or a type of the user's own.
//!
//! They change the table's `Record` and the types of its fields, and leave its entries as they are.

use std::sync::Arc;

use super::builder::{MAX_FIELDS, MAX_LABELS, TextList};
use super::conflicts::Demand;
use super::{AllowedResults, Field, Table, Value};
use crate::program::{Interval, Pattern, Record, Scalar};
use crate::{Error, names};

impl Table {
    /// Returns this integer type, in place of the one that the values were given in.
    ///
    /// # Errors
    /// If the type does not hold some value, or if it or the table's is no integer.
    pub fn returning<V: Value>(mut self) -> Result<Self, Error> {
        let mut wanted: Vec<Option<Scalar>> = Vec::new();
        V::list_scalars(&mut wanted);
        self.validate(Demand::Type(&wanted))?;
        wanted.into_iter().flatten().try_for_each(|scalar| self.fields[0].retype(scalar))?;
        Ok(self)
    }

    /// Returns an enum `NAME_value`: each value is the place of a label. In C, its constants are
    /// `NAME_label`. Any text will do, since each is made an identifier of its own.
    ///
    /// ```
    /// let parity = dabiao_codegen::Table::from_fn("parity", 0..256_u32, |i| i.count_ones() % 2)?;
    /// assert!(parity.labelled(["even", "odd"])?.pack()?.to_c().contains("parity_odd"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value has no label, a label is listed twice, or there are over 32,767.
    pub fn labelled(
        mut self,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let texts: Vec<_> = labels.into_iter().take(MAX_LABELS + 1).collect();
        self.validate(Demand::Labels)?;
        for field in &mut self.fields {
            Error::check_fits(Interval::below(texts.len().max(1)), field.interval())?;
            field.scalar = Scalar::Label;
        }
        self.with_labels(&texts)
    }

    /// Sets the list of labels. Each number in a field of labels must be an index into it.
    pub(super) fn with_labels(mut self, texts: &[impl AsRef<str>]) -> Result<Self, Error> {
        Error::check_range("the number of labels", texts.len() as u128, 1, MAX_LABELS as u128)?;
        self.record.labels = texts.iter().map(|text| text.as_ref().to_owned()).collect();
        names::check_labels_differ(&self.record.labels).map(|()| self)
    }

    /// Replaces each label's index by its number in the user's enum.
    pub(super) fn with_label_numbers(mut self, numbers: &[i32]) -> Self {
        for field in self.fields.iter_mut().filter(|field| field.scalar == Scalar::Label) {
            field.values =
                Arc::new(field.values.iter().map(|&at| numbers[at as usize].into()).collect());
            field.default = field.default.map(|at| numbers[at as usize].into());
            // A layout could fill a don't-care entry with a number that lies between two labels.
            field.allowed = AllowedResults::Exact;
        }
        self.record.label_numbers = numbers.to_vec();
        self
    }

    /// Returns a tuple of what these tables return, under the name of the first. Each part is
    /// packed as suits it, and parts share an index where that is smaller.
    ///
    /// # Errors
    /// If the tables differ in their indices or their labels, or have more than 64 numbers in all.
    pub fn zip(tables: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let tables: Vec<Self> = tables.into_iter().take(MAX_FIELDS + 1).collect();
        let (mut fields, mut texts) = (Vec::<Field>::new(), TextList::default());
        for table in &tables {
            fields.extend(texts.adopt(table)?);
        }
        Error::check_range("the number of fields", fields.len() as u128, 1, MAX_FIELDS as u128)?;
        let labelled = tables.iter().find(|table| !table.record.labels.is_empty());
        let labels_source: &Self = labelled.unwrap_or(&tables[0]);
        tables.iter().try_for_each(|table| labels_source.validate(Demand::Join(table)))?;
        let records = || tables.iter().map(|table| &table.record);
        let record = Record {
            pattern: Pattern::Tuple(records().map(|one| one.pattern.clone()).collect()),
            texts: Arc::new(texts.all),
            has_bytes: records().any(|one| one.has_bytes),
            is_compressed: records().any(|one| one.is_compressed),
            expression_type: records().find_map(|one| one.expression_type.clone()),
            ..labels_source.record.clone()
        };
        let joined = Self { fields, record, ..tables[0].clone() };
        joined.validate(Demand::Texts)?;
        tables.iter().try_for_each(|table| joined.validate(Demand::ExpressionsOf(table)))?;
        Ok(joined)
    }

    /// Returns a struct `NAME_value` in place of a tuple. Any text will do for a name.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("split", 0..100_u8, |i| (i / 10, i % 10))?;
    /// let code = table.with_fields(["tens", "units"])?.pack()?.to_rust();
    /// assert!(code.contains("pub tens: u8"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the values are tuples of that many parts.
    pub fn with_fields(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        self.validate(Demand::FieldNames)?;
        let texts: Vec<_> = names.into_iter().take(MAX_FIELDS + 1).collect();
        let count = self.record.pattern.parts().len() as u128;
        Error::check_range("the number of names", texts.len() as u128, count, count)?;
        self.record.field_names = texts.iter().map(|text| text.as_ref().to_owned()).collect();
        Ok(self)
    }

    /// In Rust, returns your own type at this path: the enum that has the
    /// [labels](Table::labelled), the struct that has the [fields](Table::with_fields), or else a
    /// tuple struct. If the values have expressions, the first call gives the type of those, which
    /// may be any.
    ///
    /// ```
    /// use dabiao_codegen::Table;
    ///
    /// let table = Table::from_fn("class", 0..128_u8, |b| u8::from(b.is_ascii_digit()))?;
    /// let table = table.labelled(["Other", "Digit"])?.defined_as("crate::Class")?;
    /// assert!(table.pack()?.to_rust().contains("Option<crate::Class>"));
    ///
    /// let steps = [("up", quote::quote!(|x| x + 1)), ("down", quote::quote!(|x| x - 1))];
    /// let table = Table::from_map("step", steps)?.defined_as("fn(i32) -> i32")?;
    /// assert!(table.pack()?.to_rust().contains("Option<fn(i32) -> i32>"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the path is not identifiers joined by `::`, or for expressions is not a type.
    pub fn defined_as(mut self, path: &str) -> Result<Self, Error> {
        if self.lacks_expression_type() {
            names::rust_code(path, names::Syntax::Type)?;
            self.record.expression_type = Some(path.to_owned());
            return Ok(self);
        }
        let Record { pattern, labels, labels_path, path: own_path, .. } = &mut self.record;
        let is_enum = *pattern == Pattern::One && !labels.is_empty();
        *(if is_enum { labels_path } else { own_path }) = Some(names::rust_path(path)?);
        Ok(self)
    }

    /// Whether the values have expressions whose type has not been given yet.
    pub(super) fn lacks_expression_type(&self) -> bool {
        self.has_scalar(Scalar::Expression) && self.record.expression_type.is_none()
    }
}
