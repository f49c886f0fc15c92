//! Inputs and outputs that are compressed with gzip or zstd, whole or damaged.
//!
//! A compressed file must be read as its text would be, whatever its name. Damage must be an error
//! that leaves the output file alone, and memory must not grow with the size of the text.

use std::fs;
use std::io::{Read, Write};

use crate::support::programs::{DABIAO, run_in};

/// The text as zstd with a checksum if `extension` is `zst`, and otherwise as gzip.
fn compressed(extension: &str, text: &str) -> Vec<u8> {
    if extension == "zst" {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.include_checksum(true).unwrap();
        encoder.write_all(text.as_bytes()).unwrap();
        return encoder.finish().unwrap();
    }
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn decompressed(extension: &str, bytes: &[u8]) -> String {
    let mut text = String::new();
    match extension {
        "zst" => zstd::Decoder::new(bytes).unwrap().read_to_string(&mut text).unwrap(),
        _ => flate2::read::GzDecoder::new(bytes).read_to_string(&mut text).unwrap(),
    };
    text
}

/// Many rows with the key 1, each with `more` at its end.
fn rows(more: &str) -> String {
    (0..100_000).map(|row| format!("{row},1{more}\n")).collect()
}

#[test]
fn compressed_files_are_joined_as_plain_ones_are() {
    for (one, other) in [("gz", "zst"), ("zst", "gz")] {
        let folder = tempfile::tempdir().unwrap();
        let save = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
        save("table", &compressed(one, "k,v\n1,a\n"));
        save("joined-end-to-end", &[compressed(one, "n,k\n"), compressed(one, &rows(""))].concat());
        save("second", &compressed(other, "n,k\nx,2\n"));
        let command = format!("lookup table -i joined-end-to-end second --on k -o out.csv.{one}");
        run_in(folder.path(), DABIAO, &command, "").ok();
        let output = fs::read(folder.path().join(format!("out.csv.{one}"))).unwrap();
        assert!(decompressed(one, &output) == format!("n,k,v\n{}x,2,\n", rows(",a")));
        let piped = run_in(folder.path(), DABIAO, "game", compressed(one, "2 8 8\n"));
        assert_eq!(piped.ok(), "0.363636\n");
    }
}

#[test]
fn a_damaged_file_leaves_the_output_as_it_was() {
    for extension in ["gz", "zst"] {
        let whole = compressed(extension, &format!("n,k\n{}", rows("")));
        let mut flipped = whole.clone();
        *flipped.last_mut().unwrap() ^= 1;
        for damaged in [&whole[..whole.len() / 2], &whole[..whole.len() - 1], &whole[..5], &flipped]
        {
            let folder = tempfile::tempdir().unwrap();
            for (name, bytes) in [("t", &b"k,v\n1,a\n"[..]), ("damaged", damaged), ("out", b"old")]
            {
                fs::write(folder.path().join(name), bytes).unwrap();
            }
            run_in(folder.path(), DABIAO, "lookup t -i damaged --on k -o out", "")
                .fails(1, "damaged");
            assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"old");
        }
    }
}

/// Reads half a gigabyte of rows from a file of some 50 KB. Past the `ulimit` an allocation fails.
#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_what_a_file_expands_to() {
    let folder = tempfile::tempdir().unwrap();
    let megabyte = compressed("zst", &format!("{},1\n", "x".repeat(997)).repeat(1000));
    fs::write(folder.path().join("q"), [compressed("zst", "n,k\n"), megabyte.repeat(500)].concat())
        .unwrap();
    fs::write(folder.path().join("t"), "k,v\n1,a\n").unwrap();
    let script =
        format!("ulimit -d 100000 && '{DABIAO}' lookup t -i q --on k --only unmatched --threads 2");
    assert_eq!(run_in(folder.path(), "sh", "", script).ok(), "n,k\n");
}
