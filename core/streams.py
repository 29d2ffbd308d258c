"""Standard output and error, for a process that was started from an icon."""

import os
import sys
from pathlib import Path


def stand_in_for_missing_console() -> None:
    """Windows then gives it none, and libraries that draw progress bars would fail."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
