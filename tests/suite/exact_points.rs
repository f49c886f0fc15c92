//! What an approximate lookup promises beyond its error bound: exact points, signs and
//! monotonicity.
//!
//! A whole value at an end of the domain is returned exactly, unless `--exact-at none` is given. So
//! a lamp's gamma curve still turns it fully off and on. These tests compile the C and call it.
//! They also cover a domain whose ends are formulas, and the items that `--with` adds.

use crate::support::packed::{compiled_results, pack, pack_formula, printed_by};

const FLOATS: &str = "--key-type f32 --type f32";

/// Packs a formula, and returns what these statements print as the body of a C `main`.
#[track_caller]
fn printed(formula: &str, options: &str, statements: &str) -> String {
    printed_by(
        &pack_formula(formula, options).ok(),
        &format!("int main(void) {{\n{statements}\n}}"),
    )
}

#[test]
fn a_gamma_curve_is_exact_at_its_ends_unless_told_otherwise() {
    let ends = |more: &str| {
        let header =
            pack_formula("255*(x/255)^2.8", &format!("--domain x=0..255 --max-error 9 {more}"));
        let results = compiled_results(&header.ok(), 0..=255);
        [results[0], results[200], results[255]]
    };
    assert!(matches!(ends(""), [0, _, 255]));
    assert_eq!(ends("--exact-at 200"), [0, 129, 255]);
    assert!(!matches!(ends("--exact-at none"), [0, _, 255]));
}

#[test]
fn an_end_that_is_out_of_order_leaves_the_other_exact() {
    let rising = (0..255).map(|at| (255.0 * (f64::from(at) / 255.0).powf(2.8)).round() as i32);
    let values: String = rising.chain([240]).map(|value| format!("{value}\n")).collect();
    let results = compiled_results(&pack("--max-error 9 --monotone", values).ok(), 0..=255);
    assert!(results[0] == 0 && results.is_sorted(), "{results:?}");
}

#[test]
fn points_keep_their_zeros_and_signs() {
    let header = pack("--points --max-error 20", "0,-500\n300,0\n400,0\n1000,777\n").ok();
    let results = compiled_results(&header, 0..=1000);
    assert_eq!((results[0], results[1000]), (-500, 777));
    assert!(
        results[..=400].iter().all(|&one| one <= 0) && results[300..].iter().all(|&one| one >= 0)
    );
}

#[test]
fn ends_and_exact_points_may_be_formulas() {
    let main = r#"float y; for (int at = -1; at <= 2; at++) if (t_get(3.14159265f * (float)at / 2, &y)) printf("%.3f ", y);
    t_get(1.57079633f, &y); printf("%d", y == 1);"#;
    let options = format!("--domain x=-pi/2..pi {FLOATS} --max-error 1e-4 --exact-at pi/2");
    assert_eq!(
        printed("sin(x)", &options, main).replace("-0.000", "0.000"),
        "-1.000 0.000 1.000 0.000 1"
    );
    assert!(pack_formula("x", "--domain x=-2^3..2^4-1").ok().contains("--domain x=-8..15"));
    pack_formula("x", "--domain x=0..y").fails(2, "t=-pi..pi");
    pack_formula("x", "--domain x=0..9 --exact-at 3").fails(2, "--exact-at needs --max-error");
    pack_formula("x", "--domain x=0..9 --max-error 1 --exact-at half").fails(2, "or `none`");
}

#[test]
fn a_domain_from_zero_takes_minus_zero_as_zero() {
    let main = r#"float y = 0; t_get(-0.0f, &y); printf("%.3f", y);"#;
    assert_eq!(
        printed("atan(1/x)", &format!("--domain x=0..1 {FLOATS} --max-error 1e-4"), main),
        "1.571"
    );
}

#[test]
fn a_pole_beside_the_domain_gets_range_reduction_by_octaves() {
    let ran = pack_formula("1e6/(x+7)", "--domain x=0..4294967295 --max-error 1 --report");
    assert!(
        ran.err.lines().any(|row| row.starts_with('*') && row.contains("octave(")),
        "{}",
        ran.err
    );
    let main = r#"int main(void) { printf("%d", t_at(3u) >= 99999 && t_at(3u) <= 100001); }"#;
    assert_eq!(printed_by(&ran.ok(), main), "1");
}

#[test]
fn floats_and_wide_domains_stay_monotone_in_c() {
    let of_floats = r#"float before = -INFINITY, y = 0;
        for (float x = FIRST; t_get(x, &y); x = nextafterf(x + fabsf(x) * 1e-6f + 1e-9f, INFINITY), before = y)
            if (y < before) return !printf("%g", x);"#;
    for (formula, first, last) in [("1/(1+exp(-x))", "-12", "12"), ("ln(x)", "0.125", "10")] {
        let options = format!("--domain x={first}..{last} {FLOATS} --max-error 2e-3 --monotone");
        assert_eq!(printed(formula, &options, &of_floats.replace("FIRST", first)), "");
    }
    let of_integers = r#"t_value before = 0, y = 0;
        for (uint64_t x = 1; t_get(x, &y); x += 1 + (x >> 20), before = y) if (y < before) return !puts("back");"#;
    assert_eq!(
        printed("256*log2(x)", "--domain x=1..4294967295 --max-error 1 --monotone", of_integers),
        ""
    );
    pack_formula("sin(x)", &format!("--domain x=-2..2 {FLOATS} --max-error 1e-3 --monotone"))
        .fails(1, "and falls from -");
}

#[test]
fn floats_and_wide_domains_have_many_count_and_copy() {
    let main = r#"const t_key keys[] = {-9, 0, 0.5f};
        t_value out[3];
        t_many(keys, out, 3);
        printf("%.3f %g %.3f", out[0], out[1], out[2]);"#;
    let options = format!("--domain x=-1..1 {FLOATS} --max-error 1e-4 --outside clamp --with many");
    assert_eq!(printed("exp(x)", &options, main), "0.368 1 1.649");
    let main = r#"t_value out[2];
        printf("%llu %d", (unsigned long long)t_COUNT, t_copy(4294967294u, out, 2) && out[1] > 65533);"#;
    let options = "--domain x=0..4294967295 --max-error 1 --with count,copy";
    assert_eq!(printed("sqrt(x)", options, main), "4294967296 1");
}
