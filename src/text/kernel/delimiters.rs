//! The first stage of the cell kernel: finds the separators and line feeds that lie outside quotes.
//!
//! The method is the structural indexing of simdjson and simdcsv. Each chunk of 64 bytes becomes a
//! bit mask for each byte of interest. A byte is inside quotes if an odd number of them come before
//! it, so the prefix XOR of the quotes' mask marks all quoted bytes at once. With the lowest bit on
//! the left:
//!
//! ```text
//! text                   a , " b , c " , d \n
//! quotes                 0 0 1 0 0 0 1 0 0 0
//! inside (prefix XOR)    0 0 1 1 1 1 0 0 0 0
//! separators or feeds    0 1 0 0 1 0 0 1 0 1
//! delimiters             0 1 0 0 0 0 0 1 0 1     at positions 1, 7 and 9
//! ```
//!
//! A doubled quote closes and opens again with no byte between, so it needs no special case.
//!
//! Counting quotes is right only while every quote opens a cell, closes one, or is doubled. In
//! `5" disk` the quote is text. So more masks find such *irregular* bytes, and the scan stops
//! before the first.

use std::hint::black_box;

use crate::text::{MARGIN, Separator, TextWindow, WINDOW};
use crate::vector::{CHUNK, InstructionSet, SET_BIT_PLACES};

/// The most positions that one batch can list.
pub(super) const CAPACITY: usize = 4096;

/// The scan stops at this many, which leaves room for one more chunk's. A row with more cells is
/// left to the scalar reader.
const MAX_DELIMITERS: usize = CAPACITY - CHUNK;

