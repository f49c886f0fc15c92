//! Follows the pointers that a file's data holds, to a slice's elements or to a string.
//!
//! Before linking, a pointer is a relocation. In an image it is an address, unless the image can be
//! loaded anywhere, when the loader has a relocation for it too.

use std::collections::BTreeMap;

use object::{Object, ObjectSection};

use super::elements::unsigned;
use super::inner::Reach;
use super::sections::{self, InitialData, Location, Sections};
use super::symbols::AVR_RAM;
use super::types::{ArrayType, Leaf, TextLink};

/// A string that an element points to.
#[derive(Clone, Copy)]
pub(super) struct StoredText<'a> {
    pub location: Location,
    /// Its bytes, without any NUL that ends it.
    pub bytes: &'a [u8],
    /// The bytes that it takes in the file.
    pub size: u64,
}

/// The strings of an array, by the offset of each one's pointer. A null pointer has `None`, and a
/// pointer to anything else is left out.
pub(super) type StoredTexts<'a> = BTreeMap<u64, Option<StoredText<'a>>>;

impl<'a> Sections<'_, 'a> {
    /// The unsigned number of so many bytes at a location.
    pub fn number_at(&self, location: Location, width: u64) -> Option<u64> {
        let bytes: &[u8] = self.bytes_from(location)?.get(..usize::try_from(width).ok()?)?;
        (width <= 8).then(|| unsigned(bytes, !self.file.is_little_endian()) as u64)
    }

    /// Where the pointer of so many bytes at a location points, if that is within the file.
    pub fn pointee(&self, location: Location, width: u64) -> Option<Location> {
        if let Some(&target) = self.relocations.get(&location) {
            return target;
        }
        let address: u64 = self.number_at(location, width).filter(|&address| address != 0)?;
        if !self.mixes_constants_with_data() {
            return sections::location_of(self.file, address).filter(|_| self.is_linked());
        }
        // An AVR's pointer does not say whether it is to flash or to RAM. A string in flash has a
        // symbol of its own.
        let in_flash = sections::location_of(self.file, address).filter(|&location| {
            self.symbols.data_around(location).is_some_and(|own| own.start == address)
        });
        in_flash.xor(sections::location_of(self.file, address | AVR_RAM))
    }

    /// Where the array is that a pointer at this offset of a variable refers to. A slice's type gets
    /// its length.
    pub fn referent(
        &self,
        (section, start): Location,
        offset: u64,
        reach: Reach,
        ty: &mut ArrayType,
    ) -> Option<Location> {
        if let Reach::Slice { width, length_at } = reach {
            let length: u64 = self.number_at((section, start.checked_add(length_at)?), width)?;
            ty.shape[0] = length.try_into().ok()?;
        }
        self.pointee((section, start.checked_add(offset)?), reach.bytes(ty))
    }

    /// The strings that the elements of an array at this location point to.
    pub fn texts_of(&self, ty: &ArrayType, (section, start): Location) -> StoredTexts<'a> {
        let mut texts = StoredTexts::new();
        for leaf in ty.leaves.iter().filter(|leaf| leaf.text.is_some() && leaf.bits > 0) {
            for element in (0..ty.length() as u64).map(|entry| entry * ty.element_bytes) {
                let offset: u64 = element + leaf.first_bit / 8;
                let pointer: Location = (section, start + offset);
                let is_null: bool = !self.relocations.contains_key(&pointer)
                    && self.number_at(pointer, leaf.bits / 8) == Some(0);
                match self.text_of(leaf, pointer) {
                    None if !is_null => break,
                    text => texts.insert(offset, text),
                };
            }
        }
        texts
    }

    /// The string that a leaf's pointer, which lies at this location, points to.
    fn text_of(&self, leaf: &Leaf, pointer: Location) -> Option<StoredText<'a>> {
        let width: u64 = leaf.bits / 8;
        let length: Option<u64> = match leaf.text? {
            TextLink::Terminated => None,
            TextLink::Counted { length_from_pointer } => {
                let at: u64 = pointer.1.checked_add_signed(length_from_pointer)?;
                Some(self.number_at((pointer.0, at), width)?)
            }
        };
        // The pointer of an empty `&str` leads nowhere.
        if length == Some(0) {
            return Some(StoredText { location: pointer, bytes: &[], size: 0 });
        }
        let location: Location = self.pointee(pointer, width)?;
        let InitialData { is_writable, .. } = self.contents(location, 0)?;
        (!is_writable || self.mixes_constants_with_data()).then_some(())?;
        let onward: &'a [u8] = self.bytes_from(location)?;
        if let Some(size) = length {
            return Some(StoredText {
                location,
                bytes: onward.get(..size.try_into().ok()?)?,
                size,
            });
        }
        let bytes: &'a [u8] = std::ffi::CStr::from_bytes_until_nul(onward).ok()?.to_bytes();
        // A named array that goes on after a NUL, or has none, is other data than a string.
        let is_whole = |end: u64| {
            let rest = onward.get(bytes.len()..usize::try_from(end - location.1).ok()?)?;
            Some(!rest.is_empty() && rest.iter().all(|&byte| byte == 0))
        };
        let around: Option<u64> = self.symbols.data_around(location).map(|range| range.end);
        let text = StoredText { location, bytes, size: bytes.len() as u64 + 1 };
        around.is_none_or(|end| is_whole(end) == Some(true)).then_some(text)
    }

    /// The bytes from a location to the end of its section.
    pub fn bytes_from(&self, (section, address): Location) -> Option<&'a [u8]> {
        let section = self.file.section_by_index(object::SectionIndex(section)).ok()?;
        section.data().ok()?.get(usize::try_from(address.checked_sub(section.address())?).ok()?..)
    }
}
