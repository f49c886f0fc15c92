//! `pack --grid`, and formulas and functions of two arguments.
//!
//! Each form of a file must give the lookup that the library makes of the same numbers. The lookups
//! themselves are compared with values that are worked out here.

use std::fmt::Display;
use std::fs;

use dabiao_codegen::{Table, Tolerance};

use crate::support::packed::{pack, pack_formula, printed_by};
use crate::support::programs::Ran;
use crate::support::project::Project;

const MAP: &str = "load/rpm,1000,2000,4000\n30,40,45,50\n60,55,62,70\n";

/// A header's steps and data, without the comments, which say how it was made.
fn code_of(header: &str) -> String {
    header.lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[track_caller]
fn assert_is_the_map(ran: Ran) {
    let cells = [[40, 45, 50], [55, 62, 70]];
    let table = Table::from_grid("t", &[30, 60], &[1000, 2000, 4000], &cells).unwrap();
    let expected = table.within(Tolerance::units(1.0)).unwrap().pack().unwrap().to_c();
    assert_eq!(code_of(&ran.ok()), code_of(&expected));
}

/// Asserts that the compiled lookup is within the error of a C expression in `x` and `y`, at every
/// `step`th pair, and that it refuses the arguments around its domain.
#[track_caller]
fn assert_follows(
    header: &str,
    value: &str,
    error: impl Display,
    [xs, ys]: [[i32; 2]; 2],
    step: i32,
) {
    let ([x0, x1], [y0, y1]) = (xs, ys);
    let main = format!(
        r#"int main(void) {{
            t_value v;
            for (long i = {x0}; i <= {x1}; i += {step}) for (long j = {y0}; j <= {y1}; j += {step}) {{
                const double x = (double)i, y = (double)j;
                if (!t_get(i, j, &v) || fabs(v - ({value})) > {error} + 1e-9) return printf("%ld %ld", i, j) < 0;
            }}
            return t_get({x0} - 1, {y0}, &v) || t_get({x1} + 1, {y0}, &v)
                || t_get({x0}, {y0} - 1, &v) || t_get({x0}, {y1} + 1, &v);
        }}"#
    );
    assert_eq!(printed_by(header, &main), "", "{value}");
}

#[test]
fn a_map_is_read_as_tuning_tools_write_it() {
    for (options, input) in [
        ("", MAP),
        ("", ",1000,2000,4000\r\n60,55,62,70\r\n30,40,45,50\r\n"),
        ("", "0 4000 2000 1000\n60 70 62 55\n30 50 45 40\n"),
        ("", "[Table3D]\n1000\t2000\t4000\n30\t40\t45\t50\n60\t55\t62\t70\n"),
        ("", "VE table 1\n\n60 55 62 70\n30 40 45 50\nrpm 1000 2000 4000\n"),
        ("", "60,55,62,70\n30,40,45,50\n,1000,2000,4000\n"),
        ("", "表1\n负荷1,1000,2000,4000\n30,40,45,50\n60,55,62,70\n"),
        ("", ",,RPM,,\n,,1000,2000,4000\nkPa,30,40,45,50\n,60,55,62,70\n,,,,\n"),
        ("", "\"load\";\"1000\";\"2000\";\"4000\"\n30,0;40,0;45,0;50,0\n60,0;55,0;62,0;70,0\n"),
        ("", ",1000,2000,4000,4000\n30,40,45,50,50\n30,40,45,50,50\n60,55,62,70,70\n"),
        ("--scale 100,1000,10", ",1,2,4\n0.3,4,4.5,5\n0.6,5.5,6.2,7\n"),
        (
            "--column load --column rpm --column ve",
            "rpm,ve,load\n4000,70,60\n1000,40,30\n2000,45,30\n2000,62,60\n1000,55,60\n4000,50,30\n",
        ),
    ] {
        assert_is_the_map(pack(&format!("--grid --max-error 1 {options}"), input));
    }
}

