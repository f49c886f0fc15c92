//! Where an option applies.

/// The step that takes it, the part of the help that has it, and the sources that it goes with.
#[derive(Clone, Copy)]
pub(crate) struct Scope(pub Stage, pub Topic, pub Sources);

/// A command takes the options of the steps that it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Reading,
    /// Computing a table's values, or having a compiler read them.
    Compiling,
    /// What bears on any lookup's layout, even a built-in one's.
    Tuning,
    Searching,
    /// What a user's table gives its file beside the lookup.
    Shaping,
    Printing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Any,
    List,
    Array,
    Formula,
    Curve,
    Keys,
    Cost,
    Judge,
}

/// A bit for each kind of source.
pub(crate) type Sources = u8;

pub(super) const LIST: Sources = 1;
pub(super) const KEYS: Sources = 1 << 1;
pub(super) const POINTS: Sources = 1 << 2;
pub(super) const UCD: Sources = 1 << 3;
pub(super) const FORMULA: Sources = 1 << 4;
pub(super) const FUNCTION: Sources = 1 << 5;

/// Those that have rows of cells, in text or in an array.
pub(super) const ROWS: Sources = LIST | KEYS | POINTS;
pub(super) const ALL: Sources = ROWS | UCD | FORMULA | FUNCTION;
