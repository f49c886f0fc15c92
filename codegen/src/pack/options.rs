//! What a table's lookup is tuned for, and the budgets that it must keep.
//!
//! [`Options`] holds just what the user has said. [`Criteria`] is what the search works from, with
//! the defaults filled in, and with the goal that a budget implies.

use crate::Target;
use crate::layout::Priorities;

/// The most table reads that [`Table::pack`](crate::Table::pack) allows an exact lookup.
pub const DEFAULT_MAX_LOADS: u32 = 4;

/// What [`Options::prefer`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// The fewest cycles, whatever the flash.
    Speed,
    /// The least flash, whatever the time. A lookup may then decode a block of up to 128 entries.
    Size,
}

/// How to choose among a table's layouts. Flash and cycles are [estimates](crate::TradeOff).
///
/// With no goal or budget, a lookup that is twice as slow as another has to save a fifth of the
/// flash: the least flash³ × time wins, or on a core with no multiplier flash² × time.
///
/// ```
/// use dabiao_codegen::{Goal, Options, Table, Target};
///
/// let table = Table::from_fn("root", 0..1000_u32, |i| (i * 10_000).isqrt())?;
/// let options = Options::new().target(Target::from_cargo()).max_bytes(1000);
/// let fastest = table.pack_with(options.clone())?;
/// let smallest = table.pack_with(options.prefer(Goal::Size))?;
/// assert!(smallest.bytes() <= fastest.bytes() && fastest.bytes() < 1000);
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    target: Option<Target>,
    goal: Option<Goal>,
    max_bytes: Option<usize>,
    max_cycles: Option<u32>,
    max_loads: Option<u32>,
    is_for_c: bool,
    is_for_rust: bool,
    is_unpacked: bool,
    coded: CodedLayouts,
}

/// When layouts of coded blocks, which are slow to find and to read, take part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodedLayouts {
    /// For the goal of size, and for a budget of flash.
    #[default]
    ForSize,
    /// The same, but they are also listed where they cannot be chosen.
    AlwaysListed,
    /// Not at all.
    Never,
}

/// The options, with all that they leave unsaid filled in.
#[derive(Clone, Copy, Default)]
pub(super) struct Criteria {
    pub target: Target,
    /// With no goal, flash and time are balanced.
    pub goal: Option<Goal>,
    /// Whether the goal was asked for, and not just implied by a budget.
    pub is_goal_given: bool,
    /// Whether layouts are timed by their throughput in `NAME_many`, and not by one lookup. Whoever
    /// wants that has flash to spare.
    pub counts_throughput: bool,
    /// Whether `NAME_many` may read small arrays from vector registers.
    pub has_lanes: bool,
    /// Whether texts are priced as the literals that Rust has where flash is to spare.
    pub is_for_rust: bool,
    /// Whether the search includes coded blocks, and for a font the small coder.
    pub searches_coded: bool,
    /// Whether it includes them even if they are sure to lose.
    pub lists_coded: bool,
    /// Whether a layout with coded blocks may be chosen.
    pub takes_coded: bool,
    pub is_unpacked: bool,
    /// The time that a caller spends on each result anyway, in tenths of a cycle.
    pub callers_time: u32,
    pub max_bytes: Option<usize>,
    pub max_cycles: Option<u32>,
    pub max_loads: Option<u32>,
}

impl Criteria {
    /// Whether the smallest lookup is wanted, or one within a budget of flash.
    fn wants_size(&self) -> bool {
        self.goal == Some(Goal::Size) || self.max_bytes.is_some()
    }

    /// Whether a printer may add data to gain speed.
    pub fn has_flash_to_spare(&self) -> bool {
        self.target.may_be_large() && !self.wants_size()
    }

    /// Whether a layout that is faster than the plain one may be chosen, though it is larger.
    pub fn wants_speed(&self) -> bool {
        match self.goal {
            Some(Goal::Speed) => self.is_goal_given || self.counts_throughput,
            Some(_) => false,
            None => self.counts_throughput,
        }
    }

    /// Which extreme layouts of text keys are worth making.
    pub fn priorities(&self) -> Priorities {
        Priorities { wants_size: self.wants_size(), wants_speed: self.room(0) > 0 }
    }

