//! The one list of which options go with which source. What cannot be combined in a table, whatever
//! its source, is for the generator to say.

use super::{Arguments, Format};

/// Each kind of source, and the options that it takes beside `--type` and `--default`. The first
/// that is given decides. A file with none of them is a list.
const SOURCES: [(&str, &[&[&str]]); 5] = [
    ("--formula", &[&["--domain", "--scale", "--dont-care", "--key-type f32"]]),
    ("--function", &[&["--domain", "--scale", "--dont-care", "--cc"]]),
    ("--format ucd", &[&["--property", "--column", "--labels", "--scale", "--dont-care"]]),
    ("--points", &[OF_ROWS, &["--inverse", "--key-type f32"]]),
    (
        "--keys",
        &[OF_ROWS, OF_CELLS, &["--key-column", "--end-column", "--key-type", "--ignore-case"]],
    ),
];
const LIST: &[&[&str]] = &[OF_ROWS, OF_CELLS, &["--shape", "--origin"]];

const OF_ROWS: &[&str] = &[
    "--format",
    "--array",
    "--cc",
    "--column",
    "--scale",
    "--decimal-comma",
    "--header",
    "--no-header",
    "--comments",
    "--no-comments",
];
const OF_CELLS: &[&str] = &["--labels", "--dont-care", "--radix"];

/// In source code, the language settles what these would.
const OF_TEXT: [&str; 6] =
    ["--radix", "--decimal-comma", "--header", "--no-header", "--comments", "--no-comments"];

impl Arguments {
    /// The error names two options that do not go together, or one that is missing.
    pub(super) fn validate(&self, keeps_fractions: bool) -> Result<(), String> {
        let given: Vec<&str> = self.given();
        let source = SOURCES.into_iter().find(|(name, _)| given.contains(name));
        let (source, taken) = source.unwrap_or(("", LIST));
        let is_taken = |option: &&str| {
            [source, "--type", "--default"].contains(option) || taken.concat().contains(option)
        };
        if let Some(stray) = given.iter().copied().find(|option| !is_taken(option)) {
            let owner = SOURCES.into_iter().find(|(_, taken)| taken.concat().contains(&stray));
            return Err(match (source, owner) {
                ("", _) if stray == "--domain" => {
                    "--domain needs --formula or --function".to_owned()
                }
                ("", _) if stray == "--key-type f32" => {
                    format!("{stray} needs --formula or --points")
                }
                ("", Some((owner, _))) => format!("{stray} needs {owner}"),
                _ => format!("{stray} cannot be used with {source}"),
            });
        }
        let is_code: bool = self.contents.array.is_some()
            || self.cc.is_some()
            || self.contents.format.and_then(Format::language).is_some();
        let for_text = OF_TEXT.into_iter().find(|option| given.contains(option));
        match for_text.or((self.contents.format == Some(Format::Text)).then_some("--format text")) {
            Some(option) if is_code => Err(format!("an array in source code takes no {option}")),
            _ => self.validate_values(source, keeps_fractions),
        }
    }

    /// What depends on an option's value, or on how often it is given.
    fn validate_values(&self, source: &str, keeps_fractions: bool) -> Result<(), String> {
        let is_ucd: bool = self.contents.format == Some(Format::Ucd);
        let is_computed: bool = self.formula.is_some() || self.function.is_some();
        let may_be_structs: bool =
            !is_computed && (self.cc.is_some() || self.contents.array.is_some());
        let is_record: bool = !self.contents.points
            && !is_ucd
            && (self.contents.keys
                || self.contents.column.len() > 1
                || (may_be_structs && self.contents.column.is_empty()));
        let is_numbered = |column: &String| column.parse::<usize>().is_ok();
        let reason: &str = match (&self.contents.scale[..], &self.contents.column[..]) {
            _ if is_computed && self.file.is_some() => {
                &format!("{source} cannot be used with a file")
            }
            _ if is_computed && self.domain.is_empty() => &format!("{source} needs a --domain"),
            _ if self.cc.is_some()
                && self.contents.format.is_some_and(|format| format != Format::C) =>
            {
                "--cc compiles C and C++, so it takes no other --format"
            }
            _ if self.takes_float() && !keeps_fractions => {
                "--key-type f32 needs --max-error or --relative-error"
            }
            _ if self.contents.ignore_case && !self.has_text_keys() => {
                "--ignore-case needs --key-type text"
            }
            _ if self.has_text_keys() && self.contents.end_column.is_some() => {
                "keys of text have no order, so they take no --end-column"
            }
            _ if self.has_texts() && (is_computed || self.contents.points) => {
                &format!("{source} gives numbers, so it takes no --type text")
            }
            _ if (self.has_texts() || self.has_text_keys()) && self.cc.is_some() => {
                "--cc reads numbers, and no texts: leave it out, or list the texts in a CSV"
            }
            _ if !is_record && self.contents.types.len() > 1 => "a single value takes one --type",
            _ if self.radix().is_some() && self.has_floats() => {
                "floats are decimal, so they take no --radix"
            }
            _ if self.decimal_comma && !self.takes_decimals(keeps_fractions) => {
                "--decimal-comma needs --scale, --points or --max-error, or a float --type"
            }
            (_, columns) if is_ucd && (columns.len() > 1 || !columns.iter().all(is_numbered)) => {
                "--format ucd takes one --column, by number"
            }
            (_, [_] | [_, _, _, ..]) if self.contents.points => {
                "with --points, give --column twice: for x, then for y"
            }
            ([one], _) if self.contents.points => &format!(
                "--points needs a factor for each column: --scale {one},1 scales only x, and \
                 --scale 1,{one} only y"
            ),
            ([_, _, _, ..], _) if self.contents.points => {
                "--points takes two factors, such as --scale 10,1000"
            }
            ([_, _, ..], _) if !self.contents.points && !is_record => {
                "without --points, --scale takes one factor, such as 2.5"
            }
            _ => return Ok(()),
        };
        Err(reason.to_owned())
    }

    /// The names of the options that are given. `--radix 10` says nothing.
    fn given(&self) -> Vec<&'static str> {
        let words = self.recorded().0.into_iter().filter_map(|(option, value)| {
            match (option, value.as_deref()) {
                ("--format", Some("ucd")) => Some("--format ucd"),
                ("--key-type", Some("f32")) => Some("--key-type f32"),
                ("--radix", Some("10")) => None,
                _ => Some(option),
            }
        });
        let flags = self.dialect.flags().into_iter().filter(|&(_, is_given)| is_given);
        words.chain(self.file_option()).chain(flags.map(|(flag, _)| flag)).collect()
    }
}
