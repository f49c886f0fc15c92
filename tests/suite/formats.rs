//! Inputs other than plain rows of cells: JSON objects, `.npy` arrays, and flat lists of pairs.
//!
//! A format that is read must give the right lookup, which is run in Python. A format that is not,
//! such as XML or gperf's, must be named in the error rather than misread as rows. Likewise, an
//! output is refused if its name promises a format that would not be written.

use crate::support::programs::DABIAO;
use crate::support::project::Project;

#[test]
fn a_json_object_is_a_map() {
    for (json, options, expression, printed) in [
        (
            r#"{"png":"image/png","txt":"text/plain"}"#,
            "--key-type text --type text",
            "t_get('png'), t_get('gif')",
            "image/png None",
        ),
        (
            r#"{"404": 1, "0x1F": 2, "7..9": null}"#,
            "",
            "t_get(404), t_get(31), t_get(8)",
            "1 2 None",
        ),
        (r#"{"1": [2, 3], "4": [5, null]}"#, "--default 9", "*t_get(4)", "5 9"),
        (
            r#"{"a": {"x": 1, "y": 2}, "b": {"y": 4, "x": 3}}"#,
            "--key-type text",
            "t_get('b').x, t_get('b').y",
            "3 4",
        ),
        (
            r#"{"v": 2, "by": {"\u00e9": 0.5}}"#,
            "--key-type text --array by --scale 10",
            "t_get('é')",
            "5",
        ),
        (r#"{"v": 2, "pairs": [[1, 5], [7, 6]]}"#, "", "t_get(7)", "6"),
    ] {
        for name in ["t.json", "t.txt"] {
            assert_eq!(
                Project::with(name, json).evaluate(&format!("{name} --keys {options}"), expression),
                printed
            );
        }
    }
    let types = Project::with("t.json", r#"{"png": "image/png", "n": 1.5}"#);
    assert_eq!(types.look_up("t.json --keys --key-type text png").ok(), "image/png\n");
    types.pack("t.json").fails(1, "--keys reads an object as a map");
    for (json, saying) in [
        (r#"{"1": [2, 3], "4": [5]}"#, "column 15: `\"4\"` has other values than the first key"),
        ("{\"1\": 2,\n\"1\": 3}", "line 2: the key 1 has another value on line 1"),
        (r#"{"a": 1}"#, "--key-type text"),
        (r#"{"1": 2"#, "the file ends"),
    ] {
        Project::with("t.json", json).pack("t.json --keys").fails(1, saying);
    }
}

/// A project with the file `a.npy`, in version 1.0 of the format. `code` is numpy's name for the
/// type, such as `<f4`, and `order` is `True` for Fortran's column-major order.
fn npy(code: &str, order: &str, shape: &str, elements: &[u8]) -> Project {
    let header =
        format!("{{'descr': '{code}', 'fortran_order': {order}, 'shape': ({shape}), }}   \n");
    let length = (header.len() as u16).to_le_bytes();
    Project::empty()
        .and("a.npy", [b"\x93NUMPY\x01\0", &length[..], header.as_bytes(), elements].concat())
}

#[test]
fn an_array_of_numpy_keeps_its_type_and_shape() {
    let floats = [0.25_f32, -1.5].map(f32::to_le_bytes).concat();
    assert_eq!(npy("<f4", "False", "2,", &floats).values("a.npy"), "[0.25, -1.5]");
    assert_eq!(
        npy("<f2", "False", "3,", &[0, 0x34, 0, 0xC5, 1, 0]).values("a.npy"),
        "[0.25, -5.0, 5.960464477539063e-08]"
    );
    assert_eq!(npy(">i2", "False", "2,", &[0xFF, 0xFE, 1, 0]).values("a.npy"), "[-2, 256]");
    assert_eq!(npy("|b1", "False", "2,", &[1, 0]).values("a.npy"), "[True, False]");
    assert!(
        npy("<u4", "False", "1,", &[7, 0, 0, 0])
            .pack("a.npy")
            .ok()
            .contains("typedef uint32_t t_value")
    );
    for (order, bytes) in [("False", [1, 2, 3, 4, 5, 6]), ("True", [1, 4, 2, 5, 3, 6])] {
        let grid = npy("|u1", order, "2, 3", &bytes);
        assert_eq!(grid.evaluate("a.npy", "t_get(0, 2), t_get(1, 0)"), "3 4");
        assert_eq!(grid.look_up("a.npy --keys 4").ok(), "5,6\n");
    }
    npy("<U1", "False", "1,", &[0; 4]).pack("a.npy").fails(1, "`<U1`");
    npy("<u4", "False", "2,", &[0; 7]).pack("a.npy").fails(1, "cut short");
    npy("<u4", "False", "", &[0; 4]).pack("a.npy").fails(1, "dimensions");
}

#[test]
fn a_shape_cuts_a_flat_list_into_keys_and_values() {
    for (name, text) in
        [("a.c", "const short a[] = {167, 8, 900, 5};"), ("a.txt", "167 8 900\n5\n")]
    {
        let project = Project::with(name, text);
        assert_eq!(
            project.evaluate(&format!("{name} --keys --shape 2,2"), "t_get(900), t_get(8)"),
            "5 None"
        );
        assert_eq!(
            project.look_up(&format!("{name} --keys --shape 2,2 --key-column 2 8")).ok(),
            "167\n"
        );
        project.pack(&format!("{name} --keys --shape 3,2")).fails(1, "--shape 3,2");
    }
}

#[test]
fn an_empty_cell_is_its_fields_default() {
    let project = Project::with("t.csv", "k,a,b\n1,,5\n2,7,\n");
    assert_eq!(project.evaluate("t.csv --keys --default 3,4", "*t_get(1), *t_get(2)"), "3 5 7 4");
    assert_eq!(project.evaluate("t.csv --column a --default 3", "t_get(0), t_get(1)"), "3 7");
    project
        .pack("t.csv --keys")
        .fails(1, "line 2: the value in column 2 is empty, but needs a number; or give --default");
}

#[test]
fn an_inverse_accepts_noise_that_is_within_the_allowed_error() {
    let points =
        [(0, 3000), (48, 3290), (49, 3301), (50, 3300), (51, 3299), (52, 3310), (100, 3450)];
    for sign in [1, -1] {
        let rows: String = points.iter().map(|(x, y)| format!("{x},{}\n", sign * y)).collect();
        let project = Project::with("t.csv", &rows);
        let errors = points.map(|(x, y)| format!("abs(t_get({}) - {x})", sign * y)).join(", ");
        for error in [2, 3, 9] {
            let options = format!("t.csv --points --inverse --max-error {error}");
            assert_eq!(project.evaluate(&options, &format!("max({errors}) <= {error}")), "True");
        }
        project
            .pack("t.csv --points --inverse --max-error 1")
            .fails(1, "--max-error of at least 2");
    }
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (name, text, saying) in [
        ("t.gperf", "start\nstop\n", "gperf"),
        ("t.txt", "%ignore-case\n%%\nstart\nstop\n%%\n", "gperf"),
        ("t.txt", "# Translations\nmsgid \"\"\nmsgstr \"\"\n", "gettext"),
        ("t.txt", "{\"a\": 1}\n{\"a\": 2}\n", "JSON Lines"),
        ("t.txt", "<?xml version=\"1.0\"?>\n<a/>\n", "XML"),
        ("t.txt", "<list>\n  <word>if</word>\n</list>\n", "XML"),
        ("t.yaml", "a: 1\n", "YAML"),
    ] {
        let project = Project::with(name, text).and("words", "start,1\n");
        project.pack(&format!("{name} --keys --key-type text")).fails(1, saying);
        project.look_up(&format!("{name} --keys --key-type text x")).fails(1, saying);
    }
    let project =
        Project::with("q", "{\"id\": 1}\n").and("t", "1,a\n").and("ops", "%%\n<a>\n</a>\n");
    project.look_up("t --keys -i q").fails(1, "JSON Lines");
    assert_eq!(project.evaluate("ops --keys --key-type text --format text", "t_get('%%')"), "True");
}

#[test]
fn an_output_whose_name_promises_another_format_is_refused() {
    let project = Project::with("t", "1,5\n");
    project.look_up("t --keys 1 -o out.parquet").fails(2, ".parquet");
    project.run(DABIAO, "game 1 2 2 -o out.JSON").fails(2, ".json");
    project.run(DABIAO, "rod 12 --draw -o out.png").fails(2, ".png");
    project.run(DABIAO, "strategy 1 2 2 -o out.json").fails(2, ".json");
    project.pack("t -o t.xlsx").fails(2, ".xlsx");
    project.pack("t -o t.h --plot t.png").fails(2, ".png");
    project.run(DABIAO, "strategy 1 2 2 --json -o out.json").ok();
    assert!(!project.path("out.parquet").exists() && !project.path("t.h").exists());
}
