"""The commands `dabiao` and `dabiao-gen`, which are the Rust programs run within Python's process."""

import signal
import sys

from dabiao import _native


def dabiao() -> int:
    return _native.run_dabiao(_arguments("dabiao"))


def dabiao_gen() -> int:
    return _native.run_dabiao_gen(_arguments("dabiao-gen"))


def _arguments(name: str) -> list[str]:
    # Python's own handler would wait for the program to return before it acted on Ctrl-C.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return [name, *sys.argv[1:]]
