//! A straightened getter cut into stages, each of which is a loop over many lookups.
//!
//! A stage either reads or computes. Compilers make vector code of one that computes, and in one that
//! reads no load waits for another, so the processor has many under way at once.

use super::{Expr, Function, IntType, Node, Statement};

/// How many lookups take each stage together.
pub(crate) const LANES: usize = 128;

pub(crate) struct Stages {
    /// The last one gives the answer.
    pub all: Vec<Stage>,
    /// The arrays that carry values from stage to stage, each named after its first variable.
    pub carriers: Vec<(&'static str, IntType)>,
}

#[derive(Default)]
pub(crate) struct Stage {
    /// The variables that it needs, each with its carrier. A parameter may have none.
    pub takes: Vec<(usize, Option<usize>)>,
    pub statements: Vec<Statement>,
    /// The variables that later stages need, each with its carrier.
    pub gives: Vec<(usize, usize)>,
}

/// One variable's definition.
struct Step<'a> {
    variable: usize,
    value: &'a Expr,
    operands: Vec<usize>,
    is_read: bool,
}

impl Stages {
    pub fn of(function: &Function) -> Self {
        let steps: Vec<Step<'_>> = function.block.statements.iter().filter_map(Step::of).collect();
        let answered: Vec<usize> = operands(&function.block.result);
        let (stage_of, last) = schedule(function, &steps, &answered);

        let mut all: Vec<Stage> = (0..=last).map(|_| Stage::default()).collect();
        let mut needs: Vec<Vec<usize>> = vec![Vec::new(); last + 1];
        for step in &steps {
            let stage: usize = stage_of[step.variable];
            all[stage].statements.push(Statement::Let(step.variable, step.value.clone()));
            needs[stage].extend(&step.operands);
        }
        needs[last].extend(answered);
        let mut stages = Self { all, carriers: Vec::new() };
        stages.carry(function, &stage_of, &needs);
        let answering: Option<Stage> = stages.all.pop();
        stages.all.retain(|stage| !stage.gives.is_empty());
        stages.all.extend(answering);
        stages
    }

    /// Gives a carrier to each variable that outlives its stage. One of the same name and type is
    /// used again once it is free.
    fn carry(&mut self, function: &Function, stage_of: &[usize], needs: &[Vec<usize>]) {
        let last: usize = self.all.len() - 1;
        let mut variables: Vec<usize> = (0..function.variables.len()).collect();
        variables.sort_by_key(|&variable| stage_of[variable]);
        let mut busy_until: Vec<usize> = Vec::new();
        for variable in variables {
            let (own, is_parameter) = (stage_of[variable], variable < function.arity);
            let mut users: Vec<usize> =
                (own..=last).filter(|&stage| needs[stage].contains(&variable)).collect();
            if is_parameter {
                // The stage that writes the answers reads no keys, or compilers would have to
                // allow for the two overlapping.
                let is_carried: bool = last > 0 && users.last() == Some(&last);
                users.truncate(users.len() - usize::from(is_carried));
                users.extend((is_carried && users.first() != Some(&0)).then_some(0));
                users.iter().for_each(|&stage| self.all[stage].takes.push((variable, None)));
                users = Vec::from_iter(is_carried.then_some(last));
            }
            users.retain(|&stage| stage > own);
            let Some(&last_user) = users.last() else { continue };
            let kind: (&str, IntType) = function.variables[variable];
            let is_free = |&one: &usize| self.carriers[one] == kind && busy_until[one] <= own;
            let carrier: usize = (0..self.carriers.len()).find(is_free).unwrap_or_else(|| {
                self.carriers.push(kind);
                self.carriers.len() - 1
            });
            busy_until.resize(self.carriers.len(), 0);
            busy_until[carrier] = last_user;
            self.all[own].gives.push((variable, carrier));
            users.iter().for_each(|&stage| self.all[stage].takes.push((variable, Some(carrier))));
        }
    }
}

/// The stage of each variable, and that of the answer. Odd stages read. A read comes as early as it
/// can, and any other step as late, which leaves the least to carry.
fn schedule(function: &Function, steps: &[Step<'_>], answered: &[usize]) -> (Vec<usize>, usize) {
    let mut stage_of: Vec<usize> = vec![0; function.variables.len()];
    let latest = |stage_of: &[usize], variables: &[usize]| {
        variables.iter().map(|&variable| stage_of[variable]).max().unwrap_or(0)
    };
    for step in steps {
        let ready: usize = latest(&stage_of, &step.operands);
        stage_of[step.variable] = match step.is_read {
            true => (ready + 1) | 1,
            false => ready.next_multiple_of(2),
        };
    }
    let is_only_read = |number: &Expr| number.before_cast().as_variable().is_some();
    let last: usize = match (&*function.block.result.node, latest(&stage_of, answered)) {
        (Node::Answer(numbers), ready) if numbers.iter().all(is_only_read) => ready,
        (_, ready) => ready.next_multiple_of(2),
    };

    let mut first_use: Vec<usize> = vec![last; stage_of.len()];
    for step in steps.iter().rev() {
        if !step.is_read {
            stage_of[step.variable] = first_use[step.variable] & !1;
        }
        for &operand in &step.operands {
            first_use[operand] = first_use[operand].min(stage_of[step.variable]);
        }
    }
    (stage_of, last)
}

impl<'a> Step<'a> {
    fn of(statement: &'a Statement) -> Option<Self> {
        let Statement::Let(variable, value) = statement else { return None };
        let operands: Vec<usize> = operands(value);
        let is_read: bool =
            matches!(*value.before_cast().node, Node::Read(..)) && !operands.is_empty();
        Some(Self { variable: *variable, value, operands, is_read })
    }
}

fn operands(value: &Expr) -> Vec<usize> {
    let mut variables: Vec<usize> = Vec::new();
    value.walk(&mut |expr| variables.extend(expr.as_variable()));
    variables
}
