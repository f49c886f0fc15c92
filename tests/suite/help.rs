//! Each command's `-h` fits on one screen, and says nothing that its `--help` lacks.
//!
//! The test finds the commands by walking the lists in the help itself, so a new one is covered.

use std::path::Path;

use crate::support::programs::{DABIAO, DABIAO_GEN, run_in};

const SCREEN_LINES: usize = 24;
const SCREEN_COLUMNS: usize = 80;

/// The long options, such as `--keys`, that a help text mentions.
fn options_in(help: &str) -> Vec<&str> {
    let words = help.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    words.filter(|word| word.starts_with("--")).collect()
}

/// Checks a command and all its subcommands, and returns how many commands were checked.
fn check(program: &str, command: &str) -> usize {
    let help = |flag: &str| run_in(Path::new("."), program, &format!("{command} {flag}"), "").ok();
    let (short, long) = (help("-h"), help("--help"));
    assert!(short.lines().count() <= SCREEN_LINES, "{short}");
    for line in short.lines().chain(long.lines()) {
        assert!(line.chars().count() <= SCREEN_COLUMNS, "{line}");
    }
    assert!(short == long || short.contains("'--help'"), "nothing points to --help:\n{short}");
    for option in options_in(&short) {
        assert!(options_in(&long).contains(&option), "`{command} --help` lacks {option}");
    }
    // The manual's test runs the examples of `--help`.
    for example in short.lines().filter(|line| line.starts_with("  dabiao")) {
        assert!(long.lines().any(|line| line == example), "`{command} --help` lacks {example}");
    }

    let listed = short.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let subcommands = names.filter(|&name| name != "help");
    1 + subcommands.map(|name| check(program, &format!("{command} {name}"))).sum::<usize>()
}

#[test]
fn each_short_help_fits_a_screen_and_leads_to_the_long_one() {
    assert!(check(DABIAO, "") >= 9);
    assert!(check(DABIAO_GEN, "") >= 11);
}
