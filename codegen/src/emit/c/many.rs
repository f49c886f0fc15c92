//! `NAME_many` in C, which looks up a whole array of keys.
//!
//! It has up to three loops, each of which takes the keys that the one before has left:
//!
//! 1. Whole vectors of keys, with the data in registers, as [`Vectors`] prints them.
//! 2. Blocks of keys, which go through the branch-free getter one stage at a time, with a loop for
//!    each stage (loop fission). Arithmetic and reads thus lie in separate loops: the compiler
//!    vectorises the one, and the processor overlaps the other.
//! 3. Single keys, through `NAME_get`. A microcontroller has only this loop.

use super::body::{CBody, Delivery};
use super::definition::Definition;
use super::names::private;
use super::sharing::Sharing;
use super::syntax::{cast, comment, int_type};
use super::vectors::Vectors;
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::{NAMES_IN_MANY, Scope, carrier_names};
use crate::lookup::Many;
use crate::program::{Coding, Function, IntType, LANES, Parameter, Stage, Stages};
use crate::text::indented;

/// `NAME_many`, with what the header needs for it.
pub(super) struct ManyFunction {
    /// The definition of `NAME_key`.
    pub key_type: String,
    /// The macros and functions that only its body uses.
    pub helpers: Vec<String>,
    pub definition: Definition,
}

impl ManyFunction {
    pub fn new(listing: &Listing<'_>, many: Many, sharing: &Sharing<'_>) -> Self {
        let (lookup, getters): (&Lookup, _) = (listing.lookup, listing.verified.getters());
        let [name, get, key, value] =
            ["many", "get", "key", "value"].map(|word| lookup.prefixed(word));
        let arrays: Vec<String> = Many::arrays(&getters[0].parameters);
        let (mut helpers, mut body) = (Vec::<String>::new(), "size_t done = 0;\n".to_owned());
        if let Some(function) = many.branch_free.map(|number| &getters[number].function) {
            if let Some(vectors) = Vectors::of(listing, function) {
                helpers.push(vectors.helpers());
                body += &vectors.loops(&arrays);
            }
            let stages = Stages::of(lookup.verified.program(), function);
            helpers.extend(stages.all.iter().any(|one| one.has_reads).then(|| hint_macro(lookup)));
            body += &blocks(listing, function, &stages, &arrays);
            body += "// The keys that are left, one at a time.\n";
        }
        let argument = |(array, parameter): (&String, &Parameter)| match parameter.ty {
            ty if ty.holds(many.key.interval()) => format!("{array}[done], "),
            ty => cast(lookup, &int_type(ty), &format!("{array}[done]")) + ", ",
        };
        let arguments: String = arrays.iter().zip(&getters[0].parameters).map(argument).collect();
        body += &format!(
            "for (; done < count; done++) {{\n    (void){get}({arguments}&out[done]);\n}}\n"
        );

        let keys: String = arrays.iter().map(|array| format!("const {key} *{array}, ")).collect();
        let heading: String = format!("void {name}({keys}{value} *out, size_t count)");
        let definition = Definition::public(comment([Many::summary(&lookup.name)]), heading, &body);
        let element: String = match getters[0].coding {
            Coding::Whole => int_type(many.key),
            Coding::Float => "float".to_owned(),
        };
        Self {
            key_type: format!("typedef {element} {key};\n"),
            helpers,
            definition: Definition { is_shared: sharing.is_offered(), ..definition },
        }
    }
}

/// The macro that goes before a loop of reads, and keeps the compiler from vectorising it.
fn hint_macro(lookup: &Lookup) -> String {
    let name: String = private(lookup, "one_by_one");
    format!(
        "// Plain loads, unrolled, are quicker than the vectors that a compiler would gather.\n\
         #if defined(__clang__)\n\
         #define {name} _Pragma(\"clang loop vectorize(disable) unroll_count(8)\")\n\
         #elif defined(__GNUC__) && (__GNUC__ >= 14)\n\
         #define {name} _Pragma(\"GCC novector\") _Pragma(\"GCC unroll 8\")\n\
         #elif defined(__GNUC__) && (__GNUC__ >= 8)\n\
         #define {name} _Pragma(\"GCC unroll 8\")\n\
         #else\n#define {name}\n#endif\n"
    )
}

/// The loop over whole blocks of keys. `function` is the branch-free getter, and `arrays` names the
/// caller's array for each of its parameters.
fn blocks(
    listing: &Listing<'_>,
    function: &Function,
    stages: &Stages,
    arrays: &[String],
) -> String {
    let scope = Scope::avoiding(listing, function, &NAMES_IN_MANY);
    let (printer, temporaries) =
        (CBody { scope, delivery: Delivery::InArray }, carrier_names(stages));
    let declare = |(&(_, ty), name): (&(&str, IntType), &String)| {
        format!("{} {name}[{LANES}];\n", int_type(ty))
    };
    let take = |&(variable, carrier): &(usize, Option<usize>)| match carrier {
        Some(carrier) => {
            format!("const {} = {}[at];\n", printer.declared(variable), temporaries[carrier])
        }
        None => {
            format!("const {} = {}[done + at];\n", printer.declared(variable), arrays[variable])
        }
    };
    let give = |&(variable, carrier): &(usize, usize)| {
        format!("{}[at] = {};\n", temporaries[carrier], printer.scope.names[variable])
    };
    let hint: String = private(listing.lookup, "one_by_one") + "\n";
    let stage_loop = |stage: &Stage| {
        let given: String = if stage.outputs.is_empty() {
            printer.result()
        } else {
            stage.outputs.iter().map(give).collect()
        };
        let lane: String =
            stage.inputs.iter().map(take).collect::<String>() + &printer.stage(stage, given);
        let hint: &str = if stage.has_reads { &hint } else { "" };
        format!("{hint}for (size_t at = 0; at < {LANES}u; at++) {{\n{}}}\n", indented(&lane))
    };
    let declarations = stages.temporaries.iter().zip(&temporaries).map(declare);
    let block: String = declarations.chain(stages.all.iter().map(stage_loop)).collect();
    format!(
        "// A block of keys takes each step together. Every step is safe for any key, and none branches.\n\
         for (; (count - done) >= {LANES}u; done += {LANES}u) {{\n{}}}\n",
        indented(&printer.annotated(block))
    )
}
