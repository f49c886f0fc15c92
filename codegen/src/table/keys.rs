//! The Rust types that a map's keys can be given in.

use std::ops::{Range, RangeInclusive};

use super::domain::sealed::Integer;
use crate::program::Scalar;

pub(super) mod sealed {
    pub trait Keys {
        /// Its type, if that is wider than the keys of a table have to be.
        const WIDE: Option<super::Scalar>;

        /// The first and the last.
        fn ends(&self) -> [i128; 2];
    }
}

/// What has a value in [`Table::from_map`](crate::Table::from_map): an integer, a `char`, or a
/// range of either.
///
/// The lookup takes a `u32`, or an `i32` if a key is negative. It takes 64 bits where the keys need
/// them, or have a 64-bit type.
pub trait Keys: sealed::Keys {}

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

/// A reference is a key too, since a map's iterator gives those.
impl<K: Keys> Keys for &K {}

impl<K: Keys> sealed::Keys for &K {
    const WIDE: Option<Scalar> = K::WIDE;

    fn ends(&self) -> [i128; 2] {
        K::ends(self)
    }
}
