//! Checks the helpers that write a glyph, or a whole array, into memory.
//!
//! The memory starts out marked as unwritten. So a helper fails if it leaves out a part, or reads
//! what the caller had left there.

use super::machine::Machine;
use super::{Verified, failed, failed_at, takes_argument};
use crate::Error;
use crate::program::{Array, Font, Function, Glyph, GlyphHelpers, METRICS, Program, TextUse};

/// Stands for an element that has not been written. No type holds it, and no step may read it.
pub(super) const UNWRITTEN: i128 = i128::MIN;

impl Verified {
    /// Has an array filled at run time, in place of being printed.
    ///
    /// `add` puts the helper that fills it into the program. The helper must write just what the
    /// array holds, so the proofs of the getters still hold.
    pub fn fill_by(
        &mut self,
        id: usize,
        add: impl FnOnce(&mut Program) -> usize,
    ) -> Result<(), Error> {
        let (arrays_before, helper): (usize, usize) =
            (self.program.arrays.len(), add(&mut self.program));
        self.load()?;
        let (array, filler): (&Array, &Function) =
            (self.program.array(id), &self.program.helpers[helper].function);
        // It is run with only the arrays that it has brought, since no other may be filled yet.
        let mut contents = self.contents.clone();
        contents[..arrays_before].fill(None);
        let mut machine: Machine<'_, i128> =
            Machine::new(super::LoadedProgram { program: &self.program, contents: &contents });
        (machine.text, machine.has_elements) = (vec![UNWRITTEN; array.length], true);
        if (filler.arity, filler.text) != (0, Some(TextUse::Elements(array.element))) {
            return Err(failed("a helper has another type than the array that it fills"));
        }
        machine.call(filler, &[]).ok_or_else(|| machine.failure(filler, &[]))?;
        let bytes: &[u8] =
            self.contents[id].as_ref().ok_or_else(|| failed("the array is never read"))?;
        let wrong = array
            .element
            .elements_of(bytes)
            .zip(&machine.text)
            .position(|(wanted, &written)| wanted != written);
        wrong.map_or(Ok(()), |at| Err(failed_at("an array is unpacked wrongly", &[at as i128])))?;
        self.fillers.push((id, helper));
        Ok(())
    }

    /// The helper that fills this array, if one does.
    pub fn filler(&self, array: usize) -> Option<usize> {
        self.fillers.iter().find(|&&(filled, _)| filled == array).map(|&(_, helper)| helper)
    }

    /// Checks that each place gives a glyph with the font's ink and advance, in whatever box.
    pub(super) fn check_glyphs(&self, helpers: &GlyphHelpers) -> Result<(), Error> {
        let mut machine: Machine<'_, i128> = Machine::new(self.loaded());
        for (place, wanted) in (0..).zip(&helpers.font.glyphs) {
            let found: Option<Glyph> = self.glyph_by(&mut machine, helpers, place);
            if !found.is_some_and(|found| {
                found.advance == wanted.advance && found.ink().eq(wanted.ink())
            }) {
                return Err(failed_at("a glyph is decoded wrongly", &[place]));
            }
        }
        Ok(())
    }

    /// The glyph at a place, as the lookup gives it. `None` if there is none.
    pub fn glyph(&self, place: usize) -> Option<Glyph> {
        let helpers =
            self.program.glyphs.as_ref().filter(|helpers| place < helpers.font.glyphs.len())?;
        self.glyph_by(&mut Machine::new(self.loaded()), helpers, place as i128)
    }

    /// Calls the helpers as the printers do. `None` if one fails, or has other types than they print,
    /// or the rows are not whole and padded with zeros.
    fn glyph_by(
        &self,
        machine: &mut Machine<'_, i128>,
        helpers: &GlyphHelpers,
        place: i128,
    ) -> Option<Glyph> {
        let function = |helper: usize| &self.program.helpers[helper].function;
        let (finder, decoder, font) =
            (function(helpers.shape), function(helpers.decoder), &*helpers.font);
        let types =
            |function: &Function| Vec::from_iter(function.parameters().iter().map(|&(_, ty)| ty));
        let is_typed: bool = takes_argument(finder, place)
            && (finder.text, decoder.text) == (None, Some(TextUse::Pixels))
            && types(decoder) == [types(finder)[0], finder.result_type()];
        let shape: i128 = is_typed.then(|| machine.call(finder, &[place]))??;
        let mut metrics: [i16; 5] = [0; 5];
        for ((metric, helper), (_, ty, _)) in
            metrics.iter_mut().zip(helpers.metrics.map(function)).zip(METRICS)
        {
            let is_typed: bool = (types(helper), helper.result_type(), helper.text)
                == (vec![finder.result_type()], ty, None);
            *metric = is_typed.then(|| machine.call(helper, &[shape]))?? as i16;
        }
        let [width, height, x_offset, y_offset, advance] = metrics;
        let (width, height) = (width as u8, height as u8);

        machine.text = vec![UNWRITTEN; helpers.capacity];
        let size: usize = font.stride(width) * usize::from(height);
        (machine.call(decoder, &[place, shape])? == size as i128).then_some(())?;
        let bytes: Option<Vec<u8>> =
            machine.text.get(..size)?.iter().map(|&byte| byte.try_into().ok()).collect();
        Some(Glyph {
            width,
            height,
            x_offset,
            y_offset,
            advance,
            levels: levels_of(font, &bytes?, width)?,
        })
    }
}

/// The pixels of some rows. `None` if their padding has ink.
fn levels_of(font: &Font, bytes: &[u8], width: u8) -> Option<Vec<u8>> {
    let mut levels: Vec<u8> = Vec::new();
    for row in bytes.chunks(font.stride(width).max(1)) {
        let mut of_row = font.levels_of(row);
        levels.extend(of_row.by_ref().take(width.into()));
        of_row.all(|level| level == 0).then_some(())?;
    }
    Some(levels)
}
