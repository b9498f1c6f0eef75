"""The skull, eyes, nose and mouth, sculpted on the half of the face where x is positive."""

from dataclasses import dataclass

import numpy as np

from anylight.arrays import Array
from anylight.rendering.clay import Clay, Genes, bell, curve, edge

SKIN_GLOSS = 0.1


@dataclass(frozen=True)
class Build:
    """What several features must agree on. The means are an adult's, in millimetres."""

    half_width: float
    eye_x: float
    brow_y: float
    nose_y: float
    mouth_y: float
    chin_y: float
    skin: float
    hair: float
    age: float
    rugged: bool

    @classmethod
    def drawn(cls, genes: Genes) -> Build:
        nose_y = genes.about(44, 2.2)
        mouth_y = 70 + 0.7 * (nose_y - 44) + genes.about(0, 1.8)
        skin = genes.between(0.42, 0.78)
        return cls(
            half_width=genes.about(72, 2.5),
            eye_x=genes.about(31.4, 1.1),
            brow_y=genes.about(-18.5, 2),
            nose_y=nose_y,
            mouth_y=mouth_y,
            chin_y=mouth_y + genes.about(45, 3),
            skin=skin,
            hair=skin * (0.1 + 0.3 * genes.between(0, 1) ** 2),
            age=genes.between(0, 1),
            rugged=genes.chance(0.5),
        )


def skull(clay: Clay, build: Build, genes: Genes) -> None:
    x, y = clay.x, clay.y
    jaw = genes.about(0.15 if build.rugged else 0.22, 0.035)
    below, above = np.maximum(y, 0) / build.chin_y, np.maximum(-y, 0) / 104
    half_width = build.half_width * (1 - jaw * below**2)
    room = 1 - (x / half_width) ** genes.about(2.25, 0.12) - below**4.2 - above**2.7
    clay.opacity[:] = edge(room, 0.02)
    clay.height[:] = 68 * np.sqrt(np.maximum(room, 0))

    socket = clay.mound(build.eye_x - 3, -1, 15, genes.about(11, 1))
    cheek = clay.mound(genes.about(42, 3), genes.about(27, 3), 15, 15)
    clay.height += (
        genes.about(3.5 if build.rugged else 2, 0.8) * clay.mound(25, build.brow_y, 19, 6.5)
        - genes.about(8.5, 1.5) * socket
        + genes.about(3.5, 1.2) * cheek
        - genes.about(1, 1.2) * clay.mound(47, 60, 11, 16)
        + genes.about(6, 1.2) * clay.mound(0, build.mouth_y - 4, 21, 17)
        + genes.about(7, 1.5) * clay.mound(0, build.chin_y - 14, genes.about(15, 2), 10)
    )
    clay.albedo[:] = build.skin * (1 - genes.between(0.05, 0.25) * socket)
    clay.gloss[:] = SKIN_GLOSS * genes.between(0.7, 1.4)


