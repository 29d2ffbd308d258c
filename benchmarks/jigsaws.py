"""Runs the whole job on one JIGSAWS task by commands, and times each: python benchmarks/jigsaws.py DATA/Knot_Tying

It trains on repetitions 2 to 5 with the paper's unknown gestures withheld, and predicts repetition 1.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

UNKNOWN = {"Knot_Tying": "G13,G14", "Suturing": "G4,G5,G9,G10", "Needle_Passing": "G2,G8,G11"}


def timed(title: str, *arguments: object) -> None:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "endolab", *map(str, arguments)], check=True)
    print(f"[{title}: {time.perf_counter() - started:.1f} s]", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, help="the folder that holds video/ and transcriptions/")
    task = parser.parse_args().task.resolve()
    videos = sorted((task / "video").glob("*_capture1.avi"))
    tested = [video for video in videos if video.stem.endswith("1_capture1")]
    learned = ",".join(video.stem for video in videos if video not in tested)
    with tempfile.TemporaryDirectory() as temporary:
        project, model, tables = (Path(temporary) / name for name in ("study.endolab", "model", "predictions"))
        timed("new", "new", project)
        timed("add", "add", project, *videos)
        timed("import", "import", project, task / "transcriptions")
        for method, features in (("temporal", "computed"), ("temporal", "cached")):
            choice = "--method", method, "--unknown", UNKNOWN[task.name], "--videos", learned
            timed(f"train {method}, features {features}", "train", project, "-o", model, *choice)
            timed("predict", "predict", model, *tested, "-o", tables, "--project", project)
            timed("score", "score", project, tables)


if __name__ == "__main__":
    main()
