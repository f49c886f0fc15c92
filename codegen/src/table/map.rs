//! Tables of sparse keys and ranges.

use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::column::{Column, Gatherer, narrowest};
use super::domain::sealed::Integer;
use super::{Indices, MAX_ENTRIES, Table, Value};
use crate::Error;
use crate::program::{Interval, Parameter, Returned, Scalar};

mod sealed {
    pub trait Keys {
        /// Its type, if that is wider than the keys of a table have to be.
        const WIDE: Option<super::Scalar>;

        /// The first and the last.
        fn ends(&self) -> [i128; 2];
    }
}

/// What has a value in [`Table::from_map`]: an integer, a `char`, or a range of either.
///
/// The lookup takes a `u32`, or an `i32` if a key is negative. It takes 64 bits where the keys need
/// them, or have a 64-bit type.
pub trait Keys: sealed::Keys {}

/// A map's keys.
pub(super) struct Runs {
    /// It spans its whole type.
    pub parameter: Parameter,
    /// In order, and not overlapping.
    pub keys: Vec<Interval>,
}

impl Runs {
    pub fn hull(&self) -> Interval {
        self.keys[0].union(self.keys[self.keys.len() - 1])
    }

    /// Such keys are a dense table in all but name, and are never hashed.
    pub fn are_long_and_gapless(&self) -> bool {
        let count: u128 = self.keys.iter().map(|run| run.count()).sum();
        count == self.hull().count() && count > 16 * self.keys.len() as u128
    }
}

macro_rules! keys {
    ($($($kind:ty),+ => $wide:expr, |$key:ident| $number:expr;)+) => {$($(
        keys!(@one $kind, $wide, |$key| [$number; 2]);
        keys!(@one RangeInclusive<$kind>, $wide, |range| [range.start(), range.end()].map(|$key| $number));
        keys!(@one Range<$kind>, $wide, |range| {
            let [start, end]: [i128; 2] = [&range.start, &range.end].map(|$key| $number);
            [start, end.saturating_sub(1)]
        });
    )+)+};
    (@one $kind:ty, $wide:expr, |$own:ident| $ends:expr) => {
        impl Keys for $kind {}

        impl sealed::Keys for $kind {
            const WIDE: Option<Scalar> = $wide;

            fn ends(&self) -> [i128; 2] {
                let $own = self;
                $ends
            }
        }
    };
}

keys! {
    u8, u16, u32, usize, i8, i16, i32, isize, i128 => None, |key| key.widen();
    u64 => Some(Scalar::Unsigned(64)), |key| key.widen();
    i64 => Some(Scalar::Signed(64)), |key| key.widen();
    char => None, |key| u32::from(*key).into();
}

/// As a map's iterator gives it.
impl<K: Keys> Keys for &K {}

impl<K: Keys> sealed::Keys for &K {
    const WIDE: Option<Scalar> = K::WIDE;

    fn ends(&self) -> [i128; 2] {
        K::ends(self)
    }
}

impl Table {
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
    /// If the name is no identifier, there are no keys or more than [`MAX_ENTRIES`] entries, a key has
    /// two different values, or no 64-bit type holds the keys or the values.
    pub fn from_map<K: Keys, V: Value>(
        name: &str,
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        let (name, mut gatherer, mut given) =
            (name.parse()?, Gatherer::new::<V>()?, Vec::<Interval>::new());
        for (keys, value) in entries.into_iter().take(MAX_ENTRIES + 1) {
            let [least, most] = keys.ends();
            given.push(Interval { least, most });
            gatherer.push(value);
        }
        let mut order: Vec<usize> =
            (0..given.len()).filter(|&at| given[at].least <= given[at].most).collect();
        let count = if given.len() > MAX_ENTRIES { given.len() } else { order.len() };
        Error::unless_within("the number of entries", count as u128, 1, MAX_ENTRIES as u128)?;
        order.sort_by_key(|&at| given[at].least);
        let hull = order.iter().map(|&at| given[at]).fold(Interval::NONE, Interval::union);
        narrowest(hull)?;
        let scalar = K::WIDE.or(Scalar::holding(hull, 32)).unwrap_or(Scalar::U32);
        let parameter = Parameter { name: "key", scalar, interval: scalar.int_type().interval() };

        let (pattern, columns) = gatherer.finish()?;
        let (keys, kept) = without_overlaps(&given, &order, &columns)?;
        Ok(Self {
            name,
            indices: Indices::Sparse(Rc::new(Runs { parameter, keys })),
            columns: columns
                .iter()
                .map(|column| Column { matters: None, ..column.picked(&kept) })
                .collect(),
            returned: Returned { pattern, ..Returned::default() },
        })
    }

    /// Gives this for every key that a [map](Table::from_map) does not list.
    ///
    /// # Errors
    /// If the table is no map, or its type does not hold the value.
    pub fn otherwise<V: Value>(mut self, value: V) -> Result<Self, Error> {
        let mut gatherer = Gatherer::new::<V>()?;
        gatherer.push(value);
        let (pattern, defaults) = gatherer.finish()?;
        if !matches!(self.indices, Indices::Sparse(_)) {
            return Err(Error::Unsupported("only a table of keys can have a default"));
        }
        let is_alike = |(own, default): (&Column, &Column)| {
            let is_number = own.is_integer() || own.scalar == Scalar::Label;
            own.scalar == default.scalar || (is_number && default.is_integer())
        };
        if pattern != self.returned.pattern || !self.columns.iter().zip(&defaults).all(is_alike) {
            return Err(Error::Unsupported("the default must be of the same kind as the values"));
        }
        for (column, default) in self.columns.iter_mut().zip(defaults) {
            if column.is_narrowest && column.is_integer() && !pattern.has_array() {
                column.scalar = narrowest(column.interval().union(default.interval()))?;
            }
            let allowed = match column.scalar {
                Scalar::Label => Interval::below(self.returned.labels.len()),
                scalar => scalar.int_type().interval(),
            };
            Error::unless_holding(allowed, default.interval())?;
            column.default = Some(default.values[0]);
        }
        Ok(self)
    }
}

/// The keys that each entry adds to those before it, and which entries add any.
fn without_overlaps(
    given: &[Interval],
    order: &[usize],
    columns: &[Column],
) -> Result<(Vec<Interval>, Vec<usize>), Error> {
    let (mut runs, mut kept) = (Vec::<Interval>::new(), Vec::<usize>::new());
    for &entry in order {
        let mut keys = given[entry];
        // The last run reaches furthest, and agrees with all others that reach this one.
        if let Some((last, &earlier)) =
            runs.last().zip(kept.last()).filter(|(last, _)| last.most >= keys.least)
        {
            let cell =
                |column: &Column, at: usize| column.matters_at(at).then(|| column.values[at]);
            if columns.iter().any(|column| cell(column, entry) != cell(column, earlier)) {
                let entries = [earlier.min(entry), earlier.max(entry)];
                return Err(Error::Repeated { key: keys.least, entries });
            }
            keys.least = last.most + 1;
        }
        if keys.least <= keys.most {
            runs.push(keys);
            kept.push(entry);
        }
    }
    Ok((runs, kept))
}
