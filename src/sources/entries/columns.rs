//! Views any source's elements as rows and columns, and finds the columns that the options name.
//!
//! The columns are a struct's members, or else the array's last dimension if an option picks cells
//! out of rows:
//!
//! ```text
//! struct { int x, y; } t[5]           5 rows of 2 columns
//! int t[5][2]                         5 × 2 rows of 1 column
//! int t[5][2], --keys                 5 rows of 2 columns
//! int t[10], --keys --shape 5,2       5 rows of 2 columns
//! ```

use dabiao_codegen::builder::Scalar;

use super::{ElementMember, Elements, SourceCell};
use crate::options::{OptionWord, message};
use crate::sources::literals::listed;
use crate::sources::spec::Shape;
use crate::sources::{Error, Spec, bail};
use crate::text::{ColumnRef, Quoted};

/// Elements as rows of `width` cells. Cell `column` of row `row` is at `row * width + column`.
#[derive(Clone, Copy)]
pub(super) struct ColumnView<'a> {
    pub elements: &'a dyn Elements,
    /// The dimensions that the rows are arranged in.
    pub shape: &'a [usize],
    pub width: usize,
}

impl<'a> ColumnView<'a> {
    /// Splits the elements into rows. An array of plain numbers has one column, unless an option
    /// takes its rows apart. The error is for a shape that does not suit the options.
    pub fn of(elements: &'a dyn Elements, spec: &'a Spec) -> Result<Self, Error> {
        let members: usize = elements.members().len();
        let has_rows: bool = super::takes_rows_apart(spec) && members < 2 && !elements.are_chosen();
        let (shape, width): (&[usize], usize) = match elements.shape() {
            [outer @ .., last] if has_rows && !outer.is_empty() => (outer, *last),
            shape => (shape, members.max(1)),
        };
        let own = Self { elements, shape, width };
        let given: Self = match spec.shape.as_ref().map(|shape| &shape.0[..]) {
            Some(sizes @ &[_, width]) if spec.keys && members < 2 => {
                Self { elements, shape: &sizes[..1], width }
            }
            Some(shape) => Self { shape, ..own },
            None => own,
        };
        let own_shape: String = Shape(elements.shape().to_vec()).word();
        if let Some(shape) = spec.shape.as_ref().filter(|_| given.cells() != own.cells()) {
            bail!(
                "the array's shape is {own_shape}, which does not fill {}",
                Spec::SHAPE.of(shape.word())
            );
        }
        if (spec.keys || spec.points) && given.shape.len() > 1 {
            bail!(
                "the array's shape is {own_shape}, but keys and points need a plain list of rows"
            );
        }
        Ok(given)
    }

    pub fn rows(self) -> usize {
        self.shape.iter().product()
    }

    fn cells(self) -> usize {
        self.rows() * self.width
    }

    /// The position of each cell in a column.
    pub fn positions_in(self, column: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (column..self.cells()).step_by(self.width)
    }

    pub fn cells_in(self, column: usize) -> impl Iterator<Item = SourceCell<'a>> + use<'a> {
        self.positions_in(column).map(move |at| self.elements.cell(at))
    }

    /// The member that describes a column. In an array of plain numbers, one describes them all.
    fn member(self, column: usize) -> Option<&'a ElementMember> {
        let members: &[ElementMember] = self.elements.members();
        members.get(column).or(members.first())
    }

    /// The column's name in the source, if it has one.
    pub fn heading(self, column: usize) -> Option<&'a str> {
        self.member(column)
            .and_then(ElementMember::name)
            .filter(|_| self.elements.members().len() == self.width)
    }

    /// What a record calls the field of a column: its heading, or else its number.
    pub fn field_name(self, column: usize) -> String {
        let in_file: Option<usize> =
            self.elements.column_of(column).filter(|_| self.elements.are_chosen());
        self.heading(column)
            .map_or_else(|| format!("column{}", in_file.unwrap_or(column) + 1), str::to_owned)
    }

    /// The type that is declared for a column. The error says why it holds no numbers.
    pub fn declared_type(self, column: usize) -> Result<Option<Scalar>, Error> {
        let written: Option<Scalar> = self.elements.written_type(column, self.width);
        let scalar = self.member(column).map_or(Ok(None), |member| member.scalar);
        scalar.map(|declared| declared.or(written)).map_err(|clause| {
            Error::new(match self.heading(column).filter(|_| self.width > 1) {
                Some(name) => {
                    message!("the member `{name}` {clause}; choose others with {}", Spec::COLUMN)
                }
                None => message!("each element {clause}, so there are no numbers to pack"),
            })
        })
    }

    /// The columns of each row's first key and of its last. Without `--end-column` they are the
    /// same.
    pub fn key_columns(self, spec: &Spec) -> Result<[usize; 2], Error> {
        if self.elements.are_chosen() {
            return Ok([0, usize::from(spec.end_column.is_some())]);
        }
        let first: usize = self.find(spec.key_column.as_deref().unwrap_or("1"))?;
        Ok([first, spec.end_column.as_deref().map_or(Ok(first), |column| self.find(column))?])
    }

    /// The columns that the user has given, or else all but those that are `taken`.
    pub fn value_columns(self, spec: &Spec, taken: &[usize]) -> Result<Vec<usize>, Error> {
        if !spec.column.is_empty() && !self.elements.are_chosen() {
            return spec.column.iter().map(|column| self.find(column)).collect();
        }
        let others: Vec<usize> = (0..self.width).filter(|one| !taken.contains(one)).collect();
        if others.iter().any(|&one| self.member(one).is_some_and(|member| member.is_overlaid)) {
            let names: String = self.names();
            bail!(
                "a union has members of different types, so choose with {}: {names}",
                Spec::COLUMN
            );
        }
        Ok(others)
    }

    /// The column that a number or a name stands for. A member goes by its whole path, such as
    /// `size.width`, or by an end of it that no other has.
    fn find(self, given: &str) -> Result<usize, Error> {
        let (members, width) = (self.elements.members(), self.width);
        let name: &str = match ColumnRef::parse(given)? {
            ColumnRef::Numbered(column) if column < width => return Ok(column),
            ColumnRef::Named(name) if members.iter().any(|one| one.name().is_some()) => name,
            _ => {
                bail!("an array's columns go by their numbers, here from 1 to {width}");
            }
        };
        let matching = |test: &dyn Fn(&String) -> bool| -> Vec<usize> {
            let members = members.iter().enumerate();
            members.filter(|(_, one)| one.names.iter().any(test)).map(|(at, _)| at).collect()
        };
        let by_ending: Vec<usize> = matching(&|path| path.ends_with(&format!(".{name}")));
        match (&matching(&|path| path == name)[..], &by_ending[..]) {
            (&[only], _) | ([], &[only]) => Ok(only),
            _ => Err(Error::new(format!(
                "{} is not one of the members: {}",
                Quoted(name.as_bytes()),
                self.names()
            ))),
        }
    }

    /// The members' names, listed for a message.
    fn names(self) -> String {
        let names = self.elements.members().iter().flat_map(|member| &member.names);
        listed(names.filter(|name| !name.is_empty()).map(|name| format!("`{name}`")).collect())
    }
}
