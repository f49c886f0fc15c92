//! Runs the search for a table, and holds its result: the Pareto front in flash, time and reads.
//!
//! Each proposed scheme is lowered to its getter and priced. Those that are no better than the
//! plain array are dropped, the rest are cut down to their front, and one is chosen.
//!
//! Proofs are slow, so they are lazy. Most layouts are right by construction, and are proved only
//! when their lookup is asked for. But a curve's layout may have been fitted to samples, and be
//! wrong between them. Such a layout is offered only once it is proved. If its proof fails it is
//! dropped, and the front and the choice are worked out again.

use std::fmt;
use std::sync::OnceLock;

use super::lower::Lowered;
use super::options::Criteria;
use super::scheme::ValueStore;
use super::{Goal, Options, Scheme, choice};
use crate::cost::{Cost, estimate_getter, estimate_many};
use crate::program::{Getter, Program};
use crate::table::{Demand, Field};
use crate::{Error, Extra, Lookup, Table, Target};

/// A slower layout has to beat the plain array even if its code is larger than estimated by one
/// part in this many.
const CODE_MARGIN_DIVISOR: usize = 3;

/// A slower layout that saves less than one part in this many would only lengthen the report.
const MIN_SAVING_DIVISOR: usize = 200;

/// A larger layout is worth a proof over ranges if it is faster by one part in this many.
const MIN_SPEEDUP_DIVISOR: u32 = 20;

/// About the tenths of a cycle that it takes to draw a pixel.
const DRAWING_TIME: u32 = 150;

/// After so many proofs have run out of work, no other is started.
const MAX_UNDECIDED: usize = 2;

/// Why a search has nothing to offer.
enum SearchFailure {
    /// No scheme could be proposed.
    NoLayout(Error),
    /// The proposed layouts failed their proofs, the last of them with this error.
    Refuted(Error),
}

/// The layouts of a table that no other beats on flash, time and reads at once, and the plain
/// array.
///
/// It displays as a report, one layout a line, with the choice marked. For a curve, the
/// errors of the choice follow.
///
/// ```
/// use dabiao_codegen::{Options, Table, Target};
///
/// let table = Table::from_fn("root", 0..1000_u32, |i| (i * 10_000).isqrt())?;
/// let trade_offs = table.trade_offs_with(Options::new().target(Target::Avr));
/// let quick = trade_offs.iter().filter(|layout| layout.cycles() <= 200);
/// let smallest = quick.min_by_key(|layout| layout.flash()).unwrap();
/// assert!(smallest.lookup()?.to_c().contains("root_get"));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
pub struct TradeOffs<'a> {
    criteria: Criteria,
    /// The layouts, by falling flash.
    all: Vec<TradeOff<'a>>,
    /// The place of the choice in `all`.
    chosen: Result<usize, Error>,
}

/// One layout of a table. It displays as a short description, such as `mirror(16-bit)`.
///
/// Flash and time are estimated from its program, for C at `-Os` on the target.
pub struct TradeOff<'a> {
    table: &'a Table,
    target: Target,
    scheme: Scheme,
    cost: Cost,
    is_plain: bool,
    has_flash_to_spare: bool,
    is_unpacked: bool,
    /// The outcome of the proof, once it has been asked for.
    proof: OnceLock<Result<Lookup, Error>>,
}

impl<'a> TradeOffs<'a> {
    /// Searches the table's layouts. Any error is kept for [`Self::chosen`] to return.
    pub(super) fn new(table: &'a Table, options: &Options) -> Self {
        let has_many: bool = table.has(Extra::Many);
        let mut criteria: Criteria = options.criteria(table.is_exact_scalar_grid() && !has_many);
        criteria.counts_throughput = table.is_staged_on(criteria.target);
        criteria.searches_coded &= !has_many;
        if let Some(font) = &table.record.font {
            let largest = font.glyphs.iter().map(|glyph| glyph.levels.len() as u32).max();
            criteria.callers_time = DRAWING_TIME * largest.unwrap_or(0);
            criteria.takes_coded = true;
        }
        // Within a budget the fastest layout wins, so coded blocks matter only if no other fits.
        if criteria.searches_coded && criteria.goal == Some(Goal::Speed) && !criteria.lists_coded {
            let quick = Self::with_criteria(table, Criteria { searches_coded: false, ..criteria });
            if !matches!(quick.chosen, Err(Error::Budget { .. })) {
                return quick;
            }
        }
        Self::with_criteria(table, criteria)
    }

