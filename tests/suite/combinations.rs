//! Generated files compile without a warning, under random combinations of sources and options.
//!
//! Options interact: one may leave a helper unused, or a variable that another has declared. The
//! combinations are too many to list, so each seed draws a source, its options and a target. All
//! the files that come of them are compiled together, as C, as C++ and in each edition of Rust.
//! Nothing is run.

use fastrand::Rng;

use crate::support::programs::strict_rustc;
use crate::support::project::Project;

/// How many combinations are drawn.
const TABLES: u64 = 80;

const TARGETS: [&str; 9] = [
    "generic",
    "avr",
    "cortex-m0",
    "cortex-m4",
    "rv32imc",
    "rv32ec",
    "x86-64",
    "aarch64",
    "wasm32",
];

/// Draws a source. Returns the text of its data file, the options that it needs, and groups of
/// further options, from each of which a command may take one.
fn random_source(random: &mut Rng) -> (String, String, Vec<&'static [&'static str]>) {
    const OUTSIDE: &[&str] = &["--outside clamp", "--outside wrap", "--default 1"];
    const OF_LISTS: &[&str] = &["--with count,copy", "--with many", "--with many,copy"];
    const OF_MAPS: &[&str] = &["--with entries", "--with count,entries", "--with many"];
    const INTEGERS: &[&str] = &["--type i64", "--type i32", "--type f32", "--type f64"];
    let count = [1, 2, 3, 16, 40, 256, 700][random.usize(..7)];
    let most = [2, 7, 256, 70_000, 1 << 40][random.usize(..5)];
    let (kind, is_smooth) = (random.u8(..9), random.bool());
    let word = |random: &mut Rng| (0..random.usize(1..12)).map(|_| random.lowercase()).collect();
    // The file's text. `row` makes a line from its index, a value and a random word.
    let mut rows = |row: &dyn Fn(i64, i64, String) -> String| -> String {
        let value = |at: i64, random: &mut Rng| {
            if is_smooth { at * at % most } else { random.i64(0..most) }
        };
        (0..count).map(|at| row(at, value(at, random), word(random)) + "\n").collect()
    };
    let (text, options, option_groups): (String, &str, Vec<&[&str]>) = match kind {
        0 => (
            rows(&|_, value, _| value.to_string()),
            "data --no-header",
            vec![OUTSIDE, OF_LISTS, INTEGERS, &["--origin -5", "--origin 5000000000"]],
        ),
        1 => (
            "a,b,c\n".to_owned()
                + &rows(&|at, value, _| format!("{value},{},k{}", at % 2 == 0, value % 5)),
            "data --column a --column b --column c --labels",
            vec![
                &["--outside clamp", "--default 0,true,none"],
                &["--with copy,text", "--with many"],
            ],
        ),
        2 => (
            rows(&|at, value, _| format!("{},{value}", at * (most + 2) + value - count % 2)),
            "data --keys --no-header",
            vec![&["--default 0", "--default -1"], OF_MAPS, INTEGERS],
        ),
        3 => (
            rows(&|at, value, _| {
                format!("{}..{},v{}", at * 900, at * 900 + value % 800, value % 9)
            }),
            "data --keys --labels --no-header",
            vec![&["--default none"], &["--with text,many", "--with text,count"]],
        ),
        4 => (
            rows(&|at, value, word| format!("{word}{at},{value}")),
            "data --keys --key-type text --no-header",
            vec![&["--default 0"], &["--ignore-case"], &["--with entries", "--with count"]],
        ),
        5 => (
            rows(&|at, _, word| format!("{},{word} {word}", at * 3)),
            "data --keys --type text --no-header",
            vec![&["--default other"], &["--compress"], OF_MAPS, &["--key-type text"]],
        ),
        6 => (
            String::new(),
            "--formula 900*sin(x/40)*y --domain x=-32..31 --domain y=0..3",
            vec![OUTSIDE, OF_LISTS, &["--max-error 1", "--max-error 9"]],
        ),
        7 => (
            String::new(),
            "--formula 4000*atan(x/500) --max-error 2",
            vec![
                OUTSIDE,
                OF_LISTS,
                &["--monotone"],
                &["--domain x=0..1023", "--domain x=-9..2000000000"],
            ],
        ),
        _ => (
            String::new(),
            "--formula exp(x) --domain x=0.5..3 --key-type f32 --type f32 --relative-error 1e-2",
            vec![&["--outside clamp", "--default 1"]],
        ),
    };
    (text, options.to_owned(), option_groups)
}

