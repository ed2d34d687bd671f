"""PyTorch, CuPy and JAX. Each is imported only when it is opened, and every likely form of a call competes."""

import functools
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from bench.data import Array
from bench.gpu.library import Work, stack
from bench.ops.op import Call
from bench.ops.table import OPS

type Platform = Literal["cuda", "cpu"]
# A form takes the sequence and the values for a search, and otherwise the values and any other operands.
# It need not wait.
type Form = Callable[..., Any]

# JAX never gives memory back, so it may grow to only this share of the GPU's.
JAX_MEMORY_SHARE = 0.4
# JAX's compare_all has a chance up to this many pairs of an element and a value.
JAX_MAX_PAIRS = 1 << 24


class Peer(ABC):
    """A Library in Python."""

    name: str
    version: str

    @abstractmethod
    def upload(self, data: Array) -> Any:
        """Starts to copy host memory to the device."""

    @abstractmethod
    def download(self, array: Any) -> Array:
        """Returns a finished copy in host memory."""

    @abstractmethod
    def copy(self, array: Any) -> Any:
        """Starts a copy within the device."""

    @abstractmethod
    def wait(self, array: Any) -> None:
        """Waits until an array is computed."""

    @abstractmethod
    def forms(self, work: Work) -> Mapping[str, Form]:
        """Returns the ways to do the work, by name. The name of the plain one is empty."""

    @abstractmethod
    def trim(self) -> None:
        """Gives back the device memory that is held for reuse."""

    def load(self, work: Work) -> Mapping[str, str]:
        """Implements Library.load."""
        transfers: dict[str, Form] = {"upload": self.upload, "download": self.download, "copy": self.copy}
        self._forms = {"": transfers[work.op]} if work.op in transfers else self.forms(work)
        self._work = work
        sequence = [] if work.sequence is None else [self._finished(self.upload(work.sequence))]
        others = [self._finished(self.upload(operand)) for operand in work.others]
        self._operands = [
            [*sequence, row if work.op == "upload" else self._finished(self.upload(row)), *others] for row in work.batch
        ]
        return {f"{self.name} ({form})" if form else self.name: form for form in self._forms}

    def time(self, method: str, rows: Sequence[int]) -> float:
        """Implements Library.time."""
        return sum(self._call(method, row)[0] for row in rows)

    def answers(self, method: str) -> Array:
        """Implements Library.answers."""
        results = (self._call(method, row)[1] for row in range(len(self._operands)))
        return stack(list(results if self._work.op == "download" else map(self.download, results)))

    def unload(self) -> None:
        """Implements Library.unload."""
        self._operands = []
        self.trim()

    def _call(self, method: str, row: int) -> tuple[float, Any]:
        form, (first, *rest) = self._forms[method], self._operands[row]
        if self._work.fresh:
            first = self._finished(self.copy(first))
        on_device = self._work.op != "download"
        start = time.perf_counter()
        result = form(first, *rest)
        if on_device:
            self.wait(result)
        return time.perf_counter() - start, result

    def _finished(self, array: Any) -> Any:
        self.wait(array)
        return array


def _from_table(work: Work, peer: str, module: Any) -> dict[str, Form]:
    """Returns a peer's form in the table of ops, if it has one."""
    form = OPS[work.op].form(peer)
    return {"": lambda *operands: form(Call(module, work.axis, 0, *operands))} if form else {}


class Torch(Peer):
    """PyTorch. It has no sort that leaves out the indices."""

    name = "PyTorch"

    def __init__(self, platform: Platform) -> None:
        import torch

        self._torch, self._device, self.version = torch, torch.device(platform), str(torch.__version__)
        self._stream = torch.cuda.current_stream() if platform == "cuda" else None

    def upload(self, data: Array) -> Any:
        """Implements Peer.upload."""
        return self._torch.from_numpy(data).to(self._device)

    def download(self, array: Any) -> Array:
        """Implements Peer.download."""
        return np.asarray(array.cpu().numpy())

    def copy(self, array: Any) -> Any:
        """Implements Peer.copy."""
        return array.clone()

    def wait(self, array: Any) -> None:
        """Implements Peer.wait."""
        if self._stream is not None:
            self._stream.synchronize()

    def forms(self, work: Work) -> Mapping[str, Form]:
        """Implements Peer.forms."""
        torch = self._torch
        if work.op == "search":
            search = functools.partial(torch.searchsorted, right=work.side == "right")
            return {"": search, "int32": functools.partial(search, out_int32=True)}
        return _from_table(work, "torch", torch)

    def trim(self) -> None:
        """Implements Peer.trim."""
        self._torch.cuda.empty_cache()


