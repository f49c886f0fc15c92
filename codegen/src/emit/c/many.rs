//! `NAME_many` in C.

use super::functions::comment;
use super::steps::{Delivery, Steps};
use super::vectors::Vectors;
use super::{cast, int_type, private, sharing};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::{NAMES_IN_MANY, Scope, carrier_names};
use crate::lookup::Many;
use crate::program::{Coding, Function, IntType, LANES, Parameter, Stage, Stages};
use crate::text::indented;

pub(super) fn function(listing: &Listing<'_>, many: Many) -> String {
    let (lookup, getters): (&Lookup, _) = (listing.lookup, listing.verified.getters());
    let [name, get, key, value] = ["many", "get", "key", "value"].map(|word| lookup.prefixed(word));
    let arrays: Vec<String> = Many::arrays(&getters[0].parameters);
    let argument = |(array, parameter): (&String, &Parameter)| match parameter.ty {
        ty if ty.holds(many.key.interval()) => format!("{array}[done], "),
        ty => cast(lookup, &int_type(ty), &format!("{array}[done]")) + ", ",
    };
    let arguments: String = arrays.iter().zip(&getters[0].parameters).map(argument).collect();
    let straightened: Option<&Function> = many.straightened.map(|number| &getters[number].function);
    let vectors: Option<Vectors<'_>> = straightened.and_then(|one| Vectors::of(listing, one));
    let helpers = straightened
        .map(|_| hint_macro(lookup))
        .into_iter()
        .chain(vectors.iter().map(Vectors::helpers));
    let in_stages = straightened.map(|function| blocks(listing, function, &arrays));
    let blocks: String = vectors.iter().map(|one| one.loops(&arrays)).chain(in_stages).collect();
    let body: String = format!(
        "size_t done = 0;\n{blocks}for (; done < count; done++) {{\n    (void){get}({arguments}&out[done]);\n}}\n"
    );
    let keys: String = arrays.iter().map(|array| format!("const {key} *{array}, ")).collect();
    let heading: String = format!("void {name}({keys}{value} *out, size_t count)");
    format!(
        "typedef {} {key};\n\n{}{}{}",
        if getters[0].takes == Coding::Float { "float".to_owned() } else { int_type(many.key) },
        helpers.collect::<String>(),
        comment([Many::summary(&lookup.name)]),
        sharing::reading_function(listing, &heading, &indented(&body))
    )
}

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
         #else\n#define {name}\n#endif\n\n"
    )
}

fn blocks(listing: &Listing<'_>, function: &Function, arrays: &[String]) -> String {
    let stages = Stages::of(listing.lookup.verified.program(), function);
    let scope = Scope::avoiding(listing, function, &NAMES_IN_MANY);
    let (steps, carriers) = (Steps { scope, delivery: Delivery::InLane }, carrier_names(&stages));
    let declare = |(&(_, ty), name): (&(&str, IntType), &String)| {
        format!("{} {name}[{LANES}];\n", int_type(ty))
    };
    let take = |&(variable, carrier): &(usize, Option<usize>)| match carrier {
        Some(carrier) => {
            format!("const {} = {}[at];\n", steps.declared(variable), carriers[carrier])
        }
        None => format!("const {} = {}[done + at];\n", steps.declared(variable), arrays[variable]),
    };
    let give = |&(variable, carrier): &(usize, usize)| {
        format!("{}[at] = {};\n", carriers[carrier], steps.scope.names[variable])
    };
    let hint: String = private(listing.lookup, "one_by_one") + "\n";
    let stage_loop = |stage: &Stage| {
        let given: String = if stage.gives.is_empty() {
            steps.result()
        } else {
            stage.gives.iter().map(give).collect()
        };
        let lane: String =
            stage.takes.iter().map(take).collect::<String>() + &steps.stage(stage, given);
        let hint: &str = if stage.has_reads { &hint } else { "" };
        format!("{hint}for (size_t at = 0; at < {LANES}u; at++) {{\n{}}}\n", indented(&lane))
    };
    let declarations = stages.carriers.iter().zip(&carriers).map(declare);
    let block: String = declarations.chain(stages.all.iter().map(stage_loop)).collect();
    format!(
        "// A block of keys takes each step together. Every step is safe for any key, and none branches.\n\
         for (; (count - done) >= {LANES}u; done += {LANES}u) {{\n{}}}\n",
        indented(&block)
    )
}
