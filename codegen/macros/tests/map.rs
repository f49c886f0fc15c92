//! The macro's functions answer as a `match` does, and its errors stand at their tokens.

#![deny(warnings, clippy::pedantic)]

#[path = "../../tests/generator/compiled/compilers.rs"]
#[allow(dead_code, reason = "these tests need only rustc")]
mod compilers;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::{env, fs};

use dabiao_macros::map;

/// Writes each map twice: through the macro, and as a `match`.
macro_rules! both {
    ($($(#[$attribute:meta])* $mapped:ident, $matched:ident: $ty:ty { $($arms:tt)* })*) => {$(
        map! { $(#[$attribute])* const fn $mapped(key: $ty) -> i32 { $($arms)* } }
        fn $matched(key: $ty) -> i32 { match key { $($arms)* } }
    )*};
}

both! {
    small, small_match: i8 { ..-100 => 1, -5 | 7 | 9 => 2, 20..30 => { 3 } 100.. => 4, _ => -1 }
    #[target = "avr"]
    byte, byte_match: u8 { b'a'..=b'z' => 1, 0 => 2, 255_u8 => 3, _ => 0 }
    positive, positive_match: i32 { 1 => 5, 0x7fff_ffff => 6, _ => 0 }
    #[prefer = "size"]
    wide, wide_match: u64 { 1 => 1, 70_000 => 2, _ => 0 }
    signed, signed_match: i64 { -9_223_372_036_854_775_808 => 1, 3..=4 => 2, _ => 0 }
    letter, letter_match: char { 'a'..='f' | 'A'..='F' => 16, '表' => 2, '\u{10000}'.. => 4, _ => 0 }
    #[prefer = "speed"]
    text, text_match: &str { "" => 1, "if" | "fi" => 2, "\"*/??/\0" => 3, "打表" => 4, _ => 0 }
    #[target = "cortex-m0"]
    bytes, bytes_match: &[u8] { b"\xff\xfe" => 1, b"GET" => 2, _ => 0 }
}

#[test]
fn a_map_answers_as_a_match_does() {
    assert!((i8::MIN..=i8::MAX).all(|key| small(key) == small_match(key)));
    assert!((0..=u8::MAX).all(|key| byte(key) == byte_match(key)));
    assert!(('\0'..=char::MAX).all(|key| letter(key) == letter_match(key)));
    for key in [i32::MIN, -1, 0, 1, 2, i32::MAX] {
        assert_eq!(positive(key), positive_match(key));
    }
    for key in [0, 1, 70_000, (1 << 32) + 1, u64::MAX] {
        assert_eq!(wide(key), wide_match(key));
    }
    for key in [i64::MIN, -3, 3, 4, 5, (1 << 32) + 3] {
        assert_eq!(signed(key), signed_match(key));
    }
    for key in ["", "i", "if", "If", "fi", "iff", "\"*/??/\0", "\"*/??/", "打表", "打"] {
        assert_eq!(text(key), text_match(key), "{key}");
    }
    for key in [&b""[..], b"\xff\xfe", b"\xff\xff", b"GET", b"get"] {
        assert_eq!(bytes(key), bytes_match(key));
    }
}

#[test]
fn a_value_is_any_expression_in_the_functions_scope() {
    const fn found() -> usize {
        7
    }
    map! {
        #[ignore_case]
        const fn length(name: &str) -> Option<usize> { "Content-Type" | "a[" => name.len(), "a{" => found() }

        fn owned(key: u16) -> Option<String> { 404 => format!("no {key}") }
    }
    const AT_COMPILE_TIME: Option<usize> = length("content-TYPE");
    assert_eq!(AT_COMPILE_TIME, Some(12));
    assert_eq!(["A[", "A{", "content\rtype"].map(length), [Some(2), Some(7), None]);
    assert_eq!([404, 405].map(owned), [Some("no 404".to_owned()), None]);
}

/// Each line is one function. An error must start at each `§`, and have these words.
const FAULTY: [(&str, &str); 14] = [
    (r#"fn a(k: &str) -> Option<u8> { §"x" => 1, "y" | §"x" => 2 }"#, "earlier arm"),
    (
        r#"#[ignore_case] fn b(k: &str) -> Option<u8> { "y" | "y" => 0, §"x" => 1, §"X" => 2 }"#,
        "earlier arm",
    ),
    ("fn c(k: u8) -> Option<u8> { §1..=5 => 1, §5..9 => 2 }", "earlier arm"),
    ("fn d(k: u8) -> Option<u8> { 1 | §256 => 1 }", "does not fit in `u8`"),
    ("fn e(k: u8) -> Option<u8> { §'a' => 1 }", "type `u8`"),
    ("fn f(k: u8) -> Option<u8> { 1..=§u8::MAX => 1 }", "a constant's value"),
    ("fn g(k: u8) -> Option<u8> { §5..5 => 1 }", "no keys"),
    ("fn h(k: &str) -> Option<u8> { §5 => 1 }", "string literal"),
    ("fn i(k: §f32) -> Option<u8> { 5 => 1 }", "a key is a"),
    ("fn j(k: u8) -> Option<u8> { 5 §if true => 1 }", "guard"),
    ("fn k(k: u8) -> u8 { 5 => 1, _ => 2, §6 => 3 }", "after `_`"),
    (r#"#[target = §"z80"] fn l(k: u8) -> Option<u8> { 5 => 1 }"#, "no target"),
    ("#[§ignore_case] fn m(k: u8) -> Option<u8> { 5 => 1 }", "only keys of text"),
    (r#"fn n(k: u8) -> Option<u8> { 5 => §"five" }"#, "mismatched types"),
];

#[test]
fn each_error_points_at_its_token() {
    let folder = tempfile::tempdir().unwrap();
    let lines = FAULTY.map(|(line, _)| format!("dabiao_macros::map! {{ {line} }}\n"));
    fs::write(folder.path().join("faulty.rs"), lines.concat().replace('§', "")).unwrap();

    // Cargo has built the macro beside this test.
    let built =
        fs::read_dir(env::current_exe().unwrap().parent().unwrap()).unwrap().map(Result::unwrap);
    let is_macro = |name: &str| {
        name.starts_with(&format!("{DLL_PREFIX}dabiao_macros-")) && name.ends_with(DLL_SUFFIX)
    };
    let libraries = built.filter(|file| is_macro(&file.file_name().to_string_lossy()));
    let newest = libraries.max_by_key(|file| file.metadata().unwrap().modified().unwrap()).unwrap();
    let output = compilers::command("rustc")
        .args("faulty.rs --edition 2021 --crate-type lib --emit metadata --error-format short --extern".split(' '))
        .arg(format!("dabiao_macros={}", newest.path().display()))
        .current_dir(folder.path())
        .output()
        .unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();

    for (number, (line, (_, words))) in (1..).zip(lines.iter().zip(FAULTY)) {
        for (earlier, (at, _)) in line.match_indices('§').enumerate() {
            let place = format!("faulty.rs:{number}:{}: error", at - earlier * '§'.len_utf8() + 1);
            let is_it = |error: &str| error.starts_with(&place) && error.contains(words);
            assert!(errors.lines().any(is_it), "{place} {words}\n{errors}");
        }
    }
}
