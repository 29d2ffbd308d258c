"""Commands that use torch. Each imports it when it runs, so that --help is quick."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..core.console import (
    AsJson,
    Device,
    LaneName,
    ProjectPath,
    RaterName,
    WorkFolder,
    progress_bar,
    say,
    show,
)
from ..core.errors import UserError
from ..core.labels import Point
from ..core.prompts import Box, Click
from ..core.words import counted
from . import benchmark_cli
from .options import Float32, HowToTrain, Unknown, Weights, names_in, with_training_options
from .pose import cli as pose_cli

commands = typer.Typer()
commands.add_typer(benchmark_cli.commands, name="benchmark")
commands.add_typer(pose_cli.commands, name="pose")


@commands.command()
@with_training_options
def train(
    how: HowToTrain,
    project: ProjectPath,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="MODEL", help="By default, among the project's runs.")
    ] = None,
    unknown: Unknown = None,
    videos: Annotated[
        list[str] | None, typer.Option(metavar="NAME,...", help="By default, all that have labels.")
    ] = None,
    lane: LaneName = None,
    rater: RaterName = None,
    as_json: AsJson = False,
) -> None:
    """Train an activity model on the labelled videos. A stopped run resumes."""
    withheld, names = names_in(project, unknown, videos)
    options = replace(how.options(), unknown=withheld, videos=names, lane=lane, rater=rater)
    from .activity import training

    with progress_bar() as progress:
        trained = training.train(project, out, options, progress)
    say(*trained.summary(), f"Wrote {trained.path}.")
    if as_json:
        card = trained.card
        show(
            {
                "model": str(trained.path),
                "classes": card.classes,
                "threshold": card.threshold,
                "videos": trained.videos,
            },
            as_json,
        )


@commands.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL")],
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Files, folders, or names in the project.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR")],
    project: Annotated[
        Path | None, typer.Option(help="Use its regions and cache, and show the result in its window.")
    ] = None,
    work: WorkFolder = None,
    device: Device = "auto",
    float32: Float32 = False,
    as_json: AsJson = False,
) -> None:
    """Write DIR/NAME.csv for each video: the likeliest class, and how unfamiliar each moment is."""
    from ..core.model_card import ModelCard

    ModelCard.of_model(model)  # a wrong path is refused before torch loads
    from ..core.project.adding import names_after_adding
    from .activity import prediction

    with progress_bar() as progress:
        if project:
            names, refused = names_after_adding(project, videos, progress.part(0, 0.05))
            result = prediction.predict_in_project(model, project, names, out, device, progress.part(0.05, 1), float32)
            result.failures.extend(refused)
        else:
            result = prediction.predict_files(model, videos, out, work, device, progress, float32)
    if result.videos:
        say(f"Wrote {counted(len(result.videos), 'table')} to {out}.", *result.notes)
    if result.failures:
        raise UserError("\n".join(result.failures))
    if as_json:
        show({"tables": [str(out / f"{name}.csv") for name in result.videos]}, as_json)


@commands.command()
def segment(
    image: Annotated[Path, typer.Argument(metavar="IMAGE")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="MASK.png")],
    point: Annotated[list[str] | None, typer.Option(metavar="X,Y", help="On the instrument, in pixels.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="X,Y", help="Not on it.")] = None,
    box: Annotated[list[str] | None, typer.Option(metavar="X1,Y1,X2,Y2", help="Two corners around it.")] = None,
    weights: Weights = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Outline the instrument under the points. Each option can repeat."""
    boxes = [Box(*_points_in(text, "--box", 2)) for text in box or ()]
    inside = [Click(_points_in(text, "--point", 1)[0]) for text in point or ()]
    outside = [Click(_points_in(text, "--exclude", 1)[0], is_inside=False) for text in exclude or ()]
    if not boxes and not inside:
        raise UserError("Say what to outline, with --point X,Y or --box X1,Y1,X2,Y2.")
    from .segmentation.outlining import segment_picture

    pixels = segment_picture(image, (*boxes, *inside, *outside), out, weights, device)
    say(f"Wrote {out}, which covers {counted(pixels, 'pixel')}.")
    if as_json:
        show({"mask": str(out), "pixels": pixels}, as_json)


@commands.command()
def follow(
    project: ProjectPath,
    video: Annotated[str, typer.Argument(metavar="NAME")],
    first: Annotated[int, typer.Option("--from", metavar="FRAME", help="Where the instruments are outlined.")],
    last: Annotated[
        int | None, typer.Option("--to", metavar="FRAME", help="It may be earlier. By default, the video's last.")
    ] = None,
    weights: Weights = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Carry a frame's contours through the video, as proposals to accept in the window."""
    from ..core.project import Project
    from ..core.routes import route_of

    with Project(project) as opened, progress_bar() as progress:
        opened.store.check_writable()
        recording = opened.recordings.named(video)
        clock = opened.recordings.clock(recording)
        end = clock.frames - 1 if last is None else clock.frame_numbered(last)
        route = route_of(opened, recording, clock.frame_numbered(first), end)
        from .segmentation.following import follow_in_project

        proposals = follow_in_project(opened, route, weights, device, progress)
        names = {one.id: one.name for one in opened.contours.instruments(recording.id)}
    stops = [
        {"instrument": names[one.instrument], "frame": clock.number_of(one.frame), "why": one.doubt}
        for one in proposals
        if one.doubt
    ]
    count = len(proposals) - len(stops)
    say(
        f"Stored {counted(count, 'proposal')}.",
        *("{instrument} {why} at frame {frame}.".format(**one) for one in stops),
    )
    if as_json:
        show({"proposals": count, "stops": stops}, as_json)


def _points_in(text: str, option: str, count: int) -> list[Point]:
    try:
        numbers = [float(word) for word in text.strip("()[] ").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != 2 * count or not all(map(math.isfinite, numbers)):
        raise UserError(f"{option} takes {2 * count} numbers of pixels with commas between them, not “{text}”.")
    return list(zip(numbers[::2], numbers[1::2], strict=True))
