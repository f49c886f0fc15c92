//! What a table's lookup is tuned for, and the budgets that it must keep.

use super::DEFAULT_MAX_LOADS;
use crate::Target;

/// How to choose among a table's layouts. Flash and cycles are [estimates](crate::TradeOff).
///
/// With no budget, a lookup that is twice as slow as another has to save a fifth of the flash: the
/// least flash³ × time wins.
///
/// ```
/// use dabiao_codegen::{Options, Table, Target};
///
/// let table = Table::from_fn("root", 0..1000_u32, |i| (i * 10_000).isqrt())?;
/// let lookup = table.pack_with(Options::new().target(Target::from_cargo()).max_bytes(1000))?;
/// assert!(lookup.bytes() < 1000);
/// # Ok::<(), dabiao_codegen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    target: Option<Target>,
    pub(super) max_bytes: Option<usize>,
    pub(super) max_cycles: Option<u32>,
    pub(super) max_loads: Option<u32>,
}

impl Options {
    /// For a plain 32-bit core. Until any option is set, an exact lookup makes at most
    /// [`DEFAULT_MAX_LOADS`] reads.
    pub fn new() -> Self {
        Self::default()
    }

    /// The processor to tune for.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Takes the fastest lookup that fits in this much flash, code included.
    pub fn max_bytes(self, bytes: usize) -> Self {
        Self { max_bytes: Some(bytes), ..self }
    }

    /// Takes the smallest lookup that is this fast, unless [`Options::max_bytes`] is set too.
    pub fn max_cycles(self, cycles: u32) -> Self {
        Self { max_cycles: Some(cycles), ..self }
    }

    /// Allows this many table reads. With no other budget, takes the smallest such lookup.
    pub fn max_loads(self, loads: u32) -> Self {
        Self { max_loads: Some(loads), ..self }
    }

    pub(super) fn processor(&self) -> Target {
        self.target.unwrap_or_default()
    }

    pub(super) fn wants_smallest(&self) -> bool {
        self.max_bytes.is_none() && self.max_cycles.or(self.max_loads).is_some()
    }

    /// Of flash or of time.
    pub(super) fn has_budget(&self) -> bool {
        self.max_bytes.is_some() || self.max_cycles.is_some()
    }

    pub(super) fn most_loads(&self) -> u32 {
        let is_any_set = self.target.is_some() || self.has_budget();
        self.max_loads.unwrap_or(if is_any_set { u32::MAX } else { DEFAULT_MAX_LOADS })
    }
}
