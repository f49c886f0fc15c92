//! What the tests share.
//!
//! | module | gives |
//! |---|---|
//! | `programs` | Ways to run the real binaries or a compiler, and `Ran`, the result of a run. |
//! | `project` | A temporary folder with a user's files, in which to run them. |
//! | `packed` | Ways to run `pack`, and to see what its lookup holds or returns. |
//! | `agreement` | The differential test of the kernels against the scalar reader. |
//! | `reference` | The game's values, as solved independently of this code. |
//! | `modules` | The imports among a crate's modules, read from its source. |
//!
//! Most tests are tables of cases. A column named `saying` is a part of the message that the case
//! must get. Long outputs are compared by `assert!(a == b)`, because `assert_eq!` would print
//! megabytes on a failure. Every random test has a fixed seed, so a failure can be repeated.

pub mod agreement;
pub mod modules;
pub mod packed;
pub mod programs;
pub mod project;
pub mod reference;
