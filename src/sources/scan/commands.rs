//! Writes the `pack` command for each offer.
//!
//! Once its lookup is in use, an array is no longer in the image, so a command that read the image
//! would work only once. It therefore reads the source file that declares the array, if that can be
//! read without a compiler and gives just the image's values. Otherwise it reads a copy of the
//! image. The copy's name has a hash of its bytes, so that none from another build is taken for it.

use std::any::Any;
use std::collections::BTreeSet;
use std::fs::File;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::{env, fmt, io};

use dabiao_codegen::Name;
use dabiao_codegen::builder::{Builder, Column, ColumnNumbers, Points, shell_word};

use super::families::series_of;
use super::in_parallel;
use super::offers::PricedArrays;
use crate::options::OptionSet;
use crate::sources::object::{ArrayVariable, Image};
use crate::sources::spec::ResultType;
use crate::sources::{self, FrontEnd, Remark, Source, Spec, Stream};

/// A name may have 64 letters, and this leaves room for a number.
const LONGEST_NAME: usize = 56;

/// The shell's commands for one offer. It displays as one line that has them all.
pub(crate) struct PackCommand {
    /// The command that keeps a copy of the image, if the other reads that.
    pub keep: Option<String>,
    pub pack: String,
}

/// Writes the commands for one image.
pub(super) struct CommandWriter {
    image: PathBuf,
    copy: PathBuf,
}

/// Opens plain files, and keeps what the readers have to say to itself.
struct Silent;

impl FrontEnd for Silent {
    fn open(&self, path: &Path) -> io::Result<Stream> {
        Ok(Box::new(File::open(path)?))
    }

    fn note(&self, _: Remark) {}

    fn begin(&self, _: &'static str) -> Box<dyn Any> {
        Box::new(())
    }
}

impl fmt::Display for PackCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.keep.iter().try_for_each(|keep| write!(formatter, "{keep}; "))?;
        formatter.write_str(&self.pack)
    }
}

impl CommandWriter {
    pub fn new(file: &Path, image: &Image<'_>) -> Self {
        let mut hasher = std::hash::DefaultHasher::new();
        hasher.write(image.bytes);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        // It goes beside the headers, since a build's own folder is often removed.
        let copy: String = format!("unpacked-{stem}-{:08x}", hasher.finish() as u32);
        Self { image: file.to_owned(), copy: copy.into() }
    }

    /// The command for each offer. No two write one header.
    pub fn commands(&self, all: &[PricedArrays<'_, '_>]) -> Vec<PackCommand> {
        let names: Vec<String> =
            distinct(all.iter().map(|one| table_name(&one.variables)).collect());
        let of_sources: Vec<Option<Spec>> = in_parallel(all, from_source, |_, _| {});
        let command =
            |((priced, name), of_source): ((&PricedArrays<'_, '_>, String), Option<Spec>)| {
                let keep: Option<String> = of_source.is_none().then(|| self.keeping());
                let of_copy =
                    || Spec { source: Source::File(self.copy.clone()), ..priced.spec.clone() };
                PackCommand { keep, pack: packing(of_source.unwrap_or_else(of_copy), &name) }
            };
        all.iter().zip(names).zip(of_sources).map(command).collect()
    }

    fn keeping(&self) -> String {
        let [image, copy] = [&self.image, &self.copy].map(|path| path_word(path));
        format!("test -e {copy} || cp {image} {copy}")
    }
}

fn path_word(path: &Path) -> String {
    let shown = path.to_string_lossy();
    shell_word(&if shown.starts_with('-') { format!("./{shown}") } else { shown.into_owned() })
}

/// The command for a spec of a file.
fn packing(spec: Spec, name: &str) -> String {
    let file: String = spec.source.file().map(path_word).unwrap_or_default();
    let settings = Spec { name: name.parse().ok(), ..spec }.settings();
    let options = settings.iter().flat_map(|setting| setting.arguments(""));
    let options: Vec<String> = options.map(|word| shell_word(&word)).collect();
    format!("dabiao-gen pack {file} {} -o {name}_packed.h", options.join(" "))
}

/// A spec that makes the same table from the file that declares the arrays, if any does.
fn from_source(
    PricedArrays { variables, spec, loaded, .. }: &PricedArrays<'_, '_>,
) -> Option<Spec> {
    let path: &Path = variables[0].source.as_deref().filter(|path| path.is_file())?;
    let here: PathBuf = env::current_dir().unwrap_or_default();
    let source = Source::File(path.strip_prefix(here).unwrap_or(path).to_owned());
    let names = |with_line: bool| {
        let name = |one: &&ArrayVariable<'_>| match with_line {
            true => format!("{}:{}", one.name, one.line),
            false => one.name.clone(),
        };
        variables.iter().map(name).collect::<Vec<String>>()
    };
    // The file may take its type from a header, or have several arrays of one name.
    let types: Vec<ResultType> =
        loaded.builder.columns.iter().map(|one| ResultType(one.scalar)).collect();
    let tries = [(false, spec.types.clone()), (false, types.clone()), (true, types)];
    let specs = tries.map(|(with_line, types)| Spec {
        source: source.clone(),
        array: names(with_line),
        types,
        ..spec.clone()
    });
    specs.into_iter().find(|spec| {
        sources::load(spec, &Silent).is_ok_and(|read| are_same(&read.builder, &loaded.builder))
    })
}

/// Whether two exact grids have the same shape, types and values.
fn are_same(one: &Builder, other: &Builder) -> bool {
    let is_same = |(one, other): (&Column, &Column)| match (&one.numbers, &other.numbers) {
        (ColumnNumbers::Whole(own), ColumnNumbers::Whole(others)) => {
            (&one.name, one.scalar, own) == (&other.name, other.scalar, others)
        }
        _ => false,
    };
    let shapes =
        |builder: &Builder| Vec::from_iter(builder.arrays.iter().map(|one| one.shape.clone()));
    matches!((&one.points, &other.points), (Points::Grid(own), Points::Grid(others)) if own == others)
        && shapes(one) == shapes(other)
        && one.texts.all() == other.texts.all()
        && one.columns.len() == other.columns.len()
        && one.columns.iter().zip(&other.columns).all(is_same)
}

/// An identifier that is as near to the arrays' name as it can be. For a series, that is their name
/// without its number.
fn table_name(arrays: &[&ArrayVariable<'_>]) -> String {
    let first: &str = &arrays[0].name;
    let members = |series: &[&str; 2]| {
        arrays.iter().filter(|one| series_of(&one.name).any(|own| own == *series)).count()
    };
    let name: String = match series_of(first).max_by_key(members).filter(|one| members(one) > 1) {
        Some([before, after]) => format!("{}{after}", before.trim_end_matches('_')),
        None if arrays.len() > 1 => format!("{first}_family"),
        None => first.to_owned(),
    };
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    let name: String = name.trim_start_matches('_').chars().map(plain).take(LONGEST_NAME).collect();
    if name.parse::<Name>().is_ok() { name } else { "table".to_owned() }
}

/// Adds `_2`, `_3` and so on to repeated names. Arrays in different files or scopes may share a
/// name, but their lookups and headers must not, even on a file system that ignores case.
fn distinct(names: Vec<String>) -> Vec<String> {
    let own: BTreeSet<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let mut taken: BTreeSet<String> = BTreeSet::new();
    let unique = |wanted: String| {
        let numbered = (2..).map(|number: u32| format!("{wanted}_{number}"));
        let free = numbered.filter(|name| !own.contains(&name.to_lowercase()));
        let mut names = [wanted.clone()].into_iter().chain(free);
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    names.into_iter().map(unique).collect()
}