def eye(clay: Clay, build: Build, genes: Genes) -> None:
    clay = clay.part(0, 70, -28, 32)
    x, y = clay.x - build.eye_x, clay.y
    half_width, tilt = genes.about(13.6, 0.9), genes.about(0.05, 0.045)
    along = (x - 0.3) / half_width
    arch = 1 - along**2
    corners = 0.9 - tilt * x
    upper = corners - genes.about(5.3, 0.65) * arch * (1 - genes.about(0.15, 0.1) * along)
    lower = corners + genes.about(3.9, 0.5) * arch * (1 + 0.15 * along)
    between_corners = edge(1.08 - np.abs(along), 0.15)
    opening = edge(np.minimum(y - upper, lower - y), 0.55) * between_corners

    fold = bell(y - upper + genes.between(2, 4.6), 0.75) * edge(1.05 - np.abs(along), 0.3)
    fold *= genes.between(0.3, 1)
    bag = bell(y - lower - genes.about(6, 1.2), 1.5) * bell(x + 2, 9) * (0.25 + build.age)
    clay.height += genes.about(5.5, 0.7) * bell(x, 11) * bell(y, 7.5)
    clay.height -= 0.6 * opening + 0.7 * fold + 0.55 * bag
    clay.albedo *= 1 - 0.38 * fold - 0.08 * bag

    radius = np.hypot(x, y + 0.3)
    iris_radius = genes.about(5.8, 0.2)
    iris = genes.between(0.08, 0.36) * build.skin * (0.45 + edge(iris_radius - 1 - radius, 0.9))
    iris = iris * edge(radius - genes.about(2.2, 0.25), 0.5) + 0.02
    white = (0.42 + 0.5 * build.skin) * (1 - 0.4 * np.minimum(along**2, 1))
    ball = white + edge(iris_radius - radius, 0.5) * (iris - white)
    clay.paint(opening, ball * (1 - 0.55 * bell(y - upper, 1.7)), gloss=0.03)
    # The cornea bulges, which gives it a glint that follows the light.
    cornea = edge(iris_radius - radius, 0.6) * opening
    clay.height += 1.5 * cornea * (1 - (radius / iris_radius) ** 2)
    clay.gloss += cornea * (1 - clay.gloss)

    lashes = genes.between(0.6, 0.85 if build.rugged else 1.15)
    clay.paint(0.9 * bell(y - upper + 0.3, lashes) * between_corners, 0.04, gloss=0)
    clay.albedo *= 1 - genes.between(0.15, 0.4) * bell(y - lower - 0.6, 0.6) * between_corners


def nose(clay: Clay, build: Build, genes: Genes) -> None:
    clay = clay.part(0, 40, -28, 62)
    x, y, base = clay.x, clay.y, build.nose_y
    reach, root = genes.about(19, 2), genes.about(3.5, 1.3)
    tip_y = base - genes.about(8.5, 1.2)
    profile = curve(
        y,
        *((-22, 0), (-4, root), (tip_y / 2, (root + reach) / 2 + genes.about(0.8, 0.9))),
        *((tip_y - 2, reach), (tip_y + 3, reach - 1), (base + 1, 0.45 * reach), (base + 5, 0)),
    )
    bridge, tip = genes.about(6.6, 0.7), genes.about(9.6, 0.8)
    spread = curve(y, (-20, 9), (-2, bridge), (20, bridge + 2.2), (tip_y, tip), (base + 4, 6))
    ridge = profile * np.exp(-0.5 * np.minimum(x / spread, 5) ** 2)

    wing_x, wing_y = genes.about(11.5, 1.3), base - genes.about(5, 0.8)
    from_wing = np.hypot((x - wing_x) / 7.6, (y - wing_y) / genes.about(7.6, 0.6))
    wing = 8.5 * edge(0.92 - from_wing, 0.3) * (1 - 0.42 * from_wing**2)
    clay.height += np.cbrt(ridge**3 + wing**3)
    crease = bell(from_wing - 1.08, 0.13) * edge(x - wing_x + (y - wing_y) * 0.5, 5)
    clay.albedo *= 1 - 0.18 * crease
    clay.gloss *= 1 + 1.2 * bell(x, 7) * bell(y - tip_y + 2, 7)

    across = x - wing_x * 0.8
    down = y - base + 0.4 - genes.about(-0.1, 0.15) * across
    hole = np.hypot(across / genes.about(4.3, 0.5), down / genes.about(2, 0.4))
    clay.paint(0.9 * edge(1 - hole, 0.55), 0.03, gloss=0)


