"""Where Ordo departs from NumPy or MLX on purpose. Each test pins both answers."""

import operator
import platform
from math import inf, nan

import mlx.core as mx
import numpy as np
import pytest
from support import array, assert_same, mlx, mlx_type

from python_ref import arithmetic, compare, create, gather, logic, masks, order, rank, reduce, scan, scatter
from python_ref.cast import as_type
from python_ref.dtypes import (
    BFLOAT16,
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT16,
    FLOAT32,
    FLOAT64,
    INT8,
    INT32,
    INT64,
    UINT8,
    UINT32,
    UINT64,
    promote,
)
from python_ref.errors import ArgumentError, DTypeError, OutOfRangeError, ShapeError
from python_ref.search import Side, search_sorted

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TRUE = array(BOOL, True)


@pytest.mark.parametrize(
    ("a", "values"),
    [
        (array(UINT64, 2**60, 2**60 + 1, 2**60 + 2), array(INT64, 2**60 + 2)),
        (array(INT64, 2**55 - 2, 2**55 - 1, 2**55), array(FLOAT64, 2**55)),
    ],
)
def test_search_never_rounds(a, values):
    assert search_sorted(a, values, Side.LEFT).tolist() == [2]
    assert np.searchsorted(a, values).tolist() == [0]
    assert mlx(mx.searchsorted, a, values).tolist() == [0]


def test_comparison_never_rounds():
    a, b = array(INT64, 2**53 + 1), array(FLOAT64, 2**53)
    assert not compare.equal(a, b)
    assert np.equal(a, b)
    assert mlx(mx.equal, a, b)


@pytest.mark.parametrize(("a", "scalar"), [(array(FLOAT16, 2048), 2049), (array(FLOAT32, inf), 1e300)])
def test_integer_or_overflowing_scalar_compares_exactly(a, scalar):
    assert not compare.equal(a, scalar)
    assert np.equal(a, scalar)
    assert mlx(mx.equal, a, scalar)


def test_out_of_range_scalar_compares():
    a = array(UINT8, 200)
    assert compare.less(a, 300)
    with pytest.raises(ValueError, match="overflow"):
        mlx(mx.less, a, 300)


def test_float_scalar_is_searched_for_as_a_literal():
    a = array(FLOAT32, 0.5, 0.7, 0.9)
    assert search_sorted(a, 0.7, Side.LEFT) == 1
    assert np.searchsorted(a, 0.7) == 2
    with pytest.raises(TypeError):
        mlx(mx.searchsorted, a, 0.7)


def test_typed_scalar_yields_to_the_array():
    a, scalar = array(FLOAT32, 1), np.float64(2)
    assert arithmetic.add(a, scalar).dtype == FLOAT32
    assert np.add(a, scalar).dtype == FLOAT64


def test_lone_scalars_keep_their_go_types():
    assert compare.where(TRUE, 1, 0).dtype == INT64
    assert compare.where(TRUE, 1.0, 0.0).dtype == FLOAT64
    assert mlx(mx.where, TRUE, 1, 0).dtype == INT32
    assert mlx(mx.where, TRUE, 1.0, 0.0).dtype == FLOAT32


def test_indices_are_uint32():
    a = array(INT8, 1, 2)
    assert search_sorted(a, a, Side.LEFT).dtype == order.arg_sort(a, 0).dtype == UINT32
    assert np.searchsorted(a, a).dtype == np.argsort(a).dtype == np.intp


def test_sequences_may_be_batched():
    a, values = np.array([[1, 3, 5], [2, 4, 6]]), np.array([[4]])
    assert search_sorted(a, values, Side.LEFT).tolist() == [[2], [1]]
    with pytest.raises(ValueError, match="too deep"):
        np.searchsorted(a, values)
    with pytest.raises(ValueError, match="1-D"):
        mlx(mx.searchsorted, a, values)


