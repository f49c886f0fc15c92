//! A formula's values on its whole domain.

use dabiao_codegen::MAX_ENTRIES;

use super::Samples;
use super::accumulator::{Accumulator, Precision};
use super::axis::Axis;
use super::formula::{EXACT_UP_TO, Formula};

const MOST_AXES: usize = 4;

/// Axes that together make a table.
pub(crate) struct Lattice<'a> {
    axes: &'a [Axis],
    points: usize,
}

impl<'a> Lattice<'a> {
    pub fn new(axes: &'a [Axis]) -> Result<Self, String> {
        if axes.len() > MOST_AXES {
            return Err(format!(
                "a table has at most {MOST_AXES} dimensions, one for each --domain"
            ));
        }
        for (at, Axis { variable, .. }) in axes.iter().enumerate() {
            if axes[..at].iter().any(|earlier| earlier.variable == *variable) {
                return Err(format!("`{variable}` has more than one --domain"));
            }
        }
        let points: u128 = axes.iter().map(Axis::length).fold(1, u128::saturating_mul);
        if points > MAX_ENTRIES as u128 {
            return Err(format!(
                "the domain has more points than the limit of {MAX_ENTRIES} (2^24), with both \
                 ends counted"
            ));
        }
        Ok(Self { axes, points: points as usize })
    }

    pub fn variables(&self) -> Vec<&'a str> {
        self.axes.iter().map(|axis| axis.variable.as_str()).collect()
    }

    /// The error names the first point that has no usable value.
    pub fn tabulate(
        &self,
        formula: &Formula,
        precision: Precision,
        mut on_note: impl FnMut(String),
    ) -> Result<Samples, String> {
        let ends = |axis: &Axis| (*axis.range.start() as f64, *axis.range.end() as f64);
        let ends: Vec<(f64, f64)> = self.axes.iter().map(ends).collect();
        let mut point: Vec<f64> = ends.iter().map(|&(first, _)| first).collect();
        let (mut values, mut is_exact): (Accumulator, bool) = (Accumulator::new(precision), true);
        for _ in 0..self.points {
            let here = |what: String| format!("at {}, {what}", self.describe(&point));
            let value: f64 = formula.at(&point).map_err(|why| here(format!("{why}; {AVOID}")))?;
            if value.is_infinite() && !precision.value_type.is_float() {
                return Err(here(format!("the formula is infinite; {AVOID}")));
            }
            values.push_float(value).map_err(|error| {
                here(format!("the formula overflows: it is {value:?}, {error}"))
            })?;
            if is_exact && !precision.value_type.is_float() && value.abs() > EXACT_UP_TO {
                is_exact = false;
                on_note(here("the formula passes 2^53, so its last digits may be off".to_owned()));
            }
            advance(&mut point, &ends);
        }
        let domain = self.axes.iter().map(|axis| axis.range.clone()).collect();
        Ok(Samples::grid(domain, values.finish()))
    }

    fn describe(&self, point: &[f64]) -> String {
        let equation = |(axis, index): (&Axis, &f64)| format!("{} = {index}", axis.variable);
        self.axes.iter().zip(point).map(equation).collect::<Vec<String>>().join(", ")
    }
}

const AVOID: &str = "narrow the domain, or give that point a value with `condition ? a : b`";

/// To the next point in row-major order.
fn advance(point: &mut [f64], ends: &[(f64, f64)]) {
    for (index, &(first, last)) in point.iter_mut().zip(ends).rev() {
        if *index < last {
            return *index += 1.0;
        }
        *index = first;
    }
}
