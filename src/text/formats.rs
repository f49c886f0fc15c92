//! Files that are not text, each with a way to convert it.

use super::{Cause, Fault};

/// How a file starts, what it is, and what to do.
const FORMATS: [(&[u8], &str, &str); 10] = [
    (b"\x1f\x8b", "a gzip file", "pipe it through `gzip -dc`"),
    (b"\x28\xb5\x2f\xfd", "a zstd file", "pipe it through `zstd -dc`"),
    (b"\xfd7zXZ\0", "an xz file", "pipe it through `xz -dc`"),
    (b"BZh91AY&SY", "a bzip2 file", "pipe it through `bzip2 -dc`"),
    (b"PAR1\x15", "a Parquet file", "convert it with `duckdb -csv -c \"from 'FILE'\"`"),
    (b"ARROW1\0", "an Arrow file", "convert it with `polars.read_ipc(FILE).write_csv(OUT)`"),
    (b"PK\x03\x04", "an xlsx, ods or other zip file", "save the sheet as CSV, or unzip it"),
    (b"\xd0\xcf\x11\xe0", "an xls file", "save the sheet as CSV"),
    (b"\x93NUMPY", "an npy file", "convert it with `numpy.savetxt(OUT, numpy.load(FILE), '%d')`"),
    (b"SQLite format 3\0", "an SQLite database", "export a table with `sqlite3 -csv -header`"),
];

/// Catches a wrong kind of file, before its first lines can pass for titles.
pub(super) fn check_is_text(line: &[u8]) -> Result<(), Fault> {
    if let Some((_, name, advice)) = FORMATS.iter().find(|(start, ..)| line.starts_with(start)) {
        return Err(Fault::new(Cause::Line, format!("this is {name}, not text; {advice}")));
    }
    if line.contains(&0) {
        let message =
            "this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8 or CSV";
        return Err(Fault::new(Cause::Line, message));
    }
    Ok(())
}
