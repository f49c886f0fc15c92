//! batches.md, command-line.md and input.md.

use super::{Outcome, assert_outcome};
use crate::support::programs::dabiao;
use crate::support::project::Project;

/// The answers for the first so many indices of an array, with blanks between them.
#[track_caller]
fn answers(project: Project, arguments: &str, count: usize) -> String {
    let queries: String = (0..count).map(|index| format!("{index}\n")).collect();
    let printed: String = project.and("q", queries).look_up(&format!("{arguments} -i q")).ok();
    printed.lines().collect::<Vec<&str>>().join(" ")
}

#[test]
fn an_arrays_numbers_are_answered_as_its_type_holds_them() {
    let cases = [
        ("t.c", "float t[] = {0.1f, 1e20f, 3, 0.123456789f, -0.0f};", "0.1 1e20 3 0.12345679 -0"),
        ("t.c", "float t[] = {16777217, 2};", "16777216 2"),
        ("t.c", "double t[] = {1e-9, 1e10, 1e300};", "1e-9 10000000000 1e300"),
        ("t.c --default nan", "float t[] = {1};", "1 NaN"),
        ("t.c --type auto", "float t[] = {1, 2};", "1 2"),
        ("t.c --keys", "float t[][2] = {{0, 0.5}, {1, 1e20}};", "0.5 1e20"),
        ("t.c --default -1", "uint8_t t[] = {7};", "7 -1"),
        ("t.c", "bool t[] = {true, false};", "1 0"),
        ("t.rs", "const T: [f32; 2] = [0.123456789, 1e20];", "0.12345679 1e20"),
        ("t.py", "t = np.array([0.123456789, 1e20], dtype=np.float32)", "0.12345679 1e20"),
        ("t.py", "t = [0.123456789, 1e20, 3]", "0.123456789 1e20 3"),
        ("t.json", "[0.1, 1e20, 3, 1e-9, -1e300]", "0.1 1e20 3 1e-9 -1e300"),
        ("t.json --default 0.5", "[1.0, 1e3]", "1 1000 0.5"),
        ("t.json --default 7", "[9007199254740993, 0.5]", "9007199254740993 0.5 7"),
        ("t.json", "[-1, 18446744073709551615]", "-1 18446744073709551615"),
        ("t.json --dont-care null", "[1.5, null, 1e20]", "1.5  1e20"),
        ("t.json --keys", r#"{"0": 1e20, "1": 3}"#, "1e20 3"),
        ("t.json --type text", r#"["a", "b"]"#, "a b"),
    ];
    for (arguments, source, expected) in cases {
        let project = Project::with(arguments.split(' ').next().unwrap(), source);
        assert_eq!(answers(project, arguments, expected.split(' ').count()), expected, "{source}");
    }
}

#[test]
fn floats_that_are_stored_as_bits_are_answered_too() {
    let header: &[u8] = b"{'descr': '<f4', 'fortran_order': False, 'shape': (4,), }\n";
    let elements = [0.1, 1e20, 3.0, f32::INFINITY].map(f32::to_le_bytes).concat();
    let npy: Vec<u8> =
        [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header, &elements].concat();
    assert_eq!(answers(Project::empty().and("t.npy", npy), "t.npy", 4), "0.1 1e20 3 inf");

    let project = Project::with("t.c", "const float t[] = {0.1f, 1e20f, 3};");
    project.run("cc", "-g -c t.c").ok();
    assert_eq!(answers(project, "t.o", 3), "0.1 1e20 3");
}

#[test]
fn a_join_finds_and_matches_keys_as_described() {
    let one: &str = "k,v\n1,a\n";
    let cases: &[(&str, &str, &str, Outcome)] = &[
        ("a,b,v\n7,x,1\n", "--on a,b", "a,b\n7.0,x\n07,x\n", Ok("a,b,v\n7.0,x,1\n07,x,\n")),
        ("1,a\n", "--keys", "z,key\n5,1\n", Ok("a\n")),
        (one, "--keys", "z,key\n5,1\n", Err("does not name all of k")),
        (one, "--on k --default D", "k,z\n,1\n2,1\n", Ok("k,z,v\n,1,\n2,1,D\n")),
        (one, "--on k --default D --missing M", "k,z\n,1\n", Ok("k,z,v\n,1,M\n")),
        (one, "--keys --default D --missing M", "k,z\n,1\n", Ok("M\n")),
        (one, "--keys --default D", "k,z\n,1\n", Err("the key is empty")),
        ("k,v\na,1\n\"\",3\n", "--keys --key-type text", "k,z\n,1\n", Ok("3\n")),
        ("a,1\n\"\",3\n", "--keys --key-type text", "a\n\na\n", Ok("1\n1\n")),
        ("a,b\nx,y\n", "--keys --key-type text --append", "a,c\nx,1\n", Ok("a,c,b\nx,1,y\n")),
        ("1,a,b\n", "--keys --append", "key\n1\n", Ok("key,column2,column3\n1,a,b\n")),
        (one, "--on k --prefix p_", "k,p_v\n1,x\n", Ok("k,p_v,p_v_2\n1,x,a\n")),
        ("k,v\n0.1234567890123456789,a\n", "--on k --bands", "k\n1\n", Err("18 decimals")),
        ("0041 ; A\n", "--format ucd --property A", "U+0041\n66\n", Ok("1\n0\n")),
    ];
    for &(table, options, queries, expected) in cases {
        let project = Project::with("t", table).and("q", queries);
        assert_outcome(project.look_up(&format!("t -i q {options}")), expected, options);
    }
}

#[test]
fn a_stream_is_read_and_appended_to_as_described() {
    let cases: &[(&str, &str, Outcome)] = &[
        ("game", "h,d,a\n１，２，２\n", Ok("0.500000\n")),
        ("game", "x,h,d,a\na，b,1,2,2\n", Ok("0.500000\n")),
        ("game", "x，h，d，a\na，１，２，２\n", Ok("0.500000\n")),
        ("game", "h,d,a,z\n１，２，２，3\n", Err("line 2")),
        ("rod --append", "n\n12\n", Ok("n,horizontal,vertical\n12,1,2\n")),
        ("rod --append", "12\n", Ok("12 1 2\n")),
        ("rod --missing M", "n\n\"\"\n", Ok("M\n")),
        ("game --append", "1,2,2 # c\n", Ok("1,2,2,0.500000 # c\n")),
    ];
    for &(arguments, input, expected) in cases {
        assert_outcome(dabiao(arguments, input), expected, input);
    }
    let missing = ["", "NA", "NaN", "n/a", "#N/A", "<NA>", "null", "None", "\\N", "na", "NULL"];
    let rows: String = missing.map(|cell| format!("1,{cell},2\n")).concat();
    let answers: String = dabiao("game --missing M", format!("h,d,a\n{rows}")).ok();
    assert_eq!(answers, "M\n".repeat(missing.len()));
}
