//! Flattens an array's DWARF type into its dimensions, and a list of where each number lies within
//! an element.
//!
//! Each such number is a *leaf* of the type's tree:
//!
//! ```text
//! struct { uint8_t id; struct { int16_t x[2]; } at; } t[4];
//!
//! shape [4], 6 bytes each    id        bits 0..8
//!                            at.x[0]   bits 16..32
//!                            at.x[1]   bits 32..48
//! ```
//!
//! Aliases and qualifiers are seen through, and so is a struct that only wraps the array, as
//! `std::array` does.

use std::collections::BTreeMap;

use dabiao_codegen::builder::Scalar;
use gimli::constants as dwarf;
use gimli::{AttributeValue, Operation};

use super::debug::Entry;
use crate::sources::entries::ElementMember;

/// A type with more parts than this, or nested deeper than `DEEPEST`, is no table's or is damaged.
const MAX_STEPS: usize = 1 << 14;
pub(super) const DEEPEST: usize = 32;

/// The bits in a byte.
const BYTE: u64 = 8;
const POINTER: &str = "is a pointer";
const OTHER_KIND: &str = "is no integer, truth or float of up to 64 bits";

/// The layout of an array in memory.
pub(super) struct ArrayType {
    pub shape: Vec<usize>,
    pub element_bytes: u64,
    /// Each number in an element. Empty if the element is too intricate to list.
    pub leaves: Vec<Leaf>,
    pub is_const: bool,
    /// Whether the array, or any part of an element, is volatile.
    pub is_volatile: bool,
}

/// One number within an element, or a part that is no number, such as a pointer.
#[derive(Clone)]
pub(super) struct Leaf {
    pub member: ElementMember,
    /// Its offset in the order of memory: from the lowest bit of the element's first byte, or on a
    /// big-endian chip from the highest.
    pub first_bit: u64,
    pub bits: u64,
    /// For an enum, the first name of each value's bits.
    pub enumerators: BTreeMap<u64, String>,
    /// For a pointer whose type says that it is to a string, how that ends.
    pub text: Option<TextLink>,
}

/// How the end of a string is found.
#[derive(Clone, Copy)]
pub(super) enum TextLink {
    /// By a NUL, as in C.
    Terminated,
    /// By a length that lies so many bytes from the pointer, as in Rust's `&str`.
    Counted { length_from_pointer: i64 },
}

impl ArrayType {
    /// The layout of a type. `None` unless it is an array of known size, or only wraps one.
    /// With `outer` dimensions, the type is that of the items of such an array instead.
    pub fn of(mut ty: Entry<'_>, outer: &[usize], is_big_endian: bool) -> Option<Self> {
        let (mut shape, mut is_const): (Vec<usize>, bool) = (outer.to_vec(), false);
        let mut is_volatile: bool = false;
        for _ in 0..DEEPEST {
            is_volatile |= has_volatile(ty);
            is_const |= has_const(ty);
            let Some(array) = unwrapped_array(ty) else { break };
            shape.extend(dimensions(array)?);
            ty = array.ty()?;
        }
        let element_bytes: u64 = size_of(ty, 0).filter(|_| !shape.is_empty())?;
        let mut collector =
            LeafCollector { leaves: Vec::new(), steps: 0, is_big_endian, is_volatile };
        let is_listed: bool = collector.add(ty, "", 0, 0).is_some()
            && collector.leaves.iter().all(|leaf| leaf.end() <= element_bytes.saturating_mul(BYTE));
        let leaves: Vec<Leaf> = if is_listed { collector.leaves } else { Vec::new() };
        Some(Self { shape, element_bytes, leaves, is_const, is_volatile: collector.is_volatile })
    }

    /// The type of a constant of which only the size is known.
    pub fn unknown(bytes: u64) -> Self {
        Self {
            shape: vec![1],
            element_bytes: bytes,
            leaves: Vec::new(),
            is_const: true,
            is_volatile: false,
        }
    }

    /// Whether an element may hold a pointer.
    pub fn has_pointers(&self) -> bool {
        self.leaves.is_empty() || self.leaves.iter().any(|leaf| leaf.member.scalar == Err(POINTER))
    }

    /// Whether both make the same numbers of the same bytes.
    pub fn is_read_as(&self, other: &Self) -> bool {
        self.shape == other.shape
            && self.leaves.iter().map(Leaf::form).eq(other.leaves.iter().map(Leaf::form))
    }

    /// The number of elements.
    pub fn length(&self) -> usize {
        self.shape.iter().copied().fold(1, usize::saturating_mul)
    }

    pub fn bytes(&self) -> u64 {
        self.element_bytes.saturating_mul(self.length() as u64)
    }
}

impl Leaf {
    /// The position, width and type, which are all that reading the leaf depends on.
    fn form(&self) -> (u64, u64, Result<Option<Scalar>, &'static str>) {
        (self.first_bit, self.bits, self.member.scalar)
    }

