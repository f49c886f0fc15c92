//! A `compute` in Rust. The contender is a module that follows the file's own text, and the two are
//! built as a static library for the harness to link.
//!
//! The checks are an assertion at compile time that the parameters hold the domain, and
//! `-Coverflow-checks`.

use std::ops::RangeInclusive;
use std::path::{self, PathBuf};
use std::process::Command;

use memchr::memmem;

use super::{CheckResults, MAIN_IS_FAULTY, TOO_NARROW, UserFunction};
use crate::sources::compiled::harness::Harness;
use crate::sources::compiled::shared_state::SharedState;
use crate::sources::compiled::{Compiler, Error, dependencies};

/// A function with a known symbol that calls the file's `main`. If the file has none, it calls the
/// empty one here, which the glob import would otherwise hide.
const CALL_OF_MAIN: &str = "
    mod dabiao_main {
        fn main() {}
        #[unsafe(no_mangle)]
        pub fn dabiao_main() { use super::*; let _ = main(); }
    }";

impl UserFunction<'_> {
    /// Compiles the contender, and returns its library. With a `domain`, it has the checks.
    pub(super) fn compile_rust(
        &self,
        harness: &mut Harness,
        domain: Option<&[RangeInclusive<i128>]>,
    ) -> Result<PathBuf, Error> {
        let compiler: Compiler =
            self.compiler.clone().with_default("-O", &["-O", "-Copt-level", "opt-level"]);
        let library: PathBuf = harness.scratch.path("libcompute.a");
        let mut command: Command = self.rust_command(&compiler, "staticlib")?;
        command.args(domain.map(|_| "-Coverflow-checks=on"));
        command.arg(dependencies::rust_flag(&harness.scratch)).arg("-o").arg(&library);
        let module: String =
            rust_module(harness.objects.len(), harness, domain.unwrap_or_default());
        let refusal: String = self.refusal(
            |name| format!("{name}: u32"),
            "fn compute({}) -> i64",
            harness.dimensions,
        );
        self.run_rustc(command, &module, harness, &refusal)?;
        harness.libraries =
            if cfg!(unix) { &["-lpthread", "-ldl"] } else { &["-lws2_32", "-luserenv", "-lntdll"] };
        Ok(library)
    }

    /// Compiles the contender with all the checks.
    pub(super) fn check_rust(
        &self,
        harness: &mut Harness,
        domain: &[RangeInclusive<i128>],
    ) -> Result<(PathBuf, CheckResults), Error> {
        let library: PathBuf = self.compile_rust(harness, Some(domain))?;
        let files_read: Vec<PathBuf> = dependencies::listed(&harness.scratch, &self.folder()?);
        // Only `include!` can bring in a `main` without its name.
        let mentions = |word: &str| memmem::find(&self.text, word.as_bytes()).is_some();
        let sharing: SharedState = match mentions("main") || mentions("include") {
            true => self.rust_sharing(harness)?,
            false => SharedState::Nothing,
        };
        Ok((library, CheckResults { files_read, sharing }))
    }

    /// Compiles the file once more without optimising, to see what `compute` shares with `main`.
    fn rust_sharing(&self, harness: &Harness) -> Result<SharedState, Error> {
        let object: PathBuf = harness.scratch.path("with-main.o");
        let mut command: Command = self.rust_command(&self.compiler, "lib")?;
        command.args(["-Copt-level=0", "--emit=obj", "-o"]).arg(&object);
        let modules: String = rust_module(0, harness, &[]) + CALL_OF_MAIN;
        let complaint: String = format!("{}: {MAIN_IS_FAULTY}", self.path.display());
        self.run_rustc(command, &modules, harness, &complaint)?;
        self.sharing_in(&object)
    }

    /// The command for a crate of this kind. The text goes in by standard input, and rustc runs in
    /// the file's folder, so that the file's modules are found.
    fn rust_command(&self, compiler: &Compiler, kind: &str) -> Result<Command, Error> {
        let compiler: Compiler = compiler.clone().with_default("--edition=2021", &["--edition"]);
        let mut command: Command = compiler.command(["-", "--crate-type", kind]);
        command.args(["--cap-lints=allow", "-Cpanic=abort", "-Ccodegen-units=1"]);
        command.current_dir(self.folder()?);
        Ok(command)
    }

    fn folder(&self) -> Result<PathBuf, Error> {
        Ok(path::absolute(self.path)?.parent().unwrap_or(self.path).to_owned())
    }

    /// Compiles the file's text with `modules` after it. In an error, the file gets its own name
    /// back.
    fn run_rustc(
        &self,
        command: Command,
        modules: &str,
        harness: &Harness,
        complaint: &str,
    ) -> Result<(), Error> {
        let input: Vec<u8> = [&self.text, modules.as_bytes()].concat();
        let outcome = self.compiler.run(command, &input, &harness.scratch, complaint);
        outcome.map_err(|error: Error| {
            let quoted: &[String] = &error.quoted;
            if quoted.iter().any(|line| line.contains(TOO_NARROW)) {
                return Error::from(TOO_NARROW.to_owned()).about(self.path);
            }
            let named = |line: &String| line.replace("<anon>", &self.path.to_string_lossy());
            Error { quoted: quoted.iter().map(named).collect(), ..error }
        })
    }
}

/// The source of the contender with this number. It asserts that the parameters hold `domain`,
/// which is empty for no check.
fn rust_module(number: usize, harness: &Harness, domain: &[RangeInclusive<i128>]) -> String {
    let dimensions: usize = harness.dimensions;
    let each = |text: &dyn Fn(usize) -> String| (0..dimensions).map(text).collect::<String>();
    let (bounds, types) =
        (each(&|at| format!("A{at}: Argument, ")), each(&|at| format!("A{at}, ")));
    let arguments: String = each(&|at| match harness.takes_float {
        true => format!("f32::from_bits(point[{at}].wrapping_add(wait) as u32).into(), "),
        false => format!("Argument::of(point[{at}].wrapping_add(wait)), "),
    });
    let holds = |(at, range): (usize, &RangeInclusive<i128>)| {
        format!(
            "assert!(A{at}::LEAST <= {} && {} <= A{at}::MOST, {TOO_NARROW:?});",
            range.start(),
            range.end()
        )
    };
    let checks: String = domain.iter().enumerate().map(holds).collect();
    format!(
        "\nmod dabiao_harness {{
            const DIMENSIONS: usize = {dimensions};
            #[inline(always)]
            fn answer(point: &[i64; DIMENSIONS], wait: i64) -> u64 {{ Answer::bits(super::compute({arguments})) }}
            const fn kind_of<{bounds}R: Answer>(_: fn({types}) -> R) -> u64 {{ {checks} R::KIND }}
            extern \"C\" fn kind() -> u64 {{ const KIND: u64 = kind_of(super::compute); KIND }}
            #[unsafe(no_mangle)]
            pub static dabiao_{number}: Contender = CONTENDER;
            {}
        }}\n",
        include_str!("../contender.rs.in")
    )
}
