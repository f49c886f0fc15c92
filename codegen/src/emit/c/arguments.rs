//! Lets a C caller pass any integer, of either sign and up to 64 bits.
//!
//! C would turn -90 into 4,294,967,206 for a `uint32_t`, which a table of 360 wraps to 166. So a macro
//! with the function's own name hands each argument to an adapter, as 64 bits and whether its type
//! has a sign. The adapter deals with what the parameter cannot hold, and calls the proved function.
//! It is always inlined, so the compiler drops each test that the caller's type already settles.
//!
//! The adapters are tested against the Python, and are not proved.

use super::functions::{comment, name_of, unless_sdcc};
use super::steps::{Delivery, Steps, literal};
use super::{cast, int_type, private};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::lookup::EntryKeys;
use crate::program::{Coding, Expr, Getter, IntType, Interval, Parameter, Signature};
use crate::text::indented;
use crate::verify::Beyond;

/// A public function that takes integers.
struct Adapted {
    suffix: &'static str,
    result: String,
    integers: Vec<Parameter>,
    /// The other parameters, each as its type and its name.
    others: Vec<(String, &'static str)>,
    outside: Outside,
    is_total: bool,
}

/// What becomes of an argument that is outside its domain.
enum Outside {
    /// The function ends with these statements.
    Leaves(String),
    Clamps,
    Wraps,
}

/// They come last in the file, so that its own calls go straight to the functions.
pub(super) fn adapters(listing: &Listing<'_>) -> Vec<String> {
    let of_getter = |(getter, beyond)| adapted_getters(listing, getter, beyond);
    let all = listing.verified.claimed().flat_map(of_getter).chain(adapted_extras(listing));
    let adapters: Vec<String> = all.filter_map(|one| one.adapter(listing.lookup)).collect();
    (!adapters.is_empty()).then(|| macros(listing.lookup)).into_iter().chain(adapters).collect()
}

fn macros(lookup: &Lookup) -> String {
    let [inlined, any] = ["always_inline", "any_integer"].map(|words| private(lookup, words));
    let about: String = comment([
        "An argument may be any integer of up to 64 bits. Each macro below passes it on with its sign,",
        "and evaluates it once. A test that the argument's type settles makes no code.",
    ]);
    // Neither way to find the sign evaluates `x`, but g++ would warn of the portable one for `i++`.
    // sdcc would keep a copy of a static function, whether or not it is called.
    let (bits, minus_one) = (cast(lookup, "int64_t", "x"), cast(lookup, "__typeof__(+(x))", "-1"));
    format!(
        "{about}#ifdef __GNUC__\n#define {any}(x) {bits}, ({minus_one} < 1)\n\
         #define {inlined} static inline __attribute__((__always_inline__))\n\
         #else\n#define {any}(x) {bits}, (((1 ? 0 : +(x)) - 1) < 1)\n\
         #ifdef __SDCC\n#define {inlined} inline\n#else\n#define {inlined} static inline\n#endif\n#endif\n"
    )
}

fn adapted_getters(listing: &Listing<'_>, getter: &Getter, beyond: &Beyond) -> Vec<Adapted> {
    let value: String = listing.lookup.prefixed("value");
    let takes_integers: bool = getter.function.text.is_none() && getter.takes == Coding::Whole;
    // A function that is total only by its narrow types has no answer for any other argument.
    let has_answers =
        |one: &&Signature| !(one.is_private || (one.is_total && getter.has_refusal()));
    let adapted = |&Signature { suffix, is_total, .. }: &Signature| Adapted {
        suffix,
        result: if is_total { value.clone() } else { "bool".to_owned() },
        integers: getter.parameters.clone(),
        others: Vec::from_iter((!is_total).then(|| (format!("{value} *"), "out"))),
        outside: outside(listing, getter, beyond, is_total),
        is_total,
    };
    getter.signatures.iter().filter(has_answers).filter(|_| takes_integers).map(adapted).collect()
}

fn outside(listing: &Listing<'_>, getter: &Getter, beyond: &Beyond, is_total: bool) -> Outside {
    let delivery: Delivery = if is_total { Delivery::Returned } else { Delivery::Stored };
    let steps = Steps { scope: Scope::new(listing, &getter.function), delivery };
    match beyond {
        Beyond::Answers(numbers) => {
            let answer: Expr =
                listing.verified.program().answer(numbers.iter().copied().map(Expr::from));
            Outside::Leaves(steps.giving(&answer, None))
        }
        Beyond::Clamps => Outside::Clamps,
        Beyond::Wraps => Outside::Wraps,
    }
}

fn adapted_extras(listing: &Listing<'_>) -> impl Iterator<Item = Adapted> {
    let lookup: &Lookup = listing.lookup;
    let out = (format!("{} *", lookup.prefixed("value")), "out");
    let failing = |suffix, first: Parameter, others, exit: &str| Adapted {
        suffix,
        result: "bool".to_owned(),
        integers: vec![first],
        others,
        outside: Outside::Leaves(exit.to_owned()),
        is_total: false,
    };
    let copy: Option<Adapted> = lookup.extras.copier.as_ref().map(|copier| {
        let first = Parameter { name: "first", ty: copier.ty, domain: copier.indices };
        let others = vec![out.clone(), ("size_t ".to_owned(), "count")];
        failing("copy", first, others, "return count == 0u;\n")
    });
    let entry: Option<Adapted> = lookup.extras.entries.map(|list| {
        let mut others: Vec<(String, &str)> = match list.keys {
            EntryKeys::Numbers { helper } => {
                vec![(int_type(listing.helper(helper).function.result_type()) + " *", "key")]
            }
            EntryKeys::Texts { .. } => {
                vec![("const char **".into(), "key"), ("size_t *".into(), "length")]
            }
        };
        others.push(out.clone());
        let place = Parameter::unsigned("place", 0, list.count as u32 - 1);
        failing("entry", place, others, "return false;\n")
    });
    copy.into_iter().chain(entry)
}

impl Adapted {
    /// `None` if C's own conversion is right for every argument.
    fn adapter(&self, lookup: &Lookup) -> Option<String> {
        let arguments = self.integers.iter().map(|one| Argument { lookup, parameter: one });
        let arguments: Vec<Argument<'_>> = arguments.collect();
        if matches!(self.outside, Outside::Wraps) && arguments.iter().all(Argument::wraps_by_itself)
        {
            return None;
        }
        let name: String = name_of(lookup, &Signature::new(self.suffix, Vec::new()));
        let [adapter, inlined, any] =
            [&format!("{}_any", self.suffix), "always_inline", "any_integer"]
                .map(|words| private(lookup, words));
        let (steps, passed): (String, Vec<String>) =
            arguments.iter().map(|one| one.adapted(&self.outside)).unzip();
        let others = || self.others.iter().map(|&(_, name)| name.to_owned());
        let integers = || self.integers.iter().map(|one| one.name);
        let declared = integers().map(|name| format!("int64_t {name}, bool {name}_has_sign"));
        let declared = declared.chain(self.others.iter().map(|(ty, name)| format!("{ty}{name}")));
        let body: String =
            format!("{steps}return {name}({});\n", listed(passed.into_iter().chain(others())));
        let plain: String =
            format!("{name}({})", listed(integers().map(str::to_owned).chain(others())));
        let with_signs = integers().map(|name| format!("{any}({name})")).chain(others());
        let adapted: String = format!("{adapter}({})", listed(with_signs));
        let mut definition: String = format!("#define {plain} {adapted}\n");
        if !lookup.is_compact {
            // sdcc drops no test by itself, so the types that need none are spelled out for it.
            let by_type = |one: &Argument<'_>| one.is_harmless_type(&self.outside);
            let tests: String = arguments.iter().map(by_type).collect::<Vec<String>>().join(" + ");
            definition = format!(
                "#ifdef __SDCC\n#define {plain} _Generic({tests}, \\\n    \
                 int: {plain}, default: {adapted})\n#else\n{definition}#endif\n"
            );
        }
        let text: String = format!(
            "{inlined} {} {adapter}({}) {{\n{}}}\n{definition}",
            self.result,
            listed(declared),
            indented(&body)
        );
        Some(if self.is_total { unless_sdcc(lookup, text) } else { text })
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<String>>().join(", ")
}

/// An adapter's `int64_t`. It is negative for a number of 2^63 or more too, whose type has no sign.
struct Argument<'a> {
    lookup: &'a Lookup,
    parameter: &'a Parameter,
}

impl Argument<'_> {
    /// The statements that it needs, and what is then passed for it.
    fn adapted(&self, outside: &Outside) -> (String, String) {
        let &Parameter { name, ty, domain } = self.parameter;
        let converted: String = cast(self.lookup, &int_type(ty), name);
        match outside {
            Outside::Leaves(exit) => {
                let needs_sign_test: bool = self.harmless(outside) == ty.interval();
                let tests = self
                    .is_too_wide()
                    .into_iter()
                    .chain(needs_sign_test.then(|| self.has_other_sign()));
                (
                    tests.map(|test| format!("if ({test}) {{\n{}}}\n", indented(exit))).collect(),
                    converted,
                )
            }
            Outside::Clamps => {
                let [first, last] = [domain.least, domain.most].map(|end| literal(end, ty));
                let when_wide = self.is_too_wide().map(|test| {
                    format!("if ({test}) {{\n    near_{name} = ({name}_has_sign && ({name} < 0)) ? {first} : {last};\n}} else ")
                });
                let steps: String = format!(
                    "{} near_{name} = {converted};\n{}if ({}) {{\n    near_{name} = {};\n}}\n",
                    int_type(ty),
                    when_wide.unwrap_or_default(),
                    self.has_other_sign(),
                    if ty.is_signed { &last } else { &first }
                );
                (steps, format!("near_{name}"))
            }
            Outside::Wraps if self.wraps_by_itself() => {
                (format!("(void){name}_has_sign;\n"), converted)
            }
            Outside::Wraps => self.wrapped(),
        }
    }

