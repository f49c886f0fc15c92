//! The distinct values once, and a short code for each entry.

use std::fmt;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::search::{Kind, Search, compose};
use super::{Cost, Layout, Plan, Values, bits_for};
use crate::program::{Body, Program, Source};

/// value = palette\[codes\[index\]\]
struct Palette {
    codes: Plan,
    palette: Plan,
}

pub(super) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let Some(mut codes) = distinct_if_few(values) else { return Vec::new() };

    // Codes in the order of their values keep a smooth table smooth.
    let mut palette: Vec<u64> = codes.keys().copied().collect();
    palette.sort_unstable();
    codes.extend(palette.iter().copied().zip(0..));
    let coded: Vec<u64> = values.iter().map(|value| codes[value]).collect();

    let search = search.without(Kind::Palette).without(Kind::Ramp);
    let parts = [search.plans(&Rc::new(coded)), search.deeper().plans(&Rc::new(palette))];
    compose(parts, |[codes, palette]| Rc::new(Palette { codes, palette }))
}

/// The distinct values as keys, unless they are too many for codes to save anything.
fn distinct_if_few(values: &Values) -> Option<FxHashMap<u64, u64>> {
    let width = Bits::tightest(values).width as usize;
    let mut distinct: FxHashMap<u64, u64> = FxHashMap::default();
    for run in values.chunk_by(u64::eq) {
        distinct.insert(run[0], 0);
        let code_width = bits_for(distinct.len() as u64 - 1) as usize;
        if code_width * values.len() + width * distinct.len() >= width * values.len() {
            return None;
        }
    }
    Some(distinct)
}

impl Layout for Palette {
    fn cost(&self) -> Cost {
        self.codes.cost() + self.palette.cost()
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        let codes = self.codes.build(program, "codes");
        let palette = self.palette.build(program, "palette");
        let (body, [index]) = Body::taking(["index"]);
        program.add_function(body.returning(role, palette.at(codes.at(index))))
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "palette({}, {})", self.codes, self.palette)
    }
}
