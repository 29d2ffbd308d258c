"""IoU after each of three scripted clicks on real frames: python benchmarks/outlining.py DATA

DATA holds dvrk-needle-driver and cholec-contours. Each click goes to the deepest point of the largest error.
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from endolab.core.labels import Piece
from endolab.core.pictures import read_picture
from endolab.core.prompts import Click
from endolab.core.raster import depths, mask_of
from endolab.models.segmentation.sam import Encoded, Sam
from endolab.models.segmentation.sight import Sight

CLICKS = 3


def needle_driver(data):
    for frame in sorted((data / "dvrk-needle-driver").glob("*/frames/*")):
        yield frame, [read_picture(frame.parents[1] / "masks" / f"{frame.stem}.png", cv2.IMREAD_GRAYSCALE) > 127]


def cholec(data):
    for path in sorted((data / "cholec-contours" / "labelme").glob("*.json")):
        labelled, instruments = json.loads(path.read_bytes()), defaultdict(list)
        for shape in labelled["shapes"]:
            instruments[shape["label"], shape["group_id"]].append(Piece(tuple(map(tuple, shape["points"]))))
        size = int(labelled["imageWidth"]), int(labelled["imageHeight"])
        yield path.parents[1] / "frames" / f"{path.stem}.png", [mask_of(one, size) for one in instruments.values()]


def next_click(truth, mask, random=None):
    """With a generator, anywhere in the inner part of the largest error, as a hand would put it."""
    depth = np.array([depths(truth & ~mask), depths(mask & ~truth)])
    places = np.argwhere(depth >= depth.max() * (0.4 if random else 1))
    side, y, x = random.choice(places) if random else places[0]
    return Click((float(x), float(y)), is_inside=bool(side == 0))


def clicked(encoded, truth, random=None):
    """For each click: the contour's IoU, its points, and the seconds that it took."""
    prompt, mask = (), np.zeros_like(truth)
    for _ in range(CLICKS):
        prompt += (next_click(truth, mask, random),)
        started = time.perf_counter()
        pieces = encoded.outline(prompt)
        seconds, mask = time.perf_counter() - started, mask_of(pieces, truth.shape[::-1])
        yield (mask & truth).sum() / (mask | truth).sum(), sum(len(piece.outline) for piece in pieces), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, sam = parser.parse_args().data, Sam()
    for frames in (needle_driver, cholec):
        exact, loose, encoding, random = [], [], [], np.random.default_rng(0)
        for path, truths in frames(data):
            started = time.perf_counter()
            encoded = Encoded(sam, Sight(cv2.cvtColor(read_picture(path), cv2.COLOR_BGR2RGB)))
            encoding.append(time.perf_counter() - started)
            exact += [list(clicked(encoded, truth)) for truth in truths]
            loose += [list(clicked(encoded, truth, random)) for truth in truths for _ in range(3)]
        ious, points, seconds = np.array(exact).transpose(2, 0, 1)
        print(
            f"{frames.__name__}, {len(exact)} instruments: IoU {ious.mean(0).round(3)}, with loose clicks "
            f"{np.mean(loose, axis=0)[:, 0].round(3)}; {np.median(points):.0f} points, "
            f"a click {1000 * np.median(seconds):.0f} ms, encoding {np.median(encoding):.1f} s"
        )


if __name__ == "__main__":
    main()
