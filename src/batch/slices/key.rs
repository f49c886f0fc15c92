//! The types that can be a [`Lookup`](super::Lookup)'s keys, and how each becomes a number or
//! bytes.
//!
//! A table and its queries must be of one kind, but need not have one type. Each is widened to a
//! form that holds every key of that kind, so the query `256_u16` never finds the key `0_u8`.
//! Floats and addresses then become integers in the same order, so that they share the integers'
//! indexes, ranges included.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::batch::index::Number;
use crate::text::kernel::NO_KEY;
use crate::text::key::{IPV4_MAPPED_BASE, of_ipv6};

/// A type whose values can be looked up. It is sealed.
pub trait Key: Sync + Widen {
    /// [`Integer`], [`Float`], [`Address`] or [`Text`].
    type Kind;
}

/// A key that can end a range: any but text.
pub trait Bound: Key {}

/// The kind of the integers. One type of 64 bits must be able to hold all of a table's keys.
#[derive(Debug)]
pub enum Integer {}

/// The kind of `f32` and `f64`. −0 is the same key as 0, and NaN finds nothing.
#[derive(Debug)]
pub enum Float {}

/// The kind of IP addresses. An IPv4 address is the same key as the IPv6 address that it is mapped
/// to.
#[derive(Debug)]
pub enum Address {}

/// The kind of strings and byte strings, which must match exactly.
#[derive(Debug)]
pub enum Text {}

/// A key in the widest type of its kind.
pub enum WidenedKey<'a> {
    Number(i128),
    Float(f64),
    Ipv6(u128),
    Bytes(&'a [u8]),
}

/// The private half of [`Key`]. Other crates cannot name it, which seals that trait.
pub trait Widen {
    /// The least and the greatest [`Number`] that a key of this type can be.
    const SPAN: [i128; 2];

    fn widen(&self) -> WidenedKey<'_>;
}

impl<K: Widen> Number for K {
    const LEAST: i128 = K::SPAN[0];
    const MOST: i128 = K::SPAN[1];

    #[inline(always)]
    fn number(&self) -> i128 {
        match self.widen() {
            WidenedKey::Number(number) => number,
            WidenedKey::Ipv6(address) => of_ipv6(address),
            WidenedKey::Float(float) => rank(float),
            WidenedKey::Bytes(_) => NO_KEY,
        }
    }
}

/// The span of a type that has no narrower one.
const ANY: [i128; 2] = [i128::MIN, i128::MAX];

/// Every [rank] is within these.
const RANKS: [i128; 2] = [i64::MIN as i128, i64::MAX as i128];

/// Makes keys of some types, given their span and how a value is widened.
macro_rules! keys {
    ($kind:ty: $($types:ty),+ => $span:expr, |$key:ident| $form:expr) => {$(
        impl Key for $types {
            type Kind = $kind;
        }

        impl Widen for $types {
            const SPAN: [i128; 2] = $span;

            #[inline(always)]
            fn widen(&self) -> WidenedKey<'_> {
                let $key: &Self = self;
                $form
            }
        }
    )+};
}

/// Makes keys as `keys!` does, of types that can also end a range.
macro_rules! bounds {
    ($kind:ty: $($types:ty),+ => $span:expr, |$key:ident| $form:expr) => {
        keys!($kind: $($types),+ => $span, |$key| $form);
        $(impl Bound for $types {})+
    };
}

bounds!(Integer: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => [Self::MIN as i128, Self::MAX as i128], |key| WidenedKey::Number(*key as i128));
bounds!(Integer: i128 => ANY, |key| WidenedKey::Number(*key));
bounds!(Float: f32 => RANKS, |key| WidenedKey::Float((*key).into()));
bounds!(Float: f64 => RANKS, |key| WidenedKey::Float(*key));
bounds!(Address: Ipv4Addr => [0, u32::MAX as i128], |key| WidenedKey::Ipv6(IPV4_MAPPED_BASE | u128::from(key.to_bits())));
bounds!(Address: Ipv6Addr => ANY, |key| WidenedKey::Ipv6(key.to_bits()));
bounds!(Address: IpAddr => ANY, |key| match key {
    IpAddr::V4(address) => address.widen(),
    IpAddr::V6(address) => address.widen(),
});
keys!(Text: &str, String, Box<str> => ANY, |key| WidenedKey::Bytes(key.as_bytes()));
keys!(Text: &[u8], Vec<u8>, Box<[u8]> => ANY, |key| WidenedKey::Bytes(key));

/// A float's place in the order of all floats, counted from zero: its bits turned from sign and
/// magnitude into two's complement. So −0 and 0 have one rank. NaN's is beyond the infinities,
/// where no table has a key.
#[inline(always)]
pub(super) fn rank(float: f64) -> i128 {
    // The sign is all ones or 0, so that no branch depends on it.
    let (size, sign) = (float.abs().to_bits() as i64, float.to_bits() as i64 >> (i64::BITS - 1));
    ((size ^ sign) - sign).into()
}