#[test]
fn a_map_is_read_from_arrays() {
    let axes = "const short loads[] = {30, 60}, speeds[] = {1000, 2000, 4000};";
    for cells in ["ve[2][3] = {{40, 45, 50}, {55, 62, 70}}", "ve[] = {40, 45, 50, 55, 62, 70}"] {
        let project = Project::with("m.c", &format!("{axes}\nconst unsigned char {cells};\n"));
        for how in ["", "--cc cc"] {
            let options = format!("m.c {how} --grid --array ve --max-error 1");
            assert_is_the_map(project.pack(&format!("{options} --axes loads,speeds")));
        }
    }
    let project = Project::with("m.c", &format!("{axes}\nconst char ve[2][3] = {{{{1}}}};\n"));
    let swapped = project.pack("m.c --cc cc --grid --array ve --axes speeds,loads");
    swapped.fails(1, "takes the rows' axis first");
}

#[test]
fn a_faulty_map_is_refused_with_its_place() {
    let by_cells = "--column 1 --column 2 --column 3";
    for (options, input, expected) in [
        ("", ",1,4,2\n30,40,45,50\n60,55,62,70\n", ["line 1", "has 2 after 4"]),
        ("", ",1,2\n30,4,5\n60,5,6\n45,1,1\n", ["line 4", "has 45 after 60"]),
        ("", ",1,2,2\n30,40,45,50\n60,55,62,62\n", ["line 1", "2 twice, with different cells"]),
        ("", ",1,2,4\n30,40,,50\n60,55,62,70\n", ["line 2", "lacks its cell for `2`"]),
        ("", "1 2 4\n30 40 45 50\n60 55 62\n", ["line 3", "has 2 cells"]),
        ("", "60 55 62\n30 40 45\n   10 20\n", ["line 3", "if this line is that axis"]),
        ("", ",1,2,4\n30,40,4o,50\n60,55,62,70\n", ["line 2", "`4o`"]),
        ("", ",0.1,0.9\n30,40,45\n60,55,62\n", ["line 1", "scale it up"]),
        ("", ",0,9999999\n30,40,45\n60,55,62\n", ["line 1", "scale it down"]),
        ("", "29\n7\n1 2\n", ["line 2", "`7` is the only number"]),
        ("", "29\n7\n1\n", ["line 2", "`7` is the only number"]),
        ("", "1,2\n30,40,45\n", ["at least two rows", "--column"]),
        (by_cells, "1,1,5\n1,2,6\n2,2,7\n", ["no row has", "2, 1"]),
        (by_cells, "1,1,5\n1,2,6\n2,2,7\n2,1,0\n1,2,8\n", ["line 5", "on line 2"]),
    ] {
        let ran = pack(&format!("--grid {options}"), input);
        assert!(ran.err.contains(expected[0]), "{input:?}: {}", ran.err);
        ran.fails(1, expected[1]);
    }
    pack("--grid --type f32", MAP).fails(2, "multiply the cells with --scale");
}

#[test]
fn arguments_outside_a_map_follow_the_rule() {
    let project = Project::with("m.csv", MAP);
    let calls = "[t_get(30, 1000), t_get(29, 1000), t_get(99, 9999), t_get(30, 4001)]";
    for (options, expected) in [
        ("", "[40, None, None, None]"),
        ("--outside clamp", "[40, 40, 70, 50]"),
        ("--default 7", "[40, 7, 7, 7]"),
        ("--default 7 --scale 1,1,10", "[400, 70, 70, 70]"),
    ] {
        assert_eq!(project.evaluate(&format!("m.csv --grid {options}"), calls), expected);
    }
}

