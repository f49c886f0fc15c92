//! The Rust types that a table's indices can be given in.
//!
//! [`Domain`] lets `Table::from_fn` take `0..10`, `'a'..='z'` or `(0..4, 0..4)` alike. Each is
//! turned into ranges of `i128`, which holds every index of every type, and each point is turned
//! back into the caller's own types for the closure. The trait is sealed, so those conversions are
//! no part of the API.

use std::ops::{Range, RangeInclusive};

use crate::program::Coding;

pub(super) mod sealed {
    use super::RangeInclusive;

    /// An integer or a `char`, as an index or a key.
    pub trait IndexType: Copy {
        fn to_i128(self) -> i128;
        /// The reverse of `to_i128`, for a number that lies between two values of the type.
        fn from_i128(value: i128) -> Self;
    }

    /// The private half of [`Domain`](super::Domain).
    pub trait ToRanges {
        /// The indices in each dimension. Floats are given by their ranks, which number them in
        /// order.
        fn ranges(&self) -> Vec<RangeInclusive<i128>>;

        /// The range itself, if it is one of floats.
        fn floats(&self) -> Option<RangeInclusive<f32>> {
            None
        }
    }
}

/// A table's indices: a range of integers or of `char`, or a tuple or a slice of up to four ranges.
///
/// The lookup takes a `u32` for each range, or an `i32` if it starts below zero, and 64 bits only
/// where the range needs them.
///
/// An inclusive range of `f32` has every float between its ends, and the lookup takes an `f32`.
/// Such a table needs [`Table::within`](crate::Table::within) or
/// [`Table::floats_within`](crate::Table::floats_within).
pub trait Domain: sealed::ToRanges {
    /// What a closure is given: an integer, a tuple of them, or a `Vec` for a slice of ranges.
    type Point;

    #[doc(hidden)]
    fn point(indices: &[i128]) -> Self::Point;
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl sealed::IndexType for $integer {
            fn to_i128(self) -> i128 {
                self as i128
            }

            fn from_i128(value: i128) -> Self {
                value as Self
            }
        }
    )+};
}

integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, i128);

impl sealed::IndexType for char {
    fn to_i128(self) -> i128 {
        u32::from(self).into()
    }

    /// A range of characters may span the surrogates, which are no `char`. The closure is given
    /// U+FFFD for those.
    fn from_i128(value: i128) -> Self {
        Self::from_u32(value as u32).unwrap_or(Self::REPLACEMENT_CHARACTER)
    }
}

/// Implements `Domain` for each kind of range, given how to make it an inclusive one of `i128`.
macro_rules! ranges {
    ($($kind:ident: |$range:ident| $ends:expr;)+) => {$(
        impl<T: sealed::IndexType> sealed::ToRanges for $kind<T> {
            fn ranges(&self) -> Vec<RangeInclusive<i128>> {
                let $range = self;
                vec![$ends]
            }
        }

        impl<T: sealed::IndexType> Domain for $kind<T> {
            type Point = T;

            fn point(indices: &[i128]) -> T {
                T::from_i128(indices[0])
            }
        }
    )+};
}

ranges! {
    Range: |range| range.start.to_i128()..=range.end.to_i128().saturating_sub(1);
    RangeInclusive: |range| range.start().to_i128()..=range.end().to_i128();
}

impl sealed::ToRanges for RangeInclusive<f32> {
    fn ranges(&self) -> Vec<RangeInclusive<i128>> {
        let [least, most] =
            [self.start(), self.end()].map(|&end| Coding::Float.nearest_rank(end.into()));
        vec![least..=most]
    }

    fn floats(&self) -> Option<RangeInclusive<f32>> {
        Some(self.clone())
    }
}

impl Domain for RangeInclusive<f32> {
    type Point = f32;

    fn point(indices: &[i128]) -> f32 {
        Coding::Float.value_ranked(indices[0]) as f32
    }
}

/// Implements `Domain` for tuples of ranges, with one dimension for each.
macro_rules! tuples {
    ($(($($axis:ident $at:tt),+))+) => {$(
        impl<$($axis: Domain<Point: sealed::IndexType>),+> sealed::ToRanges for ($($axis,)+) {
            fn ranges(&self) -> Vec<RangeInclusive<i128>> {
                [$(self.$at.ranges()),+].concat()
            }
        }

        impl<$($axis: Domain<Point: sealed::IndexType>),+> Domain for ($($axis,)+) {
            type Point = ($($axis::Point,)+);

            fn point(indices: &[i128]) -> Self::Point {
                ($($axis::point(&indices[$at..]),)+)
            }
        }
    )+};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl<A: Domain<Point: sealed::IndexType>> sealed::ToRanges for &[A] {
    fn ranges(&self) -> Vec<RangeInclusive<i128>> {
        self.iter().flat_map(A::ranges).collect()
    }
}

impl<A: Domain<Point: sealed::IndexType>> Domain for &[A] {
    type Point = Vec<A::Point>;

    fn point(indices: &[i128]) -> Self::Point {
        indices.chunks(1).map(A::point).collect()
    }
}
