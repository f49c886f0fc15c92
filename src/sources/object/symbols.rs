//! A file's symbols, as a check on what its debug information says.
//!
//! A linker leaves the debug information of a variable that it drops or replaces. That then has the
//! address of something else: 0, where a chip's vector table is, or that of the array which won. So
//! an address is believed only if a symbol of the same name is there.
//!
//! Symbols also show which variables C++ computes on first use, and which integers are really
//! addresses.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use object::{Architecture, File, Object, ObjectSymbol, SymbolKind};

/// From here up, a number that lies within a symbol counts as an address. An ordinary table's
/// values are too seldom this large to do so by chance.
const HIGH_ADDRESS: u64 = 1 << 24;

/// With fewer pairs of a number and a symbol than this, random numbers of 32 bits meet a symbol in
/// under one table of a thousand.
const MAX_PAIRS: usize = 1 << 22;

/// The address that AVR's linker counts RAM from. A pointer has only the bits below it.
pub(super) const AVR_RAM: u64 = 0x80_0000;

/// A named function or variable.
#[derive(Clone, Copy)]
pub(super) struct FileSymbol<'a> {
    pub name: &'a str,
    pub section: usize,
    /// Its size in bytes, or 0 in the formats that keep no sizes.
    pub size: u64,
    pub is_code: bool,
}

/// The symbols that a file defines.
pub(super) struct SymbolTable<'a> {
    by_address: BTreeMap<u64, Vec<FileSymbol<'a>>>,
    /// Those that have a size, by their section and the address of their first byte.
    sized: BTreeMap<(usize, u64), Vec<FileSymbol<'a>>>,
    /// Where Arm's code turns to data, or back, with whether data follows.
    marks: BTreeMap<(usize, u64), bool>,
    /// The names of the variables that C++ gives their values on first use, without their prefix.
    guarded: BTreeSet<&'a str>,
    is_avr: bool,
}

impl<'a> SymbolTable<'a> {
    pub fn of(file: &File<'a>) -> Self {
        let is_avr: bool = file.architecture() == Architecture::Avr;
        let mut all = Self {
            by_address: BTreeMap::new(),
            sized: BTreeMap::new(),
            marks: BTreeMap::new(),
            guarded: BTreeSet::new(),
            is_avr,
        };
        for symbol in file.symbols().filter(|one| one.kind() != SymbolKind::Section) {
            // Arm marks code and data with labels such as `$d`, which name nothing.
            let mark = symbol.name().ok().and_then(|name| name.strip_prefix('$'));
            if let Some((mark, section)) = mark.zip(symbol.section_index()) {
                all.marks.insert((section.0, symbol.address()), mark.starts_with('d'));
            }
            let name = symbol.name().ok().filter(|name| !name.is_empty() && !name.starts_with('$'));
            let Some((name, section)) = name.zip(symbol.section_index()) else { continue };
            let (size, is_code) = (symbol.size(), symbol.kind() == SymbolKind::Text);
            let own = FileSymbol { name, section: section.0, size, is_code };
            all.by_address.entry(symbol.address()).or_default().push(own);
            if size > 0 {
                // The lowest bit of a function's address on Arm says that it is Thumb code.
                let is_thumb: bool = is_code && file.architecture() == Architecture::Arm;
                let first: u64 = symbol.address() & !u64::from(is_thumb);
                all.sized.entry((section.0, first)).or_default().push(own);
            }
            all.guarded.extend(stem(name).strip_prefix("ZGV"));
        }
        all
    }

