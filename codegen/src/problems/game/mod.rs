//! The Attacker-Defender Game: its rules, its proved values and their tables.

mod certainty;
mod memory;
mod round;
mod solver;
mod strategies;
mod table;
mod thresholds;

pub use round::Round;
pub use solver::Solver;
pub use strategies::WEIGHT_SCALE;
pub use table::{Detail, ProvedTable};

pub use crate::state::State;

/// The largest energy that can be solved or tabulated.
pub const MAX_BOUND: u32 = 255;

/// The most decimals that are proved.
pub const MAX_DECIMALS: u32 = 6;
