//! From a spec to its table, from that to a proved lookup, and from that to the text of a file.

pub(crate) mod fingerprint;
mod record;

use std::cell::OnceCell;

use dabiao_codegen::builder::{Builder, Points};
use dabiao_codegen::{Accuracy, Lookup, Table, Target, TradeOffs};

use super::spec::Language;
use super::{Error, FrontEnd, Loaded, Remark, Source, Spec, bail, formula};
use crate::options::message;
use crate::text::Quoted;
use fingerprint::{Standing, Stored};
pub(crate) use record::{Printer, Subject};

/// A spec's table.
pub(crate) struct Packing<'a> {
    spec: &'a Spec,
    front_end: &'a dyn FrontEnd,
    pub loaded: Loaded,
    pub printer: Printer,
    table: Result<Table, Error>,
}

/// The layouts of a table, and the lookup of the best. Neither is made until it is asked for, since a
/// check mostly needs none.
pub(crate) struct Search<'a> {
    packing: &'a Packing<'a>,
    table: &'a Table,
    trade_offs: OnceCell<TradeOffs<'a>>,
    lookup: OnceCell<Result<Lookup, Error>>,
}

impl<'a> Packing<'a> {
    /// The spec must have a name and a language. `stored` is the file that a check is for.
    pub fn read(
        spec: &'a Spec,
        stored: Option<&Stored>,
        front_end: &'a dyn FrontEnd,
    ) -> Result<Self, Error> {
        let loaded: Loaded = super::load(spec, front_end)?;
        let with_nul = loaded.builder.texts.all().iter().find(|text| text.contains(&0));
        if let Some(text) = with_nul.filter(|_| spec.lang == Some(Language::C) && !spec.compress) {
            let text = Quoted(text);
            bail!(
                "the text {text} has a NUL, which would end it in C; {} gives each text its length",
                Spec::COMPRESS
            );
        }
        let name: String = spec.name.as_ref().map(ToString::to_string).unwrap_or_default();
        let with_extras =
            |table: Table| Ok(spec.with.iter().copied().try_fold(table, Table::with)?);
        let table: Result<Table, Error> = loaded.table(&name).and_then(with_extras);
        let mut printer = Printer::new(spec, Subject::Table(&loaded), stored)?;
        // A file of format 3 or earlier may have an approximated formula's values in its fingerprint.
        let is_stale = |file: &Stored| matches!(printer.standing_of(file), Standing::Stale);
        if let (Source::Formula(text), Points::Formula(_)) = (&spec.source, &loaded.builder.points)
        {
            let listed = stored
                .filter(|&file| is_stale(file))
                .and_then(|_| formula::listed(text, spec).ok());
            if let Some(listed) = listed {
                printer = Printer::new(spec, Subject::Table(&listed), stored)?;
            }
        }
        Ok(Self { spec, front_end, loaded, printer, table })
    }

    /// The table has its own copy, and the search needs the memory.
    pub fn forget_values(&mut self) {
        self.loaded.builder = Builder::new(Points::Keys(Vec::new()), Vec::new());
        self.loaded.key_sites = Vec::new();
    }

    pub fn search(&self) -> Result<Search<'_>, Error> {
        let table: &Table = self.table.as_ref().map_err(Error::clone)?;
        Ok(Search { packing: self, table, trade_offs: OnceCell::new(), lookup: OnceCell::new() })
    }
}

impl<'a> Search<'a> {
    pub fn target(&self) -> Target {
        self.packing.spec.target.or(self.packing.loaded.target).unwrap_or_default()
    }

    pub fn trade_offs(&self) -> &TradeOffs<'a> {
        let Packing { spec, front_end, loaded, printer, .. } = self.packing;
        self.trade_offs.get_or_init(|| {
            let _working = front_end.begin("searching the layouts");
            let mut trade_offs: TradeOffs<'a> =
                self.table.trade_offs_with(spec.search_options(loaded.target));
            if let Some(budget) = spec.max_source {
                trade_offs.limit_source(budget, |lookup| printer.text(lookup).len() as u64);
                if trade_offs.chosen().is_err() && !spec.compact {
                    front_end.note(Remark {
                        place: None,
                        message: message!(
                            "{} writes the same data in a shorter file",
                            Spec::COMPACT
                        ),
                    });
                }
            }
            trade_offs
        })
    }

    pub fn lookup(&self) -> Result<Lookup, Error> {
        let prove = || {
            let chosen = self.trade_offs().chosen()?;
            let _working = self.packing.front_end.begin("checking every entry");
            Ok(chosen.lookup()?)
        };
        self.lookup.get_or_init(prove).clone()
    }

    /// How near the lookup comes to the values, if it may differ from them.
    pub fn accuracy(&self) -> Option<Accuracy> {
        self.packing.spec.tolerance().and_then(|_| self.lookup().ok()?.accuracy())
    }

    /// The whole file.
    pub fn text(&self) -> Result<String, Error> {
        let (text, spec) = (self.packing.printer.text(self.lookup()?), self.packing.spec);
        // Whoever gives a budget with `--compact` most likely means it for the file.
        let (size, is_for_a_judge) = (text.len(), spec.compact && spec.max_source.is_none());
        if is_for_a_judge && spec.max_bytes.is_some_and(|budget| size > budget) {
            let message = message!(
                "the file has {size} bytes; {} limits flash, and {} the file",
                Spec::MAX_BYTES,
                Spec::MAX_SOURCE
            );
            self.packing.front_end.note(Remark { place: None, message });
        }
        Ok(text)
    }
}
