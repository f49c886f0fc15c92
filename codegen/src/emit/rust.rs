//! The Rust printer. Its output passes clippy and, by opting out item by item, rustfmt.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::Lookup;
use crate::program::{
    Array, Comparison, Entry, Expr, Function, Node, Operator, Parameter, Scalar, Statement, View,
    Word,
};

/// A longer list of numbers slows rustc and editors, where a byte string does not.
const LONGEST_ARRAY_LITERAL: usize = 100_000;

pub(super) fn print(lookup: &Lookup) -> String {
    let program = &lookup.program;
    let mut items: Vec<TokenStream> = Vec::new();
    items.extend(lookup.entries.iter().map(|entry| public_function(lookup, entry)));
    if let Some(most) = lookup.most_digits {
        let callee = ident(&lookup.function_name(program.functions.len() - 1));
        items.push(super::digit_pairs::in_rust(&ident(&lookup.public_name("get")), &callee, most));
    }
    items.extend((0..program.functions.len()).rev().map(|id| private_function(lookup, id)));
    items.extend((0..program.arrays.len()).map(|id| reader(lookup, id)));
    items.extend((0..program.arrays.len()).map(|id| array(lookup, id)));

    let name = lookup.public_name("");
    let is_snake_case = name == name.to_lowercase() && !name.contains("__");
    let allowance = (!is_snake_case).then(|| quote!(#[allow(non_snake_case)]));
    let pretty = |item: TokenStream| -> String {
        let file = syn::parse2(quote!(#[rustfmt::skip] #allowance #item));
        prettyplease::unparse(&file.expect("the printer writes valid Rust"))
    };
    items.into_iter().map(pretty).collect::<Vec<String>>().join("\n")
}

fn public_function(lookup: &Lookup, entry: &Entry) -> TokenStream {
    let documentation = entry.documentation().into_iter().map(|line| format!(" {line}"));
    let name = ident(&lookup.public_name(entry.suffix));
    let names = entry.parameters.iter().map(|parameter| ident(parameter.name));
    let types = entry.parameters.iter().map(|parameter| scalar_type(parameter.scalar));
    let result_type = scalar_type(entry.result);

    let refusals: Vec<TokenStream> = entry.parameters.iter().filter_map(refusal).collect();
    let guard = (!refusals.is_empty()).then(|| quote!(if #(#refusals)||* { return None; }));
    let arguments = entry.parameters.iter().map(|Parameter { name, scalar, .. }| {
        let name = ident(name);
        cast(quote!(#name), scalar_type(*scalar), word_type(scalar.word()))
    });
    let callee = ident(&lookup.function_name(entry.function));
    let call = quote!(#callee(#(#arguments),*));
    let result = match entry.result {
        Scalar::Bool => quote!(#call != 0),
        scalar => {
            let word = lookup.program.functions[entry.function].result.word;
            cast(call, word_type(word), scalar_type(scalar))
        }
    };
    quote! {
        #(#[doc = #documentation])*
        #[inline]
        #[must_use]
        pub const fn #name(#(#names: #types),*) -> Option<#result_type> {
            #guard
            Some(#result)
        }
    }
}

fn refusal(parameter: &Parameter) -> Option<TokenStream> {
    let name = ident(parameter.name);
    let (least, most) = parameter.checks();
    match (least.map(Literal::i128_unsuffixed), most.map(Literal::i128_unsuffixed)) {
        (None, None) => None,
        (Some(least), None) => Some(quote!(#name < #least)),
        (None, Some(most)) => Some(quote!(#name > #most)),
        (Some(least), Some(most)) => Some(quote!(!matches!(#name, #least..=#most))),
    }
}

fn private_function(lookup: &Lookup, id: usize) -> TokenStream {
    let function = &lookup.program.functions[id];
    let scope = Scope { lookup, function };
    let name = ident(&lookup.function_name(id));
    let parameters = (0..function.arity).map(|variable| {
        let (name, word) = function.variables[variable];
        let name = format_ident!("{}{name}", if function.uses(variable) { "" } else { "_" });
        let word = word_type(word);
        quote!(#name: #word)
    });
    let statements = function.statements.iter().map(|statement| scope.statement(statement));
    let (result, result_type) = (scope.expr(&function.result), word_type(function.result.word));
    quote! {
        #[inline(always)]
        const fn #name(#(#parameters),*) -> #result_type {
            #(#statements)*
            #result
        }
    }
}

/// The length test is never false. It is there so that no panic path is linked.
fn reader(lookup: &Lookup, id: usize) -> TokenStream {
    let array = &lookup.program.arrays[id];
    let (name, data) = (ident(&lookup.reader_name(id)), array_ident(lookup, id));
    let word = word_type(array.word());
    let (limit, value) = match array.view {
        View::Element(_) => {
            (quote!(#data.len()), cast(quote!(#data[at]), element_type(array), word.clone()))
        }
        View::Window(size) => {
            let bytes = (0..array.word().bits() as usize / 8).map(|byte| {
                let offset = Literal::usize_unsuffixed(byte);
                match byte {
                    0 => quote!(#data[at]),
                    _ if byte < size => quote!(#data[at + #offset]),
                    _ => quote!(0),
                }
            });
            let reach = Literal::usize_unsuffixed(size - 1);
            (quote!(#data.len() - #reach), quote!(#word::from_le_bytes([#(#bytes),*])))
        }
    };
    quote! {
        #[inline(always)]
        const fn #name(index: u32) -> #word {
            let at = index as usize;
            if at < #limit { #value } else { 0 }
        }
    }
}

fn array(lookup: &Lookup, id: usize) -> TokenStream {
    let array = &lookup.program.arrays[id];
    let (name, element) = (array_ident(lookup, id), element_type(array));
    let length = Literal::usize_unsuffixed(array.elements().len());
    let section = lookup.section.as_ref().map(|section| {
        let name = &section.0;
        quote!(#[unsafe(link_section = #name)])
    });
    let contents = if array.element_size() == 1 && array.bytes.len() > LONGEST_ARRAY_LITERAL {
        let bytes = Literal::byte_string(&array.bytes);
        quote!(*#bytes)
    } else {
        let elements = array.elements().map(Literal::u64_unsuffixed);
        quote!([#(#elements),*])
    };
    quote!(#section static #name: [#element; #length] = #contents;)
}

struct Scope<'a> {
    lookup: &'a Lookup,
    function: &'a Function,
}

impl Scope<'_> {
    fn statement(&self, statement: &Statement) -> TokenStream {
        match statement {
            Statement::Let { variable, value } => {
                let (name, value) = (self.variable(*variable), self.expr(value));
                quote!(let #name = #value;)
            }
            Statement::ReturnIf { left, comparison, right, value } => {
                let (left, right, value) =
                    (self.operand(left), self.operand(right), self.expr(value));
                match comparison {
                    Comparison::Less => quote!(if #left < #right { return #value; }),
                    Comparison::AtLeast => quote!(if #left >= #right { return #value; }),
                }
            }
        }
    }

    fn variable(&self, variable: usize) -> Ident {
        ident(self.function.variables[variable].0)
    }

    fn expr(&self, expr: &Expr) -> TokenStream {
        match &*expr.node {
            Node::Constant(value) => {
                let literal = Literal::u64_unsuffixed(*value);
                quote!(#literal)
            }
            Node::Variable(variable) => {
                let name = self.variable(*variable);
                quote!(#name)
            }
            Node::Read(array, index) => self.call(&self.lookup.reader_name(*array), [index]),
            Node::Call(id, arguments) => self.call(&self.lookup.function_name(*id), arguments),
            Node::Cast(inner) => {
                cast(self.operand(inner), word_type(inner.word), word_type(expr.word))
            }
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
        }
    }

    fn call<'e>(&self, name: &str, arguments: impl IntoIterator<Item = &'e Expr>) -> TokenStream {
        let (name, arguments) = (ident(name), arguments.into_iter().map(|expr| self.expr(expr)));
        quote!(#name(#(#arguments),*))
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> TokenStream {
        // A constant on the left has nothing to take its type from.
        let left = match (left.as_constant(), left.word) {
            (Some(value), Word::U32) => literal(Literal::u32_suffixed(value as u32)),
            (Some(value), Word::U64) => literal(Literal::u64_suffixed(value)),
            (None, _) => self.operand(left),
        };
        let (argument, right) = (self.expr(right), self.operand(right));
        match operator {
            Operator::Add => quote!(#left + #right),
            Operator::Subtract => quote!(#left - #right),
            Operator::Multiply => quote!(#left * #right),
            Operator::WrappingAdd => quote!(#left.wrapping_add(#argument)),
            Operator::WrappingSubtract => quote!(#left.wrapping_sub(#argument)),
            Operator::WrappingMultiply => quote!(#left.wrapping_mul(#argument)),
            Operator::ShiftLeft => quote!(#left << #right),
            Operator::ShiftRight => quote!(#left >> #right),
            Operator::And => quote!(#left & #right),
            Operator::Min => quote!(if #left < #right { #left } else { #right }),
        }
    }

    /// Bracketed unless it binds as tightly as a call, so that no reader needs precedence rules.
    fn operand(&self, expr: &Expr) -> TokenStream {
        use Operator::{WrappingAdd, WrappingMultiply, WrappingSubtract};
        let printed = self.expr(expr);
        match *expr.node {
            Node::Binary(WrappingAdd | WrappingSubtract | WrappingMultiply, ..) => printed,
            Node::Binary(..) | Node::Cast(_) => quote!((#printed)),
            _ => printed,
        }
    }
}

fn literal(literal: Literal) -> TokenStream {
    quote!(#literal)
}

fn cast(value: TokenStream, from: Ident, to: Ident) -> TokenStream {
    if from == to { value } else { quote!(#value as #to) }
}

fn ident(name: &str) -> Ident {
    format_ident!("{name}")
}

fn array_ident(lookup: &Lookup, id: usize) -> Ident {
    ident(&lookup.array_name(id).to_uppercase())
}

fn element_type(array: &Array) -> Ident {
    format_ident!("u{}", array.element_size() * 8)
}

fn word_type(word: Word) -> Ident {
    format_ident!("u{}", word.bits())
}

fn scalar_type(scalar: Scalar) -> Ident {
    match scalar {
        Scalar::Bool => ident("bool"),
        Scalar::Unsigned(bits) => format_ident!("u{bits}"),
        Scalar::Signed(bits) => format_ident!("i{bits}"),
    }
}
