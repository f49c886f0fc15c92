//! [`Spec`]: the whole request for a table and its lookup, with each option declared once.
//!
//! Both front ends fill in a `Spec`, and everything after them reads only that. One line below
//! declares each option's help, field, form and scope. From that line come its argument on the
//! command line, its keyword in Python, the check that it suits the kind of source, and its place
//! in the command that a generated file records.
//!
//! `scope` defines where an option can apply, `words` has the types of the options' values, and
//! `conflicts` checks that the options go together.

mod conflicts;
mod scope;
mod words;

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use dabiao_codegen::builder::Scalar;
use dabiao_codegen::{
    CodedLayouts, Extra, Goal, Name, Options, Outside, Section, Target, Tolerance,
};

use super::compiled::CommandLine;
use super::exact::Factor;
use super::font::{self, Characters};
use super::formula::DomainVariable;
use super::memory::HeldArray;
use crate::batch::index::overlaps::Duplicates;
use crate::options::OptionForm::{AnyText, Flag, List, One, Several};
use crate::options::{OptionSet as _, Setting, options};
use crate::text::key::Radix;
use crate::text::{Hints, NumberNotation};
use scope::PackStage::{Compiling, Printing, Reading, Searching, Shaping, Tuning};
use scope::{ALL, FONT, FORMULA, FUNCTION, GRID, KEYS, LIST, POINTS, ROWS, UCD, VALUES};
pub(crate) use scope::{OptionScope, PackStage, Topic};
pub(crate) use words::{
    Depth, ExactPoint, Format, KeyType, Language, ResultType, Seconds, Shape, Share,
};

/// Where a table's values come from.
#[derive(Clone)]
pub(crate) enum Source {
    /// A file of any kind that holds values. `-` is standard input.
    File(PathBuf),
    Formula(String),
    /// A file of C, C++ or Rust that defines the function `compute`.
    Function(PathBuf),
    /// Values that a caller in another language holds, or has computed.
    Memory(Arc<HeldArray>),
}

/// What only `dabiao lookup` asks of its table.
#[derive(Clone, Default)]
pub(crate) struct JoinRules {
    /// Whether to tell from the keys themselves if they are text, and to leave out rows with no
    /// key.
    pub infers_keys: bool,
    /// The columns that make a composite key together with the key column.
    pub extra_key_columns: Vec<String>,
    /// The queries' name and the table's for each column of `--on`, for messages. `None` if the
    /// command has no such option.
    pub on: Option<Vec<(String, String)>>,
    /// Whether each key starts a band that runs to the next.
    pub has_bands: bool,
    /// How many threads may read and index the table.
    pub threads: usize,
}

