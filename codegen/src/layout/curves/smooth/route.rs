//! The steps from a key to a place among the pieces, and from their value back to a level.
//!
//! Each step is here twice: as the lookup takes it, and in real numbers, to find the corridor. If
//! the two disagreed, the proof would fail.

use std::fmt;
use std::rc::Rc;

use super::ends::Ends;
use super::fold::Fold;
use super::frame::{Frame, Sign};
use super::join::Join;
use super::levels::{Allowed, Scale, common};
use super::measure::{Measure, Reading};
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::program::{Body, Condition, Expr, IntType, Interval, Role, real};

/// The tightest period is looked for among so many.
const MOST_COMPARED: i128 = 1 << 9;

/// A place past the middle of `sum` is taken from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    pub sum: i128,
    /// If the image is upside down, its level is taken from this.
    pub total: Option<i128>,
}

#[derive(Clone)]
pub(super) struct Route {
    pub frame: Rc<Frame>,
    pub ends: Ends,
    pub measure: Measure,
    pub fold: Fold,
    /// There are none unless every period is the same.
    pub mirrors: Vec<Mirror>,
    /// The place last loses 1 part in 2 to this power, so that fewer even pieces cover it.
    pub squeeze: Option<u32>,
    pub join: Join,
    /// The corridor is taken from these periods alone.
    pub telling_counts: Vec<i128>,
}

/// A whole lookup.
pub(super) enum Routed {
    /// The ends meet, so it needs no pieces.
    Flat(Rc<Frame>, Ends),
    Pieces(Rc<Route>, Plan),
}

impl Mirror {
    /// Moves a place out of the image, and tells whether it was there. `unmasked` has the same low
    /// bits as the place, and saves a mask between two mirrors.
    fn write(self, body: &mut Body<'_>, place: &mut Expr, unmasked: &mut Expr) -> Condition {
        body.explain(|| {
            let way: &str = if self.total.is_some() { ", upside down" } else { "" };
            format!("One half of what is left mirrors the other{way}.")
        });
        let (half, kept) = (self.sum / 2 + 1, Interval::new(0, self.sum / 2));
        if (self.sum + 1).count_ones() == 1 {
            let is_image: Condition = (&*unmasked & half).differs_from(0);
            let flipped: Expr = &*unmasked ^ IntType::unsigned(unmasked.ty.bits).interval().most;
            *unmasked = body.select("folded", is_image.clone(), flipped, &*unmasked);
            *place = &*unmasked & kept.most;
            return is_image;
        }
        let whole: Expr = body.bind("place", place.clone());
        let (is_image, image) = (whole.is_at_least(half), Expr::from(self.sum) - &whole);
        *place = body.select("folded", is_image.clone(), image.within(kept), whole.within(kept));
        *unmasked = place.clone();
        is_image
    }
}

impl Route {
    /// How many places the pieces have.
    pub fn length(&self) -> i128 {
        self.squeezed(self.folded_length() - 1) + 1
    }

    fn squeezed(&self, place: i128) -> i128 {
        place - self.squeeze.map_or(0, |bits| place >> bits)
    }

    fn folded_length(&self) -> i128 {
        self.mirrors
            .last()
            .map_or(self.fold.length(self.measure.positions()), |last| last.sum / 2 + 1)
    }

    pub fn counts(&self) -> Interval {
        self.fold.counts(self.measure.positions())
    }

    /// The value of the key at this count and this place, which is before any mirror.
    pub fn value_at(&self, count: i128, place: f64) -> f64 {
        self.measure.value_at(self.fold.position(count, place))
    }

    pub fn place_of(&self, key: i128) -> i128 {
        let (_, place) = self.fold.split(self.measure.position_of(self.frame.value_of(key)));
        let mirrored = |place: i128, mirror: &Mirror| place.min(mirror.sum - place);
        self.squeezed(
            self.mirrors.iter().fold(place as i128, mirrored).clamp(0, self.folded_length() - 1),
        )
    }

    /// What the pieces must give at a place, before their floor. `None` if no key comes there.
    pub fn band(&self, place: i128) -> Option<[f64; 2]> {
        let at = |place: i128| {
            self.telling_counts
                .iter()
                .filter_map(|&count| self.band_at(count, place))
                .reduce(common)
        };
        let Some(bits) = self.squeeze else { return at(place) };
        let unsqueezed: i128 = (place << bits) / ((1 << bits) - 1);
        let ends =
            [unsqueezed - 1, unsqueezed + 1].map(|end| end.clamp(0, self.folded_length() - 1));
        ends.into_iter().filter_map(at).reduce(common)
    }

    fn band_at(&self, count: i128, place: i128) -> Option<[f64; 2]> {
        Some(self.join.band(self.allowed(&self.mirrors, count, place)?, count))
    }

