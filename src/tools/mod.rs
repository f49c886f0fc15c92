//! The two programs, and all that only they need. This is not part of the library's API, and may
//! change in any release.
//!
//! Only `commands` imports the others, except that `bench` and `plot` are given what `sources`
//! reads.

mod bench;
pub mod commands;
mod files;
mod game_csv;
mod plot;
mod solved_game;
mod sources;
