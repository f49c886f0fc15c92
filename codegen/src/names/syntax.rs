//! Whether a text is the piece of Rust that it should be.
//!
//! A user's type or expression is spliced into the generated tokens. Checking it when it is given
//! turns a panic in the printer into an error that names the text.

/// A kind of Rust fragment.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Expression,
    Path,
    Type,
    Visibility,
}

impl Syntax {
    /// Whether the text parses as this fragment. `Lookup::to_rust` would panic at any other.
    #[cfg(feature = "rust")]
    pub(super) fn accepts(self, text: &str) -> bool {
        match self {
            Self::Expression => syn::parse_str::<syn::Expr>(text).is_ok(),
            Self::Path => syn::parse_str::<syn::Path>(text).is_ok(),
            Self::Type => syn::parse_str::<syn::Type>(text).is_ok(),
            Self::Visibility => syn::parse_str::<syn::Visibility>(text).is_ok(),
        }
    }

    /// Whether the text is made of Rust's tokens. Without the feature `rust`, tokens go straight to
    /// the compiler, which checks the rest, so this crate does without `syn`.
    #[cfg(not(feature = "rust"))]
    pub(super) fn accepts(self, text: &str) -> bool {
        text.parse::<proc_macro2::TokenStream>().is_ok()
    }
}
