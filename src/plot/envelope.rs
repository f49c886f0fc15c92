//! Min-max decimation: a series of any length, kept as its least and greatest number in each column
//! of pixels.
//!
//! Drawing every nth number would miss a lone spike, which is just what a plot of errors is for.
//!
//! ```text
//! series      3 1 4 | 1 5 9 | 2 6 5     in three columns
//! envelope    [1, 4]  [1, 9]  [2, 6]
//! ```

use super::number::Millionths;

/// The least and the greatest of a series in each column, built as its numbers are pushed.
pub(super) struct Envelope {
    /// The x of the first number and of the last. The others lie evenly between them.
    span: [Millionths; 2],
    /// How many numbers have been pushed, out of `length`.
    count: usize,
    columns: Vec<[Millionths; 2]>,
    max_columns: usize,
    length: usize,
}

impl Envelope {
    /// An envelope for a series of `length` numbers.
    pub fn new(span: [Millionths; 2], length: usize, max_columns: usize) -> Self {
        Self { span, length, max_columns, columns: Vec::new(), count: 0 }
    }

    pub fn push(&mut self, number: Millionths) {
        let starts_column: bool = self.count >= self.first_of(self.columns.len());
        match self.columns.last_mut().filter(|_| !starts_column) {
            Some([least, most]) => (*least, *most) = (number.min(*least), number.max(*most)),
            None => self.columns.push([number; 2]),
        }
        self.count += 1;
    }

    /// The least and the greatest number of the whole series.
    pub fn ends(&self) -> [Millionths; 2] {
        ends(self.columns.iter().flatten().copied())
    }

    /// Whether some column stands for several numbers.
    pub fn is_condensed(&self) -> bool {
        self.length > self.max_columns
    }

    /// The points along the top, and for a condensed series those back along the bottom.
    pub fn outline(&self) -> Vec<[Millionths; 2]> {
        let middle = |column: usize| {
            let (first, last) = (self.first_of(column), self.first_of(column + 1) - 1);
            let ([start, end], halves) = (self.span, 2 * self.length.saturating_sub(1).max(1));
            start + (end - start) * (first + last) as i128 / halves as i128
        };
        let side = |side: usize| {
            self.columns.iter().enumerate().map(move |(column, ends)| [middle(column), ends[side]])
        };
        side(1).chain(side(0).rev().filter(|_| self.is_condensed())).collect()
    }

    /// The place in the series of a column's first number.
    fn first_of(&self, column: usize) -> usize {
        let columns: usize = self.max_columns.min(self.length).max(1);
        (column as u64 * self.length as u64 / columns as u64) as usize
    }
}

/// The least and the greatest, or zeros if there are none.
pub(super) fn ends(numbers: impl Iterator<Item = Millionths> + Clone) -> [Millionths; 2] {
    [numbers.clone().min(), numbers.max()].map(Option::unwrap_or_default)
}

#[test]
fn a_lone_spike_survives_in_the_longest_series() {
    use super::number::from_whole;
    let mut envelope = Envelope::new([-5, (1 << 24) - 6].map(from_whole), 1 << 24, 700);
    (0..1 << 24).for_each(|at| envelope.push(if at == 9_999_999 { -7 } else { 1 }));
    let outline = envelope.outline();
    let spikes: Vec<i128> = outline.iter().filter(|[_, y]| *y == -7).map(|[x, _]| *x).collect();
    assert_eq!((outline.len(), spikes.len(), envelope.ends()), (1400, 1, [-7, 1]));
    assert!((spikes[0] - from_whole(9_999_994)).abs() < from_whole((1 << 24) / 700));
}