    /// The arguments that C's own conversion leaves with the right answer.
    fn harmless(&self, outside: &Outside) -> Interval {
        let &Parameter { ty, domain, .. } = self.parameter;
        // Below a domain of under 2^31, a negative `int` becomes too large, and is turned away.
        let is_turned_away: bool = matches!(outside, Outside::Leaves(_))
            && ty.bits == u32::BITS
            && domain.most <= i32::MAX.into();
        if is_turned_away { Interval::new(i32::MIN, ty.interval().most) } else { ty.interval() }
    }

    /// A constant of C11 that is an `int` if the argument's type holds only those, and otherwise a `long`.
    fn is_harmless_type(&self, outside: &Outside) -> String {
        let types = [8, 16, 32]
            .into_iter()
            .flat_map(|bits| [false, true].map(|is_signed| IntType { bits, is_signed }));
        let harmless = types.filter(|ty| self.harmless(outside).covers(ty.interval()));
        let cases: String = harmless.map(|ty| format!("{}: 0, ", int_type(ty))).collect();
        format!("_Generic(({}), {cases}default: 0L)", self.parameter.name)
    }

    /// The test of whether no type of the parameter's width holds it, if it can be so.
    fn is_too_wide(&self) -> Option<String> {
        let (name, least, most) = (self.parameter.name, i32::MIN, u32::MAX);
        (self.parameter.ty.bits < u64::BITS)
            .then(|| format!("({name} < ({name}_has_sign ? {least}LL : 0)) || ({name} > {most}LL)"))
    }

