//! The reader of object files on any bytes: it refuses with a reason, or each array that it lists is
//! refused or fills its grid.

#![no_main]
// The reader is private to its crate, and much of what it shares with that is not needed here.
#![allow(dead_code, unused_imports)]

#[path = "../../src/sources/mod.rs"]
mod sources;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/vector/mod.rs"]
mod vector;

use dabiao_codegen::builder::{Points, length};
use sources::object::Image;
use sources::{Entries, SourceOptions};

const MOST_ARRAYS: usize = 8;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let image = match Image::parse(bytes) {
        Ok(image) => image,
        Err(reason) => return assert!(!reason.is_empty()),
    };
    let _ = image.choose(None, None);
    for variable in image.variables.iter().take(MOST_ARRAYS) {
        let _ = image.choose(Some(&image.spelling_of(variable)), None);
        for (entries, has_labels) in
            [(Entries::List, false), (Entries::List, true), (Entries::Keys, false)]
        {
            let options = SourceOptions { entries, has_labels, ..SourceOptions::default() };
            let Ok(loaded) = image.load(variable, options, &mut |_| {}) else { continue };
            if let Points::Grid(axes) = &loaded.builder.points {
                let entries: u128 = axes.iter().map(length).product();
                assert!(loaded.builder.columns.iter().all(|one| one.count() as u128 == entries));
            }
            let _ = loaded.table("t");
        }
    }
});
