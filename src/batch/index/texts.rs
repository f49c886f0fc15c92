//! Many texts in one allocation, as keys or as answers.
//!
//! The layout is that of an Arrow string array: all the bytes end to end, and an array of offsets.
//!
//! ```text
//! bytes     s s h h t t p  (a piece of padding)
//! starts    0 3 7
//! ```
//!
//! A text is written to `bytes`, and finished with [`TextArena::end_text`]. [`TextArena::close`]
//! adds the padding, after which a whole piece can be read from any text's start.

use super::prefetch_each;
use crate::batch::append::{PIECE, PaddedText};
use crate::batch::output::Output;
use crate::vector::CACHE_LINE;

/// A list of texts, numbered from 0.
pub(crate) struct TextArena {
    /// The texts end to end. The one that is being written comes last, or else the padding.
    pub bytes: Output,
    /// Where each text starts, and then where the last one ends.
    pub starts: Vec<u32>,
    /// The length of the longest text.
    pub longest: usize,
}

impl TextArena {
    pub fn new() -> Self {
        Self { bytes: Output::default(), starts: vec![0], longest: 0 }
    }

    pub fn clear(&mut self) {
        self.bytes.truncate(0);
        self.starts.truncate(1);
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of the text that is being written.
    #[inline(always)]
    pub fn open_length(&self) -> usize {
        self.bytes.len() - self.starts[self.count()] as usize
    }

    /// Finishes the text that is being written.
    #[inline(always)]
    pub fn end_text(&mut self) {
        self.longest = self.longest.max(self.open_length());
        self.starts.push(self.bytes.len() as u32);
    }

    /// Replaces the texts with a batch of queries, and closes them. Nothing asks for the longest
    /// query, so `longest` is not kept up.
    #[inline(always)]
    pub fn refill<'a>(&mut self, texts: impl Iterator<Item = &'a [u8]> + Clone) {
        self.clear();
        let room: &mut [u8] =
            self.bytes.room(texts.clone().map(<[u8]>::len).sum::<usize>() + PIECE);
        let mut written: usize = 0;
        self.starts.extend(texts.map(
            #[inline(always)]
            |text| {
                copy_short(text, &mut room[written..][..text.len()]);
                written += text.len();
                written as u32
            },
        ));
        self.bytes.advance(written + PIECE);
    }

    /// Adds all the other's texts. Neither may be closed.
    #[cfg(feature = "cli")]
    pub fn append(&mut self, other: &Self) {
        let before = self.bytes.len() as u32;
        self.starts.extend(other.starts[1..].iter().map(|start| before + start));
        self.bytes.extend(other.bytes.as_bytes());
        self.longest = self.longest.max(other.longest);
    }

    /// Adds the padding. No text may be added after it.
    pub fn close(mut self) -> Self {
        self.bytes.push(&[0; PIECE]);
        self
    }

    /// A text with the bytes that follow it. The texts must be closed.
    #[inline(always)]
    pub fn padded(&self, number: usize) -> PaddedText<'_> {
        self.reader()(number)
    }

    /// [`TextArena::padded`] as a closure for a loop, which then keeps both slices in registers.
    #[inline(always)]
    pub fn reader<'a>(&'a self) -> impl Fn(usize) -> PaddedText<'a> + Copy {
        let (starts, bytes): (&[u32], &[u8]) = (&self.starts, self.bytes.as_bytes());
        #[inline(always)]
        move |number: usize| {
            let (end, start) = (starts[number + 1] as usize, starts[number] as usize);
            PaddedText { bytes: &bytes[start..], length: end - start }
        }
    }

    /// Prefetches the texts with these numbers: their offsets, and then as many cache lines as a
    /// usual text takes. A number beyond the last stands for the last.
    #[inline(always)]
    pub fn prefetch(&self, numbers: impl Iterator<Item = u32> + Clone) {
        const MAX_LINES: usize = 8;
        let (starts, bytes, last) = (&self.starts[..], self.bytes.as_bytes(), self.count() - 1);
        let places = numbers.map(|number| last.min(number as usize));
        prefetch_each(starts, places.clone());
        prefetch_each(bytes, places.clone().map(|place| starts[place] as usize));
        // A short text seldom reaches into another line of the cache.
        let usual: usize = self.longest.min(2 * bytes.len() / self.count());
        for line in 1..MAX_LINES.min((usual + 2 * CACHE_LINE - PIECE) / CACHE_LINE) {
            let within = |place: usize| {
                (starts[place] as usize + line * CACHE_LINE)
                    .min(starts[place + 1] as usize + PIECE / 2)
            };
            prefetch_each(bytes, places.clone().map(within));
        }
    }

    pub fn get(&self, number: usize) -> &[u8] {
        &self.bytes.as_bytes()[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}

/// Copies a text to room of the same length. A short one takes a few moves that may overlap, with
/// fewer branches on its length than `memcpy` has.
#[inline(always)]
fn copy_short(text: &[u8], room: &mut [u8]) {
    const WORD: usize = 4;
    let length: usize = text.len();
    match length {
        1..WORD => [0, length / 2, length - 1].into_iter().for_each(|at| room[at] = text[at]),
        WORD..=PIECE => {
            let last: usize = length - WORD;
            for start in [0, last.min(WORD), last.min(2 * WORD), last] {
                room[start..][..WORD].copy_from_slice(&text[start..][..WORD]);
            }
        }
        _ => room.copy_from_slice(text),
    }
}
