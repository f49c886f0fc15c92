//! `pack --plot`: what the SVG says and draws, and that drawing it harms no other file.
//!
//! No picture is stored for comparison. The tests read labels and coordinates back out of the SVG,
//! and compare them with the error that it states and with the report of `--json`.

use std::fs;
use std::path::Path;

use crate::support::programs::{DABIAO_GEN, Ran, run_in};

const SINE: &str = "--formula 1000*sin(x/300) --domain x=-2000..2000 --max-error 1.5";

/// The strokes by which the error and its two bounds are found in the SVG.
const ERROR_COLOUR: &str = "#31688e";
const BOUND_COLOUR: &str = "#d84315";

fn pack(folder: &Path, options: &str, input: &str) -> Ran {
    run_in(folder, DABIAO_GEN, &format!("pack --lang c --name t {options}"), input)
}

/// Packs a table, and returns its picture.
fn plot(options: &str, input: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let svg = pack(folder.path(), &format!("{options} -o t.h --plot -"), input).ok();
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    svg
}

/// Asserts that each of these is the whole of a text element in the picture.
#[track_caller]
fn assert_says(svg: &str, texts: &[&str]) {
    for text in texts {
        assert!(svg.contains(&format!(">{text}</text>")), "no {text:?}");
    }
}

/// The y coordinates of each path of this colour in the error's panel. They grow downwards.
fn error_heights(svg: &str, colour: &str) -> Vec<Vec<f64>> {
    let panel = svg.split("<g ").nth(2).unwrap();
    let heights = |path: &str| {
        let points = path.split_once(" d=\"M").unwrap().1.trim_end_matches(['Z', '"', '/', '>']);
        points.split(' ').skip(1).step_by(2).map(|height| height.parse().unwrap()).collect()
    };
    panel
        .lines()
        .filter(|line| line.contains(&format!("stroke=\"{colour}\"")))
        .map(heights)
        .collect()
}

/// The largest error that is drawn, as a share of the bound that is drawn.
fn drawn_error(svg: &str) -> f64 {
    let bounds = error_heights(svg, BOUND_COLOUR);
    let (top, bottom) = (bounds[0][0], bounds[1][0]);
    let share = |height: &f64| (2.0 * height - top - bottom).abs() / (bottom - top);
    error_heights(svg, ERROR_COLOUR)[0].iter().map(share).fold(0.0, f64::max)
}

/// The largest error that the picture's summary states.
fn stated_error(svg: &str) -> f64 {
    svg.split_once("largest error is ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_curve_is_drawn_with_its_error_and_every_layout() {
    let svg = plot(SINE, "");
    assert_says(&svg, &["−2,000", "1,000", "allowed: ±1.5", "bytes of flash"]);
    assert!((drawn_error(&svg) * 1.5 - stated_error(&svg)).abs() < 0.01);
    assert!(svg == plot(SINE, ""));

    let folder = tempfile::tempdir().unwrap();
    let report = pack(folder.path(), &format!("{SINE} -o t.h --json"), "").ok();
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let bare = svg.replace(',', "");
    for row in report["layouts"].as_array().unwrap() {
        let cost = format!("{} bytes {} cycles", row["flash_bytes"], row["cycles"]);
        assert!(bare.contains(&format!(": {cost}</title>")), "{row}");
        assert_eq!(bare.contains(&format!("chosen: {cost}<")), row["chosen"] == true, "{row}");
    }
}

#[test]
fn an_exact_table_has_no_error_and_no_bound() {
    for input in ["7", "3 1 4 1 5", "-9223372036854775808 9223372036854775807"] {
        let svg = plot("-", input);
        assert_says(&svg, &["Checked on every input: each result is exact."]);
        assert!(error_heights(&svg, BOUND_COLOUR).is_empty());
        assert!(error_heights(&svg, ERROR_COLOUR)[0].iter().all(|&height| height == 85.0));
    }
}

#[test]
fn a_small_error_shows_at_the_top_of_64_bits_in_two_dimensions() {
    let values: String = (0..600).map(|at| format!("{}\n", u64::MAX - at * at % 601)).collect();
    let svg = plot("- --shape 20,30 --max-error 40 --exact-at none", &values);
    assert_says(&svg, &["position among 20 × 30, in row-major order"]);
    assert!(svg.contains(">value − 18,446,744,073,709,551,"));
    assert!((drawn_error(&svg) * 40.0 - stated_error(&svg)).abs() < 0.1);
}

#[test]
fn floats_and_wide_domains_are_drawn_in_units_that_suit_them() {
    let tiny = plot(
        "--formula 1e-9*x*x --domain x=-2e-5..3 --key-type f32 --type f32 --max-error 1e-12",
        "",
    );
    assert_says(
        &tiny,
        &["argument", "value, in units of 1e-9", "error, in units of 1e-12", "allowed: ±1"],
    );
    let wide = plot("--formula 1e4+x/1e3 --domain x=0..4000000000 --relative-error 1e-3", "");
    assert_says(&wide, &["error ÷ allowed error"]);
    let list = plot("- --type f32 --max-error 0.1", "0.5\n1.25\n2.5\n3.75\n5.1\n");
    for svg in [tiny, wide, list] {
        assert!((0.01..=1.0).contains(&drawn_error(&svg)), "{svg}");
    }
}

#[test]
fn a_loose_bound_does_not_flatten_the_error() {
    assert_says(&plot("- --max-error 1e300", "1 5 2"), &["allowed: far beyond this scale"]);
}

#[test]
fn a_long_table_makes_a_small_file() {
    assert!(plot("--formula x/7 --domain x=0..199999", "").len() < 70_000);
}

#[test]
fn a_plot_leaves_the_generated_file_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, plotting) = (folder.path(), format!("{SINE} --plot t.svg"));
    assert_eq!(pack(folder, &plotting, "").ok(), pack(folder, SINE, "").ok());
    assert!(fs::read_to_string(folder.join("t.svg")).unwrap() == plot(SINE, ""));
    pack(folder, &format!("{plotting} -o t.h"), "").ok();
    pack(folder, &format!("{SINE} -o t.h --check"), "").ok();
    pack(folder, &format!("{plotting} -o t.h --check"), "").fails(2, "--check");
}

#[test]
fn a_refused_plot_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("sub")).unwrap();
    let kept = [("values", "1 2 4"), ("old.h", "old"), ("old.svg", "old")];
    kept.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    for (options, status, saying) in [
        ("--plot ./values", 2, "the input file"),
        ("-o old.h --plot sub/../old.h", 2, "--plot needs a file of its own"),
        ("-o new.h --plot sub/../new.h", 2, "--plot needs a file of its own"),
        ("--plot -", 2, "--plot needs a file of its own"),
        ("-o old.h --report --plot -", 2, "--plot needs a file of its own"),
        ("-o old.h --plot old.svg/t.svg", 1, "cannot write old.svg/t.svg"),
        ("-o old.h/t.h --plot old.svg", 1, "cannot write old.h/t.h"),
        ("-o new/t.h --plot new/t.h", 2, "a file of its own"),
        ("-o old.h --plot old.svg --max-bytes 1", 1, "no layout keeps"),
    ] {
        assert_eq!(pack(folder, &format!("values {options}"), "").fails(status, saying), "");
    }
    for (name, text) in kept {
        assert_eq!(fs::read_to_string(folder.join(name)).unwrap(), text);
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), kept.len() + 1);
}
