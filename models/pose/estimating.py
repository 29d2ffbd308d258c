"""From pictures to poses: the network, then refinement against its mask, then smoothing over time."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from ...calibration.framing import Framing
from ...calibration.instruments.linkage import Pose
from ...calibration.poses.detections import Detection
from ...calibration.poses.identities import Identities
from ...calibration.poses.refining import Refiner
from ...calibration.poses.smoothing import each_smoothed
from ...core.clock import Clock
from ...core.jobs.ahead import Ahead
from ...core.jobs.progress import SILENT, Progress
from ...core.video.frame_source import FrameSource
from ...core.video.picture import Converter
from ..devices import device_named
from .detecting import Detector, Seen
from .model import PoseModel
from .settings import Estimation

Found = list[tuple[int, list[Detection]]]
"""For each frame that was looked at."""


class Estimator:
    """Boxes come back in the pixels of the whole picture."""

    def __init__(self, model: PoseModel, how: Estimation) -> None:
        self.model, self.how, self._detector = model, how, Detector(model, device_named(how.device))
        self._refiner = Refiner(model.linkage) if how.refines and model.network.mask else None

    def stages(self, in_time: bool) -> list[str]:
        return ["network"] + ["refined"] * bool(self._refiner) + ["smoothed"] * bool(in_time and self.how.smoothing)

    def in_picture(self, picture: np.ndarray, framing: Framing) -> list[Detection]:
        seen = self._detector([framing.picture(picture)], framing.camera)[0]
        with threadpool_limits(1, "blas"):
            return self._refined(seen, framing, Identities(), 0.0)

    def in_video(
        self, reader: FrameSource, framing: Framing, frames: Sequence[int], progress: Progress = SILENT
    ) -> Found:
        found = self.before_smoothing(reader, framing, frames, Identities(), progress)
        _smooth(found, reader.index.clock, self.how.smoothing)
        return found

    def before_smoothing(
        self, reader: FrameSource, framing: Framing, frames: Sequence[int], identities: Identities, progress: Progress
    ) -> Found:
        found: Found = []
        clock = reader.index.clock
        # The network works on the next frames while these are refined.
        with closing(Ahead(self._looks(reader, framing, frames))) as batches, threadpool_limits(1, "blas"):
            for frame, seen in (pair for batch in batches for pair in batch):
                progress(len(found) / len(frames))
                found.append((frame, self._refined(seen, framing, identities, clock.time_of(frame))))
        return found

    def _looks(self, reader: FrameSource, framing: Framing, frames: Sequence[int]) -> Iterator[list[tuple[int, Seen]]]:
        to_rgb = Converter(reader.index)
        pictures = ((number, framing.picture(to_rgb(frame))) for number, frame in reader.frames(frames))
        while decoded := list(islice(pictures, self._detector.batcher.batch)):
            seen = self._detector([picture for _, picture in decoded], framing.camera)
            yield [
                (number, own)
                for (number, _), own in zip(decoded, seen, strict=True)
                if number not in reader.damaged_frames
            ]

    def _refined(self, seen: Seen, framing: Framing, identities: Identities, time: float) -> list[Detection]:
        threshold = self.model.card.threshold
        sure = identities.numbered([one for one in seen.detections if one.confidence >= threshold])
        if sure and self._refiner and seen.mask is not None:
            before = [identities.last_fit(one, time) for one in sure]
            sure = self._refiner(framing.camera, framing.aperture, seen.mask, sure, before)
        identities.remember(sure, time)
        doubtful = [one for one in seen.detections if one.confidence < threshold]
        return [replace(one, box=framing.whole_box(one.box)) for one in sure + doubtful]


def _smooth(found: Found, clock: Clock, seconds: float) -> None:
    rows = [(frame, own, place) for frame, own in found for place, one in enumerate(own) if one.instrument]
    poses = [own[place].after("refined") for _, own, place in rows]
    stack = each_smoothed(
        clock.edges[[frame for frame, _, _ in rows]],
        np.array([own[place].instrument for _, own, place in rows]),
        Pose(np.array([pose.camera_from_tip for pose in poses]), np.array([pose.angles for pose in poses])),
        seconds,
    )
    for (_, own, place), *pose in zip(rows, stack.camera_from_tip, stack.angles, strict=True):
        own[place] = replace(own[place], smoothed=Pose(*pose))
