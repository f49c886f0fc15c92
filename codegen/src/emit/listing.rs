//! A lookup as one language stores it: the arrays that are printed, and the helpers that read them.
//!
//! Every printer starts by making a [`Listing`]. That lowers the program to what the language can
//! express, in two passes: [`splitting`] cuts up the arrays that are too large, and then
//! [`Readers`] adds a helper for each array that plain indexing cannot read. The verifier runs each
//! new helper at every index, so the lowered program is still proved.

use std::sync::Arc;

use super::array::{PrintedArray, array_names};
use super::floats::FloatBits;
use super::readers::Readers;
use super::spelling::{ArrayRules, Spelling};
use super::splitting;
use crate::Lookup;
use crate::program::{Array, Expr, Function, Helper, Node, Role, TextStorage, Texts};
use crate::verify::Verified;

/// All that a printer needs of a lookup.
pub(super) struct Listing<'a> {
    pub lookup: &'a Lookup,
    /// The lookup's program with the readers added, and proved.
    pub verified: Verified,
    pub arrays: Vec<PrintedArray>,
    pub floats: FloatBits,
    /// How many helpers the program has before its readers.
    readers_start: usize,
}

/// How one read of the program is printed.
pub(super) enum Access<'a> {
    /// As the element at `index + offset`. The constant is kept apart, since compilers do best when
    /// the two are added as addresses.
    Element { data: &'a PrintedArray, index: &'a Expr, offset: i128 },
    /// As this call of the array's reader.
    Call(Expr),
}

impl<'a> Listing<'a> {
    pub fn new(lookup: &'a Lookup, rules: ArrayRules) -> Self {
        let split: Verified = splitting::within_limit(lookup, rules);
        let (mut verified, mut floats) = (split.clone(), FloatBits::of(&lookup.verified));
        floats.has_fixed_point = lookup.math_bits.is_some();
        let (mut readers, mut arrays) = (Readers::new(rules), Vec::<PrintedArray>::new());
        let originals: &[(Arc<Array>, Role)] = &split.program().arrays;
        let names = array_names(&split, lookup.is_compact);
        for ((id, contents), name) in split.contents().zip(names) {
            let original @ (array, role) = &originals[id];
            let field: Option<&str> = split.program().field_word(*role);
            let mut data = PrintedArray::new(id, name, field, original, contents, rules, lookup);
            data.has_floats = floats.has_array(id) && data.spelling == Spelling::Numbers;
            if readers.is_needed(array, data.spelling) {
                // The reader's own array comes after all that the program has so far.
                data.id = verified.program().arrays.len();
                let added = verified.read_through(id, |to| readers.add(to, array, &data));
                added.unwrap_or_else(|error| panic!("the reader of the {}: {error}", data.name));
            }
            arrays.push(data);
        }
        Self { lookup, verified, arrays, floats, readers_start: split.program().helpers.len() }
    }

    /// The number of every helper, each after those that it calls, as C needs them. The readers
    /// come first, then the helpers that choose a part of a split array, then the lookup's own.
    pub fn callees_first(&self) -> impl Iterator<Item = usize> {
        let own: usize = self.lookup.verified.program().helpers.len();
        let all: usize = self.verified.program().helpers.len();
        (self.readers_start..all).chain(own..self.readers_start).chain(0..own)
    }

    /// Every helper, in the order in which a reader of the code meets the calls: a depth-first
    /// preorder of the call graph. The first list has those that the getters reach. The second has
    /// the rest, which serve texts and the list of entries. String literals need no helper.
    pub fn callers_first(&self) -> [Vec<&Helper>; 2] {
        let mut order: Vec<usize> = Vec::new();
        for getter in self.verified.getters() {
            self.visit_callees(&getter.function, &mut order);
        }
        let reached: usize = order.len();
        let all: &[Texts] = &self.verified.program().texts;
        let is_used =
            |&helper: &usize| !all.iter().any(|texts| texts.is_literal() && texts.helper == helper);
        let text_helpers = all.iter().map(|texts| texts.helper);
        for helper in text_helpers.chain(0..self.verified.program().helpers.len()).filter(is_used) {
            self.visit(helper, &mut order);
        }
        let (first, rest) = order.split_at(reached);
        [first, rest].map(|numbers| numbers.iter().map(|&number| self.helper(number)).collect())
    }

    fn visit(&self, helper: usize, order: &mut Vec<usize>) {
        if !order.contains(&helper) {
            order.push(helper);
            self.visit_callees(&self.helper(helper).function, order);
        }
    }

    fn visit_callees(&self, function: &Function, order: &mut Vec<usize>) {
        function.block.walk(&mut |expr| match *expr.node {
            Node::Call(helper, _) => self.visit(helper, order),
            Node::Read(array, _) => {
                self.verified.reader(array).into_iter().for_each(|one| self.visit(one, order));
            }
            _ => {}
        });
    }

    /// Whether a helper reads its text in pieces of so many bits.
    pub fn reads_text_by(&self, bits: u32) -> bool {
        let functions = self.verified.program().helpers.iter().map(|helper| &helper.function);
        let is_read = |expr: &Expr| matches!(*expr.node, Node::Bytes(_)) && expr.ty.bits == bits;
        functions
            .filter(|function| !function.fills_array())
            .any(|function| function.has_expression(is_read))
    }

    /// Whether any helper has an expression that passes this test.
    pub fn has_expression(&self, is_such: impl Fn(&Expr) -> bool) -> bool {
        self.verified
            .program()
            .helpers
            .iter()
            .any(|helper| helper.function.has_expression(&is_such))
    }

    /// The string pools: the lists of texts that are printed end to end, as they are.
    pub fn pools(&self) -> impl Iterator<Item = &Texts> {
        self.verified.program().texts.iter().filter(|texts| texts.storage == TextStorage::Pooled)
    }

    pub fn helper(&self, number: usize) -> &Helper {
        &self.verified.program().helpers[number]
    }

    /// How to print the program's read of `array` at `index`.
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

    /// The printed form of an array that is read through no helper.
    pub fn data(&self, array: usize) -> &PrintedArray {
        self.arrays
            .iter()
            .find(|data| data.id == array)
            .expect("every array that is read is printed")
    }
}
