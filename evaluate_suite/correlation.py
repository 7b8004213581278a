"""How well estimates of complexity agree with people's ratings."""

from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from evaluate_suite.intervals import Figure

ORDERS, SPLITS = range(1, 7), 200


def pearson(first: ArrayLike, second: ArrayLike) -> Figure:
    """With its 95% interval, by Fisher's transformation."""
    result = stats.pearsonr(first, second)
    return Figure(float(result.statistic), *map(float, result.confidence_interval()))


def _held_out_r2(x: NDArray[np.float64], y: NDArray[np.float64], order: int) -> float:
    """Mean R² on a fifth of the points, of a polynomial with an intercept fitted to the rest."""
    rng, scores = np.random.default_rng(0), []
    for _ in range(SPLITS):
        test, train = np.split(rng.permutation(len(x)), [max(round(len(x) / 5), 2)])
        spread = ((y[test] - y[test].mean()) ** 2).sum()
        if spread and len(np.unique(x[train])) > order:
            fit = Polynomial.fit(x[train], y[train], order)
            scores.append(1 - ((y[test] - fit(x[test])) ** 2).sum() / spread)
    return float(np.mean(scores)) if scores else float("nan")


def complexity_correlation(estimates: ArrayLike, ratings: ArrayLike) -> dict[str, Any]:
    """An order that the points are too few for gets an R² of NaN."""
    x, y = np.asarray(estimates, dtype=float), np.asarray(ratings, dtype=float)
    if x.shape != y.shape or len(x) < 4 or not np.isfinite([x, y]).all():
        raise ValueError("give at least four pairs of finite numbers")
    if not np.ptp(x) or not np.ptp(y):
        raise ValueError("all estimates or all ratings are the same, so nothing can correlate")
    figure = pearson(x, y)
    return {
        "pearson": figure.value,
        "p_value": float(stats.pearsonr(x, y).pvalue),
        "interval": [figure.low, figure.high],
        "spearman": float(stats.spearmanr(x, y).statistic),
        "polynomial_r2": [_held_out_r2(x, y, order) for order in ORDERS],
    }
