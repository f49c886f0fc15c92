//! A number of any of Arrow's types, and the directed roundings by which such numbers are compared.
//!
//! Neither `i128` nor `f64` holds all values of the other. Converting to the nearest float would
//! make 9,007,199,254,740,993 equal to the integer before it, which is 2⁵³. So a number keeps its
//! own form, and each conversion says which way it rounds.

use dabiao::batch::slices::Key;

/// An integer or a float, just as its column has it.
#[derive(Clone, Copy, PartialEq)]
pub enum ExactNumber {
    Whole(i128),
    Float(f64),
}

/// What a column's numbers count.
#[derive(Clone, Copy)]
pub enum NumberUnit {
    Plain,
    /// Each number counts *ticks* since 1970, each `nanoseconds` long. A date stands for its
    /// midnight.
    Time {
        nanoseconds: i64,
        is_zoned: bool,
    },
}

/// A type of number that a column may hold.
pub trait ToExact: Key + Copy {
    fn exact(self) -> ExactNumber;
}

macro_rules! exact {
    ($Variant:ident: $($Type:ty),+) => {$(
        impl ToExact for $Type {
            #[inline(always)]
            fn exact(self) -> ExactNumber {
                ExactNumber::$Variant(self.into())
            }
        }
    )+};
}

exact!(Whole: i8, i16, i32, i64, i128, u8, u16, u32, u64);
exact!(Float: f32, f64);

impl ExactNumber {
    /// A time in nanoseconds, or any other number as it is. `None` for NaN.
    #[inline(always)]
    pub fn in_base_units(self, unit: NumberUnit) -> Option<Self> {
        match (self, unit) {
            (Self::Whole(ticks), NumberUnit::Time { nanoseconds, .. }) => {
                Some(Self::Whole(ticks * i128::from(nanoseconds)))
            }
            (Self::Float(float), _) if float.is_nan() => None,
            _ => Some(self),
        }
    }

    /// The number as an integer, or `None` if it has a fraction or is infinite.
    #[inline(always)]
    pub fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(whole) => Some(whole),
            Self::Float(float) => (float.fract() == 0.0).then_some(float as i128),
        }
    }

    pub fn nearest_float(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Float(float) => float,
        }
    }

    /// Whether this number is greater than `other`.
    #[inline(always)]
    pub fn is_above(self, other: Self) -> bool {
        match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => one > other,
            // At least one is a float. No float lies between an integer and either of its
            // roundings, so rounding the other number this way never changes the order.
            _ => self.float_at_least() > other.float_at_most(),
        }
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        match self {
            Self::Whole(whole) => Self::Whole(whole.saturating_neg()),
            Self::Float(float) => Self::Float(-float),
        }
    }

    /// The number rounded down to a float.
    pub fn float_at_most(self) -> f64 {
        let nearest: f64 = self.nearest_float();
        match self {
            Self::Whole(whole) if nearest as i128 > whole => {
                // Step to the next float down. The bits of a float rise with its magnitude.
                let step: i64 = if whole < 0 { 1 } else { -1 };
                f64::from_bits(nearest.to_bits().wrapping_add_signed(step))
            }
            _ => nearest,
        }
    }

    /// The number rounded up to a float.
    pub fn float_at_least(self) -> f64 {
        -self.negated().float_at_most()
    }

    /// The number divided by `size`, and rounded down. A float is never a time, so its `size` is 1.
    #[inline(always)]
    pub fn ticks_at_most(self, size: i128) -> i128 {
        match self {
            Self::Whole(whole) if size == 1 => whole,
            Self::Whole(whole) => whole.div_euclid(size),
            Self::Float(float) => float.floor() as i128,
        }
    }
}
