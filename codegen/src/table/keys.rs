//! The Rust types that a map's keys can be given in.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::domain::sealed::Integer;
use crate::program::Scalar;

pub(super) mod sealed {
    pub enum Key<'a> {
        /// The first and the last.
        Numbers([i128; 2]),
        Text(&'a [u8]),
    }

    pub trait Keys {
        /// Its type, if that is wider than the keys of a table have to be.
        const WIDE: Option<super::Scalar> = None;

        fn key(&self) -> Key<'_>;
    }
}

use sealed::Key;

/// What has a value in [`Table::from_map`](crate::Table::from_map): an integer, a `char`, a
/// range of either, a string, or bytes.
///
/// The lookup takes a `u32`, or an `i32` if a key is negative. It takes 64 bits where the keys need
/// them, or have a 64-bit type. For strings and bytes, `NAME_get` takes a `&str`, and `NAME_get_bytes`
/// a `&[u8]`.
pub trait Keys: sealed::Keys {}

impl<K: sealed::Keys + ?Sized> Keys for K {}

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
        impl sealed::Keys for $kind {
            const WIDE: Option<Scalar> = $wide;

            fn key(&self) -> Key<'_> {
                let $own = self;
                Key::Numbers($ends)
            }
        }
    };
}

keys! {
    u8, u16, u32, usize, i8, i16, i32, isize, i128, char => None, |key| key.to_i128();
    u64 => Some(Scalar::Unsigned(64)), |key| key.to_i128();
    i64 => Some(Scalar::Signed(64)), |key| key.to_i128();
}

macro_rules! texts {
    ($($kind:ty),+) => {$(
        impl sealed::Keys for $kind {
            fn key(&self) -> Key<'_> {
                Key::Text(self[..].as_ref())
            }
        }
    )+};
}

texts!(str, String, Box<str>, Cow<'_, str>, [u8], Vec<u8>);

impl<const N: usize> sealed::Keys for [u8; N] {
    fn key(&self) -> Key<'_> {
        Key::Text(self)
    }
}

/// A reference is a key too, since a map's iterator gives those.
impl<K: sealed::Keys + ?Sized> sealed::Keys for &K {
    const WIDE: Option<Scalar> = K::WIDE;

    fn key(&self) -> Key<'_> {
        K::key(self)
    }
}