def mouth(clay: Clay, build: Build, genes: Genes) -> None:
    clay = clay.part(0, 60, 25, 110)
    x, y = clay.x, clay.y - build.mouth_y
    half_width = genes.about(26.5, 2.2)
    along = np.minimum(x / half_width, 1.2)
    arch = np.maximum(1 - along**2, 0)
    parting = genes.about(-0.3, 1.3) * (along**2 - 0.3) + genes.about(0.7, 0.3) * bell(x, 4)
    fullness = genes.about(1, 0.17)
    top = fullness * genes.about(7.2, 0.8) * arch**1.15 - genes.about(1.3, 0.4) * bell(x, 2.6)
    bottom = fullness * genes.about(9.8, 1) * arch**0.9
    down = y - parting
    between_corners = edge(half_width - x, 2.5)
    upper = edge(down + top, 0.9) * (down < 0) * between_corners
    lower = edge(bottom - down, 1.5) * (down >= 0) * between_corners

    line = bell(down, 0.65) * edge(half_width + 1 - x, 2)
    philtrum = edge(-down - top, 2) * edge(y + build.mouth_y - build.nose_y - 3, 4)
    clay.height += (
        2.4 * arch * bell(down + 0.75 * top, 3.6)
        + 3.6 * arch * bell(down - 0.5 * bottom, 3.8)
        - 1.3 * bell(down, 1.3) * between_corners
        - 1.6 * bell(x - half_width - 1, 3.5) * bell(down, 3.5)
        - genes.about(2, 0.6) * bell(x, 14) * bell(y - 9 * fullness - 7 + x**2 / 90, 4)
        + genes.between(0.4, 1) * philtrum * (0.6 * bell(x - 5.5, 2.4) - bell(x, 2.6))
    )
    lip = build.skin * genes.between(0.62, 0.85)
    clay.paint(upper, 0.85 * lip)
    clay.paint(lower, lip, gloss=0.22)
    clay.paint(0.85 * line, 0.04, gloss=0)
    _smile_line(clay, build, genes, half_width)


def _smile_line(clay: Clay, build: Build, genes: Genes, mouth_x: float) -> None:
    start, end = build.nose_y - 8, build.mouth_y + genes.about(3, 4)
    progress: Array = np.clip((clay.y - start) / (end - start), 0, 1.3)
    line_x = 18 + (mouth_x + genes.about(7, 2) - 18) * progress * (1.7 - 0.7 * progress)
    strength = (0.3 + build.age) * edge(clay.y - start, 4) * edge(end - 5 - clay.y, 14)
    outside = clay.x - line_x
    clay.height += strength * (1.1 * bell(outside - 6, 5) - 0.6 * bell(outside, 2))
    clay.albedo *= 1 - 0.07 * strength * bell(outside, 1.8)


def ear_and_body(clay: Clay, build: Build, genes: Genes) -> None:
    """Everything behind the face: an ear, the neck and a shoulder in a shirt."""
    x, y = clay.x, clay.y
    behind = 1 - clay.opacity
    ear_x = x - build.half_width - genes.about(0, 1.2) + 0.17 * (y - 14)
    from_ear = np.hypot(ear_x / 11, (y - 14) / genes.about(29, 2))
    ear = edge(1 - from_ear, 0.05)
    ear_height = -8 + 0.5 * ear_x + 4 * bell(from_ear - 0.8, 0.14)

    neck_width = genes.about(53 if build.rugged else 46, 2)
    flare = np.maximum(y - build.chin_y + 12, 0)
    half_width = neck_width + curve(flare, (8, 0), (19, 3), (27, 14), (52, 78), (70, 110))
    body = edge(half_width - x, 0.5 + flare / 40) * (y > 0)
    body_height = 45 * np.sqrt(np.maximum(1 - (x / half_width) ** 2, 0)) - 45
    below_collar = y - build.chin_y - genes.about(36, 3) + 22 * (x / neck_width) ** 2
    shirt = edge(below_collar, 0.6) * edge(x + y - build.chin_y - 20, 1) * (flare > 0)

    clay.height += behind * (np.where(ear > body, ear_height, body_height + shirt) - clay.height)
    clay.albedo *= 1 - behind * (0.15 + 0.4 * edge(build.chin_y + 8 - y - x**2 / 110, 14))
    clay.paint(behind * ear, build.skin * (0.85 - 0.35 * bell(from_ear - 0.4, 0.2)))
    clay.paint(behind * shirt, genes.between(0.06, 0.4), gloss=0)
    clay.opacity += behind * np.maximum(ear, body)
