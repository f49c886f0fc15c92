//! Takes a source's arguments to its reader, and tells the user how that goes.

use std::fmt::Display;
use std::path::Path;

use dabiao_codegen::Target;
use dabiao_codegen::builder::Points;

use super::{Arguments, Format, OutsideRule};
use crate::batch::Table;
use crate::batch::table::Beyond;
use crate::cli::failure::{self, Failure, Notes};
use crate::cli::files;
use crate::cli::progress::{self, Metered};
use crate::cli::streams;
use crate::sources::compiled::function::Function;
use crate::sources::compiled::tabulate::tabulate;
use crate::sources::compiled::{self, Compiler};
use crate::sources::computed::Lattice;
use crate::sources::formula::{self, SyntaxError};
use crate::sources::join::{self, Indices};
use crate::sources::{self, Loaded, SourceOptions, followed};

impl Arguments {
    /// With `keeps_fractions`, values are not rounded, since an error is to be measured from them.
    /// For `may_follow`, see [`SourceOptions`].
    pub fn read(
        &self,
        keeps_fractions: bool,
        target: Option<Target>,
        may_follow: bool,
    ) -> Result<Loaded, Failure> {
        self.validate(keeps_fractions).map_err(Failure::Usage)?;
        let options = SourceOptions { may_follow, ..self.options(keeps_fractions, target) };
        let mut loaded: Loaded = match &self.file {
            Some(path) => self.read_file(
                path,
                if self.contents.points { options } else { options.for_listing() },
            )?,
            None => self.compute(options)?,
        };
        loaded.builder.has_float_curve =
            options.has_float_curve() && !matches!(loaded.builder.points, Points::Formula(_));
        loaded.start_at(&self.contents.origin).map_err(Failure::Usage)?;
        Ok(loaded)
    }

    /// Reads the file with each value as text. `reword` has its say on each message.
    pub fn read_as_text(
        &self,
        outside: Option<OutsideRule>,
        reword: fn(String) -> String,
    ) -> Result<Table, Failure> {
        self.validate(true).map_err(reword).map_err(Failure::Usage)?;
        let beyond: Beyond = match outside {
            None => Beyond::Nothing,
            Some(_) if self.contents.keys || self.contents.format == Some(Format::Ucd) => {
                return Err(Failure::Usage("keys take a --default, and no --outside".to_owned()));
            }
            Some(_) if self.contents.default.is_some() => {
                return Err(Failure::Usage("--outside cannot be used with --default".to_owned()));
            }
            Some(OutsideRule::Clamp) => Beyond::NearerEnd,
            Some(OutsideRule::Wrap) => Beyond::Wrapped,
        };
        let (path, notes) = (self.file().unwrap_or(Path::new("-")), Notes::default());
        let on_note = |note: &dyn Display| {
            notes.say(|| format!("{}: {}", path.display(), reword(note.to_string())))
        };
        let input = Metered::new(streams::open(Some(path))?, true);
        let indices = Indices { origin: &self.contents.origin, beyond };
        let table = join::read(input, self.options(false, None), indices, on_note);
        notes.finish();
        Ok(table.map_err(|reason| compiled::Error::from(reword(reason)).about(path))?)
    }

    pub fn function(&self) -> Result<Option<Function<'_>>, Failure> {
        let open = |path| Function::open(path, self.cc.as_ref(), self.patience());
        Ok(self.function.as_deref().map(open).transpose()?)
    }

    fn read_file(&self, path: &Path, options: SourceOptions<'_>) -> Result<Loaded, Failure> {
        let (input, notes) = (streams::open(Some(path))?, Notes::default());
        let on_note = |note: &dyn Display| notes.say(|| note);
        let loaded: Result<Loaded, compiled::Error> = match &self.cc {
            None => sources::read(Metered::new(input, true), options, on_note).map_err(Into::into),
            Some(command) => progress::during("compiling", || {
                // A pipe cannot be opened again.
                let file: Option<&Path> =
                    files::named_file(Some(path)).filter(|_| input.length.is_some());
                compiled::array::read(
                    file,
                    input,
                    &Compiler::new(command, self.patience()),
                    options,
                    on_note,
                )
            }),
        };
        notes.finish();
        Ok(loaded.map_err(|error| error.about(path))?)
    }

    fn compute(&self, options: SourceOptions<'_>) -> Result<Loaded, Failure> {
        const WORK: &str = "computing the values";
        let lattice: Result<Lattice<'_>, Failure> =
            Lattice::new(&self.domain).map_err(Failure::Usage);
        if let Some(function) = self.function()? {
            let (lattice, options) = (lattice?, options.for_listing());
            let on_note = |note: &dyn Display| failure::note(note);
            let work = || tabulate(&function, &lattice.ranges(), self.patience(), options, on_note);
            return Ok(progress::during(WORK, work)?);
        }
        let text: &str = self.formula.as_deref().unwrap_or_default();
        let mistyped = |SyntaxError { place, reason }| Failure::Mistyped {
            message: format!("--formula, column {}: {reason}", place + 1),
            argument: text.to_owned(),
            place,
        };
        let variables: Vec<&str> = self.domain.iter().map(|axis| axis.name.as_str()).collect();
        let formula = formula::parse(text, &variables).map_err(mistyped)?;
        if let Some(loaded) =
            followed::of_formula(&formula, &self.domain, options).map_err(Failure::Usage)?
        {
            return Ok(loaded);
        }
        let lattice: Lattice<'_> = lattice?;
        progress::during(WORK, || lattice.tabulate(&formula, options.for_listing()))
            .map_err(Failure::Run)
    }
}
