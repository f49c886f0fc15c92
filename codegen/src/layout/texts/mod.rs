//! Ways to store a list of texts, such as a table's values or its labels.
//!
//! The rest of a lookup deals only in a text's number. The texts themselves lie end to end, and a
//! sequence of offsets says where each starts. Those offsets get a layout like any other sequence.
//!
//! ```text
//! texts    "on", "off"
//! bytes    o n NUL o f f NUL
//! starts   0 3 7
//! ```
//!
//! Texts that are *pooled* in this way are returned in place. Those that are *encoded* are
//! compressed by [`pairs`], and the [`decoder`] expands one at a time into the caller's buffer.

mod decoder;
mod pairs;

use std::fmt;
use std::sync::Arc;

use decoder::Decoder;

use super::exact::fields;
use super::{Plan, Values, table_plans};
use crate::Target;
use crate::program::{Function, IntType, Program, Role, Text, TextPurpose, TextStorage, Texts};

/// One way to store a list of texts.
#[derive(Clone)]
pub(crate) struct TextStore {
    all: Arc<Vec<Text>>,
    /// Where each text starts, and last where they end: among the bytes, or among the symbols.
    starts: Plan,
    /// `None` if the texts are stored as they are.
    decoder: Option<Arc<Decoder>>,
}

impl TextStore {
    /// The pool and the plain offsets that one would write by hand.
    pub fn plain(all: &Arc<Vec<Text>>, target: Target) -> Self {
        Self { all: all.clone(), starts: fields::plain(&pooled_starts(all), target), decoder: None }
    }

    /// The promising ways to store the texts as they are. The first is the plain one.
    pub fn pooled(all: &Arc<Vec<Text>>, target: Target) -> Vec<Self> {
        let (plain, starts) = (Self::plain(all, target), pooled_starts(all));
        let plans: Vec<Plan> = table_plans(&starts, &[starts.len()], target);
        [plain.clone()]
            .into_iter()
            .chain(plans.into_iter().map(|starts| Self { starts, ..plain.clone() }))
            .collect()
    }

    /// The promising ways to store the texts compressed.
    pub fn encoded(all: &Arc<Vec<Text>>, target: Target) -> Vec<Self> {
        let mut stores: Vec<Self> = Vec::new();
        for grammar in pairs::promising_grammars(all) {
            let decoder = Some(Arc::new(Decoder::new(&grammar, target)));
            let starts: Values =
                Arc::new(grammar.starts.iter().map(|&start| start as i64).collect());
            let store = |starts: Plan| Self { all: all.clone(), starts, decoder: decoder.clone() };
            stores.extend(table_plans(&starts, &[starts.len()], target).into_iter().map(store));
        }
        stores
    }

    /// Adds the list and its helpers to a program. Returns the number of the helper that takes a
    /// text's place, and gives its start in the pool or expands it. Helpers take and return a
    /// `u32`.
    pub fn add_to(&self, program: &mut Program, purpose: TextPurpose, are_bytes: bool) -> usize {
        let number = IntType::unsigned(u32::BITS);
        let role =
            Role::new("offsets", "offset", "where each text starts, and where the last one ends");
        let others_steps: Option<Vec<String>> = program.steps.as_mut().map(std::mem::take);
        let finder: Function = program.function(&[("place", number.interval())], |body, at| {
            self.starts.value(body, role, at)
        });
        let steps: Vec<String> =
            std::mem::replace(&mut program.steps, others_steps).unwrap_or_default();
        let finder: usize =
            program.add(format!("find_{}", purpose.word()), finder.returning(number));
        let (helper, storage): (usize, TextStorage) = match &self.decoder {
            None => (finder, TextStorage::Pooled),
            Some(decoder) => {
                let function: Function = program
                    .function(&[("place", number.interval())], |body, at| {
                        decoder.write(body, finder, &at[0])
                    });
                let storage = TextStorage::Encoded { capacity: decoder.capacity };
                (program.add("expand_text", function.returning(number)), storage)
            }
        };
        program.texts.push(Texts {
            purpose,
            all: self.all.clone(),
            are_bytes,
            helper,
            storage,
            steps,
        });
        helper
    }
}

/// Where each text starts, and where the last ends, with a NUL after each.
fn pooled_starts(all: &[Text]) -> Values {
    let ends = all.iter().scan(0, |end: &mut i64, text: &Text| {
        *end += text.len() as i64 + 1;
        Some(*end)
    });
    Arc::new([0].into_iter().chain(ends).collect())
}

impl fmt::Display for TextStore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.decoder {
            None => write!(formatter, "texts({})", self.starts),
            Some(decoder) => write!(formatter, "{decoder}({})", self.starts),
        }
    }
}
