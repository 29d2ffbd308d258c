"""Takes backgrounds from videos and pictures: patches inside the aperture, as far from any instrument as can be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ...core.errors import UserError
from ...core.files import files_in
from ...core.formats.mask_pictures import holds_masks
from ...core.jobs.progress import Progress
from ...core.labels import Recording
from ...core.numbered_pictures import content_of
from ...core.out_of_body import out_of_body_frames
from ...core.pictures import PICTURE_SUFFIXES, read_picture
from ...core.project import Project, is_project
from ...core.raster import mask_of
from ...core.video.aperture import aperture_mask, aperture_of
from ...core.video.file import VIDEO_SUFFIXES, VideoFile
from ..gathering import look_at
from ..views import Aperture

_PATCHES = 400
_GRID = 96
_SHARES_OF_THE_PICTURE = (0.3, 0.75)
_GREY_SATURATION = 70
_FORBIDDEN = 100.0
Frame = tuple[np.ndarray, np.ndarray]
"""BGR, and where no patch may lie."""


@dataclass(frozen=True, slots=True)
class Scenery:
    """Where backgrounds come from."""

    videos: Sequence[tuple[VideoFile, Path | None, Recording | None]]
    """With its project and its record there, if it has one."""
    pictures: Sequence[Path]

    @classmethod
    def at(cls, paths: Sequence[Path], work: Path) -> "Scenery":
        """Projects, videos, pictures, and folders of either."""
        videos: list[tuple[VideoFile, Path | None, Recording | None]] = []
        pictures: list[Path] = []
        for path in paths:
            if is_project(path):
                with Project(path) as project:
                    at_hand = [one for one in project.recordings.all() if one.id not in project.recordings.missing()]
                    videos += [(project.recordings.video(one), path, one) for one in at_hand]
                continue
            files = files_in(path, (*VIDEO_SUFFIXES, *PICTURE_SUFFIXES)) if path.is_dir() else [path]
            if not files:
                raise UserError(f"There are no videos or pictures in {path}.")
            own = [file for file in files if file.suffix.lower() in PICTURE_SUFFIXES]
            of_masks = {folder for folder in {file.parent for file in own} if path.is_dir() and holds_masks(folder)}
            pictures += [file for file in own if file.parent not in of_masks]
            videos += [
                (VideoFile.at(file, work), None, None) for file in files if file.suffix.lower() not in PICTURE_SUFFIXES
            ]
        return cls(videos, _some(pictures, _PATCHES))

    @property
    def fingerprints(self) -> list[str]:
        return [video.fingerprint for video, *_ in self.videos] + list(map(content_of, self.pictures))

    def aperture(self, size: tuple[int, int]) -> Aperture:
        """That of the first video of this size."""
        for video, _, recording in self.videos:
            if recording is None or (recording.width, recording.height) == size:
                found = look_at(video)[1]
                if found.size == size:
                    return found
        return Aperture.whole(size)

    def patches(self, side: int, progress: Progress, most: int = _PATCHES) -> Iterator[np.ndarray]:
        """Square, in BGR. Each video gives an equal share, and so do all the pictures together."""
        random, videos = np.random.default_rng(0), _some(self.videos, most)
        share = max(most // max(len(videos) + bool(self.pictures), 1), 1)
        sources = [_frames_of(video, folder, recording, share) for video, folder, recording in videos] + [
            _pictures(self.pictures, share)
        ]
        for frames, step in progress.over(sources):
            for done, (frame, repeats) in enumerate(frames):
                step(done * repeats / share)
                yield from _patches_of(frame, side, repeats, random)


def _some(items: Sequence, most: int) -> list:
    return [items[place] for place in np.unique(np.linspace(0, len(items) - 1, min(most, len(items))).astype(int))]


def _pictures(paths: Sequence[Path], share: int) -> Iterator[tuple[Frame, int]]:
    chosen = _some(paths, share)
    for path in chosen:
        picture = read_picture(path)
        corners = aperture_of([picture.max(axis=2)])
        yield (picture, aperture_mask(corners, picture.shape[1::-1]) == 0), share // len(chosen)


def _frames_of(
    video: VideoFile, folder: Path | None, recording: Recording | None, share: int
) -> Iterator[tuple[Frame, int]]:
    """Outlined frames, where there are enough, since there the instruments' places are known. None out of body."""
    clock, aperture = look_at(video)
    frames, outlined = list(range(clock.frames)), {}
    if folder and recording:
        with Project(folder) as project:
            frames = np.flatnonzero(~out_of_body_frames(project, recording)).tolist()
            known = sorted(set(project.contours.annotated(recording.id)) & set(frames))
            frames = _some(known if len(known) >= min(share, len(frames), 20) else frames, share)
            outlined = {frame: project.contours.at(recording.id, frame) for frame in frames}
    with video.open() as reader:
        chosen = _some(frames, share)
        for frame in chosen:
            pieces = [piece for contour in outlined.get(frame, ()) for piece in contour.pieces]
            picture = reader.picture(frame)[..., ::-1]
            if frame not in reader.damaged_frames:
                yield (picture, ~aperture.mask | mask_of(pieces, aperture.size)), share // len(chosen)


def _patches_of(frame: Frame, side: int, count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Where nothing is outlined, instruments are avoided by being greyer than tissue."""
    picture, is_forbidden = frame
    cell = min(picture.shape[:2]) / _GRID
    small, forbidden = (
        cv2.resize(one, None, fx=1 / cell, fy=1 / cell, interpolation=cv2.INTER_AREA)
        for one in (picture, is_forbidden.astype(np.float32))
    )
    costs = (cv2.cvtColor(small, cv2.COLOR_BGR2HSV)[..., 1] < _GREY_SATURATION) + _FORBIDDEN * forbidden
    sums = cv2.integral(costs)
    for _ in range(count):
        for share in np.linspace(random.uniform(*_SHARES_OF_THE_PICTURE), _SHARES_OF_THE_PICTURE[0], 4):
            reach = round(share * _GRID)
            means = (
                sums[reach:, reach:] - sums[reach:, :-reach] - sums[:-reach, reach:] + sums[:-reach, :-reach]
            ) / reach**2
            places = np.argwhere(means <= means.min() + 0.03)
            if means.min() <= 1:
                (top, left), extent = (places[random.integers(len(places))] * cell).astype(int), int(reach * cell)
                yield cv2.resize(
                    picture[top : top + extent, left : left + extent], (side, side), interpolation=cv2.INTER_AREA
                )
                break
