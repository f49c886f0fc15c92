//! Every command in the manual and in `--help` runs as it is printed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::programs::{DABIAO, DABIAO_GEN, run_in};
use crate::support::project::Project;

/// In what a page shows of an output, this stands for any lines.
const GAP: &str = "…";

struct Block {
    /// The words after its opening fence.
    kind: String,
    text: String,
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn pages() -> Vec<PathBuf> {
    let is_page = |path: &PathBuf| path.extension().is_some_and(|end| end == "md");
    files_in("docs").filter(is_page).chain([PathBuf::from("README.md")]).collect()
}

fn blocks(page: &Path) -> Vec<Block> {
    let block = |fenced: &str| {
        let (kind, text) = fenced.split_once('\n').unwrap();
        Block { kind: kind.to_owned(), text: text.to_owned() }
    };
    fs::read_to_string(page).unwrap().split("\n```").skip(1).step_by(2).map(block).collect()
}

fn examples() -> Project {
    let copy = |project: Project, file: PathBuf| {
        project.and(file.file_name().unwrap().to_str().unwrap(), fs::read(&file).unwrap())
    };
    files_in("docs/examples").fold(Project::empty(), copy)
}

/// Whether the commands succeed, and all that they print.
fn shell(project: &Project, commands: &str) -> (bool, String) {
    let programs = Path::new(DABIAO).parent().unwrap().display();
    let script =
        format!("exec 2>&1 </dev/null\nset -e -o pipefail\nPATH='{programs}':$PATH\n{commands}\n");
    fs::write(project.path("typed.sh"), script).unwrap();
    let ran = project.run("bash", "typed.sh");
    (ran.status == Some(0), ran.out)
}

#[track_caller]
fn assert_runs(project: &Project, commands: &str) {
    let (succeeded, printed) = shell(project, commands);
    assert!(succeeded, "{commands}\n{printed}");
}

/// A benchmark takes seconds however small its job is, so they have a test of their own.
fn is_benchmark(command: &str) -> bool {
    command.contains("dabiao-gen bench")
}

fn without_benchmarks(commands: &str) -> String {
    commands.split_inclusive('\n').filter(|line| !is_benchmark(line)).collect()
}

fn shows(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == GAP => {
            (0..=printed.len()).any(|skipped| shows(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && shows(rest, &printed[1..]),
    }
}

fn assert_prints_as_shown(project: &Project, session: &str) {
    for step in format!("\n{session}").replace("\\\n", "").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        if is_benchmark(command) {
            continue;
        }
        let (succeeded, printed) = shell(project, command);
        assert_eq!(succeeded, !shown.contains("error: "), "{command}\n{printed}");
        let [shown, lines] = [shown, &printed].map(|text| text.lines().collect::<Vec<_>>());
        assert!(shows(&shown, &lines), "{command}\n{printed}");
    }
}

/// The programs are not run here, since they are the project's own builds, checks and benchmarks.
fn assert_names_our_files(commands: &str) {
    let is_ours = |word: &&str| {
        ["tests/", "benches/", "python/"].iter().any(|folder| word.starts_with(folder))
    };
    for path in commands.split_whitespace().filter(is_ours) {
        assert!(Path::new(path).exists(), "{path}");
    }
}

#[test]
fn the_blocks_of_each_page_run_in_order() {
    for page in pages() {
        let project = examples();
        for Block { kind, text } in blocks(&page) {
            match kind.as_str() {
                "sh" => assert_runs(&project, &without_benchmarks(&text)),
                "console" => assert_prints_as_shown(&project, &text),
                "sh checkout" => assert_names_our_files(&text),
                // The Python package's tests run these.
                "pycon" => {}
                "sh tools" | "" | "text" | "toml" | "rust" | "c" | "python" | "make" | "cmake" => {}
                _ => panic!("{} has a block of `{kind}`", page.display()),
            }
        }
    }
}

#[test]
#[ignore = "needs the programs that .ci/install provides"]
fn the_blocks_that_need_other_tools_run() {
    let all = pages().into_iter().flat_map(|page| blocks(&page));
    let needy: Vec<Block> = all.filter(|block| block.kind == "sh tools").collect();
    assert!(!needy.is_empty());
    for block in needy {
        assert_runs(&examples(), &block.text);
    }
}

fn commands_in_the_readmes_table() -> Vec<String> {
    let readme = fs::read_to_string("README.md").unwrap();
    let cells = readme.lines().filter_map(|row| row.split(" | ").nth(1)?.strip_prefix('`'));
    let commands = cells.filter(|cell| cell.contains("dabiao"));
    commands.map(|command| command.trim_end_matches('`').to_owned()).collect()
}

#[test]
fn the_commands_in_the_readmes_table_run() {
    let commands: Vec<String> = commands_in_the_readmes_table();
    assert!(commands.len() >= 10, "{commands:?}");
    for command in commands.iter().filter(|command| !is_benchmark(command)) {
        assert_runs(&examples(), command);
    }
}

/// The examples in the help of a command, and of all the commands under it.
fn help_examples(program: &str, command: &str) -> Vec<String> {
    let help = run_in(Path::new("."), program, &format!("{command} --help"), "").ok();
    let is_example = |line: &&str| {
        ["  dabiao", "  printf", "  seq", "  source"].iter().any(|start| line.starts_with(start))
    };
    let mut examples: Vec<String> = help.lines().filter(is_example).map(str::to_owned).collect();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    for name in names.filter_map(|line| line.split_whitespace().next()) {
        if name != "help" {
            examples.extend(help_examples(program, &format!("{command} {name}")));
        }
    }
    examples
}

fn all_help_examples() -> BTreeSet<String> {
    [DABIAO, DABIAO_GEN].iter().flat_map(|program| help_examples(program, "")).collect()
}

#[test]
fn the_examples_in_the_help_run() {
    let all: BTreeSet<String> = all_help_examples();
    assert!(all.len() >= 40, "{all:?}");
    let project = examples();
    assert_runs(&project, "cc -g -c firmware.c");
    for example in all.iter().filter(|example| !is_benchmark(example)) {
        assert_runs(&project, example);
    }
}

#[test]
#[ignore = "takes half a minute, so .ci/run runs it"]
fn the_benchmarks_run() {
    let mut commands: Vec<String> = commands_in_the_readmes_table();
    commands.extend(all_help_examples());
    for block in pages().iter().flat_map(|page| blocks(page)) {
        commands.extend(block.text.lines().map(|line| line.trim_start_matches("$ ").to_owned()));
    }
    let benchmarks: BTreeSet<&str> =
        commands.iter().map(|line| line.trim()).filter(|line| is_benchmark(line)).collect();
    assert!(benchmarks.len() >= 5, "{benchmarks:?}");
    for benchmark in benchmarks {
        assert_runs(&examples(), benchmark);
    }
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let anchor = |heading: &str| {
        let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
        let kept: String = heading.trim_start_matches('#').trim().chars().filter(is_kept).collect();
        kept.to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = link.split(')').next().unwrap();
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{page:?}: {link}");
        }
    }
}
