"""The ops built on search, beside NumPy and pandas: where they agree, and where Ordo departs on purpose."""

from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from support import array, assert_close, assert_same, ordinary, sample

from python_ref import bins, dtypes, sets
from python_ref.asof import Direction, as_of
from python_ref.dtypes import BOOL, COMPLEX64, FLOAT16, FLOAT32, FLOAT64, INT8, INT32, INT64, UINT8, UINT32
from python_ref.errors import ArgumentError
from python_ref.interpolate import interp
from python_ref.quantiles import Method, median, quantile
from python_ref.search import Side

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

TYPES = (UINT8, INT8, INT32, INT64, FLOAT32, FLOAT64)
DIRECTIONS = {Direction.PREVIOUS: "backward", Direction.NEXT: "forward", Direction.NEAREST: "nearest"}
each_type = pytest.mark.parametrize("t", TYPES, ids=str)


def numbers_of(t, n, seed):
    x = sample(t, n, seed)
    return x[~np.isnan(x)]


def merged(sequence, values, direction, **options):
    """The positions that pandas matches, with -1 for none."""
    right = pd.DataFrame({"key": sequence, "position": np.arange(len(sequence))})
    table = pd.merge_asof(pd.DataFrame({"key": values}), right, on="key", direction=DIRECTIONS[direction], **options)
    return table["position"].fillna(-1).to_numpy(INT64)


@each_type
@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("step", [1, -1])
def test_digitize(t, side, step):
    x, edges = sample(t, 200), np.sort(ordinary(t, 30, 1))[::step]
    x = np.concatenate([x, edges])
    assert_same(bins.digitize(x, edges, side), np.digitize(x, edges, right=side is Side.LEFT).astype(UINT32))


@each_type
def test_histogram(t):
    x, edges, weights = sample(t, 300), np.sort(numbers_of(t, 20, 1)), ordinary(INT64, 300)
    assert_same(bins.histogram(x, edges), np.histogram(x, edges)[0])
    assert_same(bins.histogram(x, edges, weights=weights), np.histogram(x, edges, weights=weights)[0])


@each_type
@pytest.mark.parametrize("span", [None, (-3.0, 50.0), (2.0, 2.0)])
@pytest.mark.parametrize("n", [0, 1, 300])
def test_even_histogram(t, span, n):
    x = ordinary(t, n)
    (counts, edges), (want_counts, want_edges) = bins.even_histogram(x, 7, span=span), np.histogram(x, 7, span)
    assert_same(counts, want_counts)
    assert edges.dtype == want_edges.dtype
    np.testing.assert_allclose(edges, want_edges, atol=50 * np.finfo(edges.dtype).eps)


@pytest.mark.parametrize("t", [BOOL, UINT8, INT64], ids=str)
def test_bincount(t):
    x, weights = abs(ordinary(t, 200)), ordinary(INT8, 200, 1) / 4
    assert_same(bins.bincount(x), np.bincount(x))
    assert_same(bins.bincount(x, size=300, weights=weights), np.bincount(x, weights, 300))


@each_type
def test_interp(t):
    x, xp, fp = sample(t, 200), np.sort(ordinary(t, 30, 1)), 10 + abs(ordinary(FLOAT64, 30, 2))
    x = np.concatenate([x, xp, ordinary(t, 100, 3)])
    fp[[3, 10, 11, 20]] = inf, -inf, -inf, nan
    assert_close(interp(x, xp, fp), np.interp(x, xp, fp))
    assert_close(interp(x, xp, fp, fill=-1), np.interp(x, xp, fp, -1, -1))


@each_type
def test_is_in(t):
    x, members = sample(t, 200).reshape(10, 20), numbers_of(t, 40, 1)
    assert_same(sets.is_in(x, members), np.isin(x, members))


@pytest.mark.parametrize("t", [BOOL, FLOAT16, *TYPES], ids=str)
def test_unique(t):
    x = sample(t, 200).reshape(10, 20)
    values, firsts, inverse, counts = np.unique(x, return_index=True, return_inverse=True, return_counts=True)
    for got, want in zip(
        sets.unique_all(x), (values, counts, firsts.astype(UINT32), inverse.astype(UINT32)), strict=True
    ):
        assert_same(got, want)


@each_type
@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_quantile(t, method, axis):
    x, q = abs(ordinary(t, 4 * 11 * 6)).reshape(4, 11, 6), np.linspace(0, 1, 21).reshape(3, 7)
    if t in dtypes.FLOATS:
        x[1, 2, 3] = nan
    got = quantile(x, q, axis, method=method, keep_dims=True)
    want = np.quantile(x, q, axis, method=method.value, keepdims=True)
    if got.dtype in dtypes.FLOATS:
        assert_close(got, want.astype(got.dtype))
    else:
        assert_same(got, want)
    assert_same(median(x, axis), np.median(x, axis))


@pytest.mark.parametrize("t", [INT32, INT64, FLOAT32, FLOAT64], ids=str)
@pytest.mark.parametrize("direction", Direction)
@pytest.mark.parametrize("tolerance", [None, 0, 2])
def test_as_of(t, direction, tolerance):
    sequence = np.sort(np.repeat(ordinary(t, 30), 2))
    values = np.sort(np.concatenate([ordinary(t, 300, 1), sequence]))
    indices, found = as_of(sequence, values, direction, tolerance=inf if tolerance is None else tolerance)
    assert_same(np.where(found, indices.astype(INT64), -1), merged(sequence, values, direction, tolerance=tolerance))


