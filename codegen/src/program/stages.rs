//! A straightened getter cut into stages, each of which is a loop over many lookups.
//!
//! Compilers make vector code of a stage that only computes. In one that reads, no load from memory
//! waits for another, so the processor has many under way at once.

use super::{Expr, Function, IntType, Node, Program, Statement};

/// How many lookups take each stage together.
pub(crate) const LANES: usize = 128;

/// So few operations take less time among the reads than they would to carry to a stage and back.
const MOST_LIGHT_OPERATIONS: usize = 2;

/// A read of an array up to this size is over too soon to be worth a stage.
const CACHED_BYTES: usize = 32 << 10;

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
    pub has_reads: bool,
}

/// One variable's definition.
struct Definition<'a> {
    variable: usize,
    value: &'a Expr,
    operands: Vec<usize>,
    /// The size of the array, if it is a read at a variable index.
    bytes_read_from: Option<usize>,
}

impl Stages {
    pub fn of(program: &Program, function: &Function) -> Self {
        let definitions: Vec<Definition<'_>> = function
            .block
            .statements
            .iter()
            .filter_map(|one| Definition::of(program, one))
            .collect();
        let in_answer: Vec<usize> = operands(&function.block.result);
        let (mut stage_of, last) = schedule(function, &definitions, &in_answer);
        fuse_light_stages(&definitions, &mut stage_of, last);

        let mut all: Vec<Stage> = (0..=last).map(|_| Stage::default()).collect();
        let mut needs: Vec<Vec<usize>> = vec![Vec::new(); last + 1];
        for definition in &definitions {
            let stage: usize = stage_of[definition.variable];
            all[stage]
                .statements
                .push(Statement::Let(definition.variable, definition.value.clone()));
            all[stage].has_reads |= definition.is_read();
            needs[stage].extend(&definition.operands);
        }
        needs[last].extend(in_answer);
        let mut stages = Self { all, carriers: Vec::new() };
        stages.assign_temporaries(function, &stage_of, &needs);
        let answering: Option<Stage> = stages.all.pop();
        stages.all.retain(|stage| !stage.gives.is_empty());
        stages.all.extend(answering);
        stages
    }

    /// Gives a carrier to each variable that outlives its stage. One of the same name and type is
    /// used again once it is free.
    fn assign_temporaries(
        &mut self,
        function: &Function,
        stage_of: &[usize],
        needs: &[Vec<usize>],
    ) {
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
            let temporary: usize = (0..self.carriers.len()).find(is_free).unwrap_or_else(|| {
                self.carriers.push(kind);
                self.carriers.len() - 1
            });
            busy_until.resize(self.carriers.len(), 0);
            busy_until[temporary] = last_user;
            self.all[own].gives.push((variable, temporary));
            users.iter().for_each(|&stage| self.all[stage].takes.push((variable, Some(temporary))));
        }
    }
}

/// The stage of each variable, and that of the answer. Odd stages read. A read comes as early as it
/// can, and any other step as late, which leaves the least to carry.
fn schedule(
    function: &Function,
    definitions: &[Definition<'_>],
    in_answer: &[usize],
) -> (Vec<usize>, usize) {
    let mut stage_of: Vec<usize> = vec![0; function.variables.len()];
    let latest = |stage_of: &[usize], variables: &[usize]| {
        variables.iter().map(|&variable| stage_of[variable]).max().unwrap_or(0)
    };
    for definition in definitions {
        let ready: usize = latest(&stage_of, &definition.operands);
        stage_of[definition.variable] = match definition.is_read() {
            true => (ready + 1) | 1,
            false => ready.next_multiple_of(2),
        };
    }
    let is_only_read = |number: &Expr| number.before_cast().as_variable().is_some();
    let last: usize = match (&*function.block.result.node, latest(&stage_of, in_answer)) {
        (Node::Answer(numbers), ready) if numbers.iter().all(is_only_read) => ready,
        (_, ready) => ready.next_multiple_of(2),
    };

    let mut first_use: Vec<usize> = vec![last; stage_of.len()];
    for definition in definitions.iter().rev() {
        if !definition.is_read() {
            stage_of[definition.variable] = first_use[definition.variable] & !1;
        }
        for &operand in &definition.operands {
            first_use[operand] = first_use[operand].min(stage_of[definition.variable]);
        }
    }
    (stage_of, last)
}

/// Moves a stage of hardly any work into the reads after it, and with it any quick reads before.
fn fuse_light_stages(definitions: &[Definition<'_>], stage_of: &mut [usize], last: usize) {
    for reading in (1..=last).step_by(2) {
        let definitions_in = |stage: Option<usize>| -> Vec<&Definition<'_>> {
            definitions
                .iter()
                .filter(|definition| Some(stage_of[definition.variable]) == stage)
                .collect()
        };
        let (mut moved, earlier) =
            (definitions_in(Some(reading - 1)), definitions_in(reading.checked_sub(2)));
        if moved.iter().map(|definition| definition.operations()).sum::<usize>()
            > MOST_LIGHT_OPERATIONS
        {
            continue;
        }
        if earlier.iter().all(|definition| definition.bytes_read_from <= Some(CACHED_BYTES)) {
            moved.extend(earlier);
        }
        moved.iter().for_each(|definition| stage_of[definition.variable] = reading);
    }
}

impl<'a> Definition<'a> {
    fn is_read(&self) -> bool {
        self.bytes_read_from.is_some()
    }

    /// A choice is never light, since outside vector code it may become a branch.
    fn operations(&self) -> usize {
        let mut count: usize = 0;
        self.value.walk(&mut |expr| match *expr.node {
            Node::Binary { .. } => count += 1,
            Node::Select(..) => count += MOST_LIGHT_OPERATIONS + 1,
            _ => {}
        });
        count
    }

    fn of(program: &Program, statement: &'a Statement) -> Option<Self> {
        let (variable, value): (usize, &Expr) = statement.as_let()?;
        let operands: Vec<usize> = operands(value);
        let bytes_read_from: Option<usize> = match *value.before_cast().node {
            Node::Read(array, _) if !operands.is_empty() => Some(program.array(array).bytes()),
            _ => None,
        };
        Some(Self { variable, value, operands, bytes_read_from })
    }
}

fn operands(value: &Expr) -> Vec<usize> {
    let mut variables: Vec<usize> = Vec::new();
    value.walk(&mut |expr| variables.extend(expr.as_variable()));
    variables
}
