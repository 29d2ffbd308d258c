"""What the app remembers between starts. It holds paths and window sizes, and nothing from any video."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, QStandardPaths

from ..core.project import is_project

_MOST_RECENT = 8


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "EndoLab", "EndoLab")


def recall(name: str) -> Any:
    return _settings().value(name)


def remember(name: str, value: Any) -> None:
    settings = _settings()
    settings.setValue(name, value)
    settings.sync()


def weights() -> Path | None:
    """The folder of pretrained weights, if the user has chosen one."""
    return Path(folder) if (folder := recall("weights")) else None


def documents() -> Path:
    """For projects that have no better place."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)) / "EndoLab"


def recent_projects() -> list[Path]:
    stored = recall("recent") or []
    return [path for path in map(Path, [stored] if isinstance(stored, str) else stored) if is_project(path)]


def note_opened(folder: Path) -> None:
    remember("recent", [str(path) for path in dict.fromkeys([folder, *recent_projects()])][:_MOST_RECENT])


def note_stopped(folder: Path, jobs: str) -> None:
    remember("stopped", (recall("stopped") or {}) | {str(folder): jobs})


def take_stopped(folder: Path) -> str:
    """The jobs that closing that project stopped, once."""
    stopped = recall("stopped") or {}
    if jobs := stopped.pop(str(folder), ""):
        remember("stopped", stopped)
    return jobs
