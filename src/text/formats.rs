//! Recognises files that are not delimited text, so that the error can name the format and say how
//! to convert it.
//!
//! Without this, the first lines of a Parquet or XML file would pass for titles or keys, and the
//! error would come late and make no sense. Binary formats are known by their magic bytes. Text
//! formats are known by a telltale line, or by the file's extension.

use super::{Cause, Fault, Hints, InputError, fault};

/// Each binary format's magic bytes, its name, and the advice.
const BINARY: [(&[u8], &str, &str); 10] = [
    (b"\x1f\x8b", "a gzip file", "pipe it through `gzip -dc`"),
    (b"\x28\xb5\x2f\xfd", "a zstd file", "pipe it through `zstd -dc`"),
    (b"\xfd7zXZ\0", "an xz file", "pipe it through `xz -dc`"),
    (b"BZh91AY&SY", "a bzip2 file", "pipe it through `bzip2 -dc`"),
    (b"PAR1\x15", "a Parquet file", "convert it with `duckdb -csv -c \"from 'FILE'\"`"),
    (b"ARROW1\0", "an Arrow file", "convert it with `polars.read_ipc(FILE).write_csv(OUT)`"),
    (b"PK\x03\x04", "an xlsx, npz or other zip file", "save the sheet as CSV, or unzip it"),
    (b"\xd0\xcf\x11\xe0", "an xls file", "save the sheet as CSV"),
    (b"\x93NUMPY", "an npy file", "convert it with `numpy.savetxt(OUT, numpy.load(FILE), '%d')`"),
    (b"SQLite format 3\0", "an SQLite database", "export a table with `sqlite3 -csv -header`"),
];

/// A text format whose lines would pass for rows.
pub(crate) struct ForeignFormat {
    name: &'static str,
    extensions: &'static [&'static str],
    /// Whether a line is one that only this format has. The flag says whether it is the first line
    /// that is not empty.
    shows_in: fn(&str, bool) -> bool,
    advice: &'static str,
}

/// JSON objects, known by a first line such as `{"id": 7}`.
pub(crate) const JSON_LINES: ForeignFormat = ForeignFormat {
    name: "JSON or JSON Lines",
    extensions: &["jsonl", "ndjson"],
    shows_in: |line, is_first| {
        is_first
            && line
                .strip_prefix('{')
                .is_some_and(|rest| rest.trim_start().starts_with('"') && rest.contains(':'))
    },
    advice: "convert it to CSV, as `jq -r '[.[]] | @csv'` does",
};

/// All the text formats that are recognised.
const FOREIGN: [ForeignFormat; 6] = [
    JSON_LINES,
    ForeignFormat {
        name: "a file for gperf",
        extensions: &["gperf"],
        shows_in: |line, is_first| line == "%%" || (is_first && line == "%{"),
        advice: "give just the lines between its `%%`s",
    },
    ForeignFormat {
        name: "a gettext catalogue",
        extensions: &["po", "pot"],
        shows_in: |line, _| line.starts_with("msgid \""),
        advice: "convert it to CSV, as `po2csv` does",
    },
    ForeignFormat {
        name: "XML or HTML",
        extensions: &["xml", "html", "htm", "xhtml", "svg"],
        shows_in: |line, is_first| {
            let is_prolog: bool =
                ["<?xml", "<!DOCTYPE", "<!doctype"].iter().any(|start| line.starts_with(start));
            let has_element: bool = line.ends_with("\"/>")
                || line.ends_with("\" />")
                || line.rfind("</").is_some_and(|at| at > 0);
            (is_first && is_prolog)
                || (line.starts_with('<')
                    && line.ends_with('>')
                    && has_element
                    && !line.contains(">,"))
        },
        advice: "convert it to CSV",
    },
    ForeignFormat {
        name: "YAML",
        extensions: &["yaml", "yml"],
        shows_in: |_, _| false,
        advice: "convert it to JSON or CSV",
    },
    ForeignFormat {
        name: "TOML",
        extensions: &["toml"],
        shows_in: |_, _| false,
        advice: "convert it to JSON or CSV",
    },
];

impl ForeignFormat {
    pub fn of_extension(extension: &str) -> Option<&'static Self> {
        FOREIGN.iter().find(|one| one.extensions.contains(&extension))
    }

    /// The refusal of a file in this format.
    pub fn fault(&self) -> Fault {
        let Self { name, advice, .. } = self;
        fault!(
            Cause::Line,
            "this is {name}, and no rows of cells; {advice}, or if it is rows, give {}",
            Hints::DELIMITER
        )
    }
}

/// Refuses a binary file, before its first lines can pass for titles.
pub(crate) fn check_is_text(line: &[u8]) -> Result<(), Fault> {
    if let Some((_, name, advice)) = BINARY.iter().find(|(start, ..)| line.starts_with(start)) {
        return Err(fault!(Cause::Line, "this is {name}, not text; {advice}"));
    }
    if line.contains(&0) {
        return Err(fault!(
            Cause::Line,
            "this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8 or CSV"
        ));
    }
    Ok(())
}

/// Refuses a text in another format, given its first lines with their numbers.
pub(super) fn check_is_rows<'a>(
    lines: impl Iterator<Item = (u64, &'a [u8])>,
) -> Result<(), InputError> {
    for (at, (number, line)) in lines.filter(|(_, line)| !line.is_empty()).enumerate() {
        let line = String::from_utf8_lossy(line.trim_ascii());
        if let Some(foreign) = FOREIGN.iter().find(|one| (one.shows_in)(&line, at == 0)) {
            return Err(foreign.fault().on_line(number));
        }
    }
    Ok(())
}
