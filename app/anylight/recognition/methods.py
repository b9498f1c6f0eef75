"""The one table of methods."""

from collections.abc import Callable, Mapping
from enum import StrEnum

from anylight.recognition.pa_ransac import PaRansac
from anylight.recognition.ranking import Ranker
from anylight.recognition.relit import Relit
from anylight.recognition.svm import Svm


class Method(StrEnum):
    RELIT = "relit"
    PA_RANSAC = "pa_ransac"
    SVM = "svm"


RANKERS: Mapping[Method, Callable[[Callable[[], Svm]], Ranker]] = {
    Method.RELIT: lambda _: Relit(),
    Method.PA_RANSAC: lambda _: PaRansac(),
    Method.SVM: lambda trained_svm: trained_svm(),
}
"""Each is given a way to the gallery's SVM, the one model that spans people."""
