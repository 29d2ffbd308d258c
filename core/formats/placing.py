"""Places a file's entries on a video's frames."""

from bisect import insort
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from ..clock import Clock
from ..errors import UserError
from ..labels import Segment
from ..segment_edits import overlapping
from .entries import Entry, Moment

_SECONDS_OF_ROUNDING = 1.0
_MOST_LAYERS = 20


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    entry: Entry
    may_overlap: bool = False

    def __str__(self) -> str:
        return f"{self.path}, line {self.entry.line}" if self.entry.line else f"{self.path}, “{self.entry.label}”"


def place(items: list[Found], clock: Clock, class_ids: dict[str, str], notes: list[str]) -> list[list[Segment]]:
    """One track's segments, and then further tracks for those that overlap them, where their format allows that.

    Repeated rows count once, and what had to be changed is added to `notes`.
    """
    starts = sorted({_frame(item.entry.start, clock) for item in items})
    next_start = dict(pairwise([*starts, clock.frames]))
    has_ends = any(item.entry.stop for item in items)
    placed: dict[Segment, Found] = {}
    for item in items:
        entry = item.entry
        start = _frame(entry.start, clock)
        stop = start + 1 if entry.is_point else _frame(entry.stop, clock) if entry.stop else next_start[start]
        if start == clock.frames and entry.stop and stop <= start + 1 and (entry.start.seconds or 0) <= clock.duration:
            start = stop = clock.frames - 1  # it lies within the last frame
            stop += entry.is_point
        _check(item, start, stop, clock, notes)
        stop = min(stop, clock.frames)
        # In a table of starts alone, each ends the one before. Elsewhere a missing end is one that nobody has set.
        is_open = entry.stop is None and (has_ends or start == starts[-1])
        open_from = start + 1 if is_open else entry.open_from and clock.frame_numbered(entry.open_from)
        if start == stop:
            notes.append(f"{item}: left out, since it is shorter than a frame.")
        else:
            open_from = open_from if open_from and start < open_from < stop else None
            placed.setdefault(Segment(start, stop, class_ids[entry.label], entry.note, open_from, "import"), item)
    return _layers(placed)


def _layers(placed: dict[Segment, Found]) -> list[list[Segment]]:
    segments = sorted(placed, key=lambda segment: (segment.start, segment.stop))
    clashes = [(earlier, later) for earlier, later in pairwise(segments) if later.start < earlier.stop]
    for earlier, later in clashes:
        if not (placed[earlier].may_overlap and placed[later].may_overlap):
            raise UserError(
                f"{placed[later]}: it starts at frame {later.start}, before {placed[earlier]} stops at {earlier.stop}. "
                "Mend one of them, or give them different lanes or raters."
            )
    if not clashes:
        return [segments]
    layers: list[list[Segment]] = [[] for _ in range(_MOST_LAYERS)]
    for segment in sorted(segments, key=lambda segment: segment.start - segment.stop):  # the longest stay in the first
        layer = next((one for one in layers if not overlapping(one, segment.start, segment.stop)), None)
        if layer is None:
            raise UserError(f"{placed[segment]}: more than {_MOST_LAYERS} labels overlap there.")
        insort(layer, segment, key=lambda segment: segment.start)
    return list(filter(None, layers))


def _check(item: Found, start: int, stop: int, clock: Clock, notes: list[str]) -> None:
    entry, length = item.entry, f"the video has {clock.frames} frames ({clock.duration:.1f} s)"
    if start >= clock.frames:
        raise UserError(f"{item}: it starts after the end, since {length}. Check that the file belongs to this video.")
    if stop < start:
        raise UserError(f"{item}: it stops before it starts.")
    is_timed = entry.stop and entry.stop.frame is None and (entry.stop.picture is None or clock.numbers is None)
    if stop > clock.frames or (
        entry.stop and is_timed and (entry.stop.seconds or 0) > clock.duration + _SECONDS_OF_ROUNDING
    ):
        notes.append(f"{item}: cut short at the end, since {length}.")
    for moment in (entry.start, entry.stop):
        if moment is None or moment.frame is None or moment.seconds is None:
            continue
        if abs(clock.time_of(min(_frame(moment, clock), clock.frames)) - moment.seconds) > _SECONDS_OF_ROUNDING:
            notes.append(f"{item}: frame {moment.frame} is not at {moment.seconds:g} s. The frame was used.")


def _frame(moment: Moment, clock: Clock) -> int:
    number = moment.frame if moment.picture is None or clock.numbers is None else moment.picture
    return clock.nearest_boundary(moment.seconds or 0) if number is None else clock.frame_numbered(number)
