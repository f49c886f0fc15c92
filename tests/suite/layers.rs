//! Data flows one way: no module imports one that comes after it.

use std::fs;
use std::path::{Path, PathBuf};

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|end| end == "rs") => vec![path.to_owned()],
        Err(_) => {
            Some(path.with_extension("rs")).filter(|file| file.exists()).into_iter().collect()
        }
    }
}

#[track_caller]
fn assert_ordered(folder: &str, prefix: &str, modules: &[&str]) {
    for (at, module) in modules.iter().enumerate() {
        let files = rust_files(&Path::new(folder).join(module));
        assert!(!files.is_empty(), "{module}");
        for file in files.iter().filter(|file| !file.to_string_lossy().contains("tests")) {
            let text = fs::read_to_string(file).unwrap();
            let code: String = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
            for later in &modules[at + 1..] {
                assert!(
                    !code.contains(&format!("{prefix}{later}::")),
                    "{} imports {later}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn nothing_imports_a_layer_above_it() {
    assert_ordered(
        "src",
        "crate::",
        &[
            "game",
            "rod",
            "snowman",
            "strategy",
            "vector",
            "options",
            "text",
            "batch",
            "sources",
            "allocator",
            "files",
            "plot",
            "bench",
            "bindings",
            "cli",
        ],
    );
    // The two front ends stand side by side.
    assert_ordered("src", "crate::", &["cli", "bindings"]);
    let generator = [
        "interrupt",
        "program",
        "names",
        "cost",
        "verify",
        "layout",
        "lookup",
        "table",
        "pack",
        "emit",
        "problems",
    ];
    assert_ordered("codegen/src", "crate::", &generator);
}
