//! The Rust types that a table's values can be given in.
//!
//! A table stores columns of plain numbers, so each value is flattened into its parts. Its type
//! gives the `Pattern` by which the parts nest and a `Scalar` for each, and the value itself gives
//! the parts:
//!
//! ```text
//! value      (7_u8, [true, false], "on")
//! pattern    Tuple [One, Array(One, 2), One]
//! scalars    u8, bool, bool, text
//! parts      7, 1, 0, "on"
//! ```
//!
//! [`Storable`] is sealed, so this flattening is no part of the API.

use std::borrow::Cow;

use proc_macro2::TokenStream;

use crate::program::{Pattern, Scalar};

pub(super) mod sealed {
    use super::{Pattern, Scalar, TokenStream};

    /// One part of a value.
    #[derive(Clone, Copy)]
    pub enum ValuePart<'a> {
        /// An integer, a truth, a character, or the bits of a float.
        Number(i128),
        Text(&'a str),
        Bytes(&'a [u8]),
        Expression(&'a TokenStream),
        /// The lookup may return anything here.
        DontCare,
        /// The entry is not there at all.
        Absent,
    }

    /// The private half of [`Storable`](super::Storable).
    pub trait Flatten {
        /// How the parts nest in tuples and arrays.
        fn pattern() -> Pattern {
            Pattern::One
        }

        /// Appends the type of each part. `None` stands for the narrowest integer that holds the
        /// table's values.
        fn list_scalars(scalars: &mut Vec<Option<Scalar>>);

        /// Calls `visit` with each part, in the order of `list_scalars`.
        fn for_each_part(&self, visit: &mut impl FnMut(ValuePart<'_>));
    }
}

use sealed::ValuePart;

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
pub trait Storable: sealed::Flatten {}

impl<T: sealed::Flatten + ?Sized> Storable for T {}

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

/// Implements `Storable` for the types that have one part, given its scalar and how to get it.
macro_rules! singles {
    ($($($kind:ty),+ => $scalar:expr, |$value:ident| $item:expr;)+) => {$($(
        impl sealed::Flatten for $kind {
            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                scalars.push($scalar);
            }

            fn for_each_part(&self, visit: &mut impl FnMut(ValuePart<'_>)) {
                let $value = self;
                visit($item);
            }
        }
    )+)+};
}

const fn bits_of<T>() -> u32 {
    8 * size_of::<T>() as u32
}

singles! {
    bool => Some(Scalar::Bool), |value| ValuePart::Number((*value).into());
    char => Some(Scalar::Char), |value| ValuePart::Number(u32::from(*value).into());
    u8, u16, u32, u64 => Some(Scalar::Unsigned(bits_of::<Self>())), |value| ValuePart::Number((*value).into());
    i8, i16, i32, i64 => Some(Scalar::Signed(bits_of::<Self>())), |value| ValuePart::Number((*value).into());
    usize, isize => None, |value| ValuePart::Number(*value as i128);
    i128 => None, |value| ValuePart::Number(*value);
    f32, f64 => Some(Scalar::Float(bits_of::<Self>())), |value| ValuePart::Number(value.to_bits().into());
    str, String, Box<str>, Cow<'_, str> => Some(Scalar::Text), |value| ValuePart::Text(value);
    [u8], Vec<u8> => Some(Scalar::Text), |value| ValuePart::Bytes(value);
    TokenStream => Some(Scalar::Expression), |value| ValuePart::Expression(value);
}

/// Implements `Storable` for wrappers, which have the type of the value within them. Each line says
/// how to get that value, and what stands for each of its parts if there is none.
macro_rules! wrappers {
    ($($kind:ty $(: ?$sized:ident)?, |$wrapper:ident| $inner:expr, $missing:expr;)+) => {$(
        impl<V: sealed::Flatten $(+ ?$sized)?> sealed::Flatten for $kind {
            fn pattern() -> Pattern {
                V::pattern()
            }

            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                V::list_scalars(scalars);
            }

            fn for_each_part(&self, visit: &mut impl FnMut(ValuePart<'_>)) {
                let $wrapper = self;
                match $inner {
                    Some(value) => V::for_each_part(value, visit),
                    None => (0..V::pattern().outputs()).for_each(|_| visit($missing)),
                }
            }
        }
    )+};
}

wrappers! {
    Cell<V>, |cell| if let Cell::Is(value) = cell { Some(value) } else { None }, ValuePart::DontCare;
    Option<V>, |option| option, ValuePart::Absent;
    // A map's iterator gives references.
    &V: ?Sized, |reference| Some(*reference), ValuePart::Absent;
}

impl<V: sealed::Flatten, const N: usize> sealed::Flatten for [V; N] {
    fn pattern() -> Pattern {
        Pattern::Array(Box::new(V::pattern()), N)
    }

    fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
        (0..N).for_each(|_| V::list_scalars(scalars));
    }

    fn for_each_part(&self, visit: &mut impl FnMut(ValuePart<'_>)) {
        self.iter().for_each(|item| item.for_each_part(visit));
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),+))+) => {$(
        impl<$($part: sealed::Flatten),+> sealed::Flatten for ($($part,)+) {
            fn pattern() -> Pattern {
                Pattern::Tuple(vec![$($part::pattern()),+])
            }

            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                $($part::list_scalars(scalars);)+
            }

            fn for_each_part(&self, visit: &mut impl FnMut(ValuePart<'_>)) {
                $(self.$at.for_each_part(visit);)+
            }
        }
    )+};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
