//! Finds the constants that are the bits of floats, so that a reviewer can read them.
//!
//! A program has only integers: a float enters and leaves it as its bit pattern. In decimal, the
//! test of whether `|x|` is above 4 would mean nothing to a reader. So such a constant is printed
//! in hex, with the float in a comment at the end of the line:
//!
//! ```text
//! if ((bits & 0x7fffffffu) > 1082130432u) {
//! if ((bits & 0x7fffffffu) > 0x40800000u) { // 4.0
//! ```
//!
//! A small data-flow analysis finds them. Forwards, it follows a float argument through variables,
//! calls and the removal of its sign, and marks what that is compared with or offset by.
//! Backwards, it marks the constants and the arrays that reach a float result unchanged. Only the
//! spelling depends on this, so a constant that is missed is still right.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{
    Block, Coding, Condition, Expr, Function, IntType, MANTISSA_BITS, Node, Operator, Program,
    SIGN_BIT, Scalar, Statement,
};
use crate::text::INDENT;
use crate::verify::Verified;

/// How many elements of an array fit on a line of 100 columns with their floats, at worst.
const FLOATS_A_LINE: usize = 3;

/// What is known to be the bits of a float in one program.
#[derive(Default)]
pub(super) struct FloatBits {
    /// Each constant without its sign, and the width of its float. A negative constant is the rank
    /// of a negative float: the bits of its size, negated.
    constants: FxHashMap<i128, u32>,
    /// The arrays whose elements are the bits of `f32`s.
    arrays: FxHashSet<usize>,
    /// Whether a constant with many low zeros is a number in fixed point, as it is in a maths
    /// library. That is clearer in hex too.
    pub has_fixed_point: bool,
}

impl FloatBits {
    pub fn of(verified: &Verified) -> Self {
        let mut analysis = FloatFlow { program: verified.program(), found: Self::default() };
        for getter in verified.getters() {
            let are_floats: Vec<bool> = vec![getter.coding == Coding::Float; getter.function.arity];
            analysis.follow_function(&getter.function, are_floats);
        }
        analysis.found
    }

    /// Whether a constant of this type is to be written in hex.
    pub fn has_constant(&self, value: i128, ty: IntType) -> bool {
        // In C, a hex literal with its top bit set would lose its signed type.
        let keeps_its_type: bool = !ty.is_signed || value.abs() < SIGN_BIT;
        let is_round: bool =
            self.has_fixed_point && value != 0 && value.trailing_zeros() >= u16::BITS;
        keeps_its_type && (is_round || self.constants.contains_key(&value.abs()))
    }

    pub fn has_array(&self, id: usize) -> bool {
        self.arrays.contains(&id)
    }

    /// A function's code, with the floats of each line in a comment that opens with `mark`.
    pub fn annotated(&self, code: String, mark: &str) -> String {
        if self.constants.is_empty() {
            return code;
        }
        // The sign bit by itself is a mask, and not the number -0.0.
        let width = |bits: i128| self.constants.get(&bits).copied().filter(|_| bits != SIGN_BIT);
        with_comments(&code, mark, width)
    }
}

/// The hex literal for a constant, with its sign and no suffix.
pub(super) fn hex(value: i128) -> String {
    format!("{}{:#010x}", if value < 0 { "-" } else { "" }, value.abs())
}

/// The lines of an array of `f32`s in C or Python. `suffix` follows each literal.
pub(super) fn array_lines(
    elements: impl Iterator<Item = i128>,
    suffix: &str,
    mark: &str,
) -> String {
    let literals: Vec<String> = elements.map(|bits| format!("{}{suffix},", hex(bits))).collect();
    let line = |literals: &[String]| format!("{INDENT}{}\n", literals.join(" "));
    annotated_array(&literals.chunks(FLOATS_A_LINE).map(line).collect::<String>(), mark)
}

/// An array's code, in which every hex literal is an `f32`, with those in comments.
pub(super) fn annotated_array(code: &str, mark: &str) -> String {
    with_comments(code, mark, |_| Some(u32::BITS))
}

/// Ends each line with the floats of those hex literals in it to which `width` gives a width.
fn with_comments(code: &str, mark: &str, width: impl Fn(i128) -> Option<u32>) -> String {
    let float = |word: &str| {
        let (sign, literal) = word.strip_prefix('-').map_or(("", word), |rest| ("-", rest));
        // No hex digit is a `u` or an `i`, with which a suffix starts in C and in Rust.
        let digits: String = literal.strip_prefix("0x")?.split(['u', 'i']).next()?.replace('_', "");
        let bits: i128 = i128::from_str_radix(&digits, 16).ok()?;
        Some(match width(bits)? {
            u32::BITS => format!("{sign}{:?}", f32::from_bits(bits as u32)),
            _ => format!("{sign}{:?}", f64::from_bits(bits as u64)),
        })
    };
    let annotate = |line: &str| {
        let words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
        let floats: Vec<String> = words.filter_map(float).collect();
        match floats.is_empty() || line.trim_start().starts_with(mark.trim_start()) {
            true => format!("{line}\n"),
            false => format!("{line} {mark} {}\n", floats.join(", ")),
        }
    };
    code.lines().map(annotate).collect()
}

struct FloatFlow<'a> {
    program: &'a Program,
    found: FloatBits,
}

