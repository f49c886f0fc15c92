"""The two programs, as the wheel brings them."""

import os
import signal
import subprocess
import sys
from importlib.metadata import requires, version

import pytest

import dabiao
from programs import SCRIPTS, run


def test_both_answer_and_keep_their_exit_statuses():
    assert run("dabiao", "game", "2", "8", "8").stdout == "0.363636\n"
    assert run("dabiao-gen", "solve", "game", stdin="2 8 8\n").stdout == "0.363636\n"
    assert run("dabiao", "--version").stdout == f"dabiao {version('dabiao')}\n" == f"dabiao {dabiao.__version__}\n"
    assert run("dabiao", "game", "1", "99", "1", check=False).returncode == 1
    assert run("dabiao", "nothing", check=False).returncode == 2


def test_they_import_nothing_heavy():
    log = run("dabiao", "rod", "8", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert {name for name in imported if name.startswith(("dabiao", "numpy"))} == {
        "dabiao",
        "dabiao._commands",
        "dabiao._native",
    }


def test_numpy_is_the_only_dependency():
    assert [requirement[:5] for requirement in requires("dabiao")] == ["numpy"]
    script = """
import sys
sys.modules.update(pyarrow=None, polars=None, pandas=None)
import dabiao, numpy as np
print(dabiao.Lookup(["a"], [1.5], default=0)(np.array(["a", "b"])), dabiao.pack({3: "x"})([3]), dabiao.rod([8]))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "[1.5 0. ] ['x'] Rods(horizontal=[1], vertical=[3])\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_ctrl_c_ends_a_command_that_waits_for_input():
    def restore_default_sigint():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "preexec_fn": restore_default_sigint}
    with subprocess.Popen([SCRIPTS / "dabiao", "game"], **pipes) as program:
        print("2 8 8", file=program.stdin, flush=True)
        assert program.stdout.readline() == "0.363636\n"
        program.send_signal(signal.SIGINT)
        assert program.wait(60) == -signal.SIGINT
