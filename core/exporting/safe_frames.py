"""A recording's pictures as they may leave the project: the endoscope's alone, and none from outside the body."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import cv2
import numpy as np

from ..jobs.ahead import Ahead
from ..labels import Recording
from ..out_of_body import out_of_body_frames
from ..project import Project
from ..video.aperture import aperture_mask
from ..video.frame_source import FrameSource
from ..video.picture import Converter
from ..video.region import box_around, find_aperture


class SafeFrames:
    def __init__(self, project: Project, recording: Recording, reader: FrameSource) -> None:
        self._reader, self.is_withheld = reader, out_of_body_frames(project, recording)
        left, top, width, height = recording.region
        self._crop, self.size = np.s_[top : top + height, left : left + width], (width, height)
        corners = find_aperture(reader)
        found = box_around(corners)
        # A round picture leaves room for text in the region's corners. A region that somebody has widened says that
        # the picture was not found rightly, and then counts as it is.
        is_widened = (
            min(
                left - found.left,
                top - found.top,
                found.left + found.width - left - width,
                found.top + found.height - top - height,
            )
            < 0
        )
        lit = aperture_mask(corners, (recording.width, recording.height))[self._crop]
        self._lit = None if is_widened or lit.all() else np.ascontiguousarray(lit)

    def pictures(self, frames: Iterable[int]) -> Iterator[tuple[int, np.ndarray]]:
        """In RGB and rising order, without those that are withheld."""
        to_rgb, allowed = Converter(self._reader.index), [frame for frame in frames if not self.is_withheld[frame]]
        with closing(Ahead(self._reader.frames(allowed))) as decoded:
            for number, frame in decoded:
                if number in self._reader.damaged_frames:  # its stand-in may be a withheld one
                    continue
                picture = np.ascontiguousarray(to_rgb(frame)[self._crop])
                yield number, picture if self._lit is None else cv2.copyTo(picture, self._lit)
