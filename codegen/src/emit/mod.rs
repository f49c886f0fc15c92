//! Prints a verified lookup as one self-contained file of Rust, C or Python.
//!
//! A printer knows its language's syntax and nothing else: every step comes from the program.

#[cfg(feature = "c")]
mod c;
mod identifiers;
mod listing;
mod opening;
mod parts;
#[cfg(feature = "python")]
mod python;
mod readers;
mod reserved;
mod rust;
mod scope;
mod spelling;
#[cfg(test)]
mod tests;

use identifiers::in_place_of_words;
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
        opening::comment(self, "//") + &rust::formatted(rust::items(&in_place_of_words(self)))
    }

    /// A C99 and C++ header with `bool NAME_get(…, NAME_value *out)`, and `NAME_at` as for Rust.
    #[cfg(feature = "c")]
    pub fn to_c(&self) -> String {
        opening::comment(self, "//") + &c::print(&in_place_of_words(self))
    }

    /// A Python module with `NAME_get(…)`, which returns the value or `None`. It imports nothing
    /// beyond the standard library.
    #[cfg(feature = "python")]
    pub fn to_python(&self) -> String {
        let comment: String = opening::comment(self, "#");
        // Python would take `coding=x` in the command for the file's encoding, unless one comes
        // first.
        let encoding: &str = if comment.contains("coding") { "# coding: utf-8\n" } else { "" };
        format!("{encoding}{comment}{}", python::print(&in_place_of_words(self)))
    }
}

/// The items of [`Lookup::to_rust`], without the comment that opens the file.
impl ToTokens for Lookup {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(rust::items(&in_place_of_words(self)));
    }
}
