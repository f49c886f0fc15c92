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
//! of layout for a [`Target`] and a budget. [`Math`] makes replacements for libm's functions. The
//! modules hold the three problems whose tables the `dabiao` crate ships.
//!
//! All features are on by default. A crate builds faster without those that it does not use.
//!
//! | feature | adds |
//! |---|---|
//! | `approximate` | [`Table::within`], [`Table::from_formula`] and all else about curves, and [`Math`] |
//! | `coded` | Entropy-coded layouts for [`Goal::Size`] and budgets of flash, and [`Options::unpacked`] |
//! | `rust`, `c`, `python` | [`Lookup::to_rust`], [`Lookup::to_c`] and [`Lookup::to_python`] |
//! | `problems` | The modules |

#![forbid(unsafe_code)]
// With a feature off, some private items go unused. They are allowed here, rather than each being
// put behind the features that use it.
#![cfg_attr(
    not(all(
        feature = "approximate",
        feature = "c",
        feature = "coded",
        feature = "problems",
        feature = "python",
        feature = "rust"
    )),
    allow(unused, rustdoc::broken_intra_doc_links)
)]
#![cfg_attr(not(test), warn(unused_crate_dependencies))]

mod cost;
mod emit;
mod error;
#[doc(hidden)]
pub mod interrupt;
mod layout;
mod lookup;
#[cfg(feature = "approximate")]
mod math;
#[cfg(feature = "problems")]
pub mod matrix_game;
mod names;
mod pack;
#[cfg(feature = "problems")]
mod problems;
mod program;
#[cfg(feature = "problems")]
mod state;
mod table;
mod text;
mod verify;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

pub use cost::Target;
pub use error::Error;
pub use layout::MAX_ENTRIES;
pub use lookup::Lookup;
#[cfg(feature = "approximate")]
pub use lookup::{MathCost, MathLibrary};
#[cfg(feature = "approximate")]
pub use math::Math;
pub use names::{Name, Section};
#[doc(hidden)]
pub use pack::CodedLayouts;
pub use pack::{DEFAULT_MAX_LOADS, Goal, Options, TradeOff, TradeOffs};
#[cfg(feature = "problems")]
pub use problems::{game, rod, snowman};
#[cfg(feature = "approximate")]
pub use table::Tolerance;
#[doc(hidden)]
pub use table::builder;
pub use table::{Cell, Domain, Extra, Keys, Outside, Storable, Table, Value};
pub use verify::Accuracy;
#[cfg(feature = "approximate")]
pub use verify::math::MathFunction;