// A generated file's fingerprint takes the options in this order, so do not reorder released ones.
options! {
    struct Spec {
        source: Source,
        hints: Hints,
        /// Whether the values are kept as text for the batch engine, so that any word may be one.
        keeps_text: bool,
        join: JoinRules,
    }
    options in OptionScope {
        /// The language to write [default: from the extension of -o: .h, .rs or .py]
        lang: Option<Language> => LANG, One("LANG"), OptionScope(Printing, Topic::Any, ALL);
        /// Put the data in this linker section
        section: Option<Section> => SECTION, One("SECTION"), OptionScope(Printing, Topic::Any, ALL);
        /// The chip to tune for: avr, cortex-m0, cortex-m4, rv32imc, rv32ec, x86-64, aarch64,
        /// wasm32, or a near relative such as cortex-m3 [default: a plain 32-bit core]
        target: Option<Target> => TARGET, One("TARGET"), OptionScope(Tuning, Topic::Cost, ALL);
        /// Write the data as dense text, for a contest that limits the size of the source
        compact: bool => COMPACT, Flag, OptionScope(Tuning, Topic::Judge, ALL);
        /// The prefix of every name in the file, so that the lookup is NAME_get [default: the name
        /// of -o without its extension, or dabiao_PROBLEM for a built-in table]
        name: Option<Name> => NAME, One("NAME"), OptionScope(Printing, Topic::Any, ALL);

        /// Each row is a key, followed by its values. A key is a number, an inclusive range such as
        /// 10..12, an IP address or a CIDR block. Where blocks nest, the smallest one applies
        keys: bool => KEYS, Flag, OptionScope(Reading, Topic::Keys, KEYS);
        /// Read the values as labels, and make the result an enum. In a record, this applies only
        /// to the columns that hold words
        labels: bool => LABELS, Flag, OptionScope(Reading, Topic::List, LIST | KEYS | UCD);
        /// The column that holds the keys, by name or by number [default: the first]
        key_column: Option<String> => KEY_COLUMN, One("COLUMN"), OptionScope(Reading, Topic::Keys, KEYS);
        /// The column that holds the last key of each range
        end_column: Option<String> => END_COLUMN, One("COLUMN"), OptionScope(Reading, Topic::Keys, KEYS);
        /// Which row to keep when a key is given twice with different values [default: an error]
        duplicates: Option<Duplicates> => DUPLICATES, One("WHICH"), OptionScope(Reading, Topic::Keys, KEYS);
        /// The result for a key or an index that is not in the table, and for an empty cell. Write
        /// it as you would a cell. For a record, give one value for all fields, or a list such as
        /// 0,idle
        default: Option<String> => DEFAULT, AnyText("VALUE"), OptionScope(Reading, Topic::Any, VALUES);
        /// With --format ucd: make a table of whether each code point has this property, such as
        /// Alphabetic or Greek. Repeat the option for a union
        property: Vec<String> => PROPERTY, Several("NAME"), OptionScope(Reading, Topic::Keys, UCD);
        /// The text that marks a cell whose result does not matter, such as x, NaN, -1 or ''
        dont_care: Option<String> => DONT_CARE, AnyText("TEXT"), OptionScope(Reading, Topic::List, VALUES & !POINTS & !GRID);
        /// The radix of the file's numbers, keys included
        radix: Option<Radix> => RADIX, One("RADIX"), OptionScope(Reading, Topic::List, LIST | KEYS | UCD);
        /// An argument of the formula or function, with its inclusive range, such as x=-128..127 or
        /// x=-pi..pi. Repeat the option for up to four arguments. With --function, n=0..1000000:1000 takes
        /// every thousandth, and the lookup takes n / 1000
        domain: Vec<DomainVariable> => DOMAIN, Several("NAME=A..B"), OptionScope(Compiling, Topic::Formula, FORMULA | FUNCTION);
        /// The size of each of up to four dimensions, such as 50,50,50. With --keys: the number of
        /// rows and columns to cut a flat list into [default: one dimension]
        shape: Option<Shape> => SHAPE, One("SIZES"), OptionScope(Reading, Topic::List, LIST | KEYS);
        /// Take this column of a CSV, or member of a struct, by name or by number from 1. Repeat
        /// the option to make a record. With --points, give it twice: for x, then for y. With --grid, give
        /// it three times if each row is one cell: for the rows' axis, the columns' axis and the value
        column: Vec<String> => COLUMN, Several("COLUMN"), OptionScope(Reading, Topic::List, ROWS | UCD);
        /// Each row is a point x, y of a curve. The table has every whole x from the first point to
        /// the last, interpolated linearly
        points: bool => POINTS, Flag, OptionScope(Reading, Topic::Curve, POINTS);
        /// With --points: look up x by y
        inverse: bool => INVERSE, Flag, OptionScope(Reading, Topic::Curve, POINTS);
        /// Multiply the values by this. Give one factor for all columns, or one for each. With
        /// --points, give one for x and one for y, such as 10,1000. With --grid, give one for each
        /// axis and one for the cells
        scale: Vec<Factor> => SCALE, List("FACTORS"), OptionScope(Reading, Topic::List, VALUES);
        /// Read a comma within a number as its decimal mark
        decimal_comma: bool => DECIMAL_COMMA, Flag, OptionScope(Reading, Topic::List, ROWS);
        /// The kind of file [default: from its name and contents]
        format: Option<Format> => FORMAT, One("FORMAT"), OptionScope(Reading, Topic::Array, ROWS | UCD | FONT);
        /// Take this array from a file that has several. If two have the same name, give NAME:LINE.
        /// Repeat the option for arrays that one pointer chooses among, or that repeat each other
        array: Vec<String> => ARRAY, Several("NAME"), OptionScope(Reading, Topic::Array, ROWS);
        /// Compile the file with this command, such as 'avr-gcc -mmcu=atmega328p -Iinclude', and
        /// take the array from the object file
        cc: Option<CommandLine> => CC, One("COMMAND"), OptionScope(Compiling, Topic::Array, ROWS | FUNCTION);
        /// The first index of each dimension, such as -270 [default: 0]
        origin: Vec<i128> => ORIGIN, List("INDICES"), OptionScope(Reading, Topic::List, LIST);
        /// The type of the result, or one type for each --column. A value that does not fit is an
        /// error
        types: Vec<ResultType> => TYPE, List("TYPES"), OptionScope(Reading, Topic::Any, VALUES);
        /// The type of the keys or of the argument [default: whole numbers]
        key_type: Option<KeyType> => KEY_TYPE, One("TYPE"), OptionScope(Reading, Topic::Keys, KEYS | FORMULA | POINTS);
        /// Ignore the case of ASCII letters in keys of text
        ignore_case: bool => IGNORE_CASE, Flag, OptionScope(Reading, Topic::Keys, KEYS);

        /// Allow each result to differ this much from the unrounded value: in the result's units,
        /// such as 1.5, or as a percentage of the range of all values, such as 0.1%. See also
        /// --relative-error
        max_error: Option<Tolerance> => MAX_ERROR, One("E"), OptionScope(Searching, Topic::Curve, VALUES);
        /// Allow each result to differ by this fraction of its own value, such as 1e-6 or 0.1%.
        /// With --max-error too, the larger allowance applies
        relative_error: Option<Share> => RELATIVE_ERROR, One("R"), OptionScope(Searching, Topic::Curve, VALUES);
        /// Keep the results in order: those of a rising curve never fall, and those of a falling
        /// curve never rise
        monotone: bool => MONOTONE, Flag, OptionScope(Searching, Topic::Curve, VALUES);
        /// Also round correctly at these arguments, such as 4,9. By default, a curve's ends, zeros
        /// and signs are exact; `none` turns that off
        exact_at: Vec<ExactPoint> => EXACT_AT, List("LIST"), OptionScope(Searching, Topic::Curve, VALUES);
        /// What to return for an index outside the table, so that the lookup cannot fail
        outside: Option<Outside> => OUTSIDE, One("RULE"), OptionScope(Reading, Topic::Any, VALUES);
        /// Choose the fastest or the smallest lookup within the limits [default: a balance]
        prefer: Option<Goal> => PREFER, One("GOAL"), OptionScope(Searching, Topic::Cost, ALL);
        /// Choose the smallest lookup that makes at most this many table reads [default: 4 for an
        /// exact list of single values, unless --target, --prefer, --compact or another limit is
        /// given]
        max_loads: Option<u32> => MAX_LOADS, One("N"), OptionScope(Searching, Topic::Cost, ALL);
        /// Choose the fastest lookup that fits in this many bytes of flash, code included
        max_bytes: Option<usize> => MAX_BYTES, One("N"), OptionScope(Searching, Topic::Cost, ALL);
        /// Choose the smallest lookup that takes at most this many cycles, as estimated
        max_cycles: Option<u32> => MAX_CYCLES, One("N"), OptionScope(Searching, Topic::Cost, ALL);

        /// Choose the fastest lookup whose source file has at most this many bytes
        max_source: Option<u64> => MAX_SOURCE, One("N"), OptionScope(Shaping, Topic::Judge, ALL);
        /// Add these items to the file
        with: Vec<Extra> => WITH, List("LIST"), OptionScope(Shaping, Topic::Any, ALL);
        /// Compress the values of --type text. The lookup then returns each one decoded, in a
        /// struct
        compress: bool => COMPRESS, Flag, OptionScope(Shaping, Topic::Keys, VALUES);
        /// Stop a compiler, or one call of `compute`, after so many seconds [default: 30]
        timeout: Option<Seconds> => TIMEOUT, One("SECONDS"), OptionScope(Compiling, Topic::Array, VALUES);

        /// Make the source as short as it can be: the data is entropy-coded, and decoded into memory
        /// at its first use. It is not for microcontrollers
        unpack: bool => UNPACK, Flag, OptionScope(Shaping, Topic::Judge, ALL);
        /// The characters to take: code points such as 32..126,0xB0, or a file of the text that is to
        /// be shown. Repeat the option for more [default: all]
        chars: Vec<Characters> => CHARS, Several("LIST|FILE"), OptionScope(Shaping, Topic::Font, FONT);
        /// Draw a TrueType or OpenType font at this many pixels to the em
        size: Option<NonZeroU8> => SIZE, One("PIXELS"), OptionScope(Shaping, Topic::Font, FONT);
        /// Draw it with this many bits a pixel [default: 1]
        depth: Option<Depth> => DEPTH, One("BITS"), OptionScope(Shaping, Topic::Font, FONT);

        /// The file is a map with two uneven axes: its first row has the columns' breakpoints, and
        /// each other row starts with its own. The lookup takes the rows' axis first, and interpolates
        grid: bool => GRID, Flag, OptionScope(Compiling, Topic::Grid, GRID);
        /// With --grid and --array: the two arrays that have the breakpoints of the rows and of the columns
        axes: Vec<String> => AXES, List("ROWS,COLUMNS"), OptionScope(Compiling, Topic::Grid, GRID);
    }
}

