"""Naming a new video, and finding the one that a file's or a row's name means."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path, PureWindowsPath

from ..errors import UserError
from ..labels import Recording, name_key
from ..video.file import VIDEO_SUFFIXES
from ..words import listed
from . import names


def free_name(path: Path, taken: Iterable[str]) -> str:
    """The file's name, with its folder's in front if another video has that."""
    keys, own = set(map(name_key, taken)), path.absolute().name if path.is_dir() else path.stem
    with_folder = f"{path.absolute().parent.name}_{own}"
    candidates = chain([own, with_folder], (f"{with_folder}_{number}" for number in count(2)))
    return next(name for name in candidates if name_key(name) not in keys)


def named_freely(paths: Iterable[Path]) -> list[tuple[str, Path]]:
    named: dict[str, Path] = {}
    for path in paths:
        named[free_name(path, named)] = path
    return list(named.items())


def stem_of(name: str) -> str:
    file_name = PureWindowsPath(name)  # which splits at both kinds of slash
    return file_name.stem if file_name.suffix.lower() in VIDEO_SUFFIXES else file_name.name


def match_recording(recordings: Sequence[Recording], name: str) -> Recording | None:
    """By its name or code, its file's name, or a beginning that only it has."""
    stem = stem_of(name)
    for candidate in (name, f"{PureWindowsPath(name).parent.name}_{stem}", stem):
        if exact := names.find(recordings, candidate):
            return exact
    matches = [one for one in recordings if one.code == stem.upper() or _begins(one.name, stem)]
    if len(matches) > 1:
        raise UserError(
            f"“{name}” could mean several videos: {listed([r.name for r in matches])}. Give the whole name."
        )
    return matches[0] if matches else None


def named_in_front(recordings: Sequence[Recording], name: str) -> Recording | None:
    """The video of a file such as `video01-phase.txt`, which has words after the video's name."""
    matches = [
        one
        for one in recordings
        if re.match(rf"({re.escape(one.name)}|{one.code})[\W_]+[^\W\d_]", stem_of(name), re.IGNORECASE)
    ]
    return max(matches, key=lambda one: len(one.name), default=None)


def _begins(name: str, beginning: str) -> bool:
    """case1 is not the beginning of case10."""
    splits_number = beginning[-1:].isdigit() and name[len(beginning) : len(beginning) + 1].isdigit()
    return bool(beginning) and name.lower().startswith(beginning.lower()) and not splits_number
