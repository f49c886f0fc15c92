//! Proves that a perfect hash accepts its listed keys and no others.
//!
//! Each slot is shown to accept one key at most. As many slots are in use as keys are listed, and
//! every listed key is accepted, so none is left for another key.

pub(super) mod determined_bits;

use determined_bits::DeterminedBits;

use super::machine::{Flow, LoadedProgram, Machine};
use super::outside::sole_callee;
use crate::program::{Comparison, Condition, Expr, Function, Getter, Interval, Statement};

/// A function that finds a slot from the key, and turns the key away unless the slot has its tag.
struct HashShape<'a> {
    function: &'a Function,
    slot: usize,
    /// The steps up to the slot, and those from there to the test of the tag.
    of_key: &'a [Statement],
    of_slot: &'a [Statement],
    /// Both of those, and that test.
    up_to_acceptance: &'a [Statement],
    tag: &'a Expr,
    stored_tag: &'a Expr,
}

/// Whether all other keys safely get one and the same answer. `slot` is a variable of the helper
/// that the getter gives its key to.
pub(super) fn accepts_only(
    loaded: LoadedProgram<'_>,
    getter: &Getter,
    slot: usize,
    listed: impl Iterator<Item = i128>,
) -> bool {
    let finder = sole_callee(&getter.function, 0).map(|helper| &loaded.program.helpers[helper]);
    let Some(hash) = finder.and_then(|finder| HashShape::of(&finder.function, slot)) else {
        return false;
    };
    let mut machine: Machine<'_, i128> = Machine::new(loaded);
    let mut count: u128 = 0;
    for key in listed {
        machine.enter(hash.function, &[key]);
        let Some(Flow::Continues) = machine.run(hash.up_to_acceptance) else { return false };
        count += 1;
    }
    hash.most_accepted(loaded, getter.parameters[0].domain) == Some(count)
}

impl<'a> HashShape<'a> {
    /// `None` unless all its exits give one constant, and the last of them tests the tag.
    fn of(function: &'a Function, slot: usize) -> Option<Self> {
        let statements: &[Statement] = &function.block.statements;
        let defines_slot = |one: &Statement| matches!(one, Statement::Let(id, _) if *id == slot);
        let found: usize = statements.iter().position(defines_slot)?;
        let exits = statements.iter().enumerate().filter_map(|(at, statement)| match statement {
            Statement::LeaveIf(condition, row) => Some((at, condition, row.as_constant())),
            _ => None,
        });
        let (test, Condition { left, comparison, right }, row) = exits.clone().next_back()?;
        let is_one_row: bool = row.is_some() && exits.clone().all(|(.., other)| other == row);
        let is_plain = |one: &Statement| matches!(one, Statement::Let(..) | Statement::LeaveIf(..));
        let is_straight_line: bool = statements[..test].iter().all(is_plain);
        let is_hash: bool = is_one_row && is_straight_line && *comparison == Comparison::Unequal;
        (is_hash && found < test).then(|| Self {
            function,
            slot,
            of_key: &statements[..=found],
            of_slot: &statements[found + 1..test],
            up_to_acceptance: &statements[..=test],
            tag: left,
            stored_tag: right,
        })
    }

    /// How many keys at most get past the test of the tag. `None` unless the steps up to there are
    /// safe for all keys.
    fn most_accepted(&self, loaded: LoadedProgram<'_>, all_keys: Interval) -> Option<u128> {
        let mut bounds: Machine<'_, Interval> = Machine::new(loaded);
        bounds.scans_arrays = true;
        bounds.enter(self.function, &[all_keys]);
        for statement in self.of_key {
            match statement {
                Statement::LeaveIf(condition, _) => _ = bounds.assume(condition, false)?,
                definition => _ = bounds.run(std::slice::from_ref(definition))?,
            }
        }
        let (keys, slots) = (*bounds.variable(0), *bounds.variable(self.slot));
        let tags: Interval = bounds.value(self.tag)?;
        if !self.stores_by_slot_alone() || self.key_bits_determined() < keys.bits() {
            return None;
        }
        let mut machine: Machine<'_, i128> = Machine::new(loaded);
        machine.enter(self.function, &[]);
        let mut in_use: u128 = 0;
        for slot in slots.least..=slots.most {
            *machine.variable(self.slot) = slot;
            if let Flow::Continues = machine.run(self.of_slot)? {
                in_use += u128::from(tags.has(machine.value(self.stored_tag)?));
            }
        }
        Some(in_use)
    }

    fn stores_by_slot_alone(&self) -> bool {
        let mut determined = DeterminedBits::new(self.function.variables.len(), self.slot);
        determined.propagate(&definitions(self.of_slot));
        let mut is_all_determined: bool = determined.has(self.stored_tag);
        for statement in self.of_slot {
            statement.walk(&mut |expr| is_all_determined &= determined.has(expr));
        }
        is_all_determined
    }

    /// How many of the key's lowest bits follow from the slot and the tag.
    fn key_bits_determined(&self) -> u32 {
        let mut determined = DeterminedBits::new(self.function.variables.len(), self.slot);
        determined.assume(self.tag);
        determined.propagate(&definitions(self.of_key));
        determined.low_bits(0)
    }
}

fn definitions(statements: &[Statement]) -> Vec<(usize, &Expr)> {
    statements.iter().filter_map(Statement::as_let).collect()
}
