//! Error bounds: the least and the most that the pieces may give at each place.
//!
//! The later stages never see a function or a tolerance, only these intervals. An absolute error, a
//! relative one, the limits of the results and the sign of a value all become the ends of an
//! interval, and an exact point is no more than a place that allows one result.
//!
//! Several arguments may come to one place, which then allows only what all of them do. Take two
//! that are mirror images, within an error of 1:
//!
//! ```text
//! values         each allows         the place allows
//! 7.3 and 7.9    7..=8 and 7..=8     7..=8               the fold costs nothing
//! 7.3 and 8.4    7..=8 and 8..=9     8                   it costs half the room
//! 7.3 and 9.4    7..=8 and 9..=10    nothing             it is impossible
//! ```
//!
//! So a symmetry need not be exact, and the width that is left says whether it is worth having.
//!
//! | file | job |
//! |---|---|
//! | [`listed`] | Bounds with an interval of whole numbers for each place. |
//! | [`listed_points`] | One piece of those, as the fit sees it. |
//! | [`sampled`] | Bounds with too many places to list, which are computed on demand. |
//! | [`symmetries`] | Keeps half of the places, by a mirror or a period. |
//! | [`runs`] | Merges neighbouring places. That also turns sampled bounds into listed ones. |
//! | [`squeeze`] | Shortens the places by a quarter or an eighth, to need fewer uniform pieces. |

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

/// What listed and sampled bounds have in common, beyond what segmentation asks of them.
pub(in crate::layout) trait ErrorBounds: Segmentable + Sized {
    /// The most symmetries that are used, one within another. A straight line would have no end of
    /// them.
    const MAX_FOLDS: usize;

    /// The least interval that holds every place's bounds.
    fn interval(&self) -> Interval;

    /// How many results a place allows, on average.
    fn mean_width(&self) -> f64;

    /// A result that a place allows with room to spare. `None` if no argument comes there.
    fn middle(&self, place: usize) -> Option<f64>;

    /// The bounds of the part that a fold keeps. Each place there allows only what all its images
    /// do. `None` if that is nothing somewhere.
    fn folded(&self, fold: &Fold) -> Option<Self>;

    /// The symmetries that the middles have exactly, wherever they lie.
    fn exact_folds(&self) -> Vec<Fold> {
        Vec::new()
    }

    /// The places and the values of a plan for these bounds.
    fn extent(&self) -> Extent {
        Extent::new(&[self.length()], self.interval())
    }
}
