//! Ways to store a list of texts: as they are, or in a code of [pairs].

mod decoder;
mod pairs;

use std::fmt;
use std::sync::Arc;

use decoder::Decoder;

use super::exact::fields;
use super::{Plan, Values, table_plans};
use crate::Target;
use crate::program::{Function, IntType, Keeping, Program, Purpose, Role, Text, Texts};

#[derive(Clone)]
pub(crate) struct TextStore {
    all: Arc<Vec<Text>>,
    /// Where each text starts, and last where they end: among the bytes, or among the symbols.
    starts: Plan,
    decoder: Option<Arc<Decoder>>,
}

impl TextStore {
    /// As one would write it by hand.
    pub fn plain(all: &Arc<Vec<Text>>, target: Target) -> Self {
        Self { all: all.clone(), starts: fields::plain(&pooled_starts(all), target), decoder: None }
    }

    /// The promising ways to keep them as they are. The first is the plain one.
    pub fn pooled(all: &Arc<Vec<Text>>, target: Target) -> Vec<Self> {
        let (plain, starts) = (Self::plain(all, target), pooled_starts(all));
        let plans: Vec<Plan> = table_plans(&starts, &[starts.len()], target);
        [plain.clone()]
            .into_iter()
            .chain(plans.into_iter().map(|starts| Self { starts, ..plain.clone() }))
            .collect()
    }

    /// The promising ways to keep them in a code.
    pub fn encoded(all: &Arc<Vec<Text>>, target: Target) -> Vec<Self> {
        let mut stores: Vec<Self> = Vec::new();
        for code in pairs::promising_codes(all) {
            let decoder = Some(Arc::new(Decoder::new(&code, target)));
            let starts: Values = Arc::new(code.starts.iter().map(|&start| start as i64).collect());
            let store = |starts: Plan| Self { all: all.clone(), starts, decoder: decoder.clone() };
            stores.extend(table_plans(&starts, &[starts.len()], target).into_iter().map(store));
        }
        stores
    }

    /// Adds the list and its helpers, which take and return a `u32`. Returns the list's own helper.
    pub fn add_to(&self, program: &mut Program, purpose: Purpose, are_bytes: bool) -> usize {
        let number = IntType::unsigned(u32::BITS);
        let role =
            Role::new("offsets", "offset", "where each text starts, and where the last one ends");
        let finder: Function = program.function(&[("place", number.interval())], |body, at| {
            self.starts.value(body, role, at)
        });
        let finder: usize =
            program.add(format!("find_{}", purpose.word()), finder.returning(number));
        let (helper, keeping): (usize, Keeping) = match &self.decoder {
            None => (finder, Keeping::Pooled),
            Some(decoder) => {
                let function: Function = program
                    .function(&[("place", number.interval())], |body, at| {
                        decoder.write(body, finder, &at[0])
                    });
                let keeping = Keeping::Encoded { capacity: decoder.capacity };
                (program.add("expand_text", function.returning(number)), keeping)
            }
        };
        program.texts.push(Texts { purpose, all: self.all.clone(), are_bytes, helper, keeping });
        helper
    }
}

/// Each text has a NUL after it.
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