def test_unused_sorter_entry_is_checked():
    a, sorter = array(INT32, 30, 10, 20), array(INT32, 1, 2, 9)
    with pytest.raises(OutOfRangeError):
        search_sorted(a, 5, Side.LEFT, sorter=sorter)
    assert np.searchsorted(a, 5, sorter=sorter) == 0


def test_complex_nans_are_ordered():
    a = array(COMPLEX64, complex(nan, 0), complex(1, nan), complex(0, nan), 5)
    assert order.arg_sort(a, 0).tolist() == [3, 2, 1, 0]
    assert mlx(mx.argsort, a).tolist() == [3, 0, 1, 2]


def test_nan_in_an_imaginary_part_counts():
    z, five = array(COMPLEX64, complex(0, nan)), array(COMPLEX64, 5)
    assert not compare.less(z, five)
    assert mlx(mx.less, z, five)
    assert_same(compare.clip(five, z, five), z)
    assert_same(np.clip(five, z, five), five)


def test_float64_with_complex64():
    assert promote(FLOAT64, COMPLEX64) == COMPLEX128
    assert mx.result_type(mx.float64, mx.complex64) == mx.complex64
    assert arithmetic.add(array(FLOAT64, 1), 1j).dtype == COMPLEX128
    assert mlx(mx.add, array(FLOAT64, 1), 1j).dtype == COMPLEX64


@pytest.mark.parametrize(
    ("op", "args", "ours", "numpys"),
    [
        (arithmetic.add, (array(INT64, 1), array(FLOAT16, 1)), FLOAT16, FLOAT64),
        (arithmetic.add, (array(INT32, 1), array(COMPLEX64, 1)), COMPLEX64, COMPLEX128),
        (arithmetic.add, (array(UINT64, 1), array(INT8, 1)), FLOAT32, FLOAT64),
        (arithmetic.add, (array(INT64, 1), 0.5), FLOAT32, FLOAT64),
        (arithmetic.add, (TRUE, 1), INT32, INT64),
        (arithmetic.divide, (array(INT64, 1), 2), FLOAT32, FLOAT64),
        (arithmetic.sqrt, (array(INT8, 4),), FLOAT32, FLOAT16),
        (arithmetic.floor_divide, (TRUE, TRUE), BOOL, INT8),
    ],
)
def test_result_types_follow_mlx(op, args, ours, numpys):
    assert op(*args).dtype == mlx(getattr(mx, op.__name__), *args).dtype == ours
    assert getattr(np, op.__name__)(*args).dtype == numpys


def test_wide_integer_scalar_beside_bool():
    assert_same(arithmetic.add(TRUE, 2**40), array(INT64, 2**40 + 1))
    assert_same(mlx(operator.add, TRUE, 2**40), array(INT32, 1))


def test_scalar_that_would_overflow_is_an_error():
    a = array(FLOAT16, 1)
    with pytest.raises(ArgumentError):
        arithmetic.add(a, 1e10)
    assert np.add(a, 1e10) == mlx(mx.add, a, 1e10) == inf


def test_negative_scalar_beside_uint64_is_an_error():
    a = array(UINT64, 1)
    with pytest.raises(ArgumentError):
        arithmetic.add(a, -1)
    assert mlx(mx.add, a, -1) == 0


def test_divisor_need_only_fit_float32():
    a = array(UINT8, 150)
    assert arithmetic.divide(a, 300) == 0.5
    with pytest.raises(ValueError, match="overflow"):
        mlx(mx.divide, a, 300)


def test_clip_bound_must_fit():
    a = array(UINT8, 150)
    with pytest.raises(ArgumentError):
        compare.clip(a, 0, 300)
    assert np.clip(a, 0, 300) == 150


def test_bool_subtracts_but_does_not_shift():
    assert_same(arithmetic.subtract(TRUE, TRUE), ~TRUE)
    with pytest.raises(TypeError):
        np.subtract(TRUE, TRUE)
    with pytest.raises(DTypeError):
        logic.left_shift(TRUE, TRUE)
    assert np.left_shift(TRUE, TRUE) == mlx(mx.left_shift, TRUE, TRUE) == 2


