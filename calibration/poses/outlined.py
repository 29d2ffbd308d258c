"""A project's outlined frames as examples, which have masks and boxes but no poses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.contour_edits import Outlines
from ...core.errors import UserError
from ...core.jobs.progress import SILENT, Progress
from ...core.labels import Recording, name_key
from ...core.out_of_body import out_of_body_frames
from ...core.project import Project
from ...core.raster import mask_of
from ...core.words import listed
from ..camera import Camera
from ..framing import Framing
from ..gathering import look_at
from .examples import Example

_MOST_FRAMES = 2000


@dataclass(frozen=True, slots=True)
class Outlined:
    project: Path
    videos: Sequence[str] = ()
    """By default, all that have the camera's size."""
    instruments: Sequence[str] = ()
    """The names of those that are of the model's kind. By default, all are."""

    def examples(
        self, camera: Camera, side: int | None = None, progress: Progress = SILENT
    ) -> Iterator[tuple[str, Example]]:
        """Each with its video's fingerprint. With no `side`, at their own size."""
        with Project(self.project) as project:
            chosen = self._chosen(project, camera)
            every = -(-sum(len(frames) for *_, frames in chosen) // _MOST_FRAMES)
            for (recording, outlines, frames), step in progress.over(chosen, (len(one[2]) for one in chosen)):
                video = project.recordings.video(recording)
                aperture = look_at(video)[1]
                framing = Framing(camera.for_video(aperture.size), aperture, side)
                with video.open() as reader:
                    for frame, _ in step.over(frames[::every]):
                        masks = [mask_of(own[frame], aperture.size) for own in outlines if frame in own]
                        yield video.fingerprint, framing.example(reader.picture(frame), masks, [None] * len(masks))

    def _chosen(self, project: Project, camera: Camera) -> list[tuple[Recording, list[Outlines], list[int]]]:
        recordings = [project.recordings.named(name) for name in self.videos] or [
            one for one in project.recordings.all() if camera.size in (None, (one.width, one.height))
        ]
        names, chosen = set(map(name_key, self.instruments)), []
        for recording in recordings:
            own = [
                one for one in project.contours.instruments(recording.id) if not names or name_key(one.name) in names
            ]
            outlines: list[Outlines] = [project.contours.of_instrument(one.id) for one in own]
            frames = np.array(sorted({frame for one in outlines for frame in one}), int)
            if len(frames) and len(frames := frames[~out_of_body_frames(project, recording)[frames]]):
                chosen.append((recording, outlines, frames.tolist()))
        if not chosen:
            whose = f" of {listed(self.instruments)}" if names else ""
            raise UserError(
                f"{project.name} has no contours{whose} in a video of the camera’s size, "
                f"{camera.frame[0]}×{camera.frame[1]}. Outline the instrument in a few frames first."
            )
        return chosen
