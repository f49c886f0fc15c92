//! The compiled half of the Python package, which imports it as `dabiao._native`.
//!
//! The Python half knows each library's kind of array, and this half has the loops over their
//! items. Between the two, every array is a list, a numpy array with its mask, or an Arrow array.
//!
//! ```text
//! a list, numpy or Arrow ──▶ column ─┬─▶ index ──▶ row numbers ──▶ values ──▶ the answers
//!                                    └─▶ calls of a problem or of a packed table ──▶ numpy
//! ```
//!
//! | module | job |
//! |---|---|
//! | `column` | Reads any of those arrays as chunks of plain slices. |
//! | `index`, `values` | `Lookup`: from keys to row numbers, and from those to answers. |
//! | `calls` | `pack`, `math`, their results, and the three problems. |
//! | `array`, `boundary` | Pass memory to and from Arrow and numpy, without a copy. |
//! | `pool` | Recycles the memory of answers. |
//! | `threads` | Runs long work without the GIL, and lets Ctrl-C stop it. |
//!
//! `python/dabiao/_native.pyi` has the types of all that is exported, and a test holds it to this.

mod array;
#[allow(unsafe_code)]
mod boundary;
mod calls;
mod column;
mod index;
mod pool;
mod threads;
mod values;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::allocator::HugePages = dabiao::allocator::HugePages;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::array::ArrowArray;
    #[pymodule_export]
    use crate::calls::{
        MathFunctions, PackRequest, PackedTable, answer_many, answer_one, check_shape, keywords,
    };
    #[pymodule_export]
    use crate::column::ChunkedColumn;
    #[pymodule_export]
    use crate::index::KeyIndex;
    #[pymodule_export]
    use crate::values::ValueColumn;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The most rows that a table may have.
    #[pymodule_export]
    const MAX_ENTRIES: usize = dabiao::bindings::MAX_ENTRIES;

    /// Runs the program `dabiao`, and returns its exit status. The first argument is its name.
    #[pyfunction]
    fn run_dabiao(arguments: Vec<OsString>) -> u8 {
        dabiao::cli::lookup::main(arguments)
    }

    /// The same for `dabiao-gen`.
    #[pyfunction]
    fn run_dabiao_gen(arguments: Vec<OsString>) -> u8 {
        dabiao::cli::generate::main(arguments)
    }
}
