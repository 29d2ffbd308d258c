"""Stores the contours that were read, matching their instruments."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..brushing import shape_of
from ..contour_edits import Outlines, Pieces, scaled
from ..errors import UserError
from ..formats.entries import Shape
from ..labels import Recording, name_key
from ..project import Project
from ..words import add_once
from .report import Imported

_SAME_WITHIN_PIXELS = 0.9
"""A contour that has been out as a mask comes back with other points."""


def store_shapes(
    project: Project, recording: Recording, shapes: Sequence[tuple[Path, Shape]], rater: str, report: Imported
) -> None:
    report.has_shapes = True
    add_once(report.raters, rater)
    for name, instances in _instances(project, recording, shapes, report).items():
        stored = {
            one.id: project.contours.by_rater(one.id, rater)
            for one in project.contours.instruments(recording.id)
            if name_key(one.name) == name_key(name)
        }
        for outlines, instrument in zip(instances, _owners(instances, stored), strict=True):
            if instrument is None:
                instrument = project.contours.add_instrument(recording.id, name).id
                report.new_instruments.append(name)
            for frame, pieces in outlines.items():
                old, is_by_hand = stored.get(instrument, {}).get(frame, ((), False))
                if _are_same(old, pieces):
                    report.already_there += 1
                    continue
                report.contours += 1
                report.replaced += bool(old)
                report.replaced_by_hand += is_by_hand
                project.contours.replace(instrument, frame, pieces, rater)


def fitted(path: Path, shape: Shape, size: tuple[int, int], region: Sequence[int]) -> Pieces:
    """It may have been drawn on the endoscope's region alone, or on a smaller or larger copy of the frame."""
    if shape.size in (None, size):
        return shape.pieces
    assert shape.size
    if shape.size == tuple(region[2:]):
        return scaled(shape.pieces, 1, region[:2])
    across, down = size[0] / shape.size[0], size[1] / shape.size[1]
    if abs(across / down - 1) > 0.01:
        raise UserError(
            f"{path}: its pictures are {shape.size[0]}×{shape.size[1]}, but its video is {size[0]}×{size[1]}."
        )
    return scaled(shape.pieces, (across, down), ((across - 1) / 2, (down - 1) / 2))


def _instances(
    project: Project, recording: Recording, shapes: Sequence[tuple[Path, Shape]], report: Imported
) -> dict[str, list[Outlines]]:
    """By name, in the order of their numbers."""
    clock, size, spellings = project.recordings.clock(recording), (recording.width, recording.height), dict[str, str]()
    found: dict[str, dict[tuple[bool, int], dict[int, Pieces]]] = {}
    sources: dict[tuple[str, int], Path] = {}
    for path, shape in shapes:
        frame = clock.frame_numbered(shape.frame)
        if not 0 <= frame < clock.frames or clock.number_of(frame) != shape.frame:
            raise UserError(f"{path}: {recording.name} has no frame {shape.frame}. Check that it is this video's file.")
        name = spellings.setdefault(name_key(shape.label), shape.label.strip() or "Instrument")
        if (first := sources.setdefault((name, frame), path)) != path:
            add_once(report.notes, f"Left out what {path.name} has for frames that {first.name} outlines too.")
            continue
        if shape.size not in (None, size):
            add_once(report.notes, f"{recording.name}: contours were fitted from pictures of another size.")
        outlines = found.setdefault(name, {}).setdefault((shape.instance < 0, abs(shape.instance)), {})
        outlines[frame] = outlines.get(frame, ()) + fitted(path, shape, size, recording.region)
    return {name: [own[key] for key in sorted(own)] for name, own in found.items()}


def _owners(instances: Sequence[Outlines], stored: Mapping[str, Mapping[int, tuple[Pieces, bool]]]) -> list[str | None]:
    """An instrument that already has the first contour, or else the next free one of that name."""
    free, owners = list(stored), list[str | None]()
    for outlines in instances:
        frame, pieces = next(iter(outlines.items()))
        owners.append(next((one for one in free if _are_same(stored[one].get(frame, ((), False))[0], pieces)), None))
        free = [one for one in free if one != owners[-1]]
    return [owner or (free.pop(0) if free else None) for owner in owners]


def _are_same(one: Pieces, other: Pieces) -> bool:
    if not one or one == other:
        return bool(one)
    first, second = shape_of(one), shape_of(other)
    return (first ^ second).buffer(-_SAME_WITHIN_PIXELS / 2).is_empty
