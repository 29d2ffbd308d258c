"""Options that the commands for models share."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.console import comma_list
from .activity.settings import METHOD_TITLES

Method = Annotated[str, typer.Option(help=f"{' or '.join(METHOD_TITLES)}.")]
Unknown = Annotated[list[str] | None, typer.Option(metavar="CLASS,...", help="Withheld from the model altogether.")]
Weights = Annotated[Path | None, typer.Option(metavar="DIR", help="Pretrained weights, for use with no network.")]


def names_in(folder: Path, classes: list[str] | None, videos: list[str] | None) -> tuple[list[str], list[str]]:
    """Splits both lists at their commas, except inside one of the project's own names."""
    from ..core.project import Project

    with Project(folder) as project:
        class_names = [label.name for label in project.classes.all()]
        video_names = [recording.name for recording in project.recordings.all()]
    return comma_list(classes, class_names), comma_list(videos, video_names)
