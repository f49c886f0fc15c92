//! Parses the text of a formula into an [`Expression`], by precedence climbing (a Pratt parser)
//! with winnow.
//!
//! The notation is C's, with `^` or `**` for a power, and `xor` for C's `^`. So `-x^2 + 1` is
//! `(-(x^2)) + 1`. docs/reference/formulas.md has them all.
//!
//! Users come from mathematics, C and Python, which read some formulas differently. Those are
//! refused with advice, and never guessed: `0 < x < 5`, `x & 1 == 0` and `x ^ (x >> 1)`.
//!
//! Each token takes the blanks that follow it. A position in the text is held as the number of
//! bytes that are left, since that is all that a parser sees.

use std::f64::consts::{E, PI, TAU};

use winnow::Parser;
use winnow::ascii::{digit0, digit1, hex_digit1};
use winnow::combinator::{
    Infix, Postfix, alt, expression, not, opt, preceded, separated, terminated,
};
use winnow::error::ParserError;
use winnow::stream::Stateful;
use winnow::token::{one_of, take_while};

use crate::verify::approximation::real::{Bitwise, Builtin, Expression, FormulaOperator};

const CONSTANTS: [(&str, f64); 3] = [("pi", PI), ("tau", TAU), ("e", E)];

// Both limits keep the parser and the tree well within the stack.
const MAX_CHARACTERS: usize = 4096;
const MAX_DEPTH: usize = 64;

// How tightly each kind of operator binds.
const CHOICE: i64 = 0;
const LOGICAL_OR: i64 = 2;
const LOGICAL_AND: i64 = 4;
const COMPARISON: i64 = 6;
const BIT_OR: i64 = 8;
const BIT_XOR: i64 = 10;
const BIT_AND: i64 = 12;
const SHIFT: i64 = 14;
const SUM: i64 = 16;
const PRODUCT: i64 = 18;
const POWER: i64 = 20;

/// What is wrong with a formula.
#[derive(Debug)]
pub struct SyntaxError {
    /// How many characters come before the fault.
    pub place: usize,
    /// What is wrong there, as a clause for a message.
    pub reason: String,
    /// Whether the fault is a name that is not known, so that a further variable would mend it.
    pub has_unknown_name: bool,
}

/// What the parser carries along with the text.
#[derive(Debug)]
struct ParserState<'a> {
    variables: &'a [&'a str],
    /// How many subexpressions are open.
    depth: usize,
    /// How many bytes were left after the last `&`, `|` or `xor` and its operands.
    left_after_bits: Option<usize>,
    /// Whether there is a bit operator, or a mask in hex after a `^`.
    has_bits: bool,
    /// How many bytes were left at the first `^` that C would take for `xor`.
    left_at_caret: Option<usize>,
    has_unknown_name: bool,
}

/// The text that is still to be read, with the state.
type FormulaInput<'a> = Stateful<&'a str, ParserState<'a>>;

/// Where a parser stopped, and why. Without a reason it is no error yet, and another alternative
/// may be tried.
#[derive(Debug)]
struct ParseFailure {
    bytes_left: usize,
    reason: Option<String>,
}

impl ParseFailure {
    /// An error at the start of `rest`.
    fn before(rest: &str, reason: impl Into<String>) -> Self {
        Self { bytes_left: rest.len(), reason: Some(reason.into()) }
    }

    /// The error for finding the start of `rest` instead of what was `wanted`, with advice for the
    /// usual slips.
    fn expecting(wanted: &str, rest: &str) -> Self {
        let Some(found) = rest.chars().next() else {
            return Self::before(rest, format!("expected {wanted}, but the formula ends"));
        };
        let advice: &str = match found {
            '=' => "; a comparison is written ==",
            '(' => "; a product needs its *",
            _ if found.is_ascii_alphanumeric() => "; a product needs its *",
            _ => "",
        };
        Self::before(rest, format!("expected {wanted}, but found `{found}`{advice}"))
    }
}

