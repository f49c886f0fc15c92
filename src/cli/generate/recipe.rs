//! The values of a table and the demands on its lookup, which `pack` and `bench table` both take.

use clap::{Args, ValueEnum};
use dabiao_codegen::{Goal, Options, Outside, Tolerance};

use super::export::Tuning;
use crate::cli::failure::Failure;
use crate::cli::recorded::{Recorded, word};
use crate::cli::source::{self, OutsideRule};
use crate::sources::Loaded;

const NO_ERROR: Tolerance = Tolerance::units(0.0);

#[derive(Args)]
pub(super) struct Recipe {
    #[command(flatten)]
    pub source: source::Arguments,

    /// Let each result be this far from the unrounded value: in units, or as 0.1% of the values' span (see --relative-error)
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    max_error: Option<Tolerance>,

    /// Let each result be this share of its own value away, such as 1e-6 or 0.1%. With --max-error, the larger holds
    #[arg(long, value_name = "R", allow_negative_numbers = true, value_parser = share)]
    relative_error: Option<f64>,

    /// Never let a rising curve's results fall, nor a falling one's rise
    #[arg(long)]
    monotone: bool,

    /// What an index outside the table gives, so that the lookup cannot fail
    #[arg(long, value_name = "RULE")]
    outside: Option<OutsideRule>,

    /// Take the fastest or the smallest lookup within the budgets [default: a balance]
    #[arg(long, value_name = "GOAL")]
    pub prefer: Option<Preference>,

    /// Take the fastest lookup that fits in this much flash, code included
    #[arg(long, value_name = "N")]
    pub max_bytes: Option<usize>,

    /// Take the smallest lookup that is this fast
    #[arg(long, value_name = "N")]
    max_cycles: Option<u32>,

    /// Take the smallest lookup within this many table reads [default for a list of single exact values, with no target or goal: 4]
    #[arg(long, value_name = "N")]
    max_loads: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Preference {
    Speed,
    Size,
}

impl Recipe {
    pub fn read(&self, tuning: &Tuning, may_follow: bool) -> Result<Loaded, Failure> {
        let mut loaded: Loaded =
            self.source.read(self.error().is_some(), tuning.target, may_follow)?;
        loaded.builder.tolerance = self.tolerance();
        loaded.builder.outside = self.outside.map(|rule| match rule {
            OutsideRule::Clamp => Outside::Clamp,
            OutsideRule::Wrap => Outside::Wrap,
        });
        Ok(loaded)
    }

    /// Whether only a list of the values can give what it asks: an order, or a large array.
    pub fn needs_list(&self) -> bool {
        self.monotone || matches!(self.prefer, Some(Preference::Speed)) || self.max_bytes.is_some()
    }

    /// The demands, in the order that fingerprints have them in.
    pub fn recorded(&self) -> Recorded {
        Recorded::default()
            .with([("--max-error", self.max_error.map(|error| error.to_string()))])
            .with([("--relative-error", self.relative_error.map(|share| format!("{share:e}")))])
            .with_flags([("--monotone", self.monotone)])
            .with([
                ("--outside", self.outside.map(word)),
                ("--prefer", self.prefer.map(word)),
                ("--max-loads", self.max_loads.map(|loads| loads.to_string())),
                ("--max-bytes", self.max_bytes.map(|bytes| bytes.to_string())),
                ("--max-cycles", self.max_cycles.map(|cycles| cycles.to_string())),
            ])
    }

    fn error(&self) -> Option<Tolerance> {
        let with_share = |share: f64| self.max_error.unwrap_or(NO_ERROR).or_relative(share);
        self.relative_error.map(with_share).or(self.max_error)
    }

    pub fn tolerance(&self) -> Option<Tolerance> {
        match self.monotone {
            true => Some(self.error().unwrap_or(NO_ERROR).monotone()),
            false => self.error(),
        }
    }

    pub fn options(&self, tuning: &Tuning, loaded: &Loaded) -> Options {
        let options =
            tuning.target.or(loaded.target).into_iter().fold(Options::new(), Options::target);
        let options = self.max_bytes.into_iter().fold(options, Options::max_bytes);
        let options = self.max_cycles.into_iter().fold(options, Options::max_cycles);
        let options = self.max_loads.into_iter().fold(options, Options::max_loads);
        match self.prefer {
            Some(Preference::Speed) => options.prefer(Goal::Speed),
            Some(Preference::Size) => options.prefer(Goal::Size),
            // A short source needs the smallest layout, unless a limit on flash sees to that.
            None if tuning.compact && self.max_bytes.is_none() => options.prefer(Goal::Size),
            None => options,
        }
    }
}

/// Reads `1e-6` or `0.1%`.
fn share(text: &str) -> Result<f64, &'static str> {
    let share: Option<f64> = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim_end().parse().ok().map(|percent: f64| percent / 100.0),
        None => text.trim().parse().ok(),
    };
    // Dividing by 100 leaves noise in the last digit, which the recorded command would show.
    let tidy = |share: f64| format!("{share:.14e}").parse().ok();
    share
        .and_then(tidy)
        .filter(|share| (0.0..1.0).contains(share))
        .map(f64::abs)
        .ok_or("give a share from 0 to below 1, such as 1e-6 or 0.1%")
}
