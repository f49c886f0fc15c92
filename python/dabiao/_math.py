"""`math`: libm's functions for a small chip, as `dabiao-gen math` makes them."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any

from dabiao import _native
from dabiao._packed import forwarding_notes


class MathLibrary:
    """What `math` returns. `write` its code, or call its functions for that code's exact results.

    >>> from dabiao import math
    >>> fast = math("sqrtf", "powf", bits=12)
    >>> fast.sqrtf(2), fast.powf(10, 2)
    (1.4140625, 100.0)

    Attributes:
        flash_bytes: The code and the data of all its functions, as estimated for the target.
        report: Each function's costs, as `--json` lists them.
    """

    def __init__(self, native: _native.MathFunctions) -> None:
        self._native = native
        self._summary, as_json = native.reports()
        figures = json.loads(as_json)
        self.flash_bytes: int = figures["flash_bytes"]
        self.report: list[dict[str, Any]] = figures["functions"]
        self.__dict__.update({row["function"]: self._caller(row["function"]) for row in self.report})

    def _caller(self, name: str) -> Callable[..., Any]:
        def call(*arguments: float) -> float | tuple[float, ...]:
            first, *others = self._native.call(name, list(arguments))
            return (first, *others) if others else first

        return call

    def __getattr__(self, name: str) -> Callable[..., Any]:
        raise AttributeError(f"the library has no {name!r}: its functions are those that `math` was given")

    def write(self, path: str | os.PathLike[str]) -> None:
        """Writes the generated file, whole or not at all.

        A path that ends in `.h` or `.rs` gets functions that are named after its stem, such as
        `fast_sinf`. One that ends in `.c` gets `sinf` itself, to be linked in place of libm's.
        """
        self._native.write(path)

    def __repr__(self) -> str:
        return self._summary.rstrip()


def math(
    *functions: str | Iterable[str],
    bits: int = 16,
    target: str | None = None,
    prefer: str | None = None,
    name: str | None = None,
    lang: str | None = None,
    section: str | None = None,
    libm: bool = False,
) -> MathLibrary:
    """Generates libm's functions in integer arithmetic, and proves them on every float.

    Args:
        functions: Their names, such as "sinf" and "atan2f", or lists of those.
        bits: The significant bits to which each result is faithfully rounded, from 8 to 22.
        target: The chip to tune for, such as "cortex-m0".
        prefer: "speed" or "size", to trade one for the other.
        name: The prefix of each function. By default it is the stem of the file that is written.
        lang: "c" or "rust". By default it is that of the file's extension.
        section: A linker section for the data.
        libm: Whether the functions get libm's own names, whatever the file's extension.

    Raises:
        ValueError: If there is no such function, or an option has no such value.
    """
    names = [one for given in functions for one in ([given] if isinstance(given, str) else given)]
    request = _native.PackRequest()
    options = {"target": target, "prefer": prefer, "name": name, "lang": lang, "section": section}
    for keyword, word in options.items():
        if word is not None:
            request.set_words(keyword, [word])
    with forwarding_notes(request):
        return MathLibrary(request.math(names, bits, libm))
