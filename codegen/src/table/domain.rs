//! The Rust types that a table's indices and values can be given in.

use std::ops::{Range, RangeInclusive};

use crate::program::Scalar;

pub(super) mod sealed {
    use super::{RangeInclusive, Scalar};

    pub trait Value: Copy {
        /// `None` stands for the narrowest type that holds the table's values.
        const SCALAR: Option<Scalar>;
        /// A float gives its bits.
        fn widen(self) -> i128;
    }

    pub trait Integer: Value {
        fn narrow(value: i128) -> Self;
    }

    pub trait Domain {
        fn ranges(&self) -> Vec<RangeInclusive<i128>>;
    }
}

/// What a table can hold: `bool`, any integer type, or a float, which is kept bit for bit.
///
/// The lookup returns the same type. For `usize`, `isize` and `i128`, which not every target has
/// alike, it returns the narrowest type of up to 64 bits that holds the values.
pub trait Value: sealed::Value {}

/// A table's indices: a range of integers, or a tuple or a slice of up to four ranges.
///
/// The lookup takes a `u32` for each range, or an `i32` if it starts below zero, and 64 bits only
/// where the range needs them.
pub trait Domain: sealed::Domain {
    /// What a closure is given: an integer, a tuple of them, or a `Vec` for a slice of ranges.
    type Point;

    #[doc(hidden)]
    fn point(indices: &[i128]) -> Self::Point;
}

impl Value for bool {}

impl sealed::Value for bool {
    const SCALAR: Option<Scalar> = Some(Scalar::Bool);

    fn widen(self) -> i128 {
        self.into()
    }
}

macro_rules! floats {
    ($($float:ty: $bits:literal),+) => {$(
        impl Value for $float {}

        impl sealed::Value for $float {
            const SCALAR: Option<Scalar> = Some(Scalar::Float($bits));

            fn widen(self) -> i128 {
                self.to_bits().into()
            }
        }
    )+};
}

floats!(f32: 32, f64: 64);

macro_rules! integers {
    ($($integer:ty),+ => $scalar:expr) => {$(
        impl Value for $integer {}

        impl sealed::Value for $integer {
            const SCALAR: Option<Scalar> = $scalar(<$integer>::BITS);

            fn widen(self) -> i128 {
                self as i128
            }
        }

        impl sealed::Integer for $integer {
            fn narrow(value: i128) -> Self {
                value as Self
            }
        }
    )+};
}

const fn unsigned(bits: u32) -> Option<Scalar> {
    Some(Scalar::Unsigned(bits))
}

const fn signed(bits: u32) -> Option<Scalar> {
    Some(Scalar::Signed(bits))
}

const fn narrowest(_: u32) -> Option<Scalar> {
    None
}

integers!(u8, u16, u32, u64 => unsigned);
integers!(i8, i16, i32, i64 => signed);
integers!(usize, isize, i128 => narrowest);

macro_rules! ranges {
    ($($kind:ident: |$range:ident| $ends:expr;)+) => {$(
        impl<T: sealed::Integer> sealed::Domain for $kind<T> {
            fn ranges(&self) -> Vec<RangeInclusive<i128>> {
                let $range = self;
                vec![$ends]
            }
        }

        impl<T: sealed::Integer> Domain for $kind<T> {
            type Point = T;

            fn point(indices: &[i128]) -> T {
                T::narrow(indices[0])
            }
        }
    )+};
}

ranges! {
    Range: |range| range.start.widen()..=range.end.widen().saturating_sub(1);
    RangeInclusive: |range| range.start().widen()..=range.end().widen();
}

macro_rules! tuples {
    ($(($($axis:ident $at:tt),+))+) => {$(
        impl<$($axis: Domain<Point: sealed::Integer>),+> sealed::Domain for ($($axis,)+) {
            fn ranges(&self) -> Vec<RangeInclusive<i128>> {
                [$(self.$at.ranges()),+].concat()
            }
        }

        impl<$($axis: Domain<Point: sealed::Integer>),+> Domain for ($($axis,)+) {
            type Point = ($($axis::Point,)+);

            fn point(indices: &[i128]) -> Self::Point {
                ($($axis::point(&indices[$at..]),)+)
            }
        }
    )+};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl<A: Domain<Point: sealed::Integer>> sealed::Domain for &[A] {
    fn ranges(&self) -> Vec<RangeInclusive<i128>> {
        self.iter().flat_map(A::ranges).collect()
    }
}

impl<A: Domain<Point: sealed::Integer>> Domain for &[A] {
    type Point = Vec<A::Point>;

    fn point(indices: &[i128]) -> Self::Point {
        indices.chunks(1).map(A::point).collect()
    }
}
