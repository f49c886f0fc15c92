//! Proves a lookup right on every key of up to 64 bits, without trying each.
//!
//! A search or a dense table takes one path for a long stretch of keys, which [`Bounds`] follows
//! for all of them at once. A hash does not. There each slot is shown to accept one key at most, and
//! as many slots to be in use as keys are listed, so that no other key is accepted.

use super::bounds::Bounds;
use super::determined::Determined;
use super::machine::{Machine, Memory};
use super::{Comparison, Condition, Entry, Expr, Function, Interval, Statement};
use crate::Error;

/// What a hash calls the variable that holds its slot.
pub(crate) const SLOT: &str = "slot";

/// So few keys are quicker to try one by one.
const FEW_KEYS: u128 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub keys: Interval,
    /// Otherwise they have the answer of any key that is not in the table.
    pub is_listed: bool,
}

/// `check_key` is given a stretch's number and one of its keys.
pub(super) fn check(
    memory: Memory<'_>,
    entry: &Entry,
    stretches: &[Stretch],
    mut check_key: impl FnMut(usize, &[i128]) -> Result<(), Error>,
) -> Result<(), Error> {
    let (function, domain) = (entry.first_function(), entry.parameters[0].interval);
    let follow = |next: i128, one: &Stretch| (one.keys.least == next).then_some(one.keys.most + 1);
    let are_all_keys = stretches.iter().try_fold(domain.least, follow) == Some(domain.most + 1);
    if !are_all_keys || entry.row.is_none() || !entry.outputs.iter().all(|output| output.takes_row)
    {
        return Err(Error::Mismatch { arguments: Vec::new() });
    }
    let listed: u128 =
        stretches.iter().filter(|one| one.is_listed).map(|one| one.keys.count()).sum();
    let accepts_only_listed = most_accepted(memory, entry) == Some(listed);
    let is_hashed = function.variables.iter().any(|&(name, _)| name == SLOT);
    if is_hashed && !accepts_only_listed {
        return Err(Error::Mismatch { arguments: Vec::new() });
    }
    let mut bounds = Bounds::new(memory, function);
    for (number, stretch) in stretches.iter().enumerate() {
        // Every key that a hash turns away gets the same row, so one of them shows the answer.
        let is_turned_away = accepts_only_listed && !stretch.is_listed;
        let mut open =
            vec![if is_turned_away { Interval::only(stretch.keys.least) } else { stretch.keys }];
        while let Some(keys @ Interval { least, most }) = open.pop() {
            if keys.count() <= FEW_KEYS {
                (least..=most).try_for_each(|key| check_key(number, &[key]))?;
            } else if bounds.is_constant(function, keys) {
                check_key(number, &[least])?;
            } else {
                let middle = least + (most - least) / 2;
                open.extend([Interval::new(middle + 1, most), Interval::new(least, middle)]);
            }
        }
    }
    Ok(())
}

/// A function that finds a slot from the key, and turns the key away unless the slot has its tag.
struct Hash<'a> {
    slot: usize,
    /// Up to the slot, and from there to the test of the tag.
    of_key: &'a [Statement],
    of_slot: &'a [Statement],
    tag: &'a Expr,
    stored_tag: &'a Expr,
}

/// How many keys at most get past the test of the tag. `None` unless all others safely get one row.
fn most_accepted(memory: Memory<'_>, entry: &Entry) -> Option<u128> {
    let function = entry.first_function();
    let hash = Hash::of(function)?;
    let mut bounds = Bounds::new(memory, function);
    (bounds.variables[0], bounds.scans_arrays) = (entry.parameters[0].interval, true);
    for statement in hash.of_key {
        match statement {
            Statement::Let(variable, value) => bounds.variables[*variable] = bounds.value(value)?,
            Statement::LeaveIf(condition, _) => bounds.assume_not(condition)?,
            Statement::LetBlock(..) => return None,
        }
    }
    let (keys, slots, tags) =
        (bounds.variables[0], bounds.variables[hash.slot], bounds.value(hash.tag)?);
    if !hash.stores_by_slot_alone(function) || hash.key_bits_determined(function) < keys.bits() {
        return None;
    }
    let (mut machine, mut in_use) = (Machine::new(memory, entry), 0);
    'slots: for slot in slots.least..=slots.most {
        machine.variables[hash.slot] = slot;
        for statement in hash.of_slot {
            match statement {
                Statement::Let(variable, value) => {
                    machine.variables[*variable] = machine.value(value)?
                }
                Statement::LeaveIf(condition, _) if machine.holds(condition)? => continue 'slots,
                Statement::LeaveIf(..) => {}
                Statement::LetBlock(..) => return None,
            }
        }
        in_use += u128::from(tags.has(machine.value(hash.stored_tag)?));
    }
    Some(in_use)
}

