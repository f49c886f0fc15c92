//! The answers to one block, which are written together.

use std::fmt::{self, Write};

use super::flat;

/// So many bytes are initialised at a time.
const GROWTH: usize = 4096;

/// Bytes past `length` stay initialised, so that an answer can be one fixed-size store that
/// overshoots its end.
#[derive(Default)]
pub(crate) struct Output {
    buffer: Vec<u8>,
    length: usize,
}

impl Output {
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.length
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }

    pub fn reserve(&mut self, size: usize) {
        self.buffer.reserve(size + 2 * GROWTH);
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

    /// The same for a long text, whose room is not worth filling with zeros first.
    #[cfg(feature = "cli")]
    pub fn extend(&mut self, bytes: &[u8]) {
        self.buffer.truncate(self.length);
        self.buffer.extend_from_slice(bytes);
        self.length += bytes.len();
    }

    /// Writes each row of numbers as a line, with spaces between them.
    #[inline(always)]
    pub fn push_rows<const WIDTH: usize>(&mut self, rows: &[[u32; WIDTH]]) {
        const LONGEST: usize = "4294967295 ".len();
        let (room, mut length) = (self.room(rows.len() * WIDTH * LONGEST), 0);
        for row in rows {
            for (column, &number) in row.iter().enumerate() {
                let place = &mut room[length..length + LONGEST];
                let digits = match flat::decimal(number) {
                    Some((text, digits)) => {
                        place[..text.len()].copy_from_slice(&text);
                        digits
                    }
                    None => write_large(number, place),
                };
                if column + 1 < WIDTH {
                    place[digits] = b' ';
                }
                length += digits + 1;
            }
        }
        self.advance(length);
    }

    /// Writes each as a line. They must be among those that have ready-made text.
    #[inline(always)]
    pub fn push_small_numbers(&mut self, numbers: &[u16]) {
        const ENTRY: usize = 8;
        let (room, mut length) = (self.room(numbers.len() * ENTRY), 0);
        for &number in numbers {
            let (text, digits) = flat::decimal(number.into()).expect("the number is small");
            room[length..length + ENTRY].copy_from_slice(&text);
            length += digits + 1;
        }
        self.advance(length);
    }

    /// Replaces a byte in what has been written from `start` on.
    #[inline(always)]
    pub fn replace(&mut self, start: usize, old: u8, new: u8) {
        for byte in &mut self.buffer[start..self.length] {
            *byte = if *byte == old { new } else { *byte };
        }
    }

    #[cfg(feature = "cli")]
    pub fn push_display(&mut self, text: impl fmt::Display) {
        write!(self, "{text}").expect("writing to memory cannot fail");
    }

    #[cold]
    fn grow(&mut self, size: usize) {
        self.buffer.resize(self.length + size + GROWTH, 0);
    }
}

/// Like the ready-made text, this ends in a line feed.
#[cold]
fn write_large(number: u32, place: &mut [u8]) -> usize {
    let line = format!("{number}\n");
    place[..line.len()].copy_from_slice(line.as_bytes());
    line.len() - 1
}

impl Write for Output {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}
