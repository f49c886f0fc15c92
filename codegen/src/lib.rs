//! Turns a function into small static tables and a `const fn` lookup, in Rust or C.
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
//! assert!(lookup.to_rust().contains("pub const fn sine_get(i: u32) -> Option<i16>"));
//! # Ok::<(), dabiao_codegen::Error>(())
//! ```
//!
//! Every layout is O(1), and each [`Lookup`] is evaluated against its table before it can be
//! printed. It is lossless, unless [`Table::within`] allows an error. [`Options`] tune the choice of
//! layout for a [`Target`] and a budget. The modules hold the three problems whose tables the
//! `dabiao` crate ships.

#![forbid(unsafe_code)]

mod cost;
mod emit;
mod error;
mod layout;
pub mod matrix_game;
mod problems;
mod program;
mod state;
mod table;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

pub use cost::Target;
pub use emit::{Accuracy, Lookup, Name, Section};
pub use error::Error;
pub use problems::{game, rod, snowman};
pub use table::{
    Cell, DEFAULT_MAX_LOADS, Domain, Keys, MAX_ENTRIES, Options, Table, Tolerance, TradeOff,
    TradeOffs, Value,
};
