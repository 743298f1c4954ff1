"""Pictures of a finite domain, whose actions stand in a row, one to a bin of width 1."""

import numpy as np

from ..domains.points import Points
from ..types import Floats, Mixture


class ActionPainter:
    """A density is a probability here, and there is nothing between actions to smooth over."""

    def __init__(self, domain: Points):
        self._domain = domain

    def histogram(self, mixture: Mixture) -> list[Floats]:
        return [self._domain.probabilities(mixture)]

    def kde(self, mixture: Mixture, rounds: int) -> list[Floats]:
        return self.histogram(mixture)

    def field(self, points: Floats, values: Floats) -> list[Floats]:
        painted = np.full(len(self._domain.actions), values.min())
        painted[self._domain.index(points)] = values
        return [painted]
