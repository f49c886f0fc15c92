//! A lookup described once: arrays, and small loop-free functions over them.
//!
//! The generator evaluates this description to prove it, and both printers print it, so the
//! crate, the standalone Rust and the C cannot drift apart.

mod body;
mod entry;
mod evaluate;
mod expr;

pub(crate) use body::{Body, Comparison, Function, Statement};
pub use entry::Scalar;
pub(crate) use entry::{Entry, Parameter};
pub(crate) use evaluate::Verifier;
pub(crate) use expr::{Expr, Node, Operator, Word};

/// How one read sees an array's little-endian bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum View {
    /// An element of 1, 2 or 4 bytes, which the target stores in its own byte order.
    Element(usize),
    /// Up to 8 adjacent bytes from any offset.
    Window(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub role: &'static str,
    pub bytes: Vec<u8>,
    pub view: View,
}

impl Array {
    pub fn word(&self) -> Word {
        match self.view {
            View::Window(5..) => Word::U64,
            _ => Word::U32,
        }
    }

    pub fn element_size(&self) -> usize {
        match self.view {
            View::Element(size) => size,
            View::Window(_) => 1,
        }
    }

    pub fn elements(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.bytes.chunks_exact(self.element_size()).map(little_endian)
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| (value << 8) | u64::from(byte))
}

/// A function calls only those before it, which is also the order that C needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub arrays: Vec<Array>,
    pub functions: Vec<Function>,
}

/// Something that an expression can index or call.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Constant(u64),
    Array(usize, Word),
    Function(usize, Word),
}

impl Source {
    pub fn at(self, index: impl Into<Expr>) -> Expr {
        self.call(vec![index.into().cast(Word::U32)])
    }

    pub fn call(self, mut arguments: Vec<Expr>) -> Expr {
        match self {
            Self::Constant(value) => value.into(),
            Self::Array(id, word) => Expr::new(Node::Read(id, arguments.remove(0)), word),
            Self::Function(id, word) => Expr::new(Node::Call(id, arguments), word),
        }
    }
}

impl Program {
    pub fn add_array(&mut self, array: Array) -> Source {
        let source = Source::Array(self.arrays.len(), array.word());
        self.arrays.push(array);
        source
    }

    pub fn add_function(&mut self, function: Function) -> Source {
        let source = Source::Function(self.functions.len(), function.result.word);
        self.functions.push(function);
        source
    }

    pub fn bytes(&self) -> usize {
        self.arrays.iter().map(|array| array.bytes.len()).sum()
    }
}
