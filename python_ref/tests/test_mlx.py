"""Where Ordo agrees with MLX."""

import itertools
import operator

import mlx.core as mx
import numpy as np
import pytest
from support import MLX_TYPES, assert_close, assert_same, mlx, mlx_type, ordinary, sample

from python_ref import arithmetic, cast, compare, dtypes, logic, order, rank, reduce, scan, scatter
from python_ref.edges import edges
from python_ref.errors import ArgumentError
from python_ref.search import Side, search_sorted

BITS = [dtypes.BOOL, *dtypes.INTEGERS]

BINARY = {
    arithmetic.add: MLX_TYPES,
    arithmetic.subtract: MLX_TYPES,
    arithmetic.multiply: dtypes.REALS,
    arithmetic.divide: dtypes.REALS,
    compare.less: dtypes.REALS,
    compare.less_equal: dtypes.REALS,
    compare.greater: dtypes.REALS,
    compare.greater_equal: dtypes.REALS,
    compare.equal: MLX_TYPES,
    compare.not_equal: MLX_TYPES,
    logic.logical_and: MLX_TYPES,
    logic.logical_or: MLX_TYPES,
    logic.logical_xor: MLX_TYPES,
    logic.bitwise_and: BITS,
    logic.bitwise_or: BITS,
    logic.bitwise_xor: BITS,
}
UNARY = {
    arithmetic.negative: [t for t in MLX_TYPES if t != dtypes.BOOL],
    arithmetic.absolute: dtypes.REALS,
    arithmetic.floor: dtypes.REALS,
    arithmetic.ceil: dtypes.REALS,
    arithmetic.sqrt: dtypes.REALS,
    compare.is_nan: MLX_TYPES,
    logic.logical_not: MLX_TYPES,
    logic.bitwise_not: BITS,
}
NAMES = {"absolute": "abs", "is_nan": "isnan", "bitwise_not": "bitwise_invert"}

each_dtype = pytest.mark.parametrize("dtype", MLX_TYPES, ids=str)


def twin(op, *args):
    return mlx(getattr(mx, NAMES.get(op.__name__, op.__name__)), *args)


def without_complex_nan(a):
    return a[~np.isnan(a)] if a.dtype in dtypes.COMPLEXES else a


@each_dtype
@pytest.mark.parametrize("side", Side)
def test_search_sorted(dtype, side):
    values = without_complex_nan(sample(dtype, 200))[:60].reshape(3, 20)
    for n in (0, 1, 2, 7, 100):
        a = order.sort(without_complex_nan(sample(dtype, n, seed=n)), 0)
        want = mlx(mx.searchsorted, a, values, side=side.value)
        assert_same(search_sorted(a, values, side), want)


def test_mixed_search_where_the_promoted_type_holds_both_sides():
    checked = 0
    for a, b in itertools.permutations(dtypes.REALS, 2):
        common = dtypes.promote(a, b)
        sequence, values = order.sort(edges(a), 0), edges(b)
        if all((compare.equal(cast.as_type(x, common), x) | (x != x)).all() for x in (sequence, values)):
            want = mlx(mx.searchsorted, sequence, values)
            assert_same(search_sorted(sequence, values, Side.LEFT), want)
            checked += 1
    assert checked > 100


@each_dtype
@pytest.mark.parametrize("axis", [0, -1])
def test_sort(dtype, axis):
    a = without_complex_nan(sample(dtype, 600))[:240].reshape(6, 40)
    assert_same(order.sort(a, axis), mlx(mx.sort, a, axis))
    assert_same(order.arg_sort(a, axis), mlx(mx.argsort, a, axis))


@pytest.mark.parametrize(("op", "dtype"), [(op, t) for op in BINARY for t in BINARY[op]])
def test_binary(op, dtype):
    a = np.concatenate([edges(dtype), ordinary(dtype, 8)])
    assert_same(op(a[:, None], a), twin(op, a[:, None], a))


@pytest.mark.parametrize(("op", "dtype"), [(op, t) for op in UNARY for t in UNARY[op]])
def test_unary(op, dtype):
    a = np.concatenate([edges(dtype), ordinary(dtype, 50)])
    assert_same(op(a), twin(op, a))


@pytest.mark.parametrize("dtype", [*dtypes.INTEGERS, *dtypes.FLOATS], ids=str)
def test_ordinary_operands(dtype):
    a, b = ordinary(dtype, 100), ordinary(dtype, 100, seed=1)
    b = np.where(b == 0, np.ones_like(b), b)
    for op in (compare.minimum, compare.maximum, arithmetic.remainder):
        assert_same(op(a, b), twin(op, a, b))
    assert_same(compare.where(a < b, a, b), mlx(mx.where, a < b, a, b))
    if dtype in dtypes.INTEGERS:
        assert_same(arithmetic.floor_divide(a, b), twin(arithmetic.floor_divide, a, b))
        for op in (logic.left_shift, logic.right_shift):
            assert_same(op(a, b & 7), twin(op, a, b & 7))


