//! Piecewise polynomials in fixed point: the layout for smooth curves.
//!
//! A lookup finds its piece and how far along it the index lies, reads that piece's terms, and
//! evaluates them by Horner's rule. If a residual is stored for each entry, the result is exact:
//!
//! ```text
//! values                        10   13   15   19
//! the line 9 + (12·t >> 2)       9   12   15   18      for t from 0 to 3
//! residuals                      1    1    0    1      one bit each
//! ```
//!
//! Two searches end in this layout. `layout::approximate` fits pieces to error bounds, and stores
//! no residuals. The lossless search is here.
//!
//! | file | job | used by |
//! |---|---|---|
//! | [`partition`] | Finds the piece, and x within it. | both |
//! | [`horner`] | Evaluates a polynomial in fixed point. | both |
//! | [`lossless`] | Proposes the plans with residuals. | lossless |
//! | [`forecast`] | Picks the lengths and degrees that are worth a full fit. | lossless |
//! | [`least_squares`] | Fits whole terms to one piece. | lossless |

mod forecast;
mod horner;
mod least_squares;
mod lossless;
mod partition;

use std::fmt;
use std::sync::Arc;

pub(super) use horner::{HornerFormat, HornerIntervals, MAX_DEGREE, Product, Terms};
pub(super) use lossless::plans;
pub(super) use partition::{Partition, UniformPartition, piece_and_x};

use super::Plan;
use super::exact::columns::ColumnStore;
use super::plan::Layout;
use crate::program::{Body, Expr, Interval, Role};

/// For each power, what generated code calls its array and its variable, and the array's comment.
const TERM_ROLES: Terms<(&str, &str, &str)> = [
    ("constants", "c0", "the constant term of each piece of the {}"),
    ("slopes", "c1", "the linear term of each piece of the {}"),
    ("squares", "c2", "the square term of each piece of the {}"),
    ("cubes", "c3", "the cubic term of each piece of the {}"),
    ("quartics", "c4", "the quartic term of each piece of the {}"),
];

/// What reports call a polynomial of each degree. Comments call the first a constant.
const DEGREE_NAMES: Terms<&str> = ["level", "line", "quadratic", "cubic", "quartic"];

/// The layout: a partition into pieces, and a polynomial for each.
pub(super) struct Pieces {
    pub partition: Arc<dyn Partition>,
    pub format: HornerFormat,
    pub intervals: HornerIntervals,
    /// A row for each piece, with its terms from the constant up. If pieces differ in length and
    /// the partition does not see to that, a last column has the shift that stretches each one's x.
    pub columns: ColumnStore,
    /// What each entry adds to its piece's polynomial, if the layout is lossless.
    pub residuals: Option<Plan>,
}

impl Layout for Pieces {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let HornerFormat { degree, x_bits, .. } = self.format;
        body.explain(|| {
            let curve: &str = if degree == 0 { "constant" } else { DEGREE_NAMES[degree] };
            // Residuals that are all equal are folded into the steps, and are never read.
            let varies = |plan: &Plan| plan.extent().interval.count() > 1;
            let has_residuals: bool = self.residuals.as_ref().is_some_and(varies);
            let rest: &str =
                if has_residuals { ", plus a stored residual for each entry" } else { "" };
            let name: String = role.plural();
            match self.partition.has_one_piece(at) {
                true => format!("The {name} are computed as one {curve}{rest}."),
                false => {
                    let pieces: String = self.partition.description();
                    format!("The {name} are cut into {pieces}, each a {curve}{rest}.")
                }
            }
        });
        let at: Vec<Expr> = at.iter().map(|index| body.bind("index", index.clone())).collect();
        let [piece, mut along] = self.partition.locate(body, role, &at, x_bits);
        let piece = body.bind("piece", piece);
        let joined = role.part("pieces", "terms", "for each piece of the {}, terms in bit fields");
        let mut row = self.columns.row(piece, joined);
        if self.columns.len() > degree + 1 {
            let about = "the shift that gives each piece of the {} the same length";
            let stretch = row.get(body, degree + 1, role.part("stretches", "stretch", about));
            along = along.shifted_left_within(stretch, Interval::new(0, (1_i128 << x_bits) - 1));
        }
        let along = body.bind("along", along);
        let on_curve = self.format.write(body, &along, &self.intervals, |body, power| {
            let (name, item, about) = TERM_ROLES[power];
            row.get(body, power, role.part(name, item, about))
        });
        let Some(residuals) = &self.residuals else { return on_curve };
        let about = "how far each of the {} lies above its piece's curve";
        on_curve + residuals.item(body, role.part("residuals", "residual", about), &at[0])
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = DEGREE_NAMES[self.format.degree];
        write!(formatter, "{name}s/{}({}", self.partition, self.columns)?;
        self.residuals.iter().try_for_each(|residuals| write!(formatter, ", {residuals}"))?;
        formatter.write_str(")")
    }
}