/// A function that is being followed, and which of its variables hold the float argument.
struct Activation<'a> {
    function: &'a Function,
    holds_float: Vec<bool>,
}

/// Each `follow_` method returns whether the value is the float argument: its bits, its bits
/// without the sign, or its rank.
impl<'a> FloatFlow<'a> {
    fn follow_function(&mut self, function: &'a Function, mut holds_float: Vec<bool>) -> bool {
        holds_float.resize(function.variables.len(), false);
        self.follow_block(&mut Activation { function, holds_float }, &function.block)
    }

    fn follow_block(&mut self, within: &mut Activation<'a>, block: &'a Block) -> bool {
        let mut is_float: bool = false;
        for statement in &block.statements {
            match statement {
                Statement::Let(id, value) => within.holds_float[*id] = self.follow(within, value),
                Statement::LetBlock(id, inner) => {
                    within.holds_float[*id] = self.follow_block(within, inner);
                }
                Statement::LeaveIf(condition, result) => {
                    self.mark_compared(within, condition);
                    is_float |= self.follow(within, result);
                }
                Statement::Assign(..) | Statement::Write { .. } | Statement::While { .. } => {}
            }
        }
        is_float |= self.follow(within, &block.result);
        if is_float {
            // The block's other results stand in for the argument, as the ends do in a clamp.
            block.results().for_each(|result| self.mark(within.function, result, u32::BITS));
        }
        is_float
    }

    fn follow(&mut self, within: &Activation<'a>, expr: &'a Expr) -> bool {
        let program: &'a Program = self.program;
        match &*expr.node {
            Node::Constant(_) | Node::Read(..) | Node::Bytes(_) => false,
            Node::Variable(id) => within.holds_float[*id],
            Node::Cast(inner) => self.follow(within, inner) && expr.ty.bits >= u32::BITS,
            Node::Select(condition, chosen, otherwise) => {
                self.mark_compared(within, condition);
                self.follow(within, chosen) | self.follow(within, otherwise)
            }
            Node::Call(helper, arguments) => {
                let floats: Vec<bool> =
                    arguments.iter().map(|argument| self.follow(within, argument)).collect();
                floats.contains(&true)
                    && self.follow_function(&program.helpers[*helper].function, floats)
            }
            Node::Binary { operator, left, right, .. } => {
                let [is_left, is_right] = [left, right].map(|side| self.follow(within, side));
                match (operator, left.as_constant(), right.as_constant()) {
                    (Operator::And, _, Some(mask)) => is_left && mask == SIGN_BIT - 1,
                    (Operator::Subtract, Some(0), _) => is_right,
                    (Operator::Add | Operator::Subtract, _, Some(0..SIGN_BIT)) if is_left => {
                        self.mark(within.function, right, u32::BITS);
                        false
                    }
                    _ => false,
                }
            }
            Node::Answer(numbers) => {
                for (number, scalar) in numbers.iter().zip(&program.scalars) {
                    self.follow(within, number);
                    if let &Scalar::Float(width) = scalar {
                        self.mark(within.function, number, width);
                    }
                }
                false
            }
        }
    }

    /// Marks what a condition compares the float argument with.
    fn mark_compared(&mut self, within: &Activation<'a>, condition: &'a Condition) {
        let Condition { left, right, .. } = condition;
        for (side, other) in [(left, right), (right, left)] {
            if self.follow(within, side) {
                self.mark(within.function, other, u32::BITS);
            }
        }
    }

    /// Marks the constants and the arrays from which `expr` takes its value unchanged, as floats of
    /// `width` bits.
    fn mark(&mut self, function: &'a Function, expr: &'a Expr, width: u32) {
        let program: &'a Program = self.program;
        match &*expr.node {
            // The bits of zero and of the subnormals are small numbers, which other steps use too.
            Node::Constant(value) if value.abs() >> MANTISSA_BITS > 0 => {
                self.found.constants.insert(value.abs(), width);
            }
            Node::Read(id, _) => {
                let array = program.array(*id);
                if array.element == IntType::unsigned(width) && array.window == 1 {
                    self.found.arrays.insert(*id);
                }
            }
            Node::Cast(inner) if inner.ty.bits <= expr.ty.bits => self.mark(function, inner, width),
            Node::Select(_, chosen, otherwise) => {
                [chosen, otherwise].into_iter().for_each(|one| self.mark(function, one, width));
            }
            Node::Variable(id) if !function.block.assigns(*id) => {
                for value in definitions(&function.block, *id) {
                    self.mark(function, value, width);
                }
            }
            Node::Call(helper, _) => {
                let callee: &Function = &program.helpers[*helper].function;
                callee.block.results().for_each(|result| self.mark(callee, result, width));
            }
            _ => {}
        }
    }
}

/// Each expression from which a variable may take its first value. A parameter has none.
fn definitions(block: &Block, variable: usize) -> Vec<&Expr> {
    let of_statement = |statement| match statement {
        &Statement::Let(id, ref value) if id == variable => vec![value],
        &Statement::LetBlock(id, ref inner) if id == variable => inner.results().collect(),
        Statement::LetBlock(_, inner) => definitions(inner, variable),
        _ => Vec::new(),
    };
    block.statements.iter().flat_map(of_statement).collect()
}
