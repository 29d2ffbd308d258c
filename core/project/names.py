"""Names that people type: checking new ones, and finding the thing that one means."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from ..errors import UserError
from ..labels import name_key
from ..words import listed

LONGEST_NAME = 200


class Named(Protocol):
    @property
    def name(self) -> str: ...


Thing = TypeVar("Thing", bound=Named)


def checked_name(name: str, kind: str, taken: Iterable[str] = ()) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not name or len(name) > LONGEST_NAME:
        raise UserError(f"A {kind} needs a name of 1 to {LONGEST_NAME} characters.")
    if name_key(name) in map(name_key, taken):
        raise UserError(f"There is already a {kind} called “{name}”. Choose another name.")
    return name


def find(things: Iterable[Thing], name: str) -> Thing | None:
    key = name_key(name)
    return next((thing for thing in things if name_key(thing.name) == key), None)


def require(things: Sequence[Thing], name: str, kind: str) -> Thing:
    thing = find(things, name)
    if thing is None:
        closest = difflib.get_close_matches(name, [thing.name for thing in things], n=8, cutoff=0)
        raise UserError(
            f"The project has no {kind} called “{name}”."
            + (f" It has: {listed(closest, len(things))}." if closest else "")
        )
    return thing
