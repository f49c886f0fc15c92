//! The numbers of a plot, in fixed point.
//!
//! An `f64` has 53 bits, so it would hide an error of a few units in a 64-bit value. An `i128` that
//! counts millionths holds any such value exactly. Very large or small floats are first divided by
//! a power of ten, their [`DisplayUnit`].

/// The millionths in one unit.
pub(super) const ONE: Millionths = 1_000_000;

pub(super) type Millionths = i128;

pub(super) fn from_whole(whole: i128) -> Millionths {
    whole.saturating_mul(ONE)
}

/// Converts the whole part and the fraction apart, so that a large number is not rounded again.
pub(super) fn from_float(float: f64) -> Millionths {
    from_whole(float as i128).saturating_add((float.fract() * ONE as f64).round() as i128)
}

/// The power of ten in which floats of some size are drawn, so that millionths show them well.
#[derive(Clone, Copy)]
pub(super) struct DisplayUnit(i32);

impl DisplayUnit {
    pub const ONE: Self = Self(0);

    /// The unit for numbers up to `largest`: 1 if they read well as they are, or else a power of
    /// 1,000.
    pub fn for_size(largest: f64) -> Self {
        let is_plain: bool = largest == 0.0 || (0.01..1e9).contains(&largest);
        if is_plain { Self::ONE } else { Self((libm::log10(largest) / 3.0).floor() as i32 * 3) }
    }

    /// A float, counted in this unit.
    pub fn of(self, float: f64) -> Millionths {
        from_float(float / libm::exp10(self.0.into()))
    }

    pub fn caption(self, name: &str) -> String {
        if self.0 == 0 { name.to_owned() } else { format!("{name}, in units of 1e{}", self.0) }
    }
}

/// Writes a number exactly, with commas between the thousands and no zeros at the end of a
/// fraction.
pub(super) fn formatted(number: Millionths) -> String {
    let digits: String = (number / ONE).unsigned_abs().to_string();
    let mut text = String::from(if number < 0 { "−" } else { "" });
    for (at, digit) in digits.char_indices() {
        text.extend((at > 0 && (digits.len() - at) % 3 == 0).then_some(','));
        text.push(digit);
    }
    text + format!(".{:06}", (number % ONE).abs()).trim_end_matches('0').trim_end_matches('.')
}

#[test]
fn numbers_are_spelled_exactly() {
    let numbers = [0, from_float(-0.25), from_float(1000.5), from_whole(u64::MAX.into())];
    assert_eq!(numbers.map(formatted), ["0", "−0.25", "1,000.5", "18,446,744,073,709,551,615"]);
}
