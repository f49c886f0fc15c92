//! The Rust types that a table's values can be given in.

use crate::program::{Pattern, Scalar};

pub(super) mod sealed {
    use super::{Pattern, Scalar};

    pub trait Value: Copy {
        fn pattern() -> Pattern {
            Pattern::One
        }

        /// Adds the type of each number in it. `None` stands for the narrowest that holds the
        /// table's.
        fn list_scalars(scalars: &mut Vec<Option<Scalar>>);

        /// Gives each number in it, or `None` for one that does not matter. A float gives its bits.
        fn give(self, take: &mut impl FnMut(Option<i128>));
    }
}

/// What a table can hold: `bool`, `char`, an integer, a float, or a tuple or an array of these.
///
/// The lookup returns the same type, and a float bit for bit. For `usize`, `isize` and `i128`,
/// which not every target has alike, it returns the narrowest type of up to 64 bits that holds the
/// values. In C, a `char` is a `uint32_t`, and a tuple or an array is a struct of `_0`, `_1`, … or
/// of `items`.
pub trait Value: sealed::Value {}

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

macro_rules! numbers {
    ($($($kind:ty),+ => $scalar:expr, |$value:ident| $number:expr;)+) => {$($(
        impl Value for $kind {}

        impl sealed::Value for $kind {
            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                let scalar: fn(u32) -> Option<Scalar> = $scalar;
                scalars.push(scalar(8 * size_of::<Self>() as u32));
            }

            fn give(self, take: &mut impl FnMut(Option<i128>)) {
                let $value = self;
                take(Some($number));
            }
        }
    )+)+};
}

numbers! {
    bool => |_| Some(Scalar::Bool), |value| value.into();
    char => |_| Some(Scalar::Char), |value| u32::from(value).into();
    u8, u16, u32, u64 => |bits| Some(Scalar::Unsigned(bits)), |value| value.into();
    i8, i16, i32, i64 => |bits| Some(Scalar::Signed(bits)), |value| value.into();
    usize, isize => |_| None, |value| value as i128;
    i128 => |_| None, |value| value;
    f32, f64 => |bits| Some(Scalar::Float(bits)), |value| value.to_bits().into();
}

impl<V: Value> Value for Cell<V> {}

impl<V: Value> sealed::Value for Cell<V> {
    fn pattern() -> Pattern {
        V::pattern()
    }

    fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
        V::list_scalars(scalars);
    }

    fn give(self, take: &mut impl FnMut(Option<i128>)) {
        match self {
            Self::Is(value) => value.give(take),
            Self::DontCare => (0..V::pattern().outputs()).for_each(|_| take(None)),
        }
    }
}

/// A reference is a value too, since a map's iterator gives those.
impl<V: Value> Value for &V {}

impl<V: Value> sealed::Value for &V {
    fn pattern() -> Pattern {
        V::pattern()
    }

    fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
        V::list_scalars(scalars);
    }

    fn give(self, take: &mut impl FnMut(Option<i128>)) {
        V::give(*self, take);
    }
}

impl<V: Value, const N: usize> Value for [V; N] {}

impl<V: Value, const N: usize> sealed::Value for [V; N] {
    fn pattern() -> Pattern {
        Pattern::Array(Box::new(V::pattern()), N)
    }

    fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
        (0..N).for_each(|_| V::list_scalars(scalars));
    }

    fn give(self, take: &mut impl FnMut(Option<i128>)) {
        self.into_iter().for_each(|item| item.give(take));
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),+))+) => {$(
        impl<$($part: Value),+> Value for ($($part,)+) {}

        impl<$($part: Value),+> sealed::Value for ($($part,)+) {
            fn pattern() -> Pattern {
                Pattern::Tuple(vec![$($part::pattern()),+])
            }

            fn list_scalars(scalars: &mut Vec<Option<Scalar>>) {
                $($part::list_scalars(scalars);)+
            }

            fn give(self, take: &mut impl FnMut(Option<i128>)) {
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
