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

from endolab.calibration.poses.scoring import summary_of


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


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
