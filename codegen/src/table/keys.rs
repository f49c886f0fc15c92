//! The Rust types that a map's keys can be given in.
//!
//! [`Keys`] lets `Table::from_map` take integers, characters, ranges of either, strings and bytes
//! alike. Each is reduced to a range of `i128` or to a slice of bytes. The trait is sealed, so that
//! conversion is no part of the API.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::domain::sealed::IndexType;
use crate::program::Scalar;

pub(super) mod sealed {
    /// The key or keys of one entry.
    pub enum MapKey<'a> {
        /// The first and the last key of a range. For a single key they are the same.
        Numbers([i128; 2]),
        Text(&'a [u8]),
    }

    /// The private half of [`Keys`](super::Keys).
    pub trait ToMapKey {
        /// The type that the lookup must take, however small the keys are. With `None`, the keys'
        /// values decide.
        const FIXED_TYPE: Option<super::Scalar> = None;

        fn key(&self) -> MapKey<'_>;
    }
}

use sealed::MapKey;

/// What has a value in [`Table::from_map`](crate::Table::from_map): an integer, a `char`, a
/// range of either, a string, or bytes.
///
/// The lookup takes a `u32`, or an `i32` if a key is negative. It takes 64 bits where the keys need
/// them, or have a 64-bit type. For strings and bytes, `NAME_get` takes a `&str`, and
/// `NAME_get_bytes` a `&[u8]`.
pub trait Keys: sealed::ToMapKey {}

impl<K: sealed::ToMapKey + ?Sized> Keys for K {}

/// Implements `Keys` for each of these types, and for both kinds of range of it.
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
        impl sealed::ToMapKey for $kind {
            const FIXED_TYPE: Option<Scalar> = $wide;

            fn key(&self) -> MapKey<'_> {
                let $own = self;
                MapKey::Numbers($ends)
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
        impl sealed::ToMapKey for $kind {
            fn key(&self) -> MapKey<'_> {
                MapKey::Text(self[..].as_ref())
            }
        }
    )+};
}

texts!(str, String, Box<str>, Cow<'_, str>, [u8], Vec<u8>);

impl<const N: usize> sealed::ToMapKey for [u8; N] {
    fn key(&self) -> MapKey<'_> {
        MapKey::Text(self)
    }
}

/// A reference to a key is a key too, since a map's iterator gives references.
impl<K: sealed::ToMapKey + ?Sized> sealed::ToMapKey for &K {
    const FIXED_TYPE: Option<Scalar> = K::FIXED_TYPE;

    fn key(&self) -> MapKey<'_> {
        K::key(self)
    }
}
