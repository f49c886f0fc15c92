//! The help of `pack`, which has some sixty options.
//!
//! `-h` is a summary of the few that most jobs need. `--help` groups all of them by the job that
//! they serve, under headings that each have an example.

use clap::builder::styling::{Style, Styles};
use clap::{Arg, Command};

use crate::options::{OptionSet, Setting};
use crate::sources::Spec;
use crate::sources::spec::Topic;

/// What `pack -h` shows after its usage line.
pub(in super::super) const SHORT_HELP: &str = "\
FILE is a list of numbers, a CSV, a font, or code that has an array.

Common options:
  -o, --output <FILE>       The file to write, which ends in .h, .rs or .py
      --column <COLUMN>     Take this column of a CSV, by name or number
      --keys                Each row is a key, followed by its values
      --points              Each row is a point x, y of a curve
      --grid                The file is a map, with its two axes around it
      --formula <EXPR>      Compute the values from a formula instead
      --domain <NAME=A..B>  The formula's argument, with its range
      --max-error <E>       Allow each result to be this far off, to save flash
      --target <TARGET>     The chip to tune for, such as avr or cortex-m0
      --report              List the best layouts, with their flash and time

Examples:
  dabiao-gen pack squares.txt -o square.h
  dabiao-gen pack ntc.csv --points --max-error 1 -o ntc.h
  dabiao-gen pack --formula 'sqrt(x)' --domain x=0..255 -o root.py

See all options, with an example of each kind of table, with '--help'.";

/// A heading of `pack --help`: the job, an example, and the word that clap puts a colon after.
macro_rules! heading {
    ($title:literal, $example:literal) => {
        concat!($title, "\n  dabiao-gen pack ", $example, "\nOptions")
    };
}

const HEADINGS: [(Topic, &str); 10] = [
    (Topic::Any, heading!("ANY TABLE", "squares.txt -o square.h")),
    (
        Topic::List,
        heading!(
            "A LIST, OR THE COLUMNS OF A CSV",
            "notes.csv --column hertz --scale 100 -o note.rs"
        ),
    ),
    (
        Topic::Array,
        heading!("AN ARRAY IN SOURCE CODE OR FIRMWARE", "font.h --array digits -o digit.h"),
    ),
    (
        Topic::Formula,
        heading!("A FORMULA OR A FUNCTION", "--formula 'sqrt(x)' --domain x=0..255 -o root.py"),
    ),
    (Topic::Curve, heading!("A CURVE WITHIN AN ERROR", "ntc.csv --points --max-error 1 -o ntc.h")),
    (Topic::Grid, heading!("A MAP WITH TWO AXES", "ve.csv --grid --max-error 1 -o ve.h")),
    (
        Topic::Keys,
        heading!("KEYS, RANGES AND TEXT", "keywords.csv --keys --key-type text -o keyword.h"),
    ),
    (Topic::Font, heading!("A FONT", "tiny.bdf --chars 32..126 -o tiny.h")),
    (Topic::Cost, heading!("FLASH AND SPEED", "squares.txt --target avr --report -o square.h")),
    (
        Topic::Judge,
        heading!(
            "A CONTEST'S LIMIT ON SOURCE SIZE",
            "squares.txt --compact --max-source 60000 -o square.h"
        ),
    ),
];

/// Puts each option under the heading of its job. This is a method of `Command`, because clap's
/// derive attributes can only call methods.
pub(in super::super) trait GroupedByJob {
    fn grouped_by_job(self) -> Self;
}

impl GroupedByJob for Command {
    fn grouped_by_job(self) -> Self {
        let ids: Vec<String> = self.get_arguments().map(|one| one.get_id().to_string()).collect();
        let of_job = |&(topic, heading): &(Topic, &'static str)| {
            ids.iter().filter(move |id| topic_of(id) == topic).map(move |id| (id, heading))
        };
        let place = |command: Self, (at, (id, heading)): (usize, (&String, &'static str))| {
            command.mut_arg(id, |option: Arg| option.help_heading(heading).display_order(at))
        };
        // clap underlines headings, which would make their examples hard to read.
        let styled: Self = self.styles(Styles::styled().header(Style::new().bold()));
        HEADINGS.iter().flat_map(of_job).enumerate().fold(styled, place)
    }
}

/// An argument's job. A spec's options declare theirs, and the command's own are listed here.
fn topic_of(id: &str) -> Topic {
    let declared = Spec::DECLARATIONS.iter().find(|one| Setting::named(one.name).flag() == id);
    declared.map(|one| one.scope.1).unwrap_or(match id {
        "file" | "output" | "check" => Topic::Any,
        "formula" | "function" => Topic::Formula,
        "plot" => Topic::Curve,
        "report" | "json" => Topic::Cost,
        // The rest say how a file of text is written.
        _ => Topic::List,
    })
}