    /// The route with this join, and the counts that tell most under it: two at each end, where a
    /// period may be cut short, and those that leave the least room.
    pub fn with_join(mut self, join: Join) -> Self {
        self.join = join;
        let (Interval { least, most }, length) = (self.counts(), self.length());
        let compared: i128 = MOST_COMPARED.min(most - least).max(1);
        let tightest = |place: i128| {
            let counts = (0..=compared).map(|at| least + (most - least) * at / compared);
            let rooms = counts.filter_map(|count| {
                self.band_at(count, place).map(|[low, high]| (count, high - low))
            });
            rooms.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(count, _)| count)
        };
        let tight = [0, length / 2, length - 1].into_iter().filter_map(tightest);
        let mut counts: Vec<i128> =
            tight.chain([least, (least + 1).min(most), (most - 1).max(least), most]).collect();
        counts.sort_unstable();
        counts.dedup();
        Self { telling_counts: counts, ..self }
    }

    /// What all the keys allow that these mirrors bring to this place.
    pub fn allowed(&self, mirrors: &[Mirror], count: i128, place: i128) -> Option<Allowed> {
        let Some((last, earlier)) = mirrors.split_last() else {
            let position: f64 = self.fold.position(count, real(place));
            let [below, above] = self.measure.lost();
            let [low, high] = [below, above + self.fold.lost()]
                .map(|lost| self.measure.value_at(position + lost));
            let [first, last] =
                [self.ends.inner.least, self.ends.inner.most].map(|key| self.frame.value_of(key));
            // The place of an end may be rounded down past it.
            if self.value_at(count, real(place) + 1.0).max(high) < first || low > last {
                return None;
            }
            let allowed = |value: f64| self.frame.allowed(value.clamp(first, last));
            return allowed(low)
                .into_iter()
                .chain((high > low).then(|| allowed(high)).flatten())
                .reduce(Allowed::and);
        };
        let image: Option<Allowed> = (2 * place < last.sum)
            .then(|| self.allowed(earlier, count, last.sum - place))
            .flatten();
        let image: Option<Allowed> =
            image.map(|image| last.total.map_or(image, |total| image.taken_from(total)));
        self.allowed(earlier, count, place).into_iter().chain(image).reduce(Allowed::and)
    }

    fn write(&self, body: &mut Body<'_>, role: Role, key: &Expr, pieces: &Plan) -> Expr {
        let position: Expr = self.measure.write(body, key);
        let [count, mut place] = self.fold.write(body, &position);
        if !matches!(self.fold, Fold::None) {
            body.explain(|| "The pieces cover one period of the function.".to_owned());
        }
        let (mut turned, mut unmasked): (Vec<(Condition, i128)>, Expr) =
            (Vec::new(), place.clone());
        for mirror in &self.mirrors {
            let is_image: Condition = mirror.write(body, &mut place, &mut unmasked);
            turned.extend(mirror.total.map(|total| (is_image, total)));
        }
        place = body.bind("place", place);
        if let Some(bits) = self.squeeze {
            body.explain(|| {
                format!("The place loses one part in {}, to need fewer pieces.", 1 << bits)
            });
            let squeezed: Expr =
                (&place - (&place >> bits)).within(Interval::new(0, self.length() - 1));
            place = body.bind("squeezed", squeezed);
        }
        let on_curve: Expr = pieces.value(body, role, &[place]);
        let mut level: Expr = self.join.write(body, on_curve, &count);
        for (is_image, total) in turned.into_iter().rev() {
            level = body.bind("upright", level);
            level = body.choice(is_image, Expr::from(total) - &level, &level);
        }
        level
    }
}

impl Layout for Routed {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        match self {
            Self::Flat(frame, ends) => frame.write(body, &at[0], |body, key| {
                ends.write(body, role, key);
                0.into()
            }),
            Self::Pieces(route, pieces) => route.frame.write(body, &at[0], |body, key| {
                let inner: Expr = route.ends.write(body, role, key);
                route.write(body, role, &inner, pieces)
            }),
        }
    }
}

impl fmt::Display for Routed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Pieces(route, pieces) = self else { return formatter.write_str("flat") };
        let steps: [(bool, &str); 9] = [
            (matches!(route.frame.sign, Sign::Dropped { total: Some(_) }), "odd"),
            (route.ends.inner != route.frame.keys, "ends"),
            (matches!(route.measure.reading, Reading::Fixed { .. }), "fixed"),
            (
                matches!(route.fold, Fold::Turns { .. }),
                if route.measure.reading == Reading::Pattern { "octave" } else { "period" },
            ),
            (matches!(route.fold, Fold::Octaves(_)), "octave"),
            (!route.mirrors.is_empty(), "mirror"),
            (route.mirrors.len() > 1, "mirror"),
            (matches!(route.frame.scale, Scale::Pattern { .. }), "bits"),
            (route.squeeze.is_some(), "squeezed"),
        ];
        let taken = steps.iter().filter(|(is_taken, _)| *is_taken);
        let nested: String =
            taken.rfold(pieces.to_string(), |inner, (_, name)| format!("{name}({inner})"));
        formatter.write_str(&nested)
    }
}
