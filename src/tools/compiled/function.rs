//! A user's `compute`, in C, C++ or Rust, as a contender.

use std::ffi::OsStr;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::harness::Harness;
use super::{CommandLine, CompiledLanguage, Compiler, Error};

const PARAMETERS: [&str; 4] = ["x", "y", "z", "w"];
/// GCC and Clang number the classes of types alike, and 8 is that of floats.
const NO_WIDE_INTEGER: &str = "typedef char the_result_must_fit_in_64_bits[\
    sizeof(dabiao_result) <= 8 || __builtin_classify_type((dabiao_result)0) == 8 ? 1 : -1];";
const TOO_NARROW: &str = "the parameters of `compute` do not hold every value of the domain";

pub(crate) struct Function<'a> {
    pub path: &'a Path,
    text: Vec<u8>,
    language: CompiledLanguage,
    compiler: Compiler,
}

impl<'a> Function<'a> {
    /// Without a `command`, the compiler is the usual one for the file's language.
    pub fn open(
        path: &'a Path,
        command: Option<&CommandLine>,
        patience: Duration,
    ) -> Result<Self, Error> {
        let text: Vec<u8> =
            fs::read(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        let language: CompiledLanguage =
            CompiledLanguage::of_file(path).unwrap_or(CompiledLanguage::C);
        let compiler: Compiler = match command {
            Some(command) => Compiler::new(command, patience),
            None => Compiler::find(language, patience)?,
        };
        Ok(Self { path, text, language, compiler })
    }

    /// Whether the file seems to have a `main`, which is never run.
    pub fn has_main(&self) -> bool {
        let text = String::from_utf8_lossy(&self.text);
        text.split(" main").skip(1).any(|after| after.trim_start().starts_with('('))
    }

    /// A harness that compiles its C as this function is compiled, unless that is Rust.
    pub fn harness(&self, dimensions: usize) -> Result<Harness, Error> {
        let (compiler, language): (Compiler, CompiledLanguage) = match self.language {
            CompiledLanguage::Rust => {
                (Compiler::find(CompiledLanguage::C, self.compiler.patience)?, CompiledLanguage::C)
            }
            language => (self.compiler.clone(), language),
        };
        Ok(Harness::new(compiler, language, dimensions)?)
    }

    /// Adds it as the next contender. Where it is the source of a table on `domain`, nothing would
    /// show a wrong answer, so its parameters have to hold that, and Rust checks for overflow.
    pub fn add_to(
        &self,
        harness: &mut Harness,
        domain: Option<&[RangeInclusive<i128>]>,
    ) -> Result<(), Error> {
        let object: PathBuf = match self.language {
            CompiledLanguage::Rust => self.compile_rust(harness, domain)?,
            CompiledLanguage::C | CompiledLanguage::Cpp => self.compile_c(harness, domain)?,
        };
        harness.objects.push(object);
        Ok(())
    }

    fn refusal(&self, parameter: impl Fn(&str) -> String, form: &str, dimensions: usize) -> String {
        let parameters: Vec<String> =
            PARAMETERS[..dimensions].iter().map(|name| parameter(name)).collect();
        let signature: String = form.replace("{}", &parameters.join(", "));
        format!("{} does not compile, or lacks `{signature}`", self.path.display())
    }

    fn compile_c(
        &self,
        harness: &Harness,
        domain: Option<&[RangeInclusive<i128>]>,
    ) -> Result<PathBuf, Error> {
        // The file may have a `main` of its own, to try the function with.
        let path: PathBuf = path::absolute(self.path)?;
        let flags: [&OsStr; 3] =
            ["-Dmain=dabiao_unused_main".as_ref(), "-include".as_ref(), path.as_ref()];
        // In brackets, a name that is not declared is an error in every version of C. The user's own
        // prototype converts the arguments.
        let call = |arguments: &str| format!("(compute)({arguments})");
        let some_call: String = call(&vec!["(int64_t)1"; harness.dimensions].join(", "));
        let check: &str = if domain.is_some() { NO_WIDE_INTEGER } else { "" };
        let declarations: String =
            format!("typedef __typeof__({some_call}) dabiao_result;\n{check}");
        let body: String =
            format!("return DABIAO_BITS(dabiao_result, {});", call(&harness.arguments()));
        let text: String = harness.contender(&declarations, &body, "DABIAO_KIND(dabiao_result)");
        let refusal: String = self.refusal(
            |name| format!("uint32_t {name}"),
            "int64_t compute({})",
            harness.dimensions,
        );
        let object: PathBuf = harness.compile(&text, &flags, &refusal)?;
        if let Some(domain) = domain {
            let mut command: Command = harness.compiler.command(flags);
            command
                .args(["-Wno-error", "-fsyntax-only"])
                .arg(harness.source(&calls_at_ends(domain))?);
            let complaint: String = format!("{}: {TOO_NARROW}", self.path.display());
            let outcome = harness.compiler.run(command, b"", &harness.scratch, &complaint);
            outcome.map_err(|mut error: Error| {
                error.quoted.retain(|line| line.contains("error"));
                error
            })?;
        }
        Ok(object)
    }

    /// The text goes in by standard input, so that its modules are found from its own folder.
    fn compile_rust(
        &self,
        harness: &mut Harness,
        domain: Option<&[RangeInclusive<i128>]>,
    ) -> Result<PathBuf, Error> {
        let compiler: Compiler = (self.compiler.clone())
            .with_default("-O", &["-O", "-Copt-level", "opt-level"])
            .with_default("--edition=2021", &["--edition"]);
        let library: PathBuf = harness.scratch.path("libcompute.a");
        let mut command: Command =
            compiler.command(["-", "--crate-type=staticlib", "--cap-lints=allow"]);
        command
            .args(["-Cpanic=abort", "-Ccodegen-units=1"])
            .args(domain.map(|_| "-Coverflow-checks=on"));
        command
            .arg("-o")
            .arg(&library)
            .current_dir(path::absolute(self.path)?.parent().unwrap_or(self.path));
        let module: String =
            rust_module(harness.objects.len(), harness.dimensions, domain.unwrap_or_default());
        let refusal: String = self.refusal(
            |name| format!("{name}: u32"),
            "fn compute({}) -> i64",
            harness.dimensions,
        );
        let outcome = compiler.run(
            command,
            &[&self.text, module.as_bytes()].concat(),
            &harness.scratch,
            &refusal,
        );
        outcome.map_err(|Error { message, quoted }| {
            match quoted.iter().any(|line| line.contains(TOO_NARROW)) {
                true => Error::from(TOO_NARROW.to_owned()).about(self.path),
                false => {
                    let named =
                        |line: &String| line.replace("<anon>", &self.path.to_string_lossy());
                    Error { message, quoted: quoted.iter().map(named).collect() }
                }
            }
        })?;
        harness.libraries =
            if cfg!(unix) { &["-lpthread", "-ldl"] } else { &["-lws2_32", "-luserenv", "-lntdll"] };
        Ok(library)
    }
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

fn rust_module(number: usize, dimensions: usize, domain: &[RangeInclusive<i128>]) -> String {
    let each = |text: &dyn Fn(usize) -> String| (0..dimensions).map(text).collect::<String>();
    let (bounds, types) =
        (each(&|at| format!("A{at}: Argument, ")), each(&|at| format!("A{at}, ")));
    let arguments: String = each(&|at| format!("Argument::of(point[{at}].wrapping_add(wait)), "));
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
        include_str!("contender.rs.in")
    )
}
