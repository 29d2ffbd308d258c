"""The job that carries outlines through a video."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...core.jobs.progress import SILENT, Progress, Report
from ...core.labels import Region
from ...core.project import Project
from ...core.proposals import DOUBTFUL, Proposal
from ...core.routes import Route
from ...core.video.frame_source import FrameSource
from ...core.video.picture import Converter
from ..devices import memory_explained
from .doubts import doubt_about
from .sight import Sight
from .tracker import Tracker

_FRAMES_READ_BACK = 24
_tracker = lru_cache(1)(Tracker)


@memory_explained()
def follow(route: Route, weights: Path | None = None, device: str = "auto", progress: Progress = SILENT) -> None:
    """Reports each frame's proposals as a partial result."""
    progress(0, "Getting ready to follow")
    for frame, proposals in followed(route, _tracker(weights, device)):
        progress(route.frames.index(frame) / len(route.frames), f"Following in {route.recording.name}", proposals)


def follow_in_project(
    project: Project, route: Route, weights: Path | None = None, device: str = "auto", progress: Progress = SILENT
) -> list[Proposal]:
    """Stores them as they come, so that an interrupted run keeps what it has."""
    stored: list[Proposal] = []

    def keep(report: Report) -> None:
        project.proposals.add(report.partial or ())
        stored.extend(report.partial or ())
        progress(report.fraction, report.activity)

    follow(route, weights, device, Progress(keep))
    return stored


def followed(route: Route, tracker: Tracker) -> Iterator[tuple[int, list[Proposal]]]:
    """An instrument that is lost gets a stop, and is taken up again at its next outline."""
    tracker.memories.clear()
    last_seen: dict[str, np.ndarray] = {}
    with route.video.open() as reader:
        look_at = _viewer(reader, route.recording.region, route.frames)
        for frame in route.frames:
            for instrument, outlines in route.outlines.items():
                if frame in outlines:
                    tracker.memories.pop(instrument, None)
            starts = route.starts_at(frame)
            if not (starts or tracker.memories):
                continue
            sight = look_at(frame)
            sightings, proposals = tracker.advance(sight, starts), []
            last_seen |= {instrument: sight.mask_of(pieces) for instrument, pieces in starts.items()}
            for instrument, sighting in sightings.items():
                field = sighting.field
                for other in sightings.values():  # where two claim a place, the surer one has it
                    field = field if other is sighting else np.minimum(field, field - other.field)
                mask = (field > 0) & sight.is_lit
                doubt = doubt_about(sighting, mask, last_seen[instrument], sight.is_lit)
                pieces = () if doubt else sight.outline(field)
                if not pieces:
                    del tracker.memories[instrument]
                last_seen[instrument], stop = mask, "" if pieces else doubt or DOUBTFUL
                proposals.append(Proposal(instrument, frame, pieces, "followed", stop, route.frames.stop))
            yield frame, proposals


def _viewer(reader: FrameSource, region: Region, frames: range) -> Callable[[int], Sight]:
    """Decoders only run forwards, so going backwards a run of frames is read at a time."""
    to_rgb, kept = Converter(reader.index), dict[int, Sight]()

    def look_at(frame: int) -> Sight:
        if frames.step > 0:
            return Sight(reader.picture(frame), region)
        if frame not in kept:
            run = range(max(frame - _FRAMES_READ_BACK, frames[-1]), frame + 1)
            kept.clear()
            kept.update((number, Sight(to_rgb(one), region)) for number, one in reader.frames(run))
        return kept[frame]

    return look_at
