//! A function's statements and expressions in Rust.
//!
//! Rust never converts an integer by itself, so each step is printed at the program's own type. The
//! care goes into literals, which need a suffix where nothing else gives them a type, and into
//! writing each step as clippy wants it. An inner block with early exits becomes a labelled block.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::data::array_name;
use super::returned;
use super::syntax::{float_bits, ident, int_type, mask, module_name, number, parsed, typed_number};
use crate::emit::listing::Access;
use crate::emit::scope::{Scope, bit_pattern, is_untyped, printed_statements};
use crate::program::{
    Block, Comparison, Condition, Expr, Node, Operator, Scalar, Stage, Statement,
};

/// Prints the body of one function.
pub(super) struct RustBody<'a> {
    pub scope: Scope<'a>,
    pub site: FunctionSite,
}

/// Where a function stands, which decides how it names private items and gives its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FunctionSite {
    /// Outside the private module. A total getter returns a bare value, and any other an `Option`.
    Getter { is_total: bool },
    /// Inside the private module.
    Helper,
}

impl RustBody<'_> {
    pub fn print(&self) -> TokenStream {
        self.block(&self.scope.function.block, &quote!(return))
    }

    /// The statements of one stage of `NAME_many`.
    pub fn stage(&self, stage: &Stage) -> TokenStream {
        self.statements(&stage.statements, &quote!(return))
    }

    /// The function's last expression.
    pub fn result(&self) -> TokenStream {
        self.expr(&self.scope.function.block.result)
    }

    /// A block's code. `leave` goes before a result that is given early: `return`, or `break` and a
    /// label.
    fn block(&self, block: &Block, leave: &TokenStream) -> TokenStream {
        let (statements, result) =
            (self.statements(&block.statements, leave), self.expr(&block.result));
        quote!(#statements #result)
    }

    fn statements(&self, all: &[Statement], leave: &TokenStream) -> TokenStream {
        let print = |(statement, conditions): (&Statement, Vec<&Condition>)| match statement {
            Statement::Let(variable, value) => self.declaration(*variable, self.expr(value)),
            Statement::LetBlock(variable, block) => {
                let label = parsed(&format!("'{}", self.name(*variable)));
                let steps: TokenStream = self.block(block, &quote!(break #label));
                self.declaration(*variable, quote!(#label: { #steps }))
            }
            Statement::Assign(variable, value) => self.assignment(*variable, value),
            Statement::LeaveIf(_, value) => {
                let (tests, value) =
                    (conditions.iter().map(|one| self.condition(one)), self.expr(value));
                quote!(if #(#tests)||* { #leave #value; })
            }
            Statement::Write { index, byte } => {
                let (text, at, byte) =
                    (ident(self.scope.text_name()), self.text_index(index), self.expr(byte));
                match self.scope.function.fills_array() {
                    true => quote!(#text[#at] = #byte;),
                    false => quote!(write_at(#text, #at, #byte);),
                }
            }
            Statement::While { condition, steps, .. } => {
                let (test, steps) = (self.condition(condition), self.statements(steps, leave));
                quote!(while #test { #steps })
            }
        };
        printed_statements(all, true).into_iter().map(print).collect()
    }

    pub fn name(&self, variable: usize) -> Ident {
        ident(&self.scope.names[variable])
    }

    /// The `let` for a variable.
    pub fn declaration(&self, variable: usize, value: TokenStream) -> TokenStream {
        let mutability = self.scope.function.block.assigns(variable).then(|| quote!(mut));
        let (name, ty) = (self.name(variable), int_type(self.scope.type_of(variable)));
        quote!(let #mutability #name: #ty = #value;)
    }

    /// An assignment, in the form `x -= y` where there is one.
    fn assignment(&self, variable: usize, value: &Expr) -> TokenStream {
        let (sign, value): (String, TokenStream) = match &*value.node {
            Node::Binary { operator, wraps: false, left, right }
                if left.as_variable() == Some(variable) =>
            {
                (format!("{}=", operator.symbol()), self.right_side(*operator, false, right))
            }
            _ => ("=".to_owned(), self.expr(value)),
        };
        let (name, sign) = (self.name(variable), parsed(&sign));
        quote!(#name #sign #value;)
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> TokenStream {
        // Clippy refuses `>=` where nothing can be greater.
        let is_top: bool = right.as_constant() == Some(right.ty.interval().most);
        let sign: TokenStream = match comparison {
            Comparison::AtLeast if is_top => quote!(==),
            _ => parsed(comparison.symbol()),
        };
        let (left, right) = (self.typed_operand(left), self.operand(right));
        quote!(#left #sign #right)
    }

    fn expr(&self, expr: &Expr) -> TokenStream {
        match &*expr.node {
            Node::Constant(value) if self.scope.listing.floats.has_constant(*value, expr.ty) => {
                float_bits(*value).into_token_stream()
            }
            Node::Constant(value) => number(*value).into_token_stream(),
            Node::Variable(variable) => self.name(*variable).into_token_stream(),
            Node::Read(array, index) => self.read(*array, index),
            Node::Bytes(index) if self.scope.function.fills_array() => {
                let (array, at) = (ident(self.scope.text_name()), self.text_index(index));
                quote!(#array[#at])
            }
            Node::Bytes(index) => {
                let reader: Ident =
                    ident(if expr.ty.bits == u8::BITS { "byte_at" } else { "word_at" });
                let (text, at) = (ident(self.scope.text_name()), self.text_index(index));
                quote!(#reader(#text, #at))
            }
            Node::Call(helper, arguments) => {
                let text = self.scope.text_for(*helper).map(ident).into_iter();
                let name: Ident = ident(&self.scope.listing.helper(*helper).name);
                let arguments = arguments.iter().map(|argument| self.expr(argument));
                self.in_module(quote!(#name(#(#text,)* #(#arguments),*)))
            }
            Node::Cast(inner) => {
                let (inner, ty) = (self.castable(inner), int_type(expr.ty));
                quote!(#inner as #ty)
            }
            Node::Select(condition, chosen, otherwise) => {
                self.choice(condition, self.expr(chosen), otherwise)
            }
            Node::Binary { operator, wraps, left, right } => {
                self.binary(*operator, *wraps, left, right)
            }
            Node::Answer(numbers) => self.answer(numbers),
        }
    }

    /// An index into a text, as a `usize`.
    fn text_index(&self, index: &Expr) -> TokenStream {
        let castable: TokenStream = self.castable(index);
        if index.as_constant().is_some() { self.expr(index) } else { quote!(#castable as usize) }
    }

    /// The path from this function to an item of the private module.
    fn in_module(&self, item: TokenStream) -> TokenStream {
        let module: Ident = module_name(self.scope.listing.lookup);
        if self.site == FunctionSite::Helper { item } else { quote!(#module::#item) }
    }

    fn read(&self, array: usize, index: &Expr) -> TokenStream {
        let (data, index, offset) = match self.scope.listing.access(array, index) {
            Access::Element { data, index, offset } => (data, index, offset),
            Access::Call(call) => return self.expr(&call),
        };
        let (array, first) = (array_name(data), self.castable(index));
        match (index.as_constant().map(|first| number(first + offset)), number(offset)) {
            (Some(place), _) => quote!(#array[#place]),
            _ if offset == 0 => quote!(#array[#first as usize]),
            (None, offset) => quote!(#array[#first as usize + #offset]),
        }
    }

    fn choice(&self, condition: &Condition, chosen: TokenStream, otherwise: &Expr) -> TokenStream {
        let is_chained: bool = matches!(*otherwise.node, Node::Select(..));
        let (test, otherwise) = (self.condition(condition), self.expr(otherwise));
        let otherwise: TokenStream = if is_chained { otherwise } else { quote!({ #otherwise }) };
        quote!(if #test { #chosen } else #otherwise)
    }

    fn binary(&self, operator: Operator, wraps: bool, left: &Expr, right: &Expr) -> TokenStream {
        if wraps {
            let method: TokenStream = match operator {
                Operator::Add => quote!(wrapping_add),
                Operator::Subtract => quote!(wrapping_sub),
                _ => quote!(wrapping_mul),
            };
            let (left, right) = (self.typed_operand(left), self.right_side(operator, wraps, right));
            return quote!(#left.#method(#right));
        }
        if operator == Operator::Subtract && left.as_constant() == Some(0) && left.ty.is_signed {
            let right: TokenStream = self.typed_operand(right);
            return quote!(-#right);
        }
        let needs_type: bool = operator.is_shift() || is_untyped(right);
        let left: TokenStream =
            if needs_type { self.typed_operand(left) } else { self.operand(left) };
        let (sign, bare) = (parsed(operator.symbol()), self.right_side(operator, wraps, right));
        let right: TokenStream = bracketed(right, bare);
        quote!(#left #sign #right)
    }

    /// The right side of an operator, without its brackets.
    fn right_side(&self, operator: Operator, wraps: bool, right: &Expr) -> TokenStream {
        match bit_pattern(operator, wraps, right) {
            Some(bits) => mask(bits).into_token_stream(),
            None if operator.is_shift() && right.as_constant().is_none() => self.typed(right),
            None => self.expr(right),
        }
    }

    /// What a getter returns, from a number for each scalar. No numbers at all make `None`.
    fn answer(&self, numbers: &[Expr]) -> TokenStream {
        let (lookup, option) = (self.scope.listing.lookup, self.in_module(quote!(Option)));
        if numbers.is_empty() {
            return quote!(#option::None);
        }
        let convert = |(number, &scalar): (&Expr, &Scalar)| match (scalar, number.as_constant()) {
            (Scalar::Bool, Some(constant)) => (constant != 0).into_token_stream(),
            (Scalar::Bool, None) => self.condition(&number.differs_from(0)),
            _ => returned::converted(lookup, scalar, self.expr(number)),
        };
        let scalars = numbers.iter().zip(&lookup.verified.program().scalars).map(convert);
        let value: TokenStream = returned::value(lookup, &scalars.collect::<Vec<TokenStream>>());
        if self.site == (FunctionSite::Getter { is_total: true }) {
            value
        } else {
            quote!(#option::Some(#value))
        }
    }

    /// The expression, with a suffix on a literal that could not take its type from its
    /// surroundings.
    fn typed(&self, expr: &Expr) -> TokenStream {
        match &*expr.node {
            Node::Constant(value) => typed_number(*value, expr.ty).into_token_stream(),
            Node::Select(condition, chosen, otherwise) if is_untyped(expr) => {
                self.choice(condition, self.typed(chosen), otherwise)
            }
            _ => self.expr(expr),
        }
    }

    /// The expression in a form that `as` can follow.
    fn castable(&self, expr: &Expr) -> TokenStream {
        if matches!(*expr.node, Node::Cast(_)) { self.expr(expr) } else { self.typed_operand(expr) }
    }

    fn operand(&self, expr: &Expr) -> TokenStream {
        bracketed(expr, self.expr(expr))
    }

    fn typed_operand(&self, expr: &Expr) -> TokenStream {
        bracketed(expr, self.typed(expr))
    }
}

/// Brackets an expression unless it binds as tightly as a call, so that no reader needs precedence
/// rules.
fn bracketed(expr: &Expr, tokens: TokenStream) -> TokenStream {
    match *expr.node {
        Node::Binary { wraps: false, .. } | Node::Cast(_) | Node::Select(..) => quote!((#tokens)),
        _ => tokens,
    }
}