@pytest.mark.parametrize("dtype", [dtypes.INT8, *dtypes.HALVES, dtypes.FLOAT32], ids=str)
def test_exp_and_log(dtype):
    a = cast.as_type(ordinary(dtypes.FLOAT32, 100), dtype)
    for op in (arithmetic.exp, arithmetic.log):
        assert_close(op(a), twin(op, a), ulps=16 if dtype not in dtypes.HALVES else 1)


def test_promotion_table():
    for a, b in itertools.product(MLX_TYPES, repeat=2):
        if {a, b} != {dtypes.FLOAT64, dtypes.COMPLEX64}:
            assert mlx_type(dtypes.promote(a, b)) == mx.result_type(mlx_type(a), mlx_type(b))
            x, y = np.ones(1, a), np.ones(1, b)
            for op in (arithmetic.add, arithmetic.divide, compare.maximum):
                assert_same(op(x, y), twin(op, x, y))


@each_dtype
@pytest.mark.parametrize("scalar", [True, 7, 1.5, 2j])
def test_scalar_promotion(dtype, scalar):
    a = ordinary(dtype, 20)
    got, want = arithmetic.add(a, scalar), mlx(operator.add, a, scalar)
    assert_same(cast.as_type(got, want.dtype) if got.dtype == dtypes.COMPLEX128 else got, want)


@pytest.mark.parametrize(("dtype", "scalar"), [("uint8", 300), ("uint32", -1), ("int32", 2**31)])
def test_integer_scalar_that_does_not_fit(dtype, scalar):
    a = np.ones(1, dtype)
    with pytest.raises(ArgumentError):
        arithmetic.add(a, scalar)
    with pytest.raises(ValueError, match=str(scalar)):
        mlx(operator.add, a, scalar)


@each_dtype
def test_reductions(dtype):
    a = (sample if dtype in dtypes.REALS else ordinary)(dtype, 60).reshape(3, 4, 5)
    for axis in (None, (1,), (2, 0)):
        for op, mlxs in (
            (reduce.min_of, mx.min),
            (reduce.max_of, mx.max),
            (reduce.any_of, mx.any),
            (reduce.all_of, mx.all),
        ):
            np.testing.assert_equal(cast.numbers(op(a, axis=axis)), cast.numbers(mlx(mlxs, a, axis)))
        assert reduce.count(a, axis=axis).tolist() == mlx(mx.count_nonzero, a, axis).tolist()
    assert_same(reduce.arg_min(a, axis=(1,)), mlx(mx.argmin, a, 1))
    assert_same(reduce.arg_max(a), mlx(mx.argmax, a))


@pytest.mark.parametrize("dtype", [dtypes.INT64, dtypes.UINT64, *dtypes.FLOATS], ids=str)
def test_totals_and_scans(dtype):
    """No step of a sum or a product of these rounds."""
    a = np.array([[2, 1, 3, 2], [1, 4, 1, 2]], dtype)
    assert_same(reduce.sum_of(a, axis=(0,), keep_dims=True), mlx(mx.sum, a, 0, keepdims=True))
    assert_same(reduce.prod_of(a), mlx(mx.prod, a))
    if dtype in dtypes.FLOATS:
        assert_same(reduce.mean(a, axis=(1,)), mlx(mx.mean, a, 1))
    for op in (scan.cum_sum, scan.cum_prod, scan.cum_min, scan.cum_max):
        for axis, exclusive, reverse in itertools.product((0, 1), (False, True), (False, True)):
            want = mlx(getattr(mx, op.__name__.replace("_", "")), a, axis, inclusive=not exclusive, reverse=reverse)
            assert_same(op(a, axis, exclusive=exclusive, reverse=reverse), want)


@each_dtype
def test_ranks(dtype):
    a = ordinary(dtype, 120).reshape(3, 40)
    assert_same(rank.partition(a, 9, 1)[:, 9], mlx(mx.partition, a, 9, 1)[:, 9])
    assert_same(rank.arg_partition(a, 9, 1)[:, 9], mlx(mx.argpartition, a, 9, 1)[:, 9])
    assert_same(rank.top_k(a, 5, 1)[0], order.sort(mlx(mx.topk, a, 5, 1), 1, descending=True))


@pytest.mark.parametrize(
    ("op", "name"), [(scatter.scatter_add, "add"), (scatter.scatter_min, "minimum"), (scatter.scatter_max, "maximum")]
)
def test_scatters(op, name):
    a, updates = ordinary(dtypes.INT8, 5), ordinary(dtypes.INT8, 6, seed=1)
    indices = np.array([1, -1, 1, 4, 1, 0], np.int32)
    assert_same(op(a, indices, updates, 0), mlx(lambda a, i, x: getattr(a.at[i], name)(x), a, indices, updates))
