"""Undo and Redo as a job, for an edit too large to take back in the window's own thread."""

from pathlib import Path

from ..errors import UserError
from ..jobs.progress import SILENT, Progress
from . import Project
from .store import Reversal


def revert(folder: Path, kind: Reversal, number: int, progress: Progress = SILENT) -> str:
    """Returns the description of that edit, which must still be the next."""
    with Project(folder) as project:
        progress(0, f"{kind.title()}ing")
        if project.store.next_step(kind) != number:
            raise UserError(f"Another edit was made meanwhile, so there was no {kind}.")
        return project.store.revert(kind).description