impl ParserError<FormulaInput<'_>> for ParseFailure {
    type Inner = Self;

    fn from_input(input: &FormulaInput<'_>) -> Self {
        Self { bytes_left: input.len(), reason: None }
    }

    fn is_backtrack(&self) -> bool {
        self.reason.is_none()
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// Parses a formula of these variables. The tree has its constant parts worked out.
pub fn formula(text: &str, variables: &[&str]) -> Result<Expression, SyntaxError> {
    if text.chars().count() > MAX_CHARACTERS {
        let reason: String = format!("it is longer than the limit of {MAX_CHARACTERS} characters");
        return Err(SyntaxError { place: MAX_CHARACTERS, reason, has_unknown_name: false });
    }
    let state = ParserState {
        variables,
        depth: 0,
        left_after_bits: None,
        has_bits: false,
        left_at_caret: None,
        has_unknown_name: false,
    };
    let mut input = FormulaInput { input: text.trim_start(), state };
    let failure: ParseFailure = match subexpression(&mut input, CHOICE) {
        Ok(tree) if input.is_empty() => match input.state.left_at_caret {
            Some(bytes_left) if input.state.has_bits => {
                ParseFailure { bytes_left, reason: Some(CARET_AMONG_BITS.into()) }
            }
            _ => return Ok(tree.folded()),
        },
        Ok(_) => ParseFailure::expecting("an operator", input.input),
        Err(failure) => failure,
    };
    Err(SyntaxError {
        place: text[..text.len() - failure.bytes_left].chars().count(),
        has_unknown_name: input.state.has_unknown_name,
        reason: failure.reason.unwrap_or_else(|| "this cannot be read".into()),
    })
}

/// Whether a variable may be called so.
pub fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

fn starts_name(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_'
}

fn continues_name(character: char) -> bool {
    starts_name(character) || character.is_ascii_digit()
}

/// An expression whose operators all have at least this precedence. All unbounded recursion comes
/// through here, where its depth is limited. That is why signs and the operators that group to the
/// right are not left to winnow.
fn subexpression(
    input: &mut FormulaInput<'_>,
    precedence: i64,
) -> Result<Expression, ParseFailure> {
    if input.state.depth > MAX_DEPTH {
        let reason: String = format!("this is nested deeper than the limit of {MAX_DEPTH}");
        return Err(ParseFailure::before(input.input, reason));
    }
    input.state.depth += 1;
    let tree: Expression = expression(operand)
        .current_precedence_level(precedence)
        .postfix(right_associative)
        .infix(left_associative)
        .parse_next(input)?;
    input.state.depth -= 1;
    Ok(tree)
}

/// The parser, followed by any blanks.
fn token<'a, Output>(
    parser: impl Parser<FormulaInput<'a>, Output, ParseFailure>,
) -> impl Parser<FormulaInput<'a>, Output, ParseFailure> {
    terminated(parser, take_while(0.., char::is_whitespace))
}

/// Takes `mark` if it comes next, and returns whether it did.
fn accept(input: &mut FormulaInput<'_>, mark: char) -> bool {
    token(mark).parse_next(input).is_ok()
}

/// Takes `mark`, which has to come next.
fn expect(input: &mut FormulaInput<'_>, mark: char) -> Result<(), ParseFailure> {
    if accept(input, mark) {
        Ok(())
    } else {
        Err(ParseFailure::expecting(&format!("`{mark}`"), input.input))
    }
}

/// A power or a `?`. winnow sees each as a postfix operator, which reads its own right side.
fn right_associative<'a>(
    input: &mut FormulaInput<'a>,
) -> Result<Postfix<FormulaInput<'a>, Expression, ParseFailure>, ParseFailure> {
    let power = Postfix(POWER, |input, base| {
        Ok(FormulaOperator::Power.of(base, subexpression(input, POWER)?))
    });
    let choice = Postfix(CHOICE, |input, condition| {
        let then: Expression = subexpression(input, CHOICE)?;
        expect(input, ':')?;
        Ok(Expression::choice(condition, then, subexpression(input, CHOICE)?))
    });
    // Only the whole formula shows whether a `^` is among bit operators, so it is noted for later.
    if let Some(exponent) = input.strip_prefix('^').map(str::trim_start) {
        let has_fraction: bool =
            exponent.trim_start_matches(|one: char| one.is_ascii_digit()).starts_with('.');
        input.state.has_bits |= exponent.starts_with("0x") || exponent.starts_with("0X");
        input.state.left_at_caret =
            input.state.left_at_caret.or((!has_fraction).then_some(input.len()));
    }
    token(alt((alt(("^", "**")).value(power), "?".value(choice)))).parse_next(input)
}

