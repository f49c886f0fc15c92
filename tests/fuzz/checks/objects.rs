//! The reader of object files on any bytes: it refuses with a reason, or each array that it lists
//! is refused or fills its grid.

use dabiao_codegen::builder::{Points, length};

use crate::sources::Spec;
use crate::sources::object::Image;

const MAX_ARRAYS: usize = 8;

pub fn check(bytes: &[u8]) {
    let image = match Image::parse(bytes) {
        Ok(image) => image,
        Err(error) => return super::assert_gives_reason(error),
    };
    let _ = image.choose(None, None);
    for variable in image.variables.iter().take(MAX_ARRAYS) {
        let _ = image.choose(Some(&image.spelling_of(variable)), None);
        for (keys, labels) in [(false, false), (false, true), (true, false)] {
            let spec = Spec { keys, labels, ..Spec::default() };
            let Ok(loaded) = image.load(variable, &spec, &|_| {}) else { continue };
            if let Points::Grid(axes) = &loaded.builder.points {
                let entries: u128 = axes.iter().map(length).product();
                assert!(loaded.builder.columns.iter().all(|one| one.count() as u128 == entries));
            }
            let _ = loaded.table("t");
        }
    }
}
