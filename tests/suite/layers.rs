//! The source keeps the shape that docs/architecture.md describes: data flows one way, and a type's
//! name means one thing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::modules::{Crate, Names};
use crate::support::project::Project;

/// The modules in the first table after this heading of the page on architecture.
fn layers_under(heading: &str) -> Vec<String> {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let lines = page.lines().skip_while(|line| !line.starts_with(heading));
    let rows = lines.skip_while(|line| !line.starts_with("| `")).take_while(|row| !row.is_empty());
    let first_cells = rows.map(|row| row.split('|').nth(1).unwrap());
    first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// Each use of a top-level module by one that comes before it in `layers`.
fn upward_uses(code: &Crate, layers: &[String]) -> Vec<String> {
    let level = |module: &Names| {
        let top = module.first()?;
        let level = layers.iter().position(|layer| layer == top);
        Some(level.unwrap_or_else(|| panic!("`{top}` is in no layer")))
    };
    let is_upward = |(user, used): &(Names, Names)| {
        level(user).zip(level(used)).is_some_and(|(user, used)| user < used)
    };
    let uses = code.uses().into_iter().filter(is_upward);
    uses.map(|(user, used)| format!("{} uses {}", user.join("::"), used.join("::"))).collect()
}

/// The uses that lie on a circle, or between two, among the files and folders directly in `folder`.
fn circles_in(code: &Crate, folder: &[String]) -> BTreeSet<(String, String)> {
    let part = |module: Names| {
        let within: &[String] = module.strip_prefix(folder)?;
        Some(within.first().cloned().unwrap_or("mod".to_owned()))
    };
    let uses = code.uses().into_iter().filter_map(|(user, used)| part(user).zip(part(used)));
    let mut uses: BTreeSet<(String, String)> = uses.filter(|(user, used)| user != used).collect();
    loop {
        let (users, used): (BTreeSet<String>, BTreeSet<String>) = uses.iter().cloned().unzip();
        let before: usize = uses.len();
        uses.retain(|(from, to)| used.contains(from) && users.contains(to));
        if uses.len() == before {
            return uses;
        }
    }
}

#[test]
fn nothing_uses_a_layer_above_it() {
    for (folder, heading) in [("codegen/src", "## The generator"), ("src", "## The library")] {
        let upward = upward_uses(&Crate::read(Path::new(folder)), &layers_under(heading));
        assert!(upward.is_empty(), "{upward:#?}");
    }
}

#[test]
fn the_command_line_does_not_use_the_other_front_end() {
    let uses = Crate::read(Path::new("src")).uses();
    let is_in = |module: &Names, top: &str| module.first().is_some_and(|first| first == top);
    assert!(!uses.iter().any(|(user, used)| is_in(user, "cli") && is_in(used, "bindings")));
}

#[test]
fn the_printers_have_no_circle_of_imports() {
    let code = Crate::read(Path::new("codegen/src"));
    let folders: Vec<&Names> =
        code.0.keys().filter(|name| name.starts_with(&["emit".into()])).collect();
    assert!(folders.len() > 20);
    for folder in folders {
        let circles = circles_in(&code, folder);
        assert!(circles.is_empty(), "{folder:?}: {circles:#?}");
    }
}

#[test]
fn a_use_is_seen_through_re_exports() {
    let project = Project::with("lib.rs", "mod low; mod high; pub use high::{Thing as Alias};")
        .and("low.rs", "fn make() { let _ = vec![crate::Alias::new()]; } pub struct Base;")
        .and("high/mod.rs", "mod inner; pub use self::inner::Thing;")
        .and("high/inner.rs", "use super::super::{low::{self}}; pub struct Thing(low::Base);");
    let code = Crate::read(&project.path(""));
    let layers = ["low".to_owned(), "high".to_owned()];
    assert_eq!(upward_uses(&code, &layers), ["low uses high::inner"]);
    assert_eq!(circles_in(&code, &[]).len(), 2);
    assert!(circles_in(&code, &layers[1..]).is_empty());
}

#[test]
fn unrelated_types_have_different_names() {
    // `Vector` has a form for each processor. The others are public API, in which the crate or the
    // module tells them apart.
    let shared: [&str; 6] = ["Error", "Lookup", "Strategy", "Table", "Text", "Vector"];
    let mut homes: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for folder in ["src", "codegen/src", "codegen/macros/src", "python/src"] {
        for (name, module) in Crate::read(Path::new(folder)).0 {
            for defined in module.types {
                homes.entry(defined).or_default().insert(format!("{folder}/{}", name.join("/")));
            }
        }
    }
    homes.retain(|_, homes| homes.len() > 1);
    assert!(homes.keys().eq(shared), "{homes:#?}");
}
