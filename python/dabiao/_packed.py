"""`Packed`: a table that has been packed, with its proved lookup.

The compiled half runs the lookup's steps, and gives one integer for each field of an answer. This
module decodes those integers as truths, floats, labels, texts and glyphs.
"""

import json
import os
import struct
import warnings
from collections import namedtuple
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dabiao import _native
from dabiao._calls import ArrayCall
from dabiao._kinds.ndarrays import NUMPY, split_mask, with_mask
from dabiao._lookup import Lookup


class Glyph(NamedTuple):
    """A character of a font, as its generated code gives it."""

    width: int
    height: int
    x_offset: int
    y_offset: int
    advance: int
    pixels: bytes


@contextmanager
def forwarding_notes(request: _native.PackRequest) -> Iterator[None]:
    """Raises the command's notes as warnings, or adds them to an error, which they may explain."""
    try:
        yield
    except Exception as error:
        for note in request.take_notes():
            error.add_note(note)
        raise
    for note in request.take_notes():
        # The level skips this generator, contextlib, and `pack` or `write`, to name the caller's
        # line.
        warnings.warn(note, stacklevel=4)


class Packed:
    """What `pack` returns. Call it for the generated code's answers, and `write` that code.

    >>> from dabiao import pack
    >>> squares = pack([i * i for i in range(100)], target="avr")
    >>> squares(7), squares(100), squares([1, 2, 3])
    (49, None, [1, 4, 9])
    >>> squares.flash_bytes <= squares.report[0]["flash_bytes"]
    True

    Attributes:
        layout: A short description of the chosen layout.
        flash_bytes: Its data and its code, as estimated for the target.
        cycles: Its time for the slowest arguments, as estimated for the target.
        largest_error: The most that a result is off. For a proof over ranges, it is the most in a
            sample.
        rms_error: The root of the errors' mean square.
    """

    def __init__(self, native: _native.PackedTable, request: _native.PackRequest) -> None:
        self._native, self._request = native, request
        self.layout, self.flash_bytes, self.cycles = native.costs()
        self.largest_error, self.rms_error = native.errors()
        self._parameters = native.parameters()
        self._types, names = native.fields()
        self._record: Any = namedtuple("Record", names, rename=True) if names else None
        self._word_lookups: dict[str, Lookup] = {}

    def __call__(self, *arguments: object) -> Any:
        """The answer for one index or key, or for arrays of them.

        Outside the table it is `None`, or a null. A label comes as its text. A record is a named
        tuple, which for arrays has an array in each field.
        """
        if len(arguments) != len(self._parameters):
            count = len(self._parameters)
            raise TypeError(f"the table takes {count} argument{'s' * (count > 1)}, and not {len(arguments)}")
        # Single arguments of exactly the expected types take a short path, without any arrays.
        if [type(argument).__name__ for argument in arguments] == self._parameters:
            numbers = self._native.answer(arguments)
            if numbers is None:
                return None
            fields = [self._decoded(*field) for field in zip(self._types, numbers, strict=True)]
        else:
            call = ArrayCall(arguments)
            fields = [call.answers(*field) for field in self._answer_fields(call.columns)]
        return self._record(*fields) if self._record else fields[0]

    @cached_property
    def report(self) -> list[dict[str, Any]]:
        """The best layouts, from the plain array down to the smallest, as `--json` lists them."""
        rows: list[dict[str, Any]] = json.loads(self._native.reports()[1])["layouts"]
        return rows

    def plot(self) -> str:
        """An SVG picture of the curve, its error and the layouts' costs.

        A notebook shows it by itself.

        Raises:
            ValueError: If the table is no single curve, and no font.
        """
        return self._native.plot()

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the generated file, whole or not at all.

        Unless `pack` was given them, the language is that of the path's `.h`, `.rs` or `.py`, and
        the table is named after the path's stem.
        """
        with forwarding_notes(self._request):
            self._native.write(path)

    def __repr__(self) -> str:
        error = f", largest error {self.largest_error:.3g}" if self.largest_error else ""
        return f"<dabiao.Packed {self.layout}: {self.flash_bytes} bytes, {self.cycles} cycles{error}>"

    def __str__(self) -> str:
        return self._native.reports()[0]

    def _repr_svg_(self) -> str | None:
        """The picture that a notebook shows, if the table has one."""
        try:
            return self.plot()
        except ValueError:
            return None

    def _answer_fields(self, columns: list[object]) -> list[tuple[NDArray[Any], NDArray[np.bool_] | None]]:
        """For each field, its answers for all rows, and a mask of the rows that have none."""
        # Reading a list or a dictionary takes a pass over it, which the calls below share.
        columns = [_native.ChunkedColumn(column) for column in columns]
        if span := self._native.small_span(columns):
            # Running the lookup's steps takes far longer than looking up their result. So where
            # many rows share few arguments, each argument is run once, and the rows are answered
            # from those results.
            keys = NUMPY.column(span[0] + np.arange(span[1] - span[0] + 1))
            index = _native.KeyIndex(keys, None, None, False)
            tables = [with_mask(*field) for field in self._answer_fields([keys])]
            return [split_mask(NUMPY.gatherer(index, table)(columns[0])) for table in tables]
        bits, mask = self._native.answer_many(columns)
        fields = zip(self._types, bits.reshape(-1, len(self._types)).T, strict=True)
        return [(self._decoded_array(*field), mask.copy()) for field in fields]

    @cached_property
    def _words(self) -> dict[str, dict[int, str | bytes]]:
        """What each number stands for, in a field of labels and in one of text."""
        labels, texts = self._native.words()
        try:
            return {"label": dict(labels), "text": dict(enumerate(text.decode() for text in texts))}
        except UnicodeDecodeError:
            return {"label": dict(labels), "text": dict(enumerate(texts))}

    def _word_lookup(self, field_type: str) -> Lookup:
        """The labels or the texts, indexed by their numbers when they are first needed."""
        if field_type not in self._word_lookups:
            words = self._words[field_type]
            self._word_lookups[field_type] = Lookup(list(words), list(words.values()))
        return self._word_lookups[field_type]

    def _decoded(self, field_type: str, number: int) -> object:
        """The value that one field's number stands for."""
        match field_type:
            case "bool":
                return bool(number)
            case "f32":
                return struct.unpack("<f", number.to_bytes(4, "little"))[0]
            case "f64":
                return struct.unpack("<d", number.to_bytes(8, "little"))[0]
            case "label" | "text":
                return self._words[field_type][number]
            case "glyph":
                return Glyph(*self._native.glyph(number))
        return number

    def _decoded_array(self, field_type: str, numbers: NDArray[np.uint64]) -> NDArray[Any]:
        """The values that a field's numbers stand for, given the low 64 bits of each."""
        if field_type in ("label", "text"):
            return np.asarray(self._word_lookup(field_type)(numbers.view(np.int64)))
        if field_type == "glyph":
            return np.fromiter((self._decoded(field_type, int(number)) for number in numbers), object, len(numbers))
        dtype = np.dtype(bool if field_type == "bool" else f"{field_type[0]}{int(field_type[1:]) // 8}")
        return numbers.astype(f"u{dtype.itemsize}").view(dtype)
