//! A program with just the map that `MAP` names, whose size shows what that map adds.

mod map {
    include!(concat!(env!("OUT_DIR"), "/", env!("MAP"), ".rs"));
}

fn main() {
    let get: fn(&str) -> Option<u32> = std::hint::black_box(map::get);
    println!("{:?}", get(&std::env::args().next().unwrap_or_default()));
}
