"""Where Ordo's reductions and scans agree with NumPy's."""

import numpy as np
import pytest
from support import NUMPY_TYPES, assert_close, assert_same, ordinary, sample

from python_ref import arithmetic, compare, dtypes, reduce, scan
from python_ref.associative import reduce_with, scan_with
from python_ref.errors import ShapeError

AXES = [None, (), (0,), (-1,), (2, 0)]

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
each_dtype = pytest.mark.parametrize("dtype", NUMPY_TYPES, ids=str)


def summands(dtype):
    """Integers wrap, so any will do. Other elements are small and in one quadrant, so that nothing cancels."""
    if dtype in dtypes.INTEGERS or dtype == dtypes.BOOL:
        return sample(dtype, 24).reshape(2, 3, 4)
    parts = np.random.default_rng(0).uniform(0.5, 1.5, (2, 2, 3, 4))
    return (parts[0] + parts[1] / 20 * 1j if dtype in dtypes.COMPLEXES else parts[0]).astype(dtype)


def assert_total(got, want):
    if got.dtype in dtypes.INTEGERS:
        assert_same(got, want)
    else:
        assert_close(got, np.asarray(want))


def assert_extreme(got, want):
    """NumPy's choice between the two zeros depends on the CPU, so they count as equal here."""
    np.testing.assert_array_equal(got, np.asarray(want), strict=True)


@each_dtype
def test_totals(dtype):
    a = summands(dtype)
    b = ordinary(dtype, 24).reshape(a.shape) if dtype in dtypes.INTEGERS else a
    for axis in AXES:
        assert_total(reduce.sum_of(a, axis=axis), np.sum(a, axis))
        assert_total(reduce.prod_of(a, axis=axis, keep_dims=True), np.prod(a, axis, keepdims=True))
        assert_total(reduce.sum_of(a, axis=axis, init=3), np.sum(a, axis, initial=3))
        assert_total(reduce.mean(b, axis=axis), np.mean(b, axis))


@each_dtype
def test_extremes_and_truths(dtype):
    values = sample(dtype, 99)
    for a in (values[:24].reshape(2, 3, 4), values[~np.isnan(values)][:24].reshape(2, 3, 4)):
        for axis in AXES:
            assert_extreme(reduce.min_of(a, axis=axis), np.min(a, axis))
            assert_extreme(reduce.max_of(a, axis=axis, init=True), np.max(a, axis, initial=True))
            assert_same(reduce.any_of(a, axis=axis), np.any(a, axis))
            assert_same(reduce.all_of(a, axis=axis), np.all(a, axis))
            assert_same(reduce.count(a, axis=axis), np.count_nonzero(a, axis))
        assert_same(reduce.arg_min(a), np.argmin(a).astype(np.uint32))
        for axis in range(3):
            assert_same(reduce.arg_min(a, axis=(axis,)), np.argmin(a, axis).astype(np.uint32))
            assert_same(reduce.arg_max(a, axis=(axis,)), np.argmax(a, axis).astype(np.uint32))


@each_dtype
@pytest.mark.parametrize("axis", [0, -1])
def test_scans(dtype, axis):
    a, b = summands(dtype), sample(dtype, 60).reshape(6, 10)
    for ours, numpys in ((scan.cum_sum, np.cumulative_sum), (scan.cum_prod, np.cumulative_prod)):
        assert_total(ours(a, axis), numpys(a, axis=axis))
        assert_total(ours(a, axis, reverse=True), np.flip(numpys(np.flip(a, axis), axis=axis), axis))
        assert_total(ours(a, axis, exclusive=True), np.delete(numpys(a, axis=axis, include_initial=True), -1, axis))
    assert_extreme(scan.cum_min(b, axis), np.minimum.accumulate(b, axis))
    assert_extreme(scan.cum_max(b, axis), np.maximum.accumulate(b, axis))


def test_a_users_operator():
    a = ordinary(dtypes.INT64, 24).reshape(2, 3, 4)
    for axis in AXES:
        assert_same(reduce_with(a, arithmetic.add, axis=axis, init=5), np.add.reduce(a, axis, initial=5))
    assert_same(scan_with(a, compare.maximum, 1), np.maximum.accumulate(a, 1))

    matrices = a.reshape(6, 2, 2)
    assert_same(reduce_with(matrices, np.matmul, axis=(0,)), np.linalg.multi_dot(matrices))


def test_init_is_applied_once():
    a = np.ones(10**6, np.int64)
    assert reduce.sum_of(a, init=10) == np.sum(a, initial=10) == 10**6 + 10


def test_no_elements():
    a = np.zeros((0, 3), np.float32)
    for ours, numpys in ((reduce.sum_of, np.sum), (reduce.prod_of, np.prod), (reduce.mean, np.mean)):
        assert_same(ours(a, axis=(0,)), numpys(a, 0))
    assert_same(reduce.max_of(a, axis=(1,)), np.max(a, 1))
    assert_same(reduce.max_of(a, init=2), np.max(a, initial=2))
    with pytest.raises(ShapeError):
        reduce.max_of(a)
    with pytest.raises(ValueError, match="no identity"):
        np.max(a)
