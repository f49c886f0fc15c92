//! A lookup's constant arrays, and the names that generated code gives them.
//!
//! An [`Array`] is a sequence of *elements* of 8, 16 or 32 bits. One read joins a *window* of
//! adjacent elements into an *item*, lowest element first. A window of several elements lets a
//! layout read a wider number, or a bit field that straddles two bytes, whatever the target's byte
//! order and alignment:
//!
//! ```text
//! elements of u8, window of 2:   0x34 0x12 0xff
//! the read at 0 gives 0x1234, and the read at 1 gives 0xff12
//! ```
//!
//! The verifier reads arrays with [`Array::read`], so the proof trusts that function.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::{IntType, Interval};

/// What a sequence is for. Generated code takes its names and comments from this.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Role {
    /// One word, for the array.
    pub name: &'static str,
    /// One word, for a variable that holds one item.
    pub item: &'static str,
    /// A noun phrase, in which `{}` stands for `owner`.
    about: &'static str,
    /// The name of the sequence that this one helps to store, if any.
    owner: &'static str,
    /// Whether its bytes are best read as characters.
    pub is_text: bool,
    /// The field of a record that it helps to store, if it serves only one.
    pub field: Option<usize>,
}

impl Role {
    pub const VALUES: Self = Self::new("values", "value", "the values");

    pub const fn new(name: &'static str, item: &'static str, about: &'static str) -> Self {
        Self { name, item, about, owner: "", is_text: false, field: None }
    }

    /// The role of a sequence that helps to store this one, such as its index or its palette.
    pub fn part(self, name: &'static str, item: &'static str, about: &'static str) -> Self {
        Self { name, item, about, owner: self.name, is_text: false, field: self.field }
    }

    pub const fn of_text(self) -> Self {
        Self { is_text: true, ..self }
    }

    pub fn of_field(self, field: usize) -> Self {
        Self { field: Some(field), ..self }
    }

    pub fn with_item(self, item: &'static str) -> Self {
        Self { item, ..self }
    }

    /// What a sentence calls the items: "values", but "entries of the palette".
    pub fn plural(self) -> String {
        let Self { name, .. } = self;
        if name.ends_with('s') { name.to_owned() } else { format!("entries of the {name}") }
    }

    /// The noun phrase for the array's comment.
    pub fn description(self) -> String {
        self.about.replace("{}", self.owner)
    }
}

/// Makes an array's bytes on demand. Most arrays are only ever priced, and never need them.
pub(crate) type Contents = dyn Fn() -> Vec<u8> + Send + Sync + UnwindSafe + RefUnwindSafe;

/// A constant array of integers.
pub(crate) struct Array {
    /// The type of an element, of 8, 16 or 32 bits. The target stores it in its own byte order.
    pub element: IntType,
    /// The number of elements.
    pub length: usize,
    /// How many adjacent elements one read joins, lowest first. Together they have up to 64 bits.
    pub window: usize,
    /// The interval of what a read gives.
    pub interval: Interval,
    /// Words for the array's comment on how the items lie in the elements, if not one in each.
    pub packing: Option<String>,
    /// Makes the bytes of the elements, little-endian.
    pub contents: Box<Contents>,
}

impl Array {
    /// The bytes of one element.
    pub fn element_size(&self) -> usize {
        self.element.bits as usize / 8
    }

    pub fn bytes(&self) -> usize {
        self.length * self.element_size()
    }

    /// The number of items, if their windows do not overlap.
    pub fn items(&self) -> usize {
        self.length / self.window
    }

    /// The indices at which a read may start, so that its whole window lies in the array.
    pub fn indices(&self) -> Interval {
        Interval::below(self.length + 1 - self.window)
    }

    /// The type of a read: the narrowest that holds a whole window.
    pub fn read_type(&self) -> IntType {
        let bits = (self.element.bits * self.window as u32).next_power_of_two();
        IntType { bits, is_signed: self.interval.least < 0 }
    }

    /// The item at `index`, as a value of `ty`. `contents` are this array's bytes. `None` if the
    /// window does not lie within them.
    #[inline]
    pub fn read(&self, contents: &[u8], index: usize, ty: IntType) -> Option<i128> {
        let start = index.checked_mul(self.element_size())?;
        let bytes = contents.get(start..start.checked_add(self.window * self.element_size())?)?;
        let whole = bytes.iter().rev().fold(0, |whole: u64, &byte| (whole << 8) | u64::from(byte));
        Some(if ty.is_signed { ty.wrap(whole.into()) } else { whole.into() })
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Array({} bytes)", self.bytes())
    }
}
