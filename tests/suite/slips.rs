//! The slips that a newcomer makes with the guide's files. Each message must name the real cause,
//! and a remedy that fits the command.

use std::path::Path;

use crate::support::programs::{DABIAO, DABIAO_GEN, Ran, dabiao, run_in};
use crate::support::project::Project;

/// Runs a program among the guide's files. No run here gets as far as writing one.
fn in_guide(program: &str, arguments: &str) -> Ran {
    run_in(Path::new("docs/examples"), program, arguments, "")
}

fn join(options: &str) -> Ran {
    in_guide(DABIAO, &format!("lookup registries.csv -i root-servers.csv {options}"))
}

#[test]
fn a_header_above_a_list_offers_the_other_kinds_of_table() {
    let saying = "so give --on for a join, --keys for a map or --points for a curve, or pick one";
    join("").fails(1, saying);
    in_guide(DABIAO, "lookup registries.csv 8.8.8.8").fails(1, saying);
    in_guide(DABIAO_GEN, "pack type-k.csv --lang c --name t")
        .fails(1, "so give --keys for a map or --points for a curve, or pick one");
    let project = Project::with("t.csv", "a,b\n1,2\n3,4\n");
    project.pack("t.csv --shape 2,2").ok_with_note("header, so pick one column");
}

#[test]
fn queries_without_keys_are_named_and_offered_a_join() {
    join("--column holder").fails(1, "error: root-servers.csv: line 28: ");
    join("--column holder").fails(1, "give --on to join by a column, or name the column `key` in");
    dabiao("game", "some words\n").fails(1, "no values; name the columns `h`, `d`, `a` in");
}

#[test]
fn a_join_asks_for_its_rows_with_input() {
    for key in ["root-servers.csv", "8.8.8.8"] {
        in_guide(DABIAO, &format!("lookup registries.csv {key} --on ip=network"))
            .fails(2, "give the file of rows with -i");
    }
}

#[test]
fn a_missing_column_is_told_from_those_that_are_there() {
    let has = "line 2 has `network`, `holder`, `since`";
    join("--on ip=network --column holdr").fails(1, &format!("named `holdr`; {has}; check"));
    join("--on ip=netwrk").fails(1, &format!("named `netwrk`; {has}; check"));
    join("--on network=ip").fails(
        1,
        &format!("named `ip`; {has}; --on takes the queries' column first, as in ip=network"),
    );
    join("--on addr=network").fails(1, "named `addr`; line 2 has `server`, `ip`; check");

    let wide: String = format!("{}\n{}\n", ["c"; 20].join(","), ["1"; 20].join(","));
    let cases = [
        (&*wide, "`c` and 8 more; check"),
        ("Values of x by day\nday;y\n1;2\n", "columns named `x`, `z`; line 2 has `day`, `y`;"),
        ("x y\n1 2\n", "a column named `z`; line 1 has `x`, `y`;"),
        ("# x,y\n1,2\n", "a column named `z`; line 1 has `x`, `y`;"),
        ("1,2\n3,4\n", "columns named `x`, `z`; check"),
    ];
    for (table, saying) in cases {
        Project::with("t.csv", table).pack("t.csv --column x --column z").fails(1, saying);
    }
}

#[test]
fn keys_that_are_words_ask_for_their_type() {
    in_guide(DABIAO_GEN, "pack colours.csv --keys --lang c --name t").fails(
        1,
        ": no line up to here starts with a number; for keys that are words, give --key-type text",
    );
    let project = Project::with("t.csv", "a,b\nc,d\n");
    project.pack("t.csv --keys --key-column 2").fails(1, "has a number for its key");
}

#[test]
fn a_plot_names_its_extension() {
    let project = Project::with("t.txt", "1 2 3\n");
    project.pack("t.txt -o t.h --plot t.png").fails(2, "give it the extension .svg");
}

#[test]
fn each_command_of_the_other_program_is_pointed_to() {
    for (owner, name, other) in [(DABIAO, "dabiao", DABIAO_GEN), (DABIAO_GEN, "dabiao-gen", DABIAO)]
    {
        let help: String = in_guide(owner, "-h").ok();
        let commands: Vec<&str> = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .take_while(|line| !line.is_empty())
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|command| !["", "completions", "help"].contains(command))
            .collect();
        assert!(commands.len() > 5, "{help}");
        for command in commands {
            in_guide(other, command).fails(2, &format!("'{command}' is a command of {name}\n"));
        }
    }
}
