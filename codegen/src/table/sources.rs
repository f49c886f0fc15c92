//! Tables from Rust's own closures, slices and maps.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::builder::{Builder, Column, MOST_FIELDS, Points, TextBudget};
use super::keys::sealed::Key;
use super::value::sealed::Item;
use super::{Axes, Domain, Keys, MAX_ENTRIES, Storable, Table};
use crate::program::{Interval, Pattern, Scalar, Text, each_point};
use crate::{Error, Name, names};

/// A table that is being given one value after another.
struct Filling {
    builder: Builder,
    count: usize,
    /// The places, in rising order, of the values that were `None`. The builder has none of those.
    absent: Vec<usize>,
}

impl Table {
    /// Calls `function` once at each point of `domain`.
    ///
    /// # Errors
    /// If the name is no identifier, the domain is empty or has more than [`MAX_ENTRIES`] points,
    /// no 64-bit type holds the values, or a text is too long.
    pub fn from_fn<D: Domain, V: Storable>(
        name: &str,
        domain: D,
        mut function: impl FnMut(D::Point) -> V,
    ) -> Result<Self, Error> {
        let (_, axes): (Name, Axes) = (name.parse()?, Axes::grid(&domain.ranges())?);
        let mut filling = Filling::new::<V>()?;
        let axes: Vec<Vec<Interval>> = axes.parameters.iter().map(|one| vec![one.domain]).collect();
        each_point(&axes, |indices| filling.push(&function(D::point(indices))))?;
        filling.builder.is_computed = true;
        filling.on_grid(name, domain.ranges())?.taking(domain.floats())
    }

    /// Takes the values in row-major order: the last index varies fastest.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_slice("corner", (0..2, 0..2), &[true, false, false, true])?;
    /// assert!(table.pack()?.to_c().contains("bool corner_get(uint32_t i, uint32_t j, corner_value *out)"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Table::from_fn`], or if the slice's length is not the domain's size.
    pub fn from_slice<V: Storable>(
        name: &str,
        domain: impl Domain,
        values: &[V],
    ) -> Result<Self, Error> {
        let (_, axes): (Name, Axes) = (name.parse()?, Axes::grid(&domain.ranges())?);
        let expected: usize = axes.lengths().iter().product();
        if values.len() != expected {
            return Err(Error::Length { expected, found: values.len() });
        }
        let mut filling = Filling::new::<V>()?;
        values.iter().try_for_each(|value| filling.push(value))?;
        filling.on_grid(name, domain.ranges())?.taking(domain.floats())
    }

    /// Takes keys or ranges with their values, in any order. For any other key the lookup finds
    /// nothing, or what [`Table::otherwise`] says. No range is ever expanded past [`MAX_ENTRIES`].
    ///
    /// ```
    /// use dabiao_codegen::Table;
    ///
    /// let widths = Table::from_map("width", [('a'..='z', 1_u8), ('一'..='龥', 2)])?.pack()?;
    /// assert_eq!((widths.get(&['表' as i128]), widths.get(&[0])), (Some(vec![2]), None));
    ///
    /// let kinds = Table::from_map("kind", [("png", "image/png"), ("css", "text/css")])?.pack()?;
    /// assert!(kinds.to_rust().contains("fn kind_get(key: &str)"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name is no identifier, there are no keys or more than [`MAX_ENTRIES`] entries, a key
    /// has two different values, or no 64-bit type holds the keys or the values. A text may have
    /// 4,095 bytes. All keys may have 2^24, and so may all different values.
    pub fn from_map<K: Keys, V: Storable>(
        name: &str,
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        let (_, mut filling): (Name, Filling) = (name.parse()?, Filling::new::<V>()?);
        let (mut ranges, mut texts) = (Vec::<RangeInclusive<i128>>::new(), Vec::<Text>::new());
        let mut budget = TextBudget::default();
        for (key, value) in entries.into_iter().take(MAX_ENTRIES + 1) {
            match key.key() {
                Key::Numbers([first, last]) => ranges.push(first..=last),
                Key::Text(text) => budget.spend(text).map(|()| texts.push(text.to_vec()))?,
            }
            filling.push(&value)?;
        }
        let count = filling.count as u128;
        Error::unless_within("the number of entries", count, 1, MAX_ENTRIES as u128)?;
        let points: Points = match texts.is_empty() {
            true => Points::Keys(filling.present(ranges)),
            false => Points::Texts(filling.present(texts)),
        };
        let places: Vec<usize> = filling.present(0..filling.count);
        let built = Builder { points, key_type: K::WIDE, ..filling.builder }.build(name);
        as_given(built, &places)
    }

