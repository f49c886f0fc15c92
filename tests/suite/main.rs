//! The library through its public API, and the programs through their real binaries.

mod bench;
mod cells;
mod csv_writer;
mod decimals;
mod emit;
mod engine;
mod formulas;
mod input_rules;
mod judges;
mod kernels;
mod keys;
mod layers;
mod lookups;
mod options;
mod output;
mod pack;
mod pictures;
mod plot;
mod points;
mod program;
mod solve;
mod source_arrays;
mod strategies;
mod support;
mod together;
mod upgrades;
