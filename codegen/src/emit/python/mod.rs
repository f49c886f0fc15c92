//! The Python printer. Its output imports only the standard library.

mod data;
mod entries;
mod returned;
mod steps;

use super::Lookup;

const KEYWORDS: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield";

pub(super) fn print(lookup: &Lookup) -> String {
    let data = lookup.data();
    let mut parts: Vec<String> = entries::parts(lookup, &data);
    parts.extend(data::parts(lookup, &data));
    format!("{}# fmt: off\n{}# fmt: on\n", opening_comment(lookup), parts.join("\n\n"))
}

fn opening_comment(lookup: &Lookup) -> String {
    let comment: String = lookup.opening_comment();
    let lines = comment.split_inclusive('\n').map(|line| line.replacen("//", "#", 1));
    // Python would take `coding=x` in the command for the file's encoding, unless one comes first.
    let encoding: &str = if comment.contains("coding") { "# coding: utf-8\n" } else { "" };
    encoding.to_owned() + &lines.collect::<String>()
}

fn private(lookup: &Lookup, word: &str) -> String {
    format!("_{}", lookup.prefixed(word))
}

fn identifier(word: &str) -> String {
    let is_keyword: bool = KEYWORDS.split(' ').any(|keyword| keyword == word);
    format!("{word}{}", if is_keyword { "_" } else { "" })
}
