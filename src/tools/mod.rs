//! The two programs, and all that only they need. This is not part of the library's API, and may
//! change in any release.
//!
//! Each of these imports only those before it: `files`, `sources`, `text_table`, `compiled`, `scan`, `plot`,
//! `bench` and `commands`.

mod bench;
pub mod commands;
mod compiled;
mod files;
mod game_csv;
mod plot;
mod scan;
mod solved_game;
mod sources;
mod text_table;
