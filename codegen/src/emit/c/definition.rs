//! One function of a header, kept in pieces.
//!
//! A public function is printed twice: as a prototype with its doc comment at the top of the
//! header, and as a definition further down. A shared one is declared `extern` too. All of those
//! come from one [`Definition`], so they cannot disagree.

use super::platforms::Platform;
use super::returned;
use crate::Lookup;
use crate::text::indented;

/// A function in C.
pub(super) struct Definition {
    /// Its doc comment, as whole lines.
    pub comment: String,
    /// Its result type, name and parameters.
    pub heading: String,
    /// Its statements, indented.
    pub body: String,
    /// Whether the user calls it, so that its prototype and comment open the header.
    pub is_public: bool,
    /// Whether it is `extern` under `NAME_SHARED`. Any other is always `static inline`.
    pub is_shared: bool,
    /// Whether it returns a `NAME_value`, which may be a struct.
    pub returns_value: bool,
}

impl Definition {
    /// A private function that is always `static inline`, from a body that is not yet indented.
    pub fn private(heading: String, body: &str) -> Self {
        Self {
            comment: String::new(),
            heading,
            body: indented(body),
            is_public: false,
            is_shared: false,
            returns_value: false,
        }
    }

    /// The same for a function that the user calls.
    pub fn public(comment: String, heading: String, body: &str) -> Self {
        Self { comment, is_public: true, ..Self::private(heading, body) }
    }

    /// Whether it is declared at the top of the header. Compact source saves those bytes, since
    /// each function is defined before its first call.
    pub fn has_prototype(&self, lookup: &Lookup) -> bool {
        self.is_public && !lookup.is_compact
    }

    /// The doc comment and the declaration, for the top of the header.
    pub fn prototype(&self, lookup: &Lookup) -> String {
        let Self { comment, heading, .. } = self;
        let declaration: String = format!("static inline {heading};\n");
        if self.is_shared {
            let shared: String = lookup.prefixed("SHARED");
            format!(
                "{comment}#ifndef {shared} // Otherwise it is extern, as declared below.\n{declaration}#endif\n"
            )
        } else if self.returns_value && is_hidden_from_sdcc(lookup) {
            format!(
                "{comment}#ifndef __SDCC // With sdcc, no function can return a struct.\n{declaration}#endif\n"
            )
        } else {
            format!("{comment}{declaration}")
        }
    }

    /// The whole function. Its comment stands on its prototype, if it has one. In compact source,
    /// only a public function keeps its comment.
    pub fn text(&self, lookup: &Lookup) -> String {
        let Self { heading, body, .. } = self;
        let has_comment: bool =
            if self.is_public { !self.has_prototype(lookup) } else { !lookup.is_compact };
        let comment: &str = if has_comment { &self.comment } else { "" };
        let linkage: String =
            if self.is_shared { lookup.prefixed("LINKAGE") } else { "static inline".to_owned() };
        let text: String = format!("{comment}{linkage} {heading} {{\n{body}}}\n");
        if self.returns_value { where_values_are_returned(lookup, text) } else { text }
    }
}

/// The code of a function that returns a `NAME_value`, for just the compilers that allow one.
pub(super) fn where_values_are_returned(lookup: &Lookup, code: String) -> String {
    if is_hidden_from_sdcc(lookup) { format!("#ifndef __SDCC\n{code}#endif\n") } else { code }
}

fn is_hidden_from_sdcc(lookup: &Lookup) -> bool {
    returned::is_struct(lookup) && Platform::Sdcc.applies_to(lookup)
}
