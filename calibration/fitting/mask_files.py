"""The job that fits an instrument to mask files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ...core.errors import UserError
from ...core.files import check_writable, files_in, write_whole
from ...core.formats.mask_pictures import values_in
from ...core.jobs.progress import SILENT, Progress
from ...core.mask_tidying import tidied
from ...core.pictures import PICTURE_SUFFIXES, write_png
from ...core.project.video_names import free_name
from ...core.raster import pieces_of
from ..camera import Camera
from ..equipment import Equipment
from ..poses.describing import described
from .ambiguity import HIDDEN, POOR
from .fitter import Fitter
from .rims import likely_apertures


def fit_masks(
    equipment: Equipment, masks: Sequence[Path], out: Path, progress: Progress = SILENT
) -> tuple[dict[str, Any], list[str]]:
    """Writes NAME.json and NAME.png for each. Returns the results by name, and why any mask has none."""
    named: dict[str, Path] = {}
    for given in masks:
        files = files_in(given, PICTURE_SUFFIXES) if given.is_dir() else [given]
        if not files:
            raise UserError(f"There are no masks in {given}.")
        for path in files:
            path.stat()
            if path.parent.resolve() == out.resolve():
                raise UserError(f"The silhouettes would replace the masks in {out}. Name another folder.")
            named[free_name(path, named)] = path
    camera, fitter = equipment.camera(), Fitter(equipment.linkage())
    check_writable(out / "fit.json")
    results, failures = {}, []
    with threadpool_limits(1):
        for (name, path), _ in progress.named("Fitting").over(list(named.items())):
            try:
                results[name], silhouette = _fitted(fitter, camera, path)
            except UserError as error:
                failures.append(str(error) if str(path) in str(error) else f"{path}: {error}")
                continue
            write_png(out / f"{name}.png", silhouette * np.uint8(255))
            write_whole(out / f"{name}.json", json.dumps(results[name], indent=1).encode())
    return results, failures


def _fitted(fitter: Fitter, camera: Camera, path: Path) -> tuple[dict[str, Any], np.ndarray]:
    values = values_in(path)
    if values is None:
        raise UserError(f"{path} is a photograph, not a mask. Outline the instrument first, as with endolab segment.")
    mask, camera = values > 0, camera.for_video((values.shape[1], values.shape[0]))
    pieces = pieces_of(tidied(mask))
    tried = []
    for aperture in likely_apertures(mask):
        tried.append((fitter.fit(camera, pieces, aperture), aperture))
        if not {POOR, HIDDEN} & set(tried[-1][0].ambiguities):
            break
    fit, aperture = max(tried, key=lambda pair: pair[0].iou)
    silhouette = fitter.linkage.silhouette(camera, fit.pose).mask() & aperture.mask
    iou = np.count_nonzero(silhouette & mask) / np.count_nonzero(silhouette | mask)
    rivals = [described(fitter.linkage, pose) for pose in fit.rivals]
    return described(fitter.linkage, fit.pose) | {
        "iou": iou,
        "ambiguities": fit.ambiguities,
        "alternatives": rivals,
    }, silhouette
