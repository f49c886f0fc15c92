//! Approximate lookups over wide domains: any 32-bit integer or float as the argument.
//!
//! The generator proves such a lookup over ranges, and these tests check that proof from outside.
//! The C is compiled, and compared with the same formula as the C library works it out in doubles.
//! The sweeps try every 1,021st bit pattern, and an ignored one tries all 2³². They also check that
//! the expected range reduction is found, that the three languages give the same bits, and that
//! what cannot be proved is refused.

use std::fs;
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::support::packed::{compiled_results, pack, pack_formula, pack_formula_as, printed_by};
use crate::support::programs::{DABIAO_GEN, Ran, run_in, strict_rustc};

const FLOATS: &str = "--key-type f32 --type f32";

/// The step between the bit patterns that are tried. It is prime, so their low bits vary too.
const STRIDE: u32 = 1021;

/// What these statements print as the body of a C `main`, after this header.
#[track_caller]
fn printed_by_main(header: &str, statements: &str) -> String {
    printed_by(header, &format!("int main(void) {{\n{statements}\n}}"))
}

/// A request for an approximate lookup.
struct Approximation<'a> {
    /// A formula in x that is also an expression in C, which serves as the reference.
    formula: &'a str,
    /// The domain's first and last argument.
    ends: [&'a str; 2],
    /// The absolute and the relative error that are allowed. The larger one applies.
    errors: [f64; 2],
    options: &'a str,
}

impl Approximation<'_> {
    fn pack(&self) -> Ran {
        let Self { formula, ends: [first, last], errors: [units, share], options } = self;
        pack_formula(
            formula,
            &format!(
                "--domain x={first}..{last} --max-error {units} --relative-error {share} {options}"
            ),
        )
    }

    /// Compiles the header, and tries each `stride`th bit pattern in `bits` as an argument, and
    /// then the domain's two ends. An argument in the domain must get a result within the error,
    /// and any other must be refused.
    #[track_caller]
    fn assert_holds(&self, header: &str, bits: RangeInclusive<u32>, stride: u32) {
        let (from, to) = bits.into_inner();
        let Self { formula, ends: [first, last], errors: [units, share], options } = self;
        let ty = match (options.contains("--key-type f32"), first.starts_with('-')) {
            (true, _) => "float",
            (false, true) => "int32_t",
            (false, false) => "uint32_t",
        };
        let main = format!(
            r#"const {ty} ends[2] = {{({ty}){first}, ({ty}){last}}};
            for (uint64_t at = {from}; at <= {to} + 2ull * {stride}; at += {stride}) {{
                const uint32_t bits = (uint32_t)at;
                {ty} argument = ends[at / {stride} % 2];
                if (at <= {to}) memcpy(&argument, &bits, sizeof bits);
                const double x = argument;
                t_value result = 0;
                const bool is_inside = argument >= ends[0] && argument <= ends[1];
                if (t_get(argument, &result) != is_inside) return !printf("the domain at %.9g", x);
                if (!is_inside) continue;
                const double value = {formula};
                if (!(fabs(result - value) <= fmax({units:e}, {share:e} * fabs(value)) * (1 + 1e-7)))
                    return !printf("%.9g for %.9g at %.9g", (double)result, value, x);
            }}"#
        );
        assert_eq!(printed_by_main(header, &main), "", "{formula} with {options}");
    }
}

/// A 24-bit sine of a 32-bit phase.
const PHASE_SINE: Approximation<'_> = Approximation {
    formula: "8388607*sin(6.283185307179586*x/4294967296)",
    ends: ["0", "4294967295"],
    errors: [1.5, 0.0],
    options: "",
};
const FLOAT_SINE: Approximation<'_> = Approximation {
    formula: "sin(x)",
    ends: ["-3.1415927", "3.1415927"],
    errors: [2e-5, 0.0],
    options: FLOATS,
};

fn approximation<'a>(
    formula: &'a str,
    ends: [&'a str; 2],
    errors: [f64; 2],
    options: &'a str,
) -> Approximation<'a> {
    Approximation { formula, ends, errors, options }
}

