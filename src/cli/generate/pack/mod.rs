//! `dabiao-gen pack`: packs a user's table from a file, a formula or a function.
//!
//! `sources::packing` does the work: read, search, prove and print. This module puts the checks of
//! the outputs between those steps, each as early as it can be made, so that a long search is not
//! wasted on a file that would be refused.

pub(super) mod help;

use std::path::{Path, PathBuf};

use clap::Args;
use dabiao_codegen::Name;

use super::export::Export;
use crate::cli::arguments::{ForPack, ParsedOptions, SourceArguments};
use crate::cli::failure::Failure;
use crate::cli::progress;
use crate::cli::streams::{self, NamedOutput};
use crate::cli::terminal::Terminal;
use crate::files;
use crate::plot::{self, Plot};
use crate::sources::Spec;
use crate::sources::packing::fingerprint::StoredFile;
use crate::sources::packing::{self, FilePrinter, LayoutSearch, Packing};

#[derive(Args)]
pub(super) struct PackArguments {
    #[command(flatten)]
    source: SourceArguments,

    #[command(flatten)]
    export: Export,

    #[command(flatten)]
    options: ParsedOptions<ForPack>,

    /// List the best layouts, with their flash and time
    #[arg(long)]
    report: bool,

    /// Write the report of --report as JSON
    #[arg(long)]
    json: bool,

    /// Draw the curve and its error, or a font's glyphs, and the layouts' costs in this SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "check")]
    plot: Option<PathBuf>,
}

pub(super) fn run(arguments: &PackArguments) -> Result<(), Failure> {
    let (spec, export, terminal) = (arguments.spec()?, &arguments.export, Terminal::new());
    streams::check_inputs_survive(export.file(), spec.source.file())?;
    let picture: Option<NamedOutput<'_>> = arguments.open_plot(&spec)?;

    let stored: Option<StoredFile> = export.stored()?;
    let mut packing = Packing::read(&spec, &terminal)?;
    let printer: FilePrinter = packing.printer(&spec, stored.as_ref())?;
    arguments.check_outputs(&spec, &packing, &printer)?;
    if picture.is_none() {
        packing.forget_values();
    }

    let search: LayoutSearch<'_> = packing.search(&spec, Some(&printer), &terminal)?;
    // This runs once -o is open and before it is written, so if the code or the plot fails, neither
    // file changes.
    let text = || {
        let text: String = search.text(&printer)?;
        if let Some(picture) = picture {
            draw(picture, &Plot::of(&spec, &packing, &search)?)?;
        }
        Ok(text)
    };
    export.write(&printer, text, |size| arguments.report(&search, size))
}

fn draw(picture: NamedOutput<'_>, plot: &Plot<'_>) -> Result<(), Failure> {
    picture.write(progress::during("drawing the plot", || plot.to_svg()).as_bytes())
}

impl PackArguments {
    /// The whole spec, with the language and the name taken from `-o` unless they are given.
    fn spec(&self) -> Result<Spec, Failure> {
        let spec: Spec = self.source.with(&self.options.0)?;
        let lang = Some(self.export.language(spec.lang)?);
        Ok(Spec {
            lang,
            name: Some(spec.name.clone().map_or_else(|| self.name_of_file(), Ok)?),
            ..spec
        })
    }

    fn name_of_file(&self) -> Result<Name, Failure> {
        let Some(file) = self.export.file().filter(|file| file.file_stem().is_some()) else {
            return Err(Failure::Usage("give --name, or a file at -o to name it after".to_owned()));
        };
        packing::name_of(file).map_err(|why| Failure::Usage(why.with_flags()))
    }

    /// Opens the file of `--plot`, which must be neither the input nor another output.
    fn open_plot(&self, spec: &Spec) -> Result<Option<NamedOutput<'_>>, Failure> {
        let Some(path) = self.plot.as_deref() else { return Ok(None) };
        streams::check_inputs_survive(Some(path), spec.source.file())?;
        streams::check_extension(Some(path), &["svg"])?;
        let (picture, output) = (NamedOutput::open(Some(path))?, self.export.file());
        let is_standard_output_taken: bool = output.is_none() || self.report || self.json;
        if (picture.output.is_standard && is_standard_output_taken)
            || output.is_some_and(|output| files::is_same_output(path, output))
        {
            let message = "--plot needs a file of its own, apart from the code and the report";
            return Err(Failure::Usage(message.to_owned()));
        }
        Ok(Some(picture))
    }

    /// The checks that have to wait until the source is read: that it has a curve to plot, and that
    /// no output is a file that it includes.
    fn check_outputs(
        &self,
        spec: &Spec,
        packing: &Packing,
        printer: &FilePrinter,
    ) -> Result<(), Failure> {
        let other_files: &[PathBuf] = &packing.loaded.other_files;
        if let Some(plot) = self.plot.as_deref() {
            plot::check(&packing.loaded.builder)?;
            streams::check_inputs_survive(Some(plot), other_files.iter().map(AsRef::as_ref))?;
        }
        files::input_lost_to_code(self.export.file(), Path::new(""), spec, packing, printer)
            .map_or(Ok(()), |lost| Err(streams::would_be_lost(lost)))
    }

    /// The text of `--report` or `--json`, if either is asked for.
    fn report(&self, search: &LayoutSearch<'_>, source_bytes: Option<usize>) -> Option<String> {
        let size: Option<String> = source_bytes.map(|bytes| format!("Source: {bytes} bytes.\n"));
        match (self.json, self.report) {
            (true, _) => Some(format!("{:#}\n", search.report(source_bytes))),
            (false, true) => Some(search.trade_offs().to_string() + &size.unwrap_or_default()),
            (false, false) => None,
        }
    }
}
