//! A `compute` in C or C++. Its file is included above the contender's own code, so the function
//! may be `static`, and can be inlined.
//!
//! The checks are the compiler's own. Its warnings about conversions, made errors, show a parameter
//! that is too narrow. UndefinedBehaviorSanitizer catches an overflow, with the handlers in
//! `undefined.c`.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::ops::RangeInclusive;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use memchr::memmem;

use super::{CheckResults, MAIN_IS_FAULTY, TOO_NARROW, UserFunction};
use crate::sources::compiled::harness::Harness;
use crate::sources::compiled::shared_state::SharedState;
use crate::sources::compiled::{Error, dependencies};

/// What the file's own `main` is renamed to, so that it does not clash with the harness's. A user
/// may keep one to try the function with.
const UNUSED_MAIN: &str = "dabiao_unused_main";

/// A static assertion that the result is a float or has at most 64 bits. GCC and Clang number the
/// classes of types alike, and 8 is that of floats.
const NO_WIDE_INTEGER: &str = "typedef char the_result_must_fit_in_64_bits[\
    sizeof(dabiao_result) <= 8 || __builtin_classify_type((dabiao_result)0) == 8 ? 1 : -1];";

/// The undefined steps that undefined.c has handlers for.
const SANITIZERS: &str =
    "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,float-cast-overflow,bounds";

/// The flags for the object that `shared_state` reads, which keep each function and variable apart.
/// Told that this is the whole program, GCC also makes a constant of each variable that nothing
/// writes.
const GRAPH_FLAGS: [&str; 7] = [
    "-O1",
    "-fno-inline",
    "-fno-lto",
    "-fno-common",
    "-ffunction-sections",
    "-fdata-sections",
    "-fwhole-program",
];
/// A use of the contender, without which `-fwhole-program` would drop it.
const KEEP_CONTENDER: &str = "__attribute__((used)) static const void *dabiao_kept = &dabiao_0;\n";

impl UserFunction<'_> {
    /// Compiles the contender, and returns its object.
    pub(super) fn compile_c(&self, harness: &Harness, is_checked: bool) -> Result<PathBuf, Error> {
        let mut flags: Vec<OsString> = self.without_main()?.to_vec();
        if is_checked {
            flags.push(SANITIZERS.into());
            flags.extend(dependencies::c_flags(&harness.scratch));
        }
        let refusal: String = self.refusal(
            |name| format!("uint32_t {name}"),
            "int64_t compute({})",
            harness.dimensions,
        );
        let flags: Vec<&OsStr> = flags.iter().map(OsString::as_os_str).collect();
        harness.compile(&contender(harness, is_checked), &flags, &refusal)
    }

    /// Compiles the contender with all the checks.
    pub(super) fn check_c(
        &self,
        harness: &Harness,
        domain: &[RangeInclusive<i128>],
    ) -> Result<(PathBuf, CheckResults), Error> {
        let object: PathBuf = self.compile_c(harness, true)?;
        let files_read: Vec<PathBuf> = dependencies::listed(&harness.scratch, Path::new(""));
        self.check_parameters(harness, domain)?;
        let has_main: bool = memmem::find(&fs::read(&object)?, UNUSED_MAIN.as_bytes()).is_some();
        let sharing: SharedState =
            if has_main { self.c_sharing(harness)? } else { SharedState::Nothing };
        Ok((object, CheckResults { files_read, sharing }))
    }

    /// Checks that the parameters hold both ends of the domain.
    fn check_parameters(
        &self,
        harness: &Harness,
        domain: &[RangeInclusive<i128>],
    ) -> Result<(), Error> {
        let mut command: Command = harness.compiler.command(self.without_main()?);
        command.args(["-Wno-error", "-fsyntax-only"]).arg(harness.source(&calls_at_ends(domain))?);
        let complaint: String = format!("{}: {TOO_NARROW}", self.path.display());
        let outcome = harness.compiler.run(command, b"", &harness.scratch, complaint);
        outcome.map_err(|mut error: Error| {
            error.quoted.retain(|line| line.contains("error"));
            error
        })
    }

    /// Compiles the file once more, to see what `compute` shares with `main`. Here `main` keeps its
    /// name. Under any other, C++ would take its end without a `return` for unreachable, and could
    /// drop the steps before it.
    fn c_sharing(&self, harness: &Harness) -> Result<SharedState, Error> {
        let object: PathBuf = harness.scratch.path("with-main.o");
        let source: PathBuf = harness.source(&(contender(harness, false) + KEEP_CONTENDER))?;
        let mut command: Command = harness.compiler.command(GRAPH_FLAGS);
        command.arg("-include").arg(path::absolute(self.path)?);
        command.args(["-w", "-c"]).arg(source).arg("-o").arg(&object);
        let outcome = harness.compiler.run(command, b"", &harness.scratch, MAIN_IS_FAULTY);
        outcome.map_err(|error| error.about(self.path))?;
        self.sharing_in(&object)
    }

    /// The flags that include the file, with its `main` out of the way.
    fn without_main(&self) -> Result<[OsString; 3], Error> {
        let renaming: String = format!("-Dmain={UNUSED_MAIN}");
        Ok([renaming.into(), "-include".into(), path::absolute(self.path)?.into()])
    }
}

/// The source of a contender that calls `compute`, whatever type that returns.
fn contender(harness: &Harness, is_checked: bool) -> String {
    // In brackets, a name that is not declared is an error in every version of C. The user's own
    // prototype converts the arguments.
    let call = |arguments: &str| format!("(compute)({arguments})");
    let some_call: String = call(&vec!["(int64_t)1"; harness.dimensions].join(", "));
    let check: &str = if is_checked { NO_WIDE_INTEGER } else { "" };
    let declarations: String = format!("typedef __typeof__({some_call}) dabiao_result;\n{check}");
    let body: String =
        format!("return DABIAO_BITS(dabiao_result, {});", call(&harness.arguments()));
    harness.contender(&declarations, &body, "DABIAO_KIND(dabiao_result)")
}

/// C that fails to compile if a conversion would change an end of the domain.
fn calls_at_ends(domain: &[RangeInclusive<i128>]) -> String {
    let call = |end: fn(&RangeInclusive<i128>) -> &i128| {
        let arguments: Vec<String> =
            domain.iter().map(|range| format!("{}LL", end(range))).collect();
        format!("(void)(compute)({});", arguments.join(", "))
    };
    let errors: String = ["conversion", "sign-conversion", "overflow"]
        .map(|warning| format!("#pragma GCC diagnostic error \"-W{warning}\"\n"))
        .concat();
    let (first, last) = (call(RangeInclusive::start), call(RangeInclusive::end));
    format!("{errors}#line 1 \"--domain\"\nvoid dabiao_ends(void) {{ {first} {last} }}\n")
}
