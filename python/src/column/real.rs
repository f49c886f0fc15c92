//! A number of any of Arrow's types, with the directed roundings by which such numbers are compared.

use dabiao::batch::slices::Key;

/// A number without any rounding.
#[derive(Clone, Copy, PartialEq)]
pub enum Real {
    Whole(i128),
    Float(f64),
}

#[derive(Clone, Copy)]
pub enum Unit {
    Plain,
    /// Each number counts ticks of so many nanoseconds since 1970. A date stands for its midnight.
    Time {
        nanoseconds: i64,
        is_zoned: bool,
    },
}

pub trait Exact: Key + Copy {
    fn exact(self) -> Real;
}

macro_rules! exact {
    ($Variant:ident: $($Type:ty),+) => {$(
        impl Exact for $Type {
            #[inline(always)]
            fn exact(self) -> Real {
                Real::$Variant(self.into())
            }
        }
    )+};
}

exact!(Whole: i8, i16, i32, i64, i128, u8, u16, u32, u64);
exact!(Float: f32, f64);

impl Real {
    /// `None` for NaN.
    #[inline(always)]
    pub fn in_base_units(self, unit: Unit) -> Option<Self> {
        match (self, unit) {
            (Self::Whole(ticks), Unit::Time { nanoseconds, .. }) => {
                Some(Self::Whole(ticks * i128::from(nanoseconds)))
            }
            (Self::Float(float), _) if float.is_nan() => None,
            _ => Some(self),
        }
    }

    /// `None` if it has a fraction.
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

    #[inline(always)]
    pub fn is_above(self, other: Self) -> bool {
        match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => one > other,
            _ => self.float_at_most() > other.float_at_least(),
        }
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        match self {
            Self::Whole(whole) => Self::Whole(whole.saturating_neg()),
            Self::Float(float) => Self::Float(-float),
        }
    }

    pub fn float_at_most(self) -> f64 {
        let nearest: f64 = self.nearest_float();
        match self {
            // The patterns of floats rise with their size.
            Self::Whole(whole) if nearest as i128 > whole => {
                f64::from_bits(nearest.to_bits().wrapping_add_signed(if whole < 0 {
                    1
                } else {
                    -1
                }))
            }
            _ => nearest,
        }
    }

    pub fn float_at_least(self) -> f64 {
        -self.negated().float_at_most()
    }

    #[inline(always)]
    pub fn ticks_at_most(self, size: i128) -> i128 {
        match self {
            Self::Whole(whole) if size == 1 => whole,
            Self::Whole(whole) => whole.div_euclid(size),
            Self::Float(float) => float.floor() as i128,
        }
    }
}
