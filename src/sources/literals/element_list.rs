//! An array's elements in row-major order.
//!
//! A few bytes of source can repeat an element millions of times, as `[7; 1000000]` does. So each
//! element is stored once, and an entry is only an index of four bytes.

use std::ops::Index;

use super::Element;

/// A list of entries, which may share their elements.
#[derive(Default)]
pub(crate) struct ElementList {
    /// Each element as it is written or implied, once.
    elements: Vec<Element>,
    /// For each entry, its index in `elements`. The limit on entries keeps that within 32 bits.
    order: Vec<u32>,
}

impl ElementList {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The elements in the order of their first entries.
    pub(super) fn distinct(&self) -> &[Element] {
        &self.elements
    }

    pub(super) fn push(&mut self, element: Element) {
        self.fill_to(self.len() + 1, element);
    }

    /// Adds this element until there are `length` entries.
    pub(super) fn fill_to(&mut self, length: usize, element: Element) {
        if length > self.len() {
            self.order.resize(length, self.elements.len() as u32);
            self.elements.push(element);
        }
    }

    /// Repeats the entries from `start` on, until they are there `times` times in all.
    pub(super) fn repeat_from(&mut self, start: usize, times: usize) {
        let end: usize = self.len();
        (1..times).for_each(|_| self.order.extend_from_within(start..end));
    }
}

impl Index<usize> for ElementList {
    type Output = Element;

    fn index(&self, entry: usize) -> &Element {
        &self.elements[self.order[entry] as usize]
    }
}
