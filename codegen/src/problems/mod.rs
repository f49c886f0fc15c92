//! The three built-in problems: their rules, their reference solvers and their tables.
//!
//! The build script of the `dabiao` crate calls these to make its static tables, and `dabiao-gen`
//! calls them to solve, explain or emit a problem. Each builds a `Program` directly rather than
//! through a `Table`, and has it proved by the same verifier as a user's table.
//!
//! | module | how a query is answered |
//! |---|---|
//! | `game` | By a table of values that are solved and proved beforehand. |
//! | `rod` | By one read for each pair of digits. |
//! | `snowman` | By a closed formula, in which a table of reciprocals replaces the division. |
//!
//! They are the crate's top layer: no other module imports them.

pub mod game;
pub mod rod;
pub mod snowman;
