"""Every edit of a track, as a function from its segments to new ones. All lists are sorted and free of overlaps."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from .errors import UserError
from .labels import Segment, new_id

Segments = Sequence[Segment]
Edit = Callable[[list[Segment]], Segments]


def segment_at(segments: Segments, frame: int) -> Segment | None:
    return next(iter(overlapping(segments, frame, frame + 1)), None)


def overlapping(segments: Segments, start: int, stop: int) -> Segments:
    first = bisect_right(segments, start, key=lambda segment: segment.stop)
    return segments[first : bisect_left(segments, stop, first, key=lambda segment: segment.start)]


def boundaries(segments: Segments) -> list[int]:
    return sorted({edge for segment in segments for edge in (segment.start, segment.stop)})


def gaps(segments: Segments, frames: int) -> list[int]:
    """Where each stretch that still needs a person begins: unlabelled frames, and open ends."""
    starts = {segment.start for segment in segments}
    unlabelled = ({0} | {segment.stop for segment in segments}) - starts - {frames}
    return sorted(unlabelled | {segment.open_from for segment in segments if segment.open_from is not None})


def paint(segments: Segments, new: Segments) -> list[Segment]:
    """Lay `new` over the track. What it covers gives way."""
    if not new:
        return list(segments)
    first = bisect_right(segments, new[0].start, key=lambda segment: segment.stop)
    reached = overlapping(segments, new[0].start, new[-1].stop)
    kept = (part for old in reached for part in _uncovered(old, overlapping(new, old.start, old.stop)))
    laid = sorted([*kept, *new], key=lambda segment: segment.start)
    return [*segments[:first], *laid, *segments[first + len(reached) :]]


def relabel_span(segments: Segments, new: Segment) -> list[Segment]:
    """Like `paint`, but what already has that class stays as it is, and no note is lost."""
    covered = overlapping(segments, new.start, new.stop)
    same = [old for old in covered if old.label == new.label and old.open_from is None]
    gone = [old for old in covered if old not in same and new.start <= old.start and old.stop <= new.stop]
    noted = replace(new, note="\n".join(old.note for old in gone if old.note))
    return paint(segments, list(_uncovered(noted, same)))


def erase(segments: Segments, start: int, stop: int) -> list[Segment]:
    eraser = Segment(start, stop, "")
    return [segment for segment in paint(segments, [eraser]) if segment is not eraser]


def begin(segments: Segments, frame: int, label: str, frames: int) -> list[Segment]:
    """Start an activity, ending the one before. It runs to the next boundary, and is open unless somebody set that."""
    current = segment_at(segments, frame)
    if current and current.start == frame:
        return relabel(segments, frame, label)
    stop = current.stop if current else next((segment.start for segment in segments if segment.start > frame), frames)
    is_open = (current is None or current.open_from is not None) and frame + 1 < stop
    new = Segment(frame, stop, label, open_from=frame + 1 if is_open else None)
    return paint(split(segments, frame) if current else segments, [new])


def end(segments: Segments, frame: int, frames: int) -> list[Segment]:
    """End the activity so that `frame` is the first after it. On the video's last frame, it runs to the end."""
    if frame == frames - 1:
        return confirm_end(segments, frame)
    return delete(segments if _required(segments, frame).start == frame else split(segments, frame), frame)


def confirm_end(segments: Segments, frame: int) -> list[Segment]:
    current = _required(segments, frame)
    return _swap(segments, [current], [replace(current, open_from=None)])


def watch(segments: Segments, start: int, stop: int) -> list[Segment]:
    """Frames `start` up to `stop` were played, which confirms an open end as far as it was watched unbroken."""
    return [
        replace(segment, open_from=stop if stop < segment.stop else None)
        if segment.open_from is not None and start <= segment.open_from < stop
        else segment
        for segment in segments
    ]


def split(segments: Segments, frame: int) -> list[Segment]:
    current = _required(segments, frame)
    if current.start == frame:
        raise UserError("There is already a boundary here.")
    later = replace(_resized(current, frame, current.stop), id=new_id(), note="")
    return _swap(segments, [current], [_resized(current, current.start, frame), later])


