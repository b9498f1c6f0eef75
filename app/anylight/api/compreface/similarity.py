"""A decision as the `similarity` that callers put their own thresholds on.

Strangers' confidences are spread evenly from 0 to 1, and callers show a name from 0.4. So the
decision is made here, and every threshold from 0.4 to 0.99 gives the same one.
"""

_MOST_FOR_A_STRANGER = 0.39
_DIGITS = 5


def similarity(confidence: float, accepted: bool) -> float:
    return round(confidence if accepted else _MOST_FOR_A_STRANGER * confidence, _DIGITS)