/// Mathematics and C read `x ^ (x >> 1)` differently, so neither is guessed.
const CARET_AMONG_BITS: &str =
    "among bit operators, ^ could mean two things; write xor for the bits, or ** for a power";

/// Any other binary operator, with its precedence and the node that it builds.
fn left_associative<'a>(
    input: &mut FormulaInput<'a>,
) -> Result<Infix<FormulaInput<'a>, Expression, ParseFailure>, ParseFailure> {
    use FormulaOperator::*;
    use Infix::Left;

    let xor = terminated("xor", not(one_of(continues_name)));
    let single = one_of(['+', '-', '*', '/', '%', '&', '|']).take();
    let mark = alt(("<<", ">>", comparison_mark, "&&", "||", xor, single));
    let mark: &str = token(mark).parse_next(input)?;
    input.state.has_bits |= ["<<", ">>", "&", "|", "xor"].contains(&mark);
    Ok(match mark {
        "+" => Left(SUM, |_, a, b| Ok(Add.of(a, b))),
        "-" => Left(SUM, |_, a, b| Ok(Subtract.of(a, b))),
        "*" => Left(PRODUCT, |_, a, b| Ok(Multiply.of(a, b))),
        "/" => Left(PRODUCT, |_, a, b| Ok(Divide.of(a, b))),
        "%" => Left(PRODUCT, |_, a, b| Ok(Remainder.of(a, b))),
        "<<" => Left(SHIFT, |_, a, b| Ok(Bits(Bitwise::ShiftLeft).of(a, b))),
        ">>" => Left(SHIFT, |_, a, b| Ok(Bits(Bitwise::ShiftRight).of(a, b))),
        "&" => {
            Left(BIT_AND, |input, a, b| refuse_compared_bits(input, Bits(Bitwise::And).of(a, b)))
        }
        "xor" => {
            Left(BIT_XOR, |input, a, b| refuse_compared_bits(input, Bits(Bitwise::Xor).of(a, b)))
        }
        "|" => Left(BIT_OR, |input, a, b| refuse_compared_bits(input, Bits(Bitwise::Or).of(a, b))),
        "<" => Left(COMPARISON, |input, a, b| refuse_chained(input, Less.of(a, b))),
        "<=" => Left(COMPARISON, |input, a, b| refuse_chained(input, AtMost.of(a, b))),
        ">" => Left(COMPARISON, |input, a, b| refuse_chained(input, Greater.of(a, b))),
        ">=" => Left(COMPARISON, |input, a, b| refuse_chained(input, AtLeast.of(a, b))),
        "==" => Left(COMPARISON, |input, a, b| refuse_chained(input, Equal.of(a, b))),
        "!=" => Left(COMPARISON, |input, a, b| refuse_chained(input, Unequal.of(a, b))),
        "&&" => Left(LOGICAL_AND, |_, a, b| {
            Ok(Expression::choice(a, b.truth(), Expression::Number(0.0)))
        }),
        _ => Left(LOGICAL_OR, |_, a, b| {
            Ok(Expression::choice(a, Expression::Number(1.0), b.truth()))
        }),
    })
}

fn comparison_mark<'a>(input: &mut FormulaInput<'a>) -> Result<&'a str, ParseFailure> {
    alt(("<=", ">=", "==", "!=", "<", ">")).parse_next(input)
}

/// Passes a comparison on, unless another follows it or it ends in a bit operator without brackets.
/// Mathematics and C read `0 < x < 5` differently, so neither is guessed.
fn refuse_chained(
    input: &mut FormulaInput<'_>,
    comparison: Expression,
) -> Result<Expression, ParseFailure> {
    let rest: &str = input.input;
    if input.state.left_after_bits == Some(rest.len()) {
        return Err(ParseFailure::before(rest, BITS_COMPARED));
    }
    match opt(comparison_mark).parse_next(input)? {
        None => Ok(comparison),
        Some(_) => {
            Err(ParseFailure::before(rest, "comparisons do not chain; write a < b && b < c"))
        }
    }
}

