//! The library through its public API, and the programs through their real binaries.

mod arguments;
mod bench;
mod cells;
mod combinations;
mod csv_writer;
mod decimals;
mod dialects;
mod emit;
mod engine;
mod exact_points;
mod formats;
mod formulas;
mod functions;
mod input_rules;
mod joins;
mod judges;
mod kernels;
mod key_kernels;
mod keys;
mod layers;
mod lookups;
#[cfg(unix)]
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod misreads;
mod objects;
mod options;
mod output;
mod pack;
mod pictures;
mod plot;
mod points;
mod program;
mod scan;
mod snapshots;
mod solve;
mod source_arrays;
mod spared_files;
mod strategies;
mod support;
mod texts;
mod together;
mod upgrades;
mod wide;
