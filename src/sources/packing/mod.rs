//! From a spec to its table, from that to a proved lookup, and from that to the text of a file.

pub(crate) mod fingerprint;
mod record;

use std::cell::OnceCell;

use dabiao_codegen::builder::Builder;
use dabiao_codegen::{Accuracy, Goal, Lookup, Table, Target, TradeOffs};

use super::spec::Language;
use super::{Error, FrontEnd, Loaded, Method, Remark, Spec, bail};
use crate::options::message;
use crate::text::Quoted;
use fingerprint::Stored;
pub(crate) use record::{Printer, Subject};

/// A spec's table.
pub(crate) struct Packing<'a> {
    spec: &'a Spec,
    /// The file that the lookup is to be checked against.
    stored: Option<&'a Stored>,
    front_end: &'a dyn FrontEnd,
    quickest: Reading,
    /// A formula that is proved over ranges only because that is quicker is listed after all, if that
    /// fails or if its values are asked for.
    listed: OnceCell<Reading>,
}

struct Reading {
    loaded: Loaded,
    table: Result<Table, Error>,
    printer: Printer,
}

/// The layouts of a table, and the lookup of the best. Neither is made until it is asked for, since a
/// check mostly needs none.
pub(crate) struct Search<'a> {
    packing: &'a Packing<'a>,
    reading: &'a Reading,
    table: &'a Table,
    trade_offs: OnceCell<TradeOffs<'a>>,
    lookup: OnceCell<Result<Lookup, Error>>,
}

impl<'a> Packing<'a> {
    /// The spec must have a name and a language.
    pub fn read(
        spec: &'a Spec,
        stored: Option<&'a Stored>,
        front_end: &'a dyn FrontEnd,
    ) -> Result<Self, Error> {
        // Only a list of the values can give an order, a large array or further items.
        let needs_list: bool = spec.monotone
            || spec.prefer == Some(Goal::Speed)
            || spec.max_bytes.is_some()
            || spec.max_source.is_some()
            || !spec.with.is_empty();
        let method: Method = if needs_list { Method::Listed } else { Method::Quickest };
        let quickest = Reading::new(spec, method, stored, front_end)?;
        Ok(Self { spec, stored, front_end, quickest, listed: OnceCell::new() })
    }

    pub fn loaded(&self) -> &Loaded {
        &self.quickest.loaded
    }

    pub fn printer(&self) -> &Printer {
        &self.quickest.printer
    }

    /// The values as they were given. Asking for them does not change how the lookup is made.
    pub fn values(&self) -> Result<&Builder, Error> {
        Ok(&self.listed()?.loaded.builder)
    }

    /// The table has its own copy, and the search needs the memory.
    pub fn forget_values(&mut self) {
        self.quickest.loaded.builder.columns = Vec::new();
    }

    fn listed(&self) -> Result<&Reading, Error> {
        if !self.quickest.loaded.could_be_listed {
            return Ok(&self.quickest);
        }
        if let Some(listed) = self.listed.get() {
            return Ok(listed);
        }
        let listed = Reading::new(self.spec, Method::Listed, self.stored, self.front_end)?;
        Ok(self.listed.get_or_init(|| listed))
    }

    pub fn search(&self) -> Result<Search<'_>, Error> {
        let quickest: Result<Search<'_>, Error> = Search::new(self, &self.quickest);
        let has_failed =
            || !quickest.as_ref().is_ok_and(|search| search.trade_offs().chosen().is_ok());
        if self.quickest.loaded.could_be_listed && has_failed() {
            Search::new(self, self.listed()?)
        } else {
            quickest
        }
    }
}

impl Reading {
    fn new(
        spec: &Spec,
        method: Method,
        stored: Option<&Stored>,
        front_end: &dyn FrontEnd,
    ) -> Result<Self, Error> {
        let loaded: Loaded = super::load(spec, method, front_end)?;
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
        Ok(Self { printer: Printer::new(spec, Subject::Table(&loaded), stored)?, table, loaded })
    }
}

impl<'a> Search<'a> {
    fn new(packing: &'a Packing<'a>, reading: &'a Reading) -> Result<Self, Error> {
        let table: &Table = reading.table.as_ref().map_err(Error::clone)?;
        Ok(Self { packing, reading, table, trade_offs: OnceCell::new(), lookup: OnceCell::new() })
    }

    pub fn printer(&self) -> &Printer {
        &self.reading.printer
    }

    pub fn target(&self) -> Target {
        self.packing.spec.target.or(self.reading.loaded.target).unwrap_or_default()
    }

    pub fn trade_offs(&self) -> &TradeOffs<'a> {
        let Packing { spec, front_end, .. } = self.packing;
        self.trade_offs.get_or_init(|| {
            let _working = front_end.begin("searching the layouts");
            let mut trade_offs: TradeOffs<'a> =
                self.table.trade_offs_with(spec.search_options(self.reading.loaded.target));
            if let Some(budget) = spec.max_source {
                trade_offs.limit_source(budget, |lookup| self.printer().text(lookup).len() as u64);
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
        let (text, spec) = (self.printer().text(self.lookup()?), self.packing.spec);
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
