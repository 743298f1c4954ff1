"""How a learner is made to begin at a start: most take it as the measure that they weigh by."""

from dataclasses import replace

import numpy as np

from ..types import Floats
from .base import Learner, Seat
from .setting import Setting

# A learner that multiplies its masses could never leave a start that gives an action none.
INWARDS = 1e-3


def tilted(nodes: Floats, weights: Floats, mean: Floats) -> Floats:
    """Return the masses nearest to `weights`, in relative entropy, that have a given mean.

    They are weights·exp(λ·s), and λ minimises the convex function log Σ weights·exp(λ·(s − mean)).
    """
    centre = weights @ nodes
    away = (nodes - (mean + INWARDS * (centre - mean))) / np.ptp(nodes, axis=0).max()
    scores = np.log(weights)
    for _ in range(100):
        masses = np.exp(scores - scores.max())
        masses /= masses.sum()
        error = masses @ away
        if np.abs(error).max() < 1e-12:
            break
        covariance = (away - error).T * masses @ (away - error)
        move = np.linalg.lstsq(covariance, -error, rcond=1e-10)[0]
        # Newton's step, damped by its own decrement.
        scores = scores + away @ move / (1 + np.sqrt(abs(move @ error)))
    masses = np.maximum(masses, 1e-30 * weights)
    return masses / masses.sum()


def start_at(learner: Learner, seat: Seat, setting: Setting, start: Floats) -> Setting:
    """Make a fresh seat begin where `read_start` said. Return the setting that it is then in."""
    masses = start if setting.actions else tilted(seat.nodes, seat.weights, start)
    seat.position[:] = seat.nodes[start.argmax()] if setting.actions else start
    if learner.keeps_start:
        seat.masses[:] = masses
        return setting
    if not masses.all():
        masses = masses + INWARDS * (seat.weights - masses)
    thinning = float((masses / seat.weights).min())
    seat.masses[:] = seat.weights[:] = masses
    return replace(setting, thinning=thinning)
