//! A map with two uneven axes, as `--grid` reads it. It comes in three forms:
//!
//! ```text
//! with its axes around it      a row for each cell      three arrays
//!
//! load/rpm  1000  2000         load   rpm   ve          loads[]  = {30, 60}
//!       30    40    45           30  1000   40          speeds[] = {1000, 2000}
//!       60    55    62           30  2000   45          ve[2][2] = {{40, 45}, {55, 62}}
//!                                …
//! ```
//!
//! Each form says where its breakpoints and cells are, and [`MapReader`] makes numbers of them.
//! [`bordered`](super::bordered) finds those places in the first form.

use std::collections::BTreeMap;

use dabiao_codegen::builder::{MAX_CELLS, Points, Scalar, Surface};
use num::{BigRational, ToPrimitive};

use super::bordered::BorderedGrid;
use super::columns::ColumnView;
use super::decimals::DecimalReader;
use super::{Elements, FieldReaders, Site};
use crate::options::{Message, OptionWord, message};
use crate::sources::exact::Factor;
use crate::sources::spec::Shape;
use crate::sources::{Error, Loaded, NoteHandler, Spec, bail};
use crate::text::Quoted;

/// The number of the cells among a map's three kinds of number. The two axes come before.
const CELLS: usize = 2;

/// A position among some elements.
type MapSite<'a> = (&'a dyn Elements, usize);

/// Scales a map's numbers, and makes the table.
struct MapReader<'a> {
    spec: &'a Spec,
    decimals: DecimalReader,
    factors: [Factor; 3],
    on_note: NoteHandler<'a>,
}

