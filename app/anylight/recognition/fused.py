"""The two methods that use the embedding. Neither draws anything, so `relit` explains for them."""

from dataclasses import replace

from anylight.recognition.gallery import Gallery
from anylight.recognition.ranking import Candidate
from anylight.recognition.relit import Relit
from anylight.recognition.scores import Scores
from anylight.recognition.weighing import fused


class Embedding(Relit):
    """SFace alone. The score is the cosine with the mean of a person's embeddings."""

    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:  # noqa: ARG002
        keys = scores.nearest(top_k)
        return list(map(Candidate, keys, scores.cosines_of(keys).tolist()))


class Fused(Relit):
    """Both cues. The score is how many spreads a person fits better than a stranger would."""

    def rank(self, scores: Scores, gallery: Gallery, top_k: int) -> list[Candidate]:  # noqa: ARG002
        """Only the contenders of either cue can come first, however many are asked for."""
        contenders = scores.contenders()
        ranked = _ranked(scores, contenders)
        if rest := [key for key in scores.nearest(top_k) if key not in contenders]:
            more = _ranked(replace(scores, relit=scores.relit.including(*rest)), rest)
            ceiling = ranked[0].score
            ranked += [replace(one, score=min(one.score, ceiling)) for one in more]
        return sorted(ranked, key=lambda one: -one.score)[:top_k]


def _ranked(scores: Scores, keys: list[str]) -> list[Candidate]:
    bare, own = fused(scores, keys)
    return sorted(map(Candidate, keys, ((bare + own) / 2).tolist()), key=lambda one: -one.score)
