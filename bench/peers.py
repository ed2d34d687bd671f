"""The Python peers, each on one thread and called in its fastest form."""

import functools
import gc
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from importlib import import_module
from importlib.metadata import version
from typing import Any

import numpy as np

from bench.data import Array
from bench.library import Call, Run, Side

type Form = Callable[[Any, Any], Any]

# Up to this length, JAX's compare_all and scan_unrolled can beat scan, so they are tried too. Past it they fall far
# behind on a CPU, where the sort method is always behind.
JAX_SHORT_SEQUENCE = 32

# Which form won, for each peer and each signature of a call.
_fastest_form: dict[Hashable, int] = {}


def _on_first_use(load: Callable[[], Any]) -> Callable[[], Any]:
    """Puts off an import, which takes seconds, until a cell needs it."""

    @functools.cache
    def module() -> Any:
        loaded = load()
        gc.freeze()  # so that Python's collector does not walk the module during a peer's call
        return loaded

    return module


@_on_first_use
def jax() -> Any:
    """Returns JAX, on one CPU thread and with 64-bit types."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    module = import_module("jax")
    settings = {"jax_platforms": "cpu", "jax_enable_x64": True, "jax_cpu_enable_async_dispatch": False}
    for name, value in settings.items():
        module.config.update(name, value)
    return module


@_on_first_use
def torch() -> Any:
    """Returns PyTorch, on one thread."""
    module = import_module("torch")
    module.set_num_threads(1)
    module.set_num_interop_threads(1)
    return module


@_on_first_use
def mlx() -> Any:
    """Returns MLX's core, on the CPU."""
    module = import_module("mlx.core")
    module.set_default_device(module.Device(module.cpu))
    return module


def versions() -> dict[str, str]:
    """Returns the version of each peer."""
    return {"NumPy": version("numpy"), "JAX": version("jax"), "PyTorch": version("torch"), "MLX": version("mlx")}


class Peer(ABC):
    """A Python library. Where it has several forms of a call, it tries each and then keeps to the fastest."""

    def __init__(self, sequence: Array) -> None:
        self.dtype = sequence.dtype
        self.n = len(sequence)
        self.sequence = self.copy_in(sequence)

    @staticmethod
    @abstractmethod
    def copy_in(data: Array) -> Any:
        """Returns a finished copy of data in the library's own memory."""

    @abstractmethod
    def forms(self, call: Call) -> Sequence[Form]:
        """Returns the functions of (sequence, values) that make the call and wait for its result."""

    def run(self, call: Call, batch: Array) -> Run:
        """Implements Library.run. The values take the sequence's dtype first, so a peer never promotes."""
        batch = batch.astype(self.dtype, copy=False)
        form = self._fastest(call, batch[0])
        answers = np.empty(batch.shape, np.uint32)
        seconds = sum(self._time(form, values, out) for values, out in zip(batch, answers, strict=True))
        return Run(seconds, answers)

    def close(self) -> None:
        """Implements Library.close."""
        del self.sequence

    def _fastest(self, call: Call, values: Array) -> Form:
        forms = self.forms(call)
        if len(forms) == 1:
            return forms[0]
        key = (type(self), call, self.dtype, self.n, len(values))
        if key not in _fastest_form:
            # The first of the two calls compiles and warms.
            out = np.empty(len(values), np.uint32)
            times = [min(self._time(form, values, out) for _ in range(2)) for form in forms]
            _fastest_form[key] = times.index(min(times))
        return forms[_fastest_form[key]]

    def _time(self, form: Form, values: Array, out: Array) -> float:
        sequence, own = self.sequence, self.copy_in(values)
        start = time.perf_counter()
        result = form(sequence, own)
        seconds = time.perf_counter() - start
        out[:] = np.asarray(result)
        return seconds


class NumPy(Peer):
    """NumPy, through the ndarray method, which skips the dispatch in np.searchsorted."""

    @staticmethod
    def copy_in(data: Array) -> Any:
        """Implements Peer.copy_in."""
        return data.copy()

    def forms(self, call: Call) -> Sequence[Form]:
        """Implements Peer.forms."""
        side = call.side
        if call.method == "search-each":
            return [lambda sequence, values: [sequence.searchsorted(value, side) for value in values]]
        return [lambda sequence, values: sequence.searchsorted(values, side)]


class Jax(Peer):
    """JAX, jitted."""

    @staticmethod
    def copy_in(data: Array) -> Any:
        """Implements Peer.copy_in. JAX would otherwise share NumPy's memory when that happens to be aligned."""
        own = jax().device_put(data)
        if own.unsafe_buffer_pointer() == data.ctypes.data:
            own = own.copy()
        return own.block_until_ready()

    def forms(self, call: Call) -> Sequence[Form]:
        """Implements Peer.forms."""
        methods = ("scan", "scan_unrolled", "compare_all") if self.n <= JAX_SHORT_SEQUENCE else ("scan",)
        return [_jax_search(method, call.side) for method in methods]

    def _time(self, form: Form, values: Array, out: Array) -> float:
        signature = (form, self.dtype, self.n, len(values))
        if signature not in _jax_compiled:
            _jax_compiled.add(signature)
            super()._time(form, values, out)
        return super()._time(form, values, out)


# The signatures that JAX has been called with, and so has compiled.
_jax_compiled: set[Hashable] = set()


@functools.cache
def _jax_search(method: str, side: Side) -> Form:
    search = jax().jit(functools.partial(jax().numpy.searchsorted, side=side, method=method))
    return lambda sequence, values: search(sequence, values).block_until_ready()


class Torch(Peer):
    """PyTorch, with 32-bit or 64-bit indices."""

    @staticmethod
    def copy_in(data: Array) -> Any:
        """Implements Peer.copy_in."""
        return torch().tensor(data)

    def forms(self, call: Call) -> Sequence[Form]:
        """Implements Peer.forms."""
        right = call.side == "right"
        return [functools.partial(torch().searchsorted, right=right, out_int32=narrow) for narrow in (True, False)]


class Mlx(Peer):
    """MLX on the CPU."""

    @staticmethod
    def copy_in(data: Array) -> Any:
        """Implements Peer.copy_in. MLX would otherwise narrow float64 to float32."""
        return mlx().array(data, dtype=getattr(mlx(), data.dtype.name))

    def forms(self, call: Call) -> Sequence[Form]:
        """Implements Peer.forms."""
        mx = mlx()

        def search(sequence: Any, values: Any) -> Any:
            result = mx.searchsorted(sequence, values, side=call.side)
            mx.eval(result)
            return result

        return [search]

    def close(self) -> None:
        """Implements Library.close."""
        super().close()
        mlx().clear_cache()
