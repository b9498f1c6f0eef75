"""The two papers' methods on plain arrays, with no server and no database.

The first axis of `images` counts them. Values are brightness, of any type and scale.
"""

from anylight.inspection.cleaning import Cleaning
from anylight.inspection.regions import Region
from anylight.papers.cleaning import Cleaner, Eigenspace, Projection
from anylight.papers.estimators import NotFittedError
from anylight.papers.recognisers import Alignment, NormalisedSvm, PaRansac, basis_images

__all__ = [
    "Alignment",
    "Cleaner",
    "Cleaning",
    "Eigenspace",
    "NormalisedSvm",
    "NotFittedError",
    "PaRansac",
    "Projection",
    "Region",
    "basis_images",
]
