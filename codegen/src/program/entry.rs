//! The public face of a lookup: typed arguments, checked against their ranges.

use super::{Body, Expr, Function, IntType, Interval, Node, Program, Returned};

/// The type of an argument or a result in generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Unsigned(u32),
    Signed(u32),
    /// The program finds its bits.
    Float(u32),
    Char,
    /// The place of one among the labels of the returned type.
    Label,
}

impl Scalar {
    pub(crate) const U32: Self = Self::Unsigned(32);

    /// The narrowest integer type of at least `least_bits` that holds an interval.
    pub(crate) fn holding(interval: Interval, least_bits: u32) -> Option<Self> {
        let ty = IntType::holding(interval, least_bits);
        (ty.bits <= IntType::WIDEST).then(|| ty.into())
    }

    pub(crate) fn int_type(self) -> IntType {
        match self {
            Self::Bool => IntType::unsigned(1),
            Self::Label => IntType::unsigned(16),
            Self::Char => IntType::unsigned(32),
            Self::Unsigned(bits) | Self::Float(bits) => IntType::unsigned(bits),
            Self::Signed(bits) => IntType { bits, is_signed: true },
        }
    }

    /// The conversion that the printed cast makes.
    pub(super) fn convert(self, value: i128) -> i128 {
        if self == Self::Bool { (value != 0).into() } else { self.int_type().wrap(value) }
    }
}

impl From<IntType> for Scalar {
    fn from(IntType { bits, is_signed }: IntType) -> Self {
        if is_signed { Self::Signed(bits) } else { Self::Unsigned(bits) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    pub name: &'static str,
    pub scalar: Scalar,
    pub interval: Interval,
}

impl Parameter {
    pub fn unsigned(name: &'static str, least: u32, most: u32) -> Self {
        Self { name, scalar: Scalar::U32, interval: Interval::new(least, most) }
    }

    pub fn intervals(all: &[Self]) -> Vec<(&'static str, Interval)> {
        all.iter().map(|parameter| (parameter.name, parameter.interval)).collect()
    }

    /// The least and the greatest value allowed, where the type alone does not ensure them.
    pub fn checks(&self) -> (Option<i128>, Option<i128>) {
        let whole = self.scalar.int_type().interval();
        let unless = |end: i128, limit: i128| (end != limit).then_some(end);
        (unless(self.interval.least, whole.least), unless(self.interval.most, whole.most))
    }
}

/// Refuses arguments outside their intervals, and passes the rest on to its functions.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Follows the table's name in the public function's name.
    pub suffix: &'static str,
    pub summary: String,
    pub parameters: Vec<Parameter>,
    pub row: Option<RowFinder>,
    /// One for each number in the returned value.
    pub outputs: Vec<Output>,
    pub returned: Returned,
}

/// Finds one number from the arguments, which outputs may start from instead.
#[derive(Clone, Debug)]
pub(crate) struct RowFinder {
    pub function: Function,
    /// The row that means that the entry has nothing to return.
    pub absent: Option<i128>,
}

#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub scalar: Scalar,
    pub function: Function,
    pub takes_row: bool,
}

impl Output {
    /// Whether its function would only hand the row back, and so is not printed.
    pub fn is_the_row(&self) -> bool {
        let block = &self.function.block;
        self.takes_row
            && block.statements.is_empty()
            && matches!(*block.result.node, Node::Variable(0))
    }
}

impl Entry {
    /// The entry `get`, with a 32-bit result. `write` is given the parameters.
    pub fn get(
        program: &mut Program,
        summary: impl Into<String>,
        parameters: &[Parameter],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Self {
        let function = program.function(&Parameter::intervals(parameters), write);
        Self {
            suffix: "get",
            summary: summary.into(),
            parameters: parameters.to_vec(),
            row: None,
            outputs: vec![Output { scalar: Scalar::U32, function, takes_row: false }],
            returned: Returned::default(),
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        let outputs = self.outputs.iter().map(|output| &output.function);
        self.row.iter().map(|row| &row.function).chain(outputs)
    }

    /// One that takes the arguments.
    pub fn first_function(&self) -> &Function {
        self.row.as_ref().map_or(&self.outputs[0].function, |row| &row.function)
    }

    /// Calls `visit` on every expression.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        self.functions().for_each(|function| function.block.walk(visit));
    }

    pub fn absent(&self) -> Option<i128> {
        self.row.as_ref()?.absent
    }

    /// The summary, then the range of each argument that has one.
    pub fn documentation(&self) -> Vec<String> {
        let bounded = self.parameters.iter().filter(|parameter| parameter.checks() != (None, None));
        let describe = |Parameter { name, interval, .. }: &Parameter| {
            format!("`{name}` must be from {} to {}.", interval.least, interval.most)
        };
        std::iter::once(self.summary.clone()).chain(bounded.map(describe)).collect()
    }

    /// The parameters of a getter that cannot fail, if each interval is just that of some type.
    pub fn total_parameters(&self) -> Option<Vec<Parameter>> {
        let narrowed = |parameter: &Parameter| {
            let ty = IntType::holding(parameter.interval, u8::BITS);
            (ty.interval() == parameter.interval)
                .then_some(Parameter { scalar: ty.into(), ..*parameter })
        };
        self.parameters
            .iter()
            .map(narrowed)
            .collect::<Option<_>>()
            .filter(|_| self.absent().is_none())
    }
}
