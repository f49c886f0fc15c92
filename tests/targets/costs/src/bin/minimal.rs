//! The least firmware that holds the lookup, for its size and its symbols.

#![no_std]
#![no_main]

use core::hint::black_box;

#[cortex_m_rt::entry]
fn main() -> ! {
    loop {
        black_box(costs::probe(black_box(&costs::Query::default())));
    }
}
