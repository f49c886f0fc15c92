//! Checks that a spec's options go together, before anything is read.
//!
//! Most conflicts follow from the declarations: an option's scope lists the kinds of source that
//! take it, so `--inverse` without `--points` is refused with no rule of its own. The rest depend
//! on an option's value, and are listed one by one in `conflict_of_values`.
//!
//! Features that no table can combine, whatever its source, are refused by the generator instead.

use dabiao_codegen::Target;

use super::scope::{FONT, FORMULA, FUNCTION, GRID, KEYS, LIST, POINTS, ROWS, SourceKinds, UCD};
use super::{Format, Source, Spec};
use crate::options::{Message, OptionSet, Setting, message};
use crate::sources::Error;
use crate::sources::literals::CodeLanguage;
use crate::text::key::Radix;

/// The targets that have the memory to unpack a table.
const LARGE_TARGETS: [Target; 4] =
    [Target::Generic, Target::X86_64, Target::Aarch64, Target::Wasm32];

/// The option that selects each kind of source. A list is the default, and has none.
fn kinds() -> [(SourceKinds, Setting); 7] {
    [
        (KEYS, Spec::KEYS),
        (FORMULA, Source::FORMULA),
        (FUNCTION, Source::FUNCTION),
        (POINTS, Spec::POINTS),
        (GRID, Spec::GRID),
        (UCD, Spec::FORMAT.of("ucd")),
        (FONT, Spec::FORMAT.of("font")),
    ]
}

impl Spec {
    /// Checks the options. The error names two that do not go together, or one that is missing.
    pub fn validate(&self) -> Result<(), Error> {
        let kind: SourceKinds = match self.source {
            Source::Formula(_) => FORMULA,
            _ if self.source.is_computed() => FUNCTION,
            _ if self.format == Some(Format::Ucd) => UCD,
            _ if self.is_font() => FONT,
            _ if self.grid => GRID,
            _ if self.points => POINTS,
            _ if self.keys => KEYS,
            _ => LIST,
        };
        let source: Message = if kind == FONT { "a font".into() } else { asking_for(kind) };
        let conflict: Option<Message> = match self.first_inapplicable(kind) {
            Some((option, sources)) if kind == LIST => {
                Some(message!("{} needs {}", option, asking_for(sources)))
            }
            Some((option, _)) => Some(message!("{} cannot be used with {}", option, source)),
            None => self.conflict_with_memory().or_else(|| self.conflict_of_values(kind, source)),
        };
        conflict.map_or(Ok(()), |conflict| Err(Error::usage(conflict)))
    }

    /// The first option that this kind of source does not take, and the kinds that do.
    fn first_inapplicable(&self, kind: SourceKinds) -> Option<(Setting, SourceKinds)> {
        let is_given = |name: &str| self.settings().iter().any(|setting| setting.name == name);
        // `--radix 10` is the default, so any source takes it.
        let is_default =
            |name: &str| name == Self::RADIX.name && self.radix == Some(Radix::DECIMAL);
        let own = Self::DECLARATIONS.iter().filter(|one| one.scope.2 & kind == 0);
        let own = own.filter(|one| is_given(one.name) && !is_default(one.name));
        let hints = self.hints.settings().into_iter().filter(|_| ROWS & kind == 0);
        own.map(|one| (Setting::named(one.name), one.scope.2))
            .chain(hints.map(|hint| (hint, ROWS)))
            .next()
    }

    /// Refuses an option that describes a file, if the values are in memory.
    fn conflict_with_memory(&self) -> Option<Message> {
        let Source::Memory(_) = self.source else { return None };
        let of_files = [Self::FORMAT, Self::ARRAY, Self::AXES, Self::CC, Self::TIMEOUT]
            .map(|option| option.name);
        let given = self.settings().into_iter().find(|setting| of_files.contains(&setting.name));
        let option: Setting =
            given.map(|one| Setting::named(one.name)).or(self.text_format_option())?;
        Some(message!("{} is only for a file", option))
    }

