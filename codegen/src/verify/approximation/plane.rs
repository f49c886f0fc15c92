//! The two axes of a table, and how its pairs of arguments are numbered.
//!
//! An approximation knows a pair by its *place* in row-major order. For x from 10 to 19 and y from
//! −2 to 2, the pair (11, 0) has the place 1 · 5 + 2 = 7.

use crate::program::Interval;

/// The domains of two whole arguments.
#[derive(Clone)]
pub(crate) struct Plane {
    pub axes: [Interval; 2],
    /// What a message calls each argument.
    pub names: [String; 2],
}

impl Plane {
    pub fn place(&self, [x, y]: [i128; 2]) -> i128 {
        let [rows, columns] = self.axes;
        (x - rows.least) * columns.count() as i128 + (y - columns.least)
    }

    #[inline]
    pub fn pair(&self, place: i128) -> [i128; 2] {
        let ([rows, columns], place) = (self.axes, place as u64);
        let length = columns.count() as u64;
        [rows.least + i128::from(place / length), columns.least + i128::from(place % length)]
    }

    /// The pair at a place, as in `x = 11, y = 0`.
    pub fn show(&self, place: i128) -> String {
        let ([x, y], [of_x, of_y]) = (self.pair(place), &self.names);
        format!("{of_x} = {x}, {of_y} = {y}")
    }
}
