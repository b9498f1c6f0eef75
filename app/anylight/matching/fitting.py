"""A face's codes, and their fit to templates: the transform first, then every cell."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from anylight.arrays import Array, Floats
from anylight.matching.codes import BANDS, COARSE, FINE, Band, encode, respond
from anylight.matching.elastic import agreement, neighbourhoods
from anylight.matching.refining import refine
from anylight.matching.search import TRANSFORMS, search
from anylight.matching.texture import texture_of, with_fine_repeats

_PROBE_SEED = 0


@dataclass(frozen=True, eq=False)
class Codes:
    """A face as a probe. What it is fitted to are `templates`: (bands, lights, 2, CELLS) each."""

    canvas: Callable[[Band], Floats]
    coarse: Array
    coarse_texture: Floats
    """With no fine repeats, which would need the dearer band."""

    @classmethod
    def of(cls, canvas: Callable[[Band], Floats]) -> Codes:
        """From a way to draw the log canvas of a band."""
        responses = respond(log := canvas(COARSE), _PROBE_SEED)
        words = encode(responses, COARSE)
        return cls(canvas, words, texture_of(log, responses, words))

    @cached_property
    def fine(self) -> Array:
        return encode(respond(self.canvas(FINE), _PROBE_SEED), FINE)

    @cached_property
    def texture(self) -> Floats:
        return with_fine_repeats(self.coarse_texture, self.fine)

    def transforms(self, templates: Array) -> tuple[Floats, Floats]:
        """The best transform on each `plain` template, (n, 4), and roughly its fit, (n,)."""
        fits = search(self.coarse, templates)
        best = fits.argmax(axis=1)
        return TRANSFORMS[best], fits[np.arange(len(best)), best]

    def cells(self, templates: Array, transforms: Floats) -> Floats:
        """How far each cell's agreement is above chance, from −0.5 to 0.5: (n, CELLS)."""
        coarse, fine = (
            agreement(neighbourhoods(words, band, templates, transforms)[0])
            for words, band in zip((self.coarse, self.fine), BANDS, strict=True)
        )
        return np.asarray((coarse + fine).sum(axis=1) / 4)

    def exact_transform(self, templates: Array, transform: Floats) -> Floats:
        """`transform` on one face's templates, to a fraction of a pixel."""
        return refine(self.fine, templates, transform)


def plain(templates: Array) -> Array:
    """The coarse templates under the enrolled light, (n, 2, CELLS)."""
    return np.ascontiguousarray(templates[:, 0, 0])
