//! The options of `pack`, grouped by the job that they serve.

use clap::Command;
use clap::builder::styling::{Style, Styles};

struct Job {
    /// What it is, an example, and the word that clap puts a colon after.
    heading: &'static str,
    /// The names of its fields among the arguments.
    options: &'static str,
}

macro_rules! job {
    ($title:literal, $example:literal, $options:literal) => {
        Job {
            heading: concat!($title, "\n  dabiao-gen pack ", $example, "\nOptions"),
            options: $options,
        }
    };
}

const JOBS: [Job; 8] = [
    job!(
        "ANY TABLE",
        "squares.txt -o square.h",
        "file output lang name check types default outside with section"
    ),
    job!(
        "A LIST, OR THE COLUMNS OF A CSV",
        "notes.csv --column hertz --scale 100 -o note.rs",
        "column scale shape origin labels dont_care radix decimal_comma header no_header comments no_comments"
    ),
    job!(
        "AN ARRAY IN SOURCE CODE OR FIRMWARE",
        "font.h --array digits -o digit.h",
        "array format cc timeout"
    ),
    job!(
        "A FORMULA OR A FUNCTION",
        "--formula 'sqrt(x)' --domain x=0..255 -o root.py",
        "formula function domain"
    ),
    job!(
        "A CURVE WITHIN AN ERROR",
        "ntc.csv --points --max-error 1 -o ntc.h",
        "points inverse max_error relative_error monotone plot"
    ),
    job!(
        "KEYS, RANGES AND TEXT",
        "keywords.csv --keys --key-type text -o keyword.h",
        "keys key_type key_column end_column ignore_case compress property"
    ),
    job!(
        "FLASH AND SPEED",
        "squares.txt --target avr --report -o square.h",
        "target prefer max_bytes max_cycles max_loads report json"
    ),
    job!(
        "A JUDGE'S LIMIT ON SOURCE",
        "squares.txt --compact --max-source 60000 -o square.h",
        "compact max_source"
    ),
];

/// clap's attributes can only call methods.
pub(in super::super) trait GroupedByJob {
    fn grouped_by_job(self) -> Self;
}

impl GroupedByJob for Command {
    fn grouped_by_job(self) -> Self {
        let options =
            JOBS.iter().flat_map(|job| job.options.split(' ').map(|id| (id, job.heading)));
        let place = |command: Self, (at, (id, heading)): (usize, (&str, &'static str))| {
            command.mut_arg(id, |option| option.help_heading(heading).display_order(at))
        };
        // An example would be hard to read underlined.
        options.enumerate().fold(self.styles(Styles::styled().header(Style::new().bold())), place)
    }
}
