"""How a job reports. The listener may raise `Cancelled` from any report, which is how jobs are stopped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

Item = TypeVar("Item")


class Cancelled(Exception):
    """The user stopped the job."""


@dataclass(frozen=True, slots=True)
class Report:
    fraction: float
    activity: str
    partial: Any = None


@dataclass(frozen=True, slots=True)
class Progress:
    listener: Callable[[Report], None]
    start: float = 0.0
    stop: float = 1.0
    activity: str = ""

    def __call__(self, fraction: float, activity: str = "", partial: Any = None) -> None:
        self.listener(Report(self._overall(fraction), activity or self.activity, partial))

    def part(self, start: float, stop: float, activity: str = "") -> "Progress":
        """The progress of one step, which takes that share of this one."""
        return replace(self, start=self._overall(start), stop=self._overall(stop), activity=activity or self.activity)

    def over(self, items: Sequence[Item], costs: Iterable[float] | None = None) -> Iterator[tuple[Item, "Progress"]]:
        """Each item with the progress of its own step."""
        shares = [1.0] * len(items) if costs is None else list(costs)
        total, done = sum(shares) or 1.0, 0.0
        for item, share in zip(items, shares, strict=True):
            step = self.part(done / total, (done + share) / total)
            step(0)
            yield item, step
            done += share

    def named(self, activity: str) -> "Progress":
        return replace(self, activity=activity)

    def _overall(self, fraction: float) -> float:
        return self.start + (self.stop - self.start) * min(max(fraction, 0.0), 1.0)


SILENT = Progress(lambda report: None)
