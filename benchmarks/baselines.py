"""What people script today, each in a process of its own: python benchmarks/baselines.py NAME ARGUMENT…"""

import sys
from itertools import count
from pathlib import Path

SAMPLES_A_SECOND, SIZE = 5, (256, 192)


def empty_window() -> None:
    import pyqtgraph  # noqa: F401
    from PySide6.QtWidgets import QApplication, QMainWindow

    app, window = QApplication([]), QMainWindow()
    window.show()
    app.exec()


def read_packets(*videos: str) -> None:
    import av

    for video in videos:
        with av.open(video) as file:
            for _ in file.demux(video=0):
                pass


def seek_each_frame(video: str, numbers: str, out: str, reads_on: bool = False) -> None:
    import cv2

    capture, last = cv2.VideoCapture(video), None
    Path(out).mkdir()
    for number in map(int, numbers.split(",")):
        if not (reads_on and last == number - 1):
            capture.set(cv2.CAP_PROP_POS_FRAMES, number)
        cv2.imwrite(f"{out}/{number:06}.png", capture.read()[1])
        last = number


def seek_each_burst(video: str, numbers: str, out: str) -> None:
    seek_each_frame(video, numbers, out, reads_on=True)


def decode(video: str) -> None:
    """Every frame, with nothing done to it."""
    import av

    with av.open(video) as file:
        file.streams.video[0].codec_context.thread_type = "AUTO"
        for _ in file.decode(video=0):
            pass


def decode_samples(video: str) -> None:
    """Only what EndoLab's reader has to decode to reach the sampled frames."""
    from endolab.core.video.reader import VideoReader

    with VideoReader(Path(video)) as reader:
        for _ in reader.frames(reader.index.clock.sample(SAMPLES_A_SECOND)):
            pass


def plain_loop(video: str) -> None:
    import cv2
    import numpy as np
    import timm
    import torch

    network, capture, batch = timm.create_model("resnet18").eval(), cv2.VideoCapture(video), []
    stride = round(capture.get(cv2.CAP_PROP_FPS) / SAMPLES_A_SECOND)
    for number in count():
        is_read, picture = capture.read()
        if is_read and number % stride == 0:
            batch.append(cv2.cvtColor(cv2.resize(picture, SIZE), cv2.COLOR_BGR2RGB))
        if batch and (len(batch) == 16 or not is_read):
            with torch.inference_mode():
                network(torch.from_numpy(np.stack(batch)).permute(0, 3, 1, 2) / 255)
            batch = []
        if not is_read:
            return


def load_with_trimesh(path: str) -> None:
    import trimesh

    trimesh.load(path)


def load_with_numpy(path: str) -> None:
    import numpy as np

    np.genfromtxt(path, delimiter=",", skip_header=1)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
