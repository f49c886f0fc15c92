//! Makes a lookup's arrays be decoded into memory at their first use, for a short source file.
//!
//! This comes after the proof of the getters. Each long array gets a helper that fills it from the
//! shortest form of its elements, and the verifier checks that helper against the array.

use std::sync::Arc;

use crate::layout::coded::Filler;
use crate::program::{Array, Function, Program, Role};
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
            let filler = Filler::new(&array, &bytes, self.target);
            self.verified.fill_by(id, |program: &mut Program| {
                let function: Function =
                    filler.function(program, role.part(role.name, role.item, "the {}"));
                program.add_another(FILLER, function)
            })?;
        }
        Ok(Self { is_compact: true, is_unpacked: true, ..self })
    }
}
