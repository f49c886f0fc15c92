//! The generator through its public API, with the code that it prints compiled and run.

mod coded;
mod compiled;
mod curves;
mod dense;
mod exact_points;
mod extras;
mod game;
mod headers;
mod many;
mod maps;
mod math;
mod matrix_games;
mod outside;
mod printed;
mod python;
mod rust_items;
mod shapes;
mod tables;
mod texts;
