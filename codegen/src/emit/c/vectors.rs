//! The SIMD form of `NAME_many`, for arrays that are small enough to be held in vector registers.
//!
//! A table read is then an in-register shuffle, such as `vpermw`, `pshufb` or `tbl`, and not a load
//! from memory. No compiler finds that by itself. [`LaneProgram`] has the getter's steps, narrowed
//! to lanes of 16 or 32 bits, and this file prints them.
//!
//! The steps are written once, on the vector types of GCC and Clang. Only a few helpers need an
//! instruction set, and those are in [`vector_sets`]. Any other compiler takes the loops in stages,
//! which give the same answers.

use super::data::array_name;
use super::names::private;
use super::syntax::{cast, int_type};
use super::vector_sets::{self, MAX_ITEMS_A_PICK};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::{NAMES_IN_MANY, Scope};
use crate::program::{Function, IntType, LANES, LaneProgram, LaneStep, Pattern};
use crate::text::indented;

/// Prints the SIMD form of one branch-free getter.
pub(super) struct Vectors<'a> {
    scope: Scope<'a>,
    lanes: LaneProgram,
}

impl<'a> Vectors<'a> {
    /// `None` unless the branch-free `function` fits in lanes, and some instruction set that
    /// applies gains by it.
    pub fn of(listing: &'a Listing<'a>, function: &'a Function) -> Option<Self> {
        let is_printable = |lanes: &LaneProgram| {
            listing.lookup.record.pattern == Pattern::One
                && vector_sets::suiting(listing.lookup, lanes).next().is_some()
                && lanes.tables.iter().all(|&(array, _)| listing.verified.reader(array).is_none())
        };
        let lanes: LaneProgram =
            LaneProgram::all(listing.verified.program(), function).find(is_printable)?;
        Some(Self { scope: Scope::avoiding(listing, function, &NAMES_IN_MANY), lanes })
    }

    fn lookup(&self) -> &Lookup {
        self.scope.listing.lookup
    }

    /// The types and the functions that the steps use.
    pub fn helpers(&self) -> String {
        vector_sets::helpers(self.lookup(), &self.lanes)
    }

    /// The code that copies the tables into the shuffles' order, and then the loop over vectors of
    /// keys. `keys` names the caller's array for each parameter.
    pub fn loops(&self, keys: &[String]) -> String {
        let steps = self.lanes.variables.iter().map(|(variable, step)| match step {
            Some(step) => self.define(*variable, &self.step(step)),
            None => self.load(&keys[*variable], *variable),
        });
        let steps: String = indented(&steps.chain([self.store()]).collect::<String>());
        let copies: String = (0..self.lanes.tables.len()).map(|table| self.copy(table)).collect();
        let width: String = private(self.lookup(), "lane_count");
        let body =
            format!("{copies}for (; (count - done) >= {width}; done += {width}) {{\n{steps}}}\n");
        format!(
            "#ifdef {width}\n// A vector of keys takes each step together, with the data in registers.\n\
             if (count >= {LANES}u) {{\n{}}}\n#endif\n",
            indented(&body)
        )
    }

    fn define(&self, variable: usize, value: &str) -> String {
        let (ty, name) = (private(self.lookup(), "lane_words"), &self.scope.names[variable]);
        format!("const {ty} {name} = {value};\n")
    }

    /// The name of a table's copy, and how many items it has before its padding.
    fn table(&self, table: usize) -> (String, usize) {
        let (array, shift) = self.lanes.tables[table];
        let data = self.scope.listing.data(array);
        let part: String = if shift == 0 { "items".to_owned() } else { format!("from_bit{shift}") };
        (format!("{}_{part}", data.name), data.length())
    }