const NO_ERROR: Tolerance = Tolerance::units(0.0);

/// A map that is given no error has each value rounded to the nearest.
const ROUNDING: Tolerance = Tolerance::units(0.5);

impl Default for Source {
    fn default() -> Self {
        Self::File("-".into())
    }
}

impl Source {
    /// These two name the source's own options in messages. They have no declaration.
    pub const FORMULA: Setting = Setting::named("FORMULA");
    pub const FUNCTION: Setting = Setting::named("FUNCTION");

    /// The file that is read or compiled.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Function(path) => Some(path),
            Self::Formula(_) | Self::Memory(_) => None,
        }
    }

    /// Whether the values are those of a function on a domain.
    pub fn is_computed(&self) -> bool {
        match self {
            Self::File(_) => false,
            Self::Formula(_) | Self::Function(_) => true,
            Self::Memory(array) => array.function.is_some(),
        }
    }

    /// Frees values in memory, once they have been read.
    pub fn forget_values(&mut self) {
        if let Self::Memory(array) = self {
            *array =
                Arc::new(HeldArray { function: array.function.clone(), ..HeldArray::default() });
        }
    }
}

impl Spec {
    /// The table's name. Only Python leaves it open, until it writes a file.
    pub fn table_name(&self) -> String {
        self.name.as_ref().map_or("table".to_owned(), Name::to_string)
    }

