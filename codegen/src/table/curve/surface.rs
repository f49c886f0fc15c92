//! A table that lists no values, but has a function of two whole arguments: a formula, or a map.
//!
//! As with a [formula](super::formula) of one, it cannot be packed until it is given an error.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::Error;
use crate::layout::approximate::{LARGEST_MODELLED, LONGEST_AXIS};
use crate::program::{power_of_two, real, truncated};
use crate::table::axes::length;
use crate::table::{Axes, Table};
use crate::verify::{BilinearMap, RealSurface, Reference};

/// The most cells of a map.
pub const MAX_CELLS: usize = 1 << 16;

/// The most values that an argument of a formula may have, if the other one is not listed with it.
pub const LONGEST_FORMULA_AXIS: u128 = 1 << 16;

/// A function, and the pairs at which it is wanted.
#[derive(Clone)]
pub struct Surface {
    /// The function, which must have a finite value at each pair.
    pub function: Arc<dyn RealSurface>,
    /// The domain of each argument.
    pub axes: [RangeInclusive<i128>; 2],
    /// What each argument is called, or nothing.
    pub names: [String; 2],
}

impl Surface {
    /// The interpolation of a map, whose `cells` come row by row. Either axis may rise or fall. The
    /// arguments are all whole numbers from the first breakpoint to the last.
    pub fn of_map(axes: [Vec<f64>; 2], cells: Vec<f64>, names: [String; 2]) -> Result<Self, Error> {
        let (expected, width) = (axes[0].len().saturating_mul(axes[1].len()), axes[1].len());
        Error::check_range("the number of a map's cells", expected as u128, 0, MAX_CELLS as u128)?;
        if cells.len() != expected {
            return Err(Error::Length { expected, found: cells.len() });
        }
        if let Some(at) =
            cells.iter().position(|cell| !(0.0..=LARGEST_MODELLED as f64).contains(&cell.abs()))
        {
            let at: String = format!("{}, {}", axes[0][at / width], axes[1][at % width]);
            return Err(Error::Cell { at });
        }
        let given = BilinearMap { axes, cells };
        let mut places: [Vec<usize>; 2] = [0, 1].map(|axis| distinct_places(&given, axis));
        let domains = [domain_of(&given, 0, &places[0])?, domain_of(&given, 1, &places[1])?];
        for (places, breakpoints) in places.iter_mut().zip(&given.axes) {
            places.sort_by(|&one, &other| breakpoints[one].total_cmp(&breakpoints[other]));
        }
        let in_row = |&row: &usize| Vec::from_iter(places[1].iter().map(|&at| given.cell(row, at)));
        let rising = BilinearMap {
            axes: [0, 1].map(|axis| places[axis].iter().map(|&at| given.axes[axis][at]).collect()),
            cells: places[0].iter().flat_map(in_row).collect(),
        };
        Ok(Self { function: Arc::new(rising), axes: domains, names })
    }

    /// The number of pairs.
    pub fn count(&self) -> u128 {
        self.axes.iter().map(length).product()
    }

    /// Pairs with their values, in row-major order: all of them, or else about `most` from all over.
    pub fn samples(&self, most: usize) -> impl Iterator<Item = ([i128; 2], f64)> {
        let ([rows, columns], count) = (&self.axes, self.count());
        // Steps with a factor in common with the length of a row would miss some columns.
        let step: u128 = (count.div_ceil(most as u128)..)
            .find(|&step| (2..=step).all(|factor| step % factor + length(columns) % factor > 0))
            .unwrap_or(1);
        (0..count).step_by(step as usize).map(move |place| {
            let pair = [
                rows.start() + (place / length(columns)) as i128,
                columns.start() + (place % length(columns)) as i128,
            ];
            (pair, self.function.at(pair.map(real)))
        })
    }
}

/// The places on an axis, less any that repeats the one before it with all its cells. An engine's
/// controller has maps of a fixed size, so tuners fill up their spare rows in that way.
fn distinct_places(map: &BilinearMap, axis: usize) -> Vec<usize> {
    let cell = |own: usize, other: usize| match axis {
        0 => map.cell(own, other),
        _ => map.cell(other, own),
    };
    let mut places: Vec<usize> = (0..map.axes[axis].len()).collect();
    places.dedup_by(|&mut own, &mut before| {
        map.axes[axis][own] == map.axes[axis][before]
            && (0..map.axes[1 - axis].len()).all(|other| cell(own, other) == cell(before, other))
    });
    places
}