    /// The test of whether only the type of the other sign holds it, given that it is not too wide.
    ///
    /// For a narrow type this leaves a test of 32 bits. avr-gcc would not narrow a plain `i < 0`.
    fn has_other_sign(&self) -> String {
        let &Parameter { name, ty, .. } = self.parameter;
        let (top_bit, most) = (format!("({} < 0)", cast(self.lookup, "int32_t", name)), i32::MAX);
        match (ty.bits, ty.is_signed) {
            (u64::BITS, true) => format!("!{name}_has_sign && ({name} < 0)"),
            (u64::BITS, false) => format!("{name}_has_sign && ({name} < 0)"),
            (_, true) => format!("{top_bit} && (!{name}_has_sign || ({name} > {most}LL))"),
            (_, false) => format!("{top_bit} && {name}_has_sign && ({name} <= {most}LL)"),
        }
    }

    /// A length that is a power of two divides that of every type.
    fn wraps_by_itself(&self) -> bool {
        self.parameter.domain.count().is_power_of_two()
    }

    /// A number of the other sign is moved in by whole turns, which takes one sum. Only one that is
    /// too wide needs a remainder.
    fn wrapped(&self) -> (String, String) {
        let &Parameter { name, ty, domain } = self.parameter;
        let (length, last) = (domain.count(), domain.count() - 1);
        let converted = |ty: &str, value: &str| cast(self.lookup, ty, value);
        let of_bits: String =
            converted("int64_t", &format!("{} % {length}u", converted("uint64_t", name)));
        let when_wide: Option<String> = self.is_too_wide().map(|test| {
            format!(
                "if ({test}) {{\n    {name} = ({name}_has_sign && ({name} < 0))\n        \
                 ? ({last}LL - (-({name} + 1) % {length}LL))\n        : {of_bits};\n}}\n"
            )
        });
        let whole_turns: u128 = (1_u128 << (ty.bits - 1)).next_multiple_of(length);
        let unsigned: String = int_type(IntType::unsigned(ty.bits));
        let turns: String = format!(
            "const {unsigned} {name}_turns = ({}) ? {whole_turns}u : 0u;\n",
            self.has_other_sign()
        );
        let bits: String = converted(&unsigned, name);
        let moved: String = match ty.is_signed {
            true => converted(&int_type(ty), &format!("{bits} - {name}_turns")),
            false => format!("{bits} + {name}_turns"),
        };
        (when_wide.unwrap_or_default() + &turns, moved)
    }
}
