//! The library behind the fuzz targets that need Dabiao's private code.
//!
//! The readers of tables, source arrays and object files are private to the crate `dabiao`. So this
//! crate compiles the same source files as modules of its own, under the same paths, and puts
//! `checks` beside them. Each target but `reader` only passes its input to one check. The script
//! `run` builds the targets and runs them under libFuzzer.

// Much of what the readers share with the programs is not needed here.
#![allow(dead_code, unused_imports)]

#[path = "../../src/batch/mod.rs"]
mod batch;
#[path = "../../src/game.rs"]
mod game;
#[path = "../../src/options/mod.rs"]
mod options;
#[path = "../../src/rod.rs"]
mod rod;
#[path = "../../src/snowman.rs"]
mod snowman;
#[path = "../../src/sources/mod.rs"]
mod sources;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/vector/mod.rs"]
mod vector;

mod tables {
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

pub mod checks;