def merge_with_next(segments: Segments, frame: int) -> list[Segment]:
    """The segment takes over the next one, and any gap between them."""
    current = _required(segments, frame)
    following = next((segment for segment in segments if segment.start >= current.stop), None)
    if following is None:
        raise UserError("There is no later segment to merge this one with.")
    notes = "\n".join(dict.fromkeys(note for note in (current.note, following.note) if note))
    merged = replace(current, stop=following.stop, open_from=following.open_from, note=notes)
    return _swap(segments, [current, following], [merged])


def relabel(segments: Segments, frame: int, label: str) -> list[Segment]:
    current = _required(segments, frame)
    return _swap(segments, [current], [replace(current, label=label)])


def annotate(segments: Segments, frame: int, note: str) -> list[Segment]:
    current = _required(segments, frame)
    return _swap(segments, [current], [replace(current, note=note.strip())])


def delete(segments: Segments, frame: int) -> list[Segment]:
    return _swap(segments, [_required(segments, frame)], [])


def boundary_limits(segments: Segments, boundary: int, frames: int) -> tuple[int, int]:
    """How far a boundary can go, both ends included, with every segment keeping a frame."""
    before, after = segment_at(segments, boundary - 1), segment_at(segments, boundary)
    edges = boundaries(segments)
    lowest = before.start + 1 if before else max((edge for edge in edges if edge < boundary), default=0)
    highest = after.stop - 1 if after else min((edge for edge in edges if edge > boundary), default=frames)
    return lowest, highest


def move_boundary(segments: Segments, boundary: int, to: int, frames: int) -> list[Segment]:
    """Both segments follow a boundary that they share."""
    if boundary not in boundaries(segments):
        raise UserError("A job or another window has just changed that boundary. Try again.")
    lowest, highest = boundary_limits(segments, boundary, frames)
    to = min(max(to, lowest), highest)
    return [
        _resized(
            segment,
            to if segment.start == boundary else segment.start,
            to if segment.stop == boundary else segment.stop,
        )
        for segment in segments
    ]


def _required(segments: Segments, frame: int) -> Segment:
    segment = segment_at(segments, frame)
    if segment is None:
        raise UserError("There is no segment at the playhead. Move it onto one first.")
    return segment


def _swap(segments: Segments, old: Segments, new: Segments) -> list[Segment]:
    place = bisect_left(segments, old[0].start, key=lambda segment: segment.start)
    return [*segments[:place], *new, *segments[place + len(old) :]]


def _resized(segment: Segment, start: int, stop: int) -> Segment:
    """Setting the end closes it."""
    stays_open = segment.open_from is not None and stop == segment.stop and start + 1 < stop
    return replace(
        segment, start=start, stop=stop, open_from=max(segment.confirmed_stop, start + 1) if stays_open else None
    )


def _uncovered(segment: Segment, covers: Segments) -> Iterator[Segment]:
    starts = [segment.start, *(cover.stop for cover in covers)]
    stops = [*(cover.start for cover in covers), segment.stop]
    spans = [(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]
    for place, (start, stop) in enumerate(spans):
        # Covering part of an open end says nothing about the rest of it.
        open_from = max(segment.confirmed_stop, start + 1)
        part = replace(segment, start=start, stop=stop, open_from=open_from if open_from < stop else None)
        yield replace(part, id=new_id(), note="") if place else part


def as_meant(edit: Edit, seen: Segments) -> Edit:
    """For an edit that is stored later. It must then change the segments that it changed in `seen`, and no others."""
    meant = _changed(seen, edit(list(seen)))

    def checked(segments: list[Segment]) -> Segments:
        with suppress(UserError):
            if _changed(segments, edited := edit(segments)) == meant:
                return edited
        raise UserError("The labels there had been replaced meanwhile.")

    return checked


def _changed(before: Segments, after: Segments) -> set[tuple[int, int | None, str]]:
    """An open end lies wherever the next segment happens to start."""
    kept = set(after)
    return {(one.start, None if one.open_from else one.stop, one.label) for one in before if one not in kept}
