//! Gives a maths library's functions the names that libm has, so that the linker takes them in
//! place of libm's own.

use super::functions::float_heading;
use super::platforms::Platform;
use crate::text::indented;
use crate::{MathFunction, MathLibrary};

const FOR_DOUBLES: &str = "// Where a double is a float, as on AVR, math.h may turn sinf into sin.";
const FOR_PAIRS: &str =
    "// With Linux's C libraries, compilers merge a sine and a cosine into this call.";

/// The definitions, as parts that a blank line separates.
pub(super) fn definitions(MathLibrary { lookup, functions }: &MathLibrary) -> Vec<String> {
    let call = |function: MathFunction| {
        let pointers: &str = if function == MathFunction::SinCos { ", sine, cosine" } else { "" };
        format!(
            "{}({}{pointers})",
            lookup.prefixed(function.name()),
            function.parameters().join(", ")
        )
    };
    let forwarded = |function: MathFunction, name: &str, ty: &str| {
        let heading: String =
            float_heading(name, ty, function.parameters(), function.results().len());
        let verb: &str = if function == MathFunction::SinCos { "" } else { "return " };
        defined(&heading, &format!("{verb}{};\n", call(function)))
    };
    let mut parts: Vec<String> =
        functions.iter().map(|&one| forwarded(one, one.name(), "float")).collect();

    let single = functions.iter().filter(|&&one| one != MathFunction::SinCos);
    let of_doubles: String =
        single.map(|&one| forwarded(one, one.double_name(), "double")).collect();
    if Platform::Avr.applies_to(lookup) && !of_doubles.is_empty() {
        parts.push(format!("{FOR_DOUBLES}\n#if DBL_MANT_DIG == 24\n{of_doubles}#endif\n"));
    }
    let has = |function: MathFunction| functions.contains(&function);
    if has(MathFunction::Sin) && has(MathFunction::Cos) && !has(MathFunction::SinCos) {
        let [sine, cosine] = [MathFunction::Sin, MathFunction::Cos].map(call);
        let heading: String = float_heading("sincosf", "float", &["x"], 2);
        let both: String = defined(&heading, &format!("*sine = {sine};\n*cosine = {cosine};\n"));
        parts.push(format!("{FOR_PAIRS}\n#ifdef __linux__\n{both}#endif\n"));
    }
    parts.insert(0, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n".to_owned());
    parts.push("#ifdef __cplusplus\n}\n#endif\n".to_owned());
    parts
}

/// A function with its prototype, which compilers ask of any that is not static.
fn defined(heading: &str, body: &str) -> String {
    format!("{heading};\n{heading} {{\n{}}}\n", indented(body))
}