    /// Has the table take a float, if its indices are the ranks of these.
    fn taking(self, floats: Option<RangeInclusive<f32>>) -> Result<Self, Error> {
        let Some(floats) = floats else { return Ok(self) };
        Ok(Self { axes: Axes::floats(&floats)?, ..self })
    }
}

/// The outcome with the entries numbered as they were given, those that were `None` included.
fn as_given(mut built: Result<Table, Error>, places: &[usize]) -> Result<Table, Error> {
    let renumber = |entries: &mut [usize]| entries.iter_mut().for_each(|one| *one = places[*one]);
    match &mut built {
        Ok(table) => renumber(Arc::make_mut(&mut table.axes.given_places).as_mut_slice()),
        Err(Error::Repeated { entries, .. } | Error::RepeatedText { entries, .. }) => {
            renumber(entries)
        }
        Err(_) => {}
    }
    built
}

impl Filling {
    /// It has an empty column for each number in a value.
    fn new<V: Storable>() -> Result<Self, Error> {
        let (pattern, mut scalars): (Pattern, Vec<Option<Scalar>>) = (V::pattern(), Vec::new());
        let count = pattern.outputs() as u128;
        Error::unless_within("the number of fields", count, 1, MOST_FIELDS as u128)?;
        if has_empty_part(&pattern) {
            return Err(Error::Unsupported("an array in a value cannot be empty"));
        }
        V::list_scalars(&mut scalars);
        let columns = scalars.into_iter().map(|scalar| Column { scalar, ..Column::default() });
        let builder =
            Builder { pattern, ..Builder::new(Points::Keys(Vec::new()), columns.collect()) };
        Ok(Self { builder, count: 0, absent: Vec::new() })
    }

    fn push(&mut self, value: &impl Storable) -> Result<(), Error> {
        let (mut column, mut lacking, mut outcome) = (0, 0, Ok(()));
        value.give(&mut |item| {
            lacking += usize::from(matches!(item, Item::Absent));
            if let Err(error) = self.builder.push(column, item) {
                outcome = Err(error);
            }
            column += 1;
        });
        if lacking > 0 && lacking < column {
            return Err(Error::Unsupported(
                "only a whole value can be `None`, and not a part of one",
            ));
        }
        self.absent.extend((lacking > 0).then_some(self.count));
        self.count += 1;
        outcome
    }

    /// Of an item for each value, those whose value is there.
    fn present<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let is_present = |(place, _): &(usize, T)| self.absent.binary_search(place).is_err();
        items.into_iter().enumerate().filter(is_present).map(|(_, item)| item).collect()
    }

    /// A grid with gaps becomes a map.
    fn on_grid(self, name: &str, ranges: Vec<RangeInclusive<i128>>) -> Result<Table, Error> {
        let points: Points = match &ranges[..] {
            _ if self.absent.is_empty() => Points::Grid(ranges),
            [indices] => Points::Keys(self.present(indices.clone().map(|index| index..=index))),
            _ => {
                return Err(Error::Unsupported(
                    "a value can be `None` only with one index: join the indices into one, or use \
                     `Cell::DontCare`",
                ));
            }
        };
        Builder { points, ..self.builder }.build(name)
    }
}

impl Builder {
    fn push(&mut self, column: usize, item: Item<'_>) -> Result<(), Error> {
        self.has_bytes |= matches!(item, Item::Bytes(_));
        let column: &mut Column = &mut self.columns[column];
        match item {
            Item::Number(number) => column.push(number),
            Item::Text(text) => column.push(self.texts.place_of(text.as_bytes())? as i128),
            Item::Bytes(bytes) => column.push(self.texts.place_of(bytes)? as i128),
            Item::Expression(tokens) => {
                let code: String = tokens.to_string();
                names::rust_code(&code, names::Syntax::Expression)?;
                column.push(self.texts.place_of(code.as_bytes())? as i128);
            }
            Item::DontCare => column.push_dont_care(),
            Item::Absent => {}
        }
        Ok(())
    }
}

fn has_empty_part(pattern: &Pattern) -> bool {
    pattern.outputs() == 0 || pattern.parts().into_iter().any(has_empty_part)
}
