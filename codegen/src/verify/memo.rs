//! Remembers the results of helpers that take one argument, so that each is run once.
//!
//! A lookup of two arguments often passes each through a helper of its own: a clamp, or a curve. Of
//! 4,096 × 4,096 pairs, only 4,096 then give such a helper something new. A helper that takes no
//! text depends on its argument alone, so its result can be used again.

use std::cell::RefCell;

use super::machine::{LoadedProgram, Machine};
use crate::program::Function;

/// A helper has room for so many results. An argument's low bits say which it takes.
const SLOTS: usize = 1 << 16;

/// An argument and its result.
type Remembered = Option<(i32, i64)>;

/// The results so far.
pub(super) struct Memo<'a> {
    loaded: LoadedProgram<'a>,
    machine: RefCell<Machine<'a, i128>>,
    /// The slots of each helper, which are none until its first call.
    slots: RefCell<Vec<Vec<Remembered>>>,
}

impl<'a> Memo<'a> {
    pub fn new(loaded: LoadedProgram<'a>) -> Self {
        let slots = RefCell::new(vec![Vec::new(); loaded.program.helpers.len()]);
        Self { loaded, machine: RefCell::new(Machine::new(loaded)), slots }
    }

    /// The result of a helper that has one parameter. `None` if the run fails, or the helper or its
    /// numbers do not suit a memo.
    #[inline]
    pub fn result(&self, helper: usize, argument: i128) -> Option<i128> {
        let (key, mut all) = (i32::try_from(argument).ok()?, self.slots.borrow_mut());
        let slot: usize = key as usize % SLOTS;
        if let Some(&Some((_, result))) =
            all[helper].get(slot).filter(|one| one.is_some_and(|(known, _)| known == key))
        {
            return Some(result.into());
        }
        let function: &Function = &self.loaded.program.helpers[helper].function;
        let is_suited: bool = function.text.is_none() && super::takes_argument(function, argument);
        let result: i128 =
            is_suited.then(|| self.machine.borrow_mut().call_helper(helper, &[argument]))??;
        all[helper].resize(SLOTS, None);
        all[helper][slot] = result.try_into().ok().map(|result| (key, result));
        Some(result)
    }
}
