//! One line on its way through the reader, and where the findings on it go.

use super::event::Listener;
use super::{Cause, Event, Header, InputError, Line, Place, RawLine, Request};

pub(super) struct Step<'a> {
    pub request: &'a Request<'a>,
    pub number: u64,
    pub raw: RawLine<'a>,
    /// It is several lines, which a quoted cell has joined.
    pub is_joined: bool,
    pub listener: &'a mut Listener<'a>,
}

impl Step<'_> {
    pub fn tell(&mut self, event: Event<'_>) -> Result<(), InputError> {
        (self.listener)(event)
    }

    pub fn pass_over(&mut self) -> Result<(), InputError> {
        self.tell(Event::Other(self.raw.bytes()))
    }

    pub fn doubt(&mut self, cause: Cause, message: String) -> Result<(), InputError> {
        self.tell(Event::Note(self.request.doubt(self.number, cause, message)?))
    }

    /// `reading` is this line as the header that it is.
    pub fn tell_header(&mut self, header: &Header, reading: Line<'_>) -> Result<(), InputError> {
        let place = header_place(self.raw, header, reading);
        self.tell(Event::Header { raw: self.raw, place })
    }
}

pub(super) fn header_place(raw: RawLine<'_>, header: &Header, reading: Line<'_>) -> Place {
    let place = Place::after(raw, reading, None);
    if header.cells == 1 {
        Place { separator: header.separator_to_write(), ..place }
    } else {
        place
    }
}
