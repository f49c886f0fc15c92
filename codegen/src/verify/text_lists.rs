//! Checks the helper that turns a place in a list of texts into that text, by running it at every
//! place.
//!
//! For a pool, the helper must give the offset at which each text starts, and then the pool's end.
//! For compressed texts, it must write each text and a NUL into a buffer of the stated size, and
//! return the text's length. The buffer starts out marked as unwritten, so a decoder fails if it
//! depends on what the caller had left there.

use super::buffers::UNWRITTEN;
use super::machine::Machine;
use super::{Verified, takes_argument};
use crate::Error;
use crate::program::{Function, Node, Text, TextStorage, Texts};

impl Verified {
    /// Turns pools into string literals, as `Program::spell_as_literals` does, and drops the
    /// arrays that only their helpers read. No getter calls those, so the proofs still hold.
    pub fn spell_as_literals(&mut self, overhead: usize) {
        if !self.program.spell_as_literals(overhead) {
            return;
        }
        let mut is_read: Vec<bool> = vec![false; self.contents.len()];
        let helpers = self.program.helpers.iter().map(|helper| &helper.function);
        for function in helpers.chain(self.getters.iter().map(|getter| &getter.function)) {
            function.block.walk(&mut |expr| {
                if let Node::Read(id, _) = *expr.node {
                    is_read[id] = true;
                }
            });
        }
        for (contents, is_read) in self.contents.iter_mut().zip(is_read) {
            contents.take_if(|_| !is_read);
        }
    }

    pub(super) fn check_text_list(&self, texts: &Texts) -> Result<(), Error> {
        let TextStorage::Encoded { capacity } = texts.storage else {
            let ends = texts.all.iter().scan(0, |end: &mut i128, text: &Text| {
                *end += text.len() as i128 + 1;
                Some(*end)
            });
            return self.check_helper(texts.helper, [0].into_iter().chain(ends));
        };
        let decoder: &Function = &self.program.helpers[texts.helper].function;
        let mut machine: Machine<'_, i128> = Machine::new(self.loaded());
        for (place, text) in (0..).zip(texts.all.iter()) {
            machine.text.clear();
            machine.text.resize(capacity, UNWRITTEN);
            let is_run: bool = takes_argument(decoder, place)
                && machine.call(decoder, &[place]) == Some(text.len() as i128);
            let expected = text.iter().chain(&[0]).map(|&byte| i128::from(byte));
            if !(is_run && expected.eq(machine.text.iter().copied().take(text.len() + 1))) {
                return Err(machine.failure(decoder, &[place]));
            }
        }
        Ok(())
    }
}
