//! Reads an array's numbers from its bytes, and shows them to `entries` as [`Elements`].
//!
//! Each cell is a bit field of its element, be it a whole integer or a part of one. A member that
//! holds addresses is marked as having no value, because an address changes with each build.
//! Relocations show those in an object file, and in a linked image they have to be guessed from the
//! symbols.

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::Scalar;

use super::Image;
use super::array::ArrayVariable;
use super::pointers::StoredTexts;
use super::types::{ArrayType, Leaf};
use crate::options::Message;
use crate::sources::entries::{ElementMember, Elements, SourceCell};
use crate::sources::literals::{SourceNumber, VOLATILE};
use crate::sources::{Spec, bail};

/// The clause for a member that is guessed to hold addresses.
const LINKED_ADDRESS: &str = "seems to be an address, which changes with each build (its file of source, \
    read by its compiler, would show whether it is)";

/// An array's bytes, with its type.
pub(super) struct ObjectElements<'a> {
    ty: &'a ArrayType,
    bytes: &'a [u8],
    texts: &'a StoredTexts<'a>,
    members: Vec<ElementMember>,
    is_big_endian: bool,
    /// Whether an enum's values are given by their names.
    has_labels: bool,
}

impl<'a> ObjectElements<'a> {
    /// Checks that the variable's values can be read. The error is a clause that says why not.
    pub fn new(
        variable @ ArrayVariable { ty, contents, texts, .. }: &'a ArrayVariable<'_>,
        image: &Image<'_>,
        spec: &Spec,
    ) -> Result<Self, Message> {
        let contents = contents.as_ref().map_err(|&clause| clause)?;
        if ty.is_volatile {
            bail!("is {VOLATILE}");
        }
        if ty.length() > MAX_ENTRIES {
            bail!("passes the limit of {MAX_ENTRIES} entries; split it");
        }
        if ty.leaves.is_empty() || ty.element_bytes == 0 {
            return Err("has elements that are not plain numbers or small structs of them".into());
        }
        // Bytes that look like a string may be other data, which a NUL would cut short.
        let takes_texts: bool = spec.has_texts() || spec.has_text_keys();
        if !takes_texts && ty.leaves.iter().all(|leaf| variable.has_text_in(leaf)) {
            bail!("has pointers to strings; give {} to pack those", Spec::TYPE.of("text"));
        }
        let member = |leaf: &Leaf| {
            let is_within = |relocation: &u64| {
                (leaf.first_bit..leaf.end()).contains(&(relocation % ty.element_bytes * 8))
            };
            let mut member: ElementMember = leaf.member.clone();
            if takes_texts && variable.has_text_in(leaf) {
                member.scalar = Ok(None);
            } else if member.scalar.is_ok() && contents.relocations.iter().any(is_within) {
                member.scalar = Err("may be an address, which only the linker knows");
            }
            member
        };
        let members: Vec<ElementMember> = ty.leaves.iter().map(member).collect();
        let is_big_endian: bool = image.is_big_endian;
        let (bytes, has_labels) = (&*contents.bytes, spec.labels);
        let mut stored = Self { ty, bytes, texts, members, is_big_endian, has_labels };
        for (at, leaf) in ty.leaves.iter().enumerate() {
            let is_integer: bool =
                leaf.member.scalar.is_ok_and(|one| one.is_some_and(Scalar::is_integer));
            let symbols =
                image.symbols.as_ref().filter(|all| leaf.bits >= all.least_address_bits());
            let numbers = || (0..ty.length()).map(|entry| stored.bits(entry, leaf));
            if is_integer
                && leaf.enumerators.is_empty()
                && symbols.is_some_and(|all| all.are_addresses(numbers()))
            {
                stored.members[at].scalar = Err(LINKED_ADDRESS);
            }
        }
        Ok(stored)
    }

    /// The bits of one leaf in one element, without a sign.
    fn bits(&self, entry: usize, leaf: &Leaf) -> u64 {
        let element: &[u8] = &self.bytes[entry * self.ty.element_bytes as usize..];
        let bytes: &[u8] = &element[leaf.first_bit as usize / 8..leaf.end().div_ceil(8) as usize];
        let below: u64 = match self.is_big_endian {
            true => leaf.end().next_multiple_of(8) - leaf.end(),
            false => leaf.first_bit % 8,
        };
        ((unsigned(bytes, self.is_big_endian) >> below) & ((1 << leaf.bits) - 1)) as u64
    }
}

/// The number that up to 16 bytes spell.
pub(in crate::sources) fn unsigned(bytes: &[u8], is_big_endian: bool) -> u128 {
    let append = |whole: u128, &byte: &u8| whole << 8 | u128::from(byte);
    if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

/// The lowest `width` bits as a number in two's complement.
pub(in crate::sources) fn sign_extended(bits: u64, width: u64) -> i128 {
    let unused: u64 = 64 - width;
    ((bits << unused) as i64 >> unused).into()
}

impl Elements for ObjectElements<'_> {
    fn shape(&self) -> &[usize] {
        &self.ty.shape
    }

    fn members(&self) -> &[ElementMember] {
        &self.members
    }

    /// Only for a member that has a type of number, or strings.
    fn cell(&self, at: usize) -> SourceCell<'_> {
        let leaf: &Leaf = &self.ty.leaves[at % self.members.len()];
        let entry: usize = at / self.members.len();
        if leaf.text.is_some() {
            let text = self.texts.get(&(entry as u64 * self.ty.element_bytes + leaf.first_bit / 8));
            return text
                .copied()
                .flatten()
                .map_or(SourceCell::Missing, |one| SourceCell::Text(one.bytes));
        }
        let bits: u64 = self.bits(entry, leaf);
        let (number, width): (SourceNumber, u32) = match leaf.member.scalar {
            Ok(Some(Scalar::Bool)) => (SourceNumber::Truth(bits != 0), u64::BITS),
            Ok(Some(Scalar::Float(32))) => {
                (SourceNumber::Float(f32::from_bits(bits as u32).into()), 32)
            }
            Ok(Some(Scalar::Float(_))) => (SourceNumber::Float(f64::from_bits(bits)), 64),
            Ok(Some(Scalar::Signed(width))) => {
                (SourceNumber::Whole(sign_extended(bits, leaf.bits)), width)
            }
            _ => (SourceNumber::Whole(bits.into()), u64::BITS),
        };
        let as_enum = number.whole().map(|whole| whole as u64 & (u64::MAX >> (u64::BITS - width)));
        match as_enum.filter(|_| self.has_labels).and_then(|bits| leaf.enumerators.get(&bits)) {
            Some(name) => SourceCell::Word(name.as_str().into()),
            None => SourceCell::Number(number),
        }
    }

    fn number_of(&self, label: &str) -> Option<i128> {
        let of_leaf = |leaf: &Leaf| {
            let (&bits, _) = leaf.enumerators.iter().find(|(_, name)| *name == label)?;
            Some(match leaf.member.scalar {
                Ok(Some(Scalar::Signed(width))) => sign_extended(bits, width.into()),
                _ => bits.into(),
            })
        };
        self.ty.leaves.iter().find_map(of_leaf)
    }
}