def test_float_floor_divide_follows_python():
    a, b = array(FLOAT32, 1, -1), array(FLOAT32, 0.1, inf)
    assert arithmetic.floor_divide(a, b).tolist() == [9, -1]
    assert mlx(mx.floor_divide, a, b).tolist() == [10, 0]


@pytest.mark.parametrize("op", [compare.minimum, compare.maximum])
def test_first_operand_wins_a_tie(op):
    a, b = array(FLOAT32, 0.0), array(FLOAT32, -0.0)
    assert_same(op(a, b), a)
    assert_same(mlx(getattr(mx, op.__name__), a, b), b)


def test_float_to_integer_saturates():
    """The peers leave these casts to the CPU: x86 gives the least integer, and Arm saturates."""
    a, saturated = array(FLOAT32, nan, 1e10, -1e10), [0, 2**31 - 1, -(2**31)]
    assert as_type(a, INT32).tolist() == saturated
    native = saturated if platform.machine() in ("arm64", "aarch64") else [-(2**31)] * 3
    assert a.astype(INT32).tolist() == mlx(mx.astype, a, mx.int32).tolist() == native


def test_cast_rounds_once():
    a = array(INT64, 2**30 + 2**22 + 1)
    assert as_type(a, BFLOAT16).item() == 2**30 + 2**23
    assert mlx(mx.astype, a, mlx_type(BFLOAT16)).item() == 2**30


def test_full_refuses_a_value_that_does_not_fit():
    with pytest.raises(ArgumentError):
        create.full(0.5, INT32, 1)
    assert np.full(1, 0.5, INT32) == mlx(mx.full, 1, 0.5, mx.int32) == 0


def test_integer_ranges_neither_truncate_nor_wrap():
    with pytest.raises(ArgumentError):
        create.arange(0, 1, 0.5, INT32)
    assert np.arange(0, 1, 0.5, dtype=INT32).tolist() == [0, 0]
    assert mlx(mx.arange, 0, 1, 0.5, mx.int32).tolist() == [0, 0]
    with pytest.raises(ArgumentError):
        create.arange(250, 257, 3, UINT8)
    assert np.arange(250, 257, 3, dtype=UINT8).tolist() == [250, 253, 0]
    with pytest.raises(DTypeError):
        create.linspace(0, 1, 3, INT32)
    assert np.linspace(0, 1, 3, dtype=INT32).tolist() == [0, 0, 1]


def test_take_checks_every_index():
    with pytest.raises(DTypeError):
        gather.take(array(INT8, 1, 2), TRUE, 0)
    assert np.take(array(INT8, 1, 2), TRUE, 0) == 2
    with pytest.raises(OutOfRangeError):
        gather.take(np.zeros((0, 3)), array(INT8, 3), 1)
    assert np.take(np.zeros((0, 3)), array(INT8, 3), 1).shape == (0, 1)


def test_partition_keeps_each_group_in_order():
    a = array(INT32, 5, 9, 1, 7, 3, 2)
    assert rank.partition(a, 3, 0).tolist() == [1, 3, 2, 5, 9, 7]
    assert np.partition(a, 3).tolist() != [1, 3, 2, 5, 9, 7]  # Its order depends on the CPU.
    assert mlx(mx.partition, a, 3).tolist() != [1, 3, 2, 5, 9, 7]


def test_top_k_takes_the_first_of_equals_and_nans_last():
    ties = array(INT32, 6, 6, 1, 6, 6, 6)
    assert rank.top_k(ties, 2, 0)[1].tolist() == [0, 1]
    assert sorted(mlx(mx.argpartition, ties, -2)[-2:]) == [4, 5]
    a = array(FLOAT32, 7, nan, 9)
    assert rank.top_k(a, 2, 0)[0].tolist() == [9, 7]
    assert_same(np.sort(mlx(mx.topk, a, 2)), array(FLOAT32, 9, nan))