def test_membership_is_exact_and_finds_nan():
    for x, members, ours in (
        (array(INT64, 2**56 + 1), array(FLOAT64, 2**56), False),
        (array(FLOAT64, nan),) * 2 + (True,),
    ):
        assert sets.is_in(x, members).tolist() == [ours]
        assert np.isin(x, members).tolist() == [not ours]


def test_complex_nans_are_distinct():
    x = array(COMPLEX64, complex(1, nan), complex(2, nan))
    assert (len(sets.unique(x)), len(np.unique(x))) == (2, 1)


def test_quantiles_beside_an_infinity_and_at_the_ends_of_a_range():
    x = array(FLOAT64, 1, 2, inf)
    assert quantile(x, 0.5, 0) == 2
    assert np.isnan(np.quantile(x, 0.5))
    x = array(FLOAT64, 1.5e308, 1.5e308)
    assert (median(x, 0), np.median(x)) == (1.5e308, inf)
    x = array(INT64, -(2**63), 2**63 - 1)
    assert (median(x, 0), np.median(x)) == (-0.5, 0)


def test_a_quantile_keeps_its_float_type():
    x, q = array(FLOAT32, 1, 2), array(FLOAT64, 0.5)
    assert (quantile(x, q, 0).dtype, np.quantile(x, q).dtype) == (FLOAT32, FLOAT64)


def test_an_empty_median_is_an_error():
    assert np.isnan(np.median(array(FLOAT64)))
    with pytest.raises(ArgumentError):
        median(array(FLOAT64), 0)


def test_interp_does_not_round_its_knots_or_overflow():
    x, xp, fp = array(INT64, 2**62 + 2), array(INT64, 2**62 + 1, 2**62 + 5), array(FLOAT64, 0, 4)
    assert (interp(x, xp, fp), np.interp(x, xp, fp)) == (1, 4)
    xp = array(FLOAT64, -1e308, 1e308)
    assert (interp(0, xp, fp), np.interp(0, xp, fp)) == (2, 0)


def test_interp_of_nan_on_one_knot():
    x, knot = array(FLOAT64, nan), array(FLOAT64, 7)
    assert np.isnan(interp(x, knot, knot))
    assert np.interp(x, knot, knot) == 7


def test_interp_keeps_float32():
    x = array(FLOAT32, 0, 1)
    assert (interp(x, x, x).dtype, np.interp(x, x, x).dtype) == (FLOAT32, FLOAT64)


@pytest.mark.parametrize("xp", [array(FLOAT64, 2, 0), array(FLOAT64, 0, inf)])
def test_bad_knots_are_an_error(xp):
    assert np.isfinite(np.interp(1, xp, [3, 4]))
    with pytest.raises(ArgumentError):
        interp(1, xp, array(FLOAT64, 3, 4))


def test_a_histogram_needs_two_edges():
    x = array(INT8, 1)
    assert np.histogram(x, x)[0].size == 0
    with pytest.raises(ArgumentError):
        bins.histogram(x, x)


def test_even_bins_may_have_no_width():
    for x, want in ((array(FLOAT32, 1e10), [0, 0, 1]), (array(FLOAT64, 0, 5e-324), [0, 1, 1])):
        assert bins.even_histogram(x, 3)[0].tolist() == want
        with pytest.raises(ValueError, match="Too many bins"):
            np.histogram(x, 3)
    assert bins.even_histogram(array(FLOAT64), 5, span=(0, 1.5e-323))[1].max() == 1.5e-323


def test_histograms_widen_narrow_types():
    x, weights = array(FLOAT16, 1, 1), array(INT8, 100, 100)
    (sums, edges), (their_sums, their_edges) = (
        bins.even_histogram(x, 1, weights=weights),
        np.histogram(x, 1, weights=weights),
    )
    assert (sums.tolist(), their_sums.tolist()) == ([200], [-56])
    assert (edges.dtype, their_edges.dtype) == (FLOAT32, FLOAT16)


def test_nan_among_edges():
    x, edges = array(FLOAT64, 2), array(FLOAT64, 3, nan, 1)
    assert np.digitize(x, edges).tolist() == [2]
    with pytest.raises(ArgumentError):
        bins.digitize(x, edges, Side.RIGHT)
    assert np.histogram(x, [0, nan])[0].tolist() == [1]
    with pytest.raises(ArgumentError):
        bins.histogram(x, array(FLOAT64, 0, nan))


def test_integer_weights_add_exactly_and_size_cuts_off():
    x, weights = array(INT8, 0, 3), array(INT64, 2**53 + 1, 1)
    assert bins.bincount(x, size=1, weights=weights).tolist() == [2**53 + 1]
    assert np.bincount(x, weights, 1).tolist() == [2**53, 0, 0, 1]


def test_as_of_takes_any_values():
    sequence = array(FLOAT64, 1, 2)
    for values, found in (
        (array(FLOAT64, 2, 0), [True, False]),
        (array(FLOAT64, nan), [False]),
        (array(INT8, 1), [True]),
    ):
        assert as_of(sequence, values, Direction.PREVIOUS)[1].tolist() == found
        with pytest.raises(ValueError, match=r"sorted|null|incompatible"):
            merged(sequence, values, Direction.PREVIOUS)


def test_as_of_distances_do_not_overflow():
    sequence, values = array(INT64, -(2**63), 2**63 - 1), array(INT64, 2**62)
    assert as_of(sequence, values, Direction.NEAREST)[0].tolist() == [1]
    assert merged(sequence, values, Direction.NEAREST).tolist() == [0]
