//! The Rust types that a table's values can be given in.

use std::borrow::Cow;

use proc_macro2::TokenStream;

use crate::program::{Pattern, Scalar};

pub(super) mod sealed {
    use super::{Pattern, Scalar, TokenStream};

    /// One part of a value.
    #[derive(Clone, Copy)]
    pub enum Item<'a> {
        /// A float gives its bits.
        Number(i128),
        Text(&'a str),
        Bytes(&'a [u8]),
        Expression(&'a TokenStream),
        DontCare,
        /// The entry is not there at all.
        Absent,
    }

    pub trait Storable {
        fn pattern() -> Pattern {
            Pattern::One
        }

        /// Adds the type of each number in it. `None` stands for the narrowest that holds the
        /// table's.
        fn list_scalars(scalars: &mut Vec<Option<Scalar>>);

        /// Gives an item for each of those.
        fn give(&self, take: &mut impl FnMut(Item<'_>));
    }
}

use sealed::Item;

/// What a table can hold: `bool`, `char`, an integer, a float, a string, a slice of bytes, a Rust
/// expression as a [`TokenStream`], or a tuple or an array of these.
///
/// The lookup returns the same type, and a float bit for bit. For `usize`, `isize` and `i128`,
/// which not every target has alike, it returns the narrowest type of up to 64 bits that holds the
/// values. In C, a `char` is a `uint32_t`, and a tuple or an array is a struct of `_0`, `_1`, … or
/// of `items`.
///
/// A string comes back as a `&'static str`, bytes as a `&'static [u8]`, and both in C as a
/// `const char *`. An expression needs [its type](crate::Table::defined_as), and must be `const`.
/// C and Python get its number, counted from 0 in order of first use.
///
/// With one index or a key, an `Option` of any of these has no entry where it is `None`.
///
/// ```
/// let names = dabiao_codegen::Table::from_fn("digit", 0..128_u8, |byte| match byte {
///     b'0' => Some("zero"),
///     b'1' => Some("one"),
///     _ => None,
/// })?;
/// assert!(names.pack()?.to_rust().contains("Option<&'static str>"));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
pub trait Storable: sealed::Storable {}

impl<T: sealed::Storable + ?Sized> Storable for T {}

/// Anything [`Storable`] that is `Copy`.
pub trait Value: Storable + Copy {}

impl<T: Storable + Copy> Value for T {}

/// A value, or an entry for which the lookup may return anything. That freedom saves flash.
///
/// ```
/// use dabiao_codegen::{Cell, Table};
///
/// let table = Table::from_fn("quotient", (0..16_u8, 0..16_u8), |(n, d)| {
///     n.checked_div(d).map_or(Cell::DontCare, Cell::Is)
/// })?;
/// assert_eq!(table.pack()?.get(&[15, 4]), Some(vec![3]));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell<V> {
    /// The lookup returns this.
    Is(V),
    /// The lookup returns some value of the type.
    DontCare,
}

macro_rules! singles {
    ($($($kind:ty),+ => $scalar:expr, |$value:ident| $item:expr;)+) => {$($(
        impl sealed::Storable for $kind {
            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                scalars.push($scalar);
            }

            fn give(&self, take: &mut impl FnMut(Item<'_>)) {
                let $value = self;
                take($item);
            }
        }
    )+)+};
}

const fn bits_of<T>() -> u32 {
    8 * size_of::<T>() as u32
}

singles! {
    bool => Some(Scalar::Bool), |value| Item::Number((*value).into());
    char => Some(Scalar::Char), |value| Item::Number(u32::from(*value).into());
    u8, u16, u32, u64 => Some(Scalar::Unsigned(bits_of::<Self>())), |value| Item::Number((*value).into());
    i8, i16, i32, i64 => Some(Scalar::Signed(bits_of::<Self>())), |value| Item::Number((*value).into());
    usize, isize => None, |value| Item::Number(*value as i128);
    i128 => None, |value| Item::Number(*value);
    f32, f64 => Some(Scalar::Float(bits_of::<Self>())), |value| Item::Number(value.to_bits().into());
    str, String, Box<str>, Cow<'_, str> => Some(Scalar::Text), |value| Item::Text(value);
    [u8], Vec<u8> => Some(Scalar::Text), |value| Item::Bytes(value);
    TokenStream => Some(Scalar::Expression), |value| Item::Expression(value);
}

/// Each has the type of the value within it.
macro_rules! wrappers {
    ($($kind:ty $(: ?$sized:ident)?, |$wrapper:ident| $inner:expr, $lacking:expr;)+) => {$(
        impl<V: sealed::Storable $(+ ?$sized)?> sealed::Storable for $kind {
            fn pattern() -> Pattern {
                V::pattern()
            }

            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                V::list_scalars(scalars);
            }

            fn give(&self, take: &mut impl FnMut(Item<'_>)) {
                let $wrapper = self;
                match $inner {
                    Some(value) => V::give(value, take),
                    None => (0..V::pattern().outputs()).for_each(|_| take($lacking)),
                }
            }
        }
    )+};
}

wrappers! {
    Cell<V>, |cell| if let Cell::Is(value) = cell { Some(value) } else { None }, Item::DontCare;
    Option<V>, |option| option, Item::Absent;
    // A map's iterator gives references.
    &V: ?Sized, |reference| Some(*reference), Item::Absent;
}

impl<V: sealed::Storable, const N: usize> sealed::Storable for [V; N] {
    fn pattern() -> Pattern {
        Pattern::Array(Box::new(V::pattern()), N)
    }

    fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
        (0..N).for_each(|_| V::list_scalars(scalars));
    }

    fn give(&self, take: &mut impl FnMut(Item<'_>)) {
        self.iter().for_each(|item| item.give(take));
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),+))+) => {$(
        impl<$($part: sealed::Storable),+> sealed::Storable for ($($part,)+) {
            fn pattern() -> Pattern {
                Pattern::Tuple(vec![$($part::pattern()),+])
            }

            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                $($part::list_scalars(scalars);)+
            }

            fn give(&self, take: &mut impl FnMut(Item<'_>)) {
                $(self.$at.give(take);)+
            }
        }
    )+};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
