"""The entry point: mounts each package's commands, and opens the window when there is none."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import typer

from endolab.core.errors import message_for
from endolab.core.streams import stand_in_for_missing_console

_PACKAGES = ("gui", "core", "core.study", "calibration", "models")


def program(packages: Sequence[str] = _PACKAGES) -> typer.Typer:
    app = typer.Typer(
        help="Label endoscopic video, train activity models, see what they never learned, calibrate tracker mounts and "
        "find poses. With no command, or with only a PROJECT, VIDEO or calibration.toml, opens the window.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for package in packages:
        app.add_typer(import_module(f"endolab.{package}.cli").commands)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    stand_in_for_missing_console()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot spell is no reason to fail
    try:
        if _is_for_the_window(arguments):
            program(["gui"])(["open", *arguments], prog_name="endolab")
        else:
            program()(arguments, prog_name="endolab")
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
    if first.startswith("-"):
        return False
    # What is neither a path nor a command is a mistyped command.
    return bool(Path(first).suffix) or (
        Path(first).exists() and first not in getattr(typer.main.get_command(program()), "commands", ())
    )


if __name__ == "__main__":
    main()