class CuPy(Peer):
    """CuPy, whose sorts are always stable. It runs only on a GPU."""

    name = "CuPy"

    def __init__(self, _: Platform) -> None:
        import cupy

        self._cupy, self.version = cupy, cupy.__version__

    def upload(self, data: Array) -> Any:
        """Implements Peer.upload."""
        return self._cupy.asarray(data)

    def download(self, array: Any) -> Array:
        """Implements Peer.download."""
        return np.asarray(self._cupy.asnumpy(array))

    def copy(self, array: Any) -> Any:
        """Implements Peer.copy."""
        return array.copy()

    def wait(self, array: Any) -> None:
        """Implements Peer.wait."""
        self._cupy.cuda.runtime.deviceSynchronize()

    def forms(self, work: Work) -> Mapping[str, Form]:
        """Implements Peer.forms."""
        search = functools.partial(self._cupy.searchsorted, side=work.side)
        own = {"search": search, "ArgSort": self._cupy.argsort}
        return {"": own[work.op]} if work.op in own else _from_table(work, "cupy", self._cupy)

    def trim(self) -> None:
        """Implements Peer.trim."""
        self._cupy.get_default_memory_pool().free_all_blocks()


class Jax(Peer):
    """JAX, jitted, with 64-bit types."""

    name = "JAX"

    def __init__(self, platform: Platform) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        if "XLA_PYTHON_CLIENT_MEM_FRACTION" not in os.environ:  # the older name, which JAX refuses beside the newer
            os.environ.setdefault("XLA_CLIENT_MEM_FRACTION", str(JAX_MEMORY_SHARE))
        import jax

        jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]
        # Asking for the platform by name fails if it is missing, where the default would fall back to the CPU.
        self._jax, self._device, self.version = jax, jax.devices(platform)[0], jax.__version__

    def upload(self, data: Array) -> Any:
        """Implements Peer.upload."""
        return self._jax.device_put(data, self._device)

    def download(self, array: Any) -> Array:
        """Implements Peer.download. JAX keeps the copy, so only the first download of an array does any work."""
        return np.asarray(array)

    def copy(self, array: Any) -> Any:
        """Implements Peer.copy."""
        return array.copy()

    def wait(self, array: Any) -> None:
        """Implements Peer.wait."""
        array.block_until_ready()

    def forms(self, work: Work) -> Mapping[str, Form]:
        """Implements Peer.forms."""
        jax = self._jax
        if work.sequence is not None:
            n, m = len(work.sequence), work.batch[0].size
            suits = {"scan": True, "scan_unrolled": True, "sort": m >= n, "compare_all": n * m <= JAX_MAX_PAIRS}
            search = functools.partial(jax.numpy.searchsorted, side=work.side)
            return {method: jax.jit(functools.partial(search, method=method)) for method in suits if suits[method]}
        if work.op == "Sort":
            return {"": jax.jit(functools.partial(jax.numpy.sort, stable=False))}
        if work.op != "ArgSort":
            return {name: jax.jit(form) for name, form in _from_table(work, "jax", jax.numpy).items()}

        def argsort(x: Any) -> Any:
            # With 64-bit types on, jax.numpy.argsort would move indices twice as wide.
            positions = jax.lax.broadcasted_iota(np.int32, x.shape, x.ndim - 1)
            return jax.lax.sort_key_val(x, positions, is_stable=True)[1]

        return {"": jax.jit(argsort)}

    def trim(self) -> None:
        """Implements Peer.trim. JAX cannot."""


PEERS: dict[str, Callable[[Platform], Peer]] = {"torch": Torch, "cupy": CuPy, "jax": Jax}
