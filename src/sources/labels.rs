//! The labels of an enum, in the order in which they first appear.

use std::collections::HashMap;

use dabiao_codegen::builder::MOST_LABELS;

use crate::text::{Cause, Fault, Quoted};

pub(super) const NO_LABELS: &str =
    "--labels is given, but every column holds only numbers or truths";

#[derive(Default)]
pub(super) struct Labels {
    texts: Vec<String>,
    places: HashMap<Vec<u8>, usize>,
}

impl Labels {
    pub fn place_of(&mut self, cell: &[u8]) -> Result<usize, Fault> {
        if let Some(&place) = self.places.get(cell) {
            return Ok(place);
        }
        let refuse =
            |reason: &str| Fault::new(Cause::Range, format!("the label {} {reason}", Quoted(cell)));
        let text: &str =
            std::str::from_utf8(cell).map_err(|_| refuse("is not UTF-8; save the file as that"))?;
        if self.texts.len() == MOST_LABELS {
            return Err(refuse(&format!("is one more than the limit of {MOST_LABELS}")));
        }
        self.places.insert(cell.to_vec(), self.texts.len());
        // A quoted cell doubles its quotes.
        self.texts.push(text.replace("\"\"", "\""));
        Ok(self.texts.len() - 1)
    }

    pub fn has(&self, text: &str) -> bool {
        self.places.contains_key(text.as_bytes())
    }

    pub fn finish(self) -> Vec<String> {
        self.texts
    }
}
