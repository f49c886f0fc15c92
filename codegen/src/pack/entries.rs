//! A map's keys and values by their place, for a caller that goes through them.

use std::rc::Rc;

use crate::layout::{self, TextStore, Values};
use crate::lookup::{EntryKeys, EntryList};
use crate::program::{Expr, Function, Getter, Interval, Parameter, Program, Purpose, Role};
use crate::table::Field;
use crate::verify::{Beyond, Claim, Proof, Verified};
use crate::{Error, Table, Target};

const LISTED_KEYS: Role = Role::new("listed", "listed", "the keys, in order");

impl Table {
    /// Adds the helpers for the keys. Those for the values are behind the getter that is claimed.
    pub(super) fn list_entries(
        &self,
        program: &mut Program,
        target: Target,
    ) -> (EntryList, Claim<'_>) {
        let entries: Vec<usize> = self.listed().map(|(entry, _)| entry).collect();
        let place = [Parameter::unsigned("place", 0, entries.len() as u32 - 1)];
        let mut finder = |values: Values, role: Role| -> Function {
            let plans = layout::table_plans(&values, &[values.len()], target);
            let smallest =
                plans.iter().min_by_key(|plan| plan.cost.flash).expect("there is a plan");
            program.function(&Parameter::domains(&place), |body, at| smallest.value(body, role, at))
        };
        let of_fields: Vec<Function> =
            self.fields.iter().map(|field| finder(field.picked(&entries), Role::VALUES)).collect();
        let keys: EntryKeys = match self.axes.text_keys() {
            Some(texts) => {
                let are_bytes: bool =
                    texts.keys.iter().any(|key| std::str::from_utf8(key).is_err());
                let store = TextStore::plain(&texts.keys, target);
                EntryKeys::Texts { helper: store.add_to(program, Purpose::Keys, are_bytes) }
            }
            None => {
                let numbers: Values = Rc::new(self.listed().map(|(_, key)| key as i64).collect());
                let function = finder(numbers, LISTED_KEYS).returning(self.axes.parameters[0].ty);
                EntryKeys::Numbers { helper: program.add("find_key", function) }
            }
        };
        let add = |(function, number): (Function, usize)| {
            program.add(format!("find_listed{number}"), function)
        };
        let helpers: Vec<usize> = of_fields.into_iter().zip(1..).map(add).collect();
        let getter = Getter::new(program, &place, |body, arguments| {
            body.guard_all(&place, arguments, &body.refusal());
            body.answer(
                helpers.iter().map(|&helper| body.call(helper, arguments)).collect::<Vec<Expr>>(),
            )
        });
        let list = EntryList { count: entries.len(), keys };
        let judge = move |place: usize, _: &[i128], answer: &[i128]| {
            let result = |field: &Field| field.result(field.values[entries[place]]);
            self.fields.iter().map(result).eq(answer.iter().copied())
        };
        let getter: Getter = getter.by_place("The value of the key at this place, counted from 0.");
        let (proof, beyond) = (Proof::EveryPoint, Beyond::Answers(Vec::new()));
        (list, Claim { getter, judge: Box::new(judge), proof, beyond })
    }

    pub(super) fn check_listed_keys(
        &self,
        verified: &Verified,
        list: EntryList,
    ) -> Result<(), Error> {
        match list.keys {
            EntryKeys::Numbers { helper } => {
                verified.check_helper(helper, self.listed().map(|(_, key)| key))
            }
            EntryKeys::Texts { .. } => Ok(()),
        }
    }

    /// Each key's entry, and the key itself if it is a number.
    fn listed(&self) -> impl Iterator<Item = (usize, i128)> {
        let keys_of =
            |entry: usize| self.axes.runs().map_or(Interval::only(0), |runs| runs.0[entry]);
        let entries = (0..self.fields[0].values.len()).map(move |entry| (entry, keys_of(entry)));
        entries.flat_map(|(entry, keys)| (keys.least..=keys.most).map(move |key| (entry, key)))
    }
}
