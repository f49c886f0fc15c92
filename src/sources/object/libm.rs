//! Finds the functions of libm in an image that `dabiao-gen math` can replace, with their sizes.
//!
//! Most of a function's bytes are in private routines and tables. A library seldom has debug
//! information, so those are known by the names that fdlibm and Arm's optimised routines give them,
//! from which newlib, picolibc and musl all descend.

use std::collections::{BTreeMap, BTreeSet};

use dabiao_codegen::MathFunction;

use super::symbols::{SymbolTable, without_suffix};

/// What may stand before a function's name in that of its private routine.
const PREFIXES: [&str; 4] = ["", "_", "__ieee754_", "__kernel_"];

/// The routines and tables that several functions share, without their leading underscores.
const SHARED: &str = "ieee754_rem_pio2f kernel_rem_pio2f rem_pio2f two_over_pi npio2_hw PIo2 init_jk \
    sindf cosdf tandf inv_pio4 sincosf_table exp2f_data logf_data log2f_data powf_log2_data \
    math_oflowf math_uflowf math_may_uflowf math_divzerof math_invalidf xflowf with_errnof";

/// The replaceable functions of libm that an image has.
#[derive(Default)]
pub(crate) struct LinkedLibm {
    /// The bytes of each, with those of its own routines.
    pub functions: BTreeMap<MathFunction, u64>,
    /// The bytes of what they share.
    pub shared_bytes: u64,
}

impl LinkedLibm {
    /// Whether a name is that of a routine or a table which libm's functions share.
    pub fn has_private(name: &str) -> bool {
        SHARED.split(' ').any(|one| one == name.trim_start_matches('_'))
    }

    /// `generated` names the functions that are Dabiao's already.
    pub(super) fn of(symbols: &SymbolTable<'_>, generated: &BTreeSet<String>) -> Self {
        let (mut libm, mut counted) = (Self::default(), BTreeSet::new());
        for (location, symbol) in symbols.sized() {
            let name: &str = without_suffix(symbol.name);
            let is_its = |function: &MathFunction| {
                let prefix: Option<&str> = name.strip_suffix(function.name());
                symbol.is_code && prefix.is_some_and(|prefix| PREFIXES.contains(&prefix))
            };
            let function: Option<MathFunction> = MathFunction::all().find(is_its);
            // A routine may have two names.
            if (function.is_none() && !Self::has_private(name))
                || generated.contains(name)
                || !counted.insert(location)
            {
                continue;
            }
            let bytes: &mut u64 = match function {
                Some(function) => libm.functions.entry(function).or_default(),
                None => &mut libm.shared_bytes,
            };
            *bytes = bytes.saturating_add(symbol.size);
        }
        // A routine that is left without its function serves another, as a cosine does a sine.
        let is_called =
            |function: &MathFunction| symbols.sized().any(|(_, one)| one.name == function.name());
        for function in MathFunction::all().filter(|function| !is_called(function)) {
            let bytes: u64 = libm.functions.remove(&function).unwrap_or(0);
            libm.shared_bytes = libm.shared_bytes.saturating_add(bytes);
        }
        libm
    }
}
