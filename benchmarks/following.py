"""Following two instruments that cross, beside two other ways to do it: python benchmarks/following.py CLIP

The methods take turns on each frame, so that a busy machine slows them alike.
"""

import argparse
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from crossing import FRAMES, write_crossing
from transformers import Sam2VideoModel, Sam2VideoProcessor

from endolab.core.labels import Recording, Region
from endolab.core.prompts import Box, Click
from endolab.core.raster import deepest, mask_of, pieces_of
from endolab.core.routes import Route
from endolab.core.video.file import VideoFile
from endolab.models.segmentation.following import followed
from endolab.models.segmentation.sam import Encoded, Sam
from endolab.models.segmentation.sight import Sight
from endolab.models.segmentation.tracker import Tracker

TINY = "facebook/sam2.1-hiera-tiny"


def endolab(video, starts):
    size = starts[0].shape[::-1]
    recording = Recording("", "crossing", FRAMES, *size, 0, Region(0, 0, *size))
    outlines = {str(place): {0: pieces_of(mask)} for place, mask in enumerate(starts)}
    for _, proposals in followed(Route(recording, video, range(FRAMES), outlines), Tracker()):
        found = {one.instrument: one.pieces for one in proposals}
        yield [mask_of(found.get(instrument, ()), size) for instrument in outlines]


def video_predictor(video, starts):
    """SAM 2.1 tiny as published, through its own processor."""
    model, processor = Sam2VideoModel.from_pretrained(TINY).eval(), Sam2VideoProcessor.from_pretrained(TINY)
    session = processor.init_video_session(dtype=torch.float32)
    processor.add_inputs_to_inference_session(session, 0, [1, 2], input_masks=list(map(torch.from_numpy, starts)))
    with video.open() as reader:
        for frame in range(FRAMES):
            given = processor(images=reader.picture(frame), return_tensors="pt")
            logits = model(session, frame=given.pixel_values[0]).pred_masks
            masks = processor.post_process_masks([logits], given.original_sizes, apply_non_overlapping_constraints=True)
            yield list(masks[0][:, 0].numpy())


def flow_and_prompts(video, starts):
    """Optical flow carries each mask on, and its box, its deepest point and the mask itself prompt SAM afresh."""
    sam, flow, size, earlier = Sam(side=512), cv2.DISOpticalFlow_create(1), starts[0].shape[::-1], None
    with video.open() as reader:
        for frame in range(FRAMES):
            sight = Sight(reader.picture(frame))
            grey = cv2.resize(cv2.cvtColor(sight.rgb, cv2.COLOR_RGB2GRAY), sight.size)
            if earlier is None:
                fields = [sight.mask_of(pieces_of(mask)) * np.float32(20) - 10 for mask in starts]
            else:
                source = flow.calc(grey, earlier, None) + np.dstack(np.indices(grey.shape, np.float32)[::-1])
                encoded = Encoded(sam, sight)
                fields = [_prompted(encoded, cv2.remap(one, source, None, 1, borderMode=1)) for one in fields]
            earlier = grey
            yield [mask_of(sight.outline(field), size) for field in fields]


def _prompted(encoded, field):
    if field.max() <= 0:
        return field
    places, point_at = np.argwhere(field > 0)[:, ::-1], encoded.sight.point_at
    prompt = Box(point_at(places.min(0)), point_at(places.max(0))), Click(point_at(deepest(field > 0)))
    return encoded.answers(prompt, field)[0][0]


def report(name, rows, seconds):
    """A row has, for each instrument: its IoU, its mask's overlap with itself and the other, and both areas."""
    ious, own, other, areas, found = np.array(rows).transpose(2, 0, 1)
    last_seen, last_found = (np.flatnonzero(one[:, 1]).max() + 1 for one in (areas, found))
    print(
        f"{name}: median IoU {np.median(ious[areas > 0]):.3f}, 5th percentile {np.percentile(ious[areas > 0], 5):.3f}, "
        f"{(other > own).sum()} swaps; the second is last in view in frame {last_seen} and last outlined in "
        f"{last_found}; {np.median(seconds):.2f} s a frame on {torch.get_num_threads()} threads"
    )


def scored(mask, own, other):
    overlap = (mask & own).sum()
    return overlap / max((mask | own).sum(), 1), overlap, (mask & other).sum(), own.sum(), mask.sum()


def main():
    methods = {one.__name__: one for one in (endolab, flow_and_prompts, video_predictor)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="real laparoscopy, of at least 201 frames")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=methods, nargs="+", default=list(methods))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "crossing.mp4"
        truths = write_crossing(arguments.clip, path, arguments.seed)
        video, starts = VideoFile.at(path, Path(folder)), [truths[0] == 1, truths[0] == 2]
        runs = {name: methods[name](video, starts) for name in arguments.only}
        rows, seconds = ({name: [] for name in runs} for _ in range(2))
        for truth in truths:
            for name, run in runs.items():
                started = time.perf_counter()
                masks = next(run, [np.zeros_like(starts[0])] * 2)
                seconds[name].append(time.perf_counter() - started)
                rows[name].append([scored(masks[one], truth == one + 1, truth == 2 - one) for one in (0, 1)])
    for name in runs:
        report(name, rows[name][1:], seconds[name][1:])


if __name__ == "__main__":
    main()
