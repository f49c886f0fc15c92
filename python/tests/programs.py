"""The commands that the wheel has installed."""

import subprocess
import sysconfig
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))


def run(program, *arguments, stdin="", check=True, **options):
    command = [SCRIPTS / program, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=check, **options)
