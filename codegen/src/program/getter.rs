//! A lookup's public functions, from their typed arguments to the numbers that they return.

use super::{
    Block, Body, Coding, Expr, Function, IntType, Interval, Node, Program, Scalar, Statement,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub ty: IntType,
    /// The arguments that the table has entries for.
    pub domain: Interval,
}

#[derive(Clone, Debug)]
pub(crate) struct Getter {
    pub parameters: Vec<Parameter>,
    /// Its results are all [`Node::Answer`].
    pub function: Function,
    /// The public names under which that function is printed.
    pub signatures: Vec<Signature>,
    /// Whether each argument counts only modulo the length of its domain.
    pub wraps: bool,
    /// For a float, the one parameter is its pattern, and has its ranks as the domain.
    pub takes: Coding,
}

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    /// Follows the table's name in the function's.
    pub suffix: &'static str,
    /// A sentence each, the first of which sums the function up. `NAME` stands for the table's name.
    pub documentation: Vec<String>,
    /// Whether it returns a bare value. Its function must then refuse no value of its types.
    pub is_total: bool,
    /// Whether only the file's own code calls it.
    pub is_private: bool,
}

impl Signature {
    /// That of a public function which says whether it has found a value.
    pub fn new(suffix: &'static str, documentation: Vec<String>) -> Self {
        Self { suffix, documentation, is_total: false, is_private: false }
    }
}

impl Parameter {
    pub fn unsigned(name: &'static str, least: u32, most: u32) -> Self {
        Self { name, ty: IntType::unsigned(32), domain: Interval::new(least, most) }
    }

    /// The parameters of a helper that is given only arguments within their domains.
    pub fn domains(all: &[Self]) -> Vec<(&'static str, Interval)> {
        all.iter().map(|parameter| (parameter.name, parameter.domain)).collect()
    }

    /// A sentence for each domain that its type does not ensure, with this verb.
    pub fn describe_domains(all: &[Self], verb: &str) -> Vec<String> {
        let narrower = all.iter().filter(|one| one.domain != one.ty.interval());
        let describe = |Self { name, domain, .. }: &Self| {
            format!("`{name}` {verb} from {} to {}.", domain.least, domain.most)
        };
        narrower.map(describe).collect()
    }
}

impl Getter {
    /// It has no signature yet. `write` is given the parameters, and returns the answer.
    pub fn new(
        program: &mut Program,
        parameters: &[Parameter],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Self {
        let mut body = Body::new(program);
        body.variables.extend(parameters.iter().map(|one| (one.name, one.ty)));
        let argument = |(at, one): (usize, &Parameter)| Expr::of_type(Node::Variable(at), one.ty);
        let arguments: Vec<Expr> = parameters.iter().enumerate().map(argument).collect();
        let answer: Expr = write(&mut body, &arguments);
        let function: Function = body.finish(parameters.len(), answer);
        let parameters: Vec<Parameter> = parameters.to_vec();
        Self { parameters, function, signatures: Vec::new(), wraps: false, takes: Coding::Whole }
    }

    /// Refuses arguments outside their domains, and otherwise returns the `u32` that `write` finds.
    pub fn checked(
        program: &mut Program,
        suffix: &'static str,
        summary: impl Into<String>,
        parameters: &[Parameter],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Self {
        let finder: Function = program.function(&Parameter::domains(parameters), write);
        let found: &str = if suffix == "get" { "value" } else { suffix };
        let finder: usize = program.add(format!("find_{found}"), finder);
        let getter = Self::new(program, parameters, |body, arguments| {
            body.guard_all(parameters, arguments, &body.refusal());
            body.answer([body.call(finder, arguments)])
        });
        let mut documentation: Vec<String> = vec![summary.into()];
        documentation.extend(Parameter::describe_domains(parameters, "must be"));
        Self { signatures: vec![Signature::new(suffix, documentation)], ..getter }
    }

    /// The getter under the private name `by_place`.
    pub fn by_place(self, summary: &str) -> Self {
        let signature = Signature::new("by_place", vec![summary.to_owned()]);
        Self { signatures: vec![Signature { is_private: true, ..signature }], ..self }
    }

    /// Whether it refuses some value of its parameters' types.
    pub fn can_fail(&self) -> bool {
        let Block { statements, result } = &self.function.block;
        let can_refuse = |statement: &Statement| {
            matches!(statement, Statement::LeaveIf(condition, answer)
                if answer.is_refusal() && !condition.is_ruled_out_by_type())
        };
        result.is_refusal() || statements.iter().any(can_refuse)
    }

    /// Whether it refuses any arguments, be it only ones that its types rule out.
    pub fn has_refusal(&self) -> bool {
        let mut has_refusal: bool = false;
        self.function.block.walk(&mut |expr| has_refusal |= expr.is_refusal());
        has_refusal
    }
}

impl Program {
    /// What a getter returns, from a number for each of the program's scalars.
    pub fn answer(&self, numbers: impl IntoIterator<Item = Expr>) -> Expr {
        let typed = |(number, scalar): (Expr, &Scalar)| match scalar {
            Scalar::Bool => number,
            _ => number.cast(scalar.int_type()),
        };
        let numbers: Vec<Expr> = numbers.into_iter().zip(&self.scalars).map(typed).collect();
        Expr::new(Node::Answer(numbers), Interval::only(0), self.narrowest)
    }
}

impl Body<'_> {
    pub fn answer(&self, numbers: impl IntoIterator<Item = Expr>) -> Expr {
        self.program.answer(numbers)
    }

    pub fn refusal(&self) -> Expr {
        self.answer([])
    }

    /// Ends a getter with this answer unless all its arguments are within their domains.
    pub fn guard_all(&mut self, parameters: &[Parameter], arguments: &[Expr], answer: &Expr) {
        for (parameter, argument) in parameters.iter().zip(arguments) {
            match parameter.domain {
                Interval { least, most } if least == most => {
                    self.leave_if(argument.differs_from(least), answer)
                }
                domain => self.guard(argument, domain, [answer.clone(), answer.clone()]),
            }
        }
    }
}

impl Expr {
    pub fn is_refusal(&self) -> bool {
        matches!(&*self.node, Node::Answer(numbers) if numbers.is_empty())
    }
}
