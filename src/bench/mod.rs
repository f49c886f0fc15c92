//! The measurements behind `dabiao-gen bench`: is a table faster than computing, and after how many
//! queries has it paid for itself?
//!
//! Each way of answering is a *contender*, and one that uses no table is a *rival*. A user's
//! machine is noisy, so contenders take turns of about a millisecond, in 31 interleaved rounds.
//! Each time is then a median with its quartiles, and a table wins or loses only if the two
//! intervals lie clearly apart.
//!
//! A lookup is timed in three modes: its throughput on independent queries, its latency in a chain
//! of dependent ones, and one query with cold caches.
//!
//! | module | job |
//! |---|---|
//! | `problem` | Compares a built-in table with its solvers, in this process. |
//! | `workload`, `sample` | The queries for that: random ones, or a sample of the user's. |
//! | `rivals`, `timers` | The contenders for each problem, and the loops that time them. |
//! | `rounds`, `clock` | The interleaving, and the clock. |
//! | `table` | Compares a user's table with the user's function, in compiled C. |
//! | `statistics`, `timing` | Intervals, verdicts and the break-even point, for both. |

mod clock;
pub(crate) mod problem;
mod rivals;
mod rounds;
pub(crate) mod sample;
pub(crate) mod statistics;
pub(crate) mod table;
mod timers;
pub(crate) mod timing;
pub(crate) mod workload;
