//! Finds the arrays that a variable is, holds or refers to.
//!
//! ```text
//! const short t[9];                          t      the variable itself
//! const struct { char n; short v[9]; } s;    s.v    two bytes into it
//! static R: &[u16] = &[…];                   R      wherever its pointer says
//! ```
//!
//! Only Rust's references are followed, since a pointer in C does not say how much lies behind it.

use gimli::constants as dwarf;

use super::debug::Entry;
use super::types::{self, ArrayType, DEEPEST};

/// A variable with more members than this, at all depths, is not searched any further.
const MAX_MEMBERS: usize = 1 << 10;

/// An array that is reached through a variable.
pub(super) struct InnerArray {
    /// What follows the variable's name in the array's, such as `.v`.
    pub path: String,
    /// Where the array, or the pointer to it, lies within the variable.
    pub offset: u64,
    pub ty: ArrayType,
    pub reach: Reach,
}

/// How the bytes at an [`InnerArray`]'s offset lead to its elements.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// They are the elements.
    Direct,
    /// They are a pointer of so many bytes.
    Reference { width: u64 },
    /// The same, and the length of the first dimension lies at this offset within the variable.
    Slice { width: u64, length_at: u64 },
}

impl Reach {
    /// The bytes of the array, or of the pointer to it.
    pub fn bytes(self, array: &ArrayType) -> u64 {
        match self {
            Self::Direct => array.bytes(),
            Self::Reference { width } | Self::Slice { width, .. } => width,
        }
    }
}

/// The arrays that are reached through a variable of this type.
pub(super) fn arrays_within(ty: Entry<'_>, is_big_endian: bool) -> Vec<InnerArray> {
    let mut search = MemberSearch { found: Vec::new(), steps: 0, is_big_endian };
    search.add(ty, String::new(), 0, &[]);
    search.found
}

struct MemberSearch {
    found: Vec<InnerArray>,
    steps: usize,
    is_big_endian: bool,
}

impl MemberSearch {
    /// Adds the arrays of a value that lies at `offset`, within structs of the `outer` types.
    fn add<'a>(
        &mut self,
        ty: Entry<'a>,
        path: String,
        offset: u64,
        outer: &[Entry<'a>],
    ) -> Option<()> {
        self.steps += 1;
        (self.steps <= MAX_MEMBERS && outer.len() < DEEPEST).then_some(())?;
        if let Some((mut array, reach, at)) = self.as_array(ty, offset) {
            array.is_const |= outer.iter().copied().any(types::has_const);
            array.is_volatile |= outer.iter().copied().any(types::has_volatile);
            self.found.push(InnerArray { path, offset: at, ty: array, reach });
            return Some(());
        }
        let outer: Vec<Entry<'_>> = [outer, &[ty]].concat();
        for member in types::members(Some(types::bare(ty)).filter(|&ty| types::is_struct(ty))?)? {
            let name: String = member.name().map_or(String::new(), |name| format!(".{name}"));
            let start = types::first_bit_of(member, self.is_big_endian).map(|bit| bit / 8);
            if let Some((ty, start)) = member.ty().zip(start) {
                self.add(ty, format!("{path}{name}"), offset.checked_add(start)?, &outer);
            }
        }
        Some(())
    }

    /// The array that a value at `offset` is or refers to, and where it or its pointer lies.
    fn as_array(&self, ty: Entry<'_>, offset: u64) -> Option<(ArrayType, Reach, u64)> {
        let array_of =
            |ty: Entry<'_>, outer: &[usize]| ArrayType::of(ty, outer, self.is_big_endian);
        if let Some(array) = array_of(ty, &[]) {
            return Some((array, Reach::Direct, offset));
        }
        ty.name().filter(|name| name.starts_with("&["))?;
        if ty.tag == dwarf::DW_TAG_pointer_type {
            let reach = Reach::Reference { width: types::size_of(ty, 0)? };
            return Some((array_of(ty.ty()?, &[])?, reach, offset));
        }
        let (pointer, [pointer_at, length_at]) = types::slice_parts(ty)?;
        let reach = Reach::Slice {
            width: types::size_of(pointer, 0)?,
            length_at: offset.checked_add(length_at)?,
        };
        Some((array_of(pointer.ty()?, &[0])?, reach, offset.checked_add(pointer_at)?))
    }
}
