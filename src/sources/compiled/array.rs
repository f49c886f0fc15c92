//! Takes an array in C or C++ from the object file that the user's compiler makes of it, for
//! `--cc`.
//!
//! The compiler works out whatever `literals` refuses, so `const int t[] = {BIT(3), sizeof(long)};`
//! has just the values that it has in the user's build. The file is compiled with debug
//! information, and `object` reads the result. Nothing is linked or run, so a cross compiler will
//! do.

use std::fs;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use super::scratch::ScratchDir;
use super::{CompiledLanguage, Compiler, Error, dependencies};
use crate::options::{Message, message};
use crate::sources::object::{self, ArrayVariable, Image};
use crate::sources::{Loaded, NoteHandler, Spec, bail};

/// The flags that ask for real code with its types, in which even an unused constant has its bytes.
/// The level of optimisation stays the user's, since a macro may depend on it.
const FLAGS: [&str; 7] =
    ["-g", "-gdwarf-4", "-fno-lto", "-fno-common", "-fkeep-static-consts", "-w", "-c"];

/// The flags that take AVR's address spaces out. They say where values lie, and change none.
const WITHOUT_ADDRESS_SPACES: [&str; 7] = [
    "-D__flash=",
    "-D__flash1=",
    "-D__flash2=",
    "-D__flash3=",
    "-D__flash4=",
    "-D__flash5=",
    "-D__memx=",
];

/// What Arduino's tools put above a sketch.
const ABOVE_SKETCH: &str = "#if __has_include(<Arduino.h>)\n#include <Arduino.h>\n#endif\n";

/// Compiles the file, and makes a table of the array that the spec asks for. `input` has the file's
/// text. Where there is no `file` to name to the compiler, as for a pipe, that text is copied to
/// one.
pub(crate) fn read(
    file: Option<&Path>,
    mut input: impl Read,
    compiler: &Compiler,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let (scratch, mut text): (ScratchDir, Vec<u8>) = (ScratchDir::new()?, Vec::new());
    let most: u64 = if file.is_some() { 1 << 10 } else { object::LARGEST_OBJECT as u64 };
    input.by_ref().take(most).read_to_end(&mut text).map_err(Error::cannot_read)?;
    if object::is_object(&text) {
        bail!("it is compiled already, so it needs no {}", Spec::CC);
    }
    let path: PathBuf = file.map_or_else(|| scratch.write("input", &text), path::absolute)?;
    let own_name: String = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let files_read: Vec<PathBuf> = compiler.named_files().collect();
    let mut build = Build {
        path,
        compiler,
        scratch,
        language: CompiledLanguage::C,
        files_read,
        extra_flags: &[],
    };
    // The image borrows the last object that could be built.
    let (first, typed, with_uses): (Vec<u8>, Vec<u8>, Vec<u8>);
    first = build.in_its_language()?;
    let mut image = Image::parse(&first)?;

    if image.variables.iter().any(ArrayVariable::has_lost_its_type) {
        build.extra_flags = &WITHOUT_ADDRESS_SPACES;
        if let Ok(bytes) = build.object("") {
            typed = bytes;
            image = Image::parse(&typed)?;
        }
    }

    // A compiler emits an inline variable only where it is used, so another build uses it.
    let missing = |wanted: Option<&str>| match image.choose(wanted, Some(&own_name)) {
        Ok(variable) => variable.is_left_out().then(|| variable.path()),
        Err(_) => wanted.map(str::to_owned),
    };
    let missing = spec.wanted_arrays().into_iter().filter_map(missing);
    let using = |(name, number): (String, u32)| {
        format!("const volatile void *dabiao_wanted{number} = &{name};\n")
    };
    let uses: String = missing.filter(|name| is_qualified_name(name)).zip(1..).map(using).collect();
    if let Some(Ok(bytes)) = (!uses.is_empty()).then(|| build.object(&uses)) {
        with_uses = bytes;
        image = Image::parse(&with_uses)?;
    }
    let loaded: Loaded = image.load(&image.choose_all(spec, Some(&own_name))?, spec, on_note)?;
    Ok(Loaded { other_files: build.files_read, ..loaded })
}

/// Whether a text is a name such as `font::widths` or `font.widths`. Nothing else may be written
/// into code.
fn is_qualified_name(text: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    text.split("::")
        .flat_map(|scope| scope.split('.'))
        .all(|part| !part.is_empty() && part.chars().all(is_letter))
}

/// The user's file, and how it is compiled.
struct Build<'a> {
    path: PathBuf,
    compiler: &'a Compiler,
    scratch: ScratchDir,
    language: CompiledLanguage,
    /// All that the compiler has read so far.
    files_read: Vec<PathBuf>,
    extra_flags: &'static [&'static str],
}

impl Build<'_> {
    /// Compiles the file, and settles its language. A header is C unless it compiles only as C++.
    fn in_its_language(&mut self) -> Result<Vec<u8>, Error> {
        match CompiledLanguage::of_file(&self.path) {
            Some(CompiledLanguage::Rust) => {
                let advice: Message = message!(
                    "{} compiles C and C++; build Rust with debug information, \
                    and pack the program",
                    Spec::CC
                );
                Err(advice.into())
            }
            Some(language) => {
                self.language = language;
                self.object("")
            }
            None => self.object("").or_else(|as_c: Error| {
                self.language = CompiledLanguage::Cpp;
                let has_complained: bool = !as_c.quoted.is_empty();
                has_complained.then(|| self.object("").ok()).flatten().ok_or(as_c)
            }),
        }
    }

    /// Returns the object of a file that has `code`, with the user's file included above it. So the
    /// user's may be a header, or have any name.
    fn object(&mut self, code: &str) -> Result<Vec<u8>, Error> {
        let main: PathBuf =
            self.scratch.write(&format!("main.{}", self.language.extension()), code)?;
        let (object, mut command): (PathBuf, Command) =
            (self.scratch.path("main.o"), self.compiler.command(FLAGS));
        if self.path.extension().is_some_and(|end| end == "ino" || end == "pde") {
            command.arg("-include").arg(self.scratch.write("sketch.h", ABOVE_SKETCH)?);
        }
        command.args(self.extra_flags).args(dependencies::c_flags(&self.scratch));
        command.arg("-include").arg(&self.path).arg(main).arg("-o").arg(&object);
        let complaint: Message = message!(
            "it does not compile; {} takes the flags that it needs, such as -I, \
            and a header that cannot stand alone is read through a file that includes it",
            Spec::CC
        );
        self.compiler.run(command, b"", &self.scratch, complaint)?;
        self.files_read.extend(dependencies::listed(&self.scratch, Path::new("")));
        fs::read(object)
            .map_err(|_| message!("the command of {} has made no object file", Spec::CC).into())
    }
}
