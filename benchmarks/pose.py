"""The small preset from end to end: python benchmarks/pose.py DATA WORK [BACKGROUNDS…]

DATA has an instrument's URDF, camera.yaml, and real pictures in folders called frames beside folders called masks.
Every other real frame gives backgrounds and contours to fine-tune on, and the rest are only scored.
What WORK holds already is not made again.
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import cv2

from endolab.calibration.camera_files import read_camera, write_camera
from endolab.calibration.framing import Framing
from endolab.calibration.poses.scoring import summary_of
from endolab.calibration.views import Aperture
from endolab.core.video.writer import video_writer


def endolab(*arguments: object) -> str:
    command = [sys.executable, "-m", "endolab", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def make(out: Path, *arguments: object) -> None:
    if not out.exists():
        start = time.perf_counter()
        endolab("pose", *arguments, "-o", out)
        print(f"{out.name}: {(time.perf_counter() - start) / 60:.1f} minutes", flush=True)


def project_of(folder: Path, frames: list[Path]) -> Path:
    project = folder.with_suffix(".endolab")
    if not project.exists():
        for kind in ("frames", "masks"):
            (folder / kind).mkdir(parents=True)
        for number, frame in enumerate(frames):
            shutil.copy(frame, folder / "frames" / f"{number:06}{frame.suffix}")
            shutil.copy(frame.parents[1] / "masks" / f"{frame.stem}.png", folder / "masks" / f"{number:06}.png")
        endolab("new", project)
        endolab("add", project, folder / "frames")
        endolab("import", project, folder / "masks", "--video", "frames")
    return project


def main(data: Path, work: Path, *backgrounds: Path) -> None:
    frames = sorted(data.glob("*/frames/*.*"))
    tune, held = project_of(work / "tune", frames[::2]), project_of(work / "held", frames[1::2])
    every = project_of(work / "every", frames)
    scenery = [word for path in (tune, *backgrounds) for word in ("--backgrounds", path)]
    synth = ["synth", next(data.glob("*.urdf")), "--camera", data / "camera.yaml", *scenery]
    small, tuned = work / "small.endomodel", work / "tuned.endomodel"
    make(work / "train", *synth)
    make(small, "train", work / "train", "--work", work / "work")
    make(tuned, "train", work / "train", "--from", small, "--project", tune)
    make(work / "unseen", *synth, "--count", 400, "--seed", 2)
    for model, truth in ((small, work / "unseen"), (small, every), (small, held), (tuned, held)):
        scores = json.loads(endolab("pose", "evaluate", model, truth, "--json"))
        print(f"{model.stem} on {truth.stem}:", *summary_of(scores), f"False: {scores['false_detections']}", sep="\n  ")
    for size in (None, (1440, 1080)):
        time_video(small, frames, work, size)


def time_video(model: Path, frames: list[Path], work: Path, size: tuple[int, int] | None) -> None:
    """Each real frame is held for a second and a half, so the instrument jumps more often than in a real video."""
    camera, video = read_camera(frames[0].parents[2] / "camera.yaml"), work / "held-frames.mp4"
    pictures = [cv2.resize(cv2.imread(str(frame)), size or camera.frame)[..., ::-1] for frame in frames]
    with video_writer(video, size or camera.frame, 30) as write:
        for number in range(45 * len(frames)):
            write(pictures[number // 45])
    write_camera(
        work / "camera.yaml", Framing(camera, Aperture.whole(camera.frame), max(size or camera.frame)).camera, 0
    )
    start = time.perf_counter()
    endolab("pose", "predict", model, video, "--camera", work / "camera.yaml", "-o", work / "poses")
    print(f"{1.5 * len(frames):.0f} s of video at {size or camera.frame}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
