//! A user's own table over slices, with the same indexes as a join.
//!
//! A [`Lookup`] is a [`RowFinder`], which takes keys to row numbers, and the caller's values. It
//! works a batch of 512 keys at a time: first it finds all their rows, and then it reads all their
//! values. A long slice is shared among threads.

use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::{fmt, iter};

use super::key::{Bound, Key};
use super::row_finder::{KeyList, NO_ROW, RowFinder};
use super::{Error, check_lengths};
use crate::batch::TableError;
use crate::batch::index::{TextArena, prefetch_each};
use crate::batch::parallel::{for_each_parallel, threads_for};
use crate::text::kernel::BATCH;
use crate::vector::{InstructionSet, Native, with_vectors};

/// How many keys a thread takes at a time. Fewer would even out the threads' work, but contend for
/// a lock.
const KEYS_PER_JOB: usize = 16 * BATCH;

/// Keys, or ranges of keys, each with a value. It looks up a slice of keys at a time.
///
/// ```
/// use dabiao::batch::slices::Lookup;
///
/// let services = Lookup::new(&[22_u16, 80, 443], &["ssh", "http", "https"])?;
/// let mut found = [None; 3];
/// services.get(&[80_i64, 81, 65_558], &mut found)?;
/// assert_eq!(found, [Some(&"http"), None, None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It copies the keys and borrows the values. Queries may be of any [`Key`] type of the table's
/// `Kind`.
pub struct Lookup<'v, Kind, Value> {
    finder: RowFinder,
    values: &'v [Value],
    threads: Option<NonZeroUsize>,
    kind: PhantomData<fn(Kind)>,
}

impl<'v, Kind, Value: PartialEq> Lookup<'v, Kind, Value> {
    /// Gives each key the value in the same row. The keys may come in any order.
    ///
    /// # Errors
    /// If the lengths differ, if a key is NaN or comes twice with different values, or past a
    /// limit: 2^24 rows, 1 MiB of text in a key, and 1 GiB in all.
    pub fn new<K: Key<Kind = Kind>>(keys: &[K], values: &'v [Value]) -> Result<Self, TableError> {
        Self::build(keys, keys, values)
    }

    /// Gives each range of keys the value in the same row. A range includes both its ends. Where
    /// blocks of addresses are nested, the longest prefix wins.
    ///
    /// ```
    /// use dabiao::batch::slices::Lookup;
    ///
    /// let bands = Lookup::from_ranges(&[87.5, 2400.0], &[108.0, 2483.5], &["FM", "Wi-Fi"])?;
    /// let mut found = [""; 3];
    /// bands.get_or(&[108.0, 433.9, 2412.0], "other", &mut found)?;
    /// assert_eq!(found, ["FM", "other", "Wi-Fi"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Lookup::new`], and if a range is empty.
    pub fn from_ranges<K: Bound<Kind = Kind>>(
        firsts: &[K],
        lasts: &[K],
        values: &'v [Value],
    ) -> Result<Self, TableError> {
        if firsts.len() != lasts.len() {
            let (firsts, lasts) = (firsts.len(), lasts.len());
            return Err(TableError(format!(
                "there are {firsts} first keys, but {lasts} last keys"
            )));
        }
        Self::build(firsts, lasts, values)
    }

    fn build<K: Key>(firsts: &[K], lasts: &[K], values: &'v [Value]) -> Result<Self, TableError> {
        if firsts.len() != values.len() {
            let (keys, values) = (firsts.len(), values.len());
            return Err(TableError(format!("there are {keys} keys, but {values} values")));
        }
        let mut keys = KeyList::default();
        iter::zip(firsts, lasts).try_for_each(|(first, last)| keys.push(first, last))?;
        let finder: RowFinder = keys.index(&|one, other| values[one] == values[other])?;
        Ok(Self { finder, values, threads: None, kind: PhantomData })
    }
}

impl<'v, Kind, Value: Sync> Lookup<'v, Kind, Value> {
    /// Uses up to this many threads, the caller's included, and never more than 16. The default is
    /// one for each core. Fewer than 131,072 keys start none.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The value of each key, if it has one.
    ///
    /// # Errors
    /// If the lengths differ.
    pub fn get<K: Key<Kind = Kind>>(
        &self,
        keys: &[K],
        answers: &mut [Option<&'v Value>],
    ) -> Result<(), Error> {
        let values: &'v [Value] = self.values;
        self.in_batches(keys, answers, |rows, answers| {
            iter::zip(answers, rows).for_each(|(answer, &row)| *answer = values.get(row as usize));
        })
    }

    /// A copy of each key's value, or else of the default.
    ///
    /// # Errors
    /// If the lengths differ.
    pub fn get_or<K: Key<Kind = Kind>>(
        &self,
        keys: &[K],
        default: Value,
        answers: &mut [Value],
    ) -> Result<(), Error>
    where
        Value: Clone + Send,
    {
        let (values, default): (&[Value], &Value) = (self.values, &default);
        self.in_batches(keys, answers, |rows, answers| {
            prefetch_each(values, rows.iter().map(|&row| row as usize));
            for (answer, &row) in iter::zip(answers, rows) {
                answer.clone_from(values.get(row as usize).unwrap_or(default));
            }
        })
    }

    /// The row of each key, counted from 0, or else [`NO_ROW`]. A key that is in several rows gets
    /// the first, and an address gets the narrowest.
    ///
    /// # Errors
    /// If the lengths differ.
    pub fn rows<K: Key<Kind = Kind>>(&self, keys: &[K], rows: &mut [u32]) -> Result<(), Error> {
        self.in_batches(keys, rows, |found, rows| rows.copy_from_slice(found))
    }

    /// Finds the rows of all the keys, on threads if they are many. `answer` is given each batch's
    /// rows, and the room for their answers.
    fn in_batches<K: Key, Answer: Send>(
        &self,
        keys: &[K],
        answers: &mut [Answer],
        answer: impl Fn(&[u32], &mut [Answer]) + Sync,
    ) -> Result<(), Error> {
        check_lengths(keys, answers)?;
        let work = |keys: &[K], answers: &mut [Answer]| {
            let (mut rows, mut texts): ([u32; BATCH], Option<TextArena>) = ([NO_ROW; BATCH], None);
            with_vectors(
                Native::detect(),
                #[inline(always)]
                || {
                    for (first, answers) in (0..).step_by(BATCH).zip(answers.chunks_mut(BATCH)) {
                        let rows: &mut [u32] = &mut rows[..answers.len()];
                        self.finder.find_batch(&keys[first..], &mut texts, rows);
                        answer(rows, answers);
                    }
                },
            );
        };
        match threads_for(keys.len(), self.threads) {
            1 => work(keys, answers),
            threads => {
                let jobs = keys.chunks(KEYS_PER_JOB).zip(answers.chunks_mut(KEYS_PER_JOB));
                for_each_parallel(threads, jobs, |(keys, answers)| work(keys, answers));
            }
        }
        Ok(())
    }
}

impl<Kind, Value> fmt::Debug for Lookup<'_, Kind, Value> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lookup").field("rows", &self.values.len()).finish_non_exhaustive()
    }
}
