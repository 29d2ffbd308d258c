"""What all commands share: common options, progress bars, and printing."""

import json
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from .jobs.progress import Progress, Report
from .jobs.ranks import Rank

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
WorkFolder = Annotated[
    Path | None, typer.Option("--work", metavar="DIR", help="Keep the cache here, for the next run.")
]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32)]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would happen, and change nothing.")]
Codes = Annotated[bool, typer.Option("--codes", help="Put codes in place of the videos' names.")]
LaneName = Annotated[str | None, typer.Option("--lane", help="By default, the first lane that has labels.")]
RaterName = Annotated[str | None, typer.Option("--rater", help="Use only this rater's labels.")]


def say(*lines: str) -> None:
    for line in lines if Rank.overall().leads else ():
        print(line, file=sys.stderr)


def comma_list(values: list[str] | None, whole_names: Collection[str] = ()) -> list[str]:
    """An option that may repeat, and may list several names with commas. A name with a comma in it goes alone."""
    parts = (part for value in values or () for part in ([value] if value in whole_names else value.split(",")))
    return [part.strip() for part in parts if part.strip()]


@contextmanager
def progress_bar() -> Iterator[Progress]:
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    is_shown = console.is_terminal and Rank.overall().leads
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=console, transient=True, disable=not is_shown) as bar:
        task = bar.add_task("", total=1)

        def show(report: Report) -> None:
            bar.update(task, completed=report.fraction, description=report.activity)

        yield Progress(show)


def show(result: Mapping[str, Any], as_json: bool) -> None:
    if not Rank.overall().leads:
        return
    if as_json:
        print(json.dumps(result))
        return
    for key, value in result.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            print(f"{key}:")
            for item in value:
                print(f"  {item['name']}: {_plain({name: part for name, part in item.items() if name != 'name'})}")
        elif text := _plain(value):
            print(f"{key.replace('_', ' ')}: {text}")


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key.replace('_', ' ')} {_plain(part)}" for key, part in value.items() if part != "")
    if isinstance(value, list) and value and isinstance(value[0], list):
        return "".join(f"\n  {' '.join(f'{number:12.6f}' for number in row)}" for row in value)
    if isinstance(value, list):
        return ", ".join(map(_plain, value))
    return "none" if value is None else f"{round(value, 3):.14g}" if isinstance(value, float) else str(value)
