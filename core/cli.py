"""Commands that need neither torch nor a display. Each imports its work when it runs, so that --help is quick."""

import re
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from .console import (
    AsJson,
    Codes,
    DryRun,
    LaneName,
    ProjectPath,
    RaterName,
    WorkFolder,
    comma_list,
    progress_bar,
    say,
    show,
)
from .errors import UserError
from .files import work_folder
from .words import counted, listed

commands = typer.Typer()
_FORMATS_HELP = (
    "segments, xlsx, boris, boris-events, elan, label-studio, cholec80, cholec80-1fps or jigsaws; "
    "coco, coco-rle, labelme, cvat, masks, class-masks or instance-masks; clips, frames or video."
)


@commands.command()
def new(
    project: ProjectPath,
    template: Annotated[
        str | None,
        typer.Option(help="dreams, cholec80, jigsaws-suturing, jigsaws-knot-tying, jigsaws-needle-passing or empty."),
    ] = None,
    rater: Annotated[str | None, typer.Option(help="Who new labels belong to. By default, your login name.")] = None,
) -> None:
    """Create a project."""
    from .project import Project

    with Project.create(project, template, rater) as created:
        say(f"Created {project} with {counted(len(created.classes.trainable()), 'class')}.")


@commands.command()
def add(
    project: ProjectPath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...")],
    join: Annotated[bool, typer.Option("--join", help="They are parts of one recording, in this order.")] = False,
    rate: Annotated[float, typer.Option(help="For numbered pictures: how many of their numbers make a second.")] = 1,
) -> None:
    """Add videos, every video in a folder, or a folder of numbered pictures. They stay where they are."""
    from .project.adding import add_videos

    with progress_bar() as progress:
        added = add_videos(project, paths, progress, join, rate)
    if added.recordings:
        names = listed([recording.name for recording in added.recordings])
        known = f" ({added.already_there} already in the project)" if added.already_there else ""
        say(f"Added {counted(len(added.recordings), 'video')}{known}: {names}.", *added.notes)
    if not added.recordings or any(path in paths for path in added.refused):
        raise UserError("\n".join(added.refused.values()))
    say(*(f"Left out: {message}" for message in added.refused.values()))


@commands.command()
def locate(project: ProjectPath, folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Find moved videos again, anywhere in that folder."""
    from .project.relocating import locate_videos

    with progress_bar() as progress:
        located = locate_videos(project, folder, progress)
    if located.missing and not located.found:
        raise UserError(located.summary())
    say(located.summary())


@commands.command("import")
def import_(
    project: ProjectPath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Label files, or folders of them.")],
    video: Annotated[str | None, typer.Option(help="By default, the one that the file or its name gives.")] = None,
    rater: Annotated[str | None, typer.Option(help="By default, the file's, or else the project's.")] = None,
    lane: Annotated[str | None, typer.Option(help="By default, the file's, or else the first.")] = None,
    format_name: Annotated[str | None, typer.Option("--format", help="By default, found from the content.")] = None,
    units: Annotated[
        Literal["frames", "seconds"] | None, typer.Option(help="What plain Start and End columns count.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let labels made by hand give way.")] = False,
    predictions: Annotated[
        bool, typer.Option("--predictions", help="They are a model's predictions, to review. No label changes.")
    ] = False,
    observation: Annotated[str | None, typer.Option(help="Only this one of a BORIS file's.")] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Read activities or contours, as one step that can be undone, or predictions made elsewhere."""
    from .importing import ImportOptions, import_labels
    from .importing.predictions import import_predictions

    options = ImportOptions(video, rater, lane, format_name, units, replace, dry_run, observation)
    with progress_bar() as progress:
        report = (import_predictions if predictions else import_labels)(project, paths, options, progress)
    say(*report.summary(), *(["Nothing was changed."] if dry_run else []))
    if as_json:
        show(asdict(report), as_json)


@commands.command()
def export(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(metavar="OUT")],
    format_name: Annotated[str, typer.Option("--format", help=_FORMATS_HELP)] = "segments",
    video: Annotated[str | None, typer.Option(help="Only this video.")] = None,
    rater: RaterName = None,
    lane: Annotated[str | None, typer.Option(help="Only this lane.")] = None,
    codes: Codes = False,
    pictures: Annotated[
        bool, typer.Option("--pictures", help="With contours, their frames too, both cropped.")
    ] = False,
    per_second: Annotated[float, typer.Option(help="For the format frames: how many to take.")] = 1,
) -> None:
    """Write activities, contours, clips, frames by class, or video with its labels."""
    from .exporting import ExportOptions, export_labels

    with progress_bar() as progress:
        options = ExportOptions(lane, codes, pictures, per_second)
        exported = export_labels(project, out, format_name, video, rater, progress, options)
    say(exported.summary())


