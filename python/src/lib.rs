//! The compiled half of the Python package, which imports it as `dabiao._native`.
//!
//! The Python half knows each library's kind of array, and this half has the loops over their items.
//!
//! ```text
//! a list, numpy or Arrow ──▶ column ─┬─▶ index ──▶ row numbers ──▶ values ──▶ a list, numpy or Arrow
//!                                    └─▶ calls of a problem or of a packed table ──▶ numpy
//! ```

mod array;
#[allow(unsafe_code)]
mod boundary;
mod calls;
mod column;
mod index;
mod room;
mod values;
mod work;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: dabiao::cli::pages::HugePages = dabiao::cli::pages::HugePages;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::array::Array;
    #[pymodule_export]
    use crate::calls::{Packed, Request, answer_many, answer_one, check_shape, keywords};
    #[pymodule_export]
    use crate::index::Index;
    #[pymodule_export]
    use crate::values::Values;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MOST_ENTRIES: usize = dabiao::bindings::MAX_ENTRIES;

    /// The program `dabiao`. It returns the exit status.
    #[pyfunction]
    fn run_dabiao(arguments: Vec<OsString>) -> u8 {
        dabiao::cli::lookup::main(arguments)
    }

    /// The program `dabiao-gen`.
    #[pyfunction]
    fn run_dabiao_gen(arguments: Vec<OsString>) -> u8 {
        dabiao::cli::generate::main(arguments)
    }
}
