//! Turns a table into a proved lookup: proposes ways to store it, prices each, and chooses one.
//!
//! `layout` knows only sequences of integers. This module deals with a whole [`Table`], which may
//! also have several fields, texts, a default, and a rule for arguments outside its domain.
//!
//! ```text
//! table --proposals--> schemes --lower--> programs --cost--> Pareto front --choice--> one scheme
//!                                                                                       |
//!                                                                 lookup <---proof------+
//! ```
//!
//! | module | job |
//! |---|---|
//! | [`options`] | The target, the goal and the budgets. |
//! | [`scheme`] | One way to store a whole table: a plan for each of its parts. |
//! | [`proposals`] | Lists the schemes that are worth pricing. |
//! | [`lower`] | Writes a scheme's whole program, with [`outside`] for arguments out of range. |
//! | [`entries`] | Adds what `NAME_entries` needs to that program. |
//! | [`trade_offs`] | Runs the search, and holds its Pareto front. |
//! | [`choice`] | Picks one point of the front. |
//! | [`proof`] | Hands the program to the verifier, to become a [`Lookup`]. |
//! | `unpacking` | Has that lookup decode its arrays at run time, if the options ask for it. |
//!
//! The public methods of [`Table`] that start all this are below.

mod choice;
mod entries;
mod lower;
mod options;
mod outside;
mod proof;
mod proposals;
mod scheme;
#[cfg(test)]
mod tests;
mod trade_offs;
#[cfg(feature = "coded")]
mod unpacking;

pub use options::{CodedLayouts, DEFAULT_MAX_LOADS, Goal, Options};
pub(crate) use scheme::Scheme;
pub use trade_offs::{TradeOff, TradeOffs};

use crate::{Error, Lookup, Table, Target, layout};

impl Table {
    /// The lookup for [`Options::new`]: small and quick on a plain 32-bit core. An exact table of
    /// single numbers, with no keys, makes at most [`DEFAULT_MAX_LOADS`] table reads.
    ///
    /// # Errors
    /// If values that are expressions lack [their type](Table::defined_as). Otherwise only for a
    /// bug in the generator.
    pub fn pack(&self) -> Result<Lookup, Error> {
        self.pack_with(Options::new())
    }

    /// The lookup that the options ask for, checked on the whole domain.
    ///
    /// # Errors
    /// As for [`TradeOffs::chosen`].
    pub fn pack_with(&self, options: Options) -> Result<Lookup, Error> {
        self.trade_offs_with(options).chosen()?.lookup()
    }

    /// Searches the layouts for a plain 32-bit core.
    ///
    /// ```
    /// let table = dabiao_codegen::Table::from_fn("root", 0..1000_u32, |i| (i * 10_000).isqrt())?;
    /// let trade_offs = table.trade_offs();
    /// let plain = trade_offs.iter().find(|layout| layout.is_plain()).unwrap();
    /// assert!(trade_offs.chosen()?.flash() < plain.flash());
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    pub fn trade_offs(&self) -> TradeOffs<'_> {
        self.trade_offs_with(Options::new())
    }

    /// Searches the layouts for the options' target. Their goal and budgets only mark the choice.
    pub fn trade_offs_with(&self, options: Options) -> TradeOffs<'_> {
        TradeOffs::new(self, &options)
    }

    /// Packs the first field into bit fields with no search, for values that no layout would
    /// shrink.
    pub(crate) fn pack_plainly(&self) -> Result<Lookup, Error> {
        let target = Target::default();
        let plan = layout::packed_plan(&self.fields[0].values, &self.axes.lengths(), target);
        self.lookup(&Scheme::apart(vec![plan]), target)
    }
}
