//! Closed intervals of integers.
//!
//! One type serves for the domain of a parameter, a run of keys, and the values that an expression
//! can take. Its ends are `i128`s, so that it holds the values of both `i64` and `u64`. Arithmetic
//! on intervals is in `operator`.

/// The whole numbers from `least` to `most`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub least: i128,
    pub most: i128,
}

impl Interval {
    /// What is known of a value when nothing is.
    pub const ANY: Self = Self { least: i128::MIN, most: i128::MAX };

    /// The empty interval, from which a fold of [`Interval::union`] starts.
    pub const NONE: Self = Self { least: i128::MAX, most: i128::MIN };

    pub fn new(least: impl Into<i128>, most: impl Into<i128>) -> Self {
        Self { least: least.into(), most: most.into() }
    }

    /// The interval of a single value.
    pub fn only(value: impl Into<i128>) -> Self {
        let value = value.into();
        Self { least: value, most: value }
    }

    /// The indices of a sequence of this length, from 0 to `length - 1`.
    pub fn below(length: usize) -> Self {
        Self::new(0, length as i128 - 1)
    }

    /// The interval from the least of these values to the greatest. There must be at least one.
    pub fn of(values: &[i64]) -> Self {
        let (mut least, mut most) = (i64::MAX, i64::MIN);
        for &value in values {
            (least, most) = (least.min(value), most.max(value));
        }
        Self::new(least, most)
    }

    /// The smallest interval that covers both, and so also any gap between them.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    #[inline(always)]
    pub fn has(self, value: i128) -> bool {
        self.least <= value && value <= self.most
    }

    /// How many values it has. It must not be empty.
    pub fn count(self) -> u128 {
        self.most.abs_diff(self.least).saturating_add(1)
    }

    pub fn covers(self, other: Self) -> bool {
        self.least <= other.least && other.most <= self.most
    }

    /// How many bits hold its values as they are, with a sign bit if any is negative. For 100..=103
    /// that is 7.
    pub fn field_bits(self) -> u32 {
        let magnitude = self.most.max(!self.least).max(0);
        Self::new(0, magnitude).bits() + u32::from(self.least < 0)
    }

    /// How many bits tell its values apart, as distances from the least. For 100..=103 that is 2.
    pub fn bits(self) -> u32 {
        u128::BITS - self.most.abs_diff(self.least).leading_zeros()
    }
}

/// Visits, in row-major order, every point whose coordinates lie in their axes' intervals.
pub(crate) fn each_point<E>(
    axes: &[Vec<Interval>],
    mut visit: impl FnMut(&[i128]) -> Result<(), E>,
) -> Result<(), E> {
    fn from_axis<E>(
        axes: &[Vec<Interval>],
        point: &mut Vec<i128>,
        visit: &mut impl FnMut(&[i128]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(intervals) = axes.get(point.len()) else { return visit(point) };
        for interval in intervals {
            for coordinate in interval.least..=interval.most {
                point.push(coordinate);
                from_axis(axes, point, visit)?;
                point.pop();
            }
        }
        Ok(())
    }
    from_axis(axes, &mut Vec::new(), &mut visit)
}
