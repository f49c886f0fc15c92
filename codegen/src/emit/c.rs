//! The C printer. Its output is C99 and C++, for any byte order and an `int` of 16 bits or more.

use super::Lookup;
use crate::program::{
    Array, Entry, Expr, Function, Node, Operator, Parameter, Scalar, Statement, View, Word,
};

const LINE_WIDTH: usize = 100;

/// avr-gcc refuses an object of this size.
const AVR_ARRAY_LIMIT: usize = 1 << 15;

/// `pgm_read_byte` reaches only this far, and would read another byte without complaint.
const AVR_REACH: usize = 1 << 16;

pub(super) fn print(lookup: &Lookup) -> String {
    let (name, program) = (&lookup.name, &lookup.program);
    let mut parts: Vec<String> = vec![format!(
        "#ifndef {name}_INCLUDED\n#define {name}_INCLUDED\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
    )];
    if !program.arrays.is_empty() {
        parts.push(placement(lookup));
        parts.push(arrays(lookup));
    }
    parts.extend((0..program.arrays.len()).map(|id| reader(lookup, id)));
    parts.extend((0..program.functions.len()).map(|id| private_function(lookup, id)));
    parts.extend(lookup.entries.iter().map(|entry| public_function(lookup, entry)));
    if let Some(most) = lookup.most_digits {
        let callee = lookup.function_name(program.functions.len() - 1);
        parts.push(super::digit_pairs::in_c(&lookup.public_name("get"), &callee, most));
    }
    parts.push("#endif\n".to_owned());
    parts.join("\n")
}

/// The macros that say where the arrays live and how to read them there.
fn placement(lookup: &Lookup) -> String {
    let name = &lookup.name;
    let in_section = |section: &str| format!(" __attribute__((section(\"{section}\")))");
    let (on_avr, elsewhere) = match &lookup.section {
        // AVR linker scripts send a section to flash by this prefix, and `.rodata` to RAM.
        Some(section) => {
            let in_flash = format!(".progmem.{}", section.0.trim_start_matches('.'));
            (in_section(&in_flash), in_section(&section.0))
        }
        None => (" PROGMEM".to_owned(), String::new()),
    };
    let fits_avr = lookup.bytes() < AVR_REACH
        && lookup.program.arrays.iter().all(|array| array.bytes.len() < AVR_ARRAY_LIMIT);
    let refusal = if fits_avr { "" } else { "#error \"this table is too large for AVR\"\n" };
    format!(
        "#ifdef __AVR__\n\
         {refusal}\
         #include <avr/pgmspace.h>\n\
         #define {name}_PLACE{on_avr}\n\
         #define {name}_LOAD(size, element) pgm_read_##size(&(element))\n\
         #else\n\
         #define {name}_PLACE{elsewhere}\n\
         #define {name}_LOAD(size, element) (element)\n\
         #endif\n"
    )
}

fn arrays(lookup: &Lookup) -> String {
    let name = &lookup.name;
    let (mut declarations, mut definitions) = (String::new(), String::new());
    for (id, array) in lookup.program.arrays.iter().enumerate() {
        let declarator = format!(
            "const uint{}_t {}[{}] {name}_PLACE",
            array.element_size() * 8,
            lookup.array_name(id),
            array.elements().len()
        );
        declarations += &format!("extern {declarator};\n");
        definitions += &format!("{name}_LINKAGE {declarator} = {{\n{}}};\n", initialisers(array));
    }
    format!(
        "// Each file that calls the lookup gets its own copy of the data. For a single copy, define\n\
         // {name}_SHARED in every such file, and {name}_DEFINE as well in one of them.\n\
         #ifdef {name}_SHARED\n\
         #define {name}_LINKAGE\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\
         {declarations}\
         #ifdef __cplusplus\n}}\n#endif\n\
         #else\n\
         #define {name}_LINKAGE static\n\
         #endif\n\n\
         #if !defined({name}_SHARED) || defined({name}_DEFINE)\n\
         {definitions}\
         #endif\n"
    )
}

fn initialisers(array: &Array) -> String {
    let mut text = String::from("   ");
    let mut line_start: usize = 0;
    for element in array.elements() {
        let item = format!(" {element}{},", if element > i32::MAX as u64 { "u" } else { "" });
        if text.len() - line_start + item.len() > LINE_WIDTH {
            line_start = text.len() + 1;
            text += "\n   ";
        }
        text += &item;
    }
    text + "\n"
}

fn reader(lookup: &Lookup, id: usize) -> String {
    let array = &lookup.program.arrays[id];
    let (name, data, word) = (&lookup.name, lookup.array_name(id), word_type(array.word()));
    let body = match array.view {
        View::Element(size) => {
            let size = ["byte", "word", "dword"][size / 2];
            format!("return {name}_LOAD({size}, {data}[index]);")
        }
        View::Window(size) => {
            let byte =
                |at: usize| format!("(({word}){name}_LOAD(byte, bytes[{at}]) << {})", at * 8);
            let bytes: Vec<String> = (0..size).map(byte).collect();
            format!(
                "const uint8_t *bytes = &{data}[index];\n    return {};",
                bytes.join("\n        | ")
            )
        }
    };
    format!("static inline {word} {}(uint32_t index) {{\n    {body}\n}}\n", lookup.reader_name(id))
}

