"""Load a function that Ordo has saved, and run it. docs/export.md describes the file."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from python_ref.dtypes import COMPLEXES, Array, DType
from python_ref.errors import ArgumentError, DTypeError, ShapeError
from python_ref.primitives import DTYPES, PRIMITIVES

VERSION = 1
ANY = -1


class FileError(Exception):
    """A file that is damaged, is of a newer format, or uses a primitive that is not built in."""


@dataclass(frozen=True)
class Function:
    graph: dict[str, Any]
    constants: list[Array]
    metadata: dict[str, str]

    def __call__(self, *arguments: Array) -> list[Array]:
        inputs = self.graph["inputs"]
        if len(arguments) != len(inputs):
            raise ArgumentError(f"{len(arguments)} arguments for {len(inputs)} inputs")
        for argument, wanted in zip(arguments, inputs, strict=True):
            _check_argument(argument, wanted)

        values = [*arguments, *self.constants]
        for index, outputs, *operands in self.graph["steps"]:
            primitive = self.graph["primitives"][index]
            result = PRIMITIVES[primitive["name"]](primitive["fields"], *(values[i] for i in operands))
            values.extend(map(np.asarray, result if outputs > 1 else [result]))
        return [values[i] for i in self.graph["outputs"]]


def load(path: Path) -> Function:
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
            tensors = {name: file.get_tensor(name) for name in file.offset_keys()}
    except SafetensorError as error:
        raise FileError(str(error)) from error

    if (version := metadata.pop("ordo.version", None)) != str(VERSION):
        raise FileError(f"the version is {version}, not {VERSION}")
    _check_sum(path.read_bytes(), metadata.pop("ordo.sha256", ""))
    graph = json.loads(metadata.pop("ordo.graph"))
    if unknown := {primitive["name"] for primitive in graph["primitives"]} - PRIMITIVES.keys():
        raise FileError(f"the primitives {sorted(unknown)} are not built in")
    constants = [_constant(tensors[f"constant.{i}"], DTYPES[name]) for i, name in enumerate(graph["constants"])]
    return Function(graph, constants, metadata)


def _check_sum(contents: bytes, checksum: str) -> None:
    key = b',"ordo.sha256":"'
    blanked = contents.replace(key + checksum.encode(), key + b"0" * 64, 1)
    if hashlib.sha256(blanked).hexdigest() != checksum:
        raise FileError("the checksum does not match")


def _constant(tensor: Array, dtype: DType) -> Array:
    return tensor.view(dtype)[..., 0] if dtype in COMPLEXES else tensor


def _check_argument(argument: Array, wanted: dict[str, Any]) -> None:
    name, shape = wanted["name"], wanted["shape"]
    if argument.dtype != DTYPES[wanted["dtype"]]:
        raise DTypeError(f"input {name!r} is {argument.dtype}, not {wanted['dtype']}")
    if argument.ndim != len(shape) or any(n not in (ANY, m) for n, m in zip(shape, argument.shape, strict=True)):
        raise ShapeError(f"input {name!r} is {argument.shape}, not {shape}")