def test_accuracy_does_not_depend_on_the_axis():
    """Along an outer axis NumPy adds one row at a time, so a sum of ones stalls where the type's steps are 2."""
    a = np.ones((3000, 2), FLOAT16)
    assert reduce.sum_of(a, axis=(0,)).tolist() == [3000, 3000]
    assert np.sum(a, 0).tolist() == [2048, 2048]

    a = np.ones((2**10, 2), FLOAT32)
    a[0] = 2**24
    assert reduce.sum_of(a, axis=(0,)).tolist() == [2**24 + 2**10] * 2
    assert np.sum(a, 0).tolist() == [2**24] * 2


def test_half_floats_accumulate_in_a_wider_type():
    ones, zero = np.ones(3000, FLOAT16), array(FLOAT16, 0)
    assert scan.cum_sum(ones[:4], 0, init=2048).tolist() == [2048, 2050, 2052, 2052]
    assert reduce.sum_of(ones) == 3000
    assert np.cumsum(ones)[-1] == mlx(mx.cumsum, ones)[-1] == 2048

    indices = np.zeros(3000, INT32)
    assert scatter.scatter_add(zero, indices, ones, 0) == 3000
    assert mlx(lambda a, i, x: a.at[i].add(x), zero, indices, ones) == 2048
    np.add.at(zero, indices, ones)
    assert zero == 2048


def test_integer_totals_are_64_bits_wide():
    a = array(INT32, 2**31 - 1, 1)
    assert reduce.sum_of(a) == scan.cum_sum(a, 0)[-1] == 2**31
    assert mlx(mx.sum, a) == mlx(mx.cumsum, a)[-1] == -(2**31)
    assert reduce.mean(a).dtype == FLOAT64
    assert mlx(mx.mean, a).dtype == FLOAT32


def test_init_promotes_and_may_be_an_array():
    a = array(INT8, 1, 2)
    assert reduce.sum_of(a, init=0.5) == 3.5
    assert np.sum(a, initial=0.5) == 3
    assert reduce.max_of(a[None], axis=(0,), init=a[::-1]).tolist() == [2, 2]
    with pytest.raises(ValueError, match="sequence"):
        np.max(a[None], 0, initial=a[::-1])


def test_first_extreme_wins_in_a_scan():
    a = array(FLOAT32, 0.0, -0.0)
    assert_same(scan.cum_max(a, 0), array(FLOAT32, 0.0, 0.0))
    assert_same(mlx(mx.cummax, a), a)


def test_position_over_several_axes():
    a = np.array([[[1, 5], [9, 2]]])
    assert reduce.arg_max(a, axis=(1, 2)).tolist() == [2]
    with pytest.raises(TypeError):
        np.argmax(a, (1, 2))
    with pytest.raises(TypeError):
        mlx(mx.argmax, a, (1, 2))


def test_non_zero_gives_row_major_positions():
    mask = np.eye(2, dtype=BOOL)
    assert masks.non_zero(mask).tolist() == [0, 3]
    assert np.array(np.nonzero(mask)).tolist() == [[0, 1], [0, 1]]


def test_mask_must_cover_one_axis_or_all():
    a, mask = np.zeros((2, 2, 3)), np.eye(2, dtype=BOOL)
    with pytest.raises(ShapeError):
        masks.filter_by(a, mask)
    assert a[mask].shape == (2, 3)
    with pytest.raises(ShapeError):
        masks.filter_by(a, TRUE)
    assert np.compress(TRUE, a, 0).shape == (1, 2, 3)


def test_scatter_promotes():
    a, index, half = array(INT32, 1), array(INT32, 0), array(FLOAT32, 0.5)
    assert scatter.scatter_add(a, index, half, 0) == 1.5
    assert mlx(lambda a, i, x: a.at[i].add(x), a, index, half) == 1
    np.add.at(a, index, half)
    assert a == 1
