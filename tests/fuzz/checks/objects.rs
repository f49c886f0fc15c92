//! Properties of the reader of object files, on any bytes.
//!
//! The reader either refuses the file with a reason, or lists its arrays. Each of those is loaded
//! as a list, as labels and as keys. If that gives a grid, every column must have an entry for each
//! point. The other calls only have to return without a panic.

use dabiao_codegen::builder::{Points, length};

use crate::sources::Spec;
use crate::sources::object::{ByteUse, Image};

/// How many of a file's arrays are loaded, which bounds the time for one input.
const MAX_ARRAYS: usize = 8;

pub fn check(bytes: &[u8]) {
    let image = match Image::parse(bytes) {
        Ok(image) => image,
        Err(error) => return super::assert_gives_reason(error),
    };
    let _ = image.choose(None, None);
    let first: Vec<_> = image.variables.iter().take(MAX_ARRAYS).collect();
    let survey = image.survey(&Vec::from_iter(first.iter().map(|&one| (one, ByteUse::Packable))));
    let _ = survey.map(|(.., references)| references.to(&first));
    for variable in image.variables.iter().take(MAX_ARRAYS) {
        let _ = image.choose(Some(&image.spelling_of(variable)), None);
        let _ = variable.bytes_with_texts();
        for (keys, labels) in [(false, false), (false, true), (true, false)] {
            let spec = Spec { keys, labels, types: variable.types_with_texts(), ..Spec::default() };
            let Ok(loaded) = image.load(&[variable], &spec, &|_| {}) else { continue };
            if let Points::Grid(axes) = &loaded.builder.points {
                let entries: u128 = axes.iter().map(length).product();
                assert!(loaded.builder.columns.iter().all(|one| one.count() as u128 == entries));
            }
            let _ = loaded.table("t");
        }
    }
}
