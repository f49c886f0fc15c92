//! Whether a user's `compute` depends on the `main` beside it, which is never run.
//!
//! A contest's solution often fills a table in `main`, and reads it elsewhere:
//!
//! ```text
//! int f[99];
//! void fill(void) { for (int i = 0; i < 99; i++) f[i] = i * i; }
//! int compute(int n) { return f[n]; }
//! int main(void) { fill(); ... }
//! ```
//!
//! Tabulating that `compute` would give zeros. Running `main` is no cure, since it may wait for
//! input or write files. So the file is compiled without inlining, and its relocations give a graph
//! of what refers to what, as for a linker's garbage collection. Here both `main` and `compute`
//! reach the variable `f`, so the file is refused.
//!
//! The walk from `main` does not enter a function that `compute` calls too. Such a function is
//! either a memoised recursion or a set-up that `compute` runs for itself, and neither needs
//! `main`.

use std::collections::{BTreeMap, BTreeSet};

use object::{
    File, Object, ObjectSection, ObjectSymbol, RelocationTarget, Section, SectionKind, SymbolKind,
};

/// The symbol of the first contender, through which `compute` is reached.
const COMPUTE: &str = "dabiao_0";
/// The symbols of `main`: its own, and that of the function which calls it in Rust.
const MAINS: [&str; 2] = ["main", "dabiao_main"];

/// The C library's hidden variables: a function that sets one, and how the names end of those that
/// use it. An empty ending means that any code may.
const LIBRARY_STATE: [(&str, &str); 4] =
    [("srand", "rand"), ("srandom", "random"), ("srand48", "rand48"), ("fesetround", "")];

/// How much `main` and `compute` have in common.
pub(super) enum SharedState {
    Nothing,
    /// `main` reaches this variable only through functions that `compute` calls too.
    Indirect(String),
    /// `main` may set this variable, or this state of the C library, by itself.
    Direct(String),
}

/// A section's number, and an address.
type SectionAddress = (usize, u64);

/// A function, a variable, or the start of a section.
#[derive(Default)]
struct SymbolNode<'a> {
    name: &'a str,
    is_code: bool,
    is_writable: bool,
    refers_to: Vec<SectionAddress>,
    /// The names that it uses from libraries.
    imports: Vec<&'a str>,
}

/// Each function and variable of an object, by where it starts.
struct ReferenceGraph<'a>(BTreeMap<SectionAddress, SymbolNode<'a>>);

/// Finds what both reach. `object` has a contender and the user's file, with nothing inlined.
pub(super) fn between_main_and_compute(object: &[u8]) -> object::Result<SharedState> {
    let graph = ReferenceGraph::of(&File::parse(object)?)?;
    let of_compute: BTreeSet<SectionAddress> = graph.reached(&[COMPUTE], |_| true);
    let is_mains_own =
        |place: &SectionAddress| !(graph.0[place].is_code && of_compute.contains(place));
    let of_main: BTreeSet<SectionAddress> = graph.reached(&MAINS, is_mains_own);

    let shared_variable = |reached: &BTreeSet<SectionAddress>| {
        let mut shared = reached.intersection(&of_compute).map(|place| &graph.0[place]);
        shared.find(|node| node.is_writable).map(|node| format!("`{}`", source_name(node.name)))
    };
    let is_shared = |(setter, user): &&(&str, &str)| {
        let compute_calls: Vec<&str> = graph.imports(&of_compute);
        graph.imports(&of_main).contains(setter)
            && !compute_calls.contains(setter)
            && (user.is_empty() || compute_calls.iter().any(|name| name.ends_with(user)))
    };
    let library_state = || {
        LIBRARY_STATE.iter().find(is_shared).map(|(setter, _)| format!("the state of `{setter}`"))
    };
    Ok(match shared_variable(&of_main).or_else(library_state) {
        Some(state) => SharedState::Direct(state),
        None => shared_variable(&graph.reached(&MAINS, |_| true))
            .map_or(SharedState::Nothing, SharedState::Indirect),
    })
}

impl<'a> ReferenceGraph<'a> {
    /// Makes a node of each symbol, and an edge of each relocation.
    fn of(file: &File<'a>) -> object::Result<Self> {
        let mut graph = Self(BTreeMap::new());
        for section in file.sections() {
            graph.0.insert((section.index().0, section.address()), SymbolNode::within(&section));
        }
        for symbol in file.symbols() {
            // Arm marks code and data with labels such as `$x`, which start nothing new.
            let name: &str = symbol.name()?;
            let is_label: bool = symbol.kind() == SymbolKind::Section || name.starts_with('$');
            if let Some(section) = symbol.section_index().filter(|_| !is_label) {
                let node =
                    SymbolNode { name, ..SymbolNode::within(&file.section_by_index(section)?) };
                graph.0.insert((section.0, symbol.address()), node);
            }
        }
        for section in file.sections() {
            for (offset, relocation) in section.relocations() {
                let from: SectionAddress = (section.index().0, section.address() + offset);
                graph.connect(file, from, relocation.target())?;
            }
        }
        Ok(graph)
    }

