//! `dabiao-gen scan`: accounts for the constants of a firmware image, and lists its arrays by the
//! flash that packing would save.
//!
//! `sources::scan` finds and packs the arrays, and `report` words its findings.

mod report;

use std::io::Read;
use std::path::PathBuf;

use clap::Args;

use crate::cli::arguments::{OptionSelection, ParsedOptions};
use crate::cli::failure::{Failure, Notes};
use crate::cli::progress::Progress;
use crate::cli::streams;
use crate::options::OptionDeclaration;
use crate::sources::object::{self, Image};
use crate::sources::scan::{self, Scan};
use crate::sources::{Error, Spec};

/// The options of a spec that a scan takes.
struct ForScan;

impl OptionSelection for ForScan {
    type All = Spec;

    fn takes(option: &OptionDeclaration<Spec>) -> bool {
        scan::OPTIONS.iter().any(|setting| setting.name == option.name)
    }
}

const TARGET_HELP: &str = "The chip to estimate for [default: the one that the file is built for]";

#[derive(Args)]
#[command(mut_arg("target", |target| target.help(TARGET_HELP)))]
pub(super) struct ScanArguments {
    /// A linked image or an object file, built with -g
    file: PathBuf,

    #[command(flatten)]
    options: ParsedOptions<ForScan>,

    /// Write JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(ScanArguments { file, options, json }: &ScanArguments) -> Result<(), Failure> {
    let refusal = |reason: String| Failure::Run(format!("{}: {reason}", file.display()));
    let (input, mut bytes) = (streams::open(Some(file))?, Vec::<u8>::new());
    let read = input.take(object::LARGEST_OBJECT as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| refusal(format!("cannot read it: {error}")))?;
    if !object::is_object(&bytes) {
        return Err(refusal(
            "it is no ELF image or object file; give what the linker made, not a .hex or .bin"
                .into(),
        ));
    }
    let about_file = |error: Error| error.about(file);
    let image: Image<'_> = Image::parse(&bytes).map_err(about_file)?;
    let progress = Progress::counting(|done, all| format!("scanned {done} of {all} tables"));
    let on_progress = |done: usize, all: usize| progress.set(done as u64, all as u64);
    let scan: Scan = scan::scan(file, &image, &options.0, on_progress).map_err(about_file)?;
    drop(progress);

    let notes = Notes::default();
    scan.others.iter().for_each(|(bytes, why)| {
        notes.say(|| format!("left out {bytes} bytes: {}", why.remark.message.with_flags()))
    });
    notes.finish();
    streams::print(if *json { format!("{:#}\n", report::json(&scan)) } else { report::text(&scan) })
}
