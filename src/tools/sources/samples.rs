//! What every source comes down to, and what stands for it in a fingerprint.

use std::ops::RangeInclusive;

use super::ValueType;

pub(crate) const MOST_FIELDS: usize = 64;

pub(crate) struct Samples {
    pub inputs: Inputs,
    /// Several make a record.
    pub fields: Vec<Field>,
    /// One list for all the fields that have labels.
    pub labels: Vec<String>,
    /// Whether the file gave the grid its shape, which no option then records.
    pub has_own_shape: bool,
}

pub(crate) enum Inputs {
    /// The values are in row-major order.
    Grid(Vec<RangeInclusive<i128>>),
    Keys(Keys),
}

/// One range and one line for each value.
#[derive(Default)]
pub(crate) struct Keys {
    pub ranges: Vec<RangeInclusive<i128>>,
    pub lines: Vec<u64>,
    /// Each field has one more value, which is that of any other key.
    pub has_default: bool,
}

pub(crate) struct Field {
    /// Only in a record.
    pub name: Option<String>,
    pub value_type: ValueType,
    /// The numbers are places in the list of labels.
    pub has_labels: bool,
    pub numbers: Numbers,
    /// The places, in rising order, whose numbers mean nothing.
    pub dont_care: Vec<usize>,
}

pub(crate) enum Numbers {
    /// A `bool` is 0 or 1, and a float is its bits.
    Whole(Vec<i128>),
    /// At least one has a fraction, which an error is measured from.
    Real(Vec<f64>),
}

impl Samples {
    pub fn grid(domain: Vec<RangeInclusive<i128>>, field: Field) -> Self {
        Self {
            inputs: Inputs::Grid(domain),
            fields: vec![field],
            labels: Vec::new(),
            has_own_shape: false,
        }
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
            Inputs::Keys(_) => return Err("keys take no --origin".to_owned()),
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
        let (domain, keys): (&[RangeInclusive<i128>], &[RangeInclusive<i128>]) = match &self.inputs
        {
            Inputs::Grid(domain) => (domain, &[]),
            Inputs::Keys(keys) => (&[], &keys.ranges),
        };
        let starts = domain.iter().map(|range| *range.start()).filter(|&start| start != 0);
        let rows = domain.iter().skip(1).filter(|_| self.has_own_shape);
        (starts.map(|start| START + start))
            .chain(rows.map(|range| SIZE + range.end() - range.start()))
            .chain(keys.iter().flat_map(|range| [KEY + range.start(), KEY + range.end()]))
            .chain(self.fields.iter().flat_map(Field::identity))
            .chain(self.labels.iter().flat_map(|label| text_identity(label)))
    }
}

const START: i128 = 1 << 80;
const REAL: i128 = 1 << 96;
const KEY: i128 = 2 << 96;
const TEXT: i128 = 3 << 96;
const DONT_CARE: i128 = 4 << 96;
const TRUTHS: i128 = 5 << 96;
const LABELS: i128 = 6 << 96;
const SIZE: i128 = 7 << 96;

fn text_identity(text: &str) -> impl Iterator<Item = i128> {
    [TEXT + text.len() as i128].into_iter().chain(text.bytes().map(i128::from))
}

impl Field {
    pub fn has_integers(&self) -> bool {
        !self.has_labels && !self.value_type.is_float() && self.value_type != ValueType::Bool
    }

    fn identity(&self) -> impl Iterator<Item = i128> {
        let (whole, real): (&[i128], &[f64]) = match &self.numbers {
            Numbers::Whole(values) => (values, &[]),
            Numbers::Real(values) => (&[], values),
        };
        // Any other type is among the options.
        let kinds = [(self.value_type == ValueType::Bool, TRUTHS), (self.has_labels, LABELS)];
        (self.name.iter().flat_map(|name| text_identity(name)))
            .chain(kinds.into_iter().filter_map(|(is_so, tag)| is_so.then_some(tag)))
            .chain(whole.iter().copied())
            .chain(real.iter().map(|value| REAL + i128::from(value.to_bits())))
            .chain(self.dont_care.iter().map(|&place| DONT_CARE + place as i128))
    }
}