/// The map in one file or array: with its axes around it, or with a row for each cell.
pub(super) fn load(
    elements: &dyn Elements,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let mut reader = MapReader::new(spec, on_note);
    if !spec.column.is_empty() {
        return reader.of_rows(ColumnView::of(elements, spec)?);
    }
    let BorderedGrid { axes, cells } = BorderedGrid::of(elements, on_note)?;
    let sites = |positions: &[usize]| {
        positions.iter().map(|&at| (elements, at)).collect::<Vec<MapSite<'_>>>()
    };
    let axes: [Vec<MapSite<'_>>; 2] = [sites(&axes[0]), sites(&axes[1])];
    let breakpoints: [Vec<f64>; 2] = [reader.numbers(&axes[0], 0)?, reader.numbers(&axes[1], 1)?];
    let cells: Vec<f64> = reader.numbers(&sites(&cells), CELLS)?;
    // Its axes share the type of an array, so that says nothing of the results.
    reader.finish((axes, breakpoints), cells, Default::default(), None)
}

/// The map whose cells are the first of three arrays, and whose axes are the other two.
pub(super) fn load_arrays(
    arrays: [&dyn Elements; 3],
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let names: [String; 2] =
        [0, 1].map(|axis| super::family::bare_name(&spec.axes[axis]).to_owned());
    if arrays.iter().any(|array| array.members().len() > 1) {
        bail!("a map's arrays must hold plain numbers, and not structs");
    }
    let [cells, rows, columns] = arrays.map(|array| {
        (0..array.shape().iter().product()).map(|at| (array, at)).collect::<Vec<MapSite<'_>>>()
    });
    let (shape, [of_rows, of_columns]) =
        (arrays[0].shape(), names.each_ref().map(|name| Quoted(name.as_bytes())));
    if shape != [rows.len(), columns.len()] && shape != [rows.len() * columns.len()] {
        let (shape, down, across) = (Shape(shape.to_vec()).word(), rows.len(), columns.len());
        bail!(
            "the cells' shape is {shape}, but {of_rows} has {down} breakpoints and {of_columns} has {across}; {} takes the rows' axis first",
            Spec::AXES
        );
    }
    let mut reader = MapReader::new(spec, on_note);
    let breakpoints: [Vec<f64>; 2] = [reader.numbers(&rows, 0)?, reader.numbers(&columns, 1)?];
    let cells: Vec<f64> = reader.numbers(&cells, CELLS)?;
    let declared: Option<Scalar> =
        ColumnView { elements: arrays[0], shape, width: 1 }.declared_type(0)?;
    reader.finish(([rows, columns], breakpoints), cells, names, declared)
}

impl<'a> MapReader<'a> {
    fn new(spec: &'a Spec, on_note: NoteHandler<'a>) -> Self {
        let factors: [Factor; 3] =
            [0, 1, CELLS].map(|at| spec.scale.get(at).cloned().unwrap_or_default());
        Self { spec, decimals: DecimalReader::new(spec), factors, on_note }
    }

    /// The numbers of one kind, times their factor.
    fn numbers(&mut self, sites: &[MapSite<'_>], kind: usize) -> Result<Vec<f64>, Error> {
        if sites.len() > MAX_CELLS {
            bail!("the map has more cells than the limit of {MAX_CELLS}");
        }
        let number = |&(elements, at): &MapSite<'_>| {
            let what = || {
                if kind == CELLS {
                    Site::Among(elements, at).name()
                } else {
                    Message::from("the breakpoint")
                }
            };
            let number: BigRational = self.decimals.finite(elements, at, kind, what)?;
            Ok(self.factors[kind].times(&number).reduced().to_f64().unwrap_or(f64::INFINITY))
        };
        sites.iter().map(number).collect()
    }

    /// The map that has a row for each cell, in any order.
    fn of_rows(mut self, view: ColumnView<'_>) -> Result<Loaded, Error> {
        let columns: Vec<usize> = view.value_columns(self.spec, &[])?;
        let sites = [0, 1, CELLS].map(|kind| {
            Vec::from_iter(view.positions_in(columns[kind]).map(|at| (view.elements, at)))
        });
        let [xs, ys, values] = [
            self.numbers(&sites[0], 0)?,
            self.numbers(&sites[1], 1)?,
            self.numbers(&sites[CELLS], CELLS)?,
        ];
        let names: [String; 2] =
            [0, 1].map(|axis| view.heading(columns[axis]).unwrap_or_default().to_owned());
        let show = |[x, y]: [f64; 2]| match &names {
            [of_x, of_y] if !of_x.is_empty() => {
                format!("{} = {x}, {} = {y}", Quoted(of_x.as_bytes()), Quoted(of_y.as_bytes()))
            }
            _ => format!("{x}, {y}"),
        };

        // Each axis has the first row of each of its breakpoints, in rising order.
        let firsts: [Vec<usize>; 2] = [&xs, &ys].map(|numbers| {
            let mut rows: Vec<usize> = (0..numbers.len()).collect();
            rows.sort_by(|&one, &other| numbers[one].total_cmp(&numbers[other]));
            rows.dedup_by(|one, other| numbers[*one] == numbers[*other]);
            rows
        });
        let breakpoints: [Vec<f64>; 2] =
            [0, 1].map(|axis| firsts[axis].iter().map(|&row| [&xs, &ys][axis][row]).collect());
        let mut rows_of_cells: BTreeMap<[usize; 2], usize> = BTreeMap::new();
        for (row, pair) in xs.iter().zip(&ys).map(|(&x, &y)| [x, y]).enumerate() {
            let cell: [usize; 2] =
                [0, 1].map(|axis| breakpoints[axis].partition_point(|&one| one < pair[axis]));
            let earlier: usize = *rows_of_cells.entry(cell).or_insert(row);
            if values[earlier] != values[row] {
                let (pair, place) = (show(pair), view.elements.place(sites[CELLS][earlier].1));
                return Err(view.elements.refuse(
                    sites[CELLS][row].1,
                    message!(
                        "the cell at {pair} has another value on {place}; give each cell once"
                    ),
                ));
            }
        }
        let all = (0..breakpoints[0].len())
            .flat_map(|row| (0..breakpoints[1].len()).map(move |column| [row, column]));
        let value = |cell @ [row, column]: [usize; 2]| {
            let lacking = || {
                format!(
                    "no row has the cell at {}, but a map needs one for each pair of breakpoints",
                    show([breakpoints[0][row], breakpoints[1][column]])
                )
            };
            rows_of_cells.get(&cell).map(|&row| values[row]).ok_or_else(|| Error::new(lacking()))
        };
        let cells: Vec<f64> = all.map(value).collect::<Result<_, _>>()?;
        let axes = [0, 1].map(|axis| firsts[axis].iter().map(|&row| sites[axis][row]).collect());
        self.finish((axes, breakpoints), cells, names, view.declared_type(columns[CELLS])?)
    }

    /// Checks the map, and makes its table. `sites` are where its breakpoints were read.
    fn finish(
        self,
        (sites, breakpoints): ([Vec<MapSite<'_>>; 2], [Vec<f64>; 2]),
        cells: Vec<f64>,
        names: [String; 2],
        declared: Option<Scalar>,
    ) -> Result<Loaded, Error> {
        let expects_commas: bool =
            sites[0].first().is_some_and(|(elements, _)| elements.expects_decimal_commas());
        self.decimals.settle(expects_commas, self.on_note)?;
        let surface = Surface::of_map(breakpoints, cells, names).map_err(|error| match &error {
            dabiao_codegen::Error::Axis { axis, place, .. } if *place < sites[*axis].len() => {
                let (elements, at) = sites[*axis][*place];
                elements.refuse(at, error.to_string().into())
            }
            _ => error.into(),
        })?;
        // The cells are scaled already. The field needs the factor only for a default, and to choose its type.
        let of_result = Spec {
            scale: Vec::from_iter(self.spec.scale.get(CELLS).cloned()),
            ..self.spec.clone()
        };
        let mut fields = FieldReaders::new(&of_result, &[None])?;
        declared.into_iter().for_each(|scalar| fields.declare(0, scalar));
        fields.finish(Points::Surface(surface))
    }
}
