"""Ordo and the peers, each holding the operands of one cell."""

import functools
import importlib
import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from bench import goworker, peers, process
from bench.data import Array
from bench.ops.inputs import Spec
from bench.ops.layouts import LAYOUTS
from bench.ops.op import Call, Form, Op, results
from bench.ops.table import OPS

type Operands = Sequence[Array]


class Library(Protocol):
    """A library that is ready to call one op."""

    def load(self, sets: Sequence[Operands]) -> None:
        """Takes new sets of operands."""

    def time(self, calls: int) -> float:
        """Makes calls on the sets in turn, and returns their seconds, with those of allocating the results."""

    def answers(self) -> list[Array]:
        """Returns the results for the only set, after a call has been timed."""

    def close(self) -> None:
        """Frees the operands."""


@dataclass(frozen=True)
class Contestant:
    """A library, and how it is run."""

    name: str
    peer: str = ""  # as in the table, or empty for Go
    prefix: str = ""  # it runs the op whose name is the cell's after this
    cores: int = 1
    portable: bool = False

    def op(self, name: str) -> Op:
        """Returns the line of the table that its answers are held to."""
        return OPS.get(self.prefix + name, OPS[name])

    def can_run(self, name: str) -> bool:
        """Reports whether it has a form of an op."""
        return not self.peer or (self.prefix + name in OPS and self.op(name).form(self.peer) is not None)

    def open(self, name: str, spec: Spec, k: int) -> Library:
        """Returns the library, ready for an op that it can run."""
        if not self.peer:
            return Go(self, name, spec, k)
        form = self.op(name).form(self.peer)
        assert form is not None
        return _PEERS[self.peer](form, spec.axis, k)


class Go:
    """A fresh Go process, with the operands on its heap and the garbage collector at its defaults."""

    def __init__(self, contestant: Contestant, op: str, spec: Spec, k: int) -> None:
        self._process = goworker.start("opworker", [], cores=contestant.cores, portable=contestant.portable)
        self._call = {
            "Method": contestant.prefix + op,
            "Axis": spec.axis,
            "K": k,
            "Layout": spec.layout,
            "Shape": spec.shape,
        }
        self._layout = LAYOUTS[spec.layout]

    def load(self, sets: Sequence[Operands]) -> None:
        """Implements Library.load."""
        specs = process.write_all(x for first, *others in sets for x in (self._layout.memory(first), *others))
        self._process.request(Action="load", Operands=specs[: len(sets[0])], Sets=len(sets), **self._call)

    def time(self, calls: int) -> float:
        """Implements Library.time."""
        return float(self._process.request(Action="time", Calls=calls)["Seconds"])

    def answers(self) -> list[Array]:
        """Implements Library.answers."""
        return process.read_all(self._process.request(Action="answers")["Results"])

    def peak_bytes(self) -> int:
        """Returns the most memory that the process has had."""
        return self._process.peak_bytes()

    def close(self) -> None:
        """Implements Library.close."""
        self._process.close()


class _NumPy:
    """NumPy, and what the other peers have in common with it."""

    def __init__(self, form: Form, axis: int, k: int) -> None:
        self._form, self._axis, self._k = form, axis, k
        self._calls: list[Callable[[], Any]] = []

    def bind(self, operands: Operands) -> Callable[[], Any]:
        """Returns a function that makes the call and waits for its result."""
        return functools.partial(self._form, Call(np, self._axis, self._k, *operands))

    def load(self, sets: Sequence[Operands]) -> None:
        self._calls = [self.bind(operands) for operands in sets]

    def time(self, calls: int) -> float:
        *others, last = itertools.islice(itertools.cycle(self._calls), calls)
        start = time.perf_counter()
        for call in others:
            call()
        result = last()
        seconds = time.perf_counter() - start
        del result  # only now, since Go frees a lone call's result after the clock has stopped too
        return seconds

    def answers(self) -> list[Array]:
        return results(self._calls[0]())

    def close(self) -> None:
        self._calls = []


class _Torch(_NumPy):
    """PyTorch. It reads NumPy's memory, which spares a copy and gives it huge pages."""

    def bind(self, operands: Operands) -> Callable[[], Any]:
        torch = peers.torch()
        return functools.partial(self._form, Call(torch, self._axis, self._k, *map(torch.from_numpy, operands)))


class _Jax(_NumPy):
    """JAX, compiled before it is timed."""

    _compiled: Any = None

    def bind(self, operands: Operands) -> Callable[[], Any]:
        jax, own = peers.jax(), [peers.Jax.copy_in(x) for x in operands]
        if self._compiled is None:
            traced = jax.jit(lambda *arrays: self._form(Call(jax.numpy, self._axis, self._k, *arrays)))
            self._compiled = traced.lower(*own).compile()
        compiled = self._compiled
        return lambda: jax.block_until_ready(compiled(*own))


class _Mlx(_NumPy):
    """MLX on the CPU."""

    def bind(self, operands: Operands) -> Callable[[], Any]:
        mx, form = peers.mlx(), self._form
        arguments = Call(mx, self._axis, self._k, *map(peers.Mlx.copy_in, operands))

        def call() -> Any:
            result = form(arguments)
            mx.eval(result)
            return result

        return call

    def close(self) -> None:
        super().close()
        peers.mlx().clear_cache()


class _Pandas(_NumPy):
    """pandas. Each operand is a frame of keys and their positions, which is made before the clock starts."""

    def bind(self, operands: Operands) -> Callable[[], Any]:
        pd = importlib.import_module("pandas")
        frames = (pd.DataFrame({"key": x, "position": np.arange(len(x))}) for x in operands)
        return functools.partial(self._form, Call(pd, self._axis, self._k, *frames))


_PEERS = {"numpy": _NumPy, "pandas": _Pandas, "torch": _Torch, "jax": _Jax, "mlx": _Mlx}
