//! Properties of the formula parser, on any text.
//!
//! - An error has a reason, and its place is within the text.
//! - Putting a formula in brackets and blanks does not change its values. It may only take the
//!   formula past a limit on length or depth.
//! - A formula's Taylor model over a range encloses its values there. The proof over ranges depends
//!   on that.

use dabiao_codegen::builder::{
    EXACT_UP_TO, Expression, RealFunction, TaylorModel, ModelledFormula, parse,
};

const VARIABLES: [&str; 2] = ["x", "y"];
/// The values of x and y at which two formulas are compared.
const POINTS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, -1.0], [-7.0, 3.0], [EXACT_UP_TO, 255.0]];

/// Asserts that the formula's value at each whole x of a few short ranges lies within the bounds of
/// its Taylor model, wherever it has a model.
fn assert_is_enclosed(formula: &Expression) {
    let function = ModelledFormula { expression: formula.clone(), is_whole: true };
    for (first, last) in [(-9, 7), (1, 17), (1000, 1016)] {
        let model: TaylorModel = function.over(TaylorModel::line(first.into(), last.into()));
        let [least, most] = model.range();
        let is_within = |x: i32| (least..=most).contains(&function.at(x.into()));
        assert!(!model.is_known() || (first..=last).all(is_within));
    }
}

pub fn check(text: &str) {
    parse::formula(text, &VARIABLES[..1]).iter().for_each(assert_is_enclosed);
    let bracketed = parse::formula(&format!(" ( {text} ) "), &VARIABLES);
    match (parse::formula(text, &VARIABLES), bracketed) {
        (Err(error), _) => {
            let reason: String = error.reason;
            assert!(error.place <= text.chars().count() && !reason.is_empty());
            assert!(!parse::is_name(text) || error.place == 0 || reason.contains("limit"));
        }
        (Ok(_), Err(error)) => assert!(error.reason.contains("limit")),
        (Ok(plain), Ok(bracketed)) => {
            for point in POINTS {
                let at = |formula: &Expression| formula.at(&point).map_err(|why| why.to_string());
                // A NaN equals nothing, so this also checks that `at` never returns one.
                assert_eq!(at(&plain), at(&bracketed));
            }
        }
    }
}