    /// The offset just past its last bit.
    pub fn end(&self) -> u64 {
        self.first_bit.saturating_add(self.bits)
    }
}

/// The type, and each that it is just another name or a qualified form of.
fn aliases(ty: Entry<'_>) -> impl Iterator<Item = Entry<'_>> {
    const ALIASES: [dwarf::DwTag; 4] = [
        dwarf::DW_TAG_typedef,
        dwarf::DW_TAG_const_type,
        dwarf::DW_TAG_volatile_type,
        dwarf::DW_TAG_atomic_type,
    ];
    std::iter::successors(Some(ty), |ty| ty.ty().filter(|_| ALIASES.contains(&ty.tag)))
        .take(DEEPEST)
}

pub(super) fn has_const(ty: Entry<'_>) -> bool {
    aliases(ty).any(|alias| alias.tag == dwarf::DW_TAG_const_type)
}

pub(super) fn has_volatile(ty: Entry<'_>) -> bool {
    aliases(ty).any(|alias| alias.tag == dwarf::DW_TAG_volatile_type)
}

/// The type without its aliases and qualifiers.
pub(super) fn bare(ty: Entry<'_>) -> Entry<'_> {
    aliases(ty).last().unwrap_or(ty)
}

pub(super) fn is_struct(ty: Entry<'_>) -> bool {
    matches!(ty.tag, dwarf::DW_TAG_structure_type | dwarf::DW_TAG_class_type)
}

/// The members that lie within a value, with its bases.
pub(super) fn members(ty: Entry<'_>) -> Option<Vec<Entry<'_>>> {
    let is_within = |child: &Entry<'_>| {
        let is_member: bool = matches!(
            child.tag,
            dwarf::DW_TAG_member | dwarf::DW_TAG_inheritance | dwarf::DW_TAG_variant_part
        );
        is_member && child.value(dwarf::DW_AT_declaration).is_none()
    };
    Some(ty.children()?.into_iter().filter(is_within).collect())
}

/// For one of Rust's slices, the type of its pointer, and the offsets of that and of its length.
pub(super) fn slice_parts(ty: Entry<'_>) -> Option<(Entry<'_>, [u64; 2])> {
    let all: Vec<Entry<'_>> = members(ty)?;
    let named = |name: &str| all.iter().find(|member| member.name().as_deref() == Some(name));
    let (pointer, length) = (named("data_ptr")?, named("length")?);
    let [pointer_at, length_at] =
        [pointer, length].map(|one| one.number(dwarf::DW_AT_data_member_location));
    Some((pointer.ty()?, [pointer_at?, length_at?]))
}

/// The array that a type is, or that fills it as the only member of a struct, at any depth.
fn unwrapped_array(wrapper: Entry<'_>) -> Option<Entry<'_>> {
    let mut ty: Entry<'_> = bare(wrapper);
    for _ in 0..DEEPEST {
        if !is_struct(ty) {
            break;
        }
        let [only] = members(ty)?[..] else { return None };
        ty = bare(only.ty()?);
    }
    Some(ty)
        .filter(|ty| ty.tag == dwarf::DW_TAG_array_type && size_of(*ty, 0) == size_of(wrapper, 0))
}

/// An array's sizes, outermost first. `None` for the arrays of other languages, which may start at
/// 1, have gaps, or run by columns.
fn dimensions(array: Entry<'_>) -> Option<Vec<usize>> {
    let is_plain = |entry: Entry<'_>| {
        let unusual = [dwarf::DW_AT_bit_stride, dwarf::DW_AT_byte_stride, dwarf::DW_AT_ordering];
        unusual.into_iter().all(|name| entry.value(name).is_none())
            && entry
                .value(dwarf::DW_AT_lower_bound)
                .is_none_or(|first| first.udata_value() == Some(0))
    };
    let length = |range: Entry<'_>| {
        (is_plain(array) && is_plain(range)).then_some(())?;
        let by_bound = || range.number(dwarf::DW_AT_upper_bound)?.checked_add(1);
        usize::try_from(range.number(dwarf::DW_AT_count).or_else(by_bound)?).ok()
    };
    array.children()?.into_iter().map(length).collect()
}

/// A type's size in bytes.
pub(super) fn size_of(ty: Entry<'_>, depth: usize) -> Option<u64> {
    let ty: Entry<'_> = bare(ty);
    match (ty.number(dwarf::DW_AT_byte_size), ty.tag) {
        (Some(size), _) => Some(size),
        (None, dwarf::DW_TAG_array_type) if depth < DEEPEST => (dimensions(ty)?.into_iter())
            .try_fold(size_of(ty.ty()?, depth + 1)?, |size, length| {
                size.checked_mul(length as u64)
            }),
        (None, dwarf::DW_TAG_pointer_type | dwarf::DW_TAG_reference_type) => {
            Some(ty.address_size())
        }
        _ => None,
    }
}

/// Lists the leaves of an element, depth first.
struct LeafCollector {
    leaves: Vec<Leaf>,
    steps: usize,
    is_big_endian: bool,
    is_volatile: bool,
}

impl LeafCollector {
    /// Adds the numbers of a value that starts at `first_bit`. `None` gives the whole type up.
    fn add(&mut self, ty: Entry<'_>, path: &str, first_bit: u64, depth: usize) -> Option<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS || depth > DEEPEST {
            return None;
        }
        self.is_volatile |= has_volatile(ty);
        let ty: Entry<'_> = bare(ty);
        if ty.tag == dwarf::DW_TAG_array_type {
            return self.add_items(ty, path, first_bit, depth);
        }
        if is_struct(ty) && ty.name().as_deref() == Some("&str") {
            let (pointer, [pointer_at, length_at]) = slice_parts(ty)?;
            let text = Some(TextLink::Counted {
                length_from_pointer: length_at.wrapping_sub(pointer_at) as i64,
            });
            let first_bit: u64 = first_bit.checked_add(pointer_at.checked_mul(BYTE)?)?;
            self.leaves.push(Leaf { text, ..leaf(pointer, path, first_bit) });
            return Some(());
        }
        if !is_struct(ty) && ty.tag != dwarf::DW_TAG_union_type {
            self.leaves.push(leaf(ty, path, first_bit));
            return Some(());
        }
        let (start, members): (usize, Vec<Entry<'_>>) = (self.leaves.len(), members(ty)?);
        members.iter().try_for_each(|&member| self.add_member(member, path, first_bit, depth))?;
        if ty.tag == dwarf::DW_TAG_union_type && members.len() > 1 {
            self.overlay(start, path);
        }
        Some(())
    }

    /// Adds each item of an array within the element, with its indices in its path.
    fn add_items(
        &mut self,
        array: Entry<'_>,
        path: &str,
        first_bit: u64,
        depth: usize,
    ) -> Option<()> {
        let (item, shape): (Entry<'_>, Vec<usize>) = (array.ty()?, dimensions(array)?);
        let item_bits: u64 = size_of(item, 0)?.checked_mul(BYTE)?;
        for place in 0..shape.iter().copied().fold(1, usize::saturating_mul) {
            let (mut indices, mut rest): (String, usize) = (String::new(), place);
            for length in shape.iter().rev() {
                (indices, rest) = (format!("[{}]{indices}", rest % length), rest / length);
            }
            let first_bit: u64 = first_bit.checked_add(item_bits.checked_mul(place as u64)?)?;
            self.add(item, &format!("{path}{indices}"), first_bit, depth + 1)?;
        }
        Some(())
    }

    /// Adds one member of a struct or a union that starts at the bit `base`.
    fn add_member(&mut self, member: Entry<'_>, path: &str, base: u64, depth: usize) -> Option<()> {
        let path: String = match member.name() {
            Some(name) if path.is_empty() => name,
            Some(name) => format!("{path}.{name}"),
            None => path.to_owned(),
        };
        let (ty, start): (Entry<'_>, u64) =
            (member.ty()?, first_bit_of(member, self.is_big_endian)?);
        let first_bit: u64 = base.checked_add(start)?;
        match member.number(dwarf::DW_AT_bit_size) {
            Some(bits @ 1..=64) => {
                self.is_volatile |= has_volatile(ty);
                self.leaves.push(Leaf { bits, ..leaf(bare(ty), &path, first_bit) })
            }
            Some(_) => return None,
            None => self.add(ty, &path, first_bit, depth + 1)?,
        }
        Some(())
    }

    /// Merges or marks the leaves from `start` on, which are those of one union. If all are alike,
    /// they are one number with several names. Otherwise the user has to choose among them.
    fn overlay(&mut self, start: usize, path: &str) {
        let all: &mut [Leaf] = &mut self.leaves[start..];
        if all.is_empty() || all.iter().any(|leaf| leaf.form() != all[0].form()) {
            return all.iter_mut().for_each(|leaf| leaf.member.is_overlaid = true);
        }
        let own = Some(path.to_owned()).filter(|path| !path.is_empty());
        let aliases = all.iter().flat_map(|leaf| leaf.member.names.clone());
        all[0].member.names = own.into_iter().chain(aliases).collect();
        self.leaves.truncate(start + 1);
    }
}

/// A member's offset in bits within its struct, from any of the forms that versions of DWARF
/// have for it.
pub(super) fn first_bit_of(member: Entry<'_>, is_big_endian: bool) -> Option<u64> {
    const LOCATION: dwarf::DwAt = dwarf::DW_AT_data_member_location;
    if let Some(bit) = member.number(dwarf::DW_AT_data_bit_offset) {
        return Some(bit);
    }
    let byte: u64 = match (member.number(LOCATION), member.expression(LOCATION).as_deref()) {
        (Some(byte), _) | (_, Some(&[Operation::PlusConstant { value: byte }])) => byte,
        _ => member.value(LOCATION).is_none().then_some(0)?,
    };
    // The older form counts from the top of a word. A packed field may start above that.
    let from_top: i64 = match member.value(dwarf::DW_AT_bit_offset) {
        Some(offset) => offset.udata_value().map(|bits| bits as i64).or(offset.sdata_value())?,
        None => return byte.checked_mul(BYTE),
    };
    if is_big_endian {
        return byte.checked_mul(BYTE)?.checked_add_signed(from_top);
    }
    let word: u64 = member.number(dwarf::DW_AT_byte_size).or(size_of(member.ty()?, 0))?;
    let top: u64 = byte.checked_add(word)?.checked_mul(BYTE)?;
    let end: u64 = top.checked_add_signed(from_top.checked_neg()?)?;
    end.checked_sub(member.number(dwarf::DW_AT_bit_size)?)
}

/// The leaf for a type that has no parts.
fn leaf(ty: Entry<'_>, path: &str, first_bit: u64) -> Leaf {
    let bits: u64 = size_of(ty, 0).unwrap_or(0).saturating_mul(BYTE);
    let mut enumerators: BTreeMap<u64, String> = BTreeMap::new();
    let mut has_negative: bool = false;
    for constant in ty.children().unwrap_or_default() {
        let value: u64 = match constant.value(dwarf::DW_AT_const_value) {
            Some(AttributeValue::Sdata(value)) => {
                has_negative |= value < 0;
                value as u64
            }
            value => value.and_then(|value| value.udata_value()).unwrap_or(0),
        };
        let unused: u64 = 64 - bits.clamp(1, 64);
        enumerators.entry(value << unused >> unused).or_insert(constant.name().unwrap_or_default());
    }
    let scalar = scalar(ty, bits, has_negative).map(Some);
    let member = ElementMember { names: vec![path.to_owned()], scalar, is_overlaid: false };
    let pointee = ty.ty().filter(|_| ty.tag == dwarf::DW_TAG_pointer_type);
    let is_string: bool = pointee.and_then(|one| bare(one).name()).as_deref() == Some("char");
    Leaf { member, first_bit, bits, enumerators, text: is_string.then_some(TextLink::Terminated) }
}

/// The kind of number that a type is, or a clause that says why it is none. An older compiler gives
/// an enum no underlying type, but makes it signed only if it `has_negative` constants.
fn scalar(ty: Entry<'_>, bits: u64, has_negative: bool) -> Result<Scalar, &'static str> {
    let encoding = |ty: Entry<'_>| match ty.value(dwarf::DW_AT_encoding)? {
        AttributeValue::Encoding(encoding) => Some(encoding),
        _ => None,
    };
    let encoding: dwarf::DwAte = match ty.tag {
        dwarf::DW_TAG_base_type => encoding(ty).ok_or(OTHER_KIND)?,
        dwarf::DW_TAG_enumeration_type => (ty.ty().and_then(|base| encoding(bare(base))))
            .unwrap_or(if has_negative { dwarf::DW_ATE_signed } else { dwarf::DW_ATE_unsigned }),
        dwarf::DW_TAG_pointer_type
        | dwarf::DW_TAG_reference_type
        | dwarf::DW_TAG_ptr_to_member_type => return Err(POINTER),
        _ => return Err(OTHER_KIND),
    };
    if ty.value(dwarf::DW_AT_endianity).is_some() {
        return Err("has a byte order of its own");
    }
    // The bits that such a type leaves over may hold anything, and not every compiler says how
    // many.
    let is_bit_precise = |name: String| name.contains("_BitInt") || name.contains("_ExtInt");
    if ty.value(dwarf::DW_AT_bit_size).is_some() || ty.name().is_some_and(is_bit_precise) {
        return Err("is an integer that need not fill its bytes");
    }
    // AVR has integers of 24 bits.
    let width: u32 = (bits.min(128) as u32).next_power_of_two();
    match (encoding, bits) {
        (dwarf::DW_ATE_boolean, 8..=64) => Ok(Scalar::Bool),
        (dwarf::DW_ATE_float, 32 | 64) => Ok(Scalar::Float(width)),
        (dwarf::DW_ATE_signed | dwarf::DW_ATE_signed_char, 8..=64) => Ok(Scalar::Signed(width)),
        (dwarf::DW_ATE_unsigned | dwarf::DW_ATE_unsigned_char | dwarf::DW_ATE_UTF, 8..=64) => {
            Ok(Scalar::Unsigned(width))
        }
        _ => Err(OTHER_KIND),
    }
}
