"""Small operations on arrays that several parts need."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .errors import UserError
from .files import write_whole


def runs_in(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The starts and stops of stretches of equal values."""
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return (np.append(0, changes), np.append(changes, len(values))) if len(values) else (changes, changes)


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    content = io.BytesIO()
    np.savez(content, **arrays)
    write_whole(path, content.getvalue())


@contextmanager
def opened_arrays(path: Path, remedy: str) -> Iterator[Any]:
    try:
        with np.load(path) as stored:
            yield stored
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise UserError(f"{path} is damaged. {remedy}") from None
