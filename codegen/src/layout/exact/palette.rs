//! Dictionary coding: each distinct value is stored once, and each entry is a short code for one.
//!
//! It suits a sequence whose values are few but wide.
//!
//! ```text
//! values   900 7 7 5000 900 7     13 bits each
//! palette  7 900 5000
//! codes    1 0 0 2 1 0            2 bits each
//!
//! entry 3 = palette[codes[3]] = 5000
//! ```

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{LayoutKind, Search};
use crate::layout::{Plan, Values, bits_for};
use crate::program::{Body, Expr, Role};

/// The layout: `value = palette[codes[index]]`.
struct Palette {
    codes: Plan,
    palette: Plan,
}

/// Plans with a palette. There are none unless it and its codes take fewer bits than the values.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let extent = Extent::of(values);
    let Some(mut codes) = distinct_if_few(values, extent.interval.bits() as usize) else {
        return Vec::new();
    };

    // Codes in the order of their values keep a smooth table smooth.
    let mut palette: Vec<i64> = codes.keys().copied().collect();
    palette.sort_unstable();
    codes.extend(palette.iter().copied().zip(0..));
    let coded: Vec<i64> = values.iter().map(|value| codes[value]).collect();

    let search =
        search.without(LayoutKind::Palette).without(LayoutKind::Ramp).without(LayoutKind::Symmetry);
    let parts = [search.plans(&Arc::new(coded)), search.deeper().plans(&Arc::new(palette))];
    search.compose(&extent, parts, |[codes, palette]| Palette { codes, palette })
}

/// A map with the distinct values as its keys, for the caller to put codes in. `None` as soon as
/// they are too many for codes to beat fields of `width` bits.
fn distinct_if_few(values: &Values, width: usize) -> Option<FxHashMap<i64, i64>> {
    let mut distinct: FxHashMap<i64, i64> = FxHashMap::default();
    for run in values.chunk_by(i64::eq) {
        distinct.insert(run[0], 0);
        let code_width = bits_for(distinct.len() as u64 - 1) as usize;
        if code_width * values.len() + width * distinct.len() >= width * values.len() {
            return None;
        }
    }
    Some(distinct)
}

impl Layout for Palette {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!("Each of the {} is a short code, which picks from a palette.", role.plural())
        });
        let code = self.codes.item(
            body,
            role.part("codes", "code", "the place in the palette of each of the {}"),
            &at[0],
        );
        self.palette.item(body, role.part("palette", role.item, "the distinct {}"), code)
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "palette({}, {})", self.codes, self.palette)
    }
}
