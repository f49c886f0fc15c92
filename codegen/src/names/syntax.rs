//! Whether a text is the piece of Rust that it should be.

#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Expression,
    Path,
    Type,
    Visibility,
}

impl Syntax {
    /// The printer of text would panic at anything else.
    #[cfg(feature = "rust")]
    pub(super) fn has(self, text: &str) -> bool {
        match self {
            Self::Expression => syn::parse_str::<syn::Expr>(text).is_ok(),
            Self::Path => syn::parse_str::<syn::Path>(text).is_ok(),
            Self::Type => syn::parse_str::<syn::Type>(text).is_ok(),
            Self::Visibility => syn::parse_str::<syn::Visibility>(text).is_ok(),
        }
    }

    /// Tokens go to the compiler, which checks the rest. This crate then need not wait for `syn`.
    #[cfg(not(feature = "rust"))]
    pub(super) fn has(self, text: &str) -> bool {
        text.parse::<proc_macro2::TokenStream>().is_ok()
    }
}
