//! Finds the axes and the cells of a map that is written with its axes around it.
//!
//! Each line is some words, and then its numbers. The line of the columns' axis has one number fewer than
//! the rows, which start with their own breakpoints. So all of these are read alike:
//!
//! ```text
//! load/rpm,1000,2000       [Table3D]        60  55  62       ,,RPM
//! 30,40,45                 1000  2000       30  40  45       ,,1000,2000
//! 60,55,62                 30  40  45           1000  2000   kPa,30,40,45
//!                          60  55  62                        ,60,55,62
//! ```
//!
//! If no line is shorter, the first has a number in its corner, which means nothing.

use super::{Elements, SourceCell};
use crate::options::message;
use crate::sources::{Error, NoteHandler, Spec, bail};
use crate::text::{Quoted, number};

/// The positions of a map's numbers among its elements.
pub(super) struct BorderedGrid {
    /// The breakpoints of the rows, and those of the columns.
    pub axes: [Vec<usize>; 2],
    /// Row by row.
    pub cells: Vec<usize>,
}

impl BorderedGrid {
    pub fn of(elements: &dyn Elements, on_note: NoteHandler<'_>) -> Result<Self, Error> {
        let text = |at: usize| Quoted(&elements.cell(at).text()).to_string();
        let mut lines: Vec<Vec<usize>> = Vec::new();
        for line in lines_of(elements)? {
            let start: usize = line
                .iter()
                .position(|&at| is_meant_as_number(&elements.cell(at)))
                .unwrap_or(line.len());
            let numbers: usize =
                line.iter().filter(|&&at| is_meant_as_number(&elements.cell(at))).count();
            match line.iter().find(|&&at| !elements.cell(at).is_empty()) {
                None => {}
                // A title may have a number among its words. A name of an axis may stand anywhere.
                Some(&first)
                    if numbers == 0
                        || (numbers == 1 && lines.is_empty() && first != line[start]) =>
                {
                    on_note(
                        elements.place(first).say(message!("skipped {} as a title", text(first))),
                    );
                }
                Some(_) => lines.push(line[start..].to_vec()),
            }
        }
        let [first, second, .., last] = &lines[..] else {
            bail!(
                "a map needs a line for its columns' axis, and at least two rows; if each row is one cell, give {} three times",
                Spec::COLUMN
            );
        };
        if let [alone] = second[..] {
            let reason = message!(
                "{} is the only number on its line, but a map's row has a breakpoint and then its cells",
                text(alone)
            );
            return Err(elements.refuse(alone, reason));
        }
        let is_below: bool = first.len() == second.len()
            && last.len() + 1 == first.len()
            && elements.column_of(last[0]) != Some(0);
        let has_corner: bool = first.len() == second.len() && !is_below;
        let mut columns: Vec<usize> =
            if is_below { lines.remove(lines.len() - 1) } else { lines.remove(0) };
        if let Some(corner) =
            has_corner.then(|| columns.remove(0)).filter(|&at| *elements.cell(at).text() != *b"0")
        {
            on_note(elements.place(corner).say(message!(
                "took {} for the corner, and the rest of its line for the columns' axis",
                text(corner)
            )));
        }

        for row in &lines {
            let (breakpoint, count, expected) = (text(row[0]), row.len() - 1, columns.len());
            let is_lacking = |&column: &usize| {
                row.get(column + 1).is_none_or(|&at| elements.cell(at).is_empty())
            };
            let reason = match (0..expected).find(is_lacking) {
                // Without its empty cells, a line does not show which one it lacks.
                Some(column) if count >= expected => {
                    message!("the row of {breakpoint} lacks its cell for {}", text(columns[column]))
                }
                _ if count != expected => {
                    let place = elements.place(columns[0]);
                    // A mistyped first breakpoint is taken for a label, so the message shows where the axis starts.
                    let first: String = text(columns[0]);
                    // Blanks before a line are lost, so an axis below looks like a short row.
                    let may_be_axis: bool =
                        has_corner && count + 1 == expected && Some(row) == lines.last();
                    let advice: &str = if may_be_axis {
                        "; if this line is that axis, put its name before it"
                    } else {
                        ""
                    };
                    message!(
                        "the row of {breakpoint} has {count} cells, but the columns' axis on {place} has {expected} breakpoints, from {first} on{advice}"
                    )
                }
                _ => continue,
            };
            return Err(elements.refuse(row[0], reason));
        }
        let cells: Vec<usize> = lines.iter().flat_map(|row| row[1..].iter().copied()).collect();
        Ok(Self { axes: [lines.iter().map(|row| row[0]).collect(), columns], cells })
    }
}

/// The positions of the cells on each line of a file, or in each row of an array.
fn lines_of(elements: &dyn Elements) -> Result<Vec<Vec<usize>>, Error> {
    let all: Vec<usize> = (0..elements.shape().iter().product()).collect();
    Ok(match elements.shape() {
        _ if elements.column_of(0).is_some() => {
            all.chunk_by(|_, &next| elements.column_of(next) != Some(0)).map(Vec::from).collect()
        }
        &[_, width] if elements.members().len() < 2 => {
            all.chunks(width.max(1)).map(Vec::from).collect()
        }
        _ => bail!(
            "a map in an array needs {} for its breakpoints, or {} three times if each row is one cell",
            Spec::AXES,
            Spec::COLUMN
        ),
    })
}

/// Whether a cell is meant as a number. One that is mistyped is then refused, and not taken for a label.
fn is_meant_as_number(cell: &SourceCell<'_>) -> bool {
    match cell {
        SourceCell::Number(number) => number.exact().is_some(),
        SourceCell::Text(text) => number::starts_as_number(text),
        SourceCell::Word(_) | SourceCell::Missing => false,
    }
}
