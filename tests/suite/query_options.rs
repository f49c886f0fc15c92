//! The options for a stream of queries: appending, choosing columns, missing values and several
//! inputs.
//!
//! Each case gives an input and its exact output. Those that use the library also go through every
//! kernel, and those that use the programs check the messages.

use std::fs;

use dabiao::batch::{Engine, Error, Problem};

use crate::support::agreement::assert_kernels_agree;
use crate::support::programs::{DABIAO, dabiao, dabiao_gen, run_in};

/// Asserts the engine's output for an input, with every kernel.
#[track_caller]
fn assert_gives(engine: Engine<'_>, input: &str, expected: &str) {
    let outcome = assert_kernels_agree(engine, input.as_bytes(), &[1]);
    assert_eq!((outcome.output.as_str(), outcome.result.err()), (expected, None), "{input:?}");
}

fn game() -> Engine<'static> {
    Engine::new(Problem::Game)
}

#[test]
fn appending_keeps_every_byte_and_lines_the_answers_up() {
    for (input, expected) in [
        ("1 2 2", "1 2 2 0.500000\n"),
        ("1\t2\t2\r1\t2\t2", "1\t2\t2\t0.500000\r1\t2\t2\t0.500000\r"),
        ("\u{feff}h;d;a\r\n1;2;2", "\u{feff}h;d;a;chance\r\n1;2;2;0.500000\r\n"),
        ("Title\n\n1\n# why\n1,2,2 # so\n", "Title\n\n1\n# why\n1,2,2,0.500000 # so\n"),
        (
            "h,d,a,x,y\n1,2,2\n1,2,2,,,,\n",
            "h,d,a,x,y,chance\n1,2,2,,,0.500000\n1,2,2,,,0.500000,,\n",
        ),
        ("h d a x\n1 2 2\n", "h d a x chance\n1 2 2 \"\" 0.500000\n"),
        ("# a d h\r\n# units\r\n2 2 1\r\n", "# a d h chance\r\n# units\r\n2 2 1 0.500000\r\n"),
        ("# the h d a of it\n1 2 2\n", "# the h d a of it\n1 2 2 0.500000\n"),
        ("１，２，２ # 注\n", "１，２，２,0.500000 # 注\n"),
        ("h|d|a\n1|2|2\nh|d|a\n", "h|d|a|chance\n1|2|2|0.500000\nh|d|a|chance\n"),
    ] {
        assert_gives(game().append(), input, expected);
    }
    let (rod, snowman) =
        (Engine::new(Problem::Rod).append(), Engine::new(Problem::Snowman).append());
    assert_gives(rod, "n\n17\n8\n", "n,horizontal,vertical\n17,2,2\n8,1,3\n");
    assert_gives(rod, "17\n8\n", "17 2 2\n8 1 3\n");
    assert_gives(rod.missing("-"), "id\tn\nx\t\n", "id\tn\thorizontal\tvertical\nx\t\t-\t-\n");
    assert_gives(snowman, &"3 1 2\n1 3\n".repeat(9), &"3 1 2\n1 3 3\n".repeat(9));
    assert_gives(snowman, "n,m,k,p,t\n3,1,2,1,3\n", "n,m,k,p,t,snowmen\n3,1,2,1,3,3\n");
}

#[test]
fn an_answer_that_holds_the_separator_is_quoted() {
    assert_gives(
        game().append().decimal_comma(),
        &"1,2,2\n".repeat(9),
        &"1,2,2,\"0,500000\"\n".repeat(9),
    );
    assert_gives(game().append().missing("n,\"a"), "1,,2\n", "1,,2,\"n,\"\"a\"\n");
    assert!(
        dabiao("strategy --append", "h,d,a\n0,1,1\n")
            .ok()
            .starts_with("h,d,a,strategy\n0,1,1,\"{\"\"h\"\":0,")
    );
}

#[test]
fn decimal_commas_are_written_and_read() {
    assert_gives(
        game().decimal_comma(),
        &"1,0;2,00;2\n1,0;2,0;2\n".repeat(9),
        &"0,500000\n".repeat(18),
    );
    assert_eq!(dabiao("game 1 2 2 --decimal-comma", "").ok(), "0,500000\n");
    dabiao("game --decimal-comma", "1,000;2;2\n").fails(1, "comma");
    dabiao("game", "1,0;2;2\n").fails(1, "or give --decimal-comma");
    dabiao("strategy --decimal-comma", "").fails(2, "JSON");
}

