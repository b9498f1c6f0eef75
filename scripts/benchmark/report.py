"""Results as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

ABSENT = "–"


@dataclass(frozen=True)
class Target:
    work: str
    measured: float | None
    """None if the peer was not there."""
    unit: str
    bound: float
    at_least: bool = False

    @property
    def cells(self) -> list[str]:
        wanted = f"{'≥' if self.at_least else '≤'} {self.bound:,g}{self.unit}"
        if self.measured is None:
            return [self.work, "not run", wanted, ABSENT]
        met = self.measured >= self.bound if self.at_least else self.measured <= self.bound
        return [
            self.work,
            f"{figure(self.measured)}{self.unit}",
            wanted,
            "yes" if met else "**no**",
        ]


@dataclass
class Report:
    """Tables are printed as they come, and the targets together at the end."""

    targets: list[Target] = field(default_factory=list)

    def table(self, title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        rule = ["---"] + ["---:"] * (len(headings) - 1)
        lines = [f"| {' | '.join(row)} |" for row in (headings, rule, *rows)]
        print(f"### {title}", "", *lines, "", sep="\n", flush=True)

    def at_most(self, work: str, measured: float, bound: float, unit: str = "×") -> None:
        self.targets.append(Target(work, measured, unit, bound))

    def faster(self, work: str, ratio: float | None, bound: float) -> None:
        self.targets.append(Target(work, ratio, "×", bound, at_least=True))

    def finish(self) -> None:
        if self.targets:
            headings = ["Over HTTP", "Measured", "Target", "Met"]
            self.table("Targets", headings, [target.cells for target in self.targets])


def figure(number: float) -> str:
    """About three significant digits."""
    if isinstance(number, int) or abs(number) >= 100:
        return f"{number:,.0f}"
    return f"{number:.1f}" if abs(number) >= 10 else f"{number:.2f}"


def ms(seconds: float | None) -> str:
    return ABSENT if seconds is None else figure(seconds * 1000)
