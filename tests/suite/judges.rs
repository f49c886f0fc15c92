//! Output for a contest's online judge, which takes one source file of limited size.
//!
//! These tests cover `--compact`, `--unpack`, `--max-source` and a stepped `--function`, and the built-in tables as Python and CSV,
//! which are compared with the game's independent values. The last two cover paths: which folders a
//! run creates, and how a file records its input.

use std::fs;

use crate::support::packed::compiled_results;
use crate::support::programs::{DABIAO_GEN, dabiao_gen, run_in, run_words};
use crate::support::project::Project;
use crate::support::reference::Reference;

/// The factorials of 0 to 9,999 modulo 1,000,000,007, one a line: a typical contest table, whose
/// values look random.
fn factorials() -> String {
    let step = |product: &mut u64, factor: u64| {
        *product = *product * factor.max(1) % 1_000_000_007;
        Some(format!("{product}\n"))
    };
    (0..10_000).scan(1, step).collect()
}

#[test]
fn ten_thousand_factorials_fit_in_56_kb_of_plain_ascii() {
    for language in ["c", "rust", "python"] {
        let command = format!("pack - --lang {language} --name f --compact --json");
        let ran = dabiao_gen(&command, factorials());
        let report: serde_json::Value = serde_json::from_str(&ran.err).unwrap();
        let source: String = ran.ok();
        assert!(source.len() <= 56_000, "{language} takes {}", source.len());
        assert_eq!(report["source_bytes"], source.len());
        assert!(source.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')));
        // In C, `??` may start a trigraph. Spaces at a line's end may be lost when a file is
        // pasted.
        assert!(!source.contains("??") && !source.contains(" \n"));
    }
    let ran = dabiao_gen("pack - --lang c --name f --report", "1\n5\n2\n");
    assert!(ran.err.ends_with(&format!("Source: {} bytes.\n", ran.out.len())), "{}", ran.err);
}

#[test]
fn the_primes_below_a_million_unpack_from_45_kb() {
    let mut is_prime: Vec<bool> = (0..1_000_000).map(|number| number > 1).collect();
    for factor in 2..1000 {
        is_prime[factor * factor..].iter_mut().step_by(factor).for_each(|one| *one = false);
    }
    let primes = (0..).zip(is_prime).filter(|&(_, is_prime)| is_prime);
    let primes: Vec<i64> = primes.map(|(number, _)| number).collect();
    let project =
        Project::with("p.txt", &String::from_iter(primes.iter().map(|one| format!("{one}\n"))));
    let header: String = project.pack("p.txt --compact --unpack --max-source 45000").ok();
    assert_eq!(compiled_results(&header, 0..=78_497), primes);
    assert!(!["AVR", "SDCC", "ESP8266", "??", " \n"].iter().any(|word| header.contains(word)));
    assert_eq!(project.evaluate("p.txt --unpack", "t_get(78_497), t_get(78_498)"), "999983 None");

    project.pack("p.txt --compact --max-source 45000").fails(1, "--unpack writes the shortest");
    assert!(!project.pack("p.txt --compact --report").err.contains("coded/"));
    project.pack("p.txt --unpack --target avr").fails(2, "not for microcontrollers");
    project.pack("p.txt --unpack --section .x").fails(2, "takes no --section");
}

#[test]
fn a_stepped_function_is_called_once_at_each_point_in_order() {
    let counting = "long long compute(int x, int y) { static int calls; return ++calls * 10000LL + x * 10 + y; }";
    let project = Project::with("f.c", counting);
    let all: &str = "[t_get(i, j) for i in range(-2, 3) for j in range(3)]";
    assert_eq!(
        project.evaluate("--function f.c --domain x=-70..199:100 --domain y=4..9:3", all),
        "[None, None, None, None, 9304, 19307, None, 30304, 40307, None, 51304, 61307, None, None, None]"
    );
    project.pack("--function f.c --domain x=0..9:0 --domain y=0..1").fails(2, "a step is");
    project.pack("--formula x --domain x=0..9:3").fails(2, "is for --function");
}

#[test]
fn a_failure_that_earlier_calls_lead_to_is_named_by_its_own_argument() {
    let project =
        Project::with("f.c", "int compute(int n) { static int sum; return sum += 1000000; }");
    project.pack("--function f.c --domain n=0..50000:10").fails(1, "compute(21470) ");
}

#[cfg(unix)]
#[test]
fn a_function_may_recurse_a_million_calls_deep() {
    let deep = "int compute(int n) { volatile char room[40] = {1}; return n ? compute(n - 1) + room[0] : 0; }";
    let project = Project::with("f.c", deep);
    assert_eq!(
        project.evaluate("--function f.c --domain n=0..1000000:1000000", "t_get(1)"),
        "1000000"
    );
}

#[test]
fn a_limit_on_the_source_holds_for_the_whole_file() {
    let command: &str = "pack --formula floor(sqrt(x)*9) --domain x=0..39999 --name t";
    for options in ["--lang c --compact", "--lang rust", "--lang python --compact"] {
        let size = |limit: &str| dabiao_gen(&format!("{command} {options} {limit}"), "").ok().len();
        let fastest: usize = size("--max-source 9999999");
        let limit: usize = fastest - 1;
        assert!(size(&format!("--max-source {limit}")) <= limit, "{options}");
    }
    dabiao_gen(&format!("{command} --lang c --max-source 99"), "").fails(1, "bytes of source");
    let by_flash: &str = "pack - --lang c --name f --compact --max-bytes 45000";
    dabiao_gen(by_flash, factorials()).ok_with_note("--max-source");
}

#[test]
fn the_built_in_tables_run_in_python_and_can_be_checked() {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &str| run_in(folder.path(), program, arguments, "");
    for problem in ["game", "rod", "snowman"] {
        let command = format!("emit {problem} --lang python --name t -o {problem}.py");
        run(DABIAO_GEN, &command).ok();
        run(DABIAO_GEN, &format!("{command} --check")).ok();
        run(DABIAO_GEN, &format!("{command} --check --compact"))
            .fails(1, "other values or options");
    }
    run(DABIAO_GEN, "emit rod --lang python --section .x").fails(2, "no linker");
    run(
        DABIAO_GEN,
        "pack --formula coding*coding --domain coding=0..9 --lang python --name t -o square.py",
    )
    .ok();
    let main = "import game, rod, snowman, square
assert square.t_get(7) == 49
assert rod.t_get('32768') == rod.t_get(b'32768') == rod.t_get(32768) == (5, 9)
assert rod.t_get('') is rod.t_get('1x2') is rod.t_get(-1) is None
assert snowman.t_get(3, 1, 2, 1, 3) == 3
assert game.t_get(-1, 0, 0) is game.t_get(1, 50, 0) is game.t_get(2**32, 0, 0) is None
for at in range(9 * 50 * 50):
    print(game.t_get(at // 2500, at // 50 % 50, at % 50))
";
    fs::write(folder.path().join("main.py"), main).unwrap();
    let reference = Reference::load();
    let line = |at: u32| format!("{}\n", reference.rounded([at / 2500, at / 50 % 50, at % 50], 6));
    assert!(run("python3", "-B main.py").ok() == (0..9 * 50 * 50).map(line).collect::<String>());
}

#[test]
fn the_csv_has_every_state_with_its_independent_value() {
    let (text, reference) = (dabiao_gen("emit game --lang csv", "").ok(), Reference::load());
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(reader.headers().unwrap(), ["h", "d", "a", "chance"][..]);
    let rows: Vec<(u32, u32, u32, f64)> = reader.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 50 * 50 * 50);
    for (h, d, a, chance) in rows {
        let expected = reference.rounded([h, d, a], 6);
        assert_eq!((chance * 1e6).round(), expected as f64, "{h} {d} {a}");
    }
}

#[test]
fn a_csv_is_checked_by_its_text_and_refused_where_it_means_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), DABIAO_GEN, arguments, "1\n2\n");
    run("emit game --lang csv --max 8 --decimals 2 -o g.csv").ok();
    assert!(fs::read_to_string(folder.path().join("g.csv")).unwrap().contains("\n2,8,8,0.36\n"));
    run("emit game --lang csv --max 8 --decimals 2 -o g.csv --check").ok();
    run("emit game --lang csv --max 8 --decimals 3 -o g.csv --check").fails(1, "stale");
    run("emit game --lang csv --compact").fails(2, "holds no code");
    run("emit game --lang csv --name g").fails(2, "holds no code");
    run("emit rod --lang csv").fails(2, "any length");
    run("emit snowman --lang csv").fails(2, "too many");
    run("pack - --lang csv --name t").fails(2, "only for `emit game`");
}

#[test]
fn folders_are_created_only_by_a_run_that_succeeds() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| run_in(folder.path(), DABIAO_GEN, arguments, "");
    fs::write(folder.path().join("t.txt"), "1\n9\n4\n").unwrap();
    run("pack t.txt --lang c --name t --max-bytes 1 -o a/b/t.h").fails(1, "flash");
    run("pack t.txt --lang c --name t -o a/../t.txt").fails(1, "cannot write");
    assert!(!folder.path().join("a").exists());
    run("pack t.txt --lang c --name t -o a/b/t.h --plot c/t.svg").ok();
    assert!(folder.path().join("a/b/t.h").is_file() && folder.path().join("c/t.svg").is_file());
}

#[test]
fn an_absolute_input_is_recorded_by_its_name_and_a_relative_one_as_typed() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("t.txt");
    fs::write(&input, "1\n9\n4\n").unwrap();
    let pack = |path: &str| {
        run_words(folder.path(), DABIAO_GEN, ["pack", path, "--lang", "c", "--name", "t"], "").ok()
    };
    assert_eq!(pack(input.to_str().unwrap()), pack("t.txt"));
    assert!(pack("./t.txt").starts_with("// Generated by: dabiao-gen pack ./t.txt "));
}
