//! A table's best layouts.

mod function;

use std::fmt;

use super::lower::Lowered;
use super::options::Criteria;
use super::{Goal, Options, Scheme, choice};
use crate::cost::{Cost, estimate_getter, estimate_many};
use crate::layout::TextStore;
use crate::program::{Getter, Program};
use crate::table::Demand;
use crate::verify::Verified;
use crate::{Error, Extra, Lookup, Table, Target};

/// A slower layout has to beat the plain array even if its code is larger than estimated by this
/// share.
const CODE_DOUBT_SHARE: usize = 3;

/// A slower layout that saves less than this share would only lengthen the report.
const LEAST_SAVING_SHARE: usize = 200;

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
    /// The layout of a function is proved before it is offered.
    proof: Option<Verified>,
}

impl<'a> TradeOffs<'a> {
    pub(super) fn new(table: &'a Table, options: &Options) -> Self {
        let has_many: bool = table.has(Extra::Many);
        let mut criteria @ Criteria { target, .. } =
            options.criteria(table.is_simple() && !has_many);
        criteria.counts_throughput = table.is_staged_on(target);
        let searched = table.validate(Demand::Layouts).and_then(|()| match table.followed() {
            Some(followed) => Self::of_function(table, followed, criteria),
            None => Ok(Self::of_entries(table, criteria)),
        });
        searched.unwrap_or_else(|error| Self { criteria, all: Vec::new(), chosen: Err(error) })
    }

    fn of_entries(table: &'a Table, criteria: Criteria) -> Self {
        let target: Target = criteria.target;
        let priced = |scheme: Scheme| TradeOff::new(table, scheme, target);
        let stores: Vec<Option<TextStore>> = table.text_stores(target);
        let plain: Option<TradeOff<'_>> = table.plain_scheme(target).map(|scheme| {
            let plain = priced(Scheme { texts: stores[0].clone(), ..scheme });
            TradeOff { is_plain: true, ..plain.expect("the values and the indices fit in 64 bits") }
        });
        let schemes: Vec<Scheme> =
            table.schemes(&criteria, plain.as_ref().map_or(0, TradeOff::flash));
        let with_each_store = schemes.iter().flat_map(|scheme| {
            stores.iter().map(|texts| Scheme { texts: texts.clone(), ..scheme.clone() })
        });
        let is_worthy =
            |one: &TradeOff<'_>| plain.as_ref().is_none_or(|plain| one.beats(plain, &criteria));
        let mut all =
            unbeaten(with_each_store.filter_map(priced).filter(is_worthy).collect(), &criteria);
        all.extend(plain);
        all.sort_by_key(|one| std::cmp::Reverse((one.flash(), one.is_plain)));

        let mut chosen = choice::choose(&costs(&all), &criteria);
        // Flash that is left over buys a fast path for text. It costs any other argument a test, so
        // it is left out where the smallest or the fastest is asked for.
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
        Self { criteria, all, chosen }
    }

    /// The layouts, from the plain array down to the smallest.
    pub fn iter(&self) -> impl Iterator<Item = &TradeOff<'a>> {
        self.all.iter()
    }

    /// The one that the options ask for.
    ///
    /// # Errors
    /// If none keeps their budgets. The error names the nearest that is possible.
    pub fn chosen(&self) -> Result<&TradeOff<'a>, Error> {
        self.chosen.clone().map(|at| &self.all[at])
    }

    /// Moves the choice to the best layout whose file keeps within `budget` bytes. It is public only
    /// for `dabiao-gen`, which alone knows that size, and is not part of the API.
    #[doc(hidden)]
    pub fn limit_source(&mut self, budget: u64, file_size: impl Fn(Lookup) -> u64) {
        if self.all.is_empty() {
            return;
        }
        let mut untried: Vec<usize> = (0..self.all.len()).collect();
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

/// The layouts that no other beats, by rising flash.
fn unbeaten<'a>(mut all: Vec<TradeOff<'a>>, criteria: &Criteria) -> Vec<TradeOff<'a>> {
    // Only on a large core is part of a cycle a share worth having.
    let is_fine: bool = criteria.counts_throughput || criteria.target.predicts_branches();
    let time = |one: &TradeOff<'_>| if is_fine { one.cost.time } else { one.cycles() };
    all.sort_by_key(|one| (time(one), one.flash(), one.loads()));
    let mut faster: Vec<Cost> = Vec::new();
    all.retain(|one| {
        let flash = one.flash() + one.flash() / LEAST_SAVING_SHARE;
        let is_kept = faster.iter().all(|cost| flash < cost.flash || one.loads() < cost.loads);
        faster.extend(is_kept.then_some(one.cost));
        is_kept
    });
    all.sort_by_key(TradeOff::flash);
    all
}

impl<'a> TradeOff<'a> {
    fn new(table: &'a Table, scheme: Scheme, target: Target) -> Option<Self> {
        let mut program = Program::unexplained(target.narrowest());
        let getter: Getter =
            Lowered::new(table, &scheme, &mut program, target).getter(&mut program);
        let single: Cost = estimate_getter(&program, &getter, target)?;
        let straightened: Option<Getter> = table.straightened(&getter, &mut program, target);
        let cost: Cost = straightened.map_or(single, |many| estimate_many(&program, &many, single));
        Some(Self { table, target, cost, scheme, is_plain: false, proof: None })
    }

    /// Whether it is worth offering beside the plain layout.
    fn beats(&self, plain: &Self, criteria: &Criteria) -> bool {
        // Only a map has layouts that are much faster than the plain one. A budget may want them.
        let has_budget: bool = criteria.max_bytes.is_some() || criteria.max_cycles.is_some();
        if (has_budget && 2 * self.cost.time < plain.cost.time)
            || (criteria.wants_speed() && self.cost.time < plain.cost.time)
        {
            return true;
        }
        let is_slower = self.cost.time > plain.cost.time;
        let doubt = if is_slower { (self.flash() - self.bytes()) / CODE_DOUBT_SHARE } else { 0 };
        self.flash() + doubt < plain.flash()
    }

    /// The bytes of data and code.
    pub fn flash(&self) -> usize {
        self.cost.flash
    }

    /// The bytes of data alone. This is exact.
    pub fn bytes(&self) -> usize {
        self.cost.data
    }

    /// The cycles for the slowest arguments, with no wait for memory but a large core's for a large array. With [`Extra::Many`], they are
    /// those for each of many lookups.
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
        match self.table.followed().zip(self.proof.clone()) {
            Some((followed, proof)) => {
                self.table.following_lookup(&followed.course, proof, self.target)
            }
            None => self.table.lookup(&self.scheme, self.target),
        }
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
        for one in &self.all {
            let mark =
                if chosen.is_some_and(|chosen| std::ptr::eq(chosen, one)) { '*' } else { ' ' };
            let instructions =
                one.instructions().map_or(String::new(), |count| format!("{count:13}"));
            writeln!(
                formatter,
                "{mark}{:10}{:10}{:6}{:7}{instructions}  {one}",
                one.flash(),
                one.bytes(),
                one.loads(),
                one.cycles()
            )?;
        }
        let has_errors = |table: &Table| {
            table.followed().is_some() || table.fields.iter().any(|one| one.curve().is_some())
        };
        let curve = chosen.filter(|chosen| has_errors(chosen.table));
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
        formatter.debug_list().entries(&self.all).finish()
    }
}
