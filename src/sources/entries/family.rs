//! Reads one or several named arrays as one list, for `--array`.
//!
//! Several are a *family*. Their elements are laid end to end, each array in row-major order, and
//! are then read as any list is. The table keeps their names and shapes, so that it can give each a
//! pointer, and store once what they have in common.

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::{NamedArray, Points, Scalar};

use super::{ElementMember, Elements, SourceCell};
use crate::options::{Message, message};
use crate::sources::{Error, Loaded, NoteHandler, Place, Spec, bail};
use crate::text::Quoted;

/// The elements of several arrays, one after another.
struct Concatenation<'a> {
    arrays: &'a [&'a dyn Elements],
    names: &'a [String],
    /// The position just past each array's last cell.
    ends: Vec<usize>,
    shape: [usize; 1],
}

/// Makes a table of the arrays that the spec names, or of the only one.
pub(in crate::sources) fn load_arrays(
    arrays: &[&dyn Elements],
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    let mut loaded: Loaded = match arrays {
        &[cells, rows, columns] if spec.grid => {
            return super::grid::load_arrays([cells, rows, columns], spec, on_note);
        }
        [only] => super::load(*only, spec, on_note)?,
        _ => super::load(&Concatenation::of(arrays, spec)?, spec, on_note)?,
    };
    let shapes: Vec<Vec<usize>> = match (&loaded.builder.points, arrays) {
        // An option may have given it another shape than its own.
        (Points::Grid(axes), [_]) => vec![axes.iter().map(|axis| axis.clone().count()).collect()],
        (Points::Grid(_), _) => arrays.iter().map(|array| array.shape().to_vec()).collect(),
        _ => Vec::new(),
    };
    let named = |(spelling, shape): (&String, Vec<usize>)| NamedArray {
        name: bare_name(spelling).to_owned(),
        shape,
    };
    loaded.builder.arrays = spec.array.iter().zip(shapes).map(named).collect();
    Ok(loaded)
}

/// An array's name, without what tells it from its namesakes: `t` for `font.c::t`, `t:12` or `t#2`.
pub(super) fn bare_name(spelling: &str) -> &str {
    let last: &str = spelling.rsplit("::").next().unwrap_or(spelling);
    last.split([':', '#']).next().unwrap_or(last)
}

impl<'a> Concatenation<'a> {
    /// The error is for arrays that one function could not read.
    fn of(arrays: &'a [&'a dyn Elements], spec: &'a Spec) -> Result<Self, Error> {
        let width: usize = arrays[0].members().len().max(1);
        let form = |array: &dyn Elements| {
            let members = array.members().iter().map(|one| (one.names.clone(), one.scalar));
            (members.collect::<Vec<_>>(), array.written_type(0, width))
        };
        let (mut ends, mut count) = (Vec::<usize>::new(), 0);
        for (&array, name) in arrays.iter().zip(&spec.array) {
            let [name, first] = [name, &spec.array[0]].map(|name| Quoted(name.as_bytes()));
            if form(array) != form(arrays[0]) {
                bail!(
                    "{name} has another type than {first}, so no one pointer can walk both; \
                    pack them apart"
                );
            }
            let length: usize = array.shape().iter().product();
            if length == 0 {
                bail!("{name} is empty, so there is nothing to point to");
            }
            count += length;
            ends.push(count * width);
        }
        if count > MAX_ENTRIES {
            bail!("the arrays together pass the limit of {MAX_ENTRIES} entries");
        }
        Ok(Self { arrays, names: &spec.array, ends, shape: [count] })
    }

    /// The number of the array that has a cell, and the cell's position there.
    fn locate(&self, at: usize) -> (usize, usize) {
        let number: usize = self.ends.partition_point(|&end| end <= at);
        (number, at - number.checked_sub(1).map_or(0, |before| self.ends[before]))
    }
}

impl Elements for Concatenation<'_> {
    fn shape(&self) -> &[usize] {
        &self.shape
    }

    fn members(&self) -> &[ElementMember] {
        self.arrays[0].members()
    }

    fn cell(&self, at: usize) -> SourceCell<'_> {
        let (number, at) = self.locate(at);
        self.arrays[number].cell(at)
    }

    fn place(&self, at: usize) -> Place {
        let (number, at) = self.locate(at);
        self.arrays[number].place(at)
    }

    fn refuse(&self, at: usize, reason: Message) -> Error {
        let (number, at) = self.locate(at);
        let name = Quoted(self.names[number].as_bytes());
        self.arrays[number].refuse(at, message!("in {name}, {}", reason))
    }

    fn written_type(&self, column: usize, columns: usize) -> Option<Scalar> {
        self.arrays[0].written_type(column, columns)
    }

    fn number_of(&self, label: &str) -> Option<i128> {
        self.arrays.iter().find_map(|array| array.number_of(label))
    }
}
