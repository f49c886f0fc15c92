//! Every command in the manual and in `--help` runs as it is printed.
//!
//! The blocks of a page run in order, in a copy of `docs/examples`. The words after a block's
//! opening fence say what becomes of it:
//!
//! | fence | the block |
//! |---|---|
//! | `sh` | Runs, and must succeed. |
//! | `console` | Runs, and must print what it shows. `…` stands for any text. |
//! | `sh tools`, `console tools` | The same, but only in CI, since it needs other programs. |
//! | `sh checkout` | Builds or benchmarks the project itself, so only its files must exist. |
//! | `c check.c` | Is saved as that file, in any language, for later blocks to use. |

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;

use crate::support::programs::{DABIAO, DABIAO_GEN, run_in};
use crate::support::project::Project;

/// In what a page shows of an output, this stands for any lines, or for the rest of a line.
const GAP: &str = "…";

const GUIDE: &str = "docs/guide.md";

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
    let others = ["README.md", "CHANGELOG.md"].map(PathBuf::from);
    files_in("docs").chain(files_in("docs/reference")).filter(is_page).chain(others).collect()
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
    // A page's own crate must be built in the scratch folder, whatever built these tests.
    let set_up = "exec 2>&1 </dev/null\nset -e -o pipefail\nunset CARGO_TARGET_DIR";
    let script = format!("{set_up}\nPATH='{programs}':$PATH\n{commands}\n");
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
        Some((line, rest)) => {
            let is_shown = |first: &&str| match line.strip_suffix(GAP) {
                Some(start) => first.starts_with(start),
                None => first == line,
            };
            printed.first().is_some_and(is_shown) && shows(rest, &printed[1..])
        }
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

fn assert_page_runs(page: &Path, has_tools: bool) {
    let mut project = examples();
    for Block { kind, text } in blocks(page) {
        match kind.split(' ').collect::<Vec<&str>>()[..] {
            [_, "tools"] if !has_tools => {}
            ["sh"] | ["sh", "tools"] => assert_runs(&project, &without_benchmarks(&text)),
            ["console"] | ["console", "tools"] => assert_prints_as_shown(&project, &text),
            ["sh", "checkout"] => assert_names_our_files(&text),
            [_, file] if file.contains('.') => project = project.and(file, text + "\n"),
            // The Python package's tests run the first, and rustdoc the others.
            ["pycon" | "rust" | "rust,no_run"] => {}
            ["" | "text" | "toml" | "rust,ignore" | "c" | "make" | "cmake"] => {}
            _ => panic!("{} has a block of `{kind}`", page.display()),
        }
    }
}

#[test]
fn the_guides_jobs_end_in_their_checked_results() {
    assert_page_runs(Path::new(GUIDE), false);
}

#[test]
fn the_blocks_of_each_other_page_run_in_order() {
    for page in pages().iter().filter(|page| *page != Path::new(GUIDE)) {
        assert_page_runs(page, false);
    }
}

#[test]
#[ignore = "needs the programs that .ci/install provides"]
fn the_blocks_that_need_other_tools_run() {
    let is_needy = |page: &PathBuf| blocks(page).iter().any(|block| block.kind.ends_with(" tools"));
    let needy: Vec<PathBuf> = pages().into_iter().filter(is_needy).collect();
    assert!(!needy.is_empty());
    for page in needy {
        assert_page_runs(&page, true);
    }
}

#[test]
fn the_readme_fits_on_two_screens() {
    let readme = fs::read_to_string("README.md").unwrap();
    assert!(readme.lines().count() <= 70 && readme.split_whitespace().count() <= 600);
}

#[test]
fn the_reference_lists_each_of_its_pages() {
    let index = fs::read_to_string("docs/reference/README.md").unwrap();
    for page in files_in("docs/reference").filter(|page| !page.ends_with("README.md")) {
        let link = format!("]({})", page.file_name().unwrap().to_str().unwrap());
        assert!(index.contains(&link), "{page:?}");
        assert!(fs::read_to_string(&page).unwrap().starts_with("# Reference: "), "{page:?}");
    }
}

#[test]
fn the_reference_lists_each_option_of_pack() {
    let page = fs::read_to_string("docs/reference/packing.md").unwrap();
    let help = run_in(Path::new("."), DABIAO_GEN, "pack --help", "").ok();
    let words = help.split(|letter: char| !letter.is_ascii_lowercase() && letter != '-');
    let options: BTreeSet<&str> = words.filter_map(|word| word.strip_prefix("--")).collect();
    assert!(options.len() > 40, "{options:?}");
    for option in options.iter().filter(|option| **option != "help") {
        let positive: &str = option.trim_start_matches("no-");
        assert!(page.contains(&format!("`--{positive}")), "--{option}");
    }
}

#[test]
fn the_annotated_file_is_whole_and_current() {
    let (project, blocks) = (examples(), blocks(Path::new("docs/generated-file.md")));
    assert_runs(&project, &blocks[0].text);
    let parts = blocks.iter().filter(|block| block.kind == "c").map(|block| block.text.as_str());
    let generated = fs::read_to_string(project.path("dimmer.h")).unwrap();
    assert_eq!(parts.collect::<Vec<&str>>().join("\n\n"), generated.trim_end());
}

#[test]
fn the_guides_plot_is_current() {
    let project = examples();
    let curve = "type-k.csv --points --inverse --scale 10,1000 --max-error 1 --target cortex-m0";
    project.generate(&format!("pack {curve} -o thermo.h --plot thermo.svg")).ok();
    let plot = fs::read_to_string(project.path("thermo.svg")).unwrap();
    expect_file!["../../docs/pictures/thermo.svg"].assert_eq(&plot);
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
    let mut commands: Vec<String> = all_help_examples().into_iter().collect();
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
