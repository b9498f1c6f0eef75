"""The two methods that use the embedding. Neither draws anything, so `relit` explains for them."""

from anylight.recognition.cosines import LEADERS
from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate
from anylight.recognition.relit import Relit
from anylight.recognition.scores import Scores
from anylight.recognition.weighing import contenders, fused


class Embedding(Relit):
    """SFace alone. The score is the cosine with the mean of a person's embeddings."""

    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:  # noqa: ARG002
        assert scores.cosines
        keys = scores.nearest(top_k)
        return list(map(Candidate, keys, scores.cosines.of(keys).tolist(), strict=True))


class Fused(Relit):
    """Both cues. The score is how many spreads a person fits better than a stranger would."""

    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:  # noqa: ARG002
        """Only the contenders of either cue can come first, however many are asked for."""
        firsts = contenders(scores)
        fits = _fits(scores, [*firsts, *scores.nearest(LEADERS)])
        if top_k > LEADERS:
            fits |= _fits(scores, scores.nearest(top_k))
        ceiling = max(fits[key] for key in firsts)
        ranked = [Candidate(key, min(fit, ceiling)) for key, fit in fits.items()]
        return sorted(ranked, key=lambda one: (-one.score, one.key not in firsts))[:top_k]


def _fits(scores: Scores, keys: list[str]) -> dict[str, float]:
    keys = list(dict.fromkeys(keys))
    return dict(zip(keys, (fused(scores, keys).sum(axis=1) / 2).tolist(), strict=True))
