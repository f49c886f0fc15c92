//! The generated Rust among other people's code.

use std::fs;

use dabiao_codegen::{Error, Extra, Goal, Lookup, Options, Table, Target, rod};
use quote::quote;

use crate::compiled;

fn lookups() -> Result<Vec<Lookup>, Error> {
    let kinds =
        Table::from_fn("kind", 0..256_u32, |i| i % 3)?.labelled(["None", "Some", "Option"])?;
    let letters = Table::from_fn("kind", 0..256_u32, |i| char::from(i as u8))?;
    Ok(vec![
        Table::zip([kinds, letters])?.with_fields(["kind", "letter"])?.pack()?,
        Table::from_map("id", [(5, -1_i8), (900, 2)])?.pack()?,
        rod::lookup("rods".parse()?)?,
    ])
}

fn compile(source: &str, options: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("lib.rs"), source).unwrap();
    compiled::run(
        folder.path(),
        "rustc",
        &format!("--crate-type lib --emit metadata {options} lib.rs"),
    );
}

#[test]
fn it_compiles_beside_a_users_own_prelude_and_with_every_item_documented() -> Result<(), Error> {
    let tables: String = lookups()?.iter().map(Lookup::to_rust).collect();
    let source = format!(
        "//! A crate.
        #![forbid(missing_docs, unsafe_code)]
        #![deny(warnings)]
        /// Its own.
        pub enum Option {{ /** Nothing. */ None, /** Something. */ Some }}
        pub use self::Option::*;
        mod core {{}}
        {tables}
        const _: () = assert!(kind_get(65).unwrap().letter == 'A' && kind_get(256).is_none());
        const _: () = assert!(id_get(5).unwrap() == -1 && rods_get(b\"17\").unwrap().0 == 2);"
    );
    for edition in [2015, 2024] {
        compile(&source, &format!("--edition {edition}"));
    }
    Ok(())
}

#[test]
fn it_splices_into_a_users_tokens() -> Result<(), Error> {
    let (lookups, wide) =
        (lookups()?, Table::from_fn("wide", 0..20_000_u64, |i| i.pow(3) % 65_521)?.pack()?);
    let source = quote! {
        pub mod tables { #(#lookups)* }
        const _: () = assert!(tables::id_get(5).unwrap() == -1);
        const _: () = { #wide assert!(wide_get(19_999).unwrap() == 19_999_u64.pow(3) % 65_521) };
    };
    compile(&source.to_string(), "--edition 2021 -D warnings");
    Ok(())
}

#[test]
fn a_build_script_sets_its_visibility_and_doc_comment() -> Result<(), Error> {
    let lookup = lookups()?.remove(0);
    let doc = "First.\r\n\n*/ fn injected() {} \"\r\u{202e}\\";
    let code = lookup.clone().with_visibility("pub(crate)")?.with_doc(doc).to_rust();
    assert!(code.contains(
        "/// First.\n///\n/// */ fn injected() {} \"\\u{d}\\u{202e}\\\n///\n/// `i` must be"
    ));
    // The lint finds any `pub` item that is left in a private module.
    compile(&format!("mod table {{ {code} }}"), "--edition 2021 -D unreachable_pub");
    let private = lookup.clone().with_visibility("")?.to_rust();
    assert!(private.contains("\nconst fn kind_get(") && private.contains("\nenum kind_label"));

    for text in ["public", "pub fn injected() {} pub", "pub(", "pub(in)"] {
        assert!(
            matches!(lookup.clone().with_visibility(text), Err(Error::Visibility { .. })),
            "{text}"
        );
    }
    Ok(())
}

#[test]
fn a_list_with_signs_fills_its_lines() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let code = Table::from_fn("t", 0..1000, |_| random.i16(..))?.pack()?.to_rust();
    assert!(code.lines().count() < 200, "{code}");
    Ok(())
}

#[test]
fn texts_are_literals_unless_flash_or_source_is_scarce() -> Result<(), Error> {
    let text: &str = "\"\\\0\r\n'{\u{202e}é";
    let map = || Table::from_map("t", [("a", text), ("bc", ""), (text, "d")])?.with(Extra::Entries);
    let packed = |target: Target| map()?.pack_with(Options::new().target(target));
    let cases: [(Lookup, bool); 8] = [
        (packed(Target::Generic)?, true),
        (packed(Target::Wasm32)?, true),
        (packed(Target::CortexM0)?, false),
        (map()?.pack_with(Options::new().prefer(Goal::Speed))?, true),
        (map()?.pack_with(Options::new().prefer(Goal::Size))?, false),
        (map()?.pack_with(Options::new().max_bytes(10_000))?, false),
        (packed(Target::X86_64)?.compact(), false),
        (packed(Target::X86_64)?.in_section(".texts".parse()?), false),
    ];
    for (lookup, has_literals) in cases {
        let code: String = lookup.to_rust();
        assert_eq!(code.contains("from_utf8"), !has_literals, "{code}");
        assert_eq!(code.contains("is a string literal"), has_literals, "{code}");
        // An array or a helper that is left over would be a warning.
        let check: String = format!(
            "assert!(matches!(t_get(\"a\").unwrap().as_bytes(), b\"{}\"))",
            text.as_bytes().escape_ascii()
        );
        compile(
            &format!("#![no_std] #![deny(warnings)]\n{code}const _: () = {check};"),
            "--edition 2021",
        );
    }
    let long = Table::from_fn("t", 0..4097_u32, |i| i.to_string())?;
    assert!(long.pack()?.to_rust().contains("from_utf8"));
    Ok(())
}

#[test]
fn private_items_are_named_after_fields_that_do_not_clash() -> Result<(), Error> {
    let pairs = || Table::from_fn("t", 0..99_u64, |i| (i.pow(3) % 251, i.pow(5) % 241));
    for (fields, name) in
        [(["row", "Value"], "find_row_value"), (["a_1", "A1"], "find_field2_value")]
    {
        let code: String = pairs()?.with_fields(fields)?.pack()?.to_rust();
        assert!(code.contains(name), "{code}");
        compile(&code, "--edition 2021 -D warnings");
    }
    Ok(())
}
