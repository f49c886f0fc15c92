//! Takes a spec to its table, that to a proved lookup, and that to the text of a file. Both front
//! ends go this way.
//!
//! ```text
//! spec ─▶ table ─▶ search ─▶ trade-offs ─▶ lookup ─▶ text
//!           └────▶ printer ───────────────────────────┘
//! ```
//!
//! The steps are apart so that `--check` can stop early: it compares fingerprints, which need only
//! the values and the options.
//!
//! `printer` prints a lookup with the command that makes it, `fingerprint` marks the file and reads
//! such marks, and `identity` says what of a table is hashed. `math` takes libm's functions to a
//! file by the same printer.

pub(crate) mod fingerprint;
mod identity;
mod math;
mod printer;

use std::sync::OnceLock;

use dabiao_codegen::builder::{Builder, Points};
use dabiao_codegen::{Accuracy, Lookup, Table, Target, TradeOff, TradeOffs};
use serde_json::{Value, json};

use super::{Error, FrontEnd, Loaded, Remark, Source, Spec, formula};
use crate::options::message;
use fingerprint::{Freshness, StoredFile};
pub(crate) use math::MathRequest;
pub(crate) use printer::{FilePrinter, FileSubject, language_of, name_of};

/// A spec's source that has been read, and the table that it makes.
pub(crate) struct Packing {
    pub loaded: Loaded,
    /// An error here is held back until a search needs the table.
    table: Result<Table, Error>,
}

/// The layouts of a table, and the lookup of the best. Neither is made until it is asked for, since
/// a check mostly needs none.
pub(crate) struct LayoutSearch<'a> {
    spec: &'a Spec,
    front_end: &'a dyn FrontEnd,
    table: &'a Table,
    /// The microcontroller that the source was compiled for.
    compiled_for: Option<Target>,
    /// Measures each layout's file, for `--max-source`.
    printer: Option<&'a FilePrinter>,
    trade_offs: OnceLock<TradeOffs<'a>>,
    lookup: OnceLock<Result<Lookup, Error>>,
}

impl Packing {
    /// Loads the spec's source, and builds its table.
    pub fn read(spec: &Spec, front_end: &dyn FrontEnd) -> Result<Self, Error> {
        let loaded: Loaded = super::load(spec, front_end)?;
        let with_extras = |table: Table| Ok(spec.extras().try_fold(table, Table::with)?);
        let table: Result<Table, Error> = loaded.table(&spec.table_name()).and_then(with_extras);
        Ok(Self { loaded, table })
    }

    /// The printer for this table. The spec must have a name and a language. `stored` is the file
    /// that a check is for.
    pub fn printer(&self, spec: &Spec, stored: Option<&StoredFile>) -> Result<FilePrinter, Error> {
        let printer = FilePrinter::new(spec, FileSubject::Table(&self.loaded), stored)?;
        // A file of format 3 or earlier may have an approximated formula's values in its
        // fingerprint.
        let is_stale = |file: &StoredFile| matches!(printer.freshness_of(file), Freshness::Stale);
        let listed: Option<Loaded> = match (&spec.source, &self.loaded.builder.points) {
            (Source::Formula(text), points)
                if points.are_of_function() && stored.is_some_and(is_stale) =>
            {
                formula::listed(text, spec).ok()
            }
            _ => None,
        };
        listed.map_or(Ok(printer), |listed| {
            FilePrinter::new(spec, FileSubject::Table(&listed), stored)
        })
    }

    /// Frees the loaded values, since the table has its own copy and the search needs the memory. A
    /// printer has to be made before this.
    pub fn forget_values(&mut self) {
        self.loaded.builder = Builder::new(Points::Keys(Vec::new()), Vec::new());
        self.loaded.key_sites = Vec::new();
    }

    /// Prepares a search, which runs when its results are first asked for. Without a printer,
    /// `--max-source` has no effect.
    pub fn search<'a>(
        &'a self,
        spec: &'a Spec,
        printer: Option<&'a FilePrinter>,
        front_end: &'a dyn FrontEnd,
    ) -> Result<LayoutSearch<'a>, Error> {
        Ok(LayoutSearch {
            spec,
            front_end,
            table: self.table.as_ref().map_err(Error::clone)?,
            compiled_for: self.loaded.target,
            printer,
            trade_offs: OnceLock::new(),
            lookup: OnceLock::new(),
        })
    }
}

