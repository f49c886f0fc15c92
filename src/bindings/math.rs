//! libm's functions, kept so that Python can call them, and write them to any number of files.

use std::path::Path;

use dabiao_codegen::{Math, MathFunction, MathLibrary};

use super::packed::{CallerFrontEnd, WarningHandler, write_code};
use super::request::{Request, RequestError};
use crate::files;
use crate::sources::Error;
use crate::sources::packing::MathRequest;

/// A request for libm's functions that has been generated and proved.
pub struct GeneratedMath {
    request: MathRequest,
    /// The functions.
    pub library: MathLibrary,
}

impl GeneratedMath {
    /// Makes the functions with these names. `options` has the keywords that `pack` takes too.
    pub fn new(
        names: &[String],
        bits: i64,
        replaces_libm: bool,
        Request(spec): Request,
        on_note: WarningHandler,
    ) -> Result<Self, RequestError> {
        let functions: Vec<MathFunction> =
            names.iter().map(|name| name.parse()).collect::<Result<_, _>>().map_err(Error::from)?;
        let (least, most) = (Math::MIN_BITS, Math::MAX_BITS);
        let refusal =
            || RequestError::Value(format!("bits must be from {least} to {most}, not {bits}"));
        let bits: u32 =
            (least..=most).find(|&allowed| i64::from(allowed) == bits).ok_or_else(refusal)?;
        let request = MathRequest { functions, bits: Some(bits), replaces_libm, spec };
        let library: MathLibrary = request.generate(&CallerFrontEnd(on_note))?;
        Ok(Self { request, library })
    }

    /// What `--json` prints.
    pub fn report(&self) -> String {
        self.request.report(&self.library).to_string()
    }

    /// Writes the generated file. The path gives what the request has left open.
    pub fn write(&self, path: &Path) -> Result<(), RequestError> {
        files::check_extension(Some(path), &[]).map_err(RequestError::Value)?;
        let request: MathRequest = self.request.for_file(Some(path))?;
        write_code(path, &request.text(&request.printer()?, &self.library))
    }
}
