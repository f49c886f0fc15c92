//! Loop fission: cuts a [branch-free](super::branch_free) getter into stages, each of which is a
//! loop over a block of lookups.
//!
//! One loop that both computes and reads at computed indices is hard for a compiler to vectorise.
//! So the two kinds of work are put in alternate stages. Compilers make vector code of a stage that
//! only computes. In a stage that reads, no load waits for another, so the processor has many under
//! way at once. A value that a later stage needs is kept in a temporary array, with an element for
//! each lookup, which is known as scalar expansion.
//!
//! ```text
//! stage 0, computes    for each k:  index[k] = (keys[k] * 5 + 3) >> 4
//! stage 1, reads       for each k:  value[k] = values#0[index[k]]
//! stage 2, computes    for each k:  out[k] = value[k] * 3 + 1
//! ```
//!
//! [`schedule`] gives each variable its stage, [`fuse_light_stages`] undoes the cuts that would not
//! pay, and [`Stages::assign_temporaries`] allots the arrays. The cost model prices the stages, and
//! the printers for C and Rust write their loops. This pass is tested, and not proved.

use super::{Expr, Function, IntType, Node, Program, Statement};

/// How many lookups take each stage together.
pub(crate) const LANES: usize = 128;

/// A stage with at most this many operations is fused with the reads after it. They take less time
/// there than their values would take to store and load again.
const MAX_LIGHT_OPERATIONS: usize = 2;

/// An array up to this size is taken to be in the cache, so a read of it is over too soon to be
/// worth a stage.
const CACHED_BYTES: usize = 32 << 10;

/// A branch-free getter as a sequence of loops.
pub(crate) struct Stages {
    /// The stages in order. The last one gives the answer.
    pub all: Vec<Stage>,
    /// The temporary arrays that carry values from stage to stage, each with the name and the type
    /// of the variables that it holds.
    pub temporaries: Vec<(&'static str, IntType)>,
}

/// The body of one loop.
#[derive(Default)]
pub(crate) struct Stage {
    /// The variables that it needs from outside, each with the index of its temporary array. `None`
    /// stands for a parameter that is read from the caller's keys.
    pub inputs: Vec<(usize, Option<usize>)>,
    pub statements: Vec<Statement>,
    /// The variables that later stages need, each with the index of its temporary array.
    pub outputs: Vec<(usize, usize)>,
    /// Whether it reads one of the program's arrays at a variable index.
    pub has_reads: bool,
}

/// One variable's definition.
struct VariableDefinition<'a> {
    variable: usize,
    value: &'a Expr,
    /// The variables that the value uses.
    operands: Vec<usize>,
    /// The size of the array, if it is a read at a variable index.
    bytes_read_from: Option<usize>,
}

impl Stages {
    /// Cuts up the function of a branch-free getter.
    pub fn of(program: &Program, function: &Function) -> Self {
        let lets = function.block.statements.iter().filter_map(Statement::as_let);
        let definitions: Vec<VariableDefinition<'_>> = lets
            .map(|(variable, value)| VariableDefinition::new(program, variable, value))
            .collect();
        let in_answer: Vec<usize> = operands(&function.block.result);
        let (mut stage_of, last) = schedule(function, &definitions, &in_answer);
        fuse_light_stages(&definitions, &mut stage_of, last);

        let mut all: Vec<Stage> = (0..=last).map(|_| Stage::default()).collect();
        let mut needs: Vec<Vec<usize>> = vec![Vec::new(); last + 1];
        for definition in &definitions {
            let stage: usize = stage_of[definition.variable];
            let statement = Statement::Let(definition.variable, definition.value.clone());
            all[stage].statements.push(statement);
            all[stage].has_reads |= definition.is_read();
            needs[stage].extend(&definition.operands);
        }
        needs[last].extend(in_answer);
        let mut stages = Self { all, temporaries: Vec::new() };
        stages.assign_temporaries(function, &stage_of, &needs);
        // A stage whose values no other needs is dropped, unless it gives the answer.
        let answering: Option<Stage> = stages.all.pop();
        stages.all.retain(|stage| !stage.outputs.is_empty());
        stages.all.extend(answering);
        stages
    }

