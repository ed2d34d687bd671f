"""Functions that Ordo saved, read by the safetensors package and run by the reference."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from support import assert_same

from python_ref.dtypes import COMPLEXES
from python_ref.errors import ArgumentError, DTypeError, ShapeError
from python_ref.exported import FileError, load
from python_ref.primitives import DTYPES, PRIMITIVES

GOLDEN = Path(__file__).parents[2] / "export" / "testdata" / "v1.safetensors"
WANT = json.loads(GOLDEN.with_suffix(".json").read_text())
ARGUMENTS = [np.array(a["values"], DTYPES[a["dtype"]]).reshape(a["shape"]) for a in WANT["inputs"]]


def test_golden_function():
    function = load(GOLDEN)
    assert function.metadata == WANT["metadata"]
    for got, want in zip(function(*ARGUMENTS), WANT["outputs"], strict=True):
        assert (got.dtype, list(got.shape)) == (DTYPES[want["dtype"]], want["shape"]), want["what"]
        flat = got.ravel()
        values = flat.astype(np.complex128).view(np.float64) if got.dtype in COMPLEXES else flat.astype(np.float64)
        np.testing.assert_allclose(values, want["values"], rtol=1e-6, err_msg=want["what"])


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    """A function that Ordo has just saved, and the arrays of a call that Ordo made."""
    directory = tmp_path_factory.mktemp("traced")
    subprocess.run(["go", "run", "./testdata/traced", directory], cwd=Path(__file__).parent, check=True)
    return load(directory / "function.safetensors"), safetensors.numpy.load_file(directory / "call.safetensors")


def test_traced_function(traced):
    function, call = traced
    results = function(call["x"], call["m"])
    assert len(results) == len(call) - 2
    for i, got in enumerate(results):
        assert_same(got, call[str(i)])
    with pytest.raises(ArgumentError, match="x is negative"):
        function(-call["x"], call["m"])


def test_every_primitive_is_defined_and_run(traced):
    function, _ = traced
    run = {primitive["name"] for f in (function, load(GOLDEN)) for primitive in f.graph["primitives"]}
    assert set(function.metadata["primitives"].split()) == PRIMITIVES.keys() == run


def test_arguments_are_checked():
    function, (x, m, k) = load(GOLDEN), ARGUMENTS
    with pytest.raises(ArgumentError):
        function(x, m)
    with pytest.raises(DTypeError):
        function(x.astype(np.float64), m, k)
    with pytest.raises(ShapeError):
        function(x, m.T, k)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda b: b.replace(b'"ordo.version":"1"', b'"ordo.version":"2"'), "version is 2"),
        (lambda b: b.replace(b"Floor", b"Flour"), "checksum"),
        (lambda b: b[:-1] + bytes([b[-1] ^ 1]), "checksum"),
        (lambda b: b[:-1], "header"),
    ],
)
def test_damage_is_refused(tmp_path, damage, message):
    path = tmp_path / "damaged.safetensors"
    path.write_bytes(damage(GOLDEN.read_bytes()))
    with pytest.raises(FileError, match=message):
        load(path)
