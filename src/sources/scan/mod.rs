//! What an image's constants take, and what packing would save, for `dabiao-gen scan`.
//!
//! Each constant array goes through the search that `pack` would make. No lookup is proved or
//! printed, since only the estimates are wanted. Arrays that belong together are then searched once
//! more, as a family.
//!
//! | module | job |
//! |---|---|
//! | `offers` | Searches the layouts of one array, or of one family. |
//! | `families` | Finds the arrays that belong together. |
//! | `commands` | Writes the command for each offer, so that it outlives the image. |
//!
//! Threads take the searches from one queue, and the results are put back in order, so they do not
//! depend on which thread finishes first.

mod commands;
mod families;
mod offers;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::object::{
    ArrayVariable, BUILD_WITH_DEBUG, ByteUse, Image, Ledger, LinkedLibm, References, Referrers,
};
use super::{Error, Spec};
use crate::batch::parallel::thread_count;
use crate::options::Setting;
use crate::text::Quoted;
use commands::CommandWriter;
pub(crate) use commands::PackCommand;
pub(crate) use offers::Offer;
use offers::PricedArrays;

/// The options of a spec that a scan takes.
pub(crate) const OPTIONS: [Setting; 5] =
    [Spec::TARGET, Spec::PREFER, Spec::MAX_LOADS, Spec::MAX_BYTES, Spec::MAX_CYCLES];

/// The outcome for a whole image.
pub(crate) struct Scan {
    /// The options, with the image's own target unless one was given.
    pub spec: Spec,
    pub ledger: Ledger,
    /// The arrays that can be packed, by falling saving.
    pub arrays: Vec<Finding>,
    /// The families that are better packed together than apart.
    pub families: Vec<Finding>,
    /// The size in bytes of each other constant array, and why it cannot be packed.
    pub others: Vec<(u64, Error)>,
    pub libm: LinkedLibm,
}

/// One array or one family: what packing it would give, and how to do that.
pub(crate) struct Finding {
    pub offer: Offer,
    pub command: PackCommand,
    pub referrers: Referrers,
}

/// Scans the image that was read from `file`. `on_progress` is told how many searches are done, and
/// how many there are so far.
pub(crate) fn scan(
    file: &Path,
    image: &Image<'_>,
    spec: &Spec,
    mut on_progress: impl FnMut(usize, usize),
) -> Result<Scan, Error> {
    let spec = Spec { target: spec.target.or(image.target), ..spec.clone() };
    let is_in_flash = |one: &&ArrayVariable<'_>| one.is_constant && one.is_stored();
    let (mut arrays, mut uses) = (Vec::<&ArrayVariable<'_>>::new(), Vec::new());
    for array in image.variables.iter().filter(is_in_flash) {
        match () {
            () if array.is_generated => uses.push((array, ByteUse::Generated)),
            () if LinkedLibm::has_private(&array.name) => uses.push((array, ByteUse::Libm)),
            () => arrays.push(array),
        }
    }
    ArrayVariable::drop_texts_of_others(&mut arrays);
    // The largest take longest, so they must not come last.
    arrays.sort_by_key(|array| Reverse(array.bytes()));

    let (mut singles, mut others) = (Vec::<PricedArrays<'_, '_>>::new(), Vec::new());
    let price = |&array| PricedArrays::of(image, vec![array], &spec);
    for (&array, outcome) in arrays.iter().zip(in_parallel(&arrays, price, &mut on_progress)) {
        uses.push((array, if outcome.is_ok() { ByteUse::Packable } else { ByteUse::Refused }));
        match outcome {
            Ok(priced) => singles.push(priced),
            Err(why) => others.push((array.bytes(), why)),
        }
    }
    others.extend(undescribed(image));
    others.sort_by_cached_key(|(bytes, why)| Reverse((*bytes, why.remark.message.with_flags())));

    let groups: Vec<Vec<&PricedArrays<'_, '_>>> = families::among(&singles);
    let price = |members: &Vec<_>| families::priced(image, members, &spec);
    let on_progress =
        |done: usize, all: usize| on_progress(arrays.len() + done, arrays.len() + all);
    let families: Vec<PricedArrays<'_, '_>> =
        in_parallel(&groups, price, on_progress).into_iter().flatten().collect();

    let (ledger, libm, references) = image.survey(&uses)?;
    let mut all: Vec<PricedArrays<'_, '_>> = singles.into_iter().chain(families).collect();
    all.sort_by_key(|one| (Reverse(one.offer.savings()), one.offer.arrays.clone()));
    let (arrays, families) = findings(file, image, &references, all)
        .into_iter()
        .partition(|one| one.offer.arrays.len() == 1);
    Ok(Scan { spec, ledger, arrays, families, others, libm })
}

/// Adds the command and the referrers to each offer.
fn findings(
    file: &Path,
    image: &Image<'_>,
    references: &References,
    all: Vec<PricedArrays<'_, '_>>,
) -> Vec<Finding> {
    let commands: Vec<PackCommand> = CommandWriter::new(file, image).commands(&all);
    let finding = |(priced, command): (PricedArrays<'_, '_>, PackCommand)| Finding {
        referrers: references.to(&priced.variables),
        offer: priced.offer,
        command,
    };
    all.into_iter().zip(commands).map(finding).collect()
}

/// The bytes of the constants that have no debug information, with the advice for them.
fn undescribed(image: &Image<'_>) -> Option<(u64, Error)> {
    let (largest, _) = image.undescribed.iter().max_by_key(|(_, bytes)| bytes)?;
    let bytes: u64 = image.undescribed.iter().map(|one| one.1).fold(0, u64::saturating_add);
    let largest = Quoted(largest.as_bytes());
    let why = format!("constants such as {largest} have no debug information; {BUILD_WITH_DEBUG}");
    Some((bytes, Error::new(why)))
}

/// The result of `work` for each job, in their order.
fn in_parallel<'job, Job: Sync, Done: Send>(
    jobs: &'job [Job],
    work: impl Fn(&'job Job) -> Done + Sync,
    mut on_progress: impl FnMut(usize, usize),
) -> Vec<Done> {
    let (next, (sender, outcomes)) = (AtomicUsize::new(0), mpsc::channel());
    let mut all: Vec<(usize, Done)> = Vec::new();
    thread::scope(|scope| {
        for _ in 0..thread_count(None) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for (number, job) in numbers.map_while(|number| Some((number, jobs.get(number)?))) {
                    let _ = sender.send((number, work(job)));
                }
            });
        }
        drop(sender);
        for outcome in outcomes {
            all.push(outcome);
            on_progress(all.len(), jobs.len());
        }
    });
    all.sort_by_key(|&(number, _)| number);
    all.into_iter().map(|(_, done)| done).collect()
}

impl Scan {
    /// The family that is offered for an array, if one is.
    pub fn family_of(&self, array: &Finding) -> Option<&Finding> {
        self.families.iter().find(|one| one.offer.arrays.contains(&array.offer.arrays[0]))
    }

    /// What to pack, with each array once: the families, and the arrays that are in none.
    pub fn recommended(&self) -> Vec<&Finding> {
        let alone = self.arrays.iter().filter(|array| self.family_of(array).is_none());
        let mut all: Vec<&Finding> = self.families.iter().chain(alone).collect();
        all.sort_by_key(|one| Reverse(one.offer.savings()));
        all
    }
}
