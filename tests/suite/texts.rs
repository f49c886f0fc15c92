//! `pack` on keys of text (`--key-type text`) and values of text (`--type text`).
//!
//! A text must come back exactly as its cell has it, even if it looks like a number, a range or a
//! comment. The lookups are run in Python, which can print any bytes plainly.

use crate::support::packed::pack;
use crate::support::project::Project;

const BY_TEXT: &str = "--keys --key-type text";

/// Packs a file with keys of text, and returns all its entries as Python prints a `dict` in ASCII.
fn entries(name: &str, contents: &[u8], options: &str) -> String {
    let project = Project::with(name, "").and(name, contents);
    project
        .evaluate(&format!("{name} {BY_TEXT} --with entries {options}"), "ascii(dict(t_entries()))")
}

#[test]
fn a_key_is_its_cell_as_written() {
    let cases: [(&[u8], &str, &str); 8] = [
        (b"k,v\n007,1\n7,2\n1..3,3\ntotal,6\n", "", "{'007': 1, '7': 2, '1..3': 3, 'total': 6}"),
        (
            b"k,v\n\"a\n\"\"b\",1\nc\0d,2\n\"\",3\n\" e\",4\n",
            "",
            r#"{'a\n"b': 1, 'c\x00d': 2, '': 3, ' e': 4}"#,
        ),
        (b"a\xff,1\r\n#b,2\r\n# note\r\n", "", r"{b'a\xff': 1, b'#b': 2}"),
        (b"New York;1\nRome;2\n", "", "{'New York': 1, 'Rome': 2}"),
        (b"if\nelse if\n", "", "{'if': True, 'else if': True}"),
        (b"Get,1\nGET,1\n", "--ignore-case", "{'Get': 1}"),
        (
            b"id,ext,kind\n1,c,\"a, b\"\n2,h,\n",
            "--key-column ext --column kind --type text",
            "{'c': 'a, b', 'h': ''}",
        ),
        (br#"[["\u00e9", 1], ["b", 2]]"#, "--format json", r"{'\xe9': 1, 'b': 2}"),
    ];
    for (contents, options, expected) in cases {
        assert_eq!(entries("in.txt", contents, options), expected);
    }
}

#[test]
fn a_list_of_texts_has_one_a_line_or_one_a_cell() {
    for (name, contents, options, expected) in [
        (
            "in.txt",
            "No error\n\nOut; of, memory\n007\n",
            "",
            "['No error', '', 'Out; of, memory', '007']",
        ),
        ("in.txt", "Yes, sir\nNo\n", "--shape 2", "['Yes, sir', 'No']"),
        (
            "in.csv",
            "m\n\"a, b\"\n\"\"\nItem # 3\nm\n",
            "--column m --no-comments",
            "['a, b', '', 'Item # 3', 'm']",
        ),
        ("in.csv", "n,m\n1,\"x\ny\"\n2,\n", "--column m --compress", r"['x\ny', '']"),
        ("in.c", r#"const char *const m[] = {"a\n", "\"b\\"};"#, "", r#"['a\n', '"b\\']"#),
    ] {
        assert_eq!(
            Project::with(name, contents).values(&format!("{name} --type text {options}")),
            expected
        );
    }
    let project = Project::with("in.csv", "n,m,k\n1,a b,x\n2,7,y\n");
    let record = "in.csv --column n --column m --column k --type u8,text,auto --labels";
    assert_eq!(project.evaluate(record, "t_get(1).m, t_get(1).k.name, t_get(1).n"), "7 y 2");
}

#[test]
fn a_label_gives_back_its_spelling_and_a_ucd_property_its_text() {
    let grades = Project::with("in.csv", "grade\nA+\nB\nA+\n");
    assert_eq!(
        grades.evaluate("in.csv --column grade --labels --with text", "t_text(t_get(2))"),
        "A+"
    );
    let names =
        Project::with("in.txt", "0041;LATIN CAPITAL LETTER A;Lu\n0042;LATIN CAPITAL LETTER B;Lu\n");
    let options = "in.txt --format ucd --column 2 --type text --compress --default ''";
    assert_eq!(names.evaluate(options, "[t_get(66), t_get(67)]"), "['LATIN CAPITAL LETTER B', '']");
}

#[test]
fn a_check_sees_a_changed_key_or_text() {
    let options = format!("in.csv {BY_TEXT} --type text --no-header -o t.h");
    let project = Project::with("in.csv", "a,x\nb,y\n");
    project.pack(&options).ok();
    project.pack(&format!("{options} --check")).ok();
    let mut project = project;
    for changed in ["a,x\nc,y\n", "a,x\nb,z\n"] {
        project = project.and("in.csv", changed);
        project.pack(&format!("{options} --check")).fails(1, "t.h");
    }
}

#[test]
fn texts_that_are_in_doubt_or_past_a_limit_are_refused_by_line() {
    let long = format!("k,v\na,1\n{},2\n", "x".repeat(4096));
    let many: String = (0..5000).map(|key| format!("{key:04000},1\n")).collect();
    for (options, input, saying) in [
        ("--keys", "if,1\nelse,2\n", "give --key-type text"),
        (BY_TEXT, "Keywords\nif,1\n", "line 2: `if,1` has more cells"),
        (BY_TEXT, "k,v\nif,1\nelse,N/A\n", "line 3: the value in column 2 is `N/A`"),
        (
            "--keys --key-type text",
            "a,1\nb,2\na,3\n",
            "line 3: the key `a` has another value on line 1",
        ),
        (
            "--keys --key-type text --ignore-case",
            "a,1\nA,3\n",
            "line 2: the key `A` has another value on line 1",
        ),
        ("--keys --key-type text", &long, "line 3: the bytes in a text must be from 0 to 4095"),
        ("--keys --key-type text", &many, "line 4195: the bytes in all texts"),
        ("--type text --column k", &long, "line 3: the bytes in a text"),
        (
            "--type text --no-header",
            "Yes, sir\nNo, sir\n",
            "line 1: `Yes, sir` may be one text or several",
        ),
        ("--type text --no-header", "a\n# b\nc\n", "line 2: the `#` in `# b`"),
        ("--type text --no-header", "a\nItem # 3\n", "line 2: the `#` in"),
        ("--type text --column m", "n,m\n1,a\n2\n", "line 3: the row stops before"),
        ("--type text --column m", "m\na\0b\n", "has a NUL, which would end it in C"),
        ("--type text --format c", r#"const char *m[] = {"a", NAME};"#, "`NAME` is a macro"),
        ("--type text --format c", r#"const char *m[] = {"\x41"};"#, "with no escapes but"),
        ("--compress", "1 2 3", "only values of text"),
    ] {
        pack(options, input).fails(1, saying);
    }
    pack("--keys --ignore-case", "1,2\n").fails(2, "--ignore-case needs --key-type text");
    pack("--key-type text", "1,2\n").fails(2, "--key-type needs --keys");
}

#[test]
fn the_report_counts_the_data_of_the_file_that_is_written() {
    let project = Project::with("t.csv", "1,one\n20,twenty\n300,three hundred\n");
    let mut sizes = Vec::new();
    for options in ["-o t.h", "-o t.rs", "-o t.rs --prefer size", "-o t.rs --section .x"] {
        let report = project.generate(&format!("pack t.csv --keys --type text --json {options}"));
        let report: serde_json::Value = serde_json::from_str(&report.ok()).unwrap();
        let mut layouts = report["layouts"].as_array().unwrap().iter();
        let bytes = &layouts.find(|layout| layout["chosen"] == true).unwrap()["data_bytes"];
        let file = project.path(options.split(' ').nth(1).unwrap());
        let text = std::fs::read_to_string(file).unwrap();
        assert!(text.contains(&format!("Table data: {bytes} bytes")), "{options}: {bytes}");
        sizes.push(bytes.as_u64());
    }
    assert!(sizes[1] > sizes[0] && sizes[3] == sizes[0], "{sizes:?}");
}