    /// The first conflict that depends on an option's value, or on how often it is given. `source`
    /// names the option that selects this `kind`.
    fn conflict_of_values(&self, kind: SourceKinds, source: Message) -> Option<Message> {
        let is_computed: bool = kind & (FORMULA | FUNCTION) != 0;
        let is_in_memory: bool = matches!(self.source, Source::Memory(_));
        let may_be_structs: bool = !is_computed && (self.cc.is_some() || !self.array.is_empty());
        let is_code: bool = may_be_structs || matches!(self.format, Some(Format::Code(_)));
        let is_record: bool = kind == KEYS
            || matches!(&self.source, Source::Memory(array) if array.fields.len() != 1)
            || (kind == LIST
                && (self.column.len() > 1 || (may_be_structs && self.column.is_empty())));
        let as_text: Option<Setting> = self
            .text_format_option()
            .or((self.format == Some(Format::Rows)).then(|| Self::FORMAT.of("text")));
        let (text_keys, float_key, texts) =
            (Self::KEY_TYPE.of("text"), Self::KEY_TYPE.of("f32"), Self::TYPE.of("text"));
        let is_numbered = |column: &String| column.parse::<usize>().is_ok();
        Some(match (&self.scale[..], &self.column[..]) {
            _ if is_code && as_text.is_some() => {
                message!("an array in source code takes no {}", as_text?)
            }
            _ if is_computed && self.domain.is_empty() => {
                message!("{} needs a {}", source, Self::DOMAIN)
            }
            _ if self.has_step() && !matches!(self.source, Source::Function(_)) => {
                message!(
                    "a step in {} is for {}; here, multiply the argument",
                    Self::DOMAIN,
                    Source::FUNCTION
                )
            }
            _ if self.unpack && self.section.is_some() => {
                message!("{} puts the table in RAM, so it takes no {}", Self::UNPACK, Self::SECTION)
            }
            _ if self.unpack
                && self.target.is_some_and(|target| !LARGE_TARGETS.contains(&target)) =>
            {
                let (unpack, size) = (Self::UNPACK, Self::PREFER.of("size"));
                message!(
                    "{} is not for microcontrollers; for the least flash, give {}",
                    unpack,
                    size
                )
            }
            _ if self.cc.is_some()
                && self.format.is_some_and(|format| format != Format::Code(CodeLanguage::C)) =>
            {
                message!("{} compiles C and C++, so it takes no other {}", Self::CC, Self::FORMAT)
            }
            _ if self.has_text_keys() && kind != KEYS => {
                message!("{} cannot be used with {}", text_keys, source)
            }
            _ if self.takes_float() && kind == KEYS => {
                message!("{} cannot be used with {}", float_key, source)
            }
            _ if self.takes_float() && !self.keeps_fractions() => {
                message!("{} needs {} or {}", float_key, Self::MAX_ERROR, Self::RELATIVE_ERROR)
            }
            _ if self.takes_float() && self.domain.len() > 1 => {
                let formula: &str =
                    if let Source::Formula(text) = &self.source { text } else { "" };
                let of_two =
                    ["atan2", "hypot", "pow"].into_iter().find(|name| formula.contains(name));
                let advice = of_two.map(|name| {
                    format!("; `dabiao-gen math {name}f` gives that function for any two floats")
                });
                message!(
                    "{} is for a formula of one variable, and one of two takes whole numbers{}",
                    float_key,
                    advice.unwrap_or_default()
                )
            }
            _ if self.takes_float() && self.dont_care.is_some() => {
                message!(
                    "{} is for values that are listed, so it takes no {}",
                    Self::DONT_CARE,
                    float_key
                )
            }
            _ if !self.exact_at.is_empty() && !self.keeps_fractions() => {
                message!("{} needs {} or {}", Self::EXACT_AT, Self::MAX_ERROR, Self::RELATIVE_ERROR)
            }
            _ if self.ignore_case && !self.has_text_keys() && !self.join.infers_keys => {
                message!("{} needs {}", Self::IGNORE_CASE, text_keys)
            }
            _ if self.has_text_keys() && self.end_column.is_some() => {
                message!("keys of text have no order, so they take no {}", Self::END_COLUMN)
            }
            _ if kind == KEYS && self.shape.as_ref().is_some_and(|shape| shape.0.len() != 2) => {
                message!(
                    "with {}, {} takes the rows and the columns of a flat list",
                    source,
                    Self::SHAPE
                )
            }
            _ if self.has_texts()
                && ((is_computed && !is_in_memory) || kind & (POINTS | GRID) != 0) =>
            {
                message!("{} gives numbers, so it takes no {}", source, texts)
            }
            _ if self.array.len() > 1 && (kind != LIST || self.keeps_text) => {
                message!("several arrays make only a list to pack, so give one {}", Self::ARRAY)
            }
            _ if self.array.len() > 1 && (self.shape.is_some() || !self.origin.is_empty()) => {
                let (shape, origin) = (Self::SHAPE, Self::ORIGIN);
                message!("several arrays make a list from 0, with no {} or {}", shape, origin)
            }
            _ if !is_record && self.types.len() > 1 => {
                message!("a single value takes one {}", Self::TYPE)
            }
            _ if kind == UCD && self.radix.is_some_and(|radix| radix.widest() < 10) => {
                message!("code points are in hex or decimal, so they take no other {}", Self::RADIX)
            }
            _ if self.number_radix() != 10 && self.has_floats() => {
                message!("floats are decimal, so they take no {}", Self::RADIX)
            }
            _ if self.decimal_comma && !self.takes_decimals() => {
                message!(
                    "{} needs {}, {} or {}, or a float {}",
                    Self::DECIMAL_COMMA,
                    Self::SCALE,
                    Self::POINTS,
                    Self::MAX_ERROR,
                    Self::TYPE
                )
            }
            (_, columns)
                if kind == UCD && (columns.len() > 1 || !columns.iter().all(is_numbered)) =>
            {
                message!("{} takes one {}, by number", source, Self::COLUMN)
            }
            (_, [_] | [_, _, _, ..]) if kind == POINTS => {
                message!("with {}, give {} twice: for x, then for y", source, Self::COLUMN)
            }
            _ if kind == GRID && self.has_floats() => {
                message!(
                    "{} gives whole numbers, so it takes no float {}; multiply the cells with {}",
                    source,
                    Self::TYPE,
                    Self::SCALE
                )
            }
            _ if !self.axes.is_empty()
                && (self.axes.len() != 2 || self.array.len() != 1 || !self.column.is_empty()) =>
            {
                message!(
                    "{} takes two arrays, with one {} for the cells and no {}",
                    Self::AXES,
                    Self::ARRAY,
                    Self::COLUMN
                )
            }
            (_, [_] | [_, _] | [_, _, _, _, ..]) if kind == GRID => {
                message!(
                    "with {}, give {} three times: for the rows' axis, the columns' axis and the value",
                    source,
                    Self::COLUMN
                )
            }
            ([_] | [_, _] | [_, _, _, _, ..], _) if kind == GRID => {
                message!(
                    "{} takes three factors, for the rows' axis, the columns' axis and the cells, such as {}",
                    source,
                    Self::SCALE.of("1,1,10")
                )
            }
            ([one], _) if kind == POINTS => {
                let (of_x, of_y) =
                    (Self::SCALE.of(format!("{one},1")), Self::SCALE.of(format!("1,{one}")));
                message!(
                    "{} needs a factor for each column: {} scales only x, and {} only y",
                    source,
                    of_x,
                    of_y
                )
            }
            ([_, _, _, ..], _) if kind == POINTS => {
                message!("{} takes two factors, such as {}", source, Self::SCALE.of("10,1000"))
            }
            ([_, _, ..], _) if kind & (POINTS | GRID) == 0 && !is_record => {
                message!("without {}, {} takes one factor, such as 2.5", Self::POINTS, Self::SCALE)
            }
            _ => return None,
        })
    }
}

/// The options that ask for any of these kinds of source.
fn asking_for(sources: SourceKinds) -> Message {
    let options = kinds()
        .into_iter()
        .filter(|(kind, _)| kind & sources != 0)
        .map(|(_, option)| Message::from(option));
    options.reduce(|earlier, option| message!("{} or {}", earlier, option)).unwrap_or_default()
}
