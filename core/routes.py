"""What to follow through a video, and from which outlines."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from .contour_edits import Pieces
from .errors import UserError
from .labels import Recording
from .project import Project
from .video.file import VideoFile


@dataclass(frozen=True, slots=True)
class Route:
    recording: Recording
    video: VideoFile
    frames: range
    """It may run backwards."""
    outlines: Mapping[str, Mapping[int, Pieces]]
    """What is known already, by instrument and frame. Each is a new starting point."""

    def starts_at(self, frame: int) -> dict[str, Pieces]:
        """Those outlined here and not in the frame that comes next."""
        coming = frame + self.frames.step
        return {
            instrument: known[frame]
            for instrument, known in self.outlines.items()
            if frame in known and coming not in known and coming in self.frames
        }


def route_of(
    project: Project, recording: Recording, first: int, last: int, instruments: Collection[str] | None = None
) -> Route:
    """From their contours, or their proposals in the first frame. By default, all that have one of those there."""
    for frame in (first, last):
        if not 0 <= frame < recording.frames:
            raise UserError(f"{recording.name} has no frame {frame}. Its frames are 0 to {recording.frames - 1}.")
    here = {one.instrument: one.pieces for one in project.proposals.at(recording.id, first) if one.pieces}
    here |= {one.instrument: one.pieces for one in project.contours.at(recording.id, first)}
    step = 1 if last >= first else -1
    frames, outlines = range(first, last + step, step), {}
    for instrument in here if instruments is None else instruments:
        known = {frame: one for frame, one in project.contours.of_instrument(instrument).items() if frame in frames}
        outlines[instrument] = ({first: here[instrument]} if instrument in here else {}) | known
    if not here.keys() & outlines.keys():
        raise UserError(f"There is no contour in frame {first} to follow. Outline the instrument there first.")
    route = Route(recording, project.recordings.video(recording), frames, outlines)
    if not any(route.starts_at(frame) for known in outlines.values() for frame in known):
        raise UserError(f"Every frame from {first} to {last} is outlined already.")
    return route