impl<'a> LayoutSearch<'a> {
    /// The chip that costs are estimated for: the user's, or else the source's own.
    pub fn target(&self) -> Target {
        self.spec.target.or(self.compiled_for).unwrap_or_default()
    }

    /// The layouts with their costs. The first call makes the search.
    pub fn trade_offs(&self) -> &TradeOffs<'a> {
        let Self { spec, front_end, .. } = self;
        self.trade_offs.get_or_init(|| {
            let _working = front_end.begin("searching the layouts");
            let mut trade_offs: TradeOffs<'a> =
                self.table.trade_offs_with(spec.search_options(self.compiled_for));
            if let Some((budget, printer)) = spec.max_source.zip(self.printer) {
                trade_offs.limit_source(budget, |lookup| printer.text(lookup).len() as u64);
                if trade_offs.chosen().is_err() && !spec.unpack {
                    let (compact, unpack) = (Spec::COMPACT, Spec::UNPACK);
                    let message = match spec.compact {
                        true => message!(
                            "{} writes the shortest file, which is decoded at its first use",
                            unpack
                        ),
                        false => message!(
                            "{} writes the same data in a shorter file, and {} in the shortest",
                            compact,
                            unpack
                        ),
                    };
                    front_end.note(Remark { place: None, message });
                }
            }
            trade_offs
        })
    }

    /// The chosen layout's lookup. The first call proves it.
    pub fn lookup(&self) -> Result<&Lookup, Error> {
        let prove = || {
            let chosen = self.trade_offs().chosen()?;
            let _working = self.front_end.begin("checking every entry");
            Ok(chosen.lookup()?)
        };
        self.lookup.get_or_init(prove).as_ref().map_err(Error::clone)
    }

    /// How near the lookup comes to the values, if it may differ from them.
    pub fn accuracy(&self) -> Option<Accuracy> {
        self.spec.tolerance().and_then(|_| self.lookup().ok()?.accuracy())
    }

    /// The text of the whole file.
    pub fn text(&self, printer: &FilePrinter) -> Result<String, Error> {
        let (text, spec) = (printer.text(self.lookup()?.clone()), self.spec);
        // Whoever gives a budget with `--compact` most likely means it for the file.
        let (size, is_for_a_judge) =
            (text.len(), (spec.compact || spec.unpack) && spec.max_source.is_none());
        if is_for_a_judge && spec.max_bytes.is_some_and(|budget| size > budget) {
            let message = message!(
                "the file has {size} bytes; {} limits flash, and {} the file",
                Spec::MAX_BYTES,
                Spec::MAX_SOURCE
            );
            self.front_end.note(Remark { place: None, message });
        }
        Ok(text)
    }

    /// The report that `--json` prints: the target, each layout with its costs, and for an
    /// approximation its errors and its kind of proof. `source_bytes` is the size of the generated
    /// file, if there is one.
    pub fn report(&self, source_bytes: Option<usize>) -> Value {
        let (trade_offs, target) = (self.trade_offs(), self.target());
        let row = |one: &TradeOff<'_>| {
            json!({
                "layout": one.to_string(),
                "flash_bytes": one.flash(),
                "data_bytes": one.bytes(),
                "reads": one.loads(),
                "cycles": one.cycles(),
                "instructions": one.instructions(),
                "plain": one.is_plain(),
                "chosen": trade_offs.chosen().is_ok_and(|chosen| std::ptr::eq(chosen, one)),
            })
        };
        let layouts: Value = trade_offs.iter().map(row).collect();
        let mut report: Value = json!({
            "target": target.to_string(),
            "layouts": layouts,
            "source_bytes": source_bytes,
        });
        if let Some(accuracy) = self.accuracy() {
            report["max_error"] = accuracy.bound.into();
            report["relative_error"] = accuracy.relative_bound.into();
            report["proof"] = if accuracy.is_enumerated { "every input" } else { "ranges" }.into();
            report["largest_error"] = accuracy.largest.into();
            report["rms_error"] = accuracy.rms.into();
        }
        report
    }
}
