//! An array as rows: its columns are a struct's members, or else its last dimension.

use dabiao_codegen::builder::Scalar;

use super::super::literals::Item;
use super::elements::{Elements, Member};
use crate::text::{Column, Quoted};

#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    pub elements: &'a dyn Elements,
    /// The shape of the rows.
    pub shape: &'a [usize],
    pub width: usize,
}

impl<'a> Columns<'a> {
    /// Unless `wants_rows`, an array of plain numbers has one column.
    pub fn of(elements: &'a dyn Elements, wants_rows: bool) -> Self {
        let (shape, width): (&[usize], usize) = match (elements.shape(), elements.members().len()) {
            (shape, members @ 2..) => (shape, members),
            ([outer @ .., last], _) if wants_rows && !outer.is_empty() => (outer, *last),
            (shape, _) => (shape, 1),
        };
        Self { elements, shape, width }
    }

    pub fn rows(self) -> usize {
        self.shape.iter().product()
    }

    /// The position of each number in a column.
    pub fn down(self, column: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (column..self.rows() * self.width).step_by(self.width)
    }

    pub fn items(self, column: usize) -> impl Iterator<Item = Item> + use<'a> {
        self.down(column).map(move |at| self.elements.item(at))
    }

    fn member(self, column: usize) -> Option<&'a Member> {
        let members: &[Member] = self.elements.members();
        members.get(column).or(members.first())
    }

    pub fn heading(self, column: usize) -> Option<String> {
        (self.elements.members().len() > 1)
            .then(|| self.elements.members()[column].names[0].clone())
    }

    /// The type that is declared for a column. The error says why it holds no numbers.
    pub fn declared(self, column: usize) -> Result<Option<Scalar>, String> {
        let written: Option<Scalar> = self.elements.written_type(column, self.width);
        let scalar = self.member(column).map_or(Ok(written), |member| member.scalar);
        scalar.map_err(|clause| match self.heading(column) {
            Some(name) => format!("the member `{name}` {clause}; choose others with --column"),
            None => format!("each element {clause}, so there are no numbers to pack"),
        })
    }

    /// The columns that the user has given, or else all but those that are `taken`.
    pub fn chosen(self, given: &[String], taken: &[usize]) -> Result<Vec<usize>, String> {
        if !given.is_empty() {
            return given.iter().map(|column| self.find(column)).collect();
        }
        let others: Vec<usize> = (0..self.width).filter(|one| !taken.contains(one)).collect();
        let is_overlaid = |&one: &usize| self.member(one).is_some_and(|member| member.is_overlaid);
        if others.iter().any(is_overlaid) {
            return Err(format!(
                "a union has members of different types, so choose with --column: {}",
                self.headings()
            ));
        }
        Ok(others)
    }

    /// A member goes by its whole path, or by an end of it that no other has.
    pub fn find(self, given: &str) -> Result<usize, String> {
        let name: &str = match Column::parse(given)? {
            Column::Numbered(column) if column < self.width => return Ok(column),
            Column::Named(name) if self.elements.members().iter().any(has_name) => name,
            _ => {
                let width: usize = self.width;
                return Err(format!(
                    "an array's columns go by their numbers, here from 1 to {width}"
                ));
            }
        };
        let matching = |test: &dyn Fn(&String) -> bool| -> Vec<usize> {
            let members = self.elements.members().iter().enumerate();
            members.filter(|(_, one)| one.names.iter().any(test)).map(|(at, _)| at).collect()
        };
        let by_ending: Vec<usize> = matching(&|path| path.ends_with(&format!(".{name}")));
        match (&matching(&|path| path == name)[..], &by_ending[..]) {
            (&[only], _) | ([], &[only]) => Ok(only),
            _ => Err(format!(
                "{} is not one of the members: {}",
                Quoted(name.as_bytes()),
                self.headings()
            )),
        }
    }

    fn headings(self) -> String {
        let names = self.elements.members().iter().flat_map(|member| &member.names);
        super::super::literals::listed(names.map(|name| format!("`{name}`")).collect())
    }
}

fn has_name(member: &Member) -> bool {
    !member.names[0].is_empty()
}
