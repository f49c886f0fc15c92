//! A lookup's data.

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
    owner: &'static str,
    /// Whether its bytes are best read as characters.
    pub is_text: bool,
}

impl Role {
    pub const VALUES: Self = Self::new("values", "value", "the values");

    pub const fn new(name: &'static str, item: &'static str, about: &'static str) -> Self {
        Self { name, item, about, owner: "", is_text: false }
    }

    /// The role of a sequence that helps to store this one.
    pub fn part(self, name: &'static str, item: &'static str, about: &'static str) -> Self {
        Self { name, item, about, owner: self.name, is_text: false }
    }

    pub const fn of_text(self) -> Self {
        Self { is_text: true, ..self }
    }

    pub fn with_item(self, item: &'static str) -> Self {
        Self { item, ..self }
    }

    pub fn description(self) -> String {
        self.about.replace("{}", self.owner)
    }
}

/// Most arrays are only ever priced, so their bytes are not made until they are needed.
pub(crate) type Contents = dyn Fn() -> Vec<u8> + Send + Sync + UnwindSafe + RefUnwindSafe;

pub(crate) struct Array {
    /// An element has 8, 16 or 32 bits. The target stores it in its own byte order.
    pub element: IntType,
    pub length: usize,
    /// How many adjacent elements one read joins, lowest first. They make up to 64 bits.
    pub window: usize,
    /// The interval of what a read gives.
    pub interval: Interval,
    /// How the items lie in the elements, if not one in each.
    pub packing: Option<String>,
    /// Makes the bytes of the elements, little-endian.
    pub contents: Box<Contents>,
}

impl Array {
    pub fn element_size(&self) -> usize {
        self.element.bits as usize / 8
    }

    pub fn bytes(&self) -> usize {
        self.length * self.element_size()
    }

    /// How many there are, if each fills one window.
    pub fn items(&self) -> usize {
        self.length / self.window
    }

    /// Where a read may start.
    pub fn indices(&self) -> Interval {
        Interval::below(self.length + 1 - self.window)
    }

    /// The narrowest type of a read.
    pub fn read_type(&self) -> IntType {
        let bits = (self.element.bits * self.window as u32).next_power_of_two();
        IntType { bits, is_signed: self.interval.least < 0 }
    }

    /// What a read means. `contents` are this array's. `None` outside it.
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
