//! A program written against the second release's files. It must build, and print the same, with
//! the same commands' files from any later one. Of an approximation it prints no digits.

mod byte;
mod note;
mod rod;
mod route;

include!("gap.rs");
include!("ident.rs");
include!("mirror.rs");
include!("probe.rs");
include!("script.rs");
include!("sine.rs");
include!("state.rs");
include!("step.rs");

// A name that a caller could well have beside its tables.
mod core {}

const FIRST: Option<state_value> = state_get(0);

fn main() {
    use route::route_label::{drop, engine, heart_beat, speed};
    let byte: (fn(u32) -> Option<i16>, fn(u8) -> i16) = (byte::byte_get, byte::byte_at);
    let gap: fn(u32, u32) -> Option<u8> = gap_get;
    let [ident, mirror]: [fn(u32) -> Option<u8>; 2] = [ident_get, mirror_get];
    let note: fn(u32) -> Option<note::note_value> = note::note_get;
    let [probe, sine]: [fn(i32) -> Option<i16>; 2] = [probe_get, sine_get];
    let every_sine: fn(i8) -> i16 = sine_at;
    let rod: fn(&[u8]) -> Option<(u32, u32)> = rod::dabiao_rod_get;
    let route: fn(u32) -> Option<route::route_value> = route::route_get;
    let every_route: fn(u32) -> route::route_value = route::route_at;
    let script: fn(u32) -> Option<script_value> = script_get;
    let step: fn(u32, u32) -> Option<i16> = step_get;

    let ways = std::collections::HashSet::from([route::route_value { handler: drop, length: 0_u8 }]);
    println!("{:?} {FIRST:?}", [speed, heart_beat, engine, drop].map(|label| label as u8));
    println!("{:?}", [state_value::solid < state_value::gas, script_value::Greek > script_value::Latin]);
    for at in 0..2000 {
        let (far, signed) = (if at < 1000 { at } else { 0x10_FF00 + at - 1000 }, at as i32);
        let pitch: Option<(f32, bool)> = note(at).map(|note| (note.hertz, note.sharp));
        print!("{:?} {} {:?} ", byte.0(at), byte.1(at as u8), gap(at / 4, at % 4));
        print!("{:?} {:?} {pitch:?} ", ident(144272509 + at - 1000), mirror(far));
        print!("{:?} {:?} {} ", probe(signed * 5 - 5000).is_some(), sine(signed - 200).is_some(), every_sine(at as i8) <= 1000);
        print!("{:?} {:?} ", rod(&b"3141592653589793"[..at as usize % 17]), route(at));
        print!("{} {:?} ", ways.contains(&every_route(0x18FE_F000 + at)), script(far));
        println!("{:?} {:?}", state_get(at), step(at / 4, at % 4));
    }
}
