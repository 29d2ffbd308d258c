"""A video with a true mask on every frame: two shaded graspers over a real clip. They cross, and the second leaves."""

from itertools import pairwise

import cv2
import numpy as np

from endolab.core.video.picture import Converter
from endolab.core.video.reader import VideoReader
from endolab.core.video.writer import video_writer

FRAMES = 201
_STRIPS = 28
_SHAFTS, _STEEL = ((62, 64, 72), (84, 86, 92)), (190, 186, 180)


def write_crossing(clip, out, seed):
    """Returns which instrument shows in each pixel of each frame: 0 for none, 1 or 2."""
    random, truths = np.random.default_rng(seed), []
    with VideoReader(clip) as reader:
        size, to_rgb = np.array([reader.index.width, reader.index.height]), Converter(reader.index)
        paths, order = _paths(random), random.permutation(2)
        with video_writer(out, tuple(map(int, size)), 25) as write:
            for number, frame in reader.frames(range(FRAMES)):
                picture, truth = to_rgb(frame).copy(), np.zeros(size[::-1], np.uint8)
                for which in order:
                    port, tips = paths[which]
                    layer, cover = _grasper(
                        port * size, tips[number] * size, 0.22 + 0.2 * np.sin(number / 9 + which), _SHAFTS[which], size
                    )
                    weight = cover.astype(np.float32) / 255
                    picture = cv2.blendLinear(layer, picture, weight, 1 - weight)
                    truth[cover > 127] = which + 1
                write(picture)
                truths.append(truth)
    return truths


def _paths(random):
    """Each instrument's port, outside the picture, and its tip in each frame. Both are shares of the picture."""
    moments = np.linspace(0, 1, FRAMES)
    plans = (
        ((-0.3, 1.1), (0, 0.35, 0.55, 0.8, 1), ((0.33, 0.5), (0.72, 0.25), (0.66, 0.4), (0.4, 0.3), (0.55, 0.55))),
        ((1.3, 1.0), (0, 0.3, 0.55, 0.7, 0.85), ((0.7, 0.42), (0.3, 0.38), (0.36, 0.2), (0.7, 0.55), (1.2, 0.92))),
    )
    paths = []
    for port, times, places in plans:
        places = np.array(places) + random.uniform(-0.04, 0.04, (len(times), 2))
        tips = np.column_stack([np.interp(moments, times, axis) for axis in places.T])
        tremor = 0.012 * np.sin(moments[:, None] * random.uniform(40, 70, 2))
        paths.append((port + random.uniform(-0.1, 0.1, 2), cv2.blur(tips, (1, 15)) + tremor))
    return paths


def _grasper(port, tip, opening, colour, size):
    layer, cover = np.zeros((*size[::-1], 3), np.uint8), np.zeros(size[::-1], np.uint8)
    radius, heading = 0.04 * size[1], np.arctan2(*(tip - port)[::-1])

    def towards(angle):
        return np.array([np.cos(angle), np.sin(angle)])

    def rod(start, stop, radii, colour):
        across = towards(np.arctan2(*(stop - start)[::-1]) + np.pi / 2)
        edges = np.linspace(-1, 1, _STRIPS + 1)
        for near, far in pairwise(edges):
            side = (near + far) / 2
            lit = np.array(colour) * (0.35 + 0.65 * np.sqrt(1 - side**2)) + 110 * np.exp(-(((side + 0.3) / 0.14) ** 2))
            ends = (start, radii[0], near), (stop, radii[1], near), (stop, radii[1], far), (start, radii[0], far)
            corners = np.array([end + across * extent * share for end, extent, share in ends]).round().astype(np.int32)
            cv2.fillConvexPoly(layer, corners, lit.clip(0, 255).tolist())
            cv2.fillConvexPoly(cover, corners, 255)

    hinge, collar = (tip - towards(heading) * radius * length for length in (3.6, 5.4))
    for turn in (-opening, opening):
        jaw = towards(heading + turn) * radius
        rod(hinge - 0.6 * jaw, hinge + 3.6 * jaw, (0.5 * radius, 0.28 * radius), _STEEL)
    rod(collar, hinge, (0.9 * radius, 0.8 * radius), _STEEL)
    rod(port - towards(heading) * size[1], collar, (2.1 * radius, radius), colour)
    return cv2.GaussianBlur(layer, (0, 0), 1.6), cv2.GaussianBlur(cover, (0, 0), 1.6)