@commands.command()
def undo(project: ProjectPath, redo: Annotated[bool, typer.Option("--redo", help="Redo instead.")] = False) -> None:
    """Undo the last edit, such as an import."""
    from .project import Project

    with Project(project) as opened:
        say(f"Redid: {opened.store.redo().description}" if redo else f"Undid: {opened.store.undo().description}")


@commands.command()
def cache(
    project: ProjectPath,
    limit: Annotated[float | None, typer.Option(metavar="GB", help="Keep it under this from now on.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Empty it. That loses nothing but time.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the size of the project's cache, limit it, or empty it."""
    from .project import Project
    from .project.caching import tend_cache

    if limit is not None:
        with Project(project) as opened:
            opened.limit_cache(limit)
    show(tend_cache(project, limit is not None, clear), as_json)


@commands.command()
def log() -> None:
    """Print the log, for a bug report. It names no video, project, class or person."""
    from .log import bug_report

    print(bug_report())


@commands.command()
def frames(
    video: Annotated[Path, typer.Argument(metavar="VIDEO")],
    at: Annotated[list[str], typer.Option(metavar="N,N,...", help="Frame numbers, from 0.")],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="DIR")],
    work: WorkFolder = None,
) -> None:
    """Write frames, as displayed, to DIR/000123.png."""
    from .video.file import VideoFile
    from .video.stills import write_frames

    words = comma_list(at)
    if not words or not all(re.fullmatch(r"-?[0-9]{1,12}", word) for word in words):
        raise UserError(f"--at takes frame numbers such as 0,25,300, not “{','.join(at)}”.")
    numbers = set(map(int, words))
    with (
        work_folder(work) as cache,
        progress_bar() as progress,
        VideoFile.at(video, cache).open(progress.part(0, 0.5, "Reading")) as reader,
    ):
        write_frames(reader, numbers, out, progress.part(0.5, 1))
    say(f"Wrote {counted(len(numbers), 'frame')} to {out}.", *filter(None, [reader.index.damage]))
    if reader.damaged_frames:
        damaged = listed([str(number) for number in sorted(reader.damaged_frames)])
        say(f"These frames are damaged and may show the wrong picture: {damaged}.")


@commands.command()
def score(
    project: ProjectPath,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where `predict` wrote its tables.")],
    unknown: Annotated[
        list[str] | None,
        typer.Option(metavar="CLASS,...", help="For tables made elsewhere: what the model never learned."),
    ] = None,
    lane: LaneName = None,
    rater: RaterName = None,
    as_json: AsJson = False,
) -> None:
    """Score predictions against the project's labels: accuracy, AUROC and OSCR, in percent."""
    from . import scoring
    from .project import Project

    with Project(project) as opened:
        predictions, notes = scoring.predictions_in(opened, folder)
        result = asdict(scoring.score(opened, predictions, comma_list(unknown), lane, rater))
    say(*notes)
    if result["trained_on"]:
        say(f"The model was trained on {listed(result['trained_on'])}, so these figures flatter it.")
    if not result["unknown_frames"]:
        say("No frame is of an unknown class, so there is no AUROC or OSCR.")
    show(result.pop("figures") | result.pop("segments") | result, as_json)


@commands.command()
def review(
    project: ProjectPath,
    most: Annotated[int, typer.Option(min=1, max=1000, help="How many stretches to list.")] = 20,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="VIDEO", help="First accept its predictions where it is unlabelled.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the most doubtful stretches in the latest predictions."""
    from .project import Project
    from .review import Review, decisions, stretches

    with Project(project) as opened:
        latest = Review.of_latest(opened)
        with opened.store.edit("Accept predictions") if accept else nullcontext():
            frames = sum(decisions.accept_video(latest, opened.recordings.named(name)) for name in accept or ())
        say(*([f"Labelled {counted(frames, 'frame')} from the predictions."] if accept else []))
        latest = Review(opened, latest.source)  # accepting may have made classes
        queue = stretches.queue(latest)
        rows = [
            {"name": one.recording.name, "start": one.start, "stop": one.stop, "why": stretches.describe(latest, one)}
            for one in queue.stretches[:most]
        ]
    say(*latest.problems)
    show({"model": latest.card.title, "total": queue.total, "stretches": rows}, as_json)