    /// The symbols at this address that stand for a variable with any of these names.
    pub fn named(&self, address: u64, names: &[String]) -> impl Iterator<Item = FileSymbol<'a>> {
        let here = self.by_address.get(&address).into_iter().flatten().copied();
        here.filter(|symbol| names.iter().any(|name| stands_for(symbol.name, name)))
    }

    /// The symbols that have a size, each with its section and its first address.
    pub fn sized(&self) -> impl Iterator<Item = ((usize, u64), FileSymbol<'a>)> {
        self.sized.iter().flat_map(|(&location, all)| all.iter().map(move |&one| (location, one)))
    }

    /// The symbol that an address of a section lies within, with its first address.
    pub fn around(&self, (section, address): (usize, u64)) -> Option<(u64, FileSymbol<'a>)> {
        let (&(_, start), all) = self.sized.range((section, 0)..=(section, address)).next_back()?;
        all.iter().find(|symbol| address - start < symbol.size).map(|&symbol| (start, symbol))
    }

    /// Whether an address of a section lies among a function's instructions, and not in its literal
    /// pool.
    pub fn is_instruction(&self, location @ (section, _): (usize, u64)) -> bool {
        let mark = self.marks.range((section, 0)..=location).next_back();
        self.around(location).is_some_and(|(_, symbol)| symbol.is_code)
            && mark.is_none_or(|(_, &is_data)| !is_data)
    }

    /// The addresses of the variable that an address of a section lies within.
    pub fn data_around(&self, location: (usize, u64)) -> Option<Range<u64>> {
        let (start, symbol) = self.around(location).filter(|(_, symbol)| !symbol.is_code)?;
        Some(start..start.saturating_add(symbol.size))
    }

    /// The functions whose names are wanted, each with its address.
    pub fn functions(
        &self,
        is_wanted: fn(&str) -> bool,
    ) -> impl Iterator<Item = (u64, FileSymbol<'a>)> {
        let all = self
            .by_address
            .iter()
            .flat_map(|(&address, all)| all.iter().map(move |&one| (address, one)));
        all.filter(move |(_, symbol)| symbol.is_code && is_wanted(symbol.name))
    }

    /// Whether a symbol has a guard variable, by which C++ marks that its values have been
    /// computed. The guard of `_ZZ1fvE1t` is `_ZGVZ1fvE1t`.
    pub fn is_guarded(&self, symbol: FileSymbol<'_>) -> bool {
        stem(symbol.name).strip_prefix('Z').is_some_and(|rest| self.guarded.contains(rest))
    }

    /// The width of the narrowest integer that an address is kept in.
    pub fn least_address_bits(&self) -> u64 {
        if self.is_avr { 16 } else { 32 }
    }

    /// Whether these numbers seem to be addresses in this linked image, which has no relocations
    /// left to show them. They do if most are addresses of symbols, or if one is so exactly that
    /// chance is unlikely.
    pub fn are_addresses(&self, numbers: impl Iterator<Item = u64>) -> bool {
        let distinct: BTreeSet<u64> = numbers.filter(|&number| number != 0).collect();
        let found: Vec<&u64> = distinct.iter().filter(|&&number| self.is_address(number)).collect();
        // One small number may well be an address by chance.
        let is_telling: bool =
            found.len() > 1 || found.iter().any(|&&number| number > u16::MAX.into());
        // Among many numbers and symbols, even a large one may match by chance. A round one is more
        // likely a mask than the start of memory.
        let is_sparse: bool = distinct.len().saturating_mul(self.by_address.len()) < MAX_PAIRS;
        let is_exact = |&&number: &&u64| {
            number >= HIGH_ADDRESS && number % 256 != 0 && self.by_address.contains_key(&number)
        };
        (is_telling && 2 * found.len() > distinct.len())
            || (is_sparse && found.iter().any(is_exact))
    }

    /// Whether a number points at a symbol, or is large and points into one.
    fn is_address(&self, number: u64) -> bool {
        let at = |address: u64| self.by_address.get(&address).map_or(&[][..], Vec::as_slice);
        let is_within = |(&start, all): (&u64, &Vec<FileSymbol<'_>>)| {
            all.iter().any(|symbol| number - start < symbol.size)
        };
        if self.is_avr {
            // A pointer to a function counts words.
            let is_function: bool =
                at(number.saturating_mul(2)).iter().any(|symbol| symbol.is_code);
            let mut data = at(number).iter().chain(at(number | AVR_RAM));
            return is_function || data.any(|symbol| !symbol.is_code && symbol.size > 0);
        }
        !at(number).is_empty()
            || (number >= HIGH_ADDRESS
                && self.by_address.range(..number).next_back().is_some_and(is_within))
    }
}

/// Whether a symbol may be that of a variable with this name. Compilers write it as `_name`,
/// `name.1` or `function.name`. C++ and Rust mangle it, with its length before it.
pub(super) fn stands_for(symbol: &str, name: &str) -> bool {
    let is_plain = |part: &str| part == name || part.strip_prefix('_') == Some(name);
    let is_mangled: bool = symbol.starts_with('_') && stem(symbol).starts_with(['Z', 'R']);
    symbol == name
        || symbol.split('.').any(is_plain)
        || (is_mangled && symbol.contains(&format!("{}{name}", name.len())))
}

/// The name without the underscores that a format puts before it, or the suffix of an optimiser.
fn stem(name: &str) -> &str {
    without_suffix(name).trim_start_matches('_')
}

/// The name without what an optimiser has added to it, as in `expf.part.0`.
pub(super) fn without_suffix(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}
