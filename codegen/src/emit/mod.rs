//! Prints a verified lookup as one self-contained file of Rust, C or Python.

mod accuracy;
mod c;
mod digit_pairs;
mod finding;
mod identifiers;
mod names;
mod naming;
mod python;
mod rust;
mod spelling;
mod text;

pub use accuracy::Accuracy;
pub(crate) use identifiers::{field_names, label_names, rust_path};
pub use names::{Name, Section};

use crate::Target;
use crate::cost::estimate_entry;
use crate::program::{Array, IntType, Node, Role, Verified};

/// Static arrays and an O(1) function over them, checked against the table they were made from.
#[derive(Clone, Debug)]
pub struct Lookup {
    name: Name,
    verified: Verified,
    target: Target,
    front: Front,
    accuracy: Option<Accuracy>,
    section: Option<Section>,
    command: Option<String>,
    is_compact: bool,
}

/// What callers see of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Front {
    /// A public function for each entry.
    Entries,
    /// A loop that adds up what the only entry gives for each pair of up to so many digits.
    DigitPairs(u32),
}

const SEARCH_SUMMARY: &str =
    "The place of the last item that is at most the key. Every key takes as many turns.";

/// An array that is printed.
struct Data<'a> {
    id: usize,
    /// One word, which no other array has.
    name: String,
    array: &'a Array,
    role: Role,
    contents: &'a [u8],
    /// If a step searches it, the types of the key and of the place.
    search: Option<[IntType; 2]>,
}

impl Data<'_> {
    fn description(&self) -> String {
        let packing =
            self.array.packing.as_ref().map_or(String::new(), |packing| format!(", {packing}"));
        format!("{}{packing}.", text::capitalised(&self.role.description()))
    }

    /// Where an item that fills a window starts.
    fn index_of(&self, item: &str) -> String {
        match self.array.window {
            1 => item.to_owned(),
            window => format!("{window} * {item}"),
        }
    }

    fn elements(&self) -> impl Iterator<Item = i128> {
        (0..self.array.length)
            .filter_map(|at| self.array.read(self.contents, at, self.array.element, 1))
    }
}

impl Lookup {
    pub(crate) fn new(name: Name, verified: Verified, target: Target, front: Front) -> Self {
        Self {
            name,
            verified,
            target,
            front,
            accuracy: None,
            section: None,
            command: None,
            is_compact: false,
        }
    }

    pub(crate) fn with_accuracy(self, accuracy: Option<Accuracy>) -> Self {
        Self { accuracy, ..self }
    }

    /// The errors that were found on the whole domain, if the table [allows any](crate::Table::within).
    pub fn accuracy(&self) -> Option<Accuracy> {
        self.accuracy
    }

    /// What the generated `NAME_get` returns, worked out here: a number for each field. A `bool` is
    /// 0 or 1, a label its place, and a float its bits. The rod lookup takes text, so it gives `None`.
    ///
    /// ```
    /// let lookup = dabiao_codegen::Table::from_fn("square", -9..=9, |i| i * i)?.pack()?;
    /// assert_eq!((lookup.get(&[-7]), lookup.get(&[10])), (Some(vec![49]), None));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub fn get(&self, arguments: &[i128]) -> Option<Vec<i128>> {
        self.verified.result(arguments).filter(|_| self.front == Front::Entries)
    }

    /// The size of the arrays.
    pub fn bytes(&self) -> usize {
        self.verified.contents().map(|(_, bytes)| bytes.len()).sum()
    }

    /// Puts the arrays in a linker section.
    #[must_use]
    pub fn in_section(self, section: Section) -> Self {
        Self { section: Some(section), ..self }
    }

    /// Makes the source short, for a judge that limits its size: the data becomes printable text
    /// of at most 1.4 bytes a byte, which each read decodes in place.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("cube", 0..9999_u64, |i| i.pow(3) % 65521)?;
    /// let lookup = table.pack()?.compact();
    /// assert!(lookup.to_c().len() < lookup.bytes() * 14 / 10 + 3000);
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    #[must_use]
    pub fn compact(self) -> Self {
        Self { is_compact: true, ..self }
    }

    /// Records the command that makes the file, word by word, for its opening comment.
    #[must_use]
    pub fn made_by(self, command: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let words: Vec<String> =
            command.into_iter().map(|word| names::shell_word(word.as_ref())).collect();
        Self { command: Some(words.join(" ")), ..self }
    }

    /// `no_std` Rust with `pub const fn NAME_get(…) -> Option<…>`, to `include!` or use as a module.
    ///
    /// Where each index covers all of `u8`, `i8`, `u16` or `i16`, there is also `NAME_at`, which
    /// takes those types and cannot fail.
    pub fn to_rust(&self) -> String {
        self.opening_comment() + &rust::print(self)
    }

    /// A C99 and C++ header with `bool NAME_get(…, NAME_value *out)`, and `NAME_at` as for Rust.
    pub fn to_c(&self) -> String {
        self.opening_comment() + &c::print(self)
    }

    /// A Python module with `NAME_get(…)`, which returns the value or `None`. It imports nothing
    /// beyond the standard library.
    pub fn to_python(&self) -> String {
        python::print(self)
    }

    fn opening_comment(&self) -> String {
        let maker = self.command.as_deref().unwrap_or("dabiao-codegen");
        let mut comment = format!(
            "// Generated by: {maker}\n\
             // Table data: {} bytes. Do not edit this @generated file; generate it again instead.\n\
             // This file is free to use under any licence, with no attribution needed.\n//\n",
            self.bytes()
        );
        if self.is_compact {
            let accuracy =
                self.accuracy.map(|accuracy| text::wrapped("// ", &accuracy.to_string()));
            return comment + &accuracy.unwrap_or_default();
        }
        let steps = self.verified.program().steps.iter().flatten().map(String::as_str);
        let account = steps.collect::<Vec<&str>>().join(" ");
        let account = if account.is_empty() {
            "The lookup reads its value straight from one array, or needs none."
        } else {
            &account
        };
        comment += &text::wrapped("// ", account);
        if let Some(accuracy) = self.accuracy {
            comment += &text::wrapped("// ", &accuracy.to_string());
        }
        let cost =
            estimate_entry(self.verified.program(), &self.verified.entries()[0], self.target);
        if let Some(cost) = cost {
            let (target, flash, cycles, loads) =
                (self.target, cost.flash, cost.cycles(), cost.loads);
            let each = if self.front == Front::Entries { "" } else { " for each pair of digits" };
            let estimate = format!(
                "Estimate for {target}: {flash} bytes of flash, and {cycles} cycles at \
                    worst{each}. Reads: {loads}."
            );
            comment += &text::wrapped("// ", &estimate);
        }
        comment + "\n"
    }

    fn data(&self) -> Vec<Data<'_>> {
        let arrays = &self.verified.program().arrays;
        let names = naming::numbered(self.verified.contents().map(|(id, _)| arrays[id].1.name));
        let data = |((id, contents), name)| {
            let (array, role): &(_, Role) = &arrays[id];
            let mut search: Option<[IntType; 2]> = None;
            for entry in self.verified.entries() {
                entry.walk(&mut |expr| match &*expr.node {
                    Node::Search(read, key) if *read == id => search = Some([key.ty, expr.ty]),
                    _ => {}
                });
            }
            Data { id, name, array: std::rc::Rc::as_ref(array), role: *role, contents, search }
        };
        self.verified.contents().zip(names).map(data).collect()
    }

    /// Every name in C is the table's plus one word, so no two tables' names can collide.
    fn prefixed(&self, word: &str) -> String {
        format!("{}_{word}", self.name)
    }
}
