//! Proves that a lookup by text finds its keys, and takes every other text for absent.
//!
//! The lookup has a helper, the *finder*, that hashes the text to a slot, and compares the text
//! with the key that is stored there. The outcome of that comparison is the *verdict*. From the
//! slot and the verdict the finder makes a *row*, and from the row alone the getter makes its
//! answer. [`finder`] checks that the program has this shape.
//!
//! Nothing is assumed of the hash: any text may come to any slot. Four things are shown:
//!
//! 1. For each length, the steps up to the verdict are safe, whatever the bytes and the slot. They
//!    are run on intervals.
//! 2. At each slot, the verdict is "absent" for any text but one listed key. The comparison is run
//!    once for each slot, on [values that stand for every text](byte_trace) of that key's length.
//! 3. That verdict gives the same row at every slot, as do the finder's early exits, and that row
//!    gives the answer for an absent key.
//! 4. Each listed key gives its own answer, in every spelling. If case is ignored, one run covers
//!    all its spellings.
//!
//! So a text is either a spelling of a listed key, and right by 4, or it is absent by 2, and right
//! by 3. Texts that are shorter or longer than all keys are outside the getter's domain, and are
//! covered by [`outside`](super::outside).

mod byte_trace;
mod finder;

use std::slice;

use byte_trace::ByteTrace;
use finder::{FinderShape, StepKind};

use super::claim::Oracle;
use super::machine::{Flow, LoadedProgram, Machine};
use super::values::MachineValue;
use crate::program::{Getter, Interval, Statement, Text, TextKeys};

/// The results of the steps that depend on the slot alone, over all slots.
struct SlotValues {
    /// The slots that a text may come to.
    all: Interval,
    /// For each variable, the interval of its values at all slots.
    hulls: Vec<Interval>,
}

impl TextKeys {
    /// Carries out the whole argument, and returns `None` if any of it fails. The oracle is given a
    /// key's place, or for any other text the place after the last.
    pub(super) fn prove(
        &self,
        loaded: LoadedProgram<'_>,
        getter: &Getter,
        oracle: &mut Oracle<'_>,
    ) -> Option<()> {
        self.check_listed(loaded, getter, oracle)?;
        let [length] = getter.parameters[..] else { return None };
        // The empty text has no bytes to compare, so it must be a key, or lie outside the domain.
        if length.domain.has(0) && !self.keys.contains(&Text::new()) {
            return None;
        }
        let lengths = Interval::new(length.domain.least.max(1), length.domain.most);
        if lengths.most == 0 {
            return Some(());
        }
        if let Some(answer) = answer_to_any_text(loaded, getter, lengths) {
            return oracle(self.keys.len(), &[], &answer).then_some(());
        }
        let finder: FinderShape<'_> = FinderShape::of(loaded, getter, lengths)?;
        let (slots, compared_lengths) = check_safety(loaded, &finder, lengths)?;
        let absent_row: i128 = self.check_slots(loaded, &finder, &slots, &compared_lengths)?;
        let answer: Vec<i128> = finder.answer_for_row(loaded, absent_row)?;
        (finder.leaves_only_with(absent_row) && oracle(self.keys.len(), &[], &answer)).then_some(())
    }

    /// Step 4: runs each listed key, in all its spellings at once.
    fn check_listed(
        &self,
        loaded: LoadedProgram<'_>,
        getter: &Getter,
        oracle: &mut Oracle<'_>,
    ) -> Option<()> {
        let mut machine: Machine<'_, ByteTrace> = Machine::new(loaded);
        for (place, key) in self.keys.iter().enumerate() {
            machine.text.clear();
            machine.text.extend(ByteTrace::spellings_of(key, self.ignores_case));
            let length = ByteTrace::exactly(key.len() as i128);
            let answer: &[ByteTrace] = machine.answer(&getter.function, &[length])?;
            let answer: Vec<i128> =
                answer.iter().map(|one| one.as_fixed()).collect::<Option<_>>()?;
            oracle(place, &[], &answer).then_some(())?;
        }
        Some(())
    }

    /// Steps 2 and 3: shows that each slot accepts only a listed key, and returns the row that all
    /// slots give for any other text.
    fn check_slots(
        &self,
        loaded: LoadedProgram<'_>,
        finder: &FinderShape<'_>,
        slots: &SlotValues,
        compared_lengths: &[i128],
    ) -> Option<i128> {
        let mut machine: Machine<'_, ByteTrace> = Machine::new(loaded);
        let mut absent_row: Option<i128> = None;
        for (slot, key) in (slots.all.least..).zip(self.keys_by_slot(loaded, finder, slots)?) {
            machine.text.clear();
            machine.text.extend(ByteTrace::any_text_against(key, self.ignores_case));
            machine.enter(finder.function, &[ByteTrace::exactly(key.len() as i128)]);
            for &(statement, step) in &finder.steps {
                match (step, statement) {
                    (StepKind::Exit, _) => {}
                    (StepKind::Slot, &Statement::Let(id, _)) => {
                        *machine.variable(id) = ByteTrace::exactly(slot)
                    }
                    // A step of the hash may read an array at a place that is not known.
                    (StepKind::FromText, Statement::Let(id, value)) => {
                        *machine.variable(*id) = machine.value(value).unwrap_or(ByteTrace::UNKNOWN)
                    }
                    _ => _ = machine.run(slice::from_ref(statement))?,
                }
            }
            // A text of another length must be rejected too: by a test against the slot's stored
            // length, or because only one length gets this far.
            let has_its_length: bool = match finder.stored_length {
                Some(stored) => machine.value(stored)?.as_fixed() == Some(key.len() as i128),
                None => compared_lengths == [key.len() as i128],
            };
            let has_its_bytes: bool = machine.value(finder.differences)?.matches_every_byte();
            let row: i128 = finder.row_if_absent(&mut machine)?.as_fixed()?;
            (has_its_length && has_its_bytes && *absent_row.get_or_insert(row) == row)
                .then_some(())?;
        }
        absent_row
    }

