//! A stream as one string, for readers that cannot go line by line.

use std::io::Read;

use super::blocks::CTRL_Z;
use super::decode::decoder;
use super::formats;

/// The text, with LF for every line end. The error says why it is no text.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, String> {
    let mut decoded: Vec<u8> = Vec::new();
    decoder(bytes).read_to_end(&mut decoded).map_err(|error| error.to_string())?;
    formats::check_is_text(&decoded).map_err(|fault| fault.to_string())?;
    let text = String::from_utf8_lossy(decoded.strip_suffix(&[CTRL_Z]).unwrap_or(&decoded));
    Ok(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n"))
}
