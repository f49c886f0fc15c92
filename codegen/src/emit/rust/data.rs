//! A lookup's arrays in Rust, and the compile errors for targets that cannot hold them.
//!
//! Each array is a `static`, since a `const` would be copied at each use. A long one is a byte
//! string, whose lines each end in a backslash. One that is unpacked is a `LazyLock`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::syntax::{docs, float_bits, ident, int_type, number, spelled};
use crate::Lookup;
use crate::emit::array::PrintedArray;
use crate::emit::listing::Listing;
use crate::emit::spelling::{self, Spelling};

/// Rust on AVR copies statics to RAM. Up to this much does little harm there.
const MAX_AVR_RAM: usize = 256;

/// The length of a line of a byte string: in bytes that are escaped, and in those that are text.
const BYTES_A_LINE: usize = 22;
const CHARACTERS_A_LINE: usize = 80;

pub(super) fn array_name(data: &PrintedArray) -> Ident {
    ident(&data.name.to_uppercase())
}

/// The attribute that puts a static in the user's section, if there is one. On wasm it would make a
/// second copy, in a custom section, so it is left off there.
pub(super) fn placement(lookup: &Lookup) -> Option<TokenStream> {
    let section: &str = &lookup.section.as_ref()?.0;
    Some(quote!(#[cfg_attr(not(target_family = "wasm"), unsafe(link_section = #section))]))
}

/// The definitions of all the arrays.
pub(super) fn arrays(listing: &Listing<'_>) -> TokenStream {
    let placement: Option<TokenStream> = placement(listing.lookup);
    let array = |data: &PrintedArray| {
        let (docs, name) = (docs([&data.description]), array_name(data));
        let (element, length) = (int_type(data.element), number(data.length() as i128));
        if let Spelling::Filled(helper) = data.spelling {
            let fill: Ident = ident(&listing.helper(helper).name);
            return quote! {
                static #name: std::sync::LazyLock<std::vec::Vec<#element>> = std::sync::LazyLock::new(|| {
                    let mut out = std::vec![0; #length];
                    #fill(&mut out);
                    out
                });
            };
        }
        let contents: TokenStream = contents(data);
        quote!(#docs #placement static #name: [#element; #length] = #contents;)
    };
    listing.arrays.iter().map(array).collect()
}

/// The initialiser of an array.
fn contents(data: &PrintedArray) -> TokenStream {
    let lines: String = match data.spelling {
        Spelling::Numbers => {
            let elements = data.elements().map(if data.has_floats { float_bits } else { number });
            return quote!([#(#elements),*]);
        }
        Spelling::Bytes if data.is_text => {
            data.contents.chunks(CHARACTERS_A_LINE).map(readable_line).collect()
        }
        Spelling::Bytes => data.contents.chunks(BYTES_A_LINE).map(escaped_line).collect(),
        _ => spelling::escaped_lines(&data.contents, data.spelling).join("\\\n") + "\\\n",
    };
    byte_string(&lines)
}

/// An array of bytes, from lines that each end in a backslash.
pub(super) fn byte_string(lines: &str) -> TokenStream {
    let string: Literal = spelled(&format!("b\"\\\n{lines}\""));
    quote!(*#string)
}

/// A line of a byte string, with printable bytes as they are. A space at its start is escaped, or
/// it would be skipped with the indent.
pub(super) fn readable_line(bytes: &[u8]) -> String {
    let line: String = bytes.escape_ascii().to_string();
    match line.strip_prefix(' ') {
        Some(rest) => format!("    \\x20{rest}\\\n"),
        None => format!("    {line}\\\n"),
    }
}

/// A line of a byte string, with every byte in hex.
fn escaped_line(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut line: Vec<u8> = b"    ".to_vec();
    for &byte in bytes {
        let [high, low] = [usize::from(byte >> 4), usize::from(byte & 0xf)];
        line.extend_from_slice(&[b'\\', b'x', DIGITS[high], DIGITS[low]]);
    }
    String::from_utf8_lossy(&line).into_owned() + "\\\n"
}

/// The compile errors for targets on which the data would be read wrongly, or be placed elsewhere.
pub(super) fn refusals(lookup: &Lookup) -> TokenStream {
    const ON_AVR: &str = "Rust on AVR reads statics only from RAM: generate C to keep this table \
        in flash, or accept that with --section .data";
    const ON_APPLE: &str = "Mach-O needs a segment too: generate this with --section __TEXT,__name";
    let section: Option<&str> = lookup.section.as_ref().map(|section| section.0.as_str());
    let section: Option<&str> = section.filter(|_| lookup.bytes() > 0);
    let is_ram = |section: &str| section.starts_with(".data") || section.starts_with(".rodata");
    let mut refusals = TokenStream::new();
    let is_large: bool = lookup.bytes() > MAX_AVR_RAM && !lookup.is_unpacked;
    if section.map_or(is_large, |section| !is_ram(section)) {
        refusals.extend(quote!(#[cfg(target_arch = "avr")] compile_error!(#ON_AVR);));
    }
    if section.is_some_and(|section| !section.contains(',')) {
        refusals.extend(quote!(#[cfg(target_vendor = "apple")] compile_error!(#ON_APPLE);));
    }
    refusals
}
