"""Commands on a study as a whole. Each imports its work when it runs, so that --help is quick."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..console import AsJson, Codes, DryRun, LaneName, ProjectPath, RaterName, comma_list, progress_bar, say, show
from ..errors import UserError
from ..words import counted

commands = typer.Typer()


@commands.command("hand-out")
def hand_out(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(metavar="COPY", help="A new folder.")],
    rater: Annotated[str, typer.Option(help="Who will label in it.")],
    blind: Annotated[bool, typer.Option(help="Whether to leave the others' labels out of it.")] = True,
) -> None:
    """Make a copy for a colleague to label in. The videos go separately."""
    from . import handing_out

    with progress_bar() as progress:
        handing_out.hand_out(project, out, rater, blind, progress)
    say(f"Wrote {out} for {rater}{', blind to the others' if blind else ''}. Take it back with `endolab merge`.")


@commands.command()
def merge(
    project: ProjectPath,
    copy: Annotated[Path, typer.Argument(metavar="COPY")],
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Take in what was done in a copy, as one step that can be undone."""
    from .merging import merge_copy

    with progress_bar() as progress:
        merged = merge_copy(project, copy, dry_run, progress)
    say(*merged.summary(), *["Nothing was changed."] * dry_run)
    if as_json:
        show(asdict(merged), as_json)


@commands.command()
def agreement(
    project: ProjectPath,
    lane: LaneName = None,
    video: Annotated[str | None, typer.Option(help="Only this video.")] = None,
    as_json: AsJson = False,
) -> None:
    """Kappa, agreement for each class, boundary differences and Dice between the raters."""
    from .agreement import agreement_of

    with progress_bar() as progress:
        found = agreement_of(project, lane, video, progress)
    if not found.pairs:
        raise UserError(f"No video has been labelled by two raters in the lane “{found.lane}”, or outlined by two.")
    show(asdict(found), as_json)


@commands.command()
def summary(project: ProjectPath, lane: LaneName = None, rater: RaterName = None, as_json: AsJson = False) -> None:
    """Each video's progress, the time for each activity, and the transitions between them."""
    from ..project import Project
    from .overview import overview_of

    with Project(project) as opened, progress_bar() as progress:
        overview = overview_of(project, lane, opened.rater_named(rater), progress)
    names = [label.name for label in overview.classes]
    transitions = [
        {"name": f"{names[before]} → {names[after]}", "count": len(places)}
        for (before, after), places in sorted(overview.transitions().items())
    ]
    videos = [{"name": one.recording.name, "labelled_percent": one.percent_labelled} for one in overview.courses]
    activities = list(map(asdict, overview.activities()))
    show({"lane": overview.lane, "videos": videos, "activities": activities, "transitions": transitions}, as_json)


@commands.command()
def figure(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="An .svg, .pdf or .png file.")],
    videos: Annotated[
        list[str] | None, typer.Option(metavar="NAME,...", help="By default, all that have labels.")
    ] = None,
    lane: LaneName = None,
    rater: RaterName = None,
    predictions: Annotated[bool, typer.Option("--predictions", help="Add each video's latest prediction.")] = False,
    codes: Codes = False,
) -> None:
    """Draw the videos' ribbons, one under another."""
    from .figure import write_figure

    with progress_bar() as progress:
        count = write_figure(project, out, comma_list(videos), lane, rater, predictions, codes, progress)
    say(f"Drew {counted(count, 'video')} in {out}.")


@commands.command()
def history(
    project: ProjectPath,
    most: Annotated[int, typer.Option(min=1, max=10**6, help="How many edits to list.")] = 30,
    rater: RaterName = None,
    as_json: AsJson = False,
) -> None:
    """List who changed what and when, newest first."""
    from ..project import Project
    from .history import history_of

    with Project(project) as opened:
        edits = [
            {
                "name": one.description,
                "time": one.time.isoformat(" ", "seconds"),
                "rater": one.rater,
                "video": one.recording.name if one.recording else "",
                "changes": one.changes,
            }
            for one in history_of(opened, most, rater and opened.rater_called(rater))
        ]
    show({"edits": edits}, as_json)


@commands.command()
def snapshots(
    project: ProjectPath,
    restore: Annotated[str | None, typer.Option(metavar="NAME", help="Go back to that one. Undo reverts it.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the automatic snapshots, or restore one."""
    from ..project import Project
    from ..project import snapshots as stored

    with Project(project) as opened:
        found = {one.path.stem: one.path for one in stored.snapshots_of(opened.folder)}
    if restore is not None:
        if restore not in found:
            raise UserError(f"There is no snapshot “{restore}”. There are: {', '.join(found) or 'none'}.")
        with progress_bar() as progress:
            changed = stored.restore(project, found[restore], progress)
        say(f"Restored it, which changed {counted(changed, 'record')}.")
    show({"snapshots": list(found)}, as_json)


@commands.command()
def recover(
    project: ProjectPath,
    snapshot: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, the last sound one.")] = None,
) -> None:
    """Put a snapshot in the place of a damaged project's database. The damaged file is kept."""
    from ..project import recovery

    say(recovery.recover(project, snapshot))
