//! A way to store a whole table: a plan for each column, and perhaps one for a row that they share.

use std::fmt;

use super::curve::Audit;
use super::{Indices, Table};
use crate::emit::Front;
use crate::layout::Plan;
use crate::program::{
    Body, Cases, Claim, Entry, Expr, Interval, Output, Parameter, Program, Role, RowFinder,
    Stretch, Verified,
};
use crate::{Accuracy, Error, Lookup, Target};

const ROWS: Role = Role::new("rows", "row", "the numbers of the rows");

#[derive(Clone)]
pub(crate) struct Scheme {
    pub row: Option<Plan>,
    /// The row of a key for which there is nothing to return.
    pub absent: Option<i64>,
    pub columns: Vec<Stored>,
}

/// Where a column's value comes from.
#[derive(Clone)]
pub(crate) enum Stored {
    AtIndices(Plan),
    AtRow(Plan),
    /// The row is the value.
    AsRow,
}

impl Scheme {
    pub fn apart(plans: Vec<Plan>) -> Self {
        Self {
            row: None,
            absent: None,
            columns: plans.into_iter().map(Stored::AtIndices).collect(),
        }
    }

    fn is_row_the_value(&self) -> bool {
        matches!(self.columns[..], [Stored::AsRow])
    }
}

impl Table {
    pub(super) fn entry(&self, program: &mut Program, scheme: &Scheme) -> Entry {
        let parameters: &[Parameter] = self.indices.parameters();
        let (intervals, is_sparse) =
            (Parameter::intervals(parameters), matches!(self.indices, Indices::Sparse(_)));
        let at_indices = |body: &mut Body<'_>, plan: &Plan, role: Role, indices: &[Expr]| {
            let from_zero = |index: &Expr| index - if is_sparse { 0 } else { index.interval.least };
            plan.value(body, role, &indices.iter().map(from_zero).collect::<Vec<Expr>>())
        };
        let row = scheme.row.as_ref().map(|plan| {
            let role = if scheme.is_row_the_value() { Role::VALUES } else { ROWS };
            let function =
                program.function(&intervals, |body, indices| at_indices(body, plan, role, indices));
            // Where no key is missing, the test for that is left out.
            let can_be_found = |absent: &i128| function.block.result.ty.interval().has(*absent);
            let absent = scheme.absent.map(i128::from).filter(can_be_found);
            RowFinder { function, absent }
        });
        let mut outputs: Vec<Output> = Vec::new();
        for (column, stored) in self.columns.iter().zip(&scheme.columns) {
            let function = match (stored, &row) {
                (Stored::AtIndices(plan), _) => program.function(&intervals, |body, indices| {
                    at_indices(body, plan, Role::VALUES, indices) + column.origin()
                }),
                (Stored::AtRow(plan), _) => {
                    program.function(&[("row", Interval::below(plan.length()))], |body, row| {
                        body.explain(|| "Fields that go together are read at one row.".to_owned());
                        plan.value(body, Role::VALUES, row)
                    })
                }
                (Stored::AsRow, row) => {
                    let rows = row
                        .as_ref()
                        .map_or(Interval::only(0), |row| row.function.block.result.ty.interval());
                    program.function(&[("row", rows)], |_, row| row[0].clone())
                }
            };
            let takes_row = !matches!(stored, Stored::AtIndices(_));
            outputs.push(Output { scalar: column.scalar, function, takes_row });
        }
        let place = if is_sparse { "for this key" } else { "at these indices" };
        Entry {
            suffix: "get",
            summary: format!("The entry of the table `{}` {place}.", self.name),
            parameters: parameters.to_vec(),
            row,
            outputs,
            returned: self.returned.clone(),
        }
    }

    pub(crate) fn lookup(&self, scheme: &Scheme, target: Target) -> Result<Lookup, Error> {
        let mut program = Program::new(target.narrowest());
        let entry = self.entry(&mut program, scheme);
        let mut audits: Vec<Option<Audit<'_>>> =
            self.columns.iter().map(|column| column.curve.as_deref().map(Audit::new)).collect();
        let (cases, entries) = self.cases();
        let judge = |number: usize, _: &[i128], outputs: &[i128]| {
            let Some(at) = entries.as_ref().map_or(Some(number), |entries| entries[number]) else {
                let defaults = self.columns.iter().filter_map(|one| Some(one.result(one.default?)));
                return defaults.eq(outputs.iter().copied());
            };
            let mut results = self.columns.iter().zip(&mut audits).zip(outputs);
            outputs.len() == self.columns.len()
                && results.all(|((column, audit), &result)| match audit {
                    Some(audit) => audit.accepts(at, result, column.matters_at(at)),
                    None => result == column.result(column.values[at]) || !column.matters_at(at),
                })
        };
        let verified =
            Verified::new(program, vec![Claim { entry, judge: Box::new(judge), cases }])?;
        let accuracy = audits.into_iter().flatten().map(Audit::accuracy).reduce(Accuracy::worse);
        Ok(Lookup::new(self.name.clone(), verified, target, Front::Entries).with_accuracy(accuracy))
    }

    /// For a map, also the entry of each stretch of keys, if it has one.
    fn cases(&self) -> (Cases, Option<Vec<Option<usize>>>) {
        let Indices::Sparse(runs) = &self.indices else { return (Cases::All, None) };
        let (mut stretches, mut entries) = (Vec::<Stretch>::new(), Vec::<Option<usize>>::new());
        let mut add = |keys: Interval, entry: Option<usize>| {
            if keys.least <= keys.most {
                stretches.push(Stretch {
                    keys,
                    is_listed: entry.is_some_and(|at| !self.is_default(at)),
                });
                entries.push(entry);
            }
        };
        let Interval { least: mut next, most: last } = runs.parameter.interval;
        for (entry, &keys) in runs.keys.iter().enumerate() {
            add(Interval::new(next, keys.least - 1), None);
            add(keys, Some(entry));
            next = keys.most + 1;
        }
        add(Interval::new(next, last), None);
        (Cases::Keys(stretches), Some(entries))
    }

    /// Whether an entry of a map might as well not be there.
    pub(super) fn is_default(&self, entry: usize) -> bool {
        self.columns.iter().all(|column| column.default == Some(column.values[entry]))
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let describe = |stored: &Stored| match stored {
            Stored::AtIndices(plan) => Some(plan.to_string()),
            Stored::AtRow(plan) => Some(format!("{plan} at row")),
            Stored::AsRow => None,
        };
        let parts: Vec<String> = self
            .row
            .iter()
            .map(Plan::to_string)
            .chain(self.columns.iter().filter_map(describe))
            .collect();
        formatter.write_str(&parts.join("; "))
    }
}
