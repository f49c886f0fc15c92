//! The options for a source that make no sense together.

use super::{Arguments, Format};
use crate::text::Notation;
use crate::tools::commands::failure::Failure;
use crate::tools::sources::Precision;

impl Arguments {
    pub(super) fn check_options(&self) -> Result<(), &'static str> {
        let (cells, is_ucd) = (&self.cells, self.format == Some(Format::Ucd));
        let has_radix: bool = cells.vocabulary().radix.is_some();
        let has_other_options: bool = cells.keys
            || has_radix
            || cells.dont_care.is_some()
            || self.points
            || self.decimal_comma
            || self.shape.is_some()
            || !(self.scale.is_empty() && self.origin.is_empty())
            || self.dialect.flags().iter().any(|&(_, is_given)| is_given);
        let has_one_field: bool = is_ucd || self.points || (!cells.keys && self.column.len() < 2);
        let conflicts = [
            (
                is_ucd && has_other_options,
                "--format ucd is read with only --property, --column, --default, --labels and --type",
            ),
            (!is_ucd && cells.property.is_some(), "--property needs --format ucd"),
            (!is_ucd && !cells.keys && cells.default.is_some(), "--default needs --keys"),
            (has_one_field && self.types.len() > 1, "a single value takes one --type"),
            (has_radix && self.has_floats(), "floats are decimal, so they take no --radix"),
        ];
        conflicts.into_iter().find(|&(is_so, _)| is_so).map_or(Ok(()), |(_, reason)| Err(reason))
    }

    pub(super) fn has_floats(&self) -> bool {
        self.types.iter().any(|value_type| value_type.is_float())
    }

    pub(super) fn check_columns(&self) -> Result<(), Failure> {
        let advice: String = match (self.points, self.column.len(), &self.scale[..]) {
            (true, 0 | 2, [] | [_, _]) | (false, _, [] | [_]) | (false, 2.., _) => return Ok(()),
            (false, ..) if self.cells.keys => return Ok(()),
            (true, 0 | 2, [one]) => format!(
                "--points needs a factor for each column: --scale {one},1 scales only x, and \
                 --scale 1,{one} only y"
            ),
            (true, 0 | 2, _) => "--points takes two factors, such as --scale 10,1000".to_owned(),
            (true, ..) => "with --points, give --column twice: for x, then for y".to_owned(),
            (false, ..) => "without --points, --scale takes one factor, such as 2.5".to_owned(),
        };
        Err(Failure::Usage(advice))
    }

    /// Decimals are taken only where the user has said what is to become of them.
    pub(super) fn notation(&self, precision: Precision) -> Result<Notation, Failure> {
        let takes_decimals: bool =
            self.points || !self.scale.is_empty() || precision.keeps_fractions || self.has_floats();
        match (takes_decimals, self.decimal_comma) {
            (true, true) => Ok(Notation::DecimalComma),
            (true, false) => Ok(Notation::Decimal),
            (false, false) => Ok(Notation::Whole),
            (false, true) => Err(Failure::Usage(
                "--decimal-comma needs --scale, --points or --max-error, or a float --type"
                    .to_owned(),
            )),
        }
    }
}
