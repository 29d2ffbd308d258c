"""A log that can be sent with a bug report.

Only names from EndoLab's own code go in. Messages, arguments and paths never do, since any may name a patient.
"""

import faulthandler
import logging
import platform
import re
import traceback
from contextlib import suppress
from pathlib import Path

from platformdirs import user_log_path

_MOST_BYTES = 1_000_000
_logger = logging.getLogger("endolab")
_logger.addHandler(logging.NullHandler())
_logger.setLevel(logging.INFO)
_logger.propagate = False


def start_log() -> None:
    """Without one, everything else still works."""
    earlier, current = _paths()
    with suppress(OSError):
        current.parent.mkdir(parents=True, exist_ok=True)
        if current.exists() and current.stat().st_size > _MOST_BYTES:
            current.replace(earlier)
    with suppress(OSError):
        handler = logging.FileHandler(current, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(process)d %(message)s"))
        _logger.handlers = [handler]


def log_crashes() -> None:
    """Those of a library, which end the process. They list places in the code, and no values."""
    for handler in _logger.handlers:
        if isinstance(handler, logging.FileHandler) and handler.stream:
            faulthandler.enable(handler.stream)


def log_event(name_in_code: str) -> None:
    _logger.info(name_in_code)


def log_error(error: BaseException) -> None:
    _logger.info(trace_of(error))


def trace_of(error: BaseException) -> str:
    """Its kind and where it arose, and those of its causes."""
    lines, errors = [], [error]
    while (earlier := errors[-1].__cause__ or errors[-1].__context__) and earlier not in errors:
        errors.append(earlier)
    for one in errors:
        lines.append(type(one).__qualname__)
        for frame, line in traceback.walk_tb(one.__traceback__):
            lines.append(f"    {frame.f_globals.get('__name__')}:{line} {frame.f_code.co_qualname}")
    return "\n".join(lines)


def bug_report() -> str:
    from importlib.metadata import PackageNotFoundError, requires, version

    packages = ["endolab", *(re.split(r"[^\w-]", line)[0] for line in requires("endolab") or () if "dev" not in line)]
    lines = [f"{platform.platform()}, Python {platform.python_version()}"]
    for name in packages:
        with suppress(PackageNotFoundError):
            lines.append(f"{name} {version(name)}")
    logs = (path.read_text("utf-8", "replace") for path in _paths() if path.exists())
    return "\n".join([*lines, "", *logs]).replace(str(Path.home()), "~")


def _paths() -> tuple[Path, Path]:
    folder = user_log_path("EndoLab", appauthor=False)
    return folder / "earlier.log", folder / "endolab.log"
