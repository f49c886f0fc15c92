//! A program written against the third release's files. It must build, and print the same, with
//! the same commands' files from any later one. Of an approximation it prints only whether that is
//! within its error.

// In edition 2015, that release's `word_entries` needs it.
extern crate core;

mod reason;
mod zone;

include!("digit.rs");
include!("gain.rs");
include!("growth.rs");
include!("level.rs");
include!("product.rs");
include!("root.rs");
include!("status.rs");
include!("weight.rs");
include!("word.rs");

const FIRST: Option<u8> = word_get("If");

fn main() {
    let digit: (fn(u32) -> Option<u8>, fn(u32) -> u8) = (digit_get, digit_at);
    let gain: fn(u32) -> Option<i16> = gain_get;
    let growth: fn(f32) -> Option<f32> = growth_get;
    let level: fn(i32) -> u8 = level_at;
    let product: fn(u32) -> Option<u64> = product_get;
    let root: fn(u32) -> u32 = root_at;
    let status: fn(u32) -> Option<&'static str> = status_get;
    let zones: fn(&[u32], &mut [zone::zone_value]) = zone::zone_many;

    let mut run = [0_u8; digit_COUNT];
    println!("{} {run:?} {FIRST:?}", digit_copy(0, &mut run, digit_COUNT));
    println!("{:?}", word_entries().collect::<Vec<(&'static str, u8)>>());
    println!("{:?} {:?}", ["WHILE", "a, b", ""].map(word_get), word_get_bytes(b"else"));
    for at in 0..1100 {
        let (x, mut zone) = (at as f32 / 100.0 - 5.0, [zone::zone_value::A]);
        let is_close = |grown: f32| (f64::from(grown) / f64::from(x).exp() - 1.0).abs() <= 1e-4;
        print!("{:?} {} {:?} {:?} ", digit.0(at), digit.1(at), gain(at), weight_get(at));
        print!("{:?} {} ", growth(x).map(is_close), root(at * at * 2500).abs_diff(at * 50) <= 1);
        print!("{} {:?} {:?} ", level(at as i32 - 9), product(at), status(at));
        print!("{:?} ", reason::reason_get(at).map(|text| (text.as_str().to_owned(), text.as_bytes().len())));
        zones(&[0x0A00_0000 + at], &mut zone);
        println!("{:?} {}", zone, zone::zone_text(zone::zone_at(0x0A00_0000 + at)));
    }
}
