//! Where each option of a `Spec` applies: in which commands, under which heading of the help, and
//! to which kinds of source.

/// The stage that uses an option, its heading in the help, and the sources that it goes with.
#[derive(Clone, Copy)]
pub(crate) struct OptionScope(pub PackStage, pub Topic, pub SourceKinds);

/// A step from a source to a generated file. A command takes the options of the steps that it runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PackStage {
    /// Reading a table's values. `dabiao lookup` takes only these options.
    Reading,
    /// Computing a table's values, or having a compiler read them.
    Compiling,
    /// Whatever affects the layout of any lookup, even that of a built-in table.
    Tuning,
    /// The errors and budgets within which a user's table is packed.
    Searching,
    /// What else the file of a user's table holds, and how large it may be.
    Shaping,
    /// The language, the names and the linker section of the file.
    Printing,
}

/// The job under whose heading `pack --help` lists an option.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Any,
    List,
    Array,
    Formula,
    Curve,
    Grid,
    Keys,
    Font,
    Cost,
    /// A contest's online judge, which limits the size of the source.
    Judge,
}

/// A set of kinds of source, with a bit for each.
pub(crate) type SourceKinds = u8;

pub(super) const LIST: SourceKinds = 1;
pub(super) const KEYS: SourceKinds = 1 << 1;
pub(super) const POINTS: SourceKinds = 1 << 2;
/// A file of the Unicode Character Database.
pub(super) const UCD: SourceKinds = 1 << 3;
pub(super) const FORMULA: SourceKinds = 1 << 4;
pub(super) const FUNCTION: SourceKinds = 1 << 5;
pub(super) const FONT: SourceKinds = 1 << 6;
/// A map with two uneven axes.
pub(super) const GRID: SourceKinds = 1 << 7;

/// The kinds that have rows of cells, in text or in an array.
pub(super) const ROWS: SourceKinds = LIST | KEYS | POINTS | GRID;
/// The kinds whose values are numbers or words.
pub(super) const VALUES: SourceKinds = ROWS | UCD | FORMULA | FUNCTION;
pub(super) const ALL: SourceKinds = VALUES | FONT;
