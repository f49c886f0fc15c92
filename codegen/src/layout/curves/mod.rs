//! Layouts that only keep within a corridor.

mod coarse;

use super::{Corridor, Plan};
use crate::Target;

/// The promising plans for a table in row-major order.
pub(crate) fn curve_plans(corridor: &Corridor, lengths: &[usize], target: Target) -> Vec<Plan> {
    coarse::plans(corridor, lengths, target)
}
