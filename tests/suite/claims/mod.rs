//! What the reference says, tried against the programs.
//!
//! There is a file for each group of pages in `docs/reference`. A claim that another test holds is
//! not repeated here, and `manual` runs the pages' own examples.

mod batches;
mod generated;
mod sources;

use crate::support::programs::Ran;

/// The text that a run must print, or else a part of its error.
type Outcome = Result<&'static str, &'static str>;

/// Checks a run whose failure would be for bad input. `case` names it in a message.
#[track_caller]
fn assert_outcome(ran: Ran, expected: Outcome, case: &str) {
    match expected {
        Ok(text) => assert_eq!((ran.status, &*ran.out), (Some(0), text), "{case}: {}", ran.err),
        Err(reason) => {
            assert!(ran.status == Some(1) && ran.err.contains(reason), "{case}: {}", ran.err);
        }
    }
}