    /// The key that each slot is expected to hold, found by hashing the keys. One that no key
    /// reaches is expected to hold the first. A wrong guess could only make the proof fail.
    fn keys_by_slot(
        &self,
        loaded: LoadedProgram<'_>,
        finder: &FinderShape<'_>,
        slots: &SlotValues,
    ) -> Option<Vec<&Text>> {
        let hashed = self.keys.iter().filter(|key| !key.is_empty());
        let mut keys: Vec<&Text> = vec![hashed.clone().next()?; slots.all.count() as usize];
        let Some(slot) = finder.slot else { return Some(keys) };
        let mut machine: Machine<'_, i128> = Machine::new(loaded);
        for key in hashed {
            machine.text.clear();
            machine.text.extend(key.iter().map(|&byte| i128::from(byte)));
            machine.enter(finder.function, &[key.len() as i128]);
            machine.run(finder.up_to_slot())?;
            *keys.get_mut(usize::try_from(*machine.variable(slot) - slots.all.least).ok()?)? = key;
        }
        Some(keys)
    }
}

/// The one answer for all texts of these lengths, if the getter gives it without reading a byte.
fn answer_to_any_text(
    loaded: LoadedProgram<'_>,
    getter: &Getter,
    lengths: Interval,
) -> Option<Vec<i128>> {
    let mut bounds: Machine<'_, Interval> = Machine::new(loaded);
    let answer: &[Interval] = bounds.answer(&getter.function, &[lengths])?;
    answer.iter().map(|number| (number.count() == 1).then_some(number.least)).collect()
}

/// Step 1: runs the finder for each length, on any bytes. Returns the slots that texts can come to,
/// and the lengths that get as far as the slot.
fn check_safety(
    loaded: LoadedProgram<'_>,
    finder: &FinderShape<'_>,
    lengths: Interval,
) -> Option<(SlotValues, Vec<i128>)> {
    let mut bounds: Machine<'_, Interval> = Machine::new(loaded);
    bounds.scans_arrays = true;
    let start = |bounds: &mut Machine<'_, Interval>, length: i128| {
        bounds.text.resize(length as usize, Interval::new(0, u8::MAX));
        bounds.enter(finder.function, &[Interval::only(length)]);
        bounds.run(finder.up_to_slot())
    };
    let (mut all, mut compared_lengths) = (Interval::NONE, Vec::<i128>::new());
    for length in lengths.least..=lengths.most {
        if let Flow::Continues = start(&mut bounds, length)? {
            all = all.union(finder.slot.map_or(Interval::only(0), |slot| *bounds.variable(slot)));
            compared_lengths.push(length);
        }
    }
    let slots: SlotValues = SlotValues::new(loaded, finder, all)?;
    for &length in &compared_lengths {
        start(&mut bounds, length)?;
        for &(statement, step) in &finder.steps[finder.up_to_slot().len()..] {
            match (step, statement) {
                (StepKind::FromSlot, &Statement::Let(id, _)) => {
                    *bounds.variable(id) = slots.hulls[id]
                }
                (StepKind::Exit, Statement::LeaveIf(test, _)) => {
                    bounds.value(&test.left).and(bounds.value(&test.right))?;
                }
                _ => _ = bounds.run(slice::from_ref(statement))?,
            }
        }
        bounds.value(finder.tested)?;
    }
    Some((slots, compared_lengths))
}

impl SlotValues {
    /// Runs the steps that depend on the slot alone at each of these slots, which shows that they
    /// are safe. `None` if one is not, or if there is no slot.
    fn new(loaded: LoadedProgram<'_>, finder: &FinderShape<'_>, all: Interval) -> Option<Self> {
        let mut hulls: Vec<Interval> = vec![Interval::NONE; finder.function.variables.len()];
        let mut machine: Machine<'_, i128> = Machine::new(loaded);
        machine.enter(finder.function, &[]);
        for slot in all.least..=all.most {
            for &(statement, step) in &finder.steps {
                if let (StepKind::Slot | StepKind::FromSlot, &Statement::Let(id, ref value)) =
                    (step, statement)
                {
                    let value: i128 =
                        if step == StepKind::Slot { slot } else { machine.value(value)? };
                    *machine.variable(id) = value;
                    hulls[id] = hulls[id].union(Interval::only(value));
                }
            }
        }
        (all != Interval::NONE).then_some(Self { all, hulls })
    }
}
