"""The people that the calibration may see, and the rest."""

from dataclasses import dataclass
from itertools import islice

from anylight.evaluation.source import Source
from anylight.evaluation.trials import Shot


@dataclass(frozen=True)
class Half(Source):
    """Every other person of a set, from the first or, if `held_out`, from the second."""

    held_out: bool = False

    def read(self) -> dict[str, list[Shot]]:
        return dict(islice(super().read().items(), self.held_out, None, 2))