fn private_function(lookup: &Lookup, id: usize) -> String {
    let function = &lookup.program.functions[id];
    let scope = Scope { lookup, function };
    let parameters = &function.variables[..function.arity];
    let declared: Vec<String> =
        parameters.iter().map(|(name, word)| format!("{} {name}", word_type(*word))).collect();
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let lines = unused
        .map(|variable| format!("(void){};", parameters[variable].0))
        .chain(function.statements.iter().map(|statement| scope.statement(statement)))
        .chain([format!("return {};", scope.expr(&function.result))]);
    format!(
        "static inline {} {}({}) {{\n    {}\n}}\n",
        word_type(function.result.word),
        lookup.function_name(id),
        declared.join(", "),
        lines.collect::<Vec<String>>().join("\n    ")
    )
}

fn public_function(lookup: &Lookup, entry: &Entry) -> String {
    let value_type = lookup.public_name("value");
    let mut text = format!("typedef {} {value_type};\n\n", scalar_type(entry.result));
    for line in entry.documentation() {
        text += &format!("// {line}\n");
    }
    let (mut declared, mut arguments, mut refusals) = (String::new(), Vec::new(), Vec::new());
    for parameter in &entry.parameters {
        let Parameter { name, scalar, .. } = *parameter;
        declared += &format!("{} {name}, ", scalar_type(scalar));
        let (word, suffix) = match scalar {
            Scalar::Signed(_) => (format!("({})", word_type(scalar.word())), ""),
            _ => (String::new(), "u"),
        };
        arguments.push(format!("{word}{name}"));
        let (least, most) = parameter.checks();
        refusals.extend(least.map(|least| format!("{name} < {least}{suffix}")));
        refusals.extend(most.map(|most| format!("{name} > {most}{suffix}")));
    }
    let name = lookup.public_name(entry.suffix);
    text += "// Returns false, and leaves *out alone, for any other arguments.\n";
    text += &format!("static inline bool {name}({declared}{value_type} *out) {{\n");
    if !refusals.is_empty() {
        text += &format!("    if ({}) return false;\n", refusals.join(" || "));
    }
    let call = format!("{}({})", lookup.function_name(entry.function), arguments.join(", "));
    text + &format!("    *out = ({value_type}){call};\n    return true;\n}}\n")
}

struct Scope<'a> {
    lookup: &'a Lookup,
    function: &'a Function,
}

impl Scope<'_> {
    fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Let { variable, value } => {
                let (name, word) = self.function.variables[*variable];
                format!("const {} {name} = {};", word_type(word), self.expr(value))
            }
            Statement::ReturnIf { left, comparison, right, value } => {
                let (left, right) = (self.operand(left), self.operand(right));
                format!("if ({left} {} {right}) return {};", comparison.symbol(), self.expr(value))
            }
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        match &*expr.node {
            Node::Constant(value) => format!("{value}u"),
            Node::Variable(variable) => self.function.variables[*variable].0.to_owned(),
            Node::Read(array, index) => {
                format!("{}({})", self.lookup.reader_name(*array), self.expr(index))
            }
            Node::Call(function, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(|expr| self.expr(expr)).collect();
                format!("{}({})", self.lookup.function_name(*function), arguments.join(", "))
            }
            Node::Cast(inner) => format!("({}){}", word_type(expr.word), self.operand(inner)),
            Node::Binary(operator, left, right) => self.binary(*operator, left, right),
        }
    }

    fn binary(&self, operator: Operator, left: &Expr, right: &Expr) -> String {
        // A small constant is an `unsigned`, which may be too narrow to shift.
        let left = match left.as_constant() {
            Some(value) => format!("({}){value}u", word_type(left.word)),
            None => self.operand(left),
        };
        let right = self.operand(right);
        let symbol = match operator {
            Operator::Add | Operator::WrappingAdd => "+",
            Operator::Subtract | Operator::WrappingSubtract => "-",
            Operator::Multiply | Operator::WrappingMultiply => "*",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
            Operator::And => "&",
            Operator::Min => return format!("{left} < {right} ? {left} : {right}"),
        };
        format!("{left} {symbol} {right}")
    }

    fn operand(&self, expr: &Expr) -> String {
        match *expr.node {
            Node::Binary(..) => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }
}

fn word_type(word: Word) -> String {
    scalar_type(Scalar::Unsigned(word.bits()))
}

fn scalar_type(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Unsigned(bits) => format!("uint{bits}_t"),
        Scalar::Signed(bits) => format!("int{bits}_t"),
    }
}
