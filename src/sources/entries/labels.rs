//! The labels of an enum, numbered in the order in which they first appear.
//!
//! The cells `idle`, `busy`, `idle` are stored as 0, 1, 0. If the source has an enum of its own,
//! such as `enum { idle = 5, busy }`, the generated one keeps those numbers, which `own_numbers`
//! finds.

use std::collections::{BTreeMap, HashMap};

use dabiao_codegen::builder::MAX_LABELS;

use super::Elements;
use crate::options::{Message, message};
use crate::sources::{Spec, bail};
use crate::text::Quoted;

/// Interns labels.
#[derive(Default)]
pub(in crate::sources) struct Labels {
    pub texts: Vec<String>,
    places: HashMap<Vec<u8>, usize>,
}

impl Labels {
    /// The label's position in `texts`, to which it is added if it is new.
    pub fn place_of(&mut self, cell: &[u8]) -> Result<usize, Message> {
        if let Some(&place) = self.places.get(cell) {
            return Ok(place);
        }
        let label = Quoted(cell);
        let text: &str = std::str::from_utf8(cell)
            .map_err(|_| message!("the label {label} is not UTF-8; save the file as that"))?;
        if self.texts.len() == MAX_LABELS {
            bail!("the label {label} is one more than the limit of {MAX_LABELS}");
        }
        self.places.insert(cell.to_vec(), self.texts.len());
        self.texts.push(text.to_owned());
        Ok(self.texts.len() - 1)
    }
}

/// The number of each label in the user's enum. A label that has none there gets the least that is
/// free. Empty if the numbers just count from 0.
pub(super) fn own_numbers(labels: &[String], elements: &dyn Elements) -> Result<Vec<i32>, Message> {
    let way_out = || message!("leave out {} to get the numbers", Spec::LABELS);
    let mut owners: BTreeMap<i32, &str> = BTreeMap::new();
    let mut own: Vec<Option<i32>> = Vec::new();
    for label in labels {
        let too_large = |_| {
            message!("the number of `{label}` does not fit in an enum of 32 bits; {}", way_out())
        };
        let number: Option<i32> =
            elements.number_of(label).map(i32::try_from).transpose().map_err(too_large)?;
        if let Some((number, other)) =
            number.and_then(|one| Some((one, owners.insert(one, label)?)))
        {
            bail!(
                "`{other}` and `{label}` are both {number}, but the labels make one enum; {}",
                way_out()
            );
        }
        own.push(number);
    }
    let mut free = (0..).filter(|number| !owners.contains_key(number));
    let numbers: Vec<i32> = own.iter().filter_map(|own| own.or_else(|| free.next())).collect();
    Ok(if numbers.iter().copied().eq(0..labels.len() as i32) { Vec::new() } else { numbers })
}
