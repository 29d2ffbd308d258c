"""Places a file's entries on a video's frames."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..clock import Clock
from ..errors import UserError
from ..labels import Segment
from .entries import Entry, Moment

_SECONDS_OF_ROUNDING = 1.0


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    entry: Entry

    def __str__(self) -> str:
        return f"{self.path}, line {self.entry.line}"


def place(items: list[Found], clock: Clock, class_ids: dict[str, str], notes: list[str]) -> list[Segment]:
    """The segments of one track. Repeated rows count once, and what had to be changed is added to `notes`."""
    starts = sorted({_frame(item.entry.start, clock) for item in items})
    next_start = dict(pairwise([*starts, clock.frames]))
    has_ends = any(item.entry.stop for item in items)
    placed: dict[Segment, Found] = {}
    for item in items:
        entry = item.entry
        start = _frame(entry.start, clock)
        stop = _frame(entry.stop, clock) if entry.stop else next_start[start]
        _check(item, start, stop, clock, notes)
        stop = min(stop, clock.frames)
        # In a table of starts alone, each ends the one before. Elsewhere a missing end is one that nobody has set.
        is_open = entry.stop is None and (has_ends or start == starts[-1])
        open_from = start + 1 if is_open else entry.open_from
        if start == stop:
            notes.append(f"{item}: left out, since it is shorter than a frame.")
        else:
            open_from = open_from if open_from and start < open_from < stop else None
            placed.setdefault(Segment(start, stop, class_ids[entry.label], entry.note, open_from, "import"), item)
    segments = sorted(placed, key=lambda segment: (segment.start, segment.stop))
    for earlier, later in pairwise(segments):
        if later.start < earlier.stop:
            raise UserError(
                f"{placed[later]}: it starts at frame {later.start}, before {placed[earlier]} stops at {earlier.stop}. "
                "Mend one of them, or put them in different lanes."
            )
    return segments


def _check(item: Found, start: int, stop: int, clock: Clock, notes: list[str]) -> None:
    entry, length = item.entry, f"the video has {clock.frames} frames ({clock.duration:.1f} s)"
    if start >= clock.frames:
        raise UserError(f"{item}: it starts after the end, since {length}. Check that the file belongs to this video.")
    if stop < start:
        raise UserError(f"{item}: it stops before it starts.")
    if stop > clock.frames or (
        entry.stop and entry.stop.frame is None and (entry.stop.seconds or 0) > clock.duration + _SECONDS_OF_ROUNDING
    ):
        notes.append(f"{item}: cut short at the end, since {length}.")
    for moment in (entry.start, entry.stop):
        if moment is None or moment.frame is None or moment.seconds is None:
            continue
        if abs(clock.time_of(min(moment.frame, clock.frames)) - moment.seconds) > _SECONDS_OF_ROUNDING:
            notes.append(f"{item}: frame {moment.frame} is not at {moment.seconds:g} s. The frame was used.")


def _frame(moment: Moment, clock: Clock) -> int:
    return clock.nearest_boundary(moment.seconds or 0) if moment.frame is None else moment.frame