/// The whole numbers that the breakpoints at these places span. The error names the first that cannot
/// be a breakpoint.
fn domain_of(
    map: &BilinearMap,
    axis: usize,
    places: &[usize],
) -> Result<RangeInclusive<i128>, Error> {
    let breakpoints: Vec<f64> = places.iter().map(|&at| map.axes[axis][at]).collect();
    let refuse = |at: usize, reason: String| {
        Err(Error::Axis { axis, place: places.get(at).copied().unwrap_or(0), reason })
    };
    let [first, .., last] = breakpoints[..] else {
        return refuse(0, "needs at least two different breakpoints".to_owned());
    };
    if let Some(at) =
        breakpoints.iter().position(|one| !(0.0..power_of_two(31)).contains(&one.abs()))
    {
        return refuse(
            at,
            format!("has {}, but a breakpoint must be within 2^31 of zero", breakpoints[at]),
        );
    }
    let direction: f64 = if first > breakpoints[1] { -1.0 } else { 1.0 };
    if let Some(at) =
        breakpoints.windows(2).position(|two| (two[1] - two[0]) * direction < power_of_two(-20))
    {
        let (before, own) = (breakpoints[at], breakpoints[at + 1]);
        let reason: String = match own == before {
            true => format!("has {own} twice, with different cells"),
            false => {
                format!("has {own} after {before}, but its breakpoints must only rise or only fall")
            }
        };
        return refuse(at + 1, reason);
    }
    let domain: RangeInclusive<i128> =
        truncated(first.min(last).ceil())..=truncated(first.max(last).floor());
    match length(&domain) {
        ..2 => refuse(
            0,
            format!("runs from {first} to {last}, but the lookup takes whole numbers: scale it up"),
        ),
        count if count > LONGEST_AXIS => refuse(
            0,
            format!(
                "runs from {first} to {last}, which is more than 2^20 whole numbers: scale it down"
            ),
        ),
        _ => Ok(domain),
    }
}

impl Table {
    /// Takes a map with two uneven axes, such as an engine's. The table follows the bilinear
    /// interpolation of its cells, and needs [`Table::within`].
    ///
    /// The lookup takes a whole number on the rows' axis, and then one on the columns'. The
    /// breakpoints of each axis may rise or fall.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let cells = [[40, 45, 50], [55, 62, 70]];
    /// let map = Table::from_grid("ve", &[30, 60], &[1000, 2000, 4000], &cells)?;
    /// let lookup = map.within(Tolerance::units(1.0))?.pack()?;
    /// assert!((56..=57).contains(&lookup.get(&[45, 3000]).unwrap()[0]));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name is no identifier, an axis is out of order or spans more than 2^20 whole numbers,
    /// or the cells do not fill the axes. A map may have 65,536 cells, each within 2^40 of zero.
    pub fn from_grid<Cell: Copy + Into<f64>>(
        name: &str,
        rows: &[impl Copy + Into<f64>],
        columns: &[impl Copy + Into<f64>],
        cells: &[impl AsRef<[Cell]>],
    ) -> Result<Self, Error> {
        if let Some(row) = cells.iter().find(|row| row.as_ref().len() != columns.len()) {
            return Err(Error::Length { expected: columns.len(), found: row.as_ref().len() });
        }
        let axes = [
            rows.iter().map(|&one| one.into()).collect(),
            columns.iter().map(|&one| one.into()).collect(),
        ];
        let cells = cells.iter().flat_map(|row| row.as_ref().iter().map(|&cell| cell.into()));
        Self::of_surface(name, &Surface::of_map(axes, cells.collect(), Default::default())?)
    }

    pub(in crate::table) fn of_surface(name: &str, surface: &Surface) -> Result<Self, Error> {
        let is_map: bool = surface.function.as_map().is_some();
        for axis in surface.axes.iter().filter(|_| !is_map) {
            Error::check_range(
                "the number of values of one of two arguments",
                length(axis),
                1,
                LONGEST_FORMULA_AXIS,
            )?;
        }
        let axes = Axes {
            names: Some(Arc::new(surface.names.clone())),
            has_breakpoints: is_map,
            ..Axes::wide(&surface.axes)?
        };
        Self::of_function(name, axes, Reference::Surface(surface.function.clone()))
    }
}
