//! The type that a lookup returns, and how it is put together from numbers.

/// How outputs make up a value. Each `One` takes the next output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pattern {
    #[default]
    One,
    Tuple(Vec<Pattern>),
    Array(Box<Pattern>, usize),
}

/// All names in it are safe identifiers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Returned {
    pub pattern: Pattern,
    /// If there are any, the pattern is a tuple that is printed as a struct.
    pub field_names: Vec<String>,
    /// The user's Rust type to build, in place of declaring one.
    pub path: Option<String>,
    /// Shared by every output that is a label.
    pub labels: Vec<String>,
    /// The user's Rust enum that has them.
    pub labels_path: Option<String>,
}

impl Returned {
    /// Of a tuple within its pattern. Only the outermost can have names of the user's.
    pub fn member_name(&self, tuple: &Pattern, number: usize) -> String {
        let named = self.field_names.get(number).filter(|_| std::ptr::eq(tuple, &self.pattern));
        named.cloned().unwrap_or_else(|| format!("_{number}"))
    }
}

impl Pattern {
    pub(crate) fn outputs(&self) -> usize {
        match self {
            Self::One => 1,
            Self::Tuple(parts) => parts.iter().map(Self::outputs).fold(0, usize::saturating_add),
            Self::Array(item, count) => item.outputs().saturating_mul(*count),
        }
    }

    pub(crate) fn has_array(&self) -> bool {
        matches!(self, Self::Array(..)) || self.parts().into_iter().any(Self::has_array)
    }

    /// Its members, in order.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::One => Vec::new(),
            Self::Tuple(parts) => parts.iter().collect(),
            Self::Array(item, count) => vec![item; *count],
        }
    }

    /// Each member, with its share of a list that has an item for each output.
    pub(crate) fn split<'a, T>(&self, mut items: &'a [T]) -> Vec<(&Self, &'a [T])> {
        let mut shares: Vec<(&Self, &[T])> = Vec::new();
        for part in self.parts() {
            let (own, rest) = items.split_at(part.outputs());
            shares.push((part, own));
            items = rest;
        }
        shares
    }
}
