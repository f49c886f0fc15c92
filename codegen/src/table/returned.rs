//! Says what type a table's lookup returns.

use super::column::{Column, Gatherer, MOST_FIELDS};
use super::{Table, Value};
use crate::program::{Interval, Pattern, Returned, Scalar};
use crate::{Error, emit};

/// A C enum has to fit in an `int`, which may have 16 bits.
const MOST_LABELS: usize = i16::MAX as usize;

impl Table {
    /// Returns this integer type, in place of the one that the values were given in.
    ///
    /// # Errors
    /// If the type does not hold some value, or if it or the table's is no integer.
    pub fn returning<V: Value>(mut self) -> Result<Self, Error> {
        let wanted = Gatherer::new::<V>()?.finish()?.1;
        let [column] = &mut self.columns[..] else {
            return Err(Error::Unsupported("a type is set for each field before they are joined"));
        };
        if wanted.len() > 1
            || wanted[0].is_narrowest
            || !wanted[0].is_integer()
            || !column.is_integer()
        {
            return Err(Error::Unsupported(
                "only integers can change their type, to one of 8 to 64 bits",
            ));
        }
        Error::unless_holding(wanted[0].scalar.int_type().interval(), column.interval())?;
        (column.scalar, column.is_narrowest) = (wanted[0].scalar, false);
        Ok(self)
    }

    /// Returns an enum `NAME_value`: each value is the place of a label. In C, its constants are
    /// `NAME_label`. Any text will do, since it is made an identifier.
    ///
    /// ```
    /// let parity = dabiao_codegen::Table::from_fn("parity", 0..256_u32, |i| i.count_ones() % 2)?;
    /// assert!(parity.labelled(["even", "odd"])?.pack()?.to_c().contains("parity_odd"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value has no label, two labels would have one identifier, or there are over 32,767.
    pub fn labelled(
        mut self,
        labels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let texts: Vec<_> = labels.into_iter().take(MOST_LABELS + 1).collect();
        Error::unless_within("the number of labels", texts.len() as u128, 1, MOST_LABELS as u128)?;
        for column in &mut self.columns {
            if !column.is_integer() || column.curve.is_some() {
                return Err(Error::Unsupported("only exact integers can stand for labels"));
            }
            Error::unless_holding(Interval::below(texts.len()), column.interval())?;
            column.scalar = Scalar::Label;
        }
        self.returned.labels =
            emit::label_names(&texts.iter().map(AsRef::as_ref).collect::<Vec<&str>>())?;
        Ok(self)
    }

    /// Returns a tuple of what these tables return, under the name of the first. Each part is packed
    /// as suits it, and parts share an index where that is smaller.
    ///
    /// # Errors
    /// If the tables differ in their indices or their labels, or have more than 64 numbers in all.
    pub fn zip(tables: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let tables: Vec<Self> = tables.into_iter().take(MOST_FIELDS + 1).collect();
        let columns: Vec<Column> = tables.iter().flat_map(|table| table.columns.clone()).collect();
        Error::unless_within(
            "the number of fields",
            columns.len() as u128,
            1,
            MOST_FIELDS as u128,
        )?;
        let (first, all) = (&tables[0], tables.iter().map(|table| &table.returned));
        let labelled = all.clone().find(|one| !one.labels.is_empty()).unwrap_or(&first.returned);
        let shares_labels = |one: &Returned| {
            one.labels.is_empty()
                || (&one.labels, &one.labels_path) == (&labelled.labels, &labelled.labels_path)
        };
        let refusal = if tables.iter().any(|table| !table.indices.is_same(&first.indices)) {
            "tables that are joined must have the same indices or keys"
        } else if columns
            .iter()
            .any(|column| column.default.is_some() != columns[0].default.is_some())
        {
            "tables that are joined must all have a default, or none"
        } else if !all.clone().all(shares_labels) {
            "tables that are joined must have the same labels"
        } else if all.clone().any(|one| !one.field_names.is_empty() || one.path.is_some()) {
            "a struct cannot be a field of another"
        } else {
            let pattern = Pattern::Tuple(all.map(|one| one.pattern.clone()).collect());
            return Ok(Self {
                columns,
                returned: Returned { pattern, ..labelled.clone() },
                ..first.clone()
            });
        };
        Err(Error::Unsupported(refusal))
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
    /// Unless the values are tuples of that many parts, or if two names would have one identifier.
    pub fn with_fields(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Error> {
        let Pattern::Tuple(parts) = &self.returned.pattern else {
            return Err(Error::Unsupported("only a tuple's parts can have names"));
        };
        let (texts, count) =
            (names.into_iter().take(MOST_FIELDS + 1).collect::<Vec<_>>(), parts.len() as u128);
        Error::unless_within("the number of names", texts.len() as u128, count, count)?;
        self.returned.field_names =
            emit::field_names(&texts.iter().map(AsRef::as_ref).collect::<Vec<&str>>())?;
        Ok(self)
    }

    /// In Rust, returns your own type at this path: the enum that has the [labels](Table::labelled),
    /// the struct that has the [fields](Table::with_fields), or else a tuple struct.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("class", 0..128_u8, |b| u8::from(b.is_ascii_digit()))?;
    /// let code = table.labelled(["Other", "Digit"])?.defined_as("crate::Class")?.pack()?.to_rust();
    /// assert!(code.contains("-> Option<crate::Class>"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the path is not identifiers joined by `::`.
    pub fn defined_as(mut self, path: &str) -> Result<Self, Error> {
        let Returned { pattern, labels, labels_path, path: own_path, .. } = &mut self.returned;
        let is_enum = *pattern == Pattern::One && !labels.is_empty();
        *(if is_enum { labels_path } else { own_path }) = Some(emit::rust_path(path)?);
        Ok(self)
    }
}
