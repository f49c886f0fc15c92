//! A table's best layouts, and the choice among them.

use std::fmt;

use super::{Options, Table};
use crate::cost::{Cost, estimate_entry};
use crate::layout::{self, Plan};
use crate::program::Program;
use crate::{Error, Lookup, Target};

/// A layout has to beat the plain array even if its code is larger than estimated by this share.
const CODE_DOUBT_SHARE: usize = 3;

/// The layouts of a table that no other beats on flash, time and reads at once, and the plain array.
///
/// It displays as a report, one layout a line, with the choice marked.
///
/// ```
/// use dabiao_codegen::{Options, Table, Target};
///
/// let table = Table::from_fn("square", 0..1000_u32, |i| i * i)?;
/// let trade_offs = table.trade_offs_with(Options::new().target(Target::Avr));
/// let quick = trade_offs.iter().filter(|layout| layout.cycles() <= 200);
/// let smallest = quick.min_by_key(|layout| layout.flash()).unwrap();
/// assert!(smallest.lookup()?.to_c().contains("square_get"));
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
pub struct TradeOffs<'a> {
    options: Options,
    /// By falling flash.
    all: Vec<TradeOff<'a>>,
}

/// One layout of a table. It displays as a short description, such as `mirror(16-bit)`.
///
/// Flash and time are estimated from its program, for C at `-Os` on the target.
pub struct TradeOff<'a> {
    table: &'a Table,
    target: Target,
    plan: Plan,
    cost: Cost,
    is_plain: bool,
}

impl<'a> TradeOffs<'a> {
    pub(super) fn new(table: &'a Table, options: Options) -> Self {
        let (target, lengths) = (options.processor(), table.shape.lengths());
        let priced = |plan: Plan, is_plain: bool| {
            let mut program = Program::unexplained(target.narrowest());
            let entry = table.entry(&mut program, &plan);
            Some(TradeOff {
                table,
                target,
                cost: estimate_entry(&program, &entry, target)?,
                plan,
                is_plain,
            })
        };
        let plain = priced(layout::plain_plan(&table.values, &lengths, target), true);
        let plain = plain.expect("the values and the indices fit in 64 bits");
        let beats_plain = |Cost { flash, data, time, .. }: Cost| {
            flash + (flash - data) / CODE_DOUBT_SHARE < plain.cost.flash
                || (flash < plain.cost.flash && time <= plain.cost.time)
        };
        let plans = layout::table_plans(&table.values, &lengths, target);
        let mut all: Vec<TradeOff<'a>> = plans
            .into_iter()
            .filter_map(|plan| priced(plan, false))
            .filter(|one| beats_plain(one.cost))
            .collect();
        all.sort_by_key(|one| (one.cost.flash, one.cost.time, one.cost.loads));
        let mut kept: Vec<Cost> = Vec::new();
        all.retain(|one| {
            let is_beaten = kept
                .iter()
                .any(|smaller| smaller.cycles() <= one.cycles() && smaller.loads <= one.loads());
            kept.push(one.cost);
            !is_beaten
        });
        all.push(plain);
        all.reverse();
        Self { options, all }
    }

    /// From the plain array down to the smallest.
    pub fn iter(&self) -> impl Iterator<Item = &TradeOff<'a>> {
        self.all.iter()
    }

    /// The one that the options ask for.
    ///
    /// # Errors
    /// If none keeps their budgets. The error names the nearest that is possible.
    pub fn chosen(&self) -> Result<&TradeOff<'a>, Error> {
        self.choose(&self.options)
    }

    /// The smallest lookup that makes at most `max_loads` table reads, checked on the whole domain.
    ///
    /// # Errors
    /// If `max_loads` is 0 and the table needs a read.
    pub fn pack(&self, max_loads: u32) -> Result<Lookup, Error> {
        self.choose(&Options::new().max_loads(max_loads))?.lookup()
    }

    fn choose(&self, options: &Options) -> Result<&TradeOff<'a>, Error> {
        let mut allowed: Vec<&TradeOff<'a>> = self.all.iter().collect();
        let fewest = allowed.iter().map(|one| one.loads()).min().unwrap_or(0);
        Error::unless_within(
            "the number of table reads",
            options.most_loads().into(),
            fewest.into(),
            u32::MAX.into(),
        )?;
        allowed.retain(|one| one.loads() <= options.most_loads());
        let compiles = |one: &&TradeOff<'a>| one.cost.largest_array <= one.target.largest_array();
        if allowed.iter().any(compiles) {
            allowed.retain(compiles);
        }
        keep_within(&mut allowed, "cycles", options.max_cycles.map(u64::from), |one| {
            one.cycles().into()
        })?;
        keep_within(
            &mut allowed,
            "bytes of flash",
            options.max_bytes.map(|bytes| bytes as u64),
            |one| one.flash() as u64,
        )?;
        let rank = |one: &&TradeOff<'a>| {
            let (flash, time) = (one.cost.flash as u128, u128::from(one.cost.time));
            match (options.max_bytes, options.max_cycles.or(options.max_loads)) {
                (Some(_), _) => (time, flash),
                (None, Some(_)) => (flash, time),
                (None, None) => (flash.pow(3) * time, time),
            }
        };
        Ok(allowed.into_iter().min_by_key(rank).expect("each budget has left one"))
    }
}

fn keep_within<'a>(
    allowed: &mut Vec<&TradeOff<'a>>,
    unit: &'static str,
    budget: Option<u64>,
    measure: impl Fn(&TradeOff<'a>) -> u64,
) -> Result<(), Error> {
    let Some(budget) = budget else { return Ok(()) };
    let nearest = allowed.iter().map(|one| measure(one)).min().unwrap_or(0);
    allowed.retain(|one| measure(one) <= budget);
    if allowed.is_empty() { Err(Error::Budget { unit, budget, nearest }) } else { Ok(()) }
}

impl TradeOff<'_> {
    /// The bytes of data and code.
    pub fn flash(&self) -> usize {
        self.cost.flash
    }

    /// The bytes of data alone. This is exact.
    pub fn bytes(&self) -> usize {
        self.cost.data
    }

    /// For the slowest arguments, with no wait for memory.
    pub fn cycles(&self) -> u32 {
        self.cost.cycles()
    }

    /// For the slowest arguments, on [`Target::CortexM0`], where emulators count these and not cycles.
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
        self.table.lookup(&self.plan, self.target)
    }
}

impl fmt::Display for TradeOff<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_plain {
            write!(formatter, "plain array, {}", self.plan)
        } else {
            self.plan.fmt(formatter)
        }
    }
}

impl fmt::Display for TradeOffs<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (chosen, counts) = (self.chosen().ok(), self.options.processor().counts_instructions());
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
        Ok(())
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
