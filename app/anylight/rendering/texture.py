"""What covers a head and differs between its halves: skin marks, brows, stubble and hair."""

import cv2
import numpy as np

from anylight.rendering.clay import Clay, Genes, bell, curve, edge
from anylight.rendering.features import Build


def skin(clay: Clay, build: Build, genes: Genes) -> None:
    bare = edge(0.6 - clay.gloss, 0.1)
    blotches, mottle, pores = (genes.grain(clay, size) for size in (9, 3, 0.9))
    roughness = 0.7 + 0.6 * build.age
    clay.albedo *= 1 + bare * (0.028 * blotches + roughness * (0.022 * mottle + 0.018 * pores))
    clay.height += 0.55 * genes.grain(clay, 22) + 0.1 * roughness * genes.grain(clay, 7)
    clay.height += bare * roughness * (0.022 * genes.grain(clay, 2.5) + 0.012 * pores)

    for _ in range(int(genes.between(3, 16))):
        x, y, size = genes.between(-58, 58), genes.between(-50, 100), genes.between(0.45, 1.1)
        spot = clay.part(x - 4, x + 4, y - 4, y + 4)
        spot.albedo *= 1 - genes.between(0.1, 0.45) * bell(np.hypot(spot.x - x, spot.y - y), size)


def brows(clay: Clay, build: Build, genes: Genes) -> None:
    clay = clay.part(-68, 68, -42, 2)
    x = np.abs(clay.x)
    inner, peak = genes.about(11, 2), build.eye_x + genes.about(8, 3)
    outer = build.eye_x + genes.about(24, 2)
    rise, thickness = genes.about(3, 1.3), genes.about(3.9 if build.rugged else 2.8, 0.6)
    middle = build.brow_y + curve(
        x, (inner, 2), (peak - 10, 1.5 - rise), (peak, 1 - rise), (outer + 4, genes.about(5, 1.5))
    )
    half = thickness * curve(x, (inner, 0.9), (inner + 8, 1.05), (peak, 0.9), (outer, 0.3))
    hairs = genes.grain(clay, 1.8, 0.65)
    brow = edge(half - np.abs(clay.y - middle) + 0.5 * hairs, 1.7)
    brow *= edge(x - inner, 5) * edge(outer - x, 5)
    clay.paint(genes.between(0.65, 0.95) * brow, build.hair * (1 + 0.3 * hairs), gloss=0.02)
    clay.height += 0.6 * brow


def stubble(clay: Clay, build: Build, genes: Genes) -> None:
    if not build.rugged:
        return
    clay = clay.part(-80, 80, 10, build.chin_y + 3)
    x, y = np.abs(clay.x), clay.y
    top = curve(x, (0, build.nose_y + 7), (18, build.nose_y + 7), (36, 60), (54, 52), (70, 20))
    beard = edge(y - top, curve(x, (15, 3), (45, 13))) * edge(clay.height - 8, 8)
    beard *= edge(np.hypot(x / 27, (y - build.mouth_y - 2) / 10) - 1, 0.3)
    beard *= 1 - genes.between(0, 0.8) * edge(x - 38, 10)
    density = genes.between(0.1, 0.55) * (1 + 0.25 * genes.grain(clay, 0.65))
    clay.paint(np.clip(beard * density, 0, 1), build.hair, gloss=0)


def hair(clay: Clay, build: Build, genes: Genes) -> None:
    x, y = clay.x, clay.y
    is_long = not build.rugged and genes.chance(0.75)
    length = genes.between(60, 125) if is_long else genes.about(2, 4)
    volume = genes.between(11, 17) if is_long else genes.between(4, 9)
    parting = genes.between(-30, 30) if is_long else 0
    hairline = genes.about(-68, 4) if is_long else genes.about(-70 - 6 * build.age, 3)

    above = np.maximum(-y, 0) / (106 + volume + (0 if is_long else genes.between(2, 9)))
    half_width = (build.half_width + volume) * (1 - 0.1 * (np.maximum(y, 0) / 110) ** 2)
    room = 1 - np.abs(x / half_width) ** 2.3 - above**2.6
    strands = genes.grain(clay, 0.8, 14) if is_long else genes.grain(clay, 0.9, 3.5)
    locks = genes.grain(clay, 4, 30) if is_long else genes.grain(clay, 4, 9)

    forehead = np.maximum(-y - 5, 0) / (-hairline - 5)
    opening = np.abs(x - parting * forehead**2) / (build.half_width - 7)
    outside_face = opening ** (2 if is_long else 4) + forehead ** (2.4 if is_long else 4) - 1
    cover = edge(outside_face + 0.025 * strands + 0.02 * locks, 0.07 if is_long else 0.25)
    behind_jaw = 1 - edge(y - 25, 15) * edge(clay.height - 5, 3) * clay.opacity
    cover = np.maximum(cover, is_long * (1 - clay.opacity)) * behind_jaw
    cover *= edge(room + 0.008 * (strands + locks), 0.035)
    cover *= edge(length - y - x**2 / 900 + 2 * strands + 1.5 * locks, 7)

    dome = 70 * np.sqrt(np.maximum(room, 0)) * curve(y, (-10, 1), (70, 0.45))
    # The hair thickens only well inside its edge, or the skin there would rise into a bright rim.
    inside = cv2.blur(np.maximum(cover, 1 - clay.opacity), (31, 31))
    thickness = cover * edge(inside - 0.8, 0.25)
    clay.height += thickness * (dome + 0.12 * strands + 0.45 * locks - clay.height)
    clay.opacity += cover * (1 - clay.opacity)
    shade = (build.hair + 0.03) * (1 + 0.2 * strands + 0.12 * locks)
    clay.paint(np.minimum(cover / np.maximum(clay.opacity, 1e-3), 1), shade, gloss=0.04)
