"""Commands that open the window. Each imports Qt when it runs, so that the others need no display."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..core.console import Device, Seed, progress_bar, say
from ..core.errors import UserError

commands = typer.Typer()


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))


@commands.command("open")
def open_window(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="[PROJECT | VIDEO... | calibration.toml]")] = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    for path in paths or ():
        if not path.exists():
            raise UserError(f"{path} does not exist. Check the path, or see `endolab --help` for the commands.")
    if not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
        raise UserError("There is no display for the window. See `endolab --help` for the commands that need none.")
    from .app import run

    run(paths or [])


@commands.command()
def icon() -> None:
    """Put EndoLab on the desktop and in the system's menu."""
    from .desktop_icon import add_desktop_icon

    say(f"Start EndoLab with {add_desktop_icon()}.")


@commands.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("endolab-demo"),
    no_window: Annotated[bool, typer.Option("--no-window", help="Stop after writing DIR/ribbons.png.")] = False,
    device: Device = "auto",
    seed: Seed = 0,
) -> None:
    """Make a synthetic study, train on it, predict, and show the ribbons."""
    from ..core.jobs.job import Job, run_in_child

    with progress_bar() as progress:
        project, lines = run_in_child(
            Job("endolab.models.demo:run_demo", {"folder": folder, "device": device, "seed": seed}), progress
        )
    say(*lines)
    if has_display() and not no_window:
        open_window([project])
