//! The one list of what cannot be combined in a table, whatever its source.
//!
//! Each method that changes a table first calls `Table::validate` with what it is about to do. The
//! rules are the arms of one `match`, each with its message, and the first that applies is
//! reported. Keeping them together gives a build script, the macro and the command line the same
//! refusals.

use super::{Extra, Field, MAX_ENTRIES, Outside, Table};
use crate::Error;
use crate::program::{Coding, IntType, Pattern, Record, Scalar};

/// Something that is about to be asked of a table.
pub(crate) enum Demand<'a> {
    /// To allow an error in its integer results.
    Tolerance,
    /// To apply a tolerance to the fields that are marked here, of which there must be at least
    /// one.
    Curves(&'a [bool]),
    /// To give a default for the arguments that have no entry.
    Default,
    /// To take the one value of this other table as the default.
    DefaultLike(&'a Table),
    /// To clamp or wrap an index.
    Outside,
    /// To return a type that is made of these scalars, where `None` is an integer of no fixed
    /// width.
    Type(&'a [Option<Scalar>]),
    /// To return labels in place of its integers.
    Labels,
    /// To return a struct in place of a tuple.
    FieldNames,
    /// To add this item to the generated file.
    Extra(Extra),
    /// To take this other table as a further part of the value.
    Join(&'a Table),
    /// To keep its texts or its expressions in the record's one list.
    Texts,
    /// To give its expressions the type that this other table has for its own.
    ExpressionsOf(&'a Table),
    /// To ignore the case of ASCII letters in its keys.
    IgnoredCase,
    /// To compress the texts among its values.
    Compression,
    /// To become a lookup that can be printed.
    Lookup,
    /// To be approximated as a function of one variable, as a float argument or result requires.
    Function,
    /// To return floats within an error.
    FloatResults,
    /// To be exact at some arguments of a curve.
    ExactPoints,
    /// To have its layouts searched.
    Layouts,
}

const BOTH_OUTSIDE: &str =
    "an index outside the table either gives a default, or is clamped or wrapped, but not both";

impl Table {
    /// Fails with [`Error::Unsupported`] if the table cannot meet the demand.
    pub(crate) fn validate(&self, demand: Demand<'_>) -> Result<(), Error> {
        self.conflict(demand).map_or(Ok(()), |reason| Err(Error::Unsupported(reason)))
    }

    /// Why the table cannot meet the demand, or `None` if it can.
    fn conflict(&self, demand: Demand<'_>) -> Option<&'static str> {
        let (is_map, has_default) = (self.axes.is_map(), !self.default().is_empty());
        let (pattern, fields) = (&self.record.pattern, &self.fields[..]);
        let is_exact_integer = |field: &Field| field.scalar.is_integer() && !field.is_curve();
        let takes_float: bool = self.axes.argument_coding == Coding::Float;
        let has_one_number: bool =
            matches!(fields, [only] if only.is_number() && only.mask().is_none());
        Some(match demand {
            Demand::Function if fields.iter().any(Field::has_error) => {
                "this table has its error already"
            }
            Demand::Function
                if is_map
                    || self.axes.parameters.len() > 1
                    || !has_one_number
                    || *pattern != Pattern::One =>
            {
                "with floats, an error is only for a table of one dimension that has one number for every argument"
            }
            Demand::ExactPoints if !fields.iter().any(Field::has_error) => {
                "exact points are for a table that allows an error: give that first"
            }
            Demand::FloatResults if !fields.iter().all(Field::is_float) => {
                "only a table of floats can have floats within an error"
            }
            Demand::Layouts if takes_float && !fields.iter().all(Field::has_error) => {
                "a table whose argument is a float needs an error to allow"
            }
            Demand::Layouts if !self.is_listed() && !fields.iter().all(Field::has_error) => {
                "a formula needs an error to allow: for its exact values, give a closure"
            }
            Demand::Layouts if takes_float && self.axes.outside == Some(Outside::Wrap) => {
                "a float cannot be wrapped, since no period is a whole number of floats: clamp it, widen the domain, or take a whole phase"
            }
            Demand::Extra(Extra::Copy) if takes_float => {
                "a table whose argument is a float has no run of indices to copy: ask for a lookup of many"
            }
            Demand::Extra(Extra::Copy | Extra::Pointer)
                if self.axes.parameters.len() > 1 && self.axes.count() > MAX_ENTRIES as u128 =>
            {
                "a copy or a pointer is checked at each entry, so it is not for more than 2^24 pairs"
            }
            Demand::Join(other) if !self.is_listed() || !other.is_listed() => {
                "a function with floats or with more than 2^20 arguments cannot be joined with another table"
            }
            Demand::Tolerance if is_map => {
                "a maximum error or an order is only for curves: a table of keys is exact, and has \
                 no values between its keys"
            }
            Demand::Tolerance if pattern.has_array() && fields.iter().any(Field::is_float) => {
                "an array of floats cannot allow an error: use a tuple"
            }
            Demand::Curves(are_curves) if !is_map && !are_curves.contains(&true) => {
                "a maximum error or an order is only for curves, which have integer results or one \
                 f32 within an error: labels, booleans and other floats are stored exactly"
            }
            Demand::Default if self.axes.outside.is_some() => BOTH_OUTSIDE,
            Demand::DefaultLike(default) if !self.has_same_kind_of_value(default) => {
                "the default must be of the same kind as the values"
            }
            Demand::Outside if is_map => {
                "only indices can be clamped or wrapped: for keys that are not listed, give a default"
            }
            Demand::Outside if has_default => BOTH_OUTSIDE,
            Demand::Type(_) if fields.len() > 1 => {
                "a type is set for each field before they are joined"
            }
            Demand::Type(wanted) if !matches!(wanted, [Some(one)] if one.is_integer() && fields[0].scalar.is_integer()) => {
                "only integers can change their type, to one of 8 to 64 bits"
            }
            Demand::Labels if !fields.iter().all(is_exact_integer) => {
                "only exact integers can stand for labels"
            }
            Demand::FieldNames if !matches!(pattern, Pattern::Tuple(_)) => {
                "only a tuple's parts can have names"
            }
            Demand::Extra(Extra::Copy) if is_map => {
                "a table of keys has no run of values to copy: its keys have gaps between them"
            }
            Demand::Extra(Extra::Pointer)
                if is_map
                    || takes_float
                    || (!self.is_listed() && self.axes.parameters.len() == 1) =>
            {
                "a pointer walks a list, so it is not for keys, a float or a very wide domain"
            }
            Demand::Extra(Extra::Count) if self.axes.count() > u64::MAX.into() => {
                "a count of every 64-bit key does not fit in 64 bits"
            }
            Demand::Extra(Extra::Text) if self.record.labels.is_empty() => {
                "only labels have a spelling to give: this table has none"
            }
            Demand::Extra(Extra::Entries) if !is_map => {
                "only a table of keys has entries to list: here every index has one"
            }
            Demand::Extra(Extra::Entries) if self.axes.count() > MAX_ENTRIES as u128 => {
                "a list of entries has one for each key of a range, and may have 16,777,216"
            }
            Demand::Extra(Extra::Many) if self.axes.text_keys().is_some() => {
                "a lookup of many keys takes an array of numbers, so it is not for keys of text"
            }
            Demand::Extra(Extra::Many) if !self.answers_every_key() => {
                "a lookup of many keys cannot fail, so it needs an answer for any key: give a \
                 default with --default, or for indices a rule with --outside"
            }
            Demand::Extra(Extra::Many) if !self.has_common_key_type() => {
                "a lookup of many keys takes one type for all dimensions, and none suits these: \
                 start each from 0, or each below 0"
            }
            Demand::Join(other) if !self.axes.is_same(&other.axes) => {
                "tables that are joined must have the same indices or keys, and treat others alike"
            }
            Demand::Join(other) if has_default == other.default().is_empty() => {
                "tables that are joined must all have a default, or none"
            }
            Demand::Join(other) if !shares_labels(&self.record, &other.record) => {
                "tables that are joined must have the same labels"
            }
            Demand::Join(Table { record, .. })
                if !record.field_names.is_empty() || record.path.is_some() =>
            {
                "a struct cannot be a field of another"
            }
            Demand::Texts
                if self.has_scalar(Scalar::Text) && self.has_scalar(Scalar::Expression) =>
            {
                "a value cannot have both texts and expressions: give each text as an expression"
            }
            Demand::Texts
                if self.has_scalar(Scalar::Expression) && self.record.texts.is_empty() =>
            {
                "at least one entry has to have an expression"
            }
            Demand::ExpressionsOf(Table { record: Record { expression_type, .. }, .. })
                if expression_type.is_some() && *expression_type != self.record.expression_type =>
            {
                "tables that are joined must have expressions of one type"
            }
            Demand::IgnoredCase if self.axes.text_keys().is_none() => {
                "only keys of text have a case to ignore"
            }
            Demand::Compression if !self.has_scalar(Scalar::Text) => {
                "only values of text can be compressed: numbers are always packed"
            }
            Demand::Lookup if self.lacks_expression_type() => {
                "values that are expressions need their type: give it with `Table::defined_as`"
            }
            _ => return None,
        })
    }

    /// Whether the lookup has an answer for every value of the type that `NAME_many` takes.
    fn answers_every_key(&self) -> bool {
        let (axes, keys) = (&self.axes, self.axes.key_type().interval());
        let is_full: bool = !axes.is_map() && axes.parameters.iter().all(|one| one.domain == keys);
        is_full || axes.outside.is_some() || !self.default().is_empty()
    }

    /// Whether one type of key can serve all dimensions of `NAME_many`.
    ///
    /// Converting such a key to a parameter's own type must not change the answer. A negative key
    /// may turn into a large unsigned one only if the table has a default, which both then give.
    fn has_common_key_type(&self) -> bool {
        let key: IntType = self.axes.key_type();
        let has_default: bool = !self.default().is_empty();
        let is_kept =
            |ty: IntType| ty.holds(key.interval()) || (has_default && ty.bits >= key.bits);
        key.bits <= IntType::WIDEST && self.axes.parameters.iter().all(|one| is_kept(one.ty))
    }

    /// Whether the other table's values have the same shape and types as this one's. An integer of
    /// any type may stand for another integer, or for a label.
    fn has_same_kind_of_value(&self, other: &Self) -> bool {
        let is_alike = |(own, other): (&Field, &Field)| {
            let is_number: bool = own.scalar.is_integer() || own.scalar == Scalar::Label;
            own.scalar == other.scalar || (is_number && other.scalar.is_integer())
        };
        self.record.pattern == other.record.pattern
            && self.fields.iter().zip(&other.fields).all(is_alike)
    }
}

/// Whether `other` has no labels, or the same ones as `own`.
fn shares_labels(own: &Record, other: &Record) -> bool {
    let [own_names, other_names] = [own, other]
        .map(|record| record.labels.iter().map(|label| crate::names::identifier(label)));
    other.labels.is_empty() || (own_names.eq(other_names) && own.labels_path == other.labels_path)
}
