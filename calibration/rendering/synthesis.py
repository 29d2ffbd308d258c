"""The jobs that render a data set, and a preview of one."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from ...core.errors import UserError
from ...core.files import files_in
from ...core.jobs.job import Job
from ...core.jobs.progress import SILENT, Progress
from ...core.jobs.ranks import Rank, usable_cores
from ...core.jobs.together import run_together
from ...core.pictures import write_png
from ...core.project import is_project
from ..equipment import Equipment
from ..framing import Framing
from ..poses.data_set import DataSet, is_data_set
from .backdrops import Backdrops
from .collecting import Scenery
from .settings import MOST_PICTURES, Recipe, RenderSettings
from .studio import Studio, Subject
from .variants import CUDA, working_variant

_OWN, _UNRELATED = "backgrounds", "unrelated"
_PROCESSES_ON_A_GPU = 4
_FEWEST_FOR_A_PROCESS = 8


def synthesise(
    recipe: Recipe,
    out: Path,
    pictures: int,
    shard: tuple[int, int] = (0, 1),
    device: str = "auto",
    progress: Progress = SILENT,
) -> int:
    """Renders those of the first `pictures` that are this shard's and are not there yet. Returns how many."""
    if not 1 <= pictures <= MOST_PICTURES:
        raise UserError(f"A data set has from 1 to {MOST_PICTURES:,} pictures, not {pictures:,}.")
    progress(0, "Starting the renderer")
    variant = working_variant(device)
    data = _prepared(recipe, out, progress.part(0, 0.02, "Collecting backgrounds"))
    return _complete(data, Rank.overall().share(range(shard[0], pictures, shard[1])), variant, progress.part(0.02, 1))


def render_unseen(folder: Path, pictures: int, progress: Progress = SILENT) -> Path:
    """A data set inside that one, made the same way with the next seed."""
    data, out = DataSet(folder), folder / "unseen"
    if not is_data_set(out):
        for name in (name for name in (_OWN, _UNRELATED) if (folder / name).is_dir()):
            shutil.copytree(folder / name, out / name, dirs_exist_ok=True)
        settings = data.description["settings"] | {"seed": data.description["settings"]["seed"] + 1}
        DataSet.create(
            out,
            data.linkage,
            data.camera,
            data.aperture,
            source_camera=data.description["source_camera"],
            settings=settings,
        )
    _complete(DataSet(out), range(pictures), working_variant("auto"), progress)
    return out


def _complete(data: DataSet, numbers: Sequence[int], variant: str, progress: Progress) -> int:
    missing = sorted(set(numbers) - set(data.numbers()))
    count = min(
        usable_cores(), _PROCESSES_ON_A_GPU if variant == CUDA else 1024, -(-len(missing) // _FEWEST_FOR_A_PROCESS)
    )
    shares = [{"folder": data.folder, "numbers": missing[first::count], "variant": variant} for first in range(count)]
    run_together([Job(f"{__name__}:render", share) for share in shares], progress.named("Rendering"))
    return len(missing)


def render(folder: Path, numbers: Sequence[int], variant: str, progress: Progress = SILENT) -> None:
    """On one core, since a picture is too little work to share."""
    data = DataSet(folder)
    studio = Studio(_subject_of(data), variant)
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for number, _ in progress.over(numbers):
            data.write(number, studio.example(number))


def preview(recipe: Recipe, count: int, work: Path, progress: Progress = SILENT) -> list[np.ndarray]:
    """A few pictures in RGB, on a few of the backgrounds. Nothing is left in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=work) as temporary:
        data = _prepared(recipe, Path(temporary), progress.part(0, 0.3, "Collecting backgrounds"), 2 * count)
        studio = Studio(_subject_of(data), working_variant("auto"), usable_cores())
        return [studio.example(number).picture for number, _ in progress.part(0.4, 1, "Rendering").over(range(count))]


def _prepared(recipe: Recipe, out: Path, progress: Progress, most_backgrounds: int = 400) -> DataSet:
    linkage, camera = recipe.equipment.linkage(), recipe.equipment.camera()
    # In this order, since another process may be making the same data set.
    has_files = any(one.name[0] != "." and one.stem not in (_OWN, _UNRELATED, "instrument") for one in out.glob("*"))
    if has_files and not is_data_set(out):
        raise UserError(f"{out} is not empty. Name a new folder, or a data set to go on with.")
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=out) as work:
        own = Scenery.at(recipe.backgrounds or _own_videos(recipe.equipment), Path(work))
        unrelated = Scenery.at(recipe.unrelated, Path(work))
        shape = [np.round(part.size, 1).tolist() for part in linkage.parts], linkage.freedoms.tolist()
        made_from = json.dumps([camera.as_values(), shape, own.fingerprints, unrelated.fingerprints])
        notes = {"settings": asdict(recipe.settings), "made_from": hashlib.sha256(made_from.encode()).hexdigest()[:32]}
        if is_data_set(out):
            return _resumed(DataSet(out), notes)
        framing = Framing(camera, own.aperture(camera.frame), recipe.settings.side)
        for name, scenery, step in ((_OWN, own, progress.part(0, 0.8)), (_UNRELATED, unrelated, progress.part(0.8, 1))):
            for number, patch in enumerate(scenery.patches(2 * recipe.settings.side, step, most_backgrounds)):
                write_png(out / name / f"{number:04}.png", patch)
    return DataSet.create(out, linkage, framing.camera, framing.aperture, source_camera=camera.as_values(), **notes)


def _resumed(data: DataSet, notes: dict) -> DataSet:
    theirs = data.description.get("settings", {})
    changed = [name for name, value in notes["settings"].items() if theirs.get(name) != value]
    if changed or data.description.get("made_from") != notes["made_from"]:
        what = ", ".join(changed) or "instrument, camera or backgrounds"
        raise UserError(f"{data.folder} was begun with other settings ({what}). Use those, or name a new folder.")
    return data


def _own_videos(equipment: Equipment) -> list[Path]:
    if is_project(equipment.source):
        return [equipment.source]
    setup, folder = equipment.setup()
    return [folder / take.video for take in setup.recording]


def _subject_of(data: DataSet) -> Subject:
    backdrops = Backdrops(*(files_in(data.folder / name, (".png",)) for name in (_OWN, _UNRELATED)))
    return Subject(data.linkage, data.camera, data.aperture, backdrops, RenderSettings(**data.description["settings"]))
