//! A crate's modules, and which of them uses which, read from its source.
//!
//! A path is followed through every `use` to the module that defines its item. So `crate::Table`
//! counts as a use of `table`, although it names only the crate's root.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module's names from the crate's root down, or a path as it is written.
pub type Names = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// Every path with a `::` in it.
    paths: Vec<Names>,
    /// The path for which each name that the module imports stands.
    imports: BTreeMap<String, Names>,
    /// The structs, enums, traits and aliases that it defines.
    pub types: Vec<String>,
}

pub struct Crate(pub BTreeMap<Names, Module>);

impl Crate {
    /// Reads `lib.rs` in this folder, and all its modules but those named `tests`.
    pub fn read(folder: &Path) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add(folder, Vec::new(), tokens_of(&folder.join("lib.rs")));
        modules
    }

    /// Each module, with each other module of which it uses an item.
    pub fn uses(&self) -> BTreeSet<(Names, Names)> {
        let mut uses = BTreeSet::new();
        for (user, module) in &self.0 {
            let used = module.paths.iter().filter_map(|path| self.resolve(user, path));
            uses.extend(used.filter(|used| used != user).map(|used| (user.clone(), used)));
        }
        uses
    }

    fn add(&mut self, folder: &Path, name: Names, tokens: TokenStream) {
        self.0.insert(name.clone(), Module::default());
        self.scan(folder, &name, tokens, true);
    }

    fn scan(&mut self, folder: &Path, name: &Names, tokens: TokenStream, is_top_level: bool) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest: &[TokenTree] = &tokens;
        while let Some((first, after)) = rest.split_first() {
            let module: &mut Module = self.0.get_mut(name).unwrap();
            rest = match (first, word(first).as_str(), after) {
                (_, "mod", [child, body, after @ ..]) if is_top_level => {
                    self.add_child(folder, name, word(child), body);
                    after
                }
                (_, "use", _) => {
                    let (paths, after) = path_tree(after);
                    for (path, alias) in paths {
                        module.imports.insert(alias, path.clone());
                        module.paths.push(path);
                    }
                    after
                }
                (_, "struct" | "enum" | "trait" | "type", [TokenTree::Ident(new), after @ ..])
                    if is_top_level =>
                {
                    module.types.push(new.to_string());
                    after
                }
                (TokenTree::Ident(_), ..) => {
                    let (paths, after) = path_tree(rest);
                    let paths = paths.into_iter().map(|(path, _)| path);
                    module.paths.extend(paths.filter(|path| path.len() > 1));
                    after
                }
                (TokenTree::Group(group), ..) => {
                    // `pub(in crate::layout)` says who may use an item, and uses nothing.
                    if !group.stream().to_string().starts_with("in ") {
                        self.scan(folder, name, group.stream(), false);
                    }
                    after
                }
                _ => after,
            };
        }
    }

    fn add_child(&mut self, folder: &Path, parent: &Names, child: String, body: &TokenTree) {
        if child == "tests" {
            return;
        }
        let folder = folder.join(&child);
        let tokens: TokenStream = match body {
            TokenTree::Group(inline) => inline.stream(),
            _ if folder.is_dir() => tokens_of(&folder.join("mod.rs")),
            _ => tokens_of(&folder.with_extension("rs")),
        };
        self.add(&folder, [parent.clone(), vec![child]].concat(), tokens);
    }

    /// The module that defines what `path` means in the module `from`. `None` for another crate's.
    fn resolve(&self, from: &Names, path: &[String]) -> Option<Names> {
        let mut module: Names = from.clone();
        for (at, name) in path.iter().enumerate() {
            let child: Names = [module.clone(), vec![name.clone()]].concat();
            let import = self.0[&module].imports.get(name).filter(|path| path[0] != *name);
            match (name.as_str(), import) {
                ("crate", _) => module.clear(),
                ("super", _) => drop(module.pop()),
                ("self", _) => {}
                _ if self.0.contains_key(&child) => module = child,
                (_, Some(import)) => {
                    return self.resolve(&module, &[import, &path[at + 1..]].concat());
                }
                _ => return (at > 0).then_some(module),
            }
        }
        Some(module)
    }
}

fn tokens_of(file: &Path) -> TokenStream {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{file:?}: {error}")).parse().unwrap()
}

/// The token as text, or nothing for a group.
fn word(token: &TokenTree) -> String {
    if let TokenTree::Group(_) = token { String::new() } else { token.to_string() }
}

/// Reads a path such as `a::{b, c::d as e}`. Returns each path in it with the name that a `use`
/// would give it, and the tokens that follow.
fn path_tree(tokens: &[TokenTree]) -> (Vec<(Names, String)>, &[TokenTree]) {
    match tokens {
        [TokenTree::Group(list), after @ ..] if list.delimiter() == Delimiter::Brace => {
            let items: Vec<TokenTree> = list.stream().into_iter().collect();
            let items = items.split(|token| word(token) == ",");
            (items.flat_map(|item| path_tree(item).0).collect(), after)
        }
        [TokenTree::Ident(name), one, two, rest @ ..] if word(one) + &word(two) == "::" => {
            let (mut paths, after) = path_tree(rest);
            if paths.is_empty() {
                paths.push((Vec::new(), "*".to_owned()));
            }
            for (path, alias) in &mut paths {
                path.insert(0, name.to_string());
                if alias == "self" {
                    *alias = name.to_string();
                }
            }
            (paths, after)
        }
        [TokenTree::Ident(name), keyword, alias, after @ ..] if word(keyword) == "as" => {
            (vec![(vec![name.to_string()], word(alias))], after)
        }
        [TokenTree::Ident(name), after @ ..] => {
            (vec![(vec![name.to_string()], name.to_string())], after)
        }
        _ => (Vec::new(), tokens),
    }
}
