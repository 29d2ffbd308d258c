"""Both solvers, side by side: python benchmarks/calibration.py [SCENE…]

A scene is a folder with calibration.toml and truth.json. With none, it draws recordings of several instruments.
"""

import argparse
import json
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import trimesh

from endolab.calibration.instruments.shapes import surface_of
from endolab.calibration.job_files import calibrate_mounts
from endolab.calibration.mounts import Mounts
from endolab.calibration.setup import Shape
from endolab.calibration.synthetic import FORCEPS, Plan, Truth, write_scene


def hook() -> trimesh.Trimesh:
    bend = [(0, 0, 0), (4, 0, -2), (5, 0, -8), (5, 0, -90)]
    parts = zip((0.6, 0.6, 2), bend, bend[1:], strict=False)
    return trimesh.util.concatenate([trimesh.creation.cylinder(radius, segment=ends) for radius, *ends in parts])


SHAPES = {
    "forceps": surface_of(FORCEPS),
    "rod": surface_of(Shape(diameter=4, length=100)),
    "needle": surface_of(Shape(diameter=1.6, length=100, taper_length=6)),
    "wide grasper": surface_of(Shape(diameter=5, length=100, jaw_length=14, jaw_opening=50)),
    "hook": hook(),
}


def measure(name: str, truth: Truth, solver: str = "contour") -> tuple[float, float]:
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as work:
        result = calibrate_mounts(truth.job, Path(work), solver)
    error = truth.tip_error(result.mounts)
    print(
        f"{name:32}{solver:8} error {error:6.3f} mm, "
        f"stated {result.tip_uncertainty_mm:6.3f}; {result.solve_seconds:5.2f} s "
        f"({time.perf_counter() - started:.1f} with reading); offset {result.time_offset:.4f}; rejected "
        f"{result.rejected_frames}",
        flush=True,
    )
    return error, result.solve_seconds


def truth_in(scene: Path) -> Truth:
    known = json.loads((scene / "truth.json").read_text(encoding="utf-8"))
    mounts = Mounts(np.array(known["marker_from_tip"]), np.array(known["marker_from_camera"]))
    return Truth(scene / "calibration.toml", mounts, np.array(known["camera_from_tip"]), [])


def supplied(scenes: list[Path]) -> None:
    figures = []
    for scene in scenes:
        figures.append([measure(scene.name, truth_in(scene), solver) for solver in ("contour", "ternary")])
    ours, theirs = np.median(figures, axis=0)
    print(f"In the median, {theirs[0] / ours[0]:.0f} times more accurate and {theirs[1] / ours[1]:.0f} times faster.")


def drawn(folder: Path, first_seed: int) -> None:
    errors = []
    for place, (name, surface) in enumerate(SHAPES.items()):
        plain = Plan(first_seed + 2 * place, surface, mount_error=3)
        awkward = replace(plain, seed=plain.seed + 1, mount_error=1, lag=0.12, wrong=(3, 11), lost=(8.3, 8.9))
        for title, plan in ((f"{name}, bent mount", plain), (f"{name}, lag and outliers", awkward)):
            errors.append(measure(title, write_scene(folder / title, plan))[0])
    print(f"Median error {np.median(errors):.3f} mm, worst {max(errors):.3f} mm.")
    for count in (5, 200):
        measure(f"{count} contours", write_scene(folder / str(count), Plan(first_seed, contours=count)))
    truth = write_scene(folder / "large", Plan(first_seed, size=(1920, 1080)))
    fine = SHAPES["forceps"].subdivide(iterations=6)
    fine.export(folder / "large" / "instrument.stl")
    measure(f"1080p, {len(fine.faces)} triangles", truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", type=Path, nargs="*")
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        supplied(arguments.scenes) if arguments.scenes else drawn(Path(temporary), arguments.seed)
