//! Finds a key's place among sorted items, in a number of steps that does not depend on the key.

use std::sync::Arc;

use super::Values;
use super::exact::fields;
use super::narrowing::Narrowing;
use crate::Target;
use crate::program::{Array, Body, Expr, Interval, Role};

#[derive(Clone)]
pub(super) struct Sorted {
    items: Values,
    array: Arc<Array>,
    /// A loop is the smaller from about three steps up, and on a small core the slower always.
    is_looped: bool,
    narrowing: Option<Narrowing>,
}

impl Sorted {
    /// Written out, and as a loop where that can be the smaller. Compilers for large cores make
    /// branches of steps that are written out, so there only the loop is offered.
    pub fn both_ways(items: &Values, target: Target) -> Vec<Self> {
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

    pub fn after(&self, narrowing: &Narrowing) -> Self {
        let is_looped: bool = self.is_looped && narrowing.window() > 2;
        Self { narrowing: Some(narrowing.clone()), is_looped, ..self.clone() }
    }

    pub fn name(&self) -> String {
        let before = self.narrowing.iter().map(Narrowing::name);
        let words = before.chain((!self.is_looped).then_some("unrolled")).chain(["search"]);
        words.collect::<Vec<&str>>().join("-")
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The place of the last item that is at most `key`, or else 0.
    pub fn place_of(&self, body: &mut Body<'_>, role: Role, key: &Expr) -> Expr {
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

    /// The same steps, whose number depends on the length alone.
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

    pub fn item(&self, body: &mut Body<'_>, role: Role, place: &Expr) -> Expr {
        match place.as_constant() {
            Some(place) => self.items[place as usize].into(),
            None => body.read(role.item, &self.array, role, &(place * self.array.window)),
        }
    }
}
