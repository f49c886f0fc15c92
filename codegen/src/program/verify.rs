//! Runs a program in the generator, more strictly than any target will.
//!
//! An overflow, an oversized shift or a read outside an array is a mismatch too, which is what lets
//! the printed code go without those checks.

use super::{
    Block, Condition, Entry, Expr, Node, Operator, Parameter, Program, Span, Statement, Word,
};
use crate::Error;

/// Whether a result is allowed. It is given each point in row-major order: its number, its
/// coordinates and the result.
type Judge<'a> = dyn FnMut(usize, &[i128], i128) -> bool + 'a;

/// What an entry must return.
pub(crate) struct Claim<'a> {
    pub entry: Entry,
    pub judge: Box<Judge<'a>>,
    /// For each parameter, the spans to run through. `None` stands for the whole domain. Whoever
    /// gives fewer has to say why those stand for the rest.
    pub cases: Option<Vec<Vec<Span>>>,
}

impl<'a> Claim<'a> {
    pub fn everywhere(entry: Entry, expected: impl Fn(usize, &[i128]) -> i128 + 'a) -> Self {
        Self::judged(entry, move |number, at, result| result == expected(number, at))
    }

    pub fn judged(entry: Entry, judge: impl FnMut(usize, &[i128], i128) -> bool + 'a) -> Self {
        Self { entry, judge: Box::new(judge), cases: None }
    }
}

/// A program whose entries have all been run against their claims. Nothing else can be printed.
#[derive(Clone, Debug)]
pub(crate) struct Verified {
    program: Program,
    entries: Vec<Entry>,
    /// Of each array, or `None` if folding has left it unread.
    contents: Vec<Option<Vec<u8>>>,
}