#[test]
fn columns_are_chosen_by_name_or_number() {
    for columns in [["hp", "Def", "att"], ["4", "3", "2"], ["hp", "3", "att"]] {
        let input = "Games of 2024\nid,att,def,hp\nr1,2,2,1\nid,att,def,hp\nr2; x,8,8,2\n";
        assert_gives(game().columns(&columns), input, "0.500000\n0.363636\n");
    }
    let by_number = game().columns(&["2", "3", "4"]);
    assert_gives(by_number, "a; b,1,2,2\nc,2,8,8,more\n", "0.500000\n0.363636\n");
    assert_gives(by_number.append(), ",0,1,2\n0,1,2,2\n", ",0,1,2,chance\n0,1,2,2,0.500000\n");
    assert_gives(by_number.append(), "id x y z\n7 1 2 2\n", "id x y z chance\n7 1 2 2 0.500000\n");
    assert_gives(by_number.header(true), "9,2,8,8\n7,1,2,2\n", "0.500000\n");
    assert_gives(game().header(true), "left,middle,right\n1,2,2\n", "0.500000\n");

    dabiao("game --no-header", "h,d,a\n").fails(1, "line 1: h (health) is `h`");
    dabiao("game --header", "w,x,y,z\n").fails(1, "--columns");
    dabiao("game --columns x,y,z", "x,y,q\n1,2,2\n")
        .fails(1, "a column named `z`; line 1 has `x`, `y`, `q`;");
    dabiao("game --columns 1,2,9", "1,2,2\n").fails(1, "stops short");
    dabiao("game --columns x,y", "").fails(2, "2 columns");
    dabiao("game --columns 0,1,2", "").fails(2, "from 1");
    dabiao("game --columns 1,1,2", "").fails(2, "twice");
    dabiao("game --columns x,y,z --no-header", "").fails(2, "by number");
    assert!(matches!(game().missing("a\nb").run(&b""[..], Vec::new()), Err(Error::Settings(_))));
    assert_eq!(dabiao_gen("solve --columns 3,2,1 game", "60,60,1\n").ok(), "1.000000\n");
}

#[test]
fn a_missing_value_gets_its_text_and_a_bad_one_its_error() {
    let engine = game().missing("?");
    assert_gives(
        engine,
        "x,h,d,a\nC# y,,2,2\n,,,\nz,1,NA,#N/A\n\nz,1,2,2\n",
        "?\n?\n?\n0.500000\n",
    );
    assert_gives(engine, "NaN 2 2\n1,2,\n1\t\t2\n", "?\n?\n?\n");
    assert_gives(Engine::new(Problem::Rod).missing("?"), "n\n\"\"\n17\n\n8\n", "?\n2 2\n?\n1 3\n");
    assert_gives(
        Engine::new(Problem::Snowman).missing("?"),
        "2\n3 NA 2\n1 3\n3 1 2\n1 3\n",
        "?\n3\n",
    );
    for row in ["oops", "1,2", ",x,2", ",50,2", "inf,2,2"] {
        dabiao("game --missing NA", format!("h,d,a\n{row}\n")).fails(1, "line 2");
    }
    dabiao("game", "h,d,a\n1,,2\n").fails(1, "--missing");
}

#[test]
fn several_inputs_make_one_table() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("a", "h,d,a\r\n1,2,2"), ("b", "\u{feff}h,d,a\r\n2,8,8\r\n"), ("c", "1\n8;8;x\n")]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |arguments: &str| run_in(folder.path(), DABIAO, arguments, "a d h\n2 2 1\n");
    run("game --append -i a -i b -o out").ok();
    let table = "h,d,a,chance\r\n1,2,2,0.500000\r\n2,8,8,0.363636\r\n";
    assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), table);
    assert_eq!(run("game -i b -i - -i a").ok(), "0.363636\n0.500000\n0.500000\n");
    assert_eq!(run("game -i a -i c").fails(1, "error: c: line 2: "), "0.500000\n");
    assert_eq!(run("game -i a -i nowhere").fails(1, "cannot open nowhere"), "");
    run("game a").fails(2, "--input a");
    run("rod s.csv").fails(2, "--input s.csv");
}

#[test]
fn only_the_first_twenty_notes_are_printed() {
    let ran = dabiao("rod", "17\n\n".repeat(100));
    assert_eq!(ran.err.lines().count(), 21);
    assert!(
        ran.err.starts_with("note: line 2: skipped an empty row")
            && ran.err.ends_with("79 more notes\n")
    );
}
