"""Two rods over tissue. The dark one sweeps across the light one, and leaves the picture."""

import cv2
import numpy as np

from endolab.core.raster import mask_of, pieces_of
from endolab.core.synthetic import mucosa
from endolab.core.video.writer import video_writer

SIZE = (480, 320)
_DARK_TIPS = (330, 290, 250, 210, 190, 230, 280, 330, 380, 430, 465, 560, 560, 560)
FRAMES, GONE_FROM = len(_DARK_TIPS), 11


def iou(one, other):
    return (one & other).sum() / (one | other).sum()


def truths(frame):
    def rod(start, stop):
        return cv2.line(np.zeros(SIZE[::-1], np.uint8), start, stop, 1, 30) > 0

    dark = rod((600, 290), (_DARK_TIPS[frame], 130))
    return rod((-20, 300), (270, 90 + 3 * frame)) & ~dark, dark


def overlap(pieces, frame, which):
    return iou(mask_of(pieces, SIZE), truths(frame)[which])


def write_rods(path):
    tissue = mucosa(np.random.default_rng(0)).astype(np.uint8)
    with video_writer(path, SIZE, 10) as write:
        for frame in range(FRAMES):
            picture, (light, dark) = tissue[frame : frame + SIZE[1], : SIZE[0]].copy(), truths(frame)
            picture[light], picture[dark] = (205, 210, 215), (45, 50, 60)
            write(picture)
    return path


def outline_both(project, frame):
    [recording] = project.recordings.all()
    instruments = [project.contours.add_instrument(recording.id, name).id for name in ("Light", "Dark")]
    for instrument, mask in zip(instruments, truths(frame), strict=True):
        project.contours.add(instrument, frame, pieces_of(mask))
    return recording, *instruments
