//! Splits source text into tokens, by the rules of any of the four languages.
//!
//! ```text
//! t[0] <<= -0x1Fu; // note    ─▶    t  [  0  ]  <  <  =  -  0x1Fu  ;
//! ```
//!
//! The lexer never fails, because only the chosen array has to make sense. Its job is to know where
//! comments and strings end, so that a bracket within one is not counted. Each mark is a token of
//! its own, and a number is only delimited here: `number` reads it.

use super::CodeLanguage::{self, C, Json, Python, Rust};
use super::Diagnostic;
use crate::options::{Message, message};
use crate::text::Quoted;

/// The classes of token, which all the languages share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    Character,
    String,
    /// A whole line of C's preprocessor.
    Directive,
    /// One character of punctuation.
    Mark,
    /// The end of the text. Such a token is empty.
    End,
}

/// A piece of the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The token's place, in bytes from the start of the source.
    pub place: usize,
    /// Whether it is the first token on its line.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn opens(self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    /// A diagnostic that quotes this token, and goes on with the clause.
    pub fn refuse(self, clause: impl Into<Message>) -> Diagnostic {
        let reason: Message = match self.kind {
            TokenKind::End => "the file ends within the array".into(),
            _ => message!("{} {}", Quoted(self.text.as_bytes()).to_string(), clause),
        };
        Diagnostic { place: self.place, reason }
    }
}

