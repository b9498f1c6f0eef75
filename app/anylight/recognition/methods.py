"""The one table of methods."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from anylight.recognition.fused import Embedding, Fused
from anylight.recognition.pa_ransac import PaRansac
from anylight.recognition.ranking import Ranker
from anylight.recognition.relit import Relit
from anylight.recognition.svm import Svm


class Method(StrEnum):
    FUSED = "fused"
    EMBEDDING = "embedding"
    RELIT = "relit"
    PA_RANSAC = "pa_ransac"
    SVM = "svm"


@dataclass(frozen=True)
class Entry:
    ranker: Callable[[Callable[[], Svm]], Ranker]
    """It is given a way to the gallery's SVM, the one model that spans people."""
    needs_embedding: bool = False
    checked_by_relit: bool = True


METHODS: Mapping[Method, Entry] = {
    Method.FUSED: Entry(lambda _: Fused(), needs_embedding=True),
    Method.EMBEDDING: Entry(lambda _: Embedding(), needs_embedding=True, checked_by_relit=False),
    Method.RELIT: Entry(lambda _: Relit()),
    Method.PA_RANSAC: Entry(lambda _: PaRansac()),
    Method.SVM: Entry(lambda trained_svm: trained_svm()),
}


def available(embedding: bool) -> list[Method]:
    """The default first."""
    return [method for method, entry in METHODS.items() if embedding or not entry.needs_embedding]
