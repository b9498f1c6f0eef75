"""Finding how a part lies in an image: shifted, turned and a little nearer or further."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from anylight.arrays import Array, Floats, Shape
from anylight.inspection.grids import resampled, resized, scaled, similarity, stretch, within, zoom

PIXELS = 400_000
"""Finer detail than this adds nothing to the precision."""
_SMALLEST_SIDE = 12
_COARSEST = 4_000
_TILES, _POINTS = 4_096, 2_048
_TURNS = np.radians(np.arange(-24, 25, 3))
_GUESSES = 2
_STEPS, _LONGEST_STEP = 8, 3
_FAINT = 0.03
"""Of the strongest slopes. A tile with less shows only grain."""
_REWEIGHTINGS = 3
_SETTLED = 0.02
_STILL = 0.4
"""In pixels of the level. A change of light alone seems to move a part nearly this far."""
_FITS, _FEW_STRAYS, _MISFIT_CAP = 0.8, 0.08, 2
_CLEARLY_BETTER = 0.97
_GROWTH = 1.25
"""A match at a scale beyond this, either way, is chance."""


class _Placing(NamedTuple):
    to_image: Floats
    misfit: float
    """The mean residue over the typical slope, so roughly in pixels. Each counts up to a cap."""
    strays: float
    """The share of the points that miss by far more than the others."""

    @property
    def fits(self) -> bool:
        """So well that no search is needed. A round part's outline fits however it is turned."""
        return self.misfit < _FITS and self.strays < _FEW_STRAYS


class _Seen(NamedTuple):
    """The image at the resolution of one level."""

    image: Floats
    from_image: Floats


@dataclass(frozen=True, eq=False)
class _Level:
    """The enrolled images at one resolution, at the points that best show a movement."""

    shape: Shape
    points: Floats
    """(3, P): x, y and 1."""
    values: Floats
    """(m, P)."""
    slopes: Floats
    """(2, m, P): across and down."""
    to_mean: Floats
    slope: float
    """The mix that is the mean image, and that image's typical slope."""

    @classmethod
    def of(cls, images: Floats) -> _Level:
        slopes = np.stack([_slopes(image) for image in images], axis=1)
        # An edge that moves with the light cancels in the mean.
        strength = np.hypot(*slopes.mean(axis=1))
        chosen = _strongest(strength)
        down, across = np.unravel_index(chosen, images.shape[1:])
        points = np.stack([across + 0.5, down + 0.5, np.ones(len(chosen))])
        to_mean = np.full(len(images), 1 / len(images), np.float32)
        values, slope = images[:, down, across], _median(strength.take(chosen))
        return cls(images.shape[1:], points, values, slopes[..., down, across], to_mean, slope)

    def step(self, image: Floats, to_image: Floats) -> _Placing:
        """One robust Gauss-Newton step, in the light and the similarity together.

        The misfit is that before the step.
        """
        across, down = (to_image[:2] @ self.points - 0.5).astype(np.float32)[:, None]
        seen = cv2.remap(image, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]
        # The mean image starts it, which a large cover cannot drag as it would least squares.
        mix = self.to_mean * _median(seen / (self.to_mean @ self.values + 1e-6))
        gain, residues = float(mix.sum()), np.abs(seen - mix @ self.values)
        for _ in range(_REWEIGHTINGS):
            mix = _solve(self.values, seen, _weights(residues, gain))
            residues = np.abs(seen - mix @ self.values)
        dx, dy = mix @ self.slopes
        centre, reach = np.array(self.shape[::-1]) / 2, max(self.shape) / 2
        x, y = ((self.points[:2].T - centre) / reach).T.astype(np.float32)
        motions = -np.stack([dx, dy, x * dx + y * dy, x * dy - y * dx])
        steps = _solve(np.vstack([self.values, motions]), seen, _weights(residues, gain))[-4:]
        right, lower, growth, turn = steps.clip(-_LONGEST_STEP, _LONGEST_STEP)
        move = similarity(1 + growth / reach, turn / reach, self.shape)
        move[:2, 2] += right, lower
        slope = gain * self.slope + 1e-9
        misfit = float(np.minimum(residues, _MISFIT_CAP * slope).mean() / slope)
        strays = np.count_nonzero(residues > max(4 * _median(residues), slope)) / len(seen)
        return _Placing(to_image @ move, misfit, strays)


