//! Picks the few layouts of a table that are timed, and prints each as C.
//!
//! The search may find many, and each has to be proved and compiled. A handful shows how speed
//! trades against size.

use dabiao_codegen::{Accuracy, Error, Lookup, Options, Table, TradeOff, TradeOffs};

use crate::bench::clock;
use crate::bench::statistics::Estimate;

/// The layouts to time.
pub(crate) struct TimedLayouts {
    /// The layouts, by falling flash.
    pub all: Vec<TimedLayout>,
    /// The index of the one that `pack` would choose.
    pub chosen: usize,
    /// The nanoseconds to find the chosen one, and to verify it.
    pub generation: Estimate,
    /// `None` for an exact table.
    pub(super) accuracy: Option<Accuracy>,
}

/// A layout, with its generated C.
pub(crate) struct TimedLayout {
    pub name: String,
    pub bytes: usize,
    pub is_plain: bool,
    pub(super) header: String,
}

impl TimedLayouts {
    /// Searches the table's layouts. Keeps the chosen one and the plain array, and of the packed
    /// ones the fastest, the smallest and one between.
    pub fn of(table: &Table, options: Options, is_compact: bool) -> Result<Self, Error> {
        let (trade_offs, search): (TradeOffs<'_>, _) =
            clock::timed(|| table.trade_offs_with(options));
        let chosen: &TradeOff<'_> = trade_offs.chosen()?;
        let (lookup, verification) = clock::timed(|| chosen.lookup());
        let lookup: Lookup = lookup?;

        let packed: Vec<&TradeOff<'_>> = trade_offs.iter().filter(|one| !one.is_plain()).collect();
        let fastest = packed.iter().min_by_key(|one| one.cycles());
        let others = [fastest, packed.get(packed.len() / 2), packed.last()];
        let mut layouts = Self {
            all: Vec::new(),
            chosen: 0,
            generation: Estimate::of_few(vec![(search + verification).as_nanos() as f64]),
            accuracy: lookup.accuracy(),
        };
        for one in trade_offs.iter() {
            let lookup: Lookup = if std::ptr::eq(one, chosen) {
                layouts.chosen = layouts.all.len();
                lookup.clone()
            } else if one.is_plain() || others.iter().flatten().any(|&&it| std::ptr::eq(it, one)) {
                one.lookup()?
            } else {
                continue;
            };
            layouts.all.push(TimedLayout {
                name: one.to_string(),
                bytes: one.bytes(),
                is_plain: one.is_plain(),
                header: if is_compact { lookup.compact() } else { lookup }.to_c(),
            });
        }
        Ok(layouts)
    }
}
