//! For smooth curves: a polynomial for each piece. With residuals it is lossless.

mod forecast;
mod horner;
mod least_squares;
mod lossless;
mod partition;

use std::fmt;
use std::sync::Arc;

pub(super) use horner::{HornerFormat, HornerIntervals, MOST_DEGREE, Product, Terms};
pub(super) use lossless::plans;
pub(super) use partition::{Partition, UniformPartition, piece_and_x};

use super::Plan;
use super::exact::columns::Columns;
use super::plan::Layout;
use crate::program::{Body, Expr, Interval, Role};

const TERM_ROLES: Terms<(&str, &str, &str)> = [
    ("constants", "c0", "the constant term of each piece of the {}"),
    ("slopes", "c1", "the linear term of each piece of the {}"),
    ("squares", "c2", "the square term of each piece of the {}"),
    ("cubes", "c3", "the cubic term of each piece of the {}"),
    ("quartics", "c4", "the quartic term of each piece of the {}"),
];

const DEGREE_NAMES: Terms<&str> = ["level", "line", "quadratic", "cubic", "quartic"];

pub(super) struct Pieces {
    pub partition: Arc<dyn Partition>,
    pub format: HornerFormat,
    pub intervals: HornerIntervals,
    /// The terms from the constant up. Then, if pieces differ in length and the partition does not
    /// see to that, the shift that stretches each one's places.
    pub columns: Columns,
    pub residuals: Option<Plan>,
}

impl Layout for Pieces {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let HornerFormat { degree, x_bits, .. } = self.format;
        body.explain(|| {
            let (pieces, curve) = (self.partition.description(), DEGREE_NAMES[degree]);
            let rest = self.residuals.as_ref().map_or("", |_| ", plus a residual for each entry");
            format!("The {} are cut into {pieces}, each a {curve}{rest}.", role.name)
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
