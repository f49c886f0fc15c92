//! Tables from Rust's own closures, slices and maps.

use std::convert::Infallible;

use super::builder::{Builder, Column, MOST_FIELDS, Points};
use super::{Axes, Domain, Keys, MAX_ENTRIES, Table, Value};
use crate::program::{Interval, Pattern, Scalar, each_point};
use crate::{Error, Name};

impl Table {
    /// Calls `function` once at each point of `domain`.
    ///
    /// # Errors
    /// If the name is no identifier, the domain is empty or has more than [`MAX_ENTRIES`] points,
    /// or no 64-bit type holds the values.
    pub fn from_fn<D: Domain, V: Value>(
        name: &str,
        domain: D,
        mut function: impl FnMut(D::Point) -> V,
    ) -> Result<Self, Error> {
        let (_, axes): (Name, Axes) = (name.parse()?, Axes::grid(&domain.ranges())?);
        let mut builder = Builder::of::<V>(Points::Grid(domain.ranges()))?;
        let axes: Vec<Vec<Interval>> = axes.parameters.iter().map(|one| vec![one.domain]).collect();
        let Ok(()) = each_point::<Infallible>(&axes, |indices| {
            builder.push(function(D::point(indices)));
            Ok(())
        });
        builder.build(name)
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
    pub fn from_slice<V: Value>(
        name: &str,
        domain: impl Domain,
        values: &[V],
    ) -> Result<Self, Error> {
        let (_, axes): (Name, Axes) = (name.parse()?, Axes::grid(&domain.ranges())?);
        let expected: usize = axes.lengths().iter().product();
        if values.len() != expected {
            return Err(Error::Length { expected, found: values.len() });
        }
        let mut builder = Builder::of::<V>(Points::Grid(domain.ranges()))?;
        values.iter().for_each(|value| builder.push(value));
        builder.build(name)
    }

    /// Takes keys or ranges with their values, in any order. For any other key the lookup finds
    /// nothing, or what [`Table::otherwise`] says. No range is ever expanded past [`MAX_ENTRIES`].
    ///
    /// ```
    /// use dabiao_codegen::Table;
    ///
    /// let widths = Table::from_map("width", [('a'..='z', 1_u8), ('一'..='龥', 2)])?.pack()?;
    /// assert_eq!((widths.get(&['表' as i128]), widths.get(&[0])), (Some(vec![2]), None));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name is no identifier, there are no keys or more than [`MAX_ENTRIES`] entries, a key
    /// has two different values, or no 64-bit type holds the keys or the values.
    pub fn from_map<K: Keys, V: Value>(
        name: &str,
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        let (_, mut keys): (Name, Vec<_>) = (name.parse()?, Vec::new());
        let mut builder = Builder::of::<V>(Points::Keys(Vec::new()))?;
        for (key, value) in entries.into_iter().take(MAX_ENTRIES + 1) {
            let [first, last] = key.ends();
            keys.push(first..=last);
            builder.push(value);
        }
        Builder { points: Points::Keys(keys), key_type: K::WIDE, ..builder }.build(name)
    }
}

impl Builder {
    /// A builder with an empty column for each number in a value.
    fn of<V: Value>(points: Points) -> Result<Self, Error> {
        let (pattern, mut scalars): (Pattern, Vec<Option<Scalar>>) = (V::pattern(), Vec::new());
        let count = pattern.outputs() as u128;
        Error::unless_within("the number of fields", count, 1, MOST_FIELDS as u128)?;
        if has_empty_part(&pattern) {
            return Err(Error::Unsupported("an array in a value cannot be empty"));
        }
        V::list_scalars(&mut scalars);
        let columns = scalars.into_iter().map(|scalar| Column { scalar, ..Column::default() });
        Ok(Self { pattern, ..Self::new(points, columns.collect()) })
    }

    fn push(&mut self, value: impl Value) {
        let mut columns = self.columns.iter_mut();
        value.give(&mut |number| match (columns.next(), number) {
            (Some(column), Some(number)) => column.push(number),
            (Some(column), None) => column.push_dont_care(),
            (None, _) => unreachable!("a value gives one number for each of its scalars"),
        });
    }
}

fn has_empty_part(pattern: &Pattern) -> bool {
    pattern.outputs() == 0 || pattern.parts().into_iter().any(has_empty_part)
}
