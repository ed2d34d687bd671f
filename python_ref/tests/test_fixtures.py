"""The committed fixtures are current and complete."""

import inspect

import pytest

from python_ref import arithmetic, associative, compare, create, logic, masks, rank, reduce, scan, scatter, views
from python_ref.fixtures.__main__ import DIRECTORY, render


@pytest.fixture(scope="module")
def files():
    return render()


def test_committed_files_are_current(files):
    committed = {path.name: path.read_text() for path in DIRECTORY.iterdir()}
    stale = [name for name in files | committed if files.get(name) != committed.get(name)]
    assert not stale, "run python -m python_ref.fixtures"


@pytest.mark.parametrize(
    "module", [arithmetic, associative, compare, create, logic, masks, rank, reduce, scan, scatter, views]
)
def test_every_op_has_a_case(files, module):
    text = "".join(files.values())
    for name, op in inspect.getmembers(module, inspect.isfunction):
        if op.__module__ == module.__name__ and not name.startswith("_"):
            assert f'["{name}"' in text
