//! Many texts in one allocation, as keys or as answers.

use super::prefetch_each;
use crate::batch::append::{PIECE, Padded};
use crate::batch::output::Output;
use crate::vector::CACHE_LINE;

pub(crate) struct Texts {
    /// The text that is being written comes last. After [`Texts::close`], a piece of padding does.
    pub bytes: Output,
    /// Where each starts, and then where the last ends.
    pub starts: Vec<u32>,
    pub longest: usize,
}

impl Texts {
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

    #[inline(always)]
    pub fn end_text(&mut self) {
        self.longest = self.longest.max(self.open_length());
        self.starts.push(self.bytes.len() as u32);
    }

    /// Makes these queries the texts, and closes them. Nothing asks for their longest, so that is not kept.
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

    #[cfg(feature = "cli")]
    pub fn append(&mut self, other: &Self) {
        let before = self.bytes.len() as u32;
        self.starts.extend(other.starts[1..].iter().map(|start| before + start));
        self.bytes.extend(other.bytes.as_bytes());
        self.longest = self.longest.max(other.longest);
    }

    pub fn close(mut self) -> Self {
        self.bytes.push(&[0; PIECE]);
        self
    }

    /// Only for closed texts.
    #[inline(always)]
    pub fn padded(&self, number: usize) -> Padded<'_> {
        self.reader()(number)
    }

    /// The same for a loop, which then keeps both slices in registers.
    #[inline(always)]
    pub fn reader<'a>(&'a self) -> impl Fn(usize) -> Padded<'a> + Copy {
        let (starts, bytes): (&[u32], &[u8]) = (&self.starts, self.bytes.as_bytes());
        #[inline(always)]
        move |number: usize| {
            let (end, start) = (starts[number + 1] as usize, starts[number] as usize);
            Padded { bytes: &bytes[start..], length: end - start }
        }
    }

    /// Starts to fetch the texts with these numbers. Any beyond the last stands for that.
    #[inline(always)]
    pub fn prefetch(&self, numbers: impl Iterator<Item = u32> + Clone) {
        const MOST_LINES: usize = 8;
        let (starts, bytes, last) = (&self.starts[..], self.bytes.as_bytes(), self.count() - 1);
        let places = numbers.map(|number| last.min(number as usize));
        prefetch_each(starts, places.clone());
        prefetch_each(bytes, places.clone().map(|place| starts[place] as usize));
        // A short text seldom reaches into another line of the cache.
        let usual: usize = self.longest.min(2 * bytes.len() / self.count());
        for line in 1..MOST_LINES.min((usual + 2 * CACHE_LINE - PIECE) / CACHE_LINE) {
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

/// A few moves that may overlap copy a short text, with fewer branches on its length than `memcpy` has.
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
