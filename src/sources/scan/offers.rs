//! Searches the layouts of one array of an image, or of one family, and keeps their estimates.

use dabiao_codegen::{CodedLayouts, Extra, Goal, Table, TradeOff, TradeOffs};

use crate::sources::object::{ArrayVariable, Image};
use crate::sources::spec::Language;
use crate::sources::{Error, Loaded, Spec};

/// What packing some arrays as one table would give.
pub(crate) struct Offer {
    /// The names by which `--array` finds them.
    pub arrays: Vec<String>,
    /// Their size as they are, with any strings that they point to.
    pub bytes: u64,
    /// The estimate for a read of a plain array, with its index checked.
    pub cycles: u32,
    /// The lookup that `pack` would choose with the scan's options. If none keeps their budgets,
    /// this is the arrays as they are.
    pub chosen: LayoutEstimate,
    /// The one that `--prefer size` would choose, with no budget.
    pub smallest: LayoutEstimate,
}

/// One layout's costs. Its bytes include its code.
pub(crate) struct LayoutEstimate {
    pub bytes: u64,
    pub cycles: u32,
    pub layout: String,
}

/// An offer, with what it was made from.
pub(super) struct PricedArrays<'image, 'a> {
    pub variables: Vec<&'image ArrayVariable<'a>>,
    /// The request that makes the lookup, apart from its file and its name.
    pub spec: Spec,
    pub loaded: Loaded,
    pub offer: Offer,
}

impl Offer {
    /// The bytes that the chosen layout would save, and the smallest.
    pub fn savings(&self) -> [u64; 2] {
        [&self.chosen, &self.smallest].map(|one| self.bytes.saturating_sub(one.bytes))
    }
}

impl From<&TradeOff<'_>> for LayoutEstimate {
    fn from(layout: &TradeOff<'_>) -> Self {
        Self { bytes: layout.flash() as u64, cycles: layout.cycles(), layout: layout.to_string() }
    }
}

impl<'image, 'a> PricedArrays<'image, 'a> {
    /// The error says why these arrays make no table.
    pub fn of(
        image: &Image<'a>,
        variables: Vec<&'image ArrayVariable<'a>>,
        options: &Spec,
    ) -> Result<Self, Error> {
        let arrays: Vec<String> = variables.iter().map(|one| image.spelling_of(one)).collect();
        let mut spec = Spec {
            array: arrays.clone(),
            types: variables[0].types_with_texts(),
            lang: Some(Language::C),
            with: vec![Extra::Count, Extra::Pointer],
            ..options.clone()
        };
        let loaded: Loaded = image.load(&variables, &spec, &|_| {})?;
        let refusal = |error: Error| error.within(&arrays[0]);
        let table: Table = loaded.table(&spec.table_name()).map_err(refusal)?;
        let search = spec.search_options(None).with_coded_layouts(CodedLayouts::AlwaysListed);
        let trade_offs: TradeOffs<'_> = table.trade_offs_with(search);
        let smallest = trade_offs.iter().min_by_key(|one| one.flash());
        let smallest = smallest.map_or_else(|| trade_offs.chosen(), Ok);
        let smallest: &TradeOff<'_> = smallest.map_err(|error| refusal(error.into()))?;
        let cycles: u32 = trade_offs.iter().find(|one| one.is_plain()).unwrap_or(smallest).cycles();

        let bytes: u64 = variables.iter().map(|one| one.bytes_with_texts()).sum();
        let unchanged =
            || LayoutEstimate { bytes, cycles, layout: "none within the budgets".to_owned() };
        let chosen: LayoutEstimate =
            trade_offs.chosen().map_or_else(|_| unchanged(), LayoutEstimate::from);
        let offer = Offer { arrays, bytes, cycles, chosen, smallest: smallest.into() };
        let [by_chosen, by_smallest] = offer.savings();
        if by_chosen == 0 && by_smallest > 0 && !options.has_goal_or_budget() {
            spec.prefer = Some(Goal::Size);
        }
        Ok(Self { variables, spec, loaded, offer })
    }
}
