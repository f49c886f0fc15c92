//! `NAME_many` in Rust, which looks up a whole slice of keys.
//!
//! A block of keys goes through the branch-free getter one stage at a time, with a loop for each
//! stage (loop fission). Arithmetic and reads thus lie in separate loops: the compiler vectorises
//! the one, and the processor overlaps the other. Arrays on the stack carry values between the
//! stages. The keys that are left over go through `NAME_get`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::body::{FunctionSite, RustBody};
use super::returned;
use super::syntax::{allowing, common_lints, docs, ident, int_type, module_name, number, parsed};
use crate::emit::listing::Listing;
use crate::emit::scope::{NAMES_IN_MANY, Scope, carrier_names};
use crate::lookup::Many;
use crate::program::{Coding, Function, LANES, Parameter, Stage, Stages};

/// The stages are long indexed loops of mechanically rewritten steps, which clippy would not like.
const LINTS: [&str; 3] = ["dead_code", "clippy::all", "clippy::pedantic"];

/// The definition of `NAME_many`.
pub(super) fn function(listing: &Listing<'_>, many: Many) -> TokenStream {
    let (lookup, getters) = (listing.lookup, listing.verified.getters());
    let [name, get] = ["many", "get"].map(|word| ident(&lookup.prefixed(word)));
    let key: TokenStream = match getters[0].coding {
        Coding::Whole => int_type(many.key).into_token_stream(),
        Coding::Float => quote!(f32),
    };
    let (value, module) = (returned::type_name(lookup), module_name(lookup));
    let arrays: Vec<Ident> =
        Many::arrays(&getters[0].parameters).iter().map(|array| ident(array)).collect();
    let argument = |(array, parameter): (&Ident, &Parameter)| {
        let cast = (parameter.ty != many.key).then(|| int_type(parameter.ty)).into_iter();
        quote!(#array[done] #(as #cast)*)
    };
    let arguments = arrays.iter().zip(&getters[0].parameters).map(argument);
    let blocks = many.branch_free.map(|number| blocks(listing, &getters[number].function, &arrays));
    let docs: TokenStream =
        docs([&*Many::summary(&lookup.name), "", "# Panics", "If the slices differ in length."]);
    let (allowance, visibility) =
        (allowing(LINTS.into_iter().chain(common_lints(lookup))), parsed(&lookup.visibility));
    quote! {
        #docs
        #[rustfmt::skip]
        #allowance
        #[inline]
        #visibility fn #name(#(#arrays: &[#key],)* out: &mut [#value]) {
            #(assert!(#arrays.len() == out.len(), "each key needs one place in `out`");)*
            let mut done: usize = 0;
            #blocks
            while done < out.len() {
                if let #module::Option::Some(value) = #get(#(#arguments),*) {
                    out[done] = value;
                }
                done += 1;
            }
        }
    }
}

/// The loop over whole blocks of keys. `function` is the branch-free getter, and `arrays` names the
/// slice for each of its parameters.
fn blocks(listing: &Listing<'_>, function: &Function, arrays: &[Ident]) -> TokenStream {
    let (stages, lanes) =
        (Stages::of(listing.lookup.verified.program(), function), number(LANES as i128));
    let scope = Scope::avoiding(listing, function, &NAMES_IN_MANY);
    let printer = RustBody { scope, site: FunctionSite::Getter { is_total: true } };
    let temporaries: Vec<Ident> = carrier_names(&stages).iter().map(|name| ident(name)).collect();
    let types = stages.temporaries.iter().map(|&(_, ty)| int_type(ty));
    let take = |&(variable, carrier): &(usize, Option<usize>)| {
        let array: &Ident =
            carrier.map_or_else(|| &arrays[variable], |carrier| &temporaries[carrier]);
        printer.declaration(variable, quote!(#array[at]))
    };
    let give = |&(variable, carrier): &(usize, usize)| {
        let (carrier, variable) = (&temporaries[carrier], printer.name(variable));
        quote!(#carrier[at] = #variable;)
    };
    let stage_loop = |stage: &Stage| {
        let (taken, own, given) =
            (stage.inputs.iter().map(take), printer.stage(stage), stage.outputs.iter().map(give));
        let answer = stage.outputs.is_empty().then(|| printer.result()).into_iter();
        quote!(for at in 0..#lanes { #(#taken)* #own #(#given)* #(out[at] = #answer;)* })
    };
    let loops = stages.all.iter().map(stage_loop);
    let is_read = |&(at, _): &(usize, &Ident)| function.uses(at);
    let read: Vec<&Ident> =
        arrays.iter().enumerate().filter(is_read).map(|(_, array)| array).collect();
    quote! {
        #(let mut #temporaries: [#types; #lanes] = [0; #lanes];)*
        while out.len() - done >= #lanes {
            #(let #read = &#read[done..][..#lanes];)*
            let out = &mut out[done..][..#lanes];
            #(#loops)*
            done += #lanes;
        }
    }
}
