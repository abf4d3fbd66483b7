"""The one description of a column of numbers: its rounding step, its heaps and its scale."""

from functools import cached_property
from typing import Self

import numpy as np

from .._inputs import Array, differ
from .ties import run_starts, tally

# A gap under this share of a value comes from arithmetic, as in 1000.3 − 1000. It leaves room for
# losing 7 of a float's 16 digits.
FLOAT_ERROR = 1e-9
# The square root of a Poisson count has the standard deviation 1/2, whatever its mean. So the
# square roots of two counts with the same mean differ by less than this, 19 times in 20.
NOISE = 1.96 * np.sqrt(1 / 2)
# A scale from 0 to 10, or the months. No more values than this, each often repeated, are levels.
# At 6, the sweep has 12 cdf failures in place of 8. At 24 it has 2, but only because
# more columns are counted and not smoothed.
MOST_LEVELS = 12
# A normal density puts this share on one rounded value if its standard deviation is two steps.
COARSE = 1 / 5
FAR = 3  # Interquartile ranges, as in Tukey's fences for far values.
GAPS = 500  # Stand for all the gaps. Half or twice this changes 1% of the sweep's bin widths.


class Column:
    """Sorted distinct `values`, and the `counts` of each. Everything else is found on demand.

    If the counts are weights, `rows` says how many rows have each value. Values that differ only by
    floating-point error are one value here.
    """

    def __init__(self, values: Array, counts: Array, rows: Array | None = None) -> None:
        rows, errors = counts if rows is None else rows, _error_gaps(values)
        if len(errors) > len(values) // 1000:  # Fewer are chance, and move under 0.1% of the rows.
            starts = np.delete(np.arange(len(values)), errors + 1)
            values = values[starts]
            counts, rows = np.add.reduceat(counts, starts), np.add.reduceat(rows, starts)
        self.values, self.counts, self.rows = values, counts, rows

    @classmethod
    def of(cls, x: Array) -> Self:
        """Describe finite values, in any order."""
        return cls(*tally(np.sort(x)))

    def index(self, x: Array) -> Array:
        """Return the place in `values` of each of the column's own observations."""
        return np.searchsorted(self.values, x, "right") - 1

    @property
    def is_discrete(self) -> bool:
        return bool(self.heaps.all())

    @cached_property
    def heaps(self) -> Array:
        """Which values are point masses: those that no smooth curve could account for."""
        # Such a value stands out from its neighbours,
        heaps = self._excess > 0
        # or it holds a large share of the rows that no taller value holds,
        tall = np.sort(self.rows[self.rows > _most_by_chance(1)])[::-1]
        remaining = self.rows.sum() - np.cumsum(tall) + tall
        coarse = tall[np.logical_and.accumulate(tall > _most_by_chance(COARSE * remaining))]
        heaps |= self.rows >= (coarse.min() if len(coarse) else np.inf)
        # or the values are few: all of them, or all that are left.
        return heaps | _are_few(self.rows) | _are_few(self.rows[~heaps])

    @cached_property
    def rest(self) -> Array:
        """The counts, with each value that stands out cut down to the height of its neighbours."""
        return self.counts * (1 - self._excess) if self._excess.any() else self.counts

    @cached_property
    def _excess(self) -> Array:
        """The share of a count above its four neighbours' geometric mean, if it stands out."""
        if self.rows.max() == 1 or len(self.values) == 1:
            return np.zeros(len(self.values))
        # A value far from all others, such as −999, has no neighbours, so any tie stands out.
        far = np.diff(self.values, prepend=-np.inf, append=np.inf) > FAR * _spread(self.values)
        alone = far[:-1] & far[1:]
        excess, rows = alone * (1 - 1 / self.rows), self.rows[~alone]
        # Smoothing √N rows moves the cdf by 1 / (2√N), its standard error at the median.
        # At an end, less is enough: there a tall value is a cap.
        # Four neighbours and √N failed least on the sweep, against two, their median, or 2√N.
        tall: Array = np.union1d(np.flatnonzero(rows > np.sqrt(rows.sum())), [0, len(rows) - 1])
        # Inside, a ratio of 1 makes heaps of round numbers, and 4 fails 12 columns, not 8.
        ratio = np.where((tall > 0) & (tall < len(rows) - 1), 2, 1)
        beside = np.pad(rows, 2, "reflect")[tall[:, None] + [0, 1, 3, 4]]
        count, usual = rows[tall], np.exp(np.log(beside).mean(axis=1))
        stands_out = count > _most_by_chance(ratio * usual)
        excess[np.flatnonzero(~alone)[tall]] = stands_out * (1 - usual / count)
        return excess

    @cached_property
    def step(self) -> float:
        """The rounding step: nearly all values are a whole number of steps apart. 0 if none is."""
        return self.converted[1] if self.converted else _common_step(self._gaps)

    @cached_property
    def converted(self) -> tuple[float, float] | None:
        """The start and size of even steps that a second, finer rounding has blurred, if any.

        Whole inches, written in whole centimetres, are 2 or 3 apart: their step is 2.54.
        """
        if not self._is_tied or self.is_discrete or len(self.values) < 3:
            return None
        stray = GAPS // 20  # At each end. Half or twice this changes no bin width of the sweep.
        gaps, common = self._gaps[stray:-stray], self.values[self.rows >= np.median(self.rows)]
        # 2/3 is for gaps of 1 and 2 in equal shares, which may be whole numbers with some missing.
        if not FLOAT_ERROR < (blur := np.ptp(gaps)) / gaps.mean() < 2 / 3:
            return None
        steps = np.cumsum(np.rint(np.diff(common, prepend=common[0]) / gaps.mean()))
        step, start = np.polyfit(steps, common, 1)
        # Rounding errors span one fine step. The fitted line adds a little of its own: from 1 to
        # 1.5 steps, no bin width of the sweep changes.
        return (start, step) if np.ptp(common - step * steps) < 1.25 * blur else None

    @cached_property
    def round_step(self) -> float:
        """The step of the round numbers that the column favours, such as 5 years; else `step`."""
        # 1.5 is midway between the same gap and twice it.
        coarser = len(self.values) > 1 and self.spacing > 1.5 * _middle(self._gaps)
        return self.spacing if coarser else self.step

    @cached_property
    def spacing(self) -> float:
        """The typical gap between those round numbers, or else between values, even or not.

        The column shows nothing finer. It is 0 only if there is a single value.
        """
        gap = _middle(self._round_gaps) if len(self.values) > 1 else 0.0
        return round(gap / self.step) * self.step if self.step else gap

    @cached_property
    def resolution(self) -> float:
        """The width of one value's rounding interval: `step`, or else one of the smaller gaps."""
        # The first decile. Half or twice that share changes no cdf of the sweep.
        return self.step or float(self._gaps[len(self._gaps) // 10] if len(self._gaps) else 0)

    @cached_property
    def centre(self) -> float:
        """The median, heaps aside."""
        return float(self.quartiles[1])

    @cached_property
    def scale(self) -> float:
        """IQR / 1.349, heaps aside: a normal density's standard deviation, safe from outliers."""
        return float(self.quartiles[2] - self.quartiles[0]) / 1.349 or self.resolution

    def quantiles(self, levels: Array) -> Array:
        """Return quantiles, heaps aside. Between the middles of the cdf's jumps, they never tie."""
        ranks = self._ends[-1] * levels
        near = np.searchsorted(self._ends, ranks)[:, None] + [-1, 0, 1]
        i = np.unique(near.clip(0, len(self.values) - 1))
        beyond = ranks.min() < self.rest[0] / 2 or self._ends[-1] - ranks.max() < self.rest[-1] / 2
        ends = self.values[[0, -1]] + np.array([-0.5, 0.5]) * (self.resolution if beyond else 0)
        middles = np.concatenate([[0], self._ends[i] - self.rest[i] / 2, self._ends[-1:]])
        return np.interp(ranks, middles, np.concatenate([ends[:1], self.values[i], ends[1:]]))

    @cached_property
    def _ends(self) -> Array:
        return np.cumsum(self.rest)

    @cached_property
    def quartiles(self) -> Array:
        return self.quantiles(np.array([0.25, 0.5, 0.75]))

    @cached_property
    def _is_tied(self) -> bool:
        return bool(self.counts.max() > _most_by_chance(1))

    @cached_property
    def _gaps(self) -> Array:
        return _typical_gaps(self.values, self.counts)

    @cached_property
    def _round_gaps(self) -> Array:
        """The gaps that are left without the values that have far larger counts on both sides.

        Of 10s and 5s, say, the coarser counts only if none of its steps holds a third of the
        column, or if nearly all values lie on it. Otherwise it is shape, and not rounding.
        """
        if len(self.values) < 3 or not self._is_tied:
            return self._gaps
        left, right = (np.maximum.accumulate(self.counts[::way])[::way] for way in (1, -1))
        before = np.append(0, np.cumsum(self.counts))
        # Of the 400 bin widths of the sweep, one ratio more or less changes up to 3. Half or twice
        # the share of strays changes 5, and half or twice the third changes up to 12.
        for ratio in (1, 2, 4):
            kept = np.minimum(left, right) <= _most_by_chance(ratio * self.counts)
            gaps = _typical_gaps(self.values[kept], self.counts[kept])
            stops = np.searchsorted(self.values, self.values + _middle(gaps) * (1 - FLOAT_ERROR))
            strays = self.counts[~kept].sum() < 0.05 * before[-1]
            if strays or (before[stops] - before[:-1]).max() < before[-1] / 3:
                return gaps
        return self._gaps


def _spread(values: Array) -> float:
    """Return the interquartile range of the distinct values, which no heap can move."""
    return float(values[-1 - len(values) // 4] - values[len(values) // 4])


def _error_gaps(values: Array) -> Array:
    """Return the gaps within each run of values that are one number but for arithmetic."""
    spread, last_bits = _spread(values), 2 * np.spacing(max(-values[0], values[-1]))
    (close,) = np.nonzero(np.diff(values) <= max(FLOAT_ERROR * spread, last_bits))
    if not len(close):
        return close
    starts = run_starts(close - np.arange(len(close)))
    sizes = np.diff(starts, append=len(close))
    low, high = values[close[starts]], values[close[starts] + sizes]
    narrow = high - low <= FLOAT_ERROR * np.minimum(np.maximum(-low, high), spread)
    # Arithmetic leaves about one variant for each bit of a float. More make a cluster.
    return close[np.repeat((narrow & (sizes < 53)) | ~differ(low, high), sizes)]


def _are_few(rows: Array) -> bool:
    """Tell whether values with these counts are fewer than the √N bins of a simple histogram."""
    return len(rows) <= MOST_LEVELS and len(rows) ** 2 <= rows.sum()


def _most_by_chance(count: Array | float) -> Array:
    """Return how high a count could be, if its mean were the same as this one's."""
    return (np.sqrt(count) + NOISE) ** 2


def _typical_gaps(values: Array, counts: Array) -> Array:
    """Return `GAPS` sorted gaps. A gap is picked as often as the rarer value beside it occurs."""
    if len(values) < 2:
        return np.empty(0)
    ends = np.cumsum(np.minimum(counts[:-1], counts[1:]))
    picked = np.searchsorted(ends, np.arange(0.5, GAPS) / GAPS * ends[-1])
    return np.sort(values[picked + 1] - values[picked])


def _middle(gaps: Array) -> float:
    return float(gaps[len(gaps) // 2])


def _common_step(gaps: Array) -> float:
    """Euclid's algorithm, from the median gap, until four gaps in five are whole steps.

    A gap counts as whole within a tenth of a step, which allows for thirds printed as 0.33.
    """
    if not len(gaps):
        return 0.0
    earlier = step = median = _middle(gaps)
    gaps = gaps[gaps * FLOAT_ERROR < median]  # A float cannot count the steps in a longer one.
    # The algorithm squares the error of floating point.
    while step > median * np.sqrt(FLOAT_ERROR):
        steps = np.rint(gaps / step)
        whole = (abs(gaps / step - steps) < 0.1) & (steps > 0)
        if whole.mean() > 0.8:  # At 0.6 no bin width of the sweep changes, and at 0.9 two do.
            # A gap of very many steps may have been miscounted, so it cannot refine the step.
            short = whole & (gaps <= np.median(gaps[whole]))
            return float(gaps[short].sum() / steps[short].sum())
        lengths = np.append(earlier, gaps)
        remainders = abs(lengths - step * np.rint(lengths / step))
        earlier, step = step, remainders[np.argmax(remainders > FLOAT_ERROR * median)]
    return 0.0