#[test]
fn a_header_names_each_axis_and_its_range() {
    let header = pack(
        "--grid --column load --column rpm --column ve",
        "load,rpm,ve\n1,5,0\n1,9,2\n3,5,4\n3,9,8\n",
    )
    .ok();
    assert!(header.contains("`i` is on the rows' axis, `load`, and must be from 1 to 3."));
    assert!(header.contains("`j` is on the columns' axis, `rpm`, and must be from 5 to 9."));
}

#[test]
fn random_maps_keep_their_error_at_every_pair() {
    for seed in 0..8 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let axes: [Vec<i32>; 2] = [(); 2].map(|()| {
            let mut at = random.i32(-300..300);
            (0..random.usize(2..9)).map(|_| (at += random.i32(1..90), at).1).collect()
        });
        let size = 1 << random.u32(4..18);
        let cells: Vec<i32> =
            (0..axes[0].len() * axes[1].len()).map(|_| random.i32(-size / 4..size)).collect();
        let listed = |all: &[i32]| Vec::from_iter(all.iter().map(i32::to_string)).join(",");
        let rows = axes[0].iter().zip(cells.chunks(axes[1].len()));
        let rows: String = rows.map(|(row, cells)| format!("{row},{}\n", listed(cells))).collect();
        let (error, target) =
            ([0.5, 1.0, 2.5, 9.0][seed as usize / 2], ["avr", "cortex-m0"][seed as usize % 2]);
        let options = format!("--grid --max-error {error} --target {target}");
        let header = pack(&options, format!(",{}\n{rows}", listed(&axes[1]))).ok();

        let (width, [xs, ys, cells]) =
            (axes[1].len(), [&axes[0], &axes[1], &cells].map(|all| listed(all)));
        let by_hand = format!(
            "{header}
            static const double xs[] = {{{xs}}}, ys[] = {{{ys}}}, cells[] = {{{cells}}};
            static double mix(const double *axis, double at, double from, double to) {{
                return from + (to - from) * (at - axis[0]) / (axis[1] - axis[0]);
            }}
            static double by_hand(double x, double y) {{
                int i = 0, j = 0;
                while (xs[i + 1] < x) i++;
                while (ys[j + 1] < y) j++;
                const double *up = cells + i * {width} + j, *down = up + {width};
                return mix(xs + i, x, mix(ys + j, y, up[0], up[1]), mix(ys + j, y, down[0], down[1]));
            }}\n"
        );
        assert_follows(
            &by_hand,
            "by_hand(x, y)",
            error,
            axes.map(|axis| [axis[0], axis[axis.len() - 1]]),
            1,
        );
    }
}

#[test]
fn a_map_of_too_many_pairs_to_run_is_proved_on_boxes() {
    let header =
        pack("--grid --max-error 2", ",0,9000,60000\n0,0,900,6000\n50000,500,1400,6500\n").ok();
    assert!(header.contains("Proved for every input, over ranges"), "{header}");
    assert_follows(&header, "x / 100 + y / 10", 2.0, [[0, 50_000], [0, 60_000]], 47);
}

#[test]
fn a_formula_of_two_words_is_small_and_exact_at_the_origin() {
    let words = "--domain x=-32768..32767 --domain y=-32768..32767 --target cortex-m0";
    for (formula, error) in [("1000*atan2(y,x)", 2.0), ("hypot(x,y)", 16.0)] {
        let header =
            pack_formula(formula, &format!("{words} --max-error {error} --max-bytes 250")).ok();
        assert_follows(&header, formula, error, [[-32768, 32767]; 2], 51);
        let origin =
            r#"int main(void) { t_value v = 9; t_get(0, 0, &v); return printf("%d", v) < 0; }"#;
        assert_eq!(printed_by(&header, origin), "0");
    }
}

#[test]
fn an_angle_is_found_in_any_unit_and_on_a_small_plane() {
    for factor in ["1000", "8192", "40.7", "318.31"] {
        let formula = format!("{factor}*atan2(y,x)");
        let options = "--domain x=-150..150 --domain y=-128..127 --max-error 1 --max-bytes 400";
        assert_follows(
            &pack_formula(&formula, options).ok(),
            &formula,
            1.0,
            [[-150, 150], [-128, 127]],
            1,
        );
    }
}

