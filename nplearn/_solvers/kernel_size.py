"""Choose c and α in the widths h = c d^α, by the likelihood of rows that are left out."""

import numpy as np
import scipy

from .._inputs import Array
from .._work import softmax

LOG_SIZES = -8, 2  # Bounds on log c, where d = 1 is typical. They only keep the search finite.


def left_out_size(squares: Array, d: Array, own: Array, weights: Array, dimensions: int) -> Array:
    """Return log c and α.

    `squares` holds the squared distances from every row, with the neighbour distance `d`, to the
    left-out rows, which have the numbers `own` and these `weights`. Such a row keeps a kernel of
    the fixed width d, so that an outlier which no other kernel reaches has no say.
    """
    log_d, columns, weights = np.log(d), np.arange(len(own)), weights / weights.sum()

    def loss(theta: Array) -> tuple[float, Array]:
        log_h = theta[0] + theta[1] * log_d
        half_squares = squares * (np.exp(-2 * log_h) / 2)[:, None]
        logs = -dimensions * log_h[:, None] - half_squares
        logs[own, columns] = -dimensions * log_d[own]
        shares, log_p = softmax(logs)
        shares[own, columns] = 0
        slopes = np.einsum("tq,tq,q->t", shares, dimensions - 2 * half_squares, weights)
        return -log_p @ weights, np.array([slopes.sum(), slopes @ log_d])

    bounds = LOG_SIZES, (0, 1)
    return scipy.optimize.minimize(loss, [-1, 0.5], jac=True, bounds=bounds, tol=1e-5).x