    /// The code that copies a table to the stack, one item to a lane, padded so that every shuffle
    /// can load a whole register.
    fn copy(&self, table: usize) -> String {
        let ((copy, length), (array, shift)) = (self.table(table), self.lanes.tables[table]);
        let source: String = array_name(self.lookup(), self.scope.listing.data(array));
        let (lane, padded) = (
            int_type(IntType::unsigned(self.lanes.bits)),
            length.next_multiple_of(MAX_ITEMS_A_PICK),
        );
        let shift: String = if shift == 0 { String::new() } else { format!(" >> {shift}") };
        let item: String = cast(self.lookup(), &lane, &format!("{source}[at]{shift}"));
        format!(
            "{lane} {copy}[{padded}] = {{0}};\n\
             for (size_t at = 0; at < {length}u; at++) {{\n    {};\n}}\n",
            self.call("put_item", &format!("{copy}, at, {item}"))
        )
    }

    /// The code that loads a vector of arguments, and converts it to the lanes' type.
    fn load(&self, keys: &str, parameter: usize) -> String {
        let given: String = format!("given_{keys}");
        let ty: String = self.call("vector_of", &int_type(self.scope.type_of(parameter)));
        format!("{ty} {given};\n__builtin_memcpy(&{given}, &{keys}[done], sizeof {given});\n")
            + &self.define(parameter, &self.call("as_words", &given))
    }

    /// The code that converts the results to the value's type, and stores them.
    fn store(&self) -> String {
        let ty: String = self.call("vector_of", &self.lookup().prefixed("value"));
        format!(
            "const {ty} all_results = __builtin_convertvector({}, {ty});\n\
             __builtin_memcpy(&out[done], &all_results, sizeof all_results);\n",
            self.step(&self.lanes.result)
        )
    }

    fn call(&self, helper: &str, arguments: &str) -> String {
        format!("{}({arguments})", private(self.lookup(), helper))
    }

    fn step(&self, step: &LaneStep) -> String {
        match step {
            LaneStep::Constant(word) => self.call("each_lane", &constant(*word)),
            LaneStep::Variable(variable) => self.scope.names[*variable].clone(),
            LaneStep::Pick { table, index } => {
                let (copy, length) = self.table(*table);
                self.call("pick_items", &format!("{copy}, {length}u, {}", self.step(index)))
            }
            LaneStep::Binary { operator, is_signed, operands } => {
                let both: String =
                    self.infix(&operands[0], operator.symbol(), &operands[1], *is_signed);
                if *is_signed { self.call("as_words", &both) } else { both }
            }
            LaneStep::HighProduct { is_signed, factors } => {
                let helper: &str = if *is_signed { "high_with_sign" } else { "high_without_sign" };
                self.call(
                    helper,
                    &format!("{}, {}", self.step(&factors[0]), self.step(&factors[1])),
                )
            }
            LaneStep::Select { comparison, is_signed, operands } => {
                let [left, right, chosen, otherwise] = &**operands;
                let mask: String = self
                    .call("as_words", &self.infix(left, comparison.symbol(), right, *is_signed));
                self.call(
                    "choose_lanes",
                    &format!("{mask}, {}, {}", self.step(chosen), self.step(otherwise)),
                )
            }
        }
    }

    /// An operator between two vectors, which are taken as signed if `is_signed`.
    fn infix(&self, left: &LaneStep, symbol: &str, right: &LaneStep, is_signed: bool) -> String {
        let operand = |step: &LaneStep| match step {
            _ if is_signed => self.call("as_signed", &self.step(step)),
            LaneStep::Binary { is_signed: false, .. } => format!("({})", self.step(step)),
            _ => self.step(step),
        };
        // GCC and Clang broadcast a scalar operand by themselves, if the lanes' type holds it.
        let right: String = match *right {
            LaneStep::Constant(word) if !is_signed => constant(word),
            LaneStep::Constant(word @ ..0x8000) => word.to_string(),
            _ => operand(right),
        };
        format!("{} {symbol} {right}", operand(left))
    }
}

fn constant(word: u32) -> String {
    if word < 0xFF { format!("{word}u") } else { format!("{word:#x}u") }
}