impl Verified {
    pub fn new(program: Program, mut claims: Vec<Claim<'_>>) -> Result<Self, Error> {
        let mut contents: Vec<Option<Vec<u8>>> = vec![None; program.arrays.len()];
        let mut is_printable = true;
        for claim in &claims {
            claim.entry.function.block.walk(&mut |expr| {
                is_printable &= expr.word.bits <= Word::WIDEST && expr.word.holds(expr.span);
                if let Node::Read(id, _) | Node::Search(id, _) = *expr.node {
                    let array = &program.arrays[id].0;
                    is_printable &=
                        contents[id].get_or_insert_with(&array.contents).len() == array.bytes();
                }
            });
        }
        if !is_printable {
            return Err(Error::Mismatch { arguments: Vec::new() });
        }
        for claim in &mut claims {
            Machine::new(&program, &contents, &claim.entry).check(claim)?;
        }
        Ok(Self {
            program,
            contents,
            entries: claims.into_iter().map(|claim| claim.entry).collect(),
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What the first entry returns, or `None` for arguments that it refuses.
    pub fn result(&self, arguments: &[i128]) -> Option<i128> {
        let entry = &self.entries[0];
        let is_allowed = |(parameter, &argument): (&Parameter, &i128)| parameter.span.has(argument);
        let are_allowed = arguments.len() == entry.parameters.len()
            && entry.parameters.iter().zip(arguments).all(is_allowed);
        let mut machine = Machine::new(&self.program, &self.contents, entry);
        are_allowed.then(|| machine.call(entry, arguments))?
    }

    /// The number and the bytes of each array that is read.
    pub fn contents(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.contents.iter().enumerate().filter_map(|(id, bytes)| Some((id, bytes.as_deref()?)))
    }
}

/// Visits, in row-major order, every point whose coordinates lie in their axes' spans.
pub(crate) fn each_point(
    axes: &[Vec<Span>],
    mut visit: impl FnMut(&[i128]) -> Result<(), Error>,
) -> Result<(), Error> {
    fn from_axis(
        axes: &[Vec<Span>],
        point: &mut Vec<i128>,
        visit: &mut impl FnMut(&[i128]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(spans) = axes.get(point.len()) else { return visit(point) };
        for span in spans {
            for coordinate in span.least..=span.most {
                point.push(coordinate);
                from_axis(axes, point, visit)?;
                point.pop();
            }
        }
        Ok(())
    }
    from_axis(axes, &mut Vec::new(), &mut visit)
}

struct Machine<'a> {
    program: &'a Program,
    contents: &'a [Option<Vec<u8>>],
    variables: Vec<i128>,
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program, contents: &'a [Option<Vec<u8>>], entry: &Entry) -> Self {
        Self { program, contents, variables: vec![0; entry.function.variables.len()] }
    }

    fn check(&mut self, Claim { entry, judge, cases }: &mut Claim<'_>) -> Result<(), Error> {
        let whole = || entry.parameters.iter().map(|parameter| vec![parameter.span]).collect();
        let mut number: usize = 0;
        each_point(&cases.clone().unwrap_or_else(whole), |arguments| {
            let result = self.call(entry, arguments);
            let is_right = result.is_some_and(|result| judge(number, arguments, result));
            number += 1;
            if is_right { Ok(()) } else { Err(Error::Mismatch { arguments: arguments.to_vec() }) }
        })
    }

    fn call(&mut self, entry: &Entry, arguments: &[i128]) -> Option<i128> {
        self.variables[..arguments.len()].copy_from_slice(arguments);
        self.run(&entry.function.block).map(|value| entry.result.convert(value))
    }

    fn run(&mut self, block: &Block) -> Option<i128> {
        for statement in &block.statements {
            match statement {
                Statement::Let(variable, value) => self.variables[*variable] = self.value(value)?,
                Statement::LetBlock(variable, block) => {
                    self.variables[*variable] = self.run(block)?
                }
                Statement::LeaveIf(condition, value) if self.holds(condition)? => {
                    return self.value(value);
                }
                Statement::LeaveIf(..) => {}
            }
        }
        self.value(&block.result)
    }

    fn holds(&self, Condition { left, comparison, right }: &Condition) -> Option<bool> {
        Some(comparison.holds(self.value(left)?, self.value(right)?))
    }

    #[inline(always)]
    fn read(&self, id: usize, index: usize, word: Word) -> Option<i128> {
        let array = &self.program.arrays[id].0;
        array.read(self.contents[id].as_ref()?, index, word, array.window)
    }

    /// The printers' loop, step for step.
    fn search(&self, id: usize, key: i128) -> Option<i128> {
        let array = &self.program.arrays[id].0;
        let (mut low, mut count): (usize, usize) = (0, array.items());
        while count > 1 {
            let middle = low + count / 2;
            if self.read(id, middle * array.window, array.read_word())? <= key {
                low = middle;
            }
            count -= count / 2;
        }
        Some(low as i128)
    }

    /// Leaves are half of all nodes, and are not worth a call.
    #[inline(always)]
    fn value(&self, expr: &Expr) -> Option<i128> {
        match *expr.node {
            Node::Constant(value) => Some(value),
            Node::Variable(variable) => Some(self.variables[variable]),
            _ => self.compound_value(expr),
        }
    }

    fn compound_value(&self, expr: &Expr) -> Option<i128> {
        match &*expr.node {
            Node::Constant(_) | Node::Variable(_) => self.value(expr),
            Node::Cast(inner) => Some(wrapped(expr, self.value(inner)?)),
            Node::Select(condition, chosen, otherwise) => {
                self.value(if self.holds(condition)? { chosen } else { otherwise })
            }
            Node::Read(id, index) => {
                self.read(*id, usize::try_from(self.value(index)?).ok()?, expr.word)
            }
            Node::Search(id, key) => self.search(*id, self.value(key)?),
            Node::Binary { operator, wraps, left, right } => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                // C leaves these shifts undefined.
                let is_bad_count =
                    operator.is_shift() && (right < 0 || right >= expr.word.bits.into());
                if is_bad_count || (*operator == Operator::ShiftLeft && left < 0) {
                    return None;
                }
                let exact = operator.apply(left, right);
                let result = wrapped(expr, exact);
                (*wraps || result == exact).then_some(result)
            }
        }
    }
}

/// A span lies within its word, and is quicker to test.
#[inline(always)]
fn wrapped(expr: &Expr, value: i128) -> i128 {
    if expr.span.has(value) { value } else { expr.word.wrap(value) }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use crate::program::*;

    fn is_verified(
        write: impl Fn(&mut Body<'_>, &Expr) -> Expr,
        expected: fn(i128) -> i128,
    ) -> bool {
        let mut program = Program::new(8);
        let parameters = [Parameter::unsigned("i", 0, 255)];
        let entry = Entry::get(&mut program, "", &parameters, |body, at| write(body, &at[0]));
        Verified::new(program, vec![Claim::everywhere(entry, |_, at| expected(at[0]))]).is_ok()
    }

    #[test]
    fn a_wrong_value_anywhere_is_a_mismatch() {
        assert!(is_verified(|_, i| i * 300 + 7, |i| i * 300 + 7));
        assert!(!is_verified(|_, i| i * 300 + 7, |i| i * 300 + 7 + i / 255));
    }

    #[test]
    fn each_width_is_modelled() {
        let as_byte = |_: &mut Body<'_>, i: &Expr| (i + 1).within(Span::new(0, 255));
        assert!(!is_verified(as_byte, |i| i + 1));
        assert!(is_verified(as_byte, |i| (i + 1) % 256));
        // This sum is typed as a byte and does not wrap, so no result will do.
        let overflows = |_: &mut Body<'_>, i: &Expr| i.within(Span::new(0, 200)) + 1;
        assert!(!is_verified(overflows, |i| i + 1) && !is_verified(overflows, |i| (i + 1) % 256));
    }

    #[test]
    fn a_stray_read_is_a_mismatch() {
        for length in [255, 256] {
            let (element, span, contents) =
                (Word::unsigned(8), Span::new(0, 1), Box::new(move || vec![0; length]));
            let array =
                Rc::new(Array { element, length, window: 1, span, packing: None, contents });
            assert_eq!(
                is_verified(|body, i| body.read("value", &array, Role::VALUES, i), |_| 0),
                length == 256
            );
        }
    }
}
