//! Which bytes of a line lie inside quotes.

/// Where a quote may open. Anywhere else it is a character, as in `5" disk`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// At the start of a cell, as in RFC 4180. For a line whose separator is known.
    Strict,
    /// A quote may open after anything that could be a separator.
    Loose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    MayOpen,
    MidCell,
    Inside,
    /// Another quote now makes a doubled one.
    JustClosed,
}

impl Quotes {
    /// Takes the next byte of a cell, and says whether it is quoted.
    #[inline]
    pub fn hide(&mut self, byte: u8, quoting: Quoting) -> bool {
        *self = match (*self, byte) {
            (Self::Inside, b'"') => Self::JustClosed,
            (Self::Inside, _) | (Self::MayOpen | Self::JustClosed, b'"') => Self::Inside,
            (Self::MayOpen, b' ' | b'\t') => Self::MayOpen,
            (_, b' ' | b'\t' | b',' | b';') if quoting == Quoting::Loose => Self::MayOpen,
            _ => Self::MidCell,
        };
        *self == Self::Inside
    }
}
