//! What every source comes down to, and what stands for it in a fingerprint.

use std::ops::RangeInclusive;

use super::ValueType;

pub(crate) struct Samples {
    pub inputs: Inputs,
    /// Several make a record.
    pub fields: Vec<Field>,
}

pub(crate) enum Inputs {
    /// The values are in row-major order.
    Grid(Vec<RangeInclusive<i128>>),
}

pub(crate) struct Field {
    pub value_type: ValueType,
    pub numbers: Numbers,
}

pub(crate) enum Numbers {
    /// A `bool` is 0 or 1, and a float is its bits.
    Whole(Vec<i128>),
    /// At least one has a fraction, which an error is measured from.
    Real(Vec<f64>),
}

impl Samples {
    pub fn grid(domain: Vec<RangeInclusive<i128>>, field: Field) -> Self {
        Self { inputs: Inputs::Grid(domain), fields: vec![field] }
    }

    /// The same grid with other first indices. The error says why they do not suit it.
    pub fn starting_at(mut self, origin: &[i128]) -> Result<Self, String> {
        match &mut self.inputs {
            _ if origin.is_empty() => {}
            Inputs::Grid(domain) if domain.len() == origin.len() => {
                for (range, &first) in domain.iter_mut().zip(origin) {
                    *range = first..=first + (range.end() - range.start());
                }
            }
            Inputs::Grid(domain) => {
                let count: usize = domain.len();
                return Err(format!("--origin needs one index for each dimension: here {count}"));
            }
        }
        Ok(self)
    }

    /// A table of whole numbers from index 0 must always be just those numbers, so all else has a
    /// tag that puts it beyond 64 bits.
    pub fn identity(&self) -> impl Iterator<Item = i128> {
        let Inputs::Grid(domain) = &self.inputs;
        let starts = domain.iter().map(|range| *range.start()).filter(|&start| start != 0);
        starts.map(|start| START + start).chain(self.fields.iter().flat_map(Field::identity))
    }
}

const START: i128 = 1 << 80;
const REAL: i128 = 1 << 96;

impl Field {
    fn identity(&self) -> impl Iterator<Item = i128> {
        let (whole, real): (&[i128], &[f64]) = match &self.numbers {
            Numbers::Whole(values) => (values, &[]),
            Numbers::Real(values) => (&[], values),
        };
        whole.iter().copied().chain(real.iter().map(|value| REAL + i128::from(value.to_bits())))
    }
}
