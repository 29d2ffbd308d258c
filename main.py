"""The entry point: mounts each package's commands, and opens the window when there is none."""

import io
import sys
from pathlib import Path

import typer

from endolab.calibration import cli as calibration_cli
from endolab.core import cli as core_cli
from endolab.core.errors import message_for
from endolab.core.streams import stand_in_for_missing_console
from endolab.core.study import cli as study_cli
from endolab.gui import cli as gui_cli
from endolab.models import cli as models_cli

app = typer.Typer(
    help="Label endoscopic video, train activity models, see what they never learned, and calibrate tracker mounts. "
    "With no command, or with only a PROJECT, VIDEO or calibration.toml, opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for package in (gui_cli, core_cli, study_cli, calibration_cli, models_cli):
    app.add_typer(package.commands)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    stand_in_for_missing_console()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot spell is no reason to fail
    try:
        app(["open", *arguments] if _is_for_the_window(arguments) else arguments, prog_name="endolab")
    except Exception as error:
        from endolab.core.log import log_error, start_log

        start_log()
        log_error(error)
        message = message_for(error)
        if message is None:
            raise
        print(f"Error: {message}", file=sys.stderr)
        sys.exit(1)


def _is_for_the_window(arguments: list[str]) -> bool:
    if not arguments:
        return True
    first = arguments[0]
    if first.startswith("-") or first in getattr(typer.main.get_command(app), "commands", ()):
        return False
    return Path(first).exists() or bool(Path(first).suffix)  # anything else is a mistyped command


if __name__ == "__main__":
    main()
