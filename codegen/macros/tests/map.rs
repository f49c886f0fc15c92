//! Tests of `map!`. Most write the same arms as a map and as a `match`, and compare their answers.
//! The last compiles faulty maps with rustc, and checks which token each error points at.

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

#[test]
fn a_macros_arguments_stay_together() {
    macro_rules! passing {
        ($sum:expr, $low:literal, $either:pat, $goal:expr, $key:ty, $block:block) => {
            both! {
                #[prefer = $goal]
                mapped, matched: $key {
                    $low..=-2 => 2 * $sum,
                    0 => -$sum,
                    $either => i32::pow($sum - $sum, 1) + [7, 8, 9, 10][$sum as usize],
                    3 => if cfg!(all()) $block else { 0 }
                    4 => match 4 { _ if matches!(10 - $sum, 7) => 1, _ => 0 }
                    5 => $block
                    _ => $sum,
                }
            }
        };
    }
    passing!(1 + 2, -9, 1 | 2, "size", i8, { 11 });
    assert_eq!([-9, 0, 2, 3, 4, 5, 6].map(mapped), [6, -3, 10, 11, 1, 11, 3]);
    assert!((i8::MIN..=i8::MAX).all(|key| mapped(key) == matched(key)));
}

#[test]
fn an_arm_counts_only_if_it_is_compiled() {
    both! {
        number, number_match: u8 {
            #[cfg(any())] 1 | 20..=29 => absent(),
            #[cfg(all())] 5..=9 | 25 => 1,
            #[cfg(any())] _ => absent(),
            0..=6 => 2,
            #[cfg(all())] _ => 3,
        }
        covered, covered_match: u8 { #[cfg(any())] ..9 => 1, #[cfg(all())] ..9 => 2, 9.. => 3 }
        word, word_match: &str { #[cfg(any())] "a" | "b" => 1, "b" => 2, #[cfg(all())] _ => 3 }
    }
    assert!((0..=u8::MAX).all(|key| number(key) == number_match(key)));
    assert!((0..=u8::MAX).all(|key| covered(key) == covered_match(key)));
    assert_eq!(["a", "b", "c"].map(word), ["a", "b", "c"].map(word_match));
}

#[test]
fn arms_that_cover_the_type_need_no_wildcard() {
    both! {
        half, half_match: i8 { ..0 => -1, 0 => match 1 { 0 => 9, _ => 0 } 1.. => const { 1 } }
        plane, plane_match: char { ..='\u{d7ff}' => 0, '\u{e000}'.. => 1 }
    }
    map! { const fn optional(key: u8) -> Option<u8> { ..128 => 1, 128.. => 2 } }
    assert!((i8::MIN..=i8::MAX).all(|key| half(key) == half_match(key)));
    assert!(('\0'..=char::MAX).all(|key| plane(key) == plane_match(key)));
    assert_eq!([0, 255].map(optional), [Some(1), Some(2)]);
}

#[test]
fn the_entries_are_the_compiled_keys_with_their_values() {
    map! {
        #[entries]
        #[ignore_case]
        const fn word(key: &str) -> Option<&str> { "If" | "if" => key, #[cfg(any())] "b" => "", "a" => "x" }

        #[entries]
        const fn number(key: i8) -> u8 { 126.. => 1, #[cfg(all())] ..=-127 => 2, -127 => 3, _ => 0 }

        #[entries]
        fn letter(key: char) -> Option<u8> { #[cfg(all())] '\u{d7ff}' => 1, '\u{d7ff}'..='\u{e000}' => 2 }

        #[entries]
        fn bytes(key: &[u8]) -> Option<u8> { b"\xff" => 1, "ab" => 2 }
    }
    assert!(word_entries().eq([("If", "If"), ("a", "x")]));
    assert!(number_entries().eq([(-128, 2), (-127, 2), (126, 1), (127, 1)]));
    assert!(letter_entries().eq([('\u{d7ff}', 1), ('\u{e000}', 2)]));
    assert!(bytes_entries().eq([(&b"\xff"[..], 1), (b"ab", 2)]));
}

/// Faulty functions, each with words that its error must have. An error must start at each `§`,
/// which is removed before the function is compiled.
const FAULTY: [(&str, &str); 17] = [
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
    ("#[entries] fn o(k: u8) -> Option<u8> { §1 => 1, #[cfg(any())] §1 => 2 }", "earlier arm"),
    ("fn p(§k: u8) -> u8 { #[cfg(any())] ..9 => 1, 9.. => 2 }", "non-exhaustive"),
    ("fn q(k: u8) -> Option<u8> { 1 => 1 §2 => 2 }", "expected `,`"),
];

#[test]
fn each_error_points_at_its_token() {
    let folder = tempfile::tempdir().unwrap();
    let lines = FAULTY.map(|(line, _)| format!("dabiao_macros::map! {{ {line} }}\n"));
    let callers = "pub fn callers() { (a(\"\"), j(1), k(1), l(1), o(1), o_entries(), q(1)); }";
    fs::write(folder.path().join("faulty.rs"), lines.concat().replace('§', "") + callers).unwrap();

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

    let of_callers = format!("faulty.rs:{}:", lines.len() + 1);
    assert!(!errors.contains(&of_callers), "each function is there after its error\n{errors}");
    for (number, (line, (_, words))) in (1..).zip(lines.iter().zip(FAULTY)) {
        for (earlier, (at, _)) in line.match_indices('§').enumerate() {
            let place = format!("faulty.rs:{number}:{}: error", at - earlier * '§'.len_utf8() + 1);
            let is_it = |error: &str| error.starts_with(&place) && error.contains(words);
            assert!(errors.lines().any(is_it), "{place} {words}\n{errors}");
        }
    }
}
