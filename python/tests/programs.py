"""Runs the commands that the wheel has installed, which the tests compare the package with."""

import subprocess
import sysconfig
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))


def run(program, *arguments, stdin="", check=True, **options):
    """Runs `dabiao` or `dabiao-gen`, and returns the finished process with its output as text."""
    command = [SCRIPTS / program, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=check, **options)