    fn with_criteria(table: &'a Table, criteria: Criteria) -> Self {
        let searched = table.validate(Demand::Layouts).and_then(|()| {
            // If all fits to samples fail their proofs, a fit to every point may still do.
            Self::search(table, criteria, false).or_else(|failure| match failure {
                SearchFailure::Refuted(fault) => {
                    Self::search(table, criteria, true).map_err(|_| fault)
                }
                SearchFailure::NoLayout(error) => Err(error),
            })
        });
        #[cfg(feature = "approximate")]
        let searched = searched.map_err(|error| table.explain_failed_proof(error));
        searched.unwrap_or_else(|error| Self { criteria, all: Vec::new(), chosen: Err(error) })
    }

    /// One search. With `lists_all`, no curve is fitted to samples.
    fn search(
        table: &'a Table,
        criteria: Criteria,
        lists_all: bool,
    ) -> Result<Self, SearchFailure> {
        let target: Target = criteria.target;
        let priced = |scheme: Scheme| TradeOff::new(table, scheme, &criteria);
        let stores: Vec<Option<ValueStore>> = table.stores(&criteria);
        let plain: Option<TradeOff<'_>> = table.plain_scheme(target).map(|scheme| {
            let plain = priced(Scheme { store: stores[0].clone(), ..scheme });
            TradeOff { is_plain: true, ..plain.expect("the values and the indices fit in 64 bits") }
        });
        // Unpacking makes the plain arrays short. Only an error or a store can make them shorter.
        let is_exact: bool = stores.len() == 1 && !table.fields.iter().any(Field::is_curve);
        let schemes = match &plain {
            Some(_) if criteria.is_unpacked && is_exact => Ok(Vec::new()),
            _ => table.schemes(&criteria, plain.as_ref().map_or(0, TradeOff::flash), lists_all),
        };
        let schemes: Vec<Scheme> = schemes.map_err(SearchFailure::NoLayout)?;
        let with_each_store = schemes.iter().flat_map(|scheme| {
            stores.iter().map(|store| Scheme { store: store.clone(), ..scheme.clone() })
        });
        let is_worthy =
            |one: &TradeOff<'_>| plain.as_ref().is_none_or(|plain| one.beats(plain, &criteria));
        let mut dominated: Vec<TradeOff<'a>> =
            with_each_store.filter_map(priced).filter(is_worthy).collect();
        let (mut all, mut faults): (Vec<TradeOff<'a>>, Vec<Error>) =
            (Vec::from_iter(plain), Vec::new());
        // A choice that fails its proof is dropped, and those that it had beaten get their turn.
        let mut chosen: Result<usize, Error> = loop {
            (all, dominated) =
                split_off_front(all.into_iter().chain(dominated).collect(), &criteria);
            let undecided = faults.iter().filter(|fault| matches!(fault, Error::Undecided { .. }));
            let gives_up: bool =
                undecided.count() == MAX_UNDECIDED || all.iter().all(|one| one.is_plain);
            if let Some(fault) = faults.last().filter(|_| gives_up) {
                return Err(SearchFailure::Refuted(fault.clone()));
            }
            match choice::choose(&costs(&all), &criteria) {
                Ok(at) if !all[at].is_sound() => faults.extend(all.remove(at).lookup().err()),
                chosen => break chosen,
            }
        };

        // Flash that is left over buys a fast path for ASCII. That costs every other argument a
        // test, so it is left out where the smallest or the fastest is asked for.
        let takes_fast_path: bool = criteria.goal != Some(Goal::Size) && !criteria.wants_speed();
        if let Some(at) = chosen.as_mut().ok().filter(|_| takes_fast_path) {
            let faster = table.with_ascii_first(&all[*at].scheme, target).and_then(priced);
            if let Some(faster) =
                faster.filter(|one| choice::choose(&[one.cost], &criteria).is_ok())
            {
                *at = all.partition_point(|one| one.flash() > faster.flash());
                all.insert(*at, faster);
            }
        }
        Ok(Self { criteria, all, chosen })
    }

    /// The layouts, from the plain array down to the smallest.
    pub fn iter(&self) -> impl Iterator<Item = &TradeOff<'a>> {
        self.sound_places().into_iter().map(|at| &self.all[at])
    }

    /// The places in `all` of the layouts that may be offered. A proof over ranges may take
    /// seconds, so none is started for a layout that is hardly faster than a smaller one, or once
    /// that of a smaller one has run out of work.
    fn sound_places(&self) -> Vec<usize> {
        let (mut places, mut slowest): (Vec<usize>, u32) = (Vec::new(), u32::MAX);
        for (at, one) in self.all.iter().enumerate().rev() {
            let is_free: bool = one.is_plain || self.chosen == Ok(at) || one.table.is_listed();
            if (is_free || one.cycles() <= slowest) && one.is_sound() {
                places.insert(0, at);
                slowest = slowest.min(one.cycles() - one.cycles() / MIN_SPEEDUP_DIVISOR);
            } else if let Some(Err(Error::Undecided { .. })) = one.proof.get() {
                slowest = 0;
            }
        }
        places
    }

    /// The one that the options ask for.
    ///
    /// # Errors
    /// If none keeps their budgets. The error names the nearest that is possible.
    pub fn chosen(&self) -> Result<&TradeOff<'a>, Error> {
        self.chosen.clone().map(|at| &self.all[at])
    }

    /// Moves the choice to the best layout whose file keeps within `budget` bytes. It is public
    /// only for `dabiao-gen`, which alone knows that size, and is not part of the API.
    #[doc(hidden)]
    pub fn limit_source(&mut self, budget: u64, file_size: impl Fn(Lookup) -> u64) {
        if self.all.is_empty() {
            return;
        }
        let mut untried: Vec<usize> = self.sound_places();
        let mut nearest: Option<u64> = None;
        self.chosen = loop {
            let costs: Vec<Cost> = untried.iter().map(|&at| self.all[at].cost).collect();
            let best: usize = match (choice::choose(&costs, &self.criteria), nearest) {
                (Ok(best), _) if !untried.is_empty() => untried.remove(best),
                (Err(error), None) => break Err(error),
                _ => {
                    let nearest: u64 = nearest.unwrap_or_default();
                    break Err(Error::Budget { unit: "bytes of source", budget, nearest });
                }
            };
            match self.all[best].lookup().map(&file_size) {
                Ok(size) if size > budget => nearest = Some(size.min(nearest.unwrap_or(size))),
                outcome => break outcome.map(|_| best),
            }
        };
    }
}

