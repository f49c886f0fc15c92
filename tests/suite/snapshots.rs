//! Snapshot tests of whole generated files, so that a change to the generator shows what it does to
//! them.
//!
//! The snapshots are for review, and promise users nothing. `UPDATE_EXPECT=1 cargo test snapshots`
//! renews them in `tests/data/snapshots`, and `git diff` then shows the change.

use dabiao_codegen::{Outside, Table};
use expect_test::expect_file;

use crate::support::project::Project;

/// Each snapshot's name, and the arguments of `dabiao-gen` that write it.
const FILES: [(&str, &str); 18] = [
    ("game.rs", "emit game --max 7 --decimals 3"),
    ("snowman.py", "emit snowman"),
    ("gamma.h", "pack --formula 4095*(x/255)^2.2 --domain x=0..255 --target avr --with count,copy"),
    (
        "angle.h",
        "pack --formula 1000*sin(x*pi/180) --domain x=0..359 --outside wrap --target cortex-m0",
    ),
    ("sine.rs", "pack --formula 32767*sin(2*pi*x/4096) --domain x=0..4095 --max-error 1"),
    ("root.h", "pack --formula sqrt(x) --domain x=0..4294967295 --max-error 1 --target cortex-m4"),
    (
        "growth.rs",
        "pack --formula exp(x) --domain x=-4..4 --key-type f32 --type f32 --relative-error 1e-4",
    ),
    ("product.py", "pack --formula x*y%7 --domain x=-4..4 --domain y=0..15 --compact"),
    ("port.h", "pack ports.csv --keys --column number --default 0 --with many --target x86-64"),
    ("service.rs", "pack ports.csv --keys --labels --with entries,text"),
    (
        "word.h",
        "pack ports.csv --keys --key-column name --column port --key-type text --ignore-case",
    ),
    ("name.py", "pack ports.csv --keys --column name --type text --compress"),
    ("mode.h", "pack modes.c --labels --with text"),
    ("tiny.h", "pack tiny.bdf --target cortex-m0"),
    ("ve.h", "pack ve.csv --grid --max-error 1 --outside clamp --target avr"),
    (
        "heading.rs",
        "pack --formula 1800/pi*atan2(y,x) --domain x=-512..511 --domain y=-512..511 --max-error 2 --target cortex-m0",
    ),
    ("fast.c", "math sinf cosf atan2f --target cortex-m0"),
    ("fast.rs", "math powf sincosf --bits 12 --target cortex-m4"),
];

fn snapshot_path(name: &str) -> String {
    format!("{}/tests/data/snapshots/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn generated_files_match_their_snapshots() {
    let project = Project::with(
        "ports.csv",
        "port,name,number\n22,ssh,1\n80,http,2\n443,https,3\n8080,proxy,4\n",
    )
    .and(
        "modes.c",
        "enum mode { FAULT = -1, OFF, ON = 4 };\nconst enum mode modes[] = {ON, OFF, FAULT, ON};\n",
    )
    .and("tiny.bdf", include_str!("../../docs/examples/tiny.bdf"))
    .and("ve.csv", include_str!("../../docs/examples/ve.csv"));
    for (name, command) in FILES {
        project.generate(&format!("{command} -o {name}")).ok();
        expect_file![snapshot_path(name)]
            .assert_eq(&std::fs::read_to_string(project.path(name)).unwrap());
    }
}

#[test]
fn a_programs_dump_matches_its_snapshot() {
    let table = Table::from_fn("t", 0..360_u32, |i| (i * 7919).isqrt()).unwrap();
    let lookup = table.outside(Outside::Wrap).unwrap().pack().unwrap();
    expect_file![snapshot_path("dump.txt")].assert_eq(&lookup.dump());
}
