//! Getters: a lookup's public functions, from their typed arguments to the numbers that they
//! return.
//!
//! A helper may assume that its arguments are in range, but a getter can be called with any value
//! of its parameters' types. So it typically checks, clamps or wraps each argument, and then calls
//! a helper. Each of its results is a [`Node::Answer`], with one number for each field of the
//! table, or with none for a refusal.
//!
//! One getter may be printed under several names. Each is a [`Signature`].

use super::{
    Block, Body, Coding, Expr, Function, IntType, Interval, Node, Program, Scalar, Statement,
};

/// A parameter of a getter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub ty: IntType,
    /// The arguments that the table has entries for.
    pub domain: Interval,
}

/// A function that the lookup's user calls.
#[derive(Clone, Debug)]
pub(crate) struct Getter {
    pub parameters: Vec<Parameter>,
    /// The steps. Each result is a [`Node::Answer`].
    pub function: Function,
    /// The names under which the function is printed.
    pub signatures: Vec<Signature>,
    /// How many numbers an answer has. That is one for each of the program's scalars, unless its
    /// getters differ, as a maths library's do.
    pub outputs: usize,
    /// Whether each argument counts only modulo the length of its domain.
    pub wraps: bool,
    /// What the arguments stand for. A parameter for a float is its bit pattern, and has its
    /// domain in ranks.
    pub coding: Coding,
}

/// One name under which a getter is printed, with its documentation and the form of its result.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    /// What follows the table's name in the function's name, such as `get`.
    pub suffix: &'static str,
    /// The sentences of its doc comment, the first of which sums the function up. `NAME` stands for
    /// the table's name.
    pub documentation: Vec<String>,
    /// Whether it returns a bare value, with no way to report a refusal. The getter must then
    /// refuse no value of its parameters' types.
    pub is_total: bool,
    /// Whether only the file's own code calls it.
    pub is_private: bool,
}

impl Signature {
    /// The signature of a public function that reports whether it has found a value.
    pub fn new(suffix: &'static str, documentation: Vec<String>) -> Self {
        Self { suffix, documentation, is_total: false, is_private: false }
    }
}

impl Parameter {
    /// A `u32` with the domain `least..=most`.
    pub fn unsigned(name: &'static str, least: u32, most: u32) -> Self {
        Self { name, ty: IntType::unsigned(32), domain: Interval::new(least, most) }
    }

    /// For a parameter that is a float's bits, the name of that float.
    pub fn float_name(&self) -> &'static str {
        self.name.strip_suffix("_bits").unwrap_or("x")
    }

    /// The parameters of a helper that is given only arguments within their domains.
    pub fn domains(all: &[Self]) -> Vec<(&'static str, Interval)> {
        all.iter().map(|parameter| (parameter.name, parameter.domain)).collect()
    }

    /// A sentence such as "`i` must be from 0 to 9." for each domain that is narrower than its
    /// type. There, `verb` is "must be".
    pub fn describe_domains(all: &[Self], verb: &str) -> Vec<String> {
        let narrower = all.iter().filter(|one| one.domain != one.ty.interval());
        let describe = |Self { name, domain, .. }: &Self| {
            format!("`{name}` {verb} from {} to {}.", domain.least, domain.most)
        };
        narrower.map(describe).collect()
    }
}

impl Getter {
    /// Builds a getter with no signature yet. `write` is given the parameters, adds the statements,
    /// and returns the answer.
    pub fn new(
        program: &mut Program,
        parameters: &[Parameter],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Self {
        let outputs: usize = program.scalars.len();
        let mut body = Body::new(program);
        body.variables.extend(parameters.iter().map(|one| (one.name, one.ty)));
        let argument = |(at, one): (usize, &Parameter)| Expr::of_type(Node::Variable(at), one.ty);
        let arguments: Vec<Expr> = parameters.iter().enumerate().map(argument).collect();
        let answer: Expr = write(&mut body, &arguments);
        let function: Function = body.finish(parameters.len(), answer);
        let parameters: Vec<Parameter> = parameters.to_vec();
        Self {
            parameters,
            function,
            signatures: Vec::new(),
            outputs,
            wraps: false,
            coding: Coding::Whole,
        }
    }

    /// Builds the usual getter, which refuses arguments outside their domains, and otherwise calls
    /// a new helper. `write` adds that helper's statements, and returns its `u32`.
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

    /// The getter under the private name `by_place`, for one that takes an entry's position in
    /// place of its key.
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

    /// Whether it has any refusal at all. Unlike [`Getter::can_fail`], this counts one that only a
    /// language without types can reach.
    pub fn has_refusal(&self) -> bool {
        let mut has_refusal: bool = false;
        self.function.block.walk(&mut |expr| has_refusal |= expr.is_refusal());
        has_refusal
    }
}

impl Program {
    /// Makes a getter's result from a number for each of the program's scalars, cast to that
    /// scalar's type.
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

    /// The result of a getter that has no value for its arguments.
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
