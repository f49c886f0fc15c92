//! `dabiao-gen math`: writes libm's functions for a small chip, as one standalone file.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use clap::{Args, value_parser};
use dabiao_codegen::{Math, MathFunction, MathLibrary};

use super::export::Export;
use crate::cli::arguments::{OptionSelection, ParsedOptions};
use crate::cli::terminal::Terminal;
use crate::cli::{Failure, streams};
use crate::options::OptionDeclaration;
use crate::sources::Spec;
use crate::sources::packing::{FilePrinter, MathRequest};

/// The options of a spec that apply to libm's functions.
struct ForMath;

impl OptionSelection for ForMath {
    type All = Spec;

    fn takes(option: &OptionDeclaration<Spec>) -> bool {
        MathRequest::OPTIONS.iter().any(|setting| setting.name == option.name)
    }
}

// These options are `pack`'s, but its help for them speaks of tables.
const LANG_HELP: &str = "The language to write: c or rust [default: from the extension of -o]";
const NAME_HELP: &str =
    "The prefix of each function, as in NAME_sinf [default: the name of -o without its extension]";
const PREFER_HELP: &str = "Trade flash for time, or time for flash [default: a balance]";

const BITS: RangeInclusive<i64> = Math::MIN_BITS as i64..=Math::MAX_BITS as i64;

#[derive(Args)]
#[command(
    mut_arg("lang", |lang| lang.hide_possible_values(true).help(LANG_HELP)),
    mut_arg("name", |name| name.help(NAME_HELP)),
    mut_arg("prefer", |prefer| prefer.help(PREFER_HELP))
)]
pub(super) struct MathArguments {
    /// Any of: sinf cosf sincosf tanf asinf acosf atanf atan2f expf exp2f tanhf logf log2f log10f
    /// powf sqrtf hypotf
    #[arg(required = true, value_name = "FUNCTION", value_delimiter = ',')]
    functions: Vec<MathFunction>,

    #[command(flatten)]
    export: Export,

    /// Round faithfully to so many significant bits, from 8 to 22 [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(BITS))]
    bits: Option<u32>,

    /// Write a C source file that defines sinf and the rest themselves, to be linked in place of
    /// libm's [default: if -o ends in .c]
    #[arg(long)]
    libm: bool,

    #[command(flatten)]
    options: ParsedOptions<ForMath>,

    /// List each function's flash and time
    #[arg(long)]
    report: bool,

    /// Write the report of --report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: MathArguments) -> Result<(), Failure> {
    let MathArguments { functions, export, bits, libm, options, report, json } = arguments;
    streams::check_extension(export.file(), &[])?;
    let request = MathRequest { functions, bits, replaces_libm: libm, spec: options.0 }
        .for_file(export.file())?;
    let (printer, terminal): (FilePrinter, Terminal) = (request.printer()?, Terminal::new());

    // A check needs the functions only for a report.
    let generated = OnceCell::new();
    let library = || generated.get_or_init(|| request.generate(&terminal)).as_ref();
    let text = || Ok(request.text(&printer, library().map_err(Clone::clone)?));
    let describe = |library: &MathLibrary| match json {
        true => format!("{:#}\n", request.report(library)),
        false => library.to_string(),
    };
    export.write(&printer, text, |_| (report || json).then(library)?.ok().map(describe))
}
