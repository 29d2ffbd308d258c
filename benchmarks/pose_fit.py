"""Fits real and drawn masks with no starting pose: python benchmarks/pose_fit.py DATA

DATA has an instrument's URDF, camera.yaml, and masks in folders called masks.
"""

import sys
import time
from pathlib import Path

import numpy as np

from endolab.calibration.equipment import Equipment
from endolab.calibration.fitting.fitter import Fitter
from endolab.calibration.poses.scoring import errors_between
from endolab.calibration.rendering.placing import place, usual_distances
from endolab.calibration.views import Aperture
from endolab.core.formats.mask_pictures import values_in
from endolab.core.raster import pieces_of

DRAWN_SEEDS = range(1000, 1060)


def main(data: Path) -> None:
    equipment = Equipment(next(data.glob("*.urdf")), data / "camera.yaml")
    camera, linkage = equipment.camera(), equipment.linkage()
    fitter, whole = Fitter(linkage), Aperture.whole(camera.frame)

    def fitted(title, masks):
        fits, seconds = [], []
        for mask in masks:
            start = time.perf_counter()
            fits.append(fitter.fit(camera, pieces_of(mask), whole))
            seconds.append(time.perf_counter() - start)
        ious = [fit.iou for fit in fits]
        print(f"{len(fits)} {title}: IoU {np.median(ious):.3f} in the median, {min(ious):.3f} at least")
        print(f"  {np.median(seconds):.2f} s in the median, {max(seconds):.2f} s at most")
        return fits

    fitted("real masks", [values_in(path) > 0 for path in sorted(data.glob("*/masks/*.png"))])
    distances = usual_distances(linkage, camera)
    drawn = [place(linkage, camera, whole, distances, 1, np.random.default_rng(seed)) for seed in DRAWN_SEEDS]
    fits = fitted("drawn masks", [masks[0] for _, masks in drawn])
    errors = np.array([errors_between(fit.pose, poses[0]) for fit, (poses, _) in zip(fits, drawn, strict=True)])
    print("  {:.2f} mm and {:.2f}° in the median".format(*np.median(errors, axis=0)))
    print("  more than 5 mm off:", [fits[place].ambiguities for place in np.flatnonzero(errors[:, 0] > 5)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