fn costs(all: &[TradeOff<'_>]) -> Vec<Cost> {
    all.iter().map(|one| one.cost).collect()
}

/// Splits the layouts in two: the plain one and the Pareto front, by falling flash, and the rest.
fn split_off_front<'a>(
    mut all: Vec<TradeOff<'a>>,
    criteria: &Criteria,
) -> (Vec<TradeOff<'a>>, Vec<TradeOff<'a>>) {
    // A large core takes so few cycles that tenths matter. Elsewhere whole cycles are compared.
    let is_fine: bool = criteria.counts_throughput || criteria.target.predicts_branches();
    let time = |one: &TradeOff<'_>| if is_fine { one.cost.time } else { one.cycles() };
    all.sort_by_key(|one| (time(one), one.flash(), one.loads()));
    let mut faster: Vec<Cost> = Vec::new();
    let (mut front, dominated): (Vec<TradeOff<'a>>, Vec<TradeOff<'a>>) =
        all.into_iter().partition(|one| {
            let flash = one.flash() + one.flash() / MIN_SAVING_DIVISOR;
            let is_kept = faster.iter().all(|cost| flash < cost.flash || one.loads() < cost.loads);
            faster.extend((is_kept && !one.is_plain).then_some(one.cost));
            is_kept || one.is_plain
        });
    front.sort_by_key(|one| std::cmp::Reverse((one.flash(), one.is_plain)));
    (front, dominated)
}

impl<'a> TradeOff<'a> {
    /// Lowers a scheme and prices it. `None` if some step would need more than 64 bits.
    fn new(table: &'a Table, scheme: Scheme, criteria: &Criteria) -> Option<Self> {
        let Criteria { target, has_lanes, .. } = *criteria;
        let mut program = Program::unexplained(target.narrowest());
        let getter: Getter =
            Lowered::new(table, &scheme, &mut program, target).getter(&mut program);
        if criteria.is_for_rust && criteria.has_flash_to_spare() {
            program.spell_as_literals(target.slice_bytes());
        }
        let single: Cost = estimate_getter(&program, &getter, target)?;
        let branch_free: Option<Getter> = table.staged_getter(&getter, &mut program, target);
        let cost: Cost =
            branch_free.map_or(single, |many| estimate_many(&program, &many, single, has_lanes));
        Some(Self {
            table,
            target,
            cost,
            scheme,
            is_plain: false,
            has_flash_to_spare: criteria.has_flash_to_spare(),
            is_unpacked: criteria.is_unpacked,
            proof: OnceLock::new(),
        })
    }

