"""`pack`, whose keywords are the options of `dabiao-gen pack`.

No option is listed here. The compiled half has each one's declaration, and takes its value as the
words that a command line would have. So both front ends parse and check an option in the same way.
"""

import os
import re
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from dabiao import _native, _sources
from dabiao._packed import Packed, forwarding_notes

# Each keyword's help, and the words that it takes if those are fixed.
_KEYWORDS = {name: (help_text, choices) for name, help_text, choices in _native.keywords()}

# The names for axes that are given none. A table has at most four, and the fifth name lets a domain
# with too many reach the check that refuses it.
_AXES = "xyzwv"
# With a domain, a string that ends in one of these is the path of a function, and not a formula.
_COMPILED_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".rs")


class NoSuchFileError(FileNotFoundError, ValueError):
    """A source that names no file. It is a `ValueError` too, since it may be a formula without a
    domain.
    """


def pack(source: object = None, /, **options: object) -> Packed:
    """Finds a small layout for a table, and proves its lookup on every input.

    >>> import numpy as np
    >>> window = pack(32767 * np.hanning(1024), name="window", max_error=1, target="cortex-m0")
    >>> abs(window(512) - 32767) <= 1, window(1024), window.flash_bytes < 500
    (True, None, True)
    >>> pack({"GET": 1, "PUT": 2})("PUT")
    2
    >>> pack("x * y % 7", domain={"x": range(7), "y": range(7)})(3, 4)
    5

    Args:
        source: The table's values, which may be any of these:

            - An array, a data frame, or lists within lists, of up to four dimensions.
            - A dict or a set, whose keys are integers, ranges, IPv4 addresses or text.
            - The path of a file that `dabiao-gen pack` reads.
            - With `grid`: the cells of a map. `axes` has the breakpoints of its rows and those of
              its columns, or else a pandas frame has them as its index and its columns.
            - With a `domain`: a formula, a Python function, or the path of a function in C, C++
              or Rust.

        options: The command's options, as keywords. One that takes several values takes a list.
            A `domain` is a `range`, a text such as `"x=0..255"`, a list of those, or a dict with
            one for each name. In a dict, a pair such as `(-1.5, 1.5)` gives both ends.

    Raises:
        TypeError: If a keyword is unknown, or the source is none of those.
        ValueError: If the values or the options make no table, with the command's own message.

    Keywords:
    """
    formula, function = options.pop("formula", None), options.pop("function", None)
    options = {name: value for name, value in options.items() if value is not None or name not in _KEYWORDS}
    if [source is None, formula is None, function is None].count(False) != 1:
        raise TypeError("pack takes one source: values, a path, a formula or a function")
    if isinstance(source, (Mapping, set, frozenset)) and not options.get("points"):
        options.setdefault("keys", True)
        if _sources.has_text_keys(source):
            options.setdefault("key_type", "text")
    if options.get("grid") and "column" not in options and not isinstance(source, (str, os.PathLike, type(None))):
        source = _sources.bordered(source, options.pop("axes", None))

    request = _native.PackRequest()
    for name, value in options.items():
        _set_option(request, name, value)
    if formula is not None:
        request.take_formula(str(formula))
    else:
        is_computed = function is not None or "domain" in options
        _set_source(request, source if function is None else function, is_computed=is_computed)
    with forwarding_notes(request):
        return Packed(request.pack(), request)


def _set_option(request: _native.PackRequest, name: str, value: object) -> None:
    """Passes one keyword on, as a truth or as the words that a command line would have."""
    name = "with_" if name == "with" else name
    if isinstance(value, (bool, np.bool_)):
        request.set_truth(name, bool(value))
    elif name == "domain":
        request.set_words(name, _domain_texts(value))
    elif isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        request.set_words(name, [_option_text(name, part) for part in value])
    else:
        request.set_words(name, [_option_text(name, value)])


def _option_text(name: str, value: object) -> str:
    """One value of the option `name`, spelled as on a command line."""
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if name in _KEYWORDS and not hasattr(value, "__float__"):
        raise TypeError(f"{name} takes numbers or text, but this is a {type(value).__name__}")
    # People write 1e3 for a count, so a whole float loses its ".0". Zero keeps it, for the sake of
    # -0.0.
    return str(value).removesuffix(".0") if value else str(value)


def _domain_texts(domain: Any) -> list[str]:
    """Each axis as a command line has it, such as `x=0..255`."""
    if isinstance(domain, Mapping):
        return [f"{name}={_axis_text(axis)}" for name, axis in domain.items()]
    axes = domain if isinstance(domain, (list, tuple)) else [domain]
    if not all(isinstance(axis, (str, range)) for axis in axes):
        raise TypeError('domain takes a range, a text such as "x=0..255", a list of those, or a dict')
    named = zip(_AXES, axes, strict=False)
    return [axis if isinstance(axis, str) and "=" in axis else f"{name}={_axis_text(axis)}" for name, axis in named]


def _axis_text(axis: Any) -> str:
    """One axis without its name, such as `0..255`."""
    match axis:
        case range():
            return _sources.range_text(axis, "domain has {}, but a range")
        case str():
            return axis
        case (first, last):
            return f"{_option_text('domain', first)}..{_option_text('domain', last)}"
    raise TypeError(f"in domain, an axis is a range, a text or a pair of ends, but this is a {type(axis).__name__}")


def _set_source(request: _native.PackRequest, source: Any, *, is_computed: bool) -> None:
    """Gives the request its source. `is_computed` says that a string or a path stands for a
    function.
    """
    if callable(source):
        name = getattr(source, "__name__", "function")
        request.take_array(*_sources.of_function(source, name, request.domain()), name)
    elif isinstance(source, (Mapping, set, frozenset)):
        request.take_array(*_sources.of_map(source), None)
    elif not isinstance(source, (str, os.PathLike)):
        request.take_array(*_sources.of_array(source), None)
    elif is_computed and isinstance(source, str) and not source.lower().endswith(_COMPILED_SUFFIXES):
        request.take_formula(source)
    elif not os.path.exists(source):
        advice = "; for a formula, give a domain" if isinstance(source, str) and not is_computed else ""
        raise NoSuchFileError(f"cannot open {source}: there is no such file{advice}")
    elif is_computed:
        request.take_function(Path(source))
    else:
        request.take_file(Path(source))


def _help_for_keywords() -> str:
    """The list of keywords that ends the docstring of `pack`, made from the command's own help."""
    lines = []
    for name, (help_text, choices) in _KEYWORDS.items():
        spelled = re.sub(r"--([a-z-]+)", lambda flag: f"`{flag[1].replace('-', '_')}`", help_text)
        listed = f" One of: {', '.join(choices)}." if choices else ""
        lines += textwrap.wrap(f"{name}: {spelled}.{listed}", 100, subsequent_indent="    ")
    return "\n".join(lines)


if pack.__doc__:
    # From Python 3.13 on, a docstring loses its indentation when it is compiled.
    _margin = pack.__doc__.rpartition("\n")[2]
    pack.__doc__ = pack.__doc__.rstrip() + "\n" + textwrap.indent(_help_for_keywords(), _margin + "    ")
