//! The answers to one block, which are written together.

use std::fmt::{self, Write};

use super::flat;

/// Bytes past `length` stay initialised, so that an answer can be one fixed-size store that
/// overshoots its end.
#[derive(Default)]
pub(crate) struct Output {
    buffer: Vec<u8>,
    length: usize,
}

impl Output {
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    /// Space to write into. Nothing counts as written until [`Output::advance`].
    #[inline(always)]
    pub fn room(&mut self, size: usize) -> &mut [u8] {
        if self.buffer.len() < self.length + size {
            self.grow(size);
        }
        &mut self.buffer[self.length..][..size]
    }

    #[inline(always)]
    pub fn advance(&mut self, size: usize) {
        self.length += size;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    /// Writes a number in decimal, and one byte after it.
    #[inline(always)]
    pub fn push_number(&mut self, number: u64, then: u8) {
        let Some((text, digits)) = flat::decimal(number) else {
            return self.push_display(format_args!("{number}{}", char::from(then)));
        };
        let room = self.room(text.len());
        room.copy_from_slice(&text);
        room[digits] = then;
        self.advance(digits + 1);
    }

    pub fn push_display(&mut self, text: impl fmt::Display) {
        write!(self, "{text}").expect("writing to memory cannot fail");
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.buffer.resize(self.length + size + 4096, 0);
    }
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}