    /// Whether this layout is worth offering beside the plain one.
    fn beats(&self, plain: &Self, criteria: &Criteria) -> bool {
        // Only a map has layouts that are much faster than the plain one. A budget may want them.
        let has_budget: bool = criteria.max_bytes.is_some() || criteria.max_cycles.is_some();
        if (has_budget && 2 * self.cost.time < plain.cost.time)
            || (criteria.wants_speed() && self.cost.time < plain.cost.time)
        {
            return true;
        }
        let is_slower = self.cost.time > plain.cost.time;
        let margin =
            if is_slower { (self.flash() - self.bytes()) / CODE_MARGIN_DIVISOR } else { 0 };
        self.flash() + margin < plain.flash()
    }

    /// The bytes of data and code.
    pub fn flash(&self) -> usize {
        self.cost.flash
    }

    /// The bytes of data alone. This is exact.
    pub fn bytes(&self) -> usize {
        self.cost.data
    }

    /// The cycles for the slowest arguments. They count no wait for memory, except that of a large
    /// core for a large array. With [`Extra::Many`], they are the cycles for each of many lookups.
    pub fn cycles(&self) -> u32 {
        self.cost.cycles()
    }

    /// The instructions for the slowest arguments, on [`Target::CortexM0`], where emulators count
    /// these and not cycles.
    pub fn instructions(&self) -> Option<u32> {
        self.target.counts_instructions().then_some(self.cost.instructions)
    }

    /// The most table reads in one lookup.
    pub fn loads(&self) -> u32 {
        self.cost.loads
    }

    /// Whether it is the plain array.
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Its lookup, checked on the whole domain.
    ///
    /// # Errors
    /// Only for a bug in the generator.
    pub fn lookup(&self) -> Result<Lookup, Error> {
        self.proved().clone()
    }

    /// Runs the proof, the first time that it is asked for.
    fn proved(&self) -> &Result<Lookup, Error> {
        self.proof.get_or_init(|| {
            let lookup: Lookup = self.table.lookup(&self.scheme, self.target)?;
            #[cfg(feature = "coded")]
            let lookup: Lookup = if self.is_unpacked { lookup.unpacked()? } else { lookup };
            Ok(Lookup { has_flash_to_spare: self.has_flash_to_spare, ..lookup })
        })
    }

    /// Whether this layout may be offered. One that may have been fitted to samples is proved here.
    /// A failure that a poor fit cannot explain is a bug, and is left for [`Self::lookup`] to
    /// report.
    fn is_sound(&self) -> bool {
        let may_be_sampled: bool =
            !self.is_plain && self.table.fields.iter().any(Field::may_be_sampled);
        !(may_be_sampled && self.proved().as_ref().is_err_and(Error::may_come_from_sampling))
    }
}

impl fmt::Display for TradeOff<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_plain {
            write!(formatter, "plain array, {}", self.scheme)
        } else {
            self.scheme.fmt(formatter)
        }
    }
}

impl fmt::Display for TradeOffs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (chosen, counts) = (self.chosen().ok(), self.criteria.target.counts_instructions());
        let heading = if counts { " instructions" } else { "" };
        writeln!(formatter, "      flash      data reads cycles{heading}  layout")?;
        for one in self.iter() {
            let mark =
                if chosen.is_some_and(|chosen| std::ptr::eq(chosen, one)) { '*' } else { ' ' };
            let instructions =
                one.instructions().map_or(String::new(), |count| format!(" {count:12}"));
            writeln!(
                formatter,
                "{mark}{:10} {:9} {:5} {:6}{instructions}  {one}",
                one.flash(),
                one.bytes(),
                one.loads(),
                one.cycles()
            )?;
        }
        let curve = chosen.filter(|chosen| chosen.table.fields.iter().any(Field::is_curve));
        match curve.and_then(|chosen| chosen.lookup().ok()?.accuracy()) {
            Some(accuracy) => formatter.write_str(&accuracy.paragraph()),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for TradeOff<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TradeOff({self}, {} bytes, {} cycles)", self.flash(), self.cycles())
    }
}

impl fmt::Debug for TradeOffs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
