//! Proves that a perfect hash accepts its listed keys and no others, by counting.
//!
//! A hash sends neighbouring keys to unrelated slots, so intervals of keys get nowhere. The proof
//! instead requires the helper that finds a key to have this shape:
//!
//! ```text
//! definitions and exits                      from the key
//! let slot = …
//! definitions and exits                      from the slot alone
//! leave with ABSENT if tag != stored_tag     every exit gives the same ABSENT
//! …                                          the key is accepted
//! ```
//!
//! It then shows, from the helper's own steps:
//!
//! 1. The steps up to the test of the tag are safe for every key. Those before the slot are run on
//!    intervals, and those after it at every slot.
//! 2. The stored tag depends on the slot alone, and the slot and the tag together [determine the
//!    key](determined_bits). So each slot accepts at most one key.
//! 3. Every listed key is accepted. Each is run.
//! 4. As many slots are *in use* as keys are listed. A slot is in use unless it takes an exit, or
//!    stores a tag that no key can have.
//!
//! By the pigeonhole principle, the listed keys take up all the slots in use, and none is left for
//! another key. Every other key leaves with `ABSENT`. The getter sees the key only through this
//! helper, so all those keys have the same answer. `claim` checks that answer, and those of the
//! listed keys.

pub(super) mod determined_bits;

use determined_bits::DeterminedBits;

use super::machine::{Flow, LoadedProgram, Machine};
use super::outside::sole_callee;
use crate::program::{Comparison, Condition, Expr, Function, Getter, Interval, Statement};

/// The parts of a function that finds a slot from the key, and rejects the key unless the slot
/// stores its tag.
struct HashShape<'a> {
    function: &'a Function,
    /// The variable that holds the slot.
    slot: usize,
    /// The statements up to the slot's definition, which is included.
    of_key: &'a [Statement],
    /// The statements between the slot's definition and the test of the tag.
    of_slot: &'a [Statement],
    /// All the statements up to the test of the tag, which is included.
    up_to_acceptance: &'a [Statement],
    tag: &'a Expr,
    stored_tag: &'a Expr,
}

/// Whether exactly the `listed` keys are accepted, and all others safely get one and the same
/// answer. `slot` is a variable of the helper that the getter gives its key to.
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
    /// Takes a function apart. `None` unless all its exits give one constant, the last of them
    /// tests for inequality, and only definitions and exits come before that.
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

    /// An upper bound on how many keys get past the test of the tag: the number of slots in use.
    /// `None` unless steps 1 and 2 of the argument succeed.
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
        // Keys that lie within 2^n consecutive numbers are told apart by their lowest n bits.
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

    /// Whether the stored tag, and every step between the slot and the test, depends on nothing but
    /// the slot.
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

/// Each variable that these statements define, with its value.
fn definitions(statements: &[Statement]) -> Vec<(usize, &Expr)> {
    statements.iter().filter_map(Statement::as_let).collect()
}