/// [`SET_BIT_PLACES`], wide enough to add a position to.
static OFFSETS: [[u16; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 8 * 256 {
        table[at / 8][at % 8] = SET_BIT_PLACES[at / 8][at % 8] as u16;
        at += 1;
    }
    table
};

/// The result of a scan, in memory that each batch uses again.
pub(super) struct Delimiters {
    /// The position of each delimiter, in order, and then stale values.
    pub positions: [u16; CAPACITY],
    /// The delimiters as a bit mask for each chunk.
    masks: [u64; WINDOW / CHUNK],
}

impl Default for Delimiters {
    fn default() -> Self {
        Self { positions: [0; CAPACITY], masks: [0; WINDOW / CHUNK] }
    }
}

/// What a scan has found, besides the positions.
#[derive(Default)]
pub(super) struct ScanSummary {
    /// How many of the positions are from this scan.
    pub delimiters: usize,
    /// How many of the delimiters are line feeds.
    pub line_feeds: usize,
    pub has_quoted_line_feed: bool,
    /// Whether any chunk that was scanned has a carriage return.
    pub has_returns: bool,
}

/// What the last byte of one chunk means for the first of the next. Each is 0 or 1.
struct Carry {
    is_inside: u64,
    is_delimiter: u64,
    is_closing_quote: u64,
    is_return: u64,
}

/// The masks of this many chunks are computed before any is used, to hide their latency of twenty
/// cycles each.
const CHUNKS_AHEAD: usize = 8;

/// The bit masks of one chunk, which depend on no other chunk.
#[derive(Clone, Copy, Default)]
struct ChunkMasks {
    feeds: u64,
    returns: u64,
    quotes: u64,
    /// The prefix XOR of `quotes`: the quoted bytes, if the chunk starts outside quotes.
    quote_parity: u64,
    separators: u64,
}

impl ChunkMasks {
    #[inline(always)]
    fn of(set: impl InstructionSet, chunk: &[u8; CHUNK], separator: Separator) -> Self {
        let quotes: u64 = set.byte_mask(chunk, b'"');
        Self {
            feeds: set.byte_mask(chunk, b'\n'),
            returns: set.byte_mask(chunk, b'\r'),
            quotes,
            quote_parity: set.prefix_xor(quotes),
            separators: set.byte_mask(chunk, separator.byte()),
        }
    }
}

impl Delimiters {
    /// Lists the delimiters in the first `length` bytes of the window. It stops at an irregular
    /// byte, or after the chunk that brings their count to `most`.
    #[inline(always)]
    pub fn find<Set: InstructionSet>(
        &mut self,
        set: Set,
        window: &TextWindow,
        length: usize,
        separator: Separator,
        has_quotes: bool,
        most: usize,
    ) -> ScanSummary {
        let (most, mut found) = (most.min(MAX_DELIMITERS), ScanSummary::default());
        let mut carry = Carry { is_inside: 0, is_delimiter: 1, is_closing_quote: 0, is_return: 0 };
        let (mut start, mut quoted_feeds, mut all_returns): (usize, u64, u64) = (0, 0, 0);
        let mut ahead: [ChunkMasks; CHUNKS_AHEAD] = Default::default();
        for (number, mask) in self.masks.iter_mut().enumerate() {
            let chunk_at = |number: usize| {
                window[MARGIN + number * CHUNK % WINDOW..]
                    .first_chunk()
                    .expect("a window has its margins")
            };
            if number % CHUNKS_AHEAD == 0 {
                for (masks, number) in ahead.iter_mut().zip(number..) {
                    *masks = ChunkMasks::of(set, chunk_at(number), separator);
                }
            }
            let (chunk, ChunkMasks { feeds, returns, quotes, quote_parity, separators }) =
                (chunk_at(number), ahead[number % CHUNKS_AHEAD]);
            // The mask is inverted if the chunk starts inside quotes. It covers each opening quote,
            // and no closing one.
            let inside = quote_parity ^ carry.is_inside.wrapping_neg();
            let mut delimiters = (separators | feeds) & !inside;

            let after_delimiter = (delimiters << 1) | carry.is_delimiter;
            let after_closing = ((quotes & !inside) << 1) | carry.is_closing_quote;
            let may_open = if has_quotes { after_delimiter | after_closing } else { 0 };
            // Irregular: a quote that opens in mid-cell, text after a closing quote, and a CR
            // without its LF.
            let mut irregular = (quotes & inside & !may_open)
                | (after_closing & !(delimiters | quotes | returns))
                | (((returns << 1) | carry.is_return) & !feeds);
            // Between blanks, so are a run of spaces, a space at either end of a line, a tab, and a
            // backslash that may escape a quote.
            if separator == Separator::BLANKS {
                irregular |=
                    (after_delimiter & (delimiters | returns)) | set.byte_mask(chunk, b'\t');
                irregular |= set.byte_mask(chunk, b'\\') & inside;
            }
            carry = Carry {
                is_inside: inside >> 63,
                is_delimiter: delimiters >> 63,
                is_closing_quote: (quotes & !inside) >> 63,
                is_return: returns >> 63,
            };

            let is_last = irregular != 0 || start + CHUNK >= length;
            if is_last {
                let usable = (length - start).min(irregular.trailing_zeros() as usize);
                delimiters &= u64::MAX.checked_shr((CHUNK - usable) as u32).unwrap_or(0);
            }
            *mask = delimiters;
            found.delimiters += delimiters.count_ones() as usize;
            found.line_feeds += (feeds & delimiters).count_ones() as usize;
            (start, quoted_feeds) = (start + CHUNK, quoted_feeds | (feeds & inside));
            all_returns |= returns;
            if is_last || found.delimiters >= most {
                break;
            }
        }
        self.write_positions(set, start / CHUNK);
        ScanSummary {
            has_quoted_line_feed: quoted_feeds != 0,
            has_returns: all_returns != 0,
            ..found
        }
    }

    /// Turns the masks of the first `chunks` chunks into positions.
    ///
    /// Each byte of a mask looks up eight offsets in a table. All eight are stored, and the count
    /// moves on by the byte's set bits, so no branch depends on how many there are. This is a loop
    /// of its own, since in the one that finds the masks it would keep the processor from running
    /// ahead.
    #[inline(always)]
    fn write_positions(&mut self, set: impl InstructionSet, chunks: usize) {
        // `black_box` keeps `starts` in a vector. If the compiler saw that its elements are equal,
        // it would keep a scalar, and broadcast that again for each byte.
        let (mut starts, mut written): ([u16; 8], usize) = (*black_box(&[0; 8]), 0);
        for mask in &self.masks[..chunks] {
            let (room, mut count) = (&mut self.positions[written..][..CHUNK], 0_usize);
            for byte in mask.to_le_bytes() {
                let positions: [u16; 8] = set.add_positions(starts, OFFSETS[usize::from(byte)]);
                room[count..count + 8].copy_from_slice(&positions);
                starts = set.add_positions(starts, [8; 8]);
                count += byte.count_ones() as usize;
            }
            written += count;
        }
    }
}
