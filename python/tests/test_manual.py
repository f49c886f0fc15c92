"""The examples in the manual and in the docstrings print what they show."""

import doctest
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/reference/python.md"])
def test_a_page(page):
    shutil.copytree(CHECKOUT / "docs/examples", ".", dirs_exist_ok=True)
    blocks = re.findall(r"^```pycon\n(.*?)^```", (CHECKOUT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("module", ["", "._lookup", "._pack", "._packed", "._problems"])
def test_a_modules_docstrings(module):
    failed, attempted = doctest.testmod(import_module(f"dabiao{module}"), verbose=False)
    assert attempted and not failed
