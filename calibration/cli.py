"""The calibrate commands, and `info`, which knows their files too. Each imports its work when it runs."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..core.console import AsJson, WorkFolder, progress_bar, say, show
from ..core.errors import UserError
from ..core.files import work_folder

commands = typer.Typer()
calibrate = typer.Typer(
    help="Calibrate tracker mounts, a camera, or a tip.", no_args_is_help=True, rich_markup_mode=None
)
commands.add_typer(calibrate, name="calibrate")

Source = Annotated[Path, typer.Argument(metavar="PATH")]
BoardText = Annotated[
    str, typer.Option("--board", help="chessboard:14x10:3 (inner corners, square in mm) or charuco:19x26:5:4:4X4_250.")
]
Units = Annotated[
    Literal["mm", "cm", "m", "in"] | None, typer.Option(help="Of a log that does not state them. Matrices are in mm.")
]
Quaternion = Annotated[Literal["wxyz", "xyzw"] | None, typer.Option(help="The order, in a log that does not state it.")]
Direction = Annotated[
    Literal["world_from_marker", "marker_from_world"], typer.Option(help="Of a table's or a matrix's poses.")
]
Rate = Annotated[float | None, typer.Option(min=1e-3, help="Samples a second, for a log with no times.")]


@commands.command()
def info(
    path: Source,
    units: Units = None,
    quaternion: Quaternion = None,
    direction: Direction = "world_from_marker",
    rate: Rate = None,
    as_json: AsJson = False,
) -> None:
    """Describe a project, or any file that EndoLab reads."""
    from .describing import describe
    from .trackers.log import Conventions

    with progress_bar() as progress:
        description = describe(path, Conventions(units, quaternion, direction, rate), progress)
    show(description, as_json)
    if as_json and description.get("problem"):
        say(description["problem"])


@calibrate.command()
def mounts(
    job: Annotated[Path, typer.Argument(metavar="calibration.toml")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="RESULT.json")],
    solver: Annotated[
        Literal["contour", "ternary", "none"],
        typer.Option(help="ternary is the paper's. none checks the job's own values."),
    ] = "contour",
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a report with pictures.")] = None,
    transforms: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the mounts for 3D Slicer and PLUS.")
    ] = None,
    work: WorkFolder = None,
    as_json: AsJson = False,
) -> None:
    """Correct both markers' mounts from contours of the instrument."""
    from ..core.outputs import check_output
    from .job_files import calibrate_mounts
    from .transform_files import write_transforms

    if out.suffix.lower() == ".toml":
        raise UserError(f"Will not write the result to {out}, which is named like a job. Name a .json file.")
    check_output(out)
    with work_folder(work) as cache, progress_bar() as progress:
        result = calibrate_mounts(job, cache, solver, report, progress)
    result.write(out)
    if transforms:
        write_transforms(transforms, result.mounts)
    say(*(f"Warning: {line}" for line in result.warnings), *result.summary())
    if as_json:
        show(result.model_dump(), as_json)


@calibrate.command()
def camera(
    path: Source,
    board: BoardText,
    out: Annotated[Path, typer.Option("--out", "-o", metavar="CAMERA.yaml")],
    model: Literal["radial", "rational", "fisheye"] = "radial",
    as_json: AsJson = False,
) -> None:
    """Find intrinsics from a video or a folder of pictures of a board."""
    from .boards.intrinsics import calibrate_camera

    with progress_bar() as progress:
        found = calibrate_camera(path, board, out, model, progress)
    say(*found.summary())
    if as_json:
        lens = {"camera_matrix": found.camera.matrix.tolist(), "distortion": found.camera.distortion.tolist()}
        show(
            lens | {"error": found.error, "coverage": found.coverage, "views": list(map(asdict, found.views))}, as_json
        )


@calibrate.command()
def pivot(
    path: Source,
    tool: Annotated[str | None, typer.Option(help="The marker's name, in a log of several.")] = None,
    units: Units = None,
    quaternion: Quaternion = None,
    direction: Direction = "world_from_marker",
    as_json: AsJson = False,
) -> None:
    """Find the tip's place on its marker from a pivoting motion."""
    from .pivot import pivot_in
    from .trackers.log import Conventions

    show(asdict(pivot_in([path], tool, Conventions(units, quaternion, direction))), as_json)


@calibrate.command()
def board(
    path: Source,
    board: BoardText,
    endoscope: Annotated[str | None, typer.Option(metavar="TOOL", help="The endoscope's marker in the log.")] = None,
    board_tool: Annotated[
        str | None, typer.Option(metavar="TOOL", help="The board's marker. Without it, the board lay still.")
    ] = None,
    tracker: Annotated[
        list[Path] | None, typer.Option(help="The log. By default, 4×4 matrices among the pictures.")
    ] = None,
    camera: Annotated[Path | None, typer.Option(help="Intrinsics. By default, from the same pictures.")] = None,
    camera_number: Annotated[int | None, typer.Option(help="In a file of several cameras, from 0.")] = None,
    time_offset: float = 0.0,
    units: Units = None,
    quaternion: Quaternion = None,
    direction: Direction = "world_from_marker",
    rate: Rate = None,
    out: Annotated[Path | None, typer.Option("--out", "-o", metavar="RESULT.json")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the endoscope's mount from a video or pictures of a tracked board."""
    from ..core.files import write_whole
    from ..core.outputs import check_output
    from .boards.mount import BoardJob, calibrate_board
    from .trackers.log import Conventions

    if out:
        check_output(out)
    if not tracker and not path.is_dir():
        raise UserError(f"Name the tracker's log for {path} with --tracker.")
    job = BoardJob(
        path,
        board,
        tracker or [path],
        endoscope,
        board_tool,
        camera,
        camera_number,
        Conventions(units, quaternion, direction, rate),
        time_offset,
    )
    with progress_bar() as progress:
        found = asdict(calibrate_board(job, progress))
    if out:
        write_whole(out, json.dumps(found, indent=1).encode())
    show(found, as_json)
