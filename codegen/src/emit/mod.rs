//! Prints a verified lookup as one self-contained file of Rust, C or Python.
//!
//! This is the generator's back end. A printer knows its language's syntax and nothing else: every
//! step of the lookup comes from the program. Printing is tested and not proved, so the less that a
//! printer decides, the less there is to trust.
//!
//! ```text
//! Lookup ──▶ identifiers ──▶ Listing ──────────────▶ c, rust or python ──▶ text or tokens
//!            for labels      the arrays as printed,  types, functions
//!            and fields      and helpers to read     and data
//!                            them, proved again
//! ```
//!
//! Each module imports only those above it in this table, and none imports from this file.
//!
//! | module | job |
//! |---|---|
//! | `reserved` | The words that some language has taken. |
//! | `identifiers` | Distinct names for labels, fields, arrays and variables. |
//! | `opening` | The comment at the top of a file. |
//! | `floats` | Which constants are the bits of floats, and how to show those. |
//! | `spelling` | An array's contents as numbers, as a byte string or as compact text. |
//! | `array` | An array as it is printed. |
//! | `splitting` | Cuts up an array that is too large for the target's compilers. |
//! | `readers` | The helpers that turn printed elements back into the program's reads. |
//! | `listing` | Runs those two passes, and holds all that a printer needs. |
//! | `scope` | The names and the statements of one function. |
//! | `rust`, `c`, `python` | The printers. None imports another. |
//!
//! In the three printers, files of one name have one job: `syntax` has the smallest pieces, `data`
//! the arrays, `returned` the value's type, `body` statements and expressions, `functions` the
//! getters and helpers, `texts` the strings, `glyphs` a font, and `extras` and `many` what `--with` adds.

mod array;
#[cfg(feature = "c")]
mod c;
mod floats;
mod identifiers;
mod listing;
mod opening;
#[cfg(feature = "python")]
mod python;
mod readers;
mod reserved;
mod rust;
mod scope;
mod spelling;
mod splitting;
#[cfg(test)]
mod tests;

use identifiers::with_identifiers;
use proc_macro2::TokenStream;
use quote::ToTokens;

use crate::Lookup;

impl Lookup {
    /// `no_std` Rust with `pub const fn NAME_get(…) -> Option<…>`, to `include!` or use as a
    /// module.
    ///
    /// A lookup that cannot fail also has `NAME_at`, which returns the bare value. So does one
    /// whose indices each cover all of `u8`, `i8`, `u16` or `i16`, and there it takes those types.
    #[cfg(feature = "rust")]
    pub fn to_rust(&self) -> String {
        let lookup: Lookup = rust::with_literals(with_identifiers(self));
        opening::comment(&lookup, "//") + &rust::print(&lookup)
    }

    /// A C99 and C++ header with `bool NAME_get(…, NAME_value *out)`, and `NAME_at` as for Rust.
    #[cfg(feature = "c")]
    pub fn to_c(&self) -> String {
        opening::comment(self, "//") + &c::print(&with_identifiers(self))
    }

    /// A Python module with `NAME_get(…)`, which returns the value or `None`. It imports nothing
    /// beyond the standard library.
    #[cfg(feature = "python")]
    pub fn to_python(&self) -> String {
        let comment: String = opening::comment(self, "#");
        // Python would take a `coding=x` in the recorded command for the file's encoding (PEP 263),
        // unless a real declaration comes first.
        let encoding: &str = if comment.contains("coding") { "# coding: utf-8\n" } else { "" };
        format!("{encoding}{comment}{}", python::print(&with_identifiers(self)))
    }
}

/// The items of [`Lookup::to_rust`], without the comment that opens the file.
impl ToTokens for Lookup {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(rust::items(&rust::with_literals(with_identifiers(self))));
    }
}

#[cfg(feature = "approximate")]
impl crate::MathLibrary {
    /// `no_std` Rust with `pub const fn NAME_sinf(x: f32) -> f32` and the like, to `include!` or
    /// use as a module.
    #[cfg(feature = "rust")]
    pub fn to_rust(&self) -> String {
        self.lookup.to_rust()
    }

    /// A C99 and C++ header with `float NAME_sinf(float x)` and the like.
    #[cfg(feature = "c")]
    pub fn to_c(&self) -> String {
        self.lookup.to_c()
    }

    /// A C source file that defines `sinf` and the like. A program that is linked with it calls
    /// those in place of libm's.
    #[cfg(feature = "c")]
    pub fn to_libm(&self) -> String {
        opening::comment(&self.lookup, "//") + &c::print_as_libm(self)
    }
}

/// The items of [`MathLibrary::to_rust`](crate::MathLibrary::to_rust), without the comment that
/// opens the file.
#[cfg(feature = "approximate")]
impl ToTokens for crate::MathLibrary {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.lookup.to_tokens(tokens);
    }
}