/// A position in a text, whose lines must end in LF. It is `Copy`, so looking ahead and
/// backtracking are both done by copying it.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    place: usize,
    pub language: CodeLanguage,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        Some(self.advance()).filter(|token| token.kind != TokenKind::End)
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, language: CodeLanguage) -> Self {
        Self { text, place: 0, language }
    }

    /// A lexer for a directive's own tokens, after its `#`.
    pub fn within(directive: Token<'a>) -> Self {
        Self { text: directive.text, place: 1, language: C }
    }

    /// The same lexer, moved to another offset.
    pub fn at(self, place: usize) -> Self {
        Self { place, ..self }
    }

    /// All that has been taken from `place` on, as one token to quote.
    pub fn since(self, place: usize) -> Token<'a> {
        Token {
            kind: TokenKind::Word,
            text: &self.text[place..self.place],
            place,
            starts_line: false,
        }
    }

    pub fn peek(mut self) -> Token<'a> {
        self.advance()
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, text: &str) -> bool {
        let mut ahead: Self = *self;
        let is_next: bool = ahead.advance().text == text;
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Takes the next token. A whole directive of C counts as one.
    pub fn advance(&mut self) -> Token<'a> {
        let token: Token<'a> = self.plain_token();
        if !(self.language == C && token.text == "#" && token.starts_line) {
            return token;
        }
        let mut ahead: Self = *self;
        while matches!(ahead.plain_token(), next if !next.starts_line && next.kind != TokenKind::End)
        {
            *self = ahead;
        }
        Token { kind: TokenKind::Directive, text: &self.text[token.place..self.place], ..token }
    }

    /// Moves past the bracket that closes the one just taken, and says whether there is one.
    pub fn skip_group(&mut self) -> bool {
        let mut depth: usize = 1;
        self.any(|token| {
            depth = depth + usize::from(token.opens()) - usize::from(token.closes());
            depth == 0
        })
    }

    /// If the token just taken is `#if 0`, moves past the lines that it turns off.
    pub fn skip_if_disabled(&mut self, directive: Token<'a>) {
        if !Self::within(directive).map(|token| token.text).eq(["if", "0"]) {
            return;
        }
        *self = self.after_branch().unwrap_or(self.at(self.text.len()));
    }

    /// The lexer just past the `#else`, `#elif` or `#endif` that ends the current branch of an
    /// `#if`. `None` outside any.
    pub fn after_branch(mut self) -> Option<Self> {
        let mut depth: usize = 0;
        loop {
            let directive: Token<'a> = self.find(|token| token.kind == TokenKind::Directive)?;
            match Self::within(directive).peek().text {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" | "else" | "elif" | "elifdef" | "elifndef" if depth == 0 => {
                    return Some(self);
                }
                "endif" => depth -= 1,
                _ => {}
            }
        }
    }

    /// The same position, in a text that stops at `end`.
    pub fn until(self, end: usize) -> Self {
        Self { text: &self.text[..end], ..self }
    }

    pub fn whole_text(self) -> &'a str {
        self.text
    }

    /// Takes the next token, with no regard for directives.
    fn plain_token(&mut self) -> Token<'a> {
        let starts_line: bool = self.skip_blanks();
        let (place, rest): (usize, &'a str) = (self.place, &self.text[self.place..]);
        let (kind, length): (TokenKind, usize) = match rest.as_bytes() {
            [] => (TokenKind::End, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                (TokenKind::Number, self.number_length(rest))
            }
            _ => {
                let word: usize = word_length(rest);
                self.quoted(&rest[..word], &rest[word..]).map_or_else(
                    || match word {
                        0 => (TokenKind::Mark, rest.chars().next().map_or(0, char::len_utf8)),
                        _ => (TokenKind::Word, word),
                    },
                    |(kind, length)| (kind, word + length),
                )
            }
        };
        self.place += length;
        Token { kind, text: &rest[..length], place, starts_line }
    }

    /// Skips blanks and comments, and says whether a new line has begun.
    fn skip_blanks(&mut self) -> bool {
        let mut starts_line: bool = self.place == 0;
        loop {
            let rest: &str = &self.text[self.place..];
            self.place += match (rest.as_bytes(), self.language) {
                ([b'\n', ..], _) => {
                    starts_line = true;
                    1
                }
                ([b'\\', b'\n', ..], C | Python) => 2,
                ([b'#', ..], Python) | ([b'/', b'/', ..], C | Rust | Json) => {
                    self.line_comment_length(rest)
                }
                ([b'/', b'*', ..], C | Rust | Json) => self.block_comment_length(rest.as_bytes()),
                _ => match rest.chars().next() {
                    Some(blank) if blank.is_whitespace() => blank.len_utf8(),
                    _ => return starts_line,
                },
            };
        }
    }

    /// In C, a backslash at the end of the line carries a comment on to the next.
    fn line_comment_length(self, rest: &str) -> usize {
        let goes_on = |end: usize| {
            self.language == C && rest[..end].trim_end_matches([' ', '\t']).ends_with('\\')
        };
        let mut ends = rest.match_indices('\n').map(|(end, _)| end);
        ends.find(|&end| !goes_on(end)).unwrap_or(rest.len())
    }

    /// Only Rust's block comments nest.
    fn block_comment_length(self, rest: &[u8]) -> usize {
        let (mut length, mut depth): (usize, usize) = (2, 1);
        while depth > 0 && length < rest.len() {
            (length, depth) = match rest[length..] {
                [b'*', b'/', ..] => (length + 2, depth - 1),
                [b'/', b'*', ..] if self.language == Rust => (length + 2, depth + 1),
                _ => (length + 1, depth),
            };
        }
        length
    }

    /// The length of all that could belong to a number, so that a bad one is refused whole.
    fn number_length(self, rest: &str) -> usize {
        let bytes: &[u8] = rest.as_bytes();
        let exponent: u8 = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
        let belongs = |at: usize| match bytes[at] {
            b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == exponent,
            b'\'' => self.language == C && bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit),
            byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
        };
        (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
    }

    /// The kind and length of the string or character that `rest` starts with, if the word before
    /// it can be its prefix.
    fn quoted(self, prefix: &str, rest: &str) -> Option<(TokenKind, usize)> {
        let string = |length: usize| Some((TokenKind::String, length));
        let past = |from: usize, end: &str| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        match (self.language, prefix, *rest.as_bytes().first()?) {
            (C, "R" | "LR" | "uR" | "UR" | "u8R", b'"') => {
                const LONGEST_DELIMITER: usize = 16;
                let open: usize =
                    rest.bytes().take(LONGEST_DELIMITER + 2).position(|b| b == b'(')?;
                string(past(open, &format!("){}\"", &rest[1..open])))
            }
            (Rust, "r" | "br" | "cr", b'"' | b'#') => {
                let hashes: &str = &rest[..rest.len() - rest.trim_start_matches('#').len()];
                rest[hashes.len()..].strip_prefix('"')?;
                string(past(hashes.len() + 1, &format!("\"{hashes}")))
            }
            (C, "" | "L" | "u" | "U" | "u8", b'\'') => {
                Some((TokenKind::Character, escaped_length(rest, 1, false)))
            }
            (Rust, "" | "b", b'\'') => {
                let mut inside = rest[1..].chars();
                let is_lifetime: bool = inside.next()? != '\\' && inside.next()? != '\'';
                (!is_lifetime).then(|| (TokenKind::Character, escaped_length(rest, 1, false)))
            }
            (Python, "", b'"' | b'\'') if rest.starts_with("'''") || rest.starts_with("\"\"\"") => {
                string(escaped_length(rest, 3, true))
            }
            (_, "", b'"' | b'\'') => string(escaped_length(rest, 1, self.language == Rust)),
            _ => None,
        }
    }
}

fn word_length(rest: &str) -> usize {
    rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(rest.len())
}

/// The length of a literal that opens with so many quotes, up to and with the same again. Unless it
/// may span lines, it stops at the line's end, so that a stray quote spoils only its own line.
fn escaped_length(rest: &str, quotes: usize, spans_lines: bool) -> usize {
    let (bytes, mut at): (&[u8], usize) = (rest.as_bytes(), quotes);
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if !spans_lines => return at,
            _ if bytes[at..].starts_with(&bytes[..quotes]) => return at + quotes,
            _ => at += 1,
        }
    }
    bytes.len()
}