    /// The most bytes that a layout may take and still be chosen, if the plain one takes
    /// `plain_bytes`.
    pub fn room(&self, plain_bytes: usize) -> usize {
        let is_for_speed: bool = self.wants_speed() || self.max_cycles.is_some();
        self.max_bytes.unwrap_or(if is_for_speed { usize::MAX } else { plain_bytes })
    }
}

impl Options {
    /// Options for a plain 32-bit core. Until any is set, an exact lookup makes at most
    /// [`DEFAULT_MAX_LOADS`] reads.
    pub fn new() -> Self {
        Self::default()
    }

    /// The processor to tune for.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Takes the fastest or the smallest lookup that keeps all the budgets.
    pub fn prefer(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Allows this much flash, code included. With no goal, takes the fastest such lookup.
    pub fn max_bytes(self, bytes: usize) -> Self {
        Self { max_bytes: Some(bytes), ..self }
    }

    /// Allows this many cycles. With no goal or limit on flash, takes the smallest such lookup.
    pub fn max_cycles(self, cycles: u32) -> Self {
        Self { max_cycles: Some(cycles), ..self }
    }

    /// Allows this many table reads. With no goal or limit on flash, takes the smallest such
    /// lookup.
    pub fn max_loads(self, loads: u32) -> Self {
        Self { max_loads: Some(loads), ..self }
    }

    /// Says that the lookup is to be printed in C. There [`Extra::Many`](crate::Extra::Many) reads
    /// small arrays from the vector registers of x86-64 and aarch64, so another layout may be the
    /// fastest.
    pub fn for_c(self) -> Self {
        Self { is_for_c: true, ..self }
    }

    /// Says that the lookup is to be printed in Rust, in no section and not compact. Its texts may
    /// then be string literals, and the costs count them so.
    pub fn for_rust(self) -> Self {
        Self { is_for_rust: true, ..self }
    }

    /// Makes the source as short as it can be, for a judge that limits its size. The data is
    /// entropy-coded, and is decoded into memory at its first use, so each later read is an array's.
    /// The lookup is then no `const fn`, and in Rust it needs `std`.
    ///
    /// ```
    /// use dabiao_codegen::{Options, Table};
    ///
    /// let table = Table::from_fn("ones", 0..9999_u64, |i| i.pow(3).count_ones())?;
    /// let unpacked = table.pack_with(Options::new().unpacked())?;
    /// assert!(unpacked.bytes() < table.pack()?.bytes());
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    #[cfg(feature = "coded")]
    pub fn unpacked(self) -> Self {
        Self { is_unpacked: true, coded: CodedLayouts::Never, ..self }
    }

    /// Only for `dabiao-gen`, and not part of the API.
    #[doc(hidden)]
    pub fn with_coded_layouts(self, coded: CodedLayouts) -> Self {
        Self { coded, ..self }
    }

    /// Fills in the defaults. Only a simple table gets [`DEFAULT_MAX_LOADS`], since in others each
    /// term, field and turn of a search counts as a read.
    pub(super) fn criteria(&self, is_table_simple: bool) -> Criteria {
        let Self { target, goal: given_goal, max_bytes, max_cycles, max_loads, .. } = *self;
        let implied_goal: Option<Goal> = match (max_bytes, max_cycles.or(max_loads)) {
            (Some(_), _) => Some(Goal::Speed),
            (None, Some(_)) => Some(Goal::Size),
            (None, None) => None,
        };
        let goal: Option<Goal> =
            given_goal.or(implied_goal).or(self.is_unpacked.then_some(Goal::Size));
        let wants_size: bool = given_goal == Some(Goal::Size) || max_bytes.is_some();
        let takes_coded: bool = wants_size && self.coded != CodedLayouts::Never;
        let has_usual_limit: bool = is_table_simple && target.is_none() && goal.is_none();
        Criteria {
            target: target.unwrap_or_default(),
            goal,
            is_goal_given: given_goal.is_some(),
            counts_throughput: false,
            is_for_rust: self.is_for_rust,
            has_lanes: self.is_for_c && matches!(target, Some(Target::X86_64 | Target::Aarch64)),
            searches_coded: takes_coded || self.coded == CodedLayouts::AlwaysListed,
            lists_coded: self.coded == CodedLayouts::AlwaysListed,
            takes_coded,
            is_unpacked: self.is_unpacked,
            callers_time: 0,
            max_bytes,
            max_cycles,
            max_loads: if has_usual_limit { Some(DEFAULT_MAX_LOADS) } else { max_loads },
        }
    }
}
