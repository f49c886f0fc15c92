//! The values of a user's table, and the sources that they come from.

mod accumulator;
pub(crate) mod axis;
pub(crate) mod computed;
mod decimals;
mod doubts;
pub(crate) mod exact;
mod fields;
pub(crate) mod file;
pub(crate) mod formula;
pub(crate) mod keys;
mod labels;
pub(crate) mod list;
pub(crate) mod literals;
pub(crate) mod points;
mod polyline;
mod samples;
pub(crate) mod source_array;
mod survey;
mod table;
pub(crate) mod ucd;
mod value_type;

pub(crate) use accumulator::Precision;
pub(crate) use samples::{Field, Inputs, Keys, MOST_FIELDS, Numbers, Samples};
pub(crate) use value_type::ValueType;
