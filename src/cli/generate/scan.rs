//! `dabiao-gen scan`: lists the constant arrays of a firmware image, by the flash that packing
//! would save.
//!
//! `sources::scan` finds and packs the arrays. This module prints its findings, with the `pack`
//! command for each array that is worth it.

use std::io::Read;
use std::path::PathBuf;

use clap::Args;
use dabiao_codegen::Target;
use dabiao_codegen::builder::shell_word;
use serde_json::{Value, json};

use crate::cli::failure::{Failure, Notes, printable};
use crate::cli::progress::Progress;
use crate::cli::streams;
use crate::sources::object::{self, Image};
use crate::sources::scan::{self, Finding, Scan};

const POINTER_ADVICE: &str = "A lookup is a function. Where a table is reached through a pointer, its callers \
    have to\nbe changed to call NAME_get, or NAME_copy from --with copy.\n";

#[derive(Args)]
pub(super) struct ScanArguments {
    /// A linked image or an object file, built with -g
    file: PathBuf,

    /// The chip to estimate for [default: the one that the file is built for]
    #[arg(long)]
    target: Option<Target>,

    /// Write JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &ScanArguments) -> Result<(), Failure> {
    let refusal = |reason: String| Failure::Run(format!("{}: {reason}", arguments.file.display()));
    let (input, mut bytes) = (streams::open(Some(&arguments.file))?, Vec::<u8>::new());
    let read = input.take(object::LARGEST_OBJECT as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| refusal(format!("cannot read it: {error}")))?;
    if !object::is_object(&bytes) {
        return Err(refusal(
            "it is no ELF image or object file; give what the linker made, not a .hex or .bin"
                .into(),
        ));
    }
    let image: Image<'_> = Image::parse(&bytes).map_err(|error| error.about(&arguments.file))?;
    let target: Option<Target> = arguments.target.or(image.target);
    let progress = Progress::counting(|done, all| format!("scanned {done} of {all} arrays"));
    let scan: Scan = scan::scan(&image, target, |done, all| progress.set(done as u64, all as u64));
    drop(progress);

    let notes = Notes::default();
    scan.others.iter().for_each(|(bytes, why)| {
        notes.say(|| format!("left out {bytes} bytes: {}", why.remark.message.with_flags()))
    });
    notes.finish();
    let report = ScanReport {
        file: arguments.file.to_string_lossy().into_owned(),
        target,
        findings: scan.findings,
    };
    streams::print(if arguments.json {
        format!("{:#}\n", report.to_json())
    } else {
        report.to_text()
    })
}

struct ScanReport {
    file: String,
    target: Option<Target>,
    findings: Vec<Finding>,
}

impl ScanReport {
    /// The command that packs one array.
    fn command(&self, Finding { name, table_name, .. }: &Finding) -> String {
        let target: String =
            self.target.map_or(String::new(), |target| format!(" --target {target}"));
        let (file, name) = (shell_word(&self.file), shell_word(name));
        format!(
            "dabiao-gen pack {file} --array {name}{target} --lang c --name {table_name} -o {table_name}_packed.h"
        )
    }

    fn to_json(&self) -> Value {
        let row = |finding: &Finding| {
            json!({
                "name": finding.name,
                "bytes": finding.bytes,
                "packed_bytes": finding.packed_bytes,
                "saved_bytes": finding.saved_bytes(),
                "cycles": finding.cycles,
                "packed_cycles": finding.packed_cycles,
                "layout": finding.layout,
                "command": self.command(finding),
            })
        };
        self.findings.iter().map(row).collect()
    }

    fn to_text(&self) -> String {
        let mut text: String = format!(
            "Estimates for {}. Packed bytes include the lookup's code.\n\n\
             {:>9}{:>9}{:>9}{:>14}  array\n",
            self.target.unwrap_or_default(),
            "bytes",
            "packed",
            "saved",
            "cycles a read"
        );
        for one in &self.findings {
            let cycles: String = format!("{} -> {}", one.cycles, one.packed_cycles);
            let (saved, name) = (one.saved_bytes(), printable(&one.name));
            text +=
                &format!("{:9}{:9}{saved:9}{cycles:>14}  {name}\n", one.bytes, one.packed_bytes);
        }
        let worthwhile: Vec<&Finding> =
            self.findings.iter().filter(|one| one.saved_bytes() > 0).collect();
        text += &format!(
            "\nIn total, packing {} of these {} arrays would save {} of their {} bytes.\n",
            worthwhile.len(),
            self.findings.len(),
            worthwhile.iter().map(|one| one.saved_bytes()).sum::<u64>(),
            self.findings.iter().map(|one| one.bytes).sum::<u64>()
        );
        if !worthwhile.is_empty() {
            text += &format!("{POINTER_ADVICE}\n");
            text.extend(worthwhile.iter().map(|one| self.command(one) + "\n"));
        }
        text
    }
}