/// Draws the `pack` command for one table, and writes its data file to the project.
fn random_command(seed: u64, project: &Project) -> String {
    let random = &mut Rng::with_seed(seed);
    let (text, mut command, option_groups) = random_source(random);
    std::fs::write(project.path("data"), text).unwrap();
    let for_all: [&[&str]; 3] =
        [&["--prefer size", "--prefer speed"], &["--compact"], &["--section .tables"]];
    for options in option_groups.into_iter().chain(for_all) {
        // An index past the end takes no option from this group.
        command += &format!(" {}", options.get(random.usize(..=options.len())).unwrap_or(&""));
    }
    if command.contains("atan") && !command.contains("--domain") {
        command += " --domain x=-200..200";
    }
    format!("pack {command} --target {}", random.choice(TARGETS).unwrap())
}

/// C that uses a header in two ways, since some warnings come only from code that is emitted. It
/// takes each public function's address, and calls `get` where it can be inlined.
fn calling_code(name: &str, header: &str) -> String {
    let functions =
        ["get", "at", "copy", "many", "text", "entry"].map(|word| format!("{name}_{word}"));
    let present = functions
        .iter()
        .filter(|one| [' ', '*'].iter().any(|before| header.contains(&format!("{before}{one}("))));
    let addresses: String = present.map(|one| format!("(void (*)(void)){one}, ")).collect();
    let arguments =
        match header.split_once(&format!("bool {name}_get(")).unwrap().1.lines().next().unwrap() {
            line if line.contains("char *key") => "text, (size_t)number",
            line if line.starts_with("float") => "(float)number",
            line if line.contains(" j,") => "number, number >> 3",
            _ => "number",
        };
    format!(
        "#include \"{name}.h\"\nvoid (*{name}_all[])(void) = {{{addresses}}};\n\
         bool {name}_call(const char *text, int number, {name}_value *out) {{\n\
         (void)text; return {name}_get({arguments}, out); }}\n"
    )
}

#[test]
fn every_combination_compiles_cleanly_in_c_and_in_each_edition_of_rust() {
    let project = Project::empty();
    let (mut c, mut rust, mut made) = (String::new(), String::new(), 0);
    for seed in 0..TABLES {
        let (command, name) = (random_command(seed, &project), format!("t{seed}"));
        let ran = project.generate(&format!("{command} -o {name}.h"));
        // Some options do not go together, and say so.
        assert!(
            matches!(ran.status, Some(0..=2)) && !ran.err.contains("a bug"),
            "{command}: {}",
            ran.err
        );
        if ran.status == Some(0) {
            project.generate(&format!("{command} -o {name}.rs")).ok();
            c += &calling_code(
                &name,
                &std::fs::read_to_string(project.path(&format!("{name}.h"))).unwrap(),
            );
            rust += &if seed % 2 == 0 {
                format!("pub mod {name};\n")
            } else {
                format!("include!(\"{name}.rs\");\n")
            };
            made += 1;
        }
    }
    // The test must not pass merely because most commands were refused.
    assert!(made > TABLES * 2 / 3, "{made}");
    let project = project.and("all.c", c).and("all.rs", "#![no_std]\n".to_owned() + &rust);
    let strict = "-Wall -Wextra -Wshadow -pedantic -Werror -fno-sanitize=all";
    project.run("cc", &format!("-std=c99 -O3 {strict} -c all.c")).ok();
    project.run("c++", &format!("-x c++ -std=c++11 {strict} -fsyntax-only all.c")).ok();
    for edition in [2015, 2018, 2021, 2024] {
        let arguments = "--crate-type lib --emit metadata -D warnings -W clippy::pedantic all.rs";
        project.run(&strict_rustc(), &format!("--edition {edition} {arguments}")).ok();
    }
}