    /// Gives a temporary array to each variable that outlives its stage. As in linear-scan register
    /// allocation, an array of the same name and type is used again once it is free.
    ///
    /// `needs` has, for each stage, the variables that it uses.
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
                // The stage that writes the answers reads no keys, or compilers would have to allow
                // for the two overlapping. If it needs one, stage 0 copies that key into a
                // temporary array.
                let is_carried: bool = last > 0 && users.last() == Some(&last);
                users.truncate(users.len() - usize::from(is_carried));
                users.extend((is_carried && users.first() != Some(&0)).then_some(0));
                users.iter().for_each(|&stage| self.all[stage].inputs.push((variable, None)));
                users = Vec::from_iter(is_carried.then_some(last));
            }
            users.retain(|&stage| stage > own);
            let Some(&last_user) = users.last() else { continue };
            let kind: (&str, IntType) = function.variables[variable];
            let is_free = |&one: &usize| self.temporaries[one] == kind && busy_until[one] <= own;
            let temporary: usize = (0..self.temporaries.len()).find(is_free).unwrap_or_else(|| {
                self.temporaries.push(kind);
                self.temporaries.len() - 1
            });
            busy_until.resize(self.temporaries.len(), 0);
            busy_until[temporary] = last_user;
            self.all[own].outputs.push((variable, temporary));
            users
                .iter()
                .for_each(|&stage| self.all[stage].inputs.push((variable, Some(temporary))));
        }
    }
}

/// Returns the stage of each variable, and that of the answer. Odd stages read, and even ones
/// compute.
///
/// A forward pass puts every step as early as it can come. A backward pass then moves each step but
/// the reads as late as it can come, which leaves the least to carry between stages.
fn schedule(
    function: &Function,
    definitions: &[VariableDefinition<'_>],
    in_answer: &[usize],
) -> (Vec<usize>, usize) {
    let mut stage_of: Vec<usize> = vec![0; function.variables.len()];
    let latest = |stage_of: &[usize], variables: &[usize]| {
        variables.iter().map(|&variable| stage_of[variable]).max().unwrap_or(0)
    };
    for definition in definitions {
        let ready: usize = latest(&stage_of, &definition.operands);
        stage_of[definition.variable] = match definition.is_read() {
            // The first odd stage after all its operands.
            true => (ready + 1) | 1,
            false => ready.next_multiple_of(2),
        };
    }
    // An answer that needs no computing can be written by the stage that has its numbers.
    let is_only_read = |number: &Expr| number.before_cast().as_variable().is_some();
    let last: usize = match (&*function.block.result.node, latest(&stage_of, in_answer)) {
        (Node::Answer(numbers), ready) if numbers.iter().all(is_only_read) => ready,
        (_, ready) => ready.next_multiple_of(2),
    };

    let mut first_use: Vec<usize> = vec![last; stage_of.len()];
    for definition in definitions.iter().rev() {
        if !definition.is_read() {
            // The last even stage that is not after its first use.
            stage_of[definition.variable] = first_use[definition.variable] & !1;
        }
        for &operand in &definition.operands {
            first_use[operand] = first_use[operand].min(stage_of[definition.variable]);
        }
    }
    (stage_of, last)
}

/// Loop fusion: moves a computing stage with hardly any work into the reading stage after it. The
/// reading stage before it moves there too, if all its arrays are small.
fn fuse_light_stages(definitions: &[VariableDefinition<'_>], stage_of: &mut [usize], last: usize) {
    for reading in (1..=last).step_by(2) {
        let definitions_in = |stage: Option<usize>| -> Vec<&VariableDefinition<'_>> {
            definitions.iter().filter(|one| Some(stage_of[one.variable]) == stage).collect()
        };
        let (mut moved, earlier) =
            (definitions_in(Some(reading - 1)), definitions_in(reading.checked_sub(2)));
        let work: usize = moved.iter().map(|definition| definition.operations()).sum();
        if work > MAX_LIGHT_OPERATIONS {
            continue;
        }
        if earlier.iter().all(|definition| definition.bytes_read_from <= Some(CACHED_BYTES)) {
            moved.extend(earlier);
        }
        moved.iter().for_each(|definition| stage_of[definition.variable] = reading);
    }
}

impl<'a> VariableDefinition<'a> {
    fn is_read(&self) -> bool {
        self.bytes_read_from.is_some()
    }

    /// How much work the definition is. A choice counts as too much for a light stage, since
    /// outside vector code it may become a branch.
    fn operations(&self) -> usize {
        let mut count: usize = 0;
        self.value.walk(&mut |expr| match *expr.node {
            Node::Binary { .. } => count += 1,
            Node::Select(..) => count += MAX_LIGHT_OPERATIONS + 1,
            _ => {}
        });
        count
    }

    fn new(program: &Program, variable: usize, value: &'a Expr) -> Self {
        let operands: Vec<usize> = operands(value);
        let bytes_read_from: Option<usize> = match *value.before_cast().node {
            Node::Read(array, _) if !operands.is_empty() => Some(program.array(array).bytes()),
            _ => None,
        };
        Self { variable, value, operands, bytes_read_from }
    }
}

/// The variables that an expression uses, with repeats.
fn operands(value: &Expr) -> Vec<usize> {
    let mut variables: Vec<usize> = Vec::new();
    value.walk(&mut |expr| variables.extend(expr.as_variable()));
    variables
}
