"""Puts EndoLab on the desktop and in the system's menu, to be started with no terminal."""

import shlex
import sys
from pathlib import Path

from PIL import Image
from platformdirs import user_data_path
from pyshortcuts import ico_ext, make_shortcut
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from .. import resources
from ..core.files import staged_file

_SIDE = 256


def add_desktop_icon() -> Path:
    """Returns the one on the desktop."""
    made = make_shortcut(
        "-m endolab",
        name="EndoLab",
        description="Label, review and calibrate endoscopic video",
        icon=str(_picture()),
        working_dir=str(Path.home()),
        terminal=False,
        executable=_python(),
    )
    return Path(made.desktop_dir, made.target)


def _python() -> str:
    if sys.platform == "win32":
        return str(Path(sys.executable).with_name("pythonw.exe"))  # which has no console
    return shlex.quote(sys.executable)


def _picture() -> Path:
    """In the system's own format for icons."""
    path = user_data_path("EndoLab", appauthor=False) / f"icon.{'png' if 'png' in ico_ext else ico_ext[0]}"
    reader = QImageReader(str(resources.FOLDER / "icon.svg"))
    reader.setScaledSize(QSize(_SIDE, _SIDE))
    with staged_file(path) as draft:
        Image.fromqimage(reader.read()).save(draft, path.suffix[1:])
    return path
