//! Holds a program to what is claimed of it.

use super::keys::{self, Stretch};
use super::machine::{Machine, Memory};
use super::{Entry, IntType, Interval, Node, Parameter, Program};
use crate::Error;

/// Whether an entry's outputs are allowed. It is given the case's number, its arguments and the
/// outputs, of which an absent key has none.
type Judge<'a> = dyn FnMut(usize, &[i128], &[i128]) -> bool + 'a;

/// What an entry must return.
pub(crate) struct Claim<'a> {
    pub entry: Entry,
    pub judge: Box<Judge<'a>>,
    pub cases: Cases,
}

pub(crate) enum Cases {
    /// Every point of the domain, in row-major order.
    All,
    /// For each parameter, the intervals to run through. Whoever gives these has to say why they stand
    /// for the rest.
    Some(Vec<Vec<Interval>>),
    /// All keys, in order. The keys of one stretch share its number, and must have one answer.
    Keys(Vec<Stretch>),
}

impl<'a> Claim<'a> {
    pub fn everywhere(entry: Entry, expected: impl Fn(usize, &[i128]) -> i128 + 'a) -> Self {
        let judge =
            move |number: usize, at: &[i128], outputs: &[i128]| outputs == [expected(number, at)];
        Self { entry, judge: Box::new(judge), cases: Cases::All }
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
            claim.entry.walk(&mut |expr| {
                is_printable &= expr.ty.bits <= IntType::WIDEST && expr.ty.holds(expr.interval);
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
            claim.check(Memory { program: &program, contents: &contents })?;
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
    pub fn result(&self, arguments: &[i128]) -> Option<Vec<i128>> {
        let entry = &self.entries[0];
        let is_allowed =
            |(parameter, &argument): (&Parameter, &i128)| parameter.interval.has(argument);
        let are_allowed = arguments.len() == entry.parameters.len()
            && entry.parameters.iter().zip(arguments).all(is_allowed);
        let memory = Memory { program: &self.program, contents: &self.contents };
        let mut machine = Machine::new(memory, entry);
        let outputs: &[i128] = are_allowed.then(|| machine.call(entry, arguments))??;
        (!outputs.is_empty()).then(|| outputs.to_vec())
    }

    /// The number and the bytes of each array that is read.
    pub fn contents(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.contents.iter().enumerate().filter_map(|(id, bytes)| Some((id, bytes.as_deref()?)))
    }
}

/// Visits, in row-major order, every point whose coordinates lie in their axes' intervals.
pub(crate) fn each_point(
    axes: &[Vec<Interval>],
    mut visit: impl FnMut(&[i128]) -> Result<(), Error>,
) -> Result<(), Error> {
    fn from_axis(
        axes: &[Vec<Interval>],
        point: &mut Vec<i128>,
        visit: &mut impl FnMut(&[i128]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(intervals) = axes.get(point.len()) else { return visit(point) };
        for interval in intervals {
            for coordinate in interval.least..=interval.most {
                point.push(coordinate);
                from_axis(axes, point, visit)?;
                point.pop();
            }
        }
        Ok(())
    }
    from_axis(axes, &mut Vec::new(), &mut visit)
}

impl Claim<'_> {
    fn check(&mut self, memory: Memory<'_>) -> Result<(), Error> {
        let Self { entry, judge, cases } = self;
        let mut machine = Machine::new(memory, entry);
        let mut check_point = |number: usize, arguments: &[i128]| match machine
            .call(entry, arguments)
            .is_some_and(|outputs| judge(number, arguments, outputs))
        {
            true => Ok(()),
            false => Err(Error::Mismatch { arguments: arguments.to_vec() }),
        };
        let whole = || entry.parameters.iter().map(|parameter| vec![parameter.interval]).collect();
        let axes: Vec<Vec<Interval>> = match cases {
            Cases::Keys(stretches) => return keys::check(memory, entry, stretches, check_point),
            Cases::Some(axes) => axes.clone(),
            Cases::All => whole(),
        };
        let mut numbers = 0..;
        each_point(&axes, |arguments| check_point(numbers.next().unwrap_or(0), arguments))
    }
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
        let as_byte = |_: &mut Body<'_>, i: &Expr| (i + 1).within(Interval::new(0, 255));
        assert!(!is_verified(as_byte, |i| i + 1));
        assert!(is_verified(as_byte, |i| (i + 1) % 256));
        // This sum is typed as a byte and does not wrap, so no result will do.
        let overflows = |_: &mut Body<'_>, i: &Expr| i.within(Interval::new(0, 200)) + 1;
        assert!(!is_verified(overflows, |i| i + 1) && !is_verified(overflows, |i| (i + 1) % 256));
    }

    #[test]
    fn a_stray_read_is_a_mismatch() {
        for length in [255, 256] {
            let (element, interval, contents) =
                (IntType::unsigned(8), Interval::new(0, 1), Box::new(move || vec![0; length]));
            let array =
                Rc::new(Array { element, length, window: 1, interval, packing: None, contents });
            assert_eq!(
                is_verified(|body, i| body.read("value", &array, Role::VALUES, i), |_| 0),
                length == 256
            );
        }
    }
}
