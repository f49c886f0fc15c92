//! Error bounds: the least and the most that the pieces may give at each place.
//!
//! The later stages never see a function or an error, only these. Several arguments may come to one
//! place, and it then allows what they all do. If 7.3 within 1 allows 7 and 8, and its mirror image 7.9
//! allows 7 and 8 too, nothing is lost. An image of 8.4 would leave only 8. An exact point is no more than
//! a place that allows one result.
//!
//! Bounds are [listed](ListedBounds), with an interval of whole numbers for each place, or
//! [sampled](SampledBounds) where there are too many places. Either may be made shorter by
//! [`symmetries`], and by [`runs`] of places that share one value.

mod listed;
mod listed_points;
pub(super) mod runs;
mod sampled;
pub(super) mod squeeze;
pub(super) mod symmetries;

pub(crate) use listed::ListedBounds;
pub(super) use listed_points::ListedPoints;
pub(super) use sampled::{RoundingInterval, SamplePoint, SampledBounds, intersection};

use super::segmentation::Segmentable;
use crate::layout::exact::symmetry::Fold;
use crate::layout::plan::Extent;
use crate::program::Interval;

pub(in crate::layout) trait ErrorBounds: Segmentable + Sized {
    /// The most symmetries that are used. A straight line would have no end of them.
    const MOST_FOLDS: usize;

    /// All that any place allows.
    fn interval(&self) -> Interval;

    /// How many results a place allows, on average.
    fn mean_width(&self) -> f64;

    /// A result that a place allows with room to spare. `None` if no argument comes there.
    fn middle(&self, place: usize) -> Option<f64>;

    /// Each kept place allows only what all its images do. `None` if that is nothing somewhere.
    fn folded(&self, fold: &Fold) -> Option<Self>;

    /// The symmetries that the middles have exactly, wherever they lie.
    fn exact_folds(&self) -> Vec<Fold> {
        Vec::new()
    }

    fn extent(&self) -> Extent {
        Extent::new(&[self.length()], self.interval())
    }
}
