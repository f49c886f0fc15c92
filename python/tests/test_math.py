"""`math` gives the command's files, and answers as their code does."""

import copy
import math

import pytest

import dabiao


@pytest.fixture(scope="module")
def fast():
    return dabiao.math("sincosf", ["pow", "logf"], bits=10, target="cortex-m0")


def test_its_functions_keep_the_promise(fast):
    assert fast.powf(-2, 3) == -8
    assert fast.sincosf(0) == (0, 1)
    assert 0 < abs(fast.logf(10) - math.log(10)) < 2**-8
    assert math.isnan(fast.logf(-1))
    assert fast.logf(1e300) == math.inf


@pytest.mark.parametrize("name", ["fast.h", "fast.c", "fast.rs"])
def test_it_writes_the_commands_file(fast, name, tmp_path):
    fast.write(tmp_path / name)
    ours = (tmp_path / name).read_text()
    command = ["dabiao-gen", "math", "logf", "powf", "sincosf", "--bits=10", "--target=cortex-m0"]
    assert dabiao._native.run_dabiao_gen([*command, "-o", str(tmp_path / name)]) == 0
    assert (tmp_path / name).read_text() == ours


def test_it_reports_each_function(fast):
    assert [row["function"] for row in fast.report] == ["sincosf", "logf", "powf"]
    assert max(row["flash_alone_bytes"] for row in fast.report) < fast.flash_bytes
    assert f"Together: {fast.flash_bytes} bytes" in repr(copy.copy(fast))


def test_a_core_with_floats_gets_a_warning():
    with pytest.warns(UserWarning, match="floating-point unit"):
        dabiao.math("sqrtf", bits=8, target="cortex-m4")


@pytest.mark.parametrize(
    ("functions", "options", "saying"),
    [
        (["sinh"], {}, "use one of sinf"),
        ([], {}, "at least one function"),
        (["sin"], {"bits": 24}, "from 8 to 22"),
        (["sin"], {"bits": -1}, "from 8 to 22"),
        (["sin"], {"target": "z80"}, "there is no target"),
    ],
)
def test_a_bad_request_is_refused(functions, options, saying):
    with pytest.raises(ValueError, match=saying):
        dabiao.math(*functions, **options)


def test_a_bad_use_is_refused(fast, tmp_path):
    with pytest.raises(TypeError, match="powf takes x and y"):
        fast.powf(2)
    with pytest.raises(AttributeError, match="no 'tanf'"):
        fast.tanf(2)
    with pytest.raises(ValueError, match="only in C and in Rust"):
        fast.write(tmp_path / "fast.py")
