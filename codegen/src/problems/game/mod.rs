//! The Attacker-Defender Game: its rules, its proved values and their tables.
//!
//! The defender has health h and energy d, and the attacker energy a. In each round both secretly
//! show an amount from 1 to their energy, and whoever shows more pays that amount. A larger attack
//! (a *hit*) takes one health away, and a larger defence (a *parry*) adds one. In a *tie* both pay.
//! The attacker wins at h = 0, otherwise loses at a < h, and otherwise wins at d = 0. The *value*
//! of a state is the attacker's chance of winning when both play optimally.
//!
//! For a given h and d, the attacker's energy falls into three stretches, which are split by the
//! *threshold* r(h, d) and by h + d. With h = 1 and d = 6, the threshold is 4:
//!
//! ```text
//! a      0   1   2   3  |  4   5   6  |  7   8  ...
//!        certain loss   |    mixed    |  certain win
//! ```
//!
//! Only in a *mixed* state can either side win. Its value is that of a matrix game, whose payoffs
//! are the values of the states that one round can lead to. Every round lowers d + a, so the states
//! can be solved by backward induction.
//!
//! | file | job |
//! |---|---|
//! | `thresholds` | Proposes each threshold, by dynamic programming. |
//! | `certainty` | Proves the certain wins and losses, by playing them through the rules. |
//! | `round` | One round as a [`Matrix`](crate::matrix_game::Matrix). |
//! | `solver`, `memo` | Solve the mixed states by memoised recursion. |
//! | `table` | Solves every state up to a bound, and makes the lookup of their values. |
//! | `strategies` | Makes the lookups of both players' optimal strategies. |
//!
//! The rules are written once, in [`State::after`].

mod certainty;
mod memo;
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