/// Asserts that each lookup keeps within its error, and that the name of its chosen layout contains
/// the text beside it, which names a range reduction or a search. The cases alternate between two
/// targets.
#[track_caller]
fn assert_reduced_and_within_error(cases: &[(Approximation<'_>, &str)]) {
    for ((wanted, layout), target) in cases.iter().zip(["cortex-m0", "cortex-m4"].iter().cycle()) {
        let options = format!("{} --prefer size --target {target} --report", wanted.options);
        let ran: Ran = Approximation { options: &options, ..*wanted }.pack();
        let chosen = ran.err.lines().find(|line| line.starts_with('*')).unwrap_or(&ran.err);
        assert!(chosen.contains(layout), "{}: {chosen}", wanted.formula);
        wanted.assert_holds(&ran.ok(), 0..=u32::MAX, STRIDE);
    }
}

#[test]
fn range_reductions_of_integers_are_found_and_keep_their_error_in_c() {
    let (whole, positive) = (["-2147483648", "2147483647"], ["1", "2147483647"]);
    assert_reduced_and_within_error(&[
        (PHASE_SINE, "period(mirror("),
        (approximation("30000*cos(x/1e8+0.3)", whole, [2.0, 0.0], ""), "period(mirror("),
        (approximation("65536*log2(x/65536)", positive, [1.5, 0.0], ""), "octave("),
        (approximation("256*sqrt(x)", ["0", "4294967295"], [1.5, 0.0], ""), "octave("),
        (approximation("4294967296/x", ["3", "2147483647"], [1.5, 0.0], ""), "octave("),
        (approximation("1000*cbrt(x)", whole, [2.0, 0.0], ""), "odd(ends(octave("),
        (approximation("65536*exp(x/65536)", ["-772243", "681390"], [1.0, 1e-6], ""), "period("),
        (
            approximation("x<1e9 ? x/1000 : 5+x/3000", ["0", "4000000000"], [1.0, 0.0], ""),
            "search/2",
        ),
    ]);
}

#[test]
fn the_periods_and_octaves_of_floats_are_found_and_keep_their_error_in_c() {
    assert_reduced_and_within_error(&[
        (FLOAT_SINE, "fixed(mirror("),
        (approximation("exp(x)", ["-80", "80"], [0.0, 2e-5], FLOATS), "period(bits("),
        (approximation("log(x)", ["1e-45", "3e38"], [1e-4, 0.0], FLOATS), "octave("),
        (approximation("sqrt(x)", ["0", "1e30"], [0.0, 1e-5], FLOATS), "octave(bits("),
    ]);
}

#[test]
fn floats_of_either_sign_are_range_reduced_and_keep_their_error_in_c() {
    assert_reduced_and_within_error(&[
        (approximation("1/x", ["-1000", "-0.001"], [0.0, 1e-6], FLOATS), "octave(bits("),
        (approximation("1/(1+exp(-x))", ["-20", "20"], [1e-4, 0.0], FLOATS), "odd(ends("),
        (approximation("atan(x)", ["-1", "1"], [0.0, 1e-5], FLOATS), "odd("),
        (approximation("expm1(x)", ["-2", "3"], [0.0, 1e-4], FLOATS), "sides("),
        (approximation("32767*sin(x)", ["-3", "2"], [1.0, 0.0], "--key-type f32"), "odd(fixed("),
        (approximation("pow(10, x/2000)", ["-6000", "1200"], [0.0, 1e-4], "--type f32"), "period("),
    ]);
}

#[test]
fn neither_an_extra_option_nor_a_shorter_domain_makes_a_lookup_much_larger() {
    let folder = tempfile::tempdir().unwrap();
    let flash = |more: &str| {
        let command =
            format!("pack -o t.h --json --max-error 1.5 --formula 2047*sin(x/100) {more}");
        let report = run_in(folder.path(), DABIAO_GEN, &command, "").ok();
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        let mut layouts = report["layouts"].as_array().unwrap().iter();
        layouts.find(|one| one["chosen"] == true).unwrap()["flash_bytes"].as_u64().unwrap()
    };
    let long = flash("--domain x=0..60000");
    assert_eq!(flash("--domain x=0..60000 --with count --scale 1 --plot t.svg"), long);
    assert!(10 * flash("--domain x=0..9000") <= 11 * long && long < 200);
}

#[test]
fn whole_values_beyond_a_doubles_digits_keep_their_error() {
    let header = pack_formula("2^x-3", "--domain x=0..62 --max-error 1").ok();
    assert!(compiled_results(&header, 0..=62)[61].abs_diff((1 << 61) - 3) <= 1);
}

#[test]
fn a_shallow_curve_gets_the_thinned_layout_for_avr() {
    let options =
        format!("--domain x=-10..10 {FLOATS} --relative-error 2e-5 --target avr --report");
    let report: String = pack_formula("exp(x)", &options).err;
    assert!(report.lines().any(|row| row.starts_with('*') && row.contains("thinned/")), "{report}");
}

/// A formula, smooth or not, in which `U` stands for an argument from 0 to 1. It is defined at all
/// of those.
fn random_formula(random: &mut Rng, depth: u32) -> String {
    let number = format!("{:.3}", 0.2 + 2.0 * random.f64());
    if depth == 0 {
        return format!("({number}*U)");
    }
    // `A` and `B` stand for smaller formulas, and `N` for a number.
    let forms = [
        "sin(A)",
        "cos(A+N)",
        "atan(A-N)",
        "tanh(A)",
        "exp(-A*A)",
        "sqrt(hypot(0,A))",
        "log1p(A*A)",
        "erf(A)",
        "(A+B)",
        "(A*B)",
        "(A/(N+B*B))",
        "(A<N ? A : B)",
        "(floor(3*A)/3+B)",
    ];
    let form = forms[random.usize(..forms.len())].replace('N', &number);
    let (one, other) = (random_formula(random, depth - 1), random_formula(random, depth - 1));
    form.replace('A', &one).replace('B', &other)
}

#[test]
fn random_formulas_keep_their_error_at_every_argument_in_c() {
    for seed in 0..6 {
        let random = &mut Rng::with_seed(seed);
        let shape = random_formula(random, 2);
        let (formula, ends, errors, options) = match seed % 3 {
            0 => {
                (format!("20000*{}", shape.replace('U', "x/3e6")), ["0", "3000000"], [2.0, 0.0], "")
            }
            1 => (shape.replace('U', "(x-1.5)"), ["1.5", "2.5"], [1e-4, 0.0], FLOATS),
            _ => (shape.replace('U', "x/2e5"), ["0", "200000"], [1e-4, 1e-3], "--type f32"),
        };
        let options = format!("{options} --target {}", ["avr", "cortex-m0"][seed as usize % 2]);
        let wanted = Approximation { formula: &formula, ends, errors, options: &options };
        let bits = |end: &str| {
            if seed % 3 == 1 { end.parse::<f32>().unwrap().to_bits() } else { end.parse().unwrap() }
        };
        wanted.assert_holds(&wanted.pack().ok(), bits(ends[0])..=bits(ends[1]), 1);
    }
}

#[test]
#[ignore = "takes minutes"]
fn all_four_billion_arguments_keep_their_error_in_c() {
    for wanted in [PHASE_SINE, FLOAT_SINE] {
        wanted.assert_holds(&wanted.pack().ok(), 0..=u32::MAX, 1);
    }
}

#[test]
fn a_narrow_range_a_tiny_value_and_an_exact_zero_keep_their_error_in_c() {
    for (formula, ends, errors, options) in [
        ("exp(x)", ["1", "1.00001"], [0.01, 0.0], FLOATS),
        ("1e-40*x", ["1", "2"], [1e-43, 0.0], FLOATS),
        ("tanh(x/3000)", ["0", "10000"], [0.0, 1e-3], "--type f32"),
        ("100*floor(x/1e7)", ["-40000000", "39999999"], [1.0, 0.0], ""),
        ("floor(x)", ["-2.5", "2.5"], [0.01, 0.0], FLOATS),
    ] {
        let wanted = Approximation { formula, ends, errors, options };
        wanted.assert_holds(&wanted.pack().ok(), 0..=u32::MAX, STRIDE);
    }
}

#[test]
fn a_spike_between_any_samples_is_found() {
    let header =
        pack_formula("1000*exp(-((x-1234567891)/3)^2)", "--domain x=0..4294967295 --max-error 1")
            .ok();
    let main = r#"for (int at = -6; at <= 6; at += 6) printf("%d ", (t_at((uint32_t)(1234567891 + at)) + 5) / 10);"#;
    assert_eq!(printed_by_main(&header, main), "2 100 2 ");
}

#[test]
fn the_three_languages_give_the_same_bits_and_rust_is_const() {
    let arguments =
        ["0.0", "-0.0", "1e-45", "-1e-39", "0.3", "-2.5", "8.0", "-8.0", "8.000001", "-1e30"];
    let list = arguments.join(", ");
    for (formula, options) in [
        ("tanh(x)", "--max-error 2e-5 --target cortex-m4"),
        ("exp(x)", "--relative-error 1e-6"),
        ("cos(x)+x/9", "--max-error 1e-6 --target avr"),
    ] {
        let options = format!("--domain x=-8..8 {FLOATS} {options}");
        let from_c = printed_by_main(
            &pack_formula(formula, &options).ok(),
            &format!(
                r#"const double all[] = {{{list}, NAN, -NAN, INFINITY}};
                for (size_t at = 0; at < sizeof all / sizeof *all; at++) {{
                    float value;
                    uint32_t bits;
                    if (t_get((float)all[at], &value)) {{ memcpy(&bits, &value, 4); printf("%u ", bits); }} else printf("- ");
                }}"#
            ),
        );
        assert!(from_c.ends_with(" - - - - - ") && from_c.matches('-').count() == 5, "{from_c}");

        let folder = tempfile::tempdir().unwrap();
        let run =
            |program: &str, arguments: &str| run_in(folder.path(), program, arguments, "").ok();
        let rust = pack_formula_as("rust", formula, &options).ok()
            + &format!(
                r#"const _: () = assert!(t_get(0.5).is_some());
                #[allow(clippy::all, clippy::pedantic)]
                fn main() {{
                    for x in [{list}, f32::NAN, -f32::NAN, f32::INFINITY] {{
                        print!("{{}} ", t_get(x).map_or("-".to_owned(), |value| value.to_bits().to_string()));
                    }}
                }}"#
            );
        fs::write(folder.path().join("main.rs"), rust).unwrap();
        run(&strict_rustc(), "--edition 2021 -D warnings -W clippy::pedantic main.rs");
        assert_eq!(run(folder.path().join("main").to_str().unwrap(), ""), from_c, "{formula}");

        let python = pack_formula_as("python", formula, &options).ok()
            + &format!(
                "for x in [{list}, float('nan'), -float('nan'), 1e300]:\n    v = t_get(x)\n    \
                 print('-' if v is None else struct.unpack('<I', struct.pack('<f', v))[0], end=' ')\n"
            );
        fs::write(folder.path().join("main.py"), python).unwrap();
        assert_eq!(run("python3", "-S -W error main.py"), from_c, "{formula}");
    }
}

#[test]
fn an_argument_outside_is_clamped_wrapped_or_given_the_default() {
    let with = |options: &str| {
        pack_formula("1/x", &format!("--domain x=0.5..4 {FLOATS} --max-error 1e-4 {options}")).ok()
    };
    let main = r#"const float all[] = {-INFINITY, -0.0f, 0.1f, 1, 5, INFINITY};
        for (int at = 0; at < 6; at++) printf("%.2f ", t_at(all[at]));"#;
    assert_eq!(printed_by_main(&with("--outside clamp"), main), "2.00 2.00 2.00 1.00 0.25 0.25 ");
    assert_eq!(
        printed_by_main(&with("--default -1.5"), main),
        "-1.50 -1.50 -1.50 1.00 -1.50 -1.50 "
    );

    let phase = pack_formula(
        "1000*sin(2*pi*x/36e6)",
        "--domain x=0..35999999 --max-error 1 --outside wrap",
    )
    .ok();
    let main = r#"for (uint32_t turn = 0; turn < 119; turn++) if (t_at(turn * 36000000 + 9000000) < 999) puts("low");"#;
    assert_eq!(printed_by_main(&phase, main), "");
}

#[test]
fn no_result_overshoots_the_functions_maximum() {
    let main = r#"float value = 0, most = 0;
        for (float x = 1.5f; x < 1.6f; x = nextafterf(x, 2)) if (t_get(x, &value)) most = fmaxf(most, value);
        printf("%d", most <= 1 && most > 0.999f);"#;
    assert_eq!(
        printed_by_main(
            &pack_formula("sin(x)", &format!("--domain x=0..3 {FLOATS} --max-error 1e-3")).ok(),
            main
        ),
        "1"
    );
}

#[test]
fn points_and_lists_may_have_floats() {
    let sheet = "celsius,kohm\n0,33.62\n10,20.18\n25,10.00\n40,5.30\n60,2.49\n";
    let of_sheet = |options: &str| pack(&format!("--points --max-error {options}"), sheet).ok();
    let main = |arguments: &str| {
        format!(
            r#"const double all[] = {{{arguments}}};
        t_value value;
        for (int at = 0; at < 3; at++) t_get(all[at], &value) ? printf("%.1f ", (double)value) : printf("- ");"#
        )
    };
    assert_eq!(
        printed_by_main(&of_sheet(&format!("0.001 --inverse {FLOATS}")), &main("2.49, 7.65, 34")),
        "60.0 32.5 - "
    );
    assert_eq!(printed_by_main(&of_sheet("0.001 --type f32"), &main("0, 5, 61")), "33.6 26.9 - ");
    let wide = printed_by_main(&of_sheet("1 --scale 1000000,1000"), &main("0, 5000000, 60000001"));
    assert!(wide.starts_with("336") && wide.ends_with(" - "), "{wide}");
    let list = pack("--type f32 --relative-error 0.1%", "0.5\n1.5\n20.3\n").ok();
    assert_eq!(printed_by_main(&list, &main("0, 2, 3")), "0.5 20.3 - ");
}

#[test]
fn the_file_says_which_proof_it_had() {
    let text = |options: &str| pack_formula("1000*ln(x)", options).ok().replace("\n// ", " ");
    assert!(
        text("--domain x=1..4000000000 --max-error 2")
            .contains("over ranges: no error is above 2.")
    );
    assert!(
        text("--domain x=1..4000 --max-error 2")
            .contains("Checked on every input: the largest error")
    );
    let relative = text("--domain x=1..4000 --max-error 1 --relative-error 0.1%");
    assert!(
        relative.contains("no error is above 1 or 0.001 of the value, whichever is more"),
        "{relative}"
    );
}

#[test]
fn a_plot_changes_neither_a_wide_formulas_file_nor_its_check() {
    let folder = tempfile::tempdir().unwrap();
    for options in ["--formula -x/3", "--formula 3*x --default 7"] {
        let run = |more: &str| {
            let command = format!(
                "pack --lang c --name t -o t.h --domain x=-5..5300000 --max-error 9 {options} {more}"
            );
            run_in(folder.path(), DABIAO_GEN, &command, "").ok();
            fs::read_to_string(folder.path().join("t.h")).unwrap()
        };
        let plain: String = run("");
        assert!(plain.contains("over ranges"));
        run("--check");
        assert_eq!(run("--plot t.svg"), plain);
        run("--check");
    }
    let other = "pack --lang c --name t -o t.h --domain x=-5..5300000 --max-error 9 --formula 3*x --default 8 --check";
    run_in(folder.path(), DABIAO_GEN, other, "").fails(1, "stale");
}

#[test]
fn what_cannot_be_proved_is_refused_with_its_place() {
    let wide = |formula: &str, options: &str| {
        pack_formula(formula, &format!("--domain x=0..4294967295 {options}"))
    };
    wide("32767*sin(x)", "--max-error 1").fails(1, "ran out near ");
    wide("sqrt(3e9-x)", "--max-error 1").fails(1, "no finite value at 3000000001");
    wide("1e6/(x-77777777)", "--max-error 1").fails(1, "no finite value at 77777777");
    pack_formula("sqrt(1-x)", "--domain x=0..5 --max-error 1")
        .fails(1, "at 2, where sqrt(-1.0) is NaN");
    wide("sqrt(x)", "--max-error 0.5").fails(1, "an error above 0.5");
    wide("sin(x/1e9)", "--max-error 1%").fails(1, "an error above 0.5");
    wide("x*3", "--max-error 1 --monotone").fails(1, "too steep there to be proved monotone");
    wide("sqrt(x)", "--max-error 1 --type u8").fails(1, "65536");
    wide("sqrt(x)", "").fails(2, "may have 2^32 in one variable");
    pack_formula("x", "--domain x=0..4294967296 --max-error 1").fails(1, "number of arguments");

    let floats = |formula: &str, options: &str| {
        pack_formula(formula, &format!("--domain x=0.5..2 {options}"))
    };
    floats("ln(x)", &format!("{FLOATS} --relative-error 1e-4")).fails(1, "near 1.0");
    floats("x*x", &format!("{FLOATS} --relative-error 1e-9")).fails(1, "allow a larger error");
    floats("1e39*x", &format!("{FLOATS} --relative-error 1e-3")).fails(1, "too large for an f32");
    floats("x", &format!("{FLOATS} --max-error 0.1 --outside wrap")).fails(1, "cannot be wrapped");
    floats("x", "--key-type f32 --type f64 --max-error 0.1").fails(1, "integer results or one f32");
    pack_formula("exp2(x)", &format!("--domain x=-160..100 {FLOATS} --relative-error 1e-4"))
        .fails(1, "near -160.0: ");
    floats("x", FLOATS).fails(2, "needs --max-error");
    floats("x", "--max-error 1").fails(2, "give --key-type f32");
    pack_formula("x", "--domain x=0..1e39 --key-type f32 --max-error 1")
        .fails(2, "not a finite f32");
}

#[test]
fn a_relative_error_holds_at_each_point_of_a_small_domain() {
    let header = pack_formula("1000*2^(x/256)", "--domain x=0..4095 --relative-error 0.1%").ok();
    let results = compiled_results(&header, 0..=4095);
    for (x, result) in (0..).zip(results) {
        let value = 1000.0 * (f64::from(x) / 256.0).exp2();
        assert!((result as f64 - value).abs() <= 1e-3 * value + 1e-9, "{x}");
    }
    pack_formula("x/3", "--domain x=0..9 --relative-error 1%").fails(1, "at least 0.5");
    pack_formula("x", "--domain x=0..9 --relative-error 1").fails(2, "from 0 to below 1");
}
