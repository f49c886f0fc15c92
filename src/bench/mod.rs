//! Times tables against their rivals, and says what the times show.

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
