//! Turns a function into small static tables and a `const fn` lookup, in Rust, C or Python.
//!
//! ```
//! use dabiao_codegen::Table;
//!
//! let sine = Table::from_fn("sine", 0..4096, |step| {
//!     let angle = f64::from(step) / 4096.0 * std::f64::consts::TAU;
//!     (angle.sin() * 32767.0).round() as i16
//! })?;
//! let lookup = sine.pack()?;
//! assert!(lookup.bytes() < 4096 * 2 / 3);
//!
//! // A build script writes this to OUT_DIR, for its crate to `include!`.
//! assert!(lookup.to_rust().contains("pub const fn sine_get(i: u32)"));
//! # Ok::<(), dabiao_codegen::Error>(())
//! ```
//!
//! Each [`Lookup`] takes a bounded number of steps, and is held to its table before it can be
//! printed. It is lossless, unless [`Table::within`] allows an error. [`Options`] tune the choice
//! of layout for a [`Target`] and a budget. The modules hold the three problems whose tables the
//! `dabiao` crate ships.

#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod cost;
mod emit;
mod error;
mod layout;
mod lookup;
pub mod matrix_game;
mod names;
mod pack;
mod problems;
mod program;
mod state;
mod table;
mod text;
mod verify;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

pub use cost::Target;
pub use error::Error;
pub use lookup::Lookup;
pub use names::{Name, Section};
pub use pack::{DEFAULT_MAX_LOADS, Goal, Options, TradeOff, TradeOffs};
pub use problems::{game, rod, snowman};
#[doc(hidden)]
pub use table::builder;
pub use table::{
    Cell, Domain, Extra, Keys, MAX_ENTRIES, Outside, Storable, Table, Tolerance, Value,
};
pub use verify::Accuracy;
