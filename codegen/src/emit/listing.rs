//! A lookup as one language stores it: the arrays that are printed, and the helpers that read them.

use std::sync::Arc;

use super::parts;
use super::readers::Readers;
use super::scope::numbered;
use super::spelling::{Spelling, Storage};
use crate::program::{Array, Expr, Helper, IntType, Node, Role, Texts};
use crate::verify::Verified;
use crate::{Lookup, text};

pub(super) struct Listing<'a> {
    pub lookup: &'a Lookup,
    /// The lookup's program with the readers added, and proved.
    pub verified: Verified,
    pub arrays: Vec<Data>,
    /// How many helpers the program has before its readers.
    readers_start: usize,
}

/// An array that is printed. A read of it gives one element.
pub(super) struct Data {
    id: usize,
    /// One word, which no other array has.
    pub name: String,
    pub description: String,
    pub spelling: Spelling,
    /// Whether its bytes are best read as characters.
    pub is_text: bool,
    pub element: IntType,
    /// The bytes of its elements, little-endian.
    pub contents: Arc<Vec<u8>>,
    /// The bytes in each row, if it is a string that is cut into rows. Each ends in a NUL.
    pub row_length: Option<usize>,
}

/// What a read comes to.
pub(super) enum Access<'a> {
    /// The element at the sum of an index and a constant, which compilers find best when the two
    /// are added as addresses.
    Element {
        data: &'a Data,
        index: &'a Expr,
        offset: i128,
    },
    Call(Expr),
}

impl<'a> Listing<'a> {
    pub fn new(lookup: &'a Lookup, storage: Storage) -> Self {
        let parted: Verified = parts::within_limit(lookup, storage);
        let readers_start: usize = parted.program().helpers.len();
        let mut listing =
            Self { lookup, verified: parted.clone(), arrays: Vec::new(), readers_start };
        let (arrays, mut readers) = (&parted.program().arrays, Readers::new(storage));
        let names = numbered(parted.contents().map(|(id, _)| arrays[id].1.name));
        for ((id, contents), name) in parted.contents().zip(names) {
            let (array, role): &(Arc<Array>, Role) = &arrays[id];
            let spelling: Spelling = storage.spelling(array, *role, lookup.is_compact);
            let (element, contents, row_length) = storage.stored(array, contents, spelling);
            let description: String = describe(array, *role);
            let is_text: bool = role.is_text;
            let mut data =
                Data { id, name, description, spelling, is_text, element, contents, row_length };
            if readers.is_needed(array, spelling) {
                // The reader's own array comes after all that the program has so far.
                data.id = listing.verified.program().arrays.len();
                let added = listing.verified.read_through(id, |to| readers.add(to, array, &data));
                added.unwrap_or_else(|error| panic!("the reader of the {}: {error}", data.name));
            }
            listing.arrays.push(data);
        }
        listing
    }

    /// Each comes after those that it calls, so the readers are first, then those of arrays in parts.
    pub fn helpers(&self) -> impl DoubleEndedIterator<Item = &Helper> {
        let own: usize = self.lookup.verified.program().helpers.len();
        let (earlier, readers) = self.verified.program().helpers.split_at(self.readers_start);
        readers.iter().chain(&earlier[own..]).chain(&earlier[..own])
    }

    /// Whether a function reads its text in pieces of so many bits.
    pub fn reads_text_by(&self, bits: u32) -> bool {
        self.has_expression(|expr| matches!(*expr.node, Node::Bytes(_)) && expr.ty.bits == bits)
    }

    /// Whether any helper has an expression that passes this test.
    pub fn has_expression(&self, is_such: impl Fn(&Expr) -> bool) -> bool {
        let mut is_found: bool = false;
        for helper in self.helpers() {
            helper.function.block.walk(&mut |expr| is_found |= is_such(expr));
        }
        is_found
    }

    /// The lists of texts that are printed as they are.
    pub fn pools(&self) -> impl Iterator<Item = &Texts> {
        self.verified.program().texts.iter().filter(|texts| texts.capacity().is_none())
    }

    pub fn helper(&self, number: usize) -> &Helper {
        &self.verified.program().helpers[number]
    }

    pub fn access<'b>(&'b self, array: usize, index: &'b Expr) -> Access<'b> {
        if let Some(reader) = self.verified.reader(array) {
            let function = &self.helper(reader).function;
            let index: Expr = index.clone().cast(function.parameters()[0].1);
            return Access::Call(Expr::of_type(
                Node::Call(reader, vec![index]),
                function.result_type(),
            ));
        }
        let sum = index.as_offset().filter(|(first, offset)| !first.ty.is_signed && *offset > 0);
        let (index, offset) = sum.unwrap_or((index, 0));
        Access::Element { data: self.data(array), index, offset }
    }

    /// What is printed of an array that is read through no helper.
    pub fn data(&self, array: usize) -> &Data {
        self.arrays
            .iter()
            .find(|data| data.id == array)
            .expect("every array that is read is printed")
    }
}

impl Data {
    pub fn length(&self) -> usize {
        self.contents.len() / (self.element.bits as usize / 8)
    }

    pub fn elements(&self) -> impl Iterator<Item = i128> {
        let number =
            |bytes: &[u8]| bytes.iter().rev().fold(0, |all, &byte| all << 8 | i128::from(byte));
        let size: usize = self.element.bits as usize / 8;
        self.contents.chunks(size).map(move |bytes| self.element.wrap(number(bytes)))
    }
}

fn describe(array: &Array, role: Role) -> String {
    let packing: Option<String> = array.packing.as_ref().map(|packing| format!(", {packing}"));
    format!("{}{}.", text::capitalised(&role.description()), packing.unwrap_or_default())
}
