//! Makes a lookup's arrays be decoded into memory at their first use, for a short source file.
//!
//! This comes after the proof of the getters. Each long array gets a helper that fills it from the
//! shortest form of its elements, and the verifier checks that helper against the array.

use std::sync::Arc;

use crate::layout::Values;
use crate::layout::coded::Filler;
use crate::program::{Array, Function, IntType, Program, Role, TextUse};
use crate::{Error, Lookup};

/// An array of up to this many bytes is shorter as it is than with a decoder.
const MAX_KEPT_BYTES: usize = 256;

const FILLER: [&str; 2] = ["unpack_array", "Decodes all of one array."];

impl Lookup {
    /// The same lookup, with its long arrays unpacked at run time.
    pub(super) fn unpacked(mut self) -> Result<Self, Error> {
        let long = self.verified.contents().filter(|(_, bytes)| bytes.len() > MAX_KEPT_BYTES);
        for (id, bytes) in Vec::from_iter(long.map(|(id, bytes)| (id, bytes.clone()))) {
            let (array, role): (Arc<Array>, Role) = self.verified.program().arrays[id].clone();
            // A number of 64 bits is stored as two elements, and is best coded whole.
            let is_wide: bool = (array.element.bits, array.window, array.length % 2) == (32, 2, 0);
            let (item, parts) =
                if is_wide { (IntType::unsigned(64), 2) } else { (array.element, 1) };
            let items: Values =
                Arc::new(item.elements_of(&bytes).map(|item| item as i64).collect());
            let filler = Filler::new(&items, self.target);
            self.verified.fill_by(id, |program: &mut Program| {
                let function: Function = program.function(&[], |body, _| {
                    body.take_text(TextUse::Elements(array.element));
                    filler.write(
                        body,
                        role.part(role.name, role.item, "the {}"),
                        |body, index, value| {
                            (0..parts).for_each(|part| {
                                body.write_at(index * parts + part, value >> (32 * part))
                            });
                        },
                    );
                    0.into()
                });
                program.add_another(FILLER, function)
            })?;
        }
        Ok(Self { is_compact: true, is_unpacked: true, ..self })
    }
}
