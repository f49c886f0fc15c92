//! packing.md, firmware.md, embedding.md and judges.md.

use crate::support::packed::{pack, printed_by};
use crate::support::project::Project;

const FOUR: &str = "10\n20\n30\n40\n";

#[test]
fn a_copy_goes_outside_the_table_only_within_its_type_and_in_one_dimension() {
    // The run of two from each of these, where a failure leaves `0,0`.
    let firsts: &str = "-1, 3, 4294967294, 4294967295";
    let cases = [
        ("", "0,0 0,0 0,0 0,0"),
        ("--default 9", "0,0 40,9 9,9 0,0"),
        ("--outside clamp", "0,0 40,40 40,40 0,0"),
        ("--outside wrap", "0,0 40,10 30,40 0,0"),
        ("--outside clamp --origin -1", "10,20 40,40 0,0 0,0"),
        ("--default 9 --shape 2,2", "0,0 0,0 0,0 0,0"),
    ];
    let main = format!(
        r#"int main(void) {{
            const long long firsts[] = {{{firsts}}};
            for (int at = 0; at < 4; at++) {{
                t_value out[2] = {{0, 0}};
                if (t_copy(firsts[at], out, 2) != (out[0] != 0)) return 1;
                printf("%d,%d ", out[0], out[1]);
            }}
            return 0;
        }}"#
    );
    let in_python = format!(
        "*['%d,%d' % (t_copy(first, out, 2), *out)[1:] for first in ({firsts}) for out in [[0, 0]]]"
    );
    let project = Project::with("t.txt", FOUR);
    for (options, runs) in cases {
        let arguments = format!("t.txt --with copy {options}");
        assert_eq!(printed_by(&project.pack(&arguments).ok(), &main).trim_end(), runs, "{options}");
        assert_eq!(project.evaluate(&arguments, &in_python), runs, "{options}");
    }
}

#[test]
fn indices_that_fill_a_type_give_a_direct_getter_in_c_and_rust_only() {
    for (language, has_one) in [("c", true), ("rust", true), ("python", false)] {
        let arguments = format!("pack --formula x*x --domain x=0..255 --name t --lang {language}");
        assert_eq!(
            Project::empty().generate(&arguments).ok().contains("t_at("),
            has_one,
            "{language}"
        );
    }
}

#[test]
fn a_header_provides_for_the_chips_that_its_target_can_be() {
    let signs = ["PROGMEM", ".irom.text", "TEENSYDUINO", "__SDCC"];
    let cases: &[(&str, &[&str])] = &[
        ("", &signs),
        ("--target generic", &signs),
        ("--target avr", &["PROGMEM"]),
        ("--target xtensa", &[".irom.text"]),
        ("--target rv32imc", &[".irom.text"]),
        ("--target cortex-m4", &["TEENSYDUINO"]),
        ("--target cortex-m0", &[]),
        ("--target rv32ec", &[]),
        ("--compact --target avr", &["PROGMEM"]),
        ("--compact --target cortex-m4", &[]),
        ("--compact --target xtensa", &[]),
    ];
    let noise: String = (0..64_u32).map(|at| format!("{}\n", at.pow(5) % 251)).collect();
    for &(options, expected) in cases {
        let header: String = pack(options, &*noise).ok();
        let found: Vec<&str> = signs.into_iter().filter(|sign| header.contains(sign)).collect();
        assert_eq!(found, expected, "{options}");
    }
}

#[test]
fn each_kind_of_table_takes_an_error_an_order_and_a_plot_as_listed() {
    let options =
        ["--max-error 1", "--monotone", "--plot p.svg", "--max-error 1 --monotone --plot p.svg"];
    let cases = [
        ("numbers", [true, true, true, true]),
        ("numbers --dont-care 20", [true, true, false, false]),
        ("pairs --column 1 --column 2", [true, true, false, false]),
        ("truths", [false, false, true, false]),
        ("numbers --type f32", [true, false, false, true]),
        ("numbers --type f64", [false; 4]),
        ("truths --labels --no-header", [false; 4]),
        ("truths --type text --no-header", [false; 4]),
        ("pairs --keys", [false; 4]),
    ];
    let project =
        Project::with("numbers", FOUR).and("pairs", "a,b\n1,2\n3,4\n").and("truths", "no\nyes\n");
    for (table, expected) in cases {
        let is_taken = |option: &str| project.pack(&format!("{table} {option}")).status == Some(0);
        assert_eq!(options.map(is_taken), expected, "{table}");
    }
}

#[test]
fn a_name_has_up_to_64_characters_and_generated_code_is_never_compressed() {
    let project = Project::with("t.txt", FOUR);
    let named =
        |length| project.generate(&format!("pack t.txt --lang c --name {}", "a".repeat(length)));
    named(64).ok();
    named(65).fails(2, "up to 64");
    project.pack("t.txt -o t.h.gz").fails(2, "promises .gz");
}