impl<'a> Hash<'a> {
    fn of(function: &'a Function) -> Option<Self> {
        let statements = &function.block.statements;
        let slot = function.variables.iter().position(|&(name, _)| name == SLOT)?;
        let found = statements
            .iter()
            .position(|one| matches!(one, Statement::Let(id, _) if *id == slot))?;
        let exits = statements.iter().enumerate().filter_map(|(at, statement)| match statement {
            Statement::LeaveIf(condition, row) => Some((at, condition, row.as_constant())),
            _ => None,
        });
        let (test, Condition { left, comparison, right }, row) = exits.clone().next_back()?;
        let is_one_row = row.is_some() && exits.clone().all(|(.., other)| other == row);
        (is_one_row && *comparison == Comparison::Unequal && found < test).then(|| Self {
            slot,
            of_key: &statements[..=found],
            of_slot: &statements[found + 1..test],
            tag: left,
            stored_tag: right,
        })
    }

    fn stores_by_slot_alone(&self, function: &Function) -> bool {
        let mut determined = Determined::new(function.variables.len(), self.slot);
        determined.settle(&definitions(self.of_slot));
        let mut is_all_determined = determined.has(self.stored_tag);
        for statement in self.of_slot {
            statement.walk(&mut |expr| is_all_determined &= determined.has(expr));
        }
        is_all_determined
    }

    /// How many of the key's lowest bits follow from the slot and the tag.
    fn key_bits_determined(&self, function: &Function) -> u32 {
        let mut determined = Determined::new(function.variables.len(), self.slot);
        determined.give(self.tag);
        determined.settle(&definitions(self.of_key));
        determined.low_bits(0)
    }
}

fn definitions(statements: &[Statement]) -> Vec<(usize, &Expr)> {
    let lets = statements.iter().filter_map(|statement| match statement {
        Statement::Let(variable, value) => Some((*variable, value)),
        _ => None,
    });
    lets.collect()
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use crate::Target;
    use crate::layout::whole_bytes;
    use crate::program::*;

    const KEYS: [i128; 3] = [0x1000_0005, 0x5000_0006, 0x9000_0007];

    /// `write` has to give 1 for each of the keys, and 0 for every other.
    fn is_verified(write: impl FnOnce(&mut Body<'_>, &Expr) -> Expr) -> bool {
        let mut program = Program::new(32);
        let parameters = [Parameter::unsigned("key", 0, u32::MAX)];
        let function =
            program.function(&Parameter::intervals(&parameters), |body, key| write(body, &key[0]));
        let mut entry = Entry::get(&mut program, "", &parameters, |_, row| row[0].clone());
        (entry.row, entry.outputs[0].takes_row) =
            (Some(RowFinder { function, absent: None }), true);

        let (mut stretches, mut next) = (Vec::new(), 0);
        for key in KEYS {
            stretches.push(Stretch { keys: Interval::new(next, key - 1), is_listed: false });
            stretches.push(Stretch { keys: Interval::only(key), is_listed: true });
            next = key + 1;
        }
        stretches.push(Stretch { keys: Interval::new(next, u32::MAX), is_listed: false });
        let claim = Claim::everywhere(entry, |_, key| KEYS.contains(&key[0]).into());
        Verified::new(program, vec![Claim { cases: Cases::Keys(stretches), ..claim }]).is_ok()
    }

    /// The top two bits of the product are the slot. The last slot is empty.
    fn is_hash_verified(factor: i128, tag_bits: u32, empty_tag: i64) -> bool {
        let mask: i128 = (1 << tag_bits) - 1;
        let mut tags = vec![empty_tag; 4];
        for key in KEYS {
            tags[((key * factor) >> 30 & 3) as usize] = ((key * factor) & mask) as i64;
        }
        let tags = whole_bytes(&Rc::new(tags), Target::Generic);
        is_verified(|body, key| {
            let mixed = body.bind("mixed", (key * factor) & u32::MAX);
            let tag = body.bind("tag", &mixed & mask);
            let slot = body.define(SLOT, mixed >> 30);
            let stored = tags.item(body, Role::VALUES, slot);
            body.leave_if(tag.differs_from(stored), 0);
            1.into()
        })
    }

    #[test]
    fn a_hash_that_lets_another_key_in_is_a_mismatch() {
        assert!(is_hash_verified(5, 30, 1 << 30));
        assert!(!is_hash_verified(5, 29, 1 << 30), "a bit of the key is never compared");
        assert!(!is_hash_verified(5, 30, 12_345), "the empty slot has some key's tag");
        assert!(!is_hash_verified(5 + (1 << 30) + 1, 30, 1 << 30), "an even factor loses a bit");
    }

    #[test]
    fn one_wrong_key_in_a_wide_gap_is_a_mismatch() {
        let accepting = |keys: &[i128]| {
            is_verified(|body, key| {
                keys.iter().for_each(|&one| body.leave_if(key.equals(one), 1));
                0.into()
            })
        };
        assert!(accepting(&KEYS));
        assert!(!accepting(&[&KEYS[..], &[0xC123_4567]].concat()));
    }
}