@dataclass(frozen=True, eq=False)
class Template:
    shape: Shape
    levels: list[_Level]
    """The finest first. Empty for an image that is too small to register."""
    mean: Floats

    @classmethod
    def of(cls, images: Sequence[Floats], shape: Shape) -> Template:
        """From aligned images of `shape`, or smaller copies of them."""
        levels, size = [], within(shape, PIXELS)
        while min(size) >= _SMALLEST_SIDE:
            images = [resized(image, size) for image in images]
            levels.append(_Level.of(np.stack([_smooth(image) for image in images])))
            if size[0] * size[1] <= _COARSEST:
                break
            size = size[0] // 2, size[1] // 2
        mean = np.mean([image / (image.mean() + 1e-9) for image in images], axis=0)
        return cls(shape, levels, mean)

    def locate(self, image: Floats, starts: Sequence[Floats], least: float = _STILL) -> Floats:
        """The matrix that takes the template's points into `image`.

        A fixed camera is exact, so it is one of `starts` unless another is clearly better, and at
        `least` so many pixels away.
        """
        if not self.levels:
            return starts[0]
        finest = [self._seen(0, image, start) for start in starts]
        firsts = [self._step(0, *pair) for pair in zip(finest, starts, strict=True)]
        found = []
        for n in sorted(range(len(starts)), key=lambda n: firsts[n].misfit):
            start, first = starts[n], firsts[n]
            if first.fits and self._apart(first.to_image, start) < least / 2:
                return start
            coarser = (self._seen(depth, image, start) for depth in range(1, len(self.levels)))
            found.append(self._moved(image, [finest[n], *coarser], start, first, least))
            if found[-1].fits:
                break
        return min(found, key=lambda one: one.misfit).to_image

    def _moved(
        self, image: Floats, pyramid: list[_Seen], start: Floats, first: _Placing, least: float
    ) -> _Placing:
        best = first._replace(to_image=start, misfit=_CLEARLY_BETTER * first.misfit)
        for guess in chain([start], self._search(image, start)):
            found = self._refine(pyramid, guess)
            if found.misfit < best.misfit and _is_plausible(found.to_image, start):
                best = found
            if best.fits:
                break
        return best if self._apart(best.to_image, start) >= least else best._replace(to_image=start)

    def _apart(self, one: Floats, other: Floats) -> float:
        """How far apart two matrices put the part, in pixels of the finest level."""
        level = self.levels[0]
        from_level = stretch(level.shape, self.shape)
        moves = (one - other) @ from_level @ level.points / (zoom(other @ from_level) + 1e-9)
        return float(np.sqrt(np.square(moves).sum(axis=0).mean()))

    def _seen(self, depth: int, image: Floats, start: Floats) -> _Seen:
        factor = self.levels[depth].shape[0] / self.shape[0] / zoom(start)
        reduced = resized(image, scaled(image.shape, min(factor, 1)))
        return _Seen(_smooth(reduced), stretch(image.shape, reduced.shape))

    def _step(self, depth: int, seen: _Seen, to_image: Floats) -> _Placing:
        level = self.levels[depth]
        from_level = stretch(level.shape, self.shape)
        found = level.step(seen.image, seen.from_image @ to_image @ from_level)
        undone = found.to_image / seen.from_image.diagonal()[:, None] / from_level.diagonal()
        return found._replace(to_image=undone)

    def _refine(self, pyramid: list[_Seen], guess: Floats) -> _Placing:
        for depth in reversed(range(len(self.levels))):
            for _ in range(_STEPS):
                found = self._step(depth, pyramid[depth], guess)
                guess, previous = found.to_image, guess
                if self._apart(guess, previous) < _SETTLED * 2**depth:
                    break
        return found

    def _search(self, image: Floats, start: Floats) -> Iterator[Floats]:
        """The turns and shifts at which the edges agree best, by cross-correlation."""
        shape = self.mean.shape
        small = stretch(shape, self.shape)
        padded = [cv2.getOptimalDFTSize(round(1.5 * side)) for side in shape]
        seen = np.fft.fft2(_edges(resampled(image, start @ small, shape)), padded)
        peaks = []
        for angle in _TURNS:
            turn = similarity(np.cos(angle), np.sin(angle), shape)
            known = np.fft.fft2(_edges(resampled(self.mean, np.linalg.inv(turn), shape)), padded)
            agreement = np.fft.ifft2(seen * known.conj()).real
            place = np.array(np.unravel_index(agreement.argmax(), padded))
            turn[1::-1, 2] += (place + np.array(padded) // 2) % padded - np.array(padded) // 2
            peaks.append((agreement.max(), start @ small @ turn @ np.linalg.inv(small)))
        yield from (guess for _, guess in sorted(peaks, key=lambda peak: -peak[0])[:_GUESSES])


def _is_plausible(found: Floats, start: Floats) -> bool:
    (cosine, _), (sine, _) = np.linalg.solve(start, found)[:2, :2]
    return bool(1 / _GROWTH < np.hypot(cosine, sine) < _GROWTH and abs(sine) < cosine)


def _edges(image: Floats) -> Floats:
    """Slopes at twice their angle, so that an edge is the same whichever side is lit."""
    across, down = _slopes(_smooth(np.sqrt(np.maximum(image, 0))))
    slopes = across + 1j * down
    energy = np.abs(slopes) ** 2
    return np.asarray(slopes**2 / (energy + energy.mean() + 1e-12))


def _strongest(strength: Floats) -> Array:
    """Flat places of the strongest point in each tile that shows anything.

    They spread over the whole part, so that a cover hides only its share of them.
    """
    side = max(int((strength.size / _TILES) ** 0.5), 2)
    rows, columns = (length // side for length in strength.shape)
    places = np.arange(strength.size).reshape(strength.shape)[: rows * side, : columns * side]
    tiles = places.reshape(rows, side, columns, side).swapaxes(1, 2).reshape(rows * columns, -1)
    best = tiles[np.arange(len(tiles)), strength.take(tiles).argmax(axis=1)]
    slopes = strength.take(best)
    best = best[slopes >= _FAINT * np.quantile(slopes, 0.98)]
    return np.asarray(best[:: -(-len(best) // _POINTS)])


def _weights(residues: Floats, gain: float) -> Floats:
    """Geman and McClure's."""
    scale = 2 * _median(residues) + 0.2 * gain + 1e-3
    return np.asarray(1 / (1 + (residues / scale) ** 2) ** 2)


def _solve(rows: Floats, target: Floats, weights: Floats) -> Floats:
    weighted = rows * weights
    normal = (weighted @ rows.T).astype(np.float64)
    normal.flat[:: len(normal) + 1] += 1e-5 * normal.diagonal() + 1e-9
    return np.linalg.solve(normal, weighted @ target).astype(np.float32)


def _median(values: Floats) -> float:
    return float(np.partition(values, len(values) // 2)[len(values) // 2])


def _smooth(image: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (3, 3), 0))


def _slopes(image: Floats) -> Floats:
    return np.stack([cv2.Sobel(image, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0)])