/// Passes a bit operation on, unless a comparison follows it. C and Python read `x & 1 == 0`
/// differently, so neither is guessed.
fn refuse_compared_bits(
    input: &mut FormulaInput<'_>,
    bits: Expression,
) -> Result<Expression, ParseFailure> {
    let rest: &str = input.input;
    input.state.left_after_bits = Some(rest.len());
    match opt(comparison_mark).parse_next(input)? {
        None => Ok(bits),
        Some(_) => Err(ParseFailure::before(rest, BITS_COMPARED)),
    }
}

const BITS_COMPARED: &str = "a comparison beside &, | or xor needs brackets, as in (x & 1) == 0; \
                             conditions are joined with && and ||";

/// An expression in brackets, a prefix operator with its operand, a name or a number.
fn operand(input: &mut FormulaInput<'_>) -> Result<Expression, ParseFailure> {
    let start: &str = input.input;
    if accept(input, '(') {
        let inner: Expression = subexpression(input, CHOICE)?;
        expect(input, ')').map(|()| inner)
    } else if accept(input, '-') {
        Ok(FormulaOperator::Multiply.of(Expression::Number(-1.0), subexpression(input, POWER)?))
    } else if accept(input, '+') {
        subexpression(input, POWER)
    } else if accept(input, '!') {
        Ok(FormulaOperator::Equal.of(subexpression(input, POWER)?, Expression::Number(0.0)))
    } else if accept(input, '~') {
        input.state.has_bits = true;
        Ok(FormulaOperator::Bits(Bitwise::Xor)
            .of(subexpression(input, POWER)?, Expression::Number(-1.0)))
    } else if start.starts_with(starts_name) {
        named(input)
    } else {
        match opt(token(number)).parse_next(input)? {
            Some(number) if number.is_finite() => Ok(Expression::Number(number)),
            Some(_) => Err(ParseFailure::before(start, "this number is too large")),
            None => Err(ParseFailure::expecting("a number, a name or `(`", start)),
        }
    }
}

/// A number in decimal or hex. One that is too large is infinite.
fn number(input: &mut FormulaInput<'_>) -> Result<f64, ParseFailure> {
    let hex = preceded(alt(("0x", "0X")), hex_digit1).map(|digits: &str| {
        u128::from_str_radix(digits, 16).map_or(f64::INFINITY, |number| number as f64)
    });
    let mantissa = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    alt((hex, (mantissa, opt(exponent)).take().parse_to())).parse_next(input)
}

/// A variable, a constant or a call. A variable hides a constant of its name.
fn named(input: &mut FormulaInput<'_>) -> Result<Expression, ParseFailure> {
    let (start, variables): (&str, &[&str]) = (input.input, input.state.variables);
    let name: &str = token(take_while(1.., continues_name)).parse_next(input)?;
    let variable = variables.iter().position(|&known| known == name).map(Expression::Variable);
    let constant = CONSTANTS.iter().find(|(known, _)| *known == name);
    let value: Option<Expression> =
        variable.or(constant.map(|&(_, value)| Expression::Number(value)));
    let reason: String = match (Builtin::named(name), input.starts_with('('), value) {
        (Some(function), true, _) => match function.call(arguments(input)?) {
            Ok(call) => return Ok(call),
            Err(arguments) => format!("`{name}` takes {arguments}"),
        },
        (_, _, Some(value)) => return Ok(value),
        (Some(_), false, None) => format!("`{name}` is a function, so write {name}(…)"),
        (None, true, None) => {
            format!("there is no function `{name}`; use one of {}", Builtin::all_names().join(" "))
        }
        (None, false, None) => {
            let known: Vec<&str> = [variables, &CONSTANTS.map(|(name, _)| name)].concat();
            input.state.has_unknown_name = true;
            format!("`{name}` is unknown; use one of {}", known.join(" "))
        }
    };
    Err(ParseFailure::before(start, reason))
}

/// The arguments of a call, with their brackets.
fn arguments(input: &mut FormulaInput<'_>) -> Result<Vec<Expression>, ParseFailure> {
    expect(input, '(')?;
    let argument = |input: &mut FormulaInput<'_>| subexpression(input, CHOICE);
    let all: Vec<Expression> = separated(1.., argument, token(',')).parse_next(input)?;
    expect(input, ')').map(|()| all)
}
