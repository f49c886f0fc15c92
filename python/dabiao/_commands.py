"""The commands `dabiao` and `dabiao-gen`, which are the Rust programs run within Python's process.

`pyproject.toml` names these functions as the wheel's scripts. Each returns its exit status.
"""

import signal
import sys

from dabiao import _native


def dabiao() -> int:
    _let_ctrl_c_end_the_process()
    return _native.run_dabiao(["dabiao", *sys.argv[1:]])


def dabiao_gen() -> int:
    _let_ctrl_c_end_the_process()
    return _native.run_dabiao_gen(["dabiao-gen", *sys.argv[1:]])


def _let_ctrl_c_end_the_process() -> None:
    """Python's own handler would wait for the program to return before it acted on Ctrl-C."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
