"""Random graphs of all ops, which Ordo saves with its results, run by the reference.

For a longer run, set ORDO_GRAPHS to a number of graphs, and ORDO_SEED for others.
"""

import os
import subprocess
from pathlib import Path

from support import assert_same

from python_ref.exported import load


def test_random_graphs(tmp_path):
    graphs, seed = int(os.environ.get("ORDO_GRAPHS", "150")), os.environ.get("ORDO_SEED", "1")
    flags = [f"-graphs={graphs}", f"-seed={seed}", f"-save-graphs={tmp_path}"]
    subprocess.run(
        ["go", "test", "./tests", "-run=RandomGraphsOfAllOps", "-args", *flags],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"ORDO_DEVICES": "cpu"},
        check=True,
    )
    paths = sorted(tmp_path.glob("*.function"))
    assert len(paths) > graphs // 2
    for path in paths:
        function, arrays = load(path), load(path.with_suffix(".call"))()
        inputs = len(function.graph["inputs"])
        try:
            for got, want in zip(function(*arrays[:inputs]), arrays[inputs:], strict=True):
                assert_same(got, want)
        except Exception as error:
            error.add_note(f"graph {path.stem}: {function.metadata['recipe']}")
            raise