    /// Adds the edge of one relocation. One that names only a section may mean anything in it.
    fn connect(
        &mut self,
        file: &File<'a>,
        from: SectionAddress,
        to: RelocationTarget,
    ) -> object::Result<()> {
        let all_in = |section: usize| self.0.range((section, 0)..=(section, u64::MAX));
        let (mut places, mut import): (Vec<SectionAddress>, Option<&str>) = (Vec::new(), None);
        match to {
            RelocationTarget::Section(section) => places.extend(all_in(section.0).map(|one| one.0)),
            RelocationTarget::Symbol(symbol) => {
                let symbol = file.symbol_by_index(symbol)?;
                match symbol.section_index() {
                    Some(section) if symbol.kind() == SymbolKind::Section => {
                        places.extend(all_in(section.0).map(|one| one.0));
                    }
                    Some(section) => places.extend(self.start_of((section.0, symbol.address()))),
                    None => import = Some(symbol.name()?.trim_start_matches('_')),
                }
            }
            _ => {}
        }
        if let Some(node) = self.start_of(from).and_then(|start| self.0.get_mut(&start)) {
            node.refers_to.extend(places);
            node.imports.extend(import);
        }
        Ok(())
    }

    /// The node that an address lies within.
    fn start_of(&self, place: SectionAddress) -> Option<SectionAddress> {
        self.0.range(..=place).next_back().map(|(&start, _)| start)
    }

    /// All that the nodes of these names lead to, through those that may be entered.
    fn reached(
        &self,
        roots: &[&str],
        may_enter: impl Fn(&SectionAddress) -> bool,
    ) -> BTreeSet<SectionAddress> {
        let is_root = |node: &SymbolNode<'_>| roots.contains(&node.name.trim_start_matches('_'));
        let mut waiting: Vec<SectionAddress> =
            self.0.iter().filter(|(_, node)| is_root(node)).map(|(&place, _)| place).collect();
        let mut reached: BTreeSet<SectionAddress> = BTreeSet::new();
        while let Some(place) = waiting.pop() {
            if may_enter(&place) && reached.insert(place) {
                waiting.extend(&self.0[&place].refers_to);
            }
        }
        reached
    }

    /// The names that these nodes use from libraries.
    fn imports(&self, places: &BTreeSet<SectionAddress>) -> Vec<&'a str> {
        places.iter().flat_map(|place| &self.0[place].imports).copied().collect()
    }
}

impl SymbolNode<'_> {
    /// A node without a name, of the kind that its section holds.
    fn within(section: &Section<'_, '_>) -> Self {
        use SectionKind::{Data, Text, Tls, TlsVariables, UninitializedData, UninitializedTls};
        // Constants that hold addresses are writable only for the loader.
        let is_constant: bool = section.name().is_ok_and(|name| name.starts_with(".data.rel.ro"));
        let is_variable: bool = matches!(
            section.kind(),
            Data | UninitializedData | Tls | UninitializedTls | TlsVariables
        );
        Self {
            is_code: section.kind() == Text,
            is_writable: is_variable && !is_constant,
            ..Self::default()
        }
    }
}

/// A variable's own name. A mangled symbol has each part of its path after that part's length, as
/// in `_ZN6tables4memoE`, and may end in a hash of Rust's or a tag of C++'s.
fn source_name(symbol: &str) -> &str {
    let Some((_, mut rest)) = symbol.split_once("_Z") else {
        return symbol.split('.').next().unwrap_or(symbol);
    };
    let mut name: &str = symbol;
    while let Some(start) = rest.find(|letter: char| letter.is_ascii_digit()) {
        let after: &str = rest[start..].trim_start_matches(|letter: char| letter.is_ascii_digit());
        let length: usize = rest[start..rest.len() - after.len()].parse().unwrap_or(usize::MAX);
        let Some((part, following)) = after.split_at_checked(length) else { break };
        let is_suffix: bool = rest[..start].ends_with('B') || (length == 17 && following == "E");
        (name, rest) = (if is_suffix { name } else { part }, following);
    }
    name
}
