//! Answers three problems by lookup in tables that were solved and proved at build time.
//!
//! ```
//! use dabiao::{game, rod, snowman};
//!
//! // Every lookup is a `const fn`.
//! const CHANCE: game::Probability = game::win_probability(2, 8, 8).unwrap();
//! assert_eq!(CHANCE.to_string(), "0.363636");
//!
//! assert_eq!(rod::count(32768), rod::Rods { horizontal: 5, vertical: 9 });
//! assert_eq!(snowman::count(3, 1, 2, 1, 3), Some(3));
//! ```
//!
//! With `default-features = false` the crate is `no_std`: it does not allocate, has no unsafe code
//! and no dependency, and no argument makes it panic.
//!
//! | feature | adds | table data |
//! |---|---|---|
//! | `std` | the module `batch`: streams and slices of queries | 240 KB for text and 510 KB for slices, linked only if used |
//! | `strategy` | the module `strategy`: optimal play | 136 KB, linked only if used |
//! | `cli` (default) | both of those, and the programs `dabiao` and `dabiao-gen` | |

#![cfg_attr(not(feature = "std"), no_std, forbid(unsafe_code))]

// The modules form four layers, and none imports a later one. First, the `no_std` lookups.
pub mod game;
pub mod rod;
pub mod snowman;
#[cfg(feature = "strategy")]
pub mod strategy;

// The batch engine, and the readers of text under it.
#[cfg(feature = "std")]
pub mod batch;
#[cfg(feature = "std")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "tables use the rest"))]
mod options;
#[cfg(feature = "std")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "tables use the rest"))]
mod text;
#[cfg(feature = "std")]
mod vector;

// What the front ends are built from: a user's tables, files, pictures and timings.
#[cfg(all(feature = "cli", target_os = "linux"))]
#[allow(unsafe_code)]
#[doc(hidden)]
pub mod allocator;
#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod plot;
#[cfg(feature = "cli")]
mod sources;

// The two front ends: the Python package's, and the programs'. Neither imports the other.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bindings;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

/// Makes the manual's Rust examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../docs/reference/build-scripts.md")]
#[doc = include_str!("../docs/reference/problems.md")]
struct ManualExamples;

/// The static tables and their getters, which `build.rs` generates.
#[allow(dead_code, reason = "which items are used depends on the features")]
mod tables {
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}
