"""The commands that make training pictures. Each imports its work when it runs."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...calibration.rendering.settings import HELPFUL, PATH_TRACED, SCALES, SWITCHES, Recipe, RenderSettings
from ...core.console import AsJson, Seed, WorkFolder, comma_list, progress_bar, say, show
from ...core.errors import UserError
from ...core.files import work_folder
from ...core.words import counted
from .options import CameraFile, CameraNumber, Instrument, OutFolder, PresetName, Rate, ResultFile, Units


def synth(
    instrument: Instrument,
    out: OutFolder,
    camera: CameraFile = None,
    backgrounds: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Videos, pictures or projects. By default, INSTRUMENT's videos."),
    ] = None,
    unrelated: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Any photographs. By default, random shapes.")
    ] = None,
    preset: PresetName = "small",
    count: Annotated[int | None, typer.Option(help="Of pictures, in place of the preset's.")] = None,
    side: Annotated[int | None, typer.Option(help="A picture's longer one, in place of the preset's.")] = None,
    samples: Annotated[int | None, typer.Option(help="Paths for each pixel, in place of the preset's.")] = None,
    instruments: Annotated[Literal["1", "1-2", "2"], typer.Option(help="In each picture.")] = "1-2",
    distance: Annotated[str | None, typer.Option(metavar="NEAREST,FURTHEST", help="Of the tip, in mm.")] = None,
    add: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="SWITCH,...", help=f"{', '.join(one for one in SWITCHES if one not in HELPFUL)}."
        ),
    ] = None,
    without: Annotated[list[str] | None, typer.Option(metavar="SWITCH,...", help=f"{', '.join(HELPFUL)}.")] = None,
    method: Annotated[Literal["path-traced", "cut-and-paste"], typer.Option()] = PATH_TRACED,  # type: ignore[assignment]
    shard: Annotated[str, typer.Option(metavar="I/N", help="Render only part I of N, counting from 0.")] = "0/1",
    camera_number: CameraNumber = None,
    units: Units = None,
    device: Annotated[Literal["auto", "cpu", "cuda"], typer.Option()] = "auto",
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Render training pictures with exact masks, boxes and poses. A stopped run resumes."""
    RenderSettings(switches=comma_list(add) + comma_list(without))  # which refuses a mistyped one
    switches = [name for name in SWITCHES if name in (*HELPFUL, *comma_list(add)) and name not in comma_list(without)]
    scale = SCALES[preset]
    side, samples, count = (
        usual if own is None else own
        for own, usual in ((side, scale.side), (samples, scale.samples), (count, scale.pictures))
    )
    settings = RenderSettings(side, samples, switches, method, instruments, _distances(distance), seed)
    from ...calibration.equipment import Equipment
    from ...calibration.poses.data_set import DataSet
    from ...calibration.rendering.synthesis import synthesise

    recipe = Recipe(Equipment(instrument, camera, camera_number, units), settings, backgrounds or (), unrelated or ())
    with progress_bar() as progress:
        made = synthesise(recipe, out, count, _shard(shard), device, progress)
    total = len(DataSet(out).numbers())
    say(f"Rendered {counted(made, 'picture')}. {out} has {total}.")
    if not (out / "backgrounds").is_dir():
        say("Its backgrounds are all unrelated. A model does better with some from your videos (--backgrounds).")
    if as_json:
        show({"rendered": made, "pictures": total}, as_json)


def export(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A calibration.toml or a calibrated project.")],
    out: OutFolder,
    result: ResultFile = None,
    rate: Rate = 5.0,
    side: Annotated[
        int | None, typer.Option(min=64, max=8192, help="A picture's longer one. By default, the video's.")
    ] = None,
    work: WorkFolder = None,
    as_json: AsJson = False,
) -> None:
    """Write a calibrated recording as a pose data set, with the tracker's poses."""
    from ...calibration.poses.tracked import export_data_set

    with work_folder(work) as cache, progress_bar() as progress:
        count = export_data_set(source, out, cache, result, rate, side, progress)
    say(f"Wrote {counted(count, 'picture')} to {out}.")
    if as_json:
        show({"pictures": count}, as_json)


def _distances(text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(word) for word in text.split(",")]
    except ValueError:
        raise UserError(f"--distance takes two numbers of millimetres, such as 40,150, not “{text}”.") from None


def _shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not parts or int(parts[1]) >= int(parts[2]):
        raise UserError(f"--shard takes a part and the number of parts, from 0/4 to 3/4 for example, not “{text}”.")
    return int(parts[1]), int(parts[2])
