//! The readers are private to their crate, so this one has its modules again, and the checks beside
//! them. Each check is a fuzzer's whole body.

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