#[test]
fn waves_and_mixed_errors_keep_small_layouts() {
    let wave = "1000*sin(x/100+y/70)";
    let options = "--domain x=0..700 --domain y=0..500 --max-error 4 --max-bytes 3000";
    assert_follows(&pack_formula(wave, options).ok(), wave, 4.0, [[0, 700], [0, 500]], 1);
    let options = "--domain x=1..65535 --domain y=1..65535 --max-error 1 --relative-error 0.5% --max-bytes 200";
    assert_follows(
        &pack_formula("hypot(x,y)", options).ok(),
        "hypot(x,y)",
        "fmax(1, hypot(x,y) / 200)",
        [[1, 65535]; 2],
        51,
    );
}

#[test]
fn many_waves_get_many_patches() {
    for (wave, error) in [("1000*sin(x/31.25+y/23.4)", 8), ("500*sin(x*y/20000)", 5)] {
        let options = format!("--domain x=0..1023 --domain y=0..1023 --max-error {error}");
        let header = pack_formula(wave, &format!("{options} --max-bytes 30000")).ok();
        assert_follows(&header, wave, error, [[0, 1023]; 2], 1);
    }
}

#[test]
fn signs_are_proved_along_long_lines_of_zeros() {
    let wave = "1000*sin(x/10000+y/7000)";
    let options = "--domain x=0..65535 --domain y=0..65535 --max-error 4";
    assert_follows(&pack_formula(wave, options).ok(), wave, 4.0, [[0, 65535]; 2], 51);
}

#[test]
fn knots_crowd_where_a_formula_bends() {
    let options = "--domain x=0..65535 --domain y=0..65535 --max-error 8 --max-bytes 4000";
    let header = pack_formula("1000*x/(x+y+9)", options).ok();
    assert_follows(&header, "1000*x/(x+y+9)", 8.0, [[0, 65535]; 2], 51);
}

#[test]
fn a_function_of_two_arguments_is_a_surface() {
    let source = "#include <math.h>\ndouble compute(int x, int y) { return 7000 + (2048 - x) * 9300 / (y + 2731.5); }\n";
    let options =
        "--function f.c --domain x=0..1023 --domain y=0..300 --max-error 2 --max-bytes 200";
    let header = Project::with("f.c", source).pack(options).ok();
    assert_follows(
        &header,
        "7000 + (2048 - x) * 9300 / (y + 2731.5)",
        2.0,
        [[0, 1023], [0, 300]],
        1,
    );
}

#[test]
fn a_formula_that_is_no_surface_says_why() {
    let words = "--domain x=0..65535 --domain y=0..65535 --max-error 1";
    let floats = "--domain x=-1..1 --domain y=-1..1 --key-type f32 --max-error 1";
    pack_formula("atan2(y,x)", floats).fails(2, "dabiao-gen math atan2f");
    pack_formula("x+y", "--domain x=0..65536 --domain y=0..999 --max-error 1")
        .fails(2, "2^16 in each");
    for (formula, options, expected) in
        [("9/(abs(x-700)+abs(y-9))", words, "x = 700, y = 9"), ("1000*sin(x*y)", words, "x = ")]
    {
        pack_formula(formula, options).fails(1, expected);
    }
}

#[test]
fn a_plot_has_heat_maps_of_the_surface_and_its_error() {
    let project = Project::with("m.csv", MAP);
    project.pack("m.csv --grid --max-error 1 --plot m.svg").ok();
    let picture = fs::read_to_string(project.path("m.svg")).unwrap();
    // The first and the last colour of viridis, and both captions.
    for part in ["#440154", "#fde725", "first argument", "lookup − given"] {
        assert!(picture.contains(part), "{part}");
    }
}
