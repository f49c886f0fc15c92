//! Lets a C caller pass any integer, of either sign and up to 64 bits.
//!
//! C would turn -90 into 4,294,967,206 for a `uint32_t`, which a table of 360 wraps to 166 and not
//! to 270. So a macro with the function's own name hands each argument to an *adapter*, as 64 bits
//! and whether its type is signed:
//!
//! ```text
//! sine_get(-90, &y)              the caller
//! sine_getAny(-90, true, &y)     the macro calls the adapter
//! (sine_get)(2147483790, &y)     the adapter calls the function
//! ```
//!
//! The adapter deals with what the parameter cannot hold, and calls the proved function. Here it
//! has added a multiple of 360. It is always inlined, so the compiler drops each test that the
//! caller's type already settles.
//!
//! The adapters are tested against the Python, and are not proved.

use super::body::{CBody, Delivery};
use super::definition::where_values_are_returned;
use super::names::private;
use super::platforms::Platform;
use super::syntax::{cast, comment, int_type, literal};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::lookup::EntryKeys;
use crate::program::{Coding, Expr, Getter, IntType, Interval, Parameter, Signature};
use crate::text::indented;
use crate::verify::OutsideDomain;

/// A public function that takes integers, and so may need an adapter.
struct IntegerFunction {
    /// What follows the table's name in the function's.
    suffix: &'static str,
    /// The type that it returns.
    result: String,
    integers: Vec<Parameter>,
    /// The other parameters, each as its type and its name.
    others: Vec<(String, &'static str)>,
    outside: OutsideRule,
    /// Whether it returns a bare value.
    is_total: bool,
}

/// What becomes of an argument that is outside its domain.
enum OutsideRule {
    /// The function ends with these statements, which refuse it or give the default.
    Returns(String),
    Clamps,
    Wraps,
}

/// All the adapters with their macros. They come last in the header, so that its own calls go
/// straight to the functions.
pub(super) fn adapters(listing: &Listing<'_>) -> Vec<String> {
    if listing.lookup.wrapper.is_some() {
        // The getters are not printed, and the wrapper takes no integer that needs converting.
        return Vec::new();
    }
    let of_getter = |(getter, beyond)| adapted_getters(listing, getter, beyond);
    let all = listing.verified.claimed().flat_map(of_getter).chain(adapted_extras(listing));
    let adapters: Vec<String> = all.filter_map(|one| one.adapter(listing.lookup)).collect();
    (!adapters.is_empty()).then(|| macros(listing.lookup)).into_iter().chain(adapters).collect()
}

/// The two macros that all adapters share.
fn macros(lookup: &Lookup) -> String {
    let [inlined, any] = ["always_inline", "any_integer"].map(|words| private(lookup, words));
    let about: String = comment([
        "An argument may be any integer of up to 64 bits. Each macro below passes it on with its sign,",
        "and evaluates it once. A test that the argument's type settles makes no code.",
    ]);
    let about: &str = if lookup.is_compact { "" } else { &about };
    // Neither way to find the sign evaluates `x`, but g++ would warn of the portable one for `i++`.
    let (bits, minus_one) = (cast(lookup, "int64_t", "x"), cast(lookup, "__typeof__(+(x))", "-1"));
    let mut portable: String = format!("#define {inlined} static inline\n");
    if Platform::Sdcc.applies_to(lookup) {
        // sdcc would keep a copy of a static function, whether or not it is called.
        portable = format!("#ifdef __SDCC\n#define {inlined} inline\n#else\n{portable}#endif\n");
    }
    format!(
        "{about}#ifdef __GNUC__\n#define {any}(x) {bits}, ({minus_one} < 1)\n\
         #define {inlined} static inline __attribute__((__always_inline__))\n\
         #else\n#define {any}(x) {bits}, (((1 ? 0 : +(x)) - 1) < 1)\n{portable}#endif\n"
    )
}

/// The signatures of a getter that take any integer.
fn adapted_getters(
    listing: &Listing<'_>,
    getter: &Getter,
    beyond: &OutsideDomain,
) -> Vec<IntegerFunction> {
    let value: String = listing.lookup.prefixed("value");
    let takes_integers: bool = getter.function.text.is_none() && getter.coding == Coding::Whole;
    // A function that is total only by its narrow types has no answer for any other argument.
    let has_answers =
        |one: &&Signature| !(one.is_private || (one.is_total && getter.has_refusal()));
    let adapted = |&Signature { suffix, is_total, .. }: &Signature| {
        Some(IntegerFunction {
            suffix,
            result: if is_total { value.clone() } else { "bool".to_owned() },
            integers: getter.parameters.clone(),
            others: Vec::from_iter((!is_total).then(|| (format!("{value} *"), "out"))),
            outside: outside(listing, getter, beyond, is_total)?,
            is_total,
        })
    };
    getter
        .signatures
        .iter()
        .filter(has_answers)
        .filter(|_| takes_integers)
        .filter_map(adapted)
        .collect()
}

/// The rule for a getter, from what it is proved to do `beyond` its domain. `None` if it has none.
fn outside(
    listing: &Listing<'_>,
    getter: &Getter,
    beyond: &OutsideDomain,
    is_total: bool,
) -> Option<OutsideRule> {
    let delivery = Delivery::of(is_total);
    let printer = CBody { scope: Scope::new(listing, &getter.function), delivery };
    Some(match beyond {
        OutsideDomain::Unchecked => return None,
        OutsideDomain::Answers(numbers) => {
            let answer: Expr =
                listing.verified.program().answer(numbers.iter().copied().map(Expr::from));
            OutsideRule::Returns(printer.annotated(printer.deliver(&answer, None)))
        }
        OutsideDomain::Clamps => OutsideRule::Clamps,
        OutsideDomain::Wraps => OutsideRule::Wraps,
    })
}

/// `NAME_copy` and `NAME_entry`, if the lookup has them. Both fail for an argument that their
/// parameter cannot hold.
fn adapted_extras(listing: &Listing<'_>) -> impl Iterator<Item = IntegerFunction> {
    let lookup: &Lookup = listing.lookup;
    let out = (format!("{} *", lookup.prefixed("value")), "out");
    let failing = |suffix, first: Parameter, others, exit: &str| IntegerFunction {
        suffix,
        result: "bool".to_owned(),
        integers: vec![first],
        others,
        outside: OutsideRule::Returns(exit.to_owned()),
        is_total: false,
    };
    let copy: Option<IntegerFunction> = lookup.extras.copy.as_ref().map(|copy_loop| {
        let first = Parameter { name: "first", ty: copy_loop.ty, domain: copy_loop.indices };
        let others = vec![out.clone(), ("size_t ".to_owned(), "count")];
        failing("copy", first, others, "return count == 0u;\n")
    });
    let entry: Option<IntegerFunction> = lookup.extras.entries.map(|list| {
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

impl IntegerFunction {
    /// The adapter and its macro, or `None` if C's own conversion is right for every argument.
    fn adapter(&self, lookup: &Lookup) -> Option<String> {
        let arguments = self.integers.iter().map(|one| Argument { lookup, parameter: one });
        let arguments: Vec<Argument<'_>> = arguments.collect();
        if matches!(self.outside, OutsideRule::Wraps)
            && arguments.iter().all(Argument::wraps_by_itself)
        {
            return None;
        }
        let name: String = lookup.prefixed(self.suffix);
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
        if !lookup.is_compact && Platform::Sdcc.applies_to(lookup) {
            // sdcc drops no test by itself, so the types that need none are spelled out for it.
            let by_type = |one: &Argument<'_>| one.type_selector(&self.outside);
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
        Some(if self.is_total { where_values_are_returned(lookup, text) } else { text })
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<String>>().join(", ")
}

/// One argument within an adapter, where it is an `int64_t`. An unsigned number of 2^63 or more is
/// negative there too, and only its `_has_sign` tells the two apart.
struct Argument<'a> {
    lookup: &'a Lookup,
    parameter: &'a Parameter,
}

impl Argument<'_> {
    /// The statements that deal with the argument, and the expression that is then passed for it.
    fn adapted(&self, outside: &OutsideRule) -> (String, String) {
        let &Parameter { name, ty, domain } = self.parameter;
        let converted: String = cast(self.lookup, &int_type(ty), name);
        match outside {
            OutsideRule::Returns(exit) => {
                let needs_sign_test: bool = self.converting_rightly(outside) == ty.interval();
                let tests = self
                    .is_too_wide()
                    .into_iter()
                    .chain(needs_sign_test.then(|| self.has_other_sign()));
                (
                    tests.map(|test| format!("if ({test}) {{\n{}}}\n", indented(exit))).collect(),
                    converted,
                )
            }
            OutsideRule::Clamps => {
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
            OutsideRule::Wraps if self.wraps_by_itself() => {
                (format!("(void){name}_has_sign;\n"), converted)
            }
            OutsideRule::Wraps => self.wrapped(),
        }
    }

    /// The arguments that C's own conversion leaves with the right answer.
    fn converting_rightly(&self, outside: &OutsideRule) -> Interval {
        let &Parameter { ty, domain, .. } = self.parameter;
        // Below a domain of under 2^31, a negative `int` becomes too large, and is refused.
        let is_refused: bool = matches!(outside, OutsideRule::Returns(_))
            && ty.bits == u32::BITS
            && domain.most <= i32::MAX.into();
        if is_refused { Interval::new(i32::MIN, ty.interval().most) } else { ty.interval() }
    }

    /// A `_Generic` constant that is an `int` if every value of the argument's type converts
    /// rightly, and otherwise a `long`. A sum of these is an `int` only if all are.
    fn type_selector(&self, outside: &OutsideRule) -> String {
        let types = [8, 16, 32]
            .into_iter()
            .flat_map(|bits| [false, true].map(|is_signed| IntType { bits, is_signed }));
        let plain = types.filter(|ty| self.converting_rightly(outside).covers(ty.interval()));
        let cases: String = plain.map(|ty| format!("{}: 0, ", int_type(ty))).collect();
        format!("_Generic(({}), {cases}default: 0L)", self.parameter.name)
    }

    /// The test of whether the argument fits neither `int32_t` nor `uint32_t`. A parameter of 64
    /// bits needs none.
    fn is_too_wide(&self) -> Option<String> {
        let (name, least, most) = (self.parameter.name, i32::MIN, u32::MAX);
        (self.parameter.ty.bits < u64::BITS)
            .then(|| format!("({name} < ({name}_has_sign ? {least}LL : 0)) || ({name} > {most}LL)"))
    }

    /// The test of whether the argument fits only the parameter's twin of the other signedness,
    /// given that it is not too wide.
    ///
    /// For a caller's narrow type this leaves a test of 32 bits. avr-gcc would not narrow a plain
    /// `i < 0`.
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

    /// Whether C's own conversion keeps the remainder. It does if the length is a power of two,
    /// since that divides 2^32 and 2^64.
    fn wraps_by_itself(&self) -> bool {
        self.parameter.domain.count().is_power_of_two()
    }

    /// What [`Self::adapted`] gives for a wrap. A number of the other signedness is moved into
    /// range by a multiple of the length, which takes one sum. Only one that is too wide needs a
    /// remainder.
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
        let whole_periods: u128 = (1_u128 << (ty.bits - 1)).next_multiple_of(length);
        let unsigned: String = int_type(IntType::unsigned(ty.bits));
        let turns: String = format!(
            "const {unsigned} {name}_turns = ({}) ? {whole_periods}u : 0u;\n",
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
