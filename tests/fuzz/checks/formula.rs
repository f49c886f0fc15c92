//! Properties of the formula parser, on any text.
//!
//! - An error has a reason, and its place is within the text.
//! - Putting a formula in brackets and blanks does not change its values. It may only take the
//!   formula past a limit on length or depth.
//! - A formula's Taylor model over a box encloses its values there. The proofs over ranges and on
//!   boxes depend on that.

use dabiao_codegen::builder::{
    EXACT_UP_TO, Expression, ModelledFormula, RealSurface, TaylorModel, parse,
};

const VARIABLES: [&str; 2] = ["x", "y"];
/// The values of x and y at which two formulas are compared.
const POINTS: [[f64; 2]; 4] = [[0.0, 0.0], [1.0, -1.0], [-7.0, 3.0], [EXACT_UP_TO, 255.0]];

/// Asserts that the formula's value at each whole pair of a few small boxes lies within the bounds
/// of its Taylor model, wherever it has a model.
fn assert_is_enclosed(formula: &Expression) {
    let function = ModelledFormula { expression: formula.clone(), is_whole: true };
    for [rows, columns] in [[(-9, 7), (2, 5)], [(1, 17), (-2, 1)], [(1000, 1016), (300, 303)]] {
        let model: TaylorModel = function.over([
            TaylorModel::line(rows.0.into(), rows.1.into()),
            TaylorModel::second_line(columns.0.into(), columns.1.into()),
        ]);
        let [least, most] = model.range();
        let mut pairs =
            (rows.0..=rows.1).flat_map(|x| (columns.0..=columns.1).map(move |y| [x, y]));
        let is_within = |pair: [i32; 2]| (least..=most).contains(&function.at(pair.map(f64::from)));
        assert!(!model.is_known() || pairs.all(is_within));
    }
}

pub fn check(text: &str) {
    parse::formula(text, &VARIABLES).iter().for_each(assert_is_enclosed);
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
