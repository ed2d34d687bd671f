"""Where Ordo's selection by rank, by mask and by index agrees with NumPy's."""

import numpy as np
import pytest
from support import NUMPY_TYPES, assert_same, ordinary, sample

from python_ref import dtypes, gather, masks, order, rank, scatter

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
each_dtype = pytest.mark.parametrize("dtype", NUMPY_TYPES, ids=str)


@each_dtype
@pytest.mark.parametrize("descending", [False, True])
def test_ranks_are_those_of_the_stable_sort(dtype, descending):
    a, options = sample(dtype, 90).reshape(30, 3), {"descending": descending}
    ordered = np.sort(a, 0, stable=True, **options)
    positions = np.argsort(a, 0, stable=True, **options).astype(np.uint32)
    assert_same(rank.partial_sort(a, 4, 20, 0, **options), ordered[4:20])
    assert_same(rank.arg_partial_sort(a, 9, rank.END, 0, **options), positions[9:])
    ranks = np.array([[-1, 7], [7, 0]])
    assert_same(rank.nth(a, ranks, 0, **options), ordered[ranks])
    for k in (0, 11, -1):
        split = rank.arg_partition(a, k, 0, **options)
        assert_same(split[k], positions[k])
        assert_same(np.sort(split[:k], 0), np.sort(positions[:k], 0))
        assert_same(rank.partition(a, k, 0, **options), np.take_along_axis(a, split, 0))
    if descending:
        values, indices = rank.top_k(a, 12, 0)
        assert_same(values, ordered[:12])
        assert_same(indices, positions[:12])
    else:
        np.testing.assert_array_equal(rank.partition(a, 11, 0)[11], np.partition(a, 11, 0)[11])


@each_dtype
@pytest.mark.parametrize("axis", [0, -1])
def test_lex_sort(dtype, axis):
    keys = [sample(t, 120, seed).reshape(6, 20) for seed, t in enumerate((dtypes.FLOAT32, dtype, dtypes.BOOL))]
    assert_same(order.lex_sort(keys, axis), np.lexsort(keys, axis).astype(np.uint32))


@each_dtype
def test_masks(dtype):
    a = sample(dtype, 60).reshape(3, 4, 5)
    assert_same(masks.non_zero(a), np.flatnonzero(a).astype(np.uint32))
    assert_same(masks.arg_where(a), np.argwhere(a).astype(np.uint32))
    mask = ordinary(dtypes.BOOL, 60).reshape(a.shape)
    assert_same(masks.filter_by(a, mask), a[mask])
    assert_same(masks.filter_by(a, mask[:, 0, 0]), a[mask[:, 0, 0]])
    assert_same(masks.filter_by(a, mask[0, 0], axis=-1), np.compress(mask[0, 0], a, -1))
    assert_same(masks.filter_by(a, mask, size=7), a[mask][:7])
    padded = np.pad(a[mask], (0, 60 - mask.sum()), constant_values=1)
    assert_same(masks.filter_by(a, mask, size=60, fill=1), padded)


def test_mask_with_no_axes():
    for mask in (np.array(True), np.array(False)):
        assert_same(masks.arg_where(mask), np.argwhere(mask).astype(np.uint32))
        assert_same(masks.filter_by(np.array(5), mask), np.array(5)[mask])


@each_dtype
def test_take_modes(dtype):
    a, indices = sample(dtype, 15).reshape(3, 5), np.arange(-7, 7).reshape(2, 7)
    clipped = np.take(a, indices, 1, mode="clip")
    assert_same(gather.take(a, indices, 1, clamp=True), clipped)
    assert_same(gather.take(a, indices, 1, fill=1), np.where((indices >= 0) & (indices < 5), clipped, dtype.type(1)))


@each_dtype
def test_scatters(dtype):
    """NumPy's choice between the two zeros depends on the CPU, so they count as equal here."""
    indices = np.array([[1, -1, 1], [4, 1, 0]])
    a, updates = sample(dtype, 10).reshape(2, 5), sample(dtype, 12, seed=1).reshape(2, 2, 3)
    want = a.copy()
    want[:, indices] = updates
    assert_same(scatter.scatter(a, indices, updates, 1), want)

    def check(op, ufunc, a, updates):
        want = a.copy()
        ufunc.at(want, (slice(None), indices), updates)
        np.testing.assert_array_equal(op(a, indices, updates, 1), want, strict=True)

    check(scatter.scatter_min, np.minimum, a, updates)
    check(scatter.scatter_max, np.maximum, a, updates)
    if dtype not in dtypes.INTEGERS:  # Whole numbers, so that no sum rounds.
        a, updates = (ordinary(dtypes.INT8, x.size).astype(dtype).reshape(x.shape) for x in (a, updates))
    check(scatter.scatter_add, np.add, a, updates)
