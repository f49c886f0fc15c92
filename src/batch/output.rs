//! A buffer of bytes for hot loops: the answers to one block, or the texts of a table.
//!
//! Safe code cannot write past a `Vec`'s length, and each push would check its capacity. So
//! [`Output`] keeps initialised bytes past its own length. A loop asks once for [`Output::room`],
//! writes into that slice with fixed-size stores that may overshoot, and then calls
//! [`Output::advance`] with what it has really written.

use std::fmt::{self, Write};

use super::flat;

/// How many more bytes than are needed get initialised each time the buffer grows.
const GROWTH: usize = 4096;

/// The first `length` bytes of `buffer` are the content. The rest stay initialised, and mean
/// nothing.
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

    /// Allocates for `size` more bytes, so that writing those never moves the buffer. Nothing is
    /// initialised yet.
    pub fn reserve(&mut self, size: usize) {
        self.buffer.reserve(size + 2 * GROWTH);
    }

    /// `size` bytes to write into, after the content. Nothing counts as written until
    /// [`Output::advance`].
    #[inline(always)]
    pub fn room(&mut self, size: usize) -> &mut [u8] {
        if self.buffer.len() < self.length + size {
            self.grow(size);
        }
        &mut self.buffer[self.length..][..size]
    }

    /// Adds the first `size` bytes of the room to the content.
    #[inline(always)]
    pub fn advance(&mut self, size: usize) {
        self.length += size;
    }

    #[inline(always)]
    pub fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.advance(bytes.len());
    }

    /// Adds a long text as [`Output::push`] does, but without filling its room with zeros first.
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
                // Each number's text ends in a line feed, which only the last one keeps.
                if column + 1 < WIDTH {
                    place[digits] = b' ';
                }
                length += digits + 1;
            }
        }
        self.advance(length);
    }

    /// Writes each number as a line. Panics for one that has no ready-made text in `flat`.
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

/// Writes a number that has no ready-made text, with a line feed as that has. Returns its count of
/// digits.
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
