//! Finds the array that `--array` names, and the shortest name that finds each array.
//!
//! Several arrays of an image may have one name, so each has further spellings. A `table` on line
//! 12 of `font.c`, within the function `draw`, answers to:
//!
//! ```text
//! table    draw::table    font.c::draw::table    table:12    table#1
//! ```

use super::super::literals::listed;
use super::{ArrayVariable, BUILD_WITH_DEBUG, Image};
use crate::options::message;
use crate::sources::{Error, Spec, bail};
use crate::text::Quoted;

impl<'a> Image<'a> {
    /// The arrays that a spec names, each as by [`Image::choose`].
    pub fn choose_all(
        &self,
        spec: &Spec,
        own_file: Option<&str>,
    ) -> Result<Vec<&ArrayVariable<'a>>, Error> {
        spec.wanted_arrays().into_iter().map(|wanted| self.choose(wanted, own_file)).collect()
    }

    /// The array that `wanted` names. Without a name it is the only array, or the only one that
    /// `own_file` declares. The error says which there are.
    pub fn choose(
        &self,
        wanted: Option<&str>,
        own_file: Option<&str>,
    ) -> Result<&ArrayVariable<'a>, Error> {
        let is_own = |one: &ArrayVariable<'a>| Some(&*one.file) == own_file;
        let own: Vec<&ArrayVariable<'a>> = self.select(is_own);
        let all: Vec<&ArrayVariable<'a>> = [own.clone(), self.select(|one| !is_own(one))].concat();
        let is_meant = |&(name, _): &(&str, u64)| wanted.map_or(all.is_empty(), |one| one == name);
        let named: Vec<&ArrayVariable<'a>> = wanted.map_or(Vec::new(), |wanted| self.named(wanted));
        let may_lack_debug: bool = named.is_empty() && own_file.is_none();
        if let Some((name, _)) = self.undescribed.iter().find(|one| may_lack_debug && is_meant(one))
        {
            let name = Quoted(name.as_bytes());
            bail!("{name} has no debug information; {BUILD_WITH_DEBUG}");
        }
        let Some(wanted) = wanted.map(|wanted| Quoted(wanted.as_bytes())) else {
            return match (only_one(&own).or_else(|| only_one(&all)), &all[..]) {
                (Some(only), _) => Ok(only),
                (_, []) => Err(Error::new("it has no array")),
                _ => Err(message!(
                    "choose one of its arrays with {}: {}",
                    Spec::ARRAY,
                    self.list(&all)
                )
                .into()),
            };
        };
        match &named[..] {
            [only] => Ok(only),
            [] if all.is_empty() => Err(message!("it has no array {wanted}, nor any other").into()),
            [] => Err(message!("it has no array {wanted}, but has {}", self.list(&all)).into()),
            several => {
                Err(message!("choose one {wanted} with {}: {}", Spec::ARRAY, self.list(several))
                    .into())
            }
        }
    }

    /// The shortest text by which `--array` finds just this array.
    pub fn spelling_of(&self, variable: &ArrayVariable<'a>) -> String {
        let is_clear =
            |text: &String| matches!(self.named(text)[..], [only] if std::ptr::eq(only, variable));
        let spellings: Vec<String> = self.spellings(variable);
        spellings.into_iter().find(is_clear).unwrap_or_else(|| variable.path())
    }

    fn select(&self, is_wanted: impl Fn(&ArrayVariable<'a>) -> bool) -> Vec<&ArrayVariable<'a>> {
        self.variables.iter().filter(|one| is_wanted(one)).collect()
    }

    /// The best matches for a name. An array that is in the file goes before one that is left out,
    /// and a whole path before the end of one.
    fn named(&self, wanted: &str) -> Vec<&ArrayVariable<'a>> {
        let mut all: Vec<&ArrayVariable<'a>> = self.select(|one| {
            wanted.contains(&one.name) && self.spellings(one).iter().any(|text| text == wanted)
        });
        let rank = |one: &&ArrayVariable<'a>| (one.is_left_out(), one.path() != wanted);
        let best: Option<(bool, bool)> = all.iter().map(rank).min();
        all.retain(|one| Some(rank(one)) == best);
        all
    }

    /// All the names of an array, in the order of preference. The last counts among its namesakes,
    /// so it is always unique.
    fn spellings(&self, variable: &ArrayVariable<'a>) -> Vec<String> {
        let name: &str = &variable.name;
        let mut all: Vec<String> = vec![name.to_owned()];
        for scope in variable.scopes.iter().rev().chain([&variable.unit]) {
            all.push(format!("{scope}::{}", all[all.len() - 1]));
        }
        let namesakes = self.variables.iter().filter(|other| other.name == name);
        let earlier: usize = namesakes.take_while(|&other| !std::ptr::eq(other, variable)).count();
        all.extend([format!("{name}:{}", variable.line), format!("{name}#{}", earlier + 1)]);
        all
    }

    /// The arrays, listed for a message.
    fn list(&self, arrays: &[&ArrayVariable<'a>]) -> String {
        listed(arrays.iter().map(|one| format!("`{}`", self.spelling_of(one))).collect())
    }
}

/// The one array among some, if there is just one. An array within a struct counts only where there
/// is no other.
fn only_one<'image, 'a>(some: &[&'image ArrayVariable<'a>]) -> Option<&'image ArrayVariable<'a>> {
    let whole: Vec<&ArrayVariable<'a>> =
        some.iter().copied().filter(|one| !one.is_member).collect();
    match (&whole[..], some) {
        (&[only], _) | (_, &[only]) => Some(only),
        _ => None,
    }
}
