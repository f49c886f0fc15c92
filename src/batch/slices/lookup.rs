//! A user's own table over slices, with the same index as a join.

use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::{fmt, iter};

use super::key::{Bound, Form, Key};
use super::{Error, check_lengths};
use crate::batch::TableError;
use crate::batch::index::{BuildError, Index, Keys, Texts, prefetch_each};
use crate::batch::parallel::{MOST_THREADS, share_out, thread_count};
use crate::text::kernel::BATCH;
use crate::text::key::of_ipv6;
use crate::vector::{InstructionSet, Native, with_vectors};

/// The row of a key that the table does not have.
pub const NO_ROW: u32 = u32::MAX;

/// So many keys are worth a thread.
const LEAST_SHARE: usize = 1 << 16;

/// A thread takes so many keys at a time. Fewer would even out the threads' work, but contend for a lock.
const TURN: usize = 16 * BATCH;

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
/// It copies the keys and borrows the values. Queries may be of any [`Key`] type of the table's `Kind`.
pub struct Lookup<'v, Kind, Value> {
    /// An empty table has none.
    index: Option<Index>,
    values: &'v [Value],
    threads: Option<NonZeroUsize>,
    kind: PhantomData<fn(Kind)>,
}

impl<'v, Kind, Value: PartialEq> Lookup<'v, Kind, Value> {
    /// Gives each key the value in the same row. The keys may come in any order.
    ///
    /// # Errors
    /// If the lengths differ, if a key is NaN or comes twice with different values, or past a limit:
    /// 2^24 rows, 1 MiB of text in a key, and 1 GiB in all.
    pub fn new<K: Key<Kind = Kind>>(keys: &[K], values: &'v [Value]) -> Result<Self, TableError> {
        Self::build(keys, keys, values)
    }

    /// The same for ranges, each of which has both its ends. Where blocks of addresses are nested, the
    /// longest prefix wins.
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
        let index = match gather(firsts, lasts)?.index(&|one, other| values[one] == values[other]) {
            Ok(index) => Some(index),
            Err(BuildError::Empty) => None,
            Err(BuildError::Repeated { entries: [earlier, later], .. }) => {
                let message = format!("rows {earlier} and {later} give one key different values");
                return Err(TableError(message));
            }
            Err(error) => return Err(TableError(error.to_string())),
        };
        Ok(Self { index, values, threads: None, kind: PhantomData })
    }
}

impl<'v, Kind, Value: Sync> Lookup<'v, Kind, Value> {
    /// Uses up to this many threads, the caller's included, and never more than 16. The default is one for
    /// each core. Fewer than 131,072 keys start none.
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

    /// The row of each key, counted from 0, or else [`NO_ROW`]. A key that is in several rows gets the first,
    /// and an address gets the narrowest.
    ///
    /// # Errors
    /// If the lengths differ.
    pub fn rows<K: Key<Kind = Kind>>(&self, keys: &[K], rows: &mut [u32]) -> Result<(), Error> {
        self.in_batches(keys, rows, |found, rows| rows.copy_from_slice(found))
    }

    /// `answer` is given the rows of some keys, and the room for their answers.
    fn in_batches<K: Key, Answer: Send>(
        &self,
        keys: &[K],
        answers: &mut [Answer],
        answer: impl Fn(&[u32], &mut [Answer]) + Sync,
    ) -> Result<(), Error> {
        check_lengths(keys, answers)?;
        let work = |keys: &[K], answers: &mut [Answer]| {
            let (mut rows, mut texts): ([u32; BATCH], Option<Texts>) = ([NO_ROW; BATCH], None);
            with_vectors(
                Native::detect(),
                #[inline(always)]
                || {
                    for (keys, answers) in keys.chunks(BATCH).zip(answers.chunks_mut(BATCH)) {
                        let rows: &mut [u32] = &mut rows[..keys.len()];
                        if let Some(index) = &self.index {
                            find(index, keys, &mut texts, rows);
                        }
                        answer(rows, answers);
                    }
                },
            );
        };
        match self.threads_for(keys.len()) {
            1 => work(keys, answers),
            threads => {
                let turns = keys.chunks(TURN).zip(answers.chunks_mut(TURN));
                share_out(threads, turns, |(keys, answers)| work(keys, answers));
            }
        }
        Ok(())
    }

    fn threads_for(&self, keys: usize) -> usize {
        let useful: usize = (keys / LEAST_SHARE).min(MOST_THREADS);
        // Counting the cores takes longer than a short slice does.
        if useful < 2 { 1 } else { thread_count(self.threads).min(useful) }
    }
}

impl<Kind, Value> fmt::Debug for Lookup<'_, Kind, Value> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lookup").field("rows", &self.values.len()).finish_non_exhaustive()
    }
}

fn gather<K: Key>(firsts: &[K], lasts: &[K]) -> Result<Keys, TableError> {
    let mut keys = Keys::new();
    for (row, (first, last)) in iter::zip(firsts, lasts).enumerate() {
        let pushed: Result<(), BuildError> = match (first.widen(), last.widen()) {
            (Form::Number(first), Form::Number(last)) => keys.push_keys(first, last),
            (Form::Ipv6(first), Form::Ipv6(last)) => push_addresses(&mut keys, [first, last]),
            (Form::Bytes(key), _) => keys.push_text_key(iter::once(key)),
            _ => return Err(TableError(format!("row {row}: NaN is no key"))),
        };
        pushed.map_err(|error| TableError(format!("row {row}: {error}")))?;
    }
    Ok(keys)
}

/// A table of IPv4 addresses alone keeps the quicker index of narrow keys.
fn push_addresses(keys: &mut Keys, ends: [u128; 2]) -> Result<(), BuildError> {
    keys.overlaps.nests = true;
    match ends.map(|end| u32::try_from(of_ipv6(end))) {
        [Ok(first), Ok(last)] => keys.push_any_keys(first.into(), last.into()),
        _ => keys.push_wide(ends),
    }
}

/// `texts` is room for a copy of the keys, since an index of text reads past their ends.
#[inline(always)]
fn find<K: Key>(index: &Index, keys: &[K], texts: &mut Option<Texts>, rows: &mut [u32]) {
    let Index::Hashed(hashed) = index else {
        return index.find_numbers::<BATCH, K>(|_| keys, rows);
    };
    // One byte more than any listed key has is enough to tell that a longer one is absent.
    let most: usize = hashed.keys.longest + 1;
    let texts: &mut Texts = texts.get_or_insert_with(Texts::new);
    texts.refill(keys.iter().map(|key| match key.widen() {
        Form::Bytes(bytes) => &bytes[..bytes.len().min(most)],
        _ => &[],
    }));
    hashed.find::<BATCH>(
        #[inline(always)]
        |query| texts.padded(query),
        rows,
    );
}
