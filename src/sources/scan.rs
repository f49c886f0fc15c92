//! What packing would save on each constant array of an image, for `dabiao-gen scan`.
//!
//! Each array goes through the search that `pack` would make with no other option than the target.
//! No lookup is proved or printed, since only the estimates are wanted. Threads take the arrays
//! from one queue, and the results are sorted, so they do not depend on the order in which the
//! threads finish.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use dabiao_codegen::{Options, Table, Target, TradeOff, TradeOffs};

use super::object::{ArrayVariable, BUILD_WITH_DEBUG, Image};
use super::{Error, Loaded, Spec};
use crate::batch::parallel::thread_count;
use crate::text::Quoted;

/// The outcome for a whole image.
pub(crate) struct Scan {
    /// The arrays that can be packed, by falling saving.
    pub findings: Vec<Finding>,
    /// The size in bytes of each other constant array, and why it cannot be packed.
    pub others: Vec<(u64, Error)>,
}

/// An array that can be packed, with its costs before and after.
pub(crate) struct Finding {
    /// The name by which `--array` finds the array.
    pub name: String,
    /// A name for its lookup, which is an identifier.
    pub table_name: String,
    /// The size of the array as it is.
    pub bytes: u64,
    /// The estimate for the data and the code of the lookup that `pack` would choose.
    pub packed_bytes: u64,
    /// The name of that lookup's layout.
    pub layout: String,
    /// The estimates for a read of the plain array with its index checked, and for that lookup.
    pub cycles: u32,
    pub packed_cycles: u32,
}

impl Finding {
    pub fn saved_bytes(&self) -> u64 {
        self.bytes.saturating_sub(self.packed_bytes)
    }
}

/// Estimates the saving on every constant array that takes room in the image. `on_progress` is told
/// how many arrays are done, and how many there are.
pub(crate) fn scan(
    image: &Image<'_>,
    target: Option<Target>,
    mut on_progress: impl FnMut(usize, usize),
) -> Scan {
    let is_in_flash = |one: &&ArrayVariable<'_>| one.is_constant && one.is_stored;
    let mut arrays: Vec<&ArrayVariable<'_>> = image.variables.iter().filter(is_in_flash).collect();
    // The largest take longest, so they must not come last.
    arrays.sort_by_key(|array| Reverse(array.bytes()));
    let (next, (sender, outcomes)) = (AtomicUsize::new(0), mpsc::channel());
    let mut scan = Scan { findings: Vec::new(), others: Vec::new() };
    thread::scope(|scope| {
        for _ in 0..thread_count(None) {
            let (sender, arrays, next) = (sender.clone(), &arrays, &next);
            scope.spawn(move || {
                while let Some(array) = arrays.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let _ = sender.send(
                        estimate_saving(image, array, target).map_err(|why| (array.bytes(), why)),
                    );
                }
            });
        }
        drop(sender);
        for (done, outcome) in (1..).zip(outcomes) {
            match outcome {
                Ok(finding) => scan.findings.push(finding),
                Err(other) => scan.others.push(other),
            }
            on_progress(done, arrays.len());
        }
    });
    scan.findings.sort_by_key(|one| {
        (i128::from(one.packed_bytes) - i128::from(one.bytes), one.name.clone())
    });
    make_table_names_differ(&mut scan.findings);
    if let Some((largest, _)) = image.undescribed.iter().max_by_key(|(_, bytes)| bytes) {
        let bytes: u64 = image.undescribed.iter().map(|one| one.1).fold(0, u64::saturating_add);
        let largest = Quoted(largest.as_bytes());
        let why: String =
            format!("constants such as {largest} have no debug information; {BUILD_WITH_DEBUG}");
        scan.others.push((bytes, Error::new(why)));
    }
    scan.others
        .sort_by_cached_key(|(bytes, why)| Reverse((*bytes, why.remark.message.with_flags())));
    scan
}

/// Searches the layouts of one array, and compares the chosen one with the plain array.
fn estimate_saving<'a>(
    image: &Image<'a>,
    array: &ArrayVariable<'a>,
    target: Option<Target>,
) -> Result<Finding, Error> {
    let loaded: Loaded = image.load(array, &Spec::default(), &|_| {})?;
    let (name, table_name): (String, String) = (image.spelling_of(array), table_name(&array.name));
    let refusal = |error: Error| error.within(&name);
    let table: Table = loaded.table(&table_name).map_err(refusal)?;
    let trade_offs: TradeOffs<'_> =
        table.trade_offs_with(target.into_iter().fold(Options::new(), Options::target));
    let chosen: &TradeOff<'_> = trade_offs.chosen().map_err(|error| refusal(error.into()))?;
    let plain: &TradeOff<'_> = trade_offs.iter().find(|one| one.is_plain()).unwrap_or(chosen);
    Ok(Finding {
        name,
        table_name,
        bytes: array.bytes(),
        packed_bytes: chosen.flash() as u64,
        layout: chosen.to_string(),
        cycles: plain.cycles(),
        packed_cycles: chosen.cycles(),
    })
}

/// Adds `_2`, `_3` and so on to repeated names. Arrays in different files or scopes may share a
/// name, but their lookups and headers must not, even on a file system that ignores case.
fn make_table_names_differ(findings: &mut [Finding]) {
    let mut taken: BTreeSet<String> = BTreeSet::new();
    let own: BTreeSet<String> = findings.iter().map(|one| one.table_name.to_lowercase()).collect();
    for finding in findings {
        let numbered = (2..).map(|number: u32| format!("{}_{number}", finding.table_name));
        let mut free = numbered.filter(|name| !own.contains(&name.to_lowercase()));
        let mut name: String = finding.table_name.clone();
        while !taken.insert(name.to_lowercase()) {
            name = free.next().unwrap_or_default();
        }
        finding.table_name = name;
    }
}

/// An identifier that is as near to the array's name as it can be.
fn table_name(array: &str) -> String {
    // A name may have 64 letters, and this leaves room for a number.
    const LONGEST: usize = 56;
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let name: String = array.chars().map(plain).take(LONGEST).collect();
    if name.parse::<dabiao_codegen::Name>().is_ok() { name } else { "table".to_owned() }
}
