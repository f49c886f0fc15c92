//! Binary search in a sorted array, in a number of steps that does not depend on the key.
//!
//! This is the branch-free form of predecessor search. It keeps a window's start, `low`, and its
//! length, `count`. A comparison only decides whether `low` moves, and `count` shrinks the same way
//! for every key. The steps can therefore be unrolled, and each can be a conditional move.
//!
//! ```text
//! items  3 8 15 21 40, and the key 20
//!
//! low  count  middle
//!   0      5       2   15 <= 20, so low becomes 2
//!   2      3       3   21 > 20
//!   2      2       3   21 > 20
//!   2      1           the answer is place 2
//! ```
//!
//! A [`Narrowing`] may come first, to shorten the window. Maps use this search to find a key's run,
//! and approximations to find an argument's segment.

use std::sync::Arc;

use super::Values;
use super::exact::fields;
use super::narrowing::Narrowing;
use crate::Target;
use crate::program::{Array, Body, Expr, Interval, Role};

/// A sorted array, and the form of the code that searches it.
#[derive(Clone)]
pub(super) struct SortedArray {
    items: Values,
    array: Arc<Array>,
    /// Whether the steps are a loop, or unrolled. A loop is the smaller from about three steps up,
    /// and on a small core is always the slower.
    is_looped: bool,
    narrowing: Option<Narrowing>,
}

impl SortedArray {
    /// The forms of search that are worth pricing: unrolled, and a loop where that can be the
    /// smaller. Compilers for large cores turn unrolled steps into branches, so there only the loop
    /// is offered.
    pub fn variants(items: &Values, target: Target) -> Vec<Self> {
        let array = Arc::new(fields::plain_array(items.clone()));
        let ways: &[bool] = match items.len() {
            3.. if target.predicts_branches() => &[true],
            5.. => &[false, true],
            _ => &[false],
        };
        let way = |&is_looped: &bool| Self {
            items: items.clone(),
            array: array.clone(),
            is_looped,
            narrowing: None,
        };
        ways.iter().map(way).collect()
    }

    /// The same search, within the window that `narrowing` gives.
    pub fn after(&self, narrowing: &Narrowing) -> Self {
        let is_looped: bool = self.is_looped && narrowing.window() > 2;
        Self { narrowing: Some(narrowing.clone()), is_looped, ..self.clone() }
    }

    /// The name in reports, such as `indexed-unrolled-search`.
    pub fn name(&self) -> String {
        let before = self.narrowing.iter().map(Narrowing::name);
        let words = before.chain((!self.is_looped).then_some("unrolled")).chain(["search"]);
        words.collect::<Vec<&str>>().join("-")
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Writes the search. Returns the place of the last item that is at most `key`, or 0 if there
    /// is none.
    pub fn predecessor(&self, body: &mut Body<'_>, role: Role, key: &Expr) -> Expr {
        let (mut low, mut count): (Expr, usize) = match &self.narrowing {
            Some(narrowing) => (narrowing.start(body, role, key, self.len()), narrowing.window()),
            None => (0.into(), self.len()),
        };
        if self.is_looped {
            return self.place_by_loop(body, role, key, low, count);
        }
        while count > 1 {
            let middle = body.bind("middle", &low + count / 2);
            let is_reached = key.is_at_least(self.item(body, role, &middle));
            low = body.select("low", is_reached, middle, low);
            count -= count / 2;
        }
        low
    }

    /// Writes the search of `window` items from `first` on, as a loop.
    fn place_by_loop(
        &self,
        body: &mut Body<'_>,
        role: Role,
        key: &Expr,
        first: Expr,
        window: usize,
    ) -> Expr {
        let (places, key) = (Interval::below(self.len()), body.bind("sought", key.clone()));
        let low = body.variable("low", places, first);
        let count = body.variable("count", Interval::new(1, window as i128), window.into());
        body.repeat(count.is_above(1), Interval::below(window).bits(), |body| {
            let half = body.define("half", &count >> 1);
            let middle = body.define("middle", (&low + &half).within(places));
            let is_reached = key.is_at_least(self.item(body, role, &middle));
            body.assign(&low, body.choice(is_reached, middle, &low));
            body.assign(&count, &count - half);
        });
        low
    }

    /// Reads the item at `place`. A constant place needs no read.
    pub fn item(&self, body: &mut Body<'_>, role: Role, place: &Expr) -> Expr {
        match place.as_constant() {
            Some(place) => self.items[place as usize].into(),
            None => body.read(role.item, &self.array, role, &(place * self.array.window)),
        }
    }
}