    /// Whether the source is a font, by `--format` or else by its name.
    pub fn is_font(&self) -> bool {
        let is_named: bool =
            matches!(&self.source, Source::File(path) if font::is_named_as_font(path));
        self.format.map_or(is_named, |format| format == Format::Font)
    }

    /// Whether the source is a map whose axes are its first row and column.
    pub(super) fn is_bordered_grid(&self) -> bool {
        self.grid && self.column.is_empty()
    }

    /// Whether some `--domain` has a step.
    pub fn has_step(&self) -> bool {
        self.domain.iter().any(DomainVariable::has_step)
    }

    /// How long a compiler, or one call of `compute`, may run.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.map_or(30, |seconds| seconds.get().into()))
    }

    /// The error that the options allow, or `None` if the table has to be exact.
    pub fn tolerance(&self) -> Option<Tolerance> {
        let with_share = |Share(share)| self.max_error.unwrap_or(NO_ERROR).or_relative(share);
        let mut error: Option<Tolerance> = self.relative_error.map(with_share).or(self.max_error);
        error = error.or(self.grid.then_some(ROUNDING));
        if self.monotone {
            error = Some(error.unwrap_or(NO_ERROR).monotone());
        }
        let has_no_exact_points: bool = self.exact_at.iter().any(|point| point.0.is_none());
        if has_no_exact_points { error.map(Tolerance::inexact) } else { error }
    }

    /// The options for the generator's search among layouts. `compiled_for` is the chip that the
    /// source itself names, as an object file does.
    pub fn search_options(&self, compiled_for: Option<Target>) -> Options {
        let options =
            self.target.or(compiled_for).into_iter().fold(Options::new(), Options::target);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_cycles.into_iter().fold(options, Options::max_cycles);
        let options = self.max_loads.into_iter().fold(options, Options::max_loads);
        let options = match self.lang {
            Some(Language::C) => options.for_c(),
            Some(Language::Rust) if self.section.is_none() && !self.compact => options.for_rust(),
            _ => options,
        };
        let options = match self.prefer.is_none() && self.max_bytes.is_none() {
            _ if self.unpack => options.unpacked(),
            true => options.with_coded_layouts(CodedLayouts::Never),
            false => options,
        };
        // `--compact` asks for a short source, and so for the smallest layout that is still quick to
        // read. With a limit on the size, the goal is instead the fastest layout within that limit.
        let implied: Option<Goal> = match self.max_source {
            Some(_) => Some(Goal::Speed),
            None => (self.compact && self.max_bytes.is_none()).then_some(Goal::Size),
        };
        self.prefer.or(implied).into_iter().fold(options, Options::prefer)
    }

    /// Whether any option bears on the choice between flash and time.
    pub fn has_goal_or_budget(&self) -> bool {
        let has_budget: bool =
            self.max_bytes.is_some() || self.max_cycles.or(self.max_loads).is_some();
        has_budget || self.prefer.is_some()
    }

    /// The optional items. Several arrays are of no use without their pointers.
    pub fn extras(&self) -> impl Iterator<Item = Extra> {
        self.with.iter().copied().chain((self.array.len() > 1).then_some(Extra::Pointer))
    }

    /// The name of each array to read, or one `None` for a file's only array. A map's axes come last.
    pub(super) fn wanted_arrays(&self) -> Vec<Option<&str>> {
        let names = self.array.iter().chain(&self.axes).map(|name| Some(name.as_str()));
        names.chain(self.array.is_empty().then_some(None)).collect()
    }

    /// Whether values stay unrounded, so that an error can be measured from them. Otherwise each is
    /// rounded to the nearest value of its type, and a half to even.
    pub(super) fn keeps_fractions(&self) -> bool {
        self.max_error.is_some() || self.relative_error.is_some() || self.grid
    }

    /// How numbers may be written. Decimals are accepted only if an option says what to do with
    /// them.
    pub(super) fn notation(&self) -> NumberNotation {
        match () {
            () if self.decimal_comma => NumberNotation::DecimalComma,
            () if self.takes_decimals() => NumberNotation::Decimal,
            () => NumberNotation::Whole,
        }
    }

    fn takes_decimals(&self) -> bool {
        self.points
            || !self.scale.is_empty()
            || self.keeps_fractions()
            || self.has_floats()
            || self.keeps_text
    }

    pub(super) fn has_text_keys(&self) -> bool {
        self.key_type == Some(KeyType::Text)
    }

    /// Whether the argument is a float.
    pub(super) fn takes_float(&self) -> bool {
        self.key_type == Some(KeyType::F32)
    }

    pub(super) fn has_texts(&self) -> bool {
        self.types.contains(&ResultType(Some(Scalar::Text)))
    }

    pub(super) fn has_floats(&self) -> bool {
        self.types.iter().any(|ty| matches!(ty.0, Some(Scalar::Float(_))))
    }

    /// Whether a cell or an element may be a word.
    pub(super) fn has_words(&self) -> bool {
        self.labels || self.has_texts() || self.has_text_keys()
    }

    /// Whether the result is one float, within an error.
    pub(super) fn has_float_curve(&self) -> bool {
        self.keeps_fractions() && self.types == [ResultType(Some(Scalar::Float(32)))]
    }

    /// The spec by which the values are read.
    ///
    /// The error of a float curve is measured from values that have not been rounded to `f32`, so
    /// they are read as `f64`. With `--points` no values are listed, and the type stays.
    pub(super) fn for_listing(&self) -> Self {
        let is_widened: bool = self.has_float_curve() && !self.points;
        let types = is_widened.then(|| vec![ResultType(Some(Scalar::Float(64)))]);
        Self { types: types.unwrap_or_else(|| self.types.clone()), ..self.clone() }
    }

    /// The type that is asked for one of a record's fields, if any is.
    pub(super) fn type_of(&self, field: usize) -> Option<ResultType> {
        self.types.get(if self.types.len() == 1 { 0 } else { field }).copied()
    }

    /// The radix of a number with no prefix. Unicode's files have rules of their own, and use
    /// `--radix` only for what those leave open.
    pub(super) fn number_radix(&self) -> u32 {
        self.radix.filter(|_| self.format != Some(Format::Ucd)).map_or(10, Radix::widest)
    }

    /// Whether an empty cell is a value.
    pub(super) fn takes_empty(&self) -> bool {
        self.has_texts() || self.dont_care.as_ref().is_some_and(|text| text.trim().is_empty())
    }

    /// The first given option that says how cells are written, if any. In source code the language
    /// settles all that, so such an option means that the file is plain text.
    pub(super) fn text_format_option(&self) -> Option<Setting> {
        let of_numbers =
            [(self.number_radix() != 10, Self::RADIX), (self.decimal_comma, Self::DECIMAL_COMMA)];
        let given =
            of_numbers.into_iter().filter_map(|(is_given, setting)| is_given.then_some(setting));
        given.chain(self.hints.settings()).next()
    }
}
