//! The program behind `NAME_entries`, which goes through a map's keys and values in order.
//!
//! A map's own layout cannot be listed: a hash, for one, stores only a part of each key. So the
//! keys and the values are stored once more, by their place, each in its smallest layout.

use std::sync::Arc;

use crate::layout::{self, TextStore, Values};
use crate::lookup::{EntryKeys, EntryList};
use crate::program::{Expr, Function, Getter, Parameter, Program, Role, TextPurpose};
use crate::{Table, Target};

const LISTED_KEYS: Role = Role::new("keys", "listed", "the keys, in order");

impl Table {
    /// Adds the helpers that give the key and the fields at each place. Returns how to get the
    /// keys, and the getter for the values.
    pub(super) fn list_entries(
        &self,
        program: &mut Program,
        target: Target,
    ) -> (EntryList, Getter) {
        let entries: Vec<usize> = self.specification().listed().map(|(entry, _)| entry).collect();
        let place = [Parameter::unsigned("place", 0, entries.len() as u32 - 1)];
        let mut finder = |values: Values, role: Role| -> Function {
            let plans = layout::table_plans(&values, &[values.len()], target);
            let smallest =
                plans.iter().min_by_key(|plan| plan.cost.flash).expect("there is a plan");
            program.function(&Parameter::domains(&place), |body, at| smallest.value(body, role, at))
        };
        let of_fields: Vec<Function> = self
            .fields
            .iter()
            .enumerate()
            .map(|(at, field)| finder(field.values_at(&entries), Role::VALUES.of_field(at)))
            .collect();
        let keys: EntryKeys = match self.axes.text_keys() {
            Some(texts) => {
                let are_bytes: bool =
                    texts.keys.iter().any(|key| std::str::from_utf8(key).is_err());
                let store = TextStore::plain(&texts.keys, target);
                EntryKeys::Texts { helper: store.add_to(program, TextPurpose::Keys, are_bytes) }
            }
            None => {
                let numbers: Values =
                    Arc::new(self.specification().listed().map(|(_, key)| key as i64).collect());
                let function = finder(numbers, LISTED_KEYS).returning(self.axes.parameters[0].ty);
                EntryKeys::Numbers { helper: program.add("find_key", function) }
            }
        };
        let add = |(function, at): (Function, usize)| {
            program.add(program.finder_name(at, "listed"), function)
        };
        let helpers: Vec<usize> = of_fields.into_iter().zip(0..).map(add).collect();
        let getter = Getter::new(program, &place, |body, arguments| {
            body.guard_all(&place, arguments, &body.refusal());
            body.answer(
                helpers.iter().map(|&helper| body.call(helper, arguments)).collect::<Vec<Expr>>(),
            )
        });
        let list = EntryList { count: entries.len(), keys };
        (list, getter.by_place("The value of the key at this place, counted from 0."))
    }
}
